//! Random commands, such as a player might give in the world that they see.

use daiku::{
    Blast, Command, Door, Edit, Figure, Fill, MaterialId, Opening, Part, Paste, Piece, PieceId, Plot, PlotId, Pose,
    Shape, Side, Vec3, World,
};
use fastrand::Rng;

/// They are given within so many cells of the origin along x, which crosses several regions.
const CELLS: i32 = 14;

fn point(rng: &mut Rng) -> Vec3 {
    Vec3::new(f64::from(rng.i32(-6 * CELLS..6 * CELLS)), 0.0, f64::from(rng.i32(-6..6)))
}

fn new_piece(rng: &mut Rng, world: &World) -> Piece {
    let cell = [rng.i32(-CELLS..CELLS), rng.i32(0..2), rng.i32(-1..1)];
    let (from, side) = (point(rng), Side::ALL[rng.usize(..4)]);
    match rng.u8(..10) {
        0..4 => Piece::wall(cell, side),
        4 => Piece::floor(cell),
        5 => Piece::ramp(cell, side),
        6 => Piece::free_wall(from, point(rng), 3.0),
        7 => Piece::free_wall(from, from + Vec3::X * 5.0, 3.0).with_bulge(1.0),
        8 if let Some(prop) = world.prop("crate") => prop.piece(Pose::at(from)),
        _ => Piece::floor([rng.i32(0..2), 0, rng.i32(0..5)])
            .with_plot(rng.choice(world.plots().collect::<Vec<_>>()).map(|(id, _)| id)),
    }
}

/// `mark` goes into the data of a piece that it places by itself.
pub fn any(rng: &mut Rng, world: &World, mark: u64) -> Command {
    // The latest are those that may still be guesses.
    let pieces: Vec<PieceId> = world.pieces().map(|(id, _)| id).collect();
    let latest = pieces.last().copied().filter(|_| rng.bool());
    let Some(id) = latest.or(rng.choice(pieces)).filter(|_| rng.u8(..5) > 1) else {
        return Command::Place(new_piece(rng, world).with_data(mark));
    };
    let (piece, at) = (id.into(), world.geometry(id).unwrap().pose().transform_point([6.0 * rng.f64(), 1.5, 0.0]));
    let opening = rng.choice(world.openings().collect::<Vec<_>>()).map(|(id, _)| id);
    let hole =
        Opening::new(Shape::circle(0.4 + rng.f64()), at).with_fill(if rng.bool() { Fill::Door } else { Fill::Glass });
    let from = point(rng);
    match (rng.u8(..16), opening) {
        (0, _) => Command::Remove(piece),
        (1, _) => Command::Damage { piece, amount: 70.0 },
        (2, _) => Command::SetMaterial { piece, material: MaterialId(rng.u16(..2)) },
        (3, _) => Command::Edit { piece, edit: Edit::tiles([rng.u8(1..5)]) },
        (4, _) => Command::Paint { piece, part: Part::Front, style: Some(3) },
        (5, _) => Command::MovePiece { piece, to: new_piece(rng, world).site },
        (6, _) => Command::Blast(Blast::new(at, 1.5, 20.0).with_carving(true)),
        (7, _) => {
            let figure = Figure::slab([from, from + Vec3::X * 30.0, from + Vec3::Z * 3.0]);
            Command::PlaceFigure { piece: figure.piece(), figure }
        }
        (8, _) => Command::Group(vec![
            Command::AddPlot(Plot::new(Pose::at(from).turned(20.0))),
            Command::Place(Piece::floor([0; 3]).with_plot(PlotId(world.next_id()))),
        ]),
        (9, _) => {
            let mut porch = World::new(world.settings().clone()).unwrap();
            let wall = porch.place(Piece::wall([0; 3], Side::NegZ)).unwrap();
            porch.cut(wall, Opening::new(Shape::circle(1.0), [3.0, 2.0, 0.0])).unwrap();
            Command::Paste(Paste::new(porch.copy([0; 3], [0; 3]).unwrap(), [rng.i32(-CELLS..CELLS), 0, 2]))
        }
        (10, Some(opening)) => Command::SwingDoor { door: Door::Opening(opening), open: rng.bool() },
        (11, Some(opening)) => Command::MoveOpening { opening, at },
        (12, Some(opening)) => Command::RemoveOpening(opening),
        _ => Command::Cut { piece, opening: hole.with_across(rng.bool()) },
    }
}
