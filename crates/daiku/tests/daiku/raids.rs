//! Blasts, breaches, and doors that break.

use daiku::{
    Blast, Command, Figure, Fill, History, Opening, OpeningId, Piece, PieceId, Plot, Pose, Shape, Side, Vec3,
    WhenBroken, World, limits,
};
use fastrand::Rng;

use crate::oracle;
use crate::plans::{self, OBLONG};
use crate::scenes::{self, assert_refused, between, front, is_open, one_wall, rect};

fn carving(at: impl Into<Vec3>, radius: f64) -> Command {
    Command::Blast(Blast::new(at, radius, 0.01).with_carving(true))
}

#[test]
fn a_blast_strikes_all_at_once_in_every_plot_by_the_distance_to_the_solid() {
    let (mut world, low) = one_wall();
    let high = world.place(Piece::wall([0, 1, 0], Side::NegZ)).unwrap();
    let roof = world.place(Piece::wall([0, 2, 0], Side::NegZ).with_material(daiku::MaterialId::METAL)).unwrap();
    let plot = world.add_plot(Plot::new(Pose::at([6.0, 0.0, 6.0]).turned(180.0))).unwrap();
    let far = world.place(front().with_plot(plot)).unwrap();
    let changes = world.apply(Command::Blast(Blast::new([3.0, 4.0, 0.1], 11.6, 200.0))).unwrap();
    assert!([low, high].iter().all(|&id| world.piece(id).is_none()));
    assert!(changes.collapsed().iter().map(|it| it.piece).eq([roof]));
    assert!((world.health(far).unwrap() - 50.0).abs() < 1e-6);

    let (mut world, wall) = one_wall();
    world.cut(wall, rect(3.0, 2.0, 2.0, 2.0)).unwrap();
    world.apply(Command::Blast(Blast::new([3.0, 2.0, 0.0], 2.0, 100.0))).unwrap();
    assert!((world.health(wall).unwrap() - 100.0).abs() < 1e-6);
    assert_refused(world.apply(carving([0.0; 3], f64::NAN)), "invalid", "radius");
}

#[test]
fn a_breach_is_its_own_pieces_has_no_frame_and_closes_with_a_full_repair() {
    let mut world = scenes::world_with(|it| (it.rules.max_openings, it.rules.allow_overlap) = (Some(1), false));
    let mut history = History::default();
    let wall = history.apply(&mut world, Command::Place(front())).unwrap().placed().next().unwrap();
    let beside = world.place(Piece::wall([1, 0, 0], Side::NegZ)).unwrap();
    world.apply(carving([5.5, 2.0, 0.6], 1.0)).unwrap();
    assert_eq!([4.69, 4.71, 6.29, 6.31].map(|u| is_open(&world, u, 2.0)), [false, true, true, false]);
    let breach = world.openings_in(wall)[0];
    assert!(world.opening(breach).unwrap().is_breach() && world.geometry(wall).unwrap().frames().is_empty());
    assert_refused(world.apply(Command::SetFill { opening: breach, fill: Fill::Glass }), "invalid", "is a breach");
    assert_eq!(world.copy([0; 3], [1, 0, 0]).unwrap().opening_count(), 0);
    world.clone().cut(wall, rect(4.5, 2.0, 1.0, 1.0)).unwrap();

    world.remove(beside).unwrap();
    world.place(Piece::wall([1, 0, 0], Side::NegZ)).unwrap();
    assert!(!is_open(&world, 6.2, 2.0));
    history.undo(&mut world).and_then(|_| history.redo(&mut world)).unwrap();
    for (amount, stays) in [(0.001, true), (1.0, false)] {
        world.apply(Command::Repair { piece: wall.into(), amount }).unwrap();
        assert_eq!(is_open(&world, 5.5, 2.0), stays);
    }
}

#[test]
fn many_breaches_merge_into_one_of_bounded_size_and_none_closes() {
    let rng = &mut Rng::with_seed(1);
    for radius in [0.03, 0.15] {
        let (mut world, wall) = one_wall();
        let mut centers = Vec::new();
        for _ in 0..200 {
            let [u, v] = [between(rng, 0.2, 5.8), between(rng, 0.2, 3.8)];
            world.apply(carving([u, v, 0.0], radius)).unwrap();
            centers.push([u, v]);
        }
        let [breach] = world.openings_in(wall)[..] else { panic!("there should be one") };
        assert!(world.opening(breach).unwrap().outline().concat().len() <= limits::POINTS_IN_A_BREACH);
        assert!(centers.iter().all(|&[u, v]| is_open(&world, u, v)));
        let mesh = world.geometry(wall).unwrap().mesh();
        oracle::assert_closed(&mesh);
        assert!(oracle::volume(&mesh) > 0.35 * 4.8, "{}", oracle::volume(&mesh));
        assert_eq!(World::from_bytes(&world.to_bytes()).unwrap().digest(), world.digest());
    }
}

#[test]
fn every_flat_kind_is_breached_and_one_with_nothing_left_goes() {
    let pieces = [Piece::floor([0; 3]), Piece::ramp([0; 3], Side::PosX), Piece::roof([0; 3])].map(Command::Place);
    let figures = [Figure::slab(plans::level(&OBLONG, 1.0)), Figure::roof(plans::level(&OBLONG, 1.0), 30.0)];
    let figures = figures.map(|figure| Command::PlaceFigure { piece: figure.piece(), figure });
    for command in pieces.into_iter().chain(figures) {
        let mut world = scenes::void();
        world.apply(command).unwrap();
        let down = |world: &World, x: f64| world.ray([x, 9.0, 2.5], -Vec3::Y, 20.0);
        // It is on a fold of each roof.
        world.apply(carving(down(&world, 2.5).unwrap().point, 0.6)).unwrap();
        assert_eq!(
            [2.3, 2.7, 3.5].map(|x| down(&world, x).is_none()),
            [true, true, false],
            "{:?}",
            world.pieces().next()
        );
        assert!(world.apply(carving([3.0, 0.0, 3.0], 20.0)).unwrap().removed().eq([PieceId(1)]));
        assert_eq!(world.opening_count(), 0);
    }
    let mut world = World::default();
    plans::tower(&mut world, 3.0);
    world.apply(carving([3.2, 1.5, 0.0], 0.8)).unwrap();
    assert!([-0.5, 0.5].iter().all(|&z| world.ray([0.0, 1.5, z], Vec3::X, 9.0).is_none()));
}

#[test]
fn a_wall_that_can_take_no_more_holes_is_still_damaged() {
    let (mut world, wall) = one_wall();
    world.apply(Command::Group(scenes::portholes(wall, limits::OPENINGS_IN_A_PIECE as u16))).unwrap();
    world.apply(carving([0.1, 0.1, 0.0], 1.0)).unwrap();
    assert!(world.health(wall).unwrap() < 150.0 && world.opening_count() == limits::OPENINGS_IN_A_PIECE);
}

#[test]
fn in_a_group_a_carving_blast_takes_a_known_number_of_ids() {
    let (mut world, _) = one_wall();
    let floor = PieceId(world.next_id() + limits::BREACHES_IN_A_BLAST as u64);
    let group = vec![carving([3.0, 2.0, 0.0], 1.0), Command::Place(Piece::floor([5, 0, 0]))];
    assert!(world.apply(Command::Group(group)).unwrap().placed().eq([floor]));
}

#[test]
fn a_door_or_pane_can_break_and_leave_its_opening() {
    let (mut world, wall) = one_wall();
    let cut = |world: &mut World, u: f64, fill, when_broken| -> OpeningId {
        let opening = Opening::new(Shape::rect(1.0, 2.0), [u, 1.0, 0.0]);
        world.cut(wall, opening.with_fill(fill).with_when_broken(when_broken)).unwrap()
    };
    let door = cut(&mut world, 1.0, Fill::Door, WhenBroken::Open);
    let [pane, other] =
        [(3.0, WhenBroken::Open), (4.2, WhenBroken::Wall)].map(|(u, it)| cut(&mut world, u, Fill::Glass, it));
    for _ in 0..2 {
        world.apply(Command::DamageOpening { opening: door, amount: 100.0 }).unwrap();
        assert!(is_open(&world, 1.0, 1.0));
    }
    world.apply(Command::Blast(Blast::new([3.2, 1.0, 0.05], 2.0, 120.0))).unwrap();
    let state = |id| world.opening(id).map(|opening| (opening.fill, opening.damage));
    assert_eq!([pane, other].map(state), [Some((Fill::Open, 0.0)), Some((Fill::Glass, 0.0))]);
}
