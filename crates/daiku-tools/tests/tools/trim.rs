use daiku::{Command, Fill, Opening, Piece, PieceId, Shape, Side, Vec3, World};
use daiku_tools::Tool;
use daiku_tools::trim::{self, TrimKind};

use crate::player::Player;

/// The corners of a piece's trim of one kind, in the world.
fn corners(world: &World, id: PieceId, kind: TrimKind) -> Vec<Vec3> {
    let pose = world.geometry(id).unwrap().pose();
    let positions = trim::of(world, id, &[kind]).into_iter().flat_map(|trim| trim.mesh.positions);
    positions.map(|position| pose.transform_point(Vec3::from(position))).collect()
}

#[test]
fn a_house_gets_every_kind() {
    let mut player = Player::standing([3.0, 0.0, 12.0]);
    player.build_room();
    player.take(Tool::RoomRoof);
    player.click([4.0, 1.0, 0.1]);
    player.take(Tool::Opening);
    player.click([2.5, 2.0, 0.1]);
    player.toolbox.choose(1);
    player.click([6.5, 1.5, 0.1]);
    let world = &mut player.world;
    world.place(Piece::ramp([3, 0, 0], Side::NegZ)).unwrap();
    for &kind in TrimKind::ALL {
        assert!(world.pieces().any(|(id, _)| !corners(world, id, kind).is_empty()), "{kind:?}");
    }
}

#[test]
fn a_post_stands_at_an_end_until_a_wall_runs_on_from_it() {
    let mut world = World::default();
    let wall = world.place(Piece::wall([0, 0, 0], Side::NegZ)).unwrap();
    let has_post_at =
        |world: &World, x: f64| corners(world, wall, TrimKind::Post).iter().any(|at| (at.x - x).abs() < 0.3);
    assert!(has_post_at(&world, 0.0) && has_post_at(&world, 6.0));
    let changes = world.apply(Command::Place(Piece::wall([1, 0, 0], Side::NegZ))).unwrap();
    assert!(has_post_at(&world, 0.0) && !has_post_at(&world, 6.0));
    assert!(trim::also_changed(&world, &changes).contains(&wall));
}

#[test]
fn glazing_bars_stay_in_a_round_window_and_the_rest_stays_out_of_it() {
    let mut world = World::default();
    let wall = world.place(Piece::wall([0, 0, 0], Side::NegZ)).unwrap();
    world.cut(wall, Opening::new(Shape::circle(1.8), [3.0, 2.0, 0.0]).with_fill(Fill::Glass)).unwrap();
    let from_middle = |at: &Vec3| (at.x - 3.0).hypot(at.y - 2.0);
    let bars = corners(&world, wall, TrimKind::GlazingBars);
    assert!(!bars.is_empty() && bars.iter().all(|at| from_middle(at) < 1.85));
    for kind in [TrimKind::Studs, TrimKind::Beam, TrimKind::Plinth] {
        assert!(corners(&world, wall, kind).iter().all(|at| from_middle(at) > 1.65), "{kind:?}");
    }
}
