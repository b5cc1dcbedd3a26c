//! Any bytes as an SVG file. A drawing that is accepted must cut a wall or be refused.
#![no_main]

use daiku::{Drawing, Fill, Opening, Piece, Side, World};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let Ok(drawing) = Drawing::from_bytes(bytes) else { return };
    assert!(drawing.size().iter().all(|side| side.is_finite() && *side > 0.0));
    let size = [[2.0, 2.0], [7.0, 0.5], [0.01, 0.01], [40.0, 3.0]][bytes.len() % 4];
    let Ok(shape) = drawing.shape(size) else { return };
    let mut world = World::default();
    let wall = world.place(Piece::wall([0, 0, 0], Side::NegZ)).expect("the world is empty");
    let _ = world.cut(wall, Opening::new(shape, [3.0, 2.0, 0.0]).with_fill(Fill::Glass));
    daiku_fuzz::exercise(world);
});
