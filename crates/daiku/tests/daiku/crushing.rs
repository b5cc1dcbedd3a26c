//! The walker between moving scenery and something that does not move.

use daiku::{Command, Input, Piece, Pose, Scenery, SceneryId, Side, Vec3, Walker, WalkerSettings, World};

use crate::courses::{dropped, extruded};
use crate::scenes::{DT, assert_near, quad};

/// A room 3.9 m high, with a walker in the middle of its floor.
fn room() -> (World, Walker) {
    let mut world = World::default();
    for side in Side::ALL {
        world.place(Piece::wall([0, 0, 0], side)).unwrap();
    }
    world.place(Piece::floor([0, 1, 0])).unwrap();
    let walker = dropped(&world, [3.0, 0.0, 3.0], WalkerSettings::default());
    (world, walker)
}

fn sheet(height: f64) -> Scenery {
    quad([[1.0, height, 1.0], [5.0, height, 1.0], [5.0, height, 5.0], [1.0, height, 5.0]])
}

fn deck() -> Scenery {
    extruded(&[[1.0, 0.0], [5.0, 0.0], [5.0, -0.2], [1.0, -0.2], [1.0, 0.0]], 0.0)
}

/// Moves scenery by `way` in even ticks, none of which may move the walker further than the scenery. Gives whether it
/// ends stuck.
#[track_caller]
fn drive(world: &mut World, walker: &mut Walker, scenery: SceneryId, way: Vec3, ticks: u16) -> bool {
    let mut is_stuck = false;
    for tick in 1..=ticks {
        let pose = Pose::at(way * (f64::from(tick) / f64::from(ticks)));
        world.apply(Command::MoveScenery { scenery, pose }).unwrap();
        let before = walker.feet();
        let step = walker.step(&*world, Input::default(), DT);
        assert_near(walker.feet(), before, way.length() / f64::from(ticks) + 1e-5);
        assert!(step.stuck || (!is_stuck && world.overlap(walker.capsule()).is_empty()), "tick {tick}: {walker:?}");
        is_stuck = step.stuck;
    }
    is_stuck
}

#[test]
fn a_lift_carries_it_up_to_the_ceiling_and_then_it_is_stuck() {
    for lift in [deck(), sheet(0.0)] {
        for ticks in [10, 100, 700] {
            let (mut world, mut walker) = room();
            let lift = world.add_scenery(lift.clone()).unwrap();
            assert!(drive(&mut world, &mut walker, lift, Vec3::Y * 3.75, ticks));
            assert_near(walker.feet(), [3.0, 2.29, 3.0], 3.75 / f64::from(ticks));

            world.remove(Piece::floor([0, 1, 0]).site).unwrap();
            assert!(!walker.step(&world, Input::default(), DT).stuck);
            assert_near(walker.feet(), [3.0, 3.75, 3.0], 1e-5);
        }
    }
}

#[test]
fn crouching_frees_it_from_a_lift() {
    let (mut world, mut walker) = room();
    let lift = world.add_scenery(deck()).unwrap();
    assert!(drive(&mut world, &mut walker, lift, Vec3::Y * 2.5, 100));
    assert!(!walker.step(&world, Input::default().with_crouch(true), DT).stuck);
    assert_near(walker.feet(), [3.0, 2.5, 3.0], 1e-5);
}

#[test]
fn a_press_or_a_piston_does_not_pass_it_through() {
    let piston = quad([[1.0, 0.0, 2.0], [5.0, 0.0, 2.0], [5.0, 3.0, 2.0], [1.0, 3.0, 2.0]]);
    for (scenery, way, end) in
        [(sheet(2.0), Vec3::Y * -1.9, [3.0, 0.0, 3.0]), (piston, Vec3::Z * 3.75, [3.0, 0.0, 5.59])]
    {
        for ticks in [30, 500] {
            let (mut world, mut walker) = room();
            let scenery = world.add_scenery(scenery.clone()).unwrap();
            assert!(drive(&mut world, &mut walker, scenery, way, ticks));
            assert_near(walker.feet(), end, way.length() / f64::from(ticks));

            world.apply(Command::RemoveScenery(scenery)).unwrap();
            assert!(!walker.step(&world, Input::default(), DT).stuck);
        }
    }
}

#[test]
fn a_crushed_walker_is_still_crushed_when_read_back() {
    let (mut world, mut walker) = room();
    let press = world.add_scenery(sheet(2.0)).unwrap();
    assert!(drive(&mut world, &mut walker, press, Vec3::Y * -1.5, 30));
    let mut read: Walker = postcard::from_bytes(&postcard::to_allocvec(&walker).unwrap()).unwrap();
    assert_eq!(read, walker);
    assert!(read.step(&world, Input::default(), DT).stuck);

    let mut spoilt = serde_json::to_value(walker).unwrap();
    spoilt["crushed"]["toward"][1] = 1e308.into();
    assert!(serde_json::from_value::<Walker>(spoilt).is_err());
}

#[test]
fn a_walker_of_the_first_release_is_read() {
    let (_, walker) = room();
    let mut named = serde_json::to_value(walker).unwrap();
    named.as_object_mut().unwrap().remove("crushed").unwrap();
    assert_eq!(serde_json::from_value::<Walker>(named).unwrap(), walker);

    let mut bytes = postcard::to_allocvec(&walker).unwrap();
    assert_eq!(bytes.pop(), Some(0));
    assert_eq!(postcard::from_bytes::<Walker>(&bytes).unwrap(), walker);
}

#[test]
fn one_that_jumps_in_a_lift_is_crushed_too() {
    for speed in [0.5, 3.0, 25.0] {
        let (mut world, mut walker) = room();
        let scenery = world.add_scenery(deck()).unwrap();
        let mut is_stuck = false;
        for height in (1..).map(|tick| f64::from(tick) * speed * DT).take_while(|&height| height < 3.75) {
            world.apply(Command::MoveScenery { scenery, pose: Pose::at(Vec3::Y * height) }).unwrap();
            is_stuck = walker.step(&world, Input::default().with_jump(true), DT).stuck;
            assert!(is_stuck || walker.feet().y > height - 1e-5, "at {speed} m/s: {walker:?}");
        }
        assert!(is_stuck, "at {speed} m/s: {walker:?}");
    }
}

#[test]
fn it_still_leaves_scenery_that_is_put_through_it() {
    let wall = extruded(&[[2.9, 0.0], [2.9, 3.0], [3.15, 3.0], [3.15, 0.0]], 0.0);
    let (mut world, standing) = room();
    world.add_scenery(wall).unwrap();
    for mut walker in [standing, Walker::at(standing.feet())] {
        assert!(!walker.step(&world, Input::default(), DT).stuck);
        assert!(world.overlap(walker.capsule()).is_empty() && walker.feet().y == 0.0, "{walker:?}");
    }
}

#[test]
fn a_cab_that_moves_aslant_pushes_it_smoothly() {
    let (mut world, mut walker) = room();
    let cab = world.add_scenery(extruded(&[[2.69, 2.0], [2.69, 0.0], [5.0, 0.0]], 0.0)).unwrap();
    assert!(!drive(&mut world, &mut walker, cab, Vec3::new(0.0, 1.5, 1.0), 100));
    assert_near(walker.feet(), [3.0, 1.5, 4.0], 1e-5);
}
