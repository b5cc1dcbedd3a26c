//! Any text as SVG path data. A shape that is accepted must cut a wall or be refused.
#![no_main]

use daiku::{Fill, Opening, Piece, Shape, Side, World};

libfuzzer_sys::fuzz_target!(|path: &str| {
    let size = [[2.0, 2.0], [7.0, 0.5], [0.01, 0.01], [40.0, 3.0]][path.len() % 4];
    let Ok(shape) = Shape::svg(path, size) else { return };
    let mut world = World::default();
    let wall = world.place(Piece::wall([0, 0, 0], Side::NegZ)).expect("the world is empty");
    let opening = Opening::new(shape, [3.0, 2.0, 0.0]).rotated((path.len() % 3 * 20) as f64).with_fill(Fill::Glass);
    let _ = world.cut(wall, opening);
    daiku_fuzz::exercise(world);
});
