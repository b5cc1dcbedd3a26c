//! The walker: never through, never snagged, never shaking.

use daiku::{
    Command, Edit, Fill, Filter, Flight, Input, Piece, Scenery, Side, Target, Vec3, Walker, WalkerSettings, World,
};
use fastrand::Rng;
use serde_json::json;

use crate::scenes::{self, DT, assert_near, between, front, one_wall, quad, rect, walk};

fn walker(feet: [f64; 3], change: impl FnOnce(&mut WalkerSettings)) -> Walker {
    let mut settings = WalkerSettings::default();
    change(&mut settings);
    Walker::new(feet, settings).unwrap()
}

fn built(pieces: impl IntoIterator<Item = Piece>) -> World {
    let mut world = World::default();
    pieces.into_iter().for_each(|piece| assert!(world.place(piece).is_ok(), "{piece:?}"));
    world
}

fn doorway(width: f64, height: f64, sill: f64) -> World {
    let (mut world, wall) = one_wall();
    world.cut(wall, rect(3.0, sill + height / 2.0, width, height)).unwrap();
    world
}

/// Walks for a second or more at a tick rate, and checks that every tick is on the ground at the full level velocity.
#[track_caller]
fn assert_steady(world: &World, walker: &mut Walker, velocity: [f64; 3], seconds: f64, hz: f64) {
    walk(world, walker, [0.0; 3], 30);
    for _ in 0..(seconds * hz).round() as usize {
        let step = walker.step(world, Input::walk(velocity), 1.0 / hz);
        let Vec3 { x, z, .. } = walker.velocity();
        let is_steady = (Vec3::new(x, 0.0, z) - velocity.into()).length() < 2e-3;
        assert!(step.ground.is_some() && is_steady, "at {hz} Hz and {velocity:?}: {walker:?}");
    }
}

#[track_caller]
fn assert_at_rest(path: &[Vec3]) {
    path[path.len() - 30..].iter().for_each(|&feet| assert_near(feet, path[path.len() - 1], 1e-4));
}

#[test]
fn it_keeps_its_pace_up_and_down_a_flight_at_any_rate() {
    let ramps = [Piece::ramp([0, 0, 0], Side::PosX), Piece::ramp([1, 1, 0], Side::PosX), Piece::floor([2, 2, 0])];
    let extras = [Piece::floor([0, 0, 0]), Piece::wall([1, 0, 0], Side::NegX), Piece::wall([2, 1, 0], Side::NegX)];
    for world in [built(ramps), built(ramps.into_iter().chain(extras))] {
        for (hz, speed) in [(10.0, 8.0), (30.0, 1.0), (60.0, 4.0), (240.0, 16.0)] {
            let mut walker = Walker::at([-2.0, 0.0, 1.0]);
            assert_steady(&world, &mut walker, [speed, 0.0, speed / 4.0], 16.0 / speed, hz);
            assert_near(walker.feet(), [14.0, 8.1, 5.0], 1e-3);
            assert_steady(&world, &mut walker, [-speed, 0.0, -speed / 8.0], 16.0 / speed, hz);
            assert_near(walker.feet(), [-2.0, 0.0, 3.0], 1e-3);
        }
    }
}

#[test]
fn seams_cannot_be_felt_near_or_far() {
    for far in [0, 2500] {
        let mut world =
            built((0..6).flat_map(|i| [Piece::floor([far + i, 0, far]), Piece::wall([far + i, 0, far], Side::NegZ)]));
        let corner = f64::from(far) * 6.0;
        for (i, shape) in [daiku::Shape::circle(0.25), daiku::Shape::rect(2.0, 0.3)].into_iter().enumerate() {
            let at = [corner + 9.0 + 6.0 * i as f64, 0.9, corner];
            world
                .cut(Piece::wall([far + 1 + i as i32, 0, far], Side::NegZ).site, daiku::Opening::new(shape, at))
                .unwrap();
        }
        let mut walker = Walker::at([corner + 1.0, 0.1, corner + 0.41]);
        for (i, feet) in walk(&world, &mut walker, [5.0, 0.0, -4.0], 400).into_iter().enumerate() {
            assert_near(feet, [corner + 1.0 + 5.0 * DT * (i + 1) as f64, 0.1, corner + 0.41], 1e-6);
        }
    }
}

#[test]
fn rolling_terrain_has_no_bumps_at_inner_edges() {
    let heights: Vec<f32> =
        (0..1600).map(|i| ((i % 40) as f32 * 0.4).sin() + ((i / 40) as f32 * 0.3).cos() + 3.0).collect();
    let mut world = World::default();
    world.add_scenery(Scenery::height_field(&heights, 40, 0.8).unwrap()).unwrap();
    for (hz, velocity) in [(60.0, [4.0, 0.0, 0.0]), (10.0, [3.0, 0.0, 3.0]), (240.0, [1.0, 0.0, 4.0])] {
        let mut walker = Walker::at([1.6, 5.0, 1.6]);
        assert_steady(&world, &mut walker, velocity, 6.0, hz);
        assert_at_rest(&walk(&world, &mut walker, [0.0; 3], 31));
    }
}

#[test]
fn it_comes_to_rest_wherever_it_is_pressed() {
    let mut rng = Rng::with_seed(7);
    let mut rested = 0;
    for seed in 0..60 {
        let world = scenes::jumble(&mut Rng::with_seed(seed), 90);
        for comfort in [0.0, 0.8].repeat(6) {
            let mut walker = walker(scenes::point(&mut rng).to_array(), |settings| settings.comfort = comfort);
            let angle = between(&mut rng, 0.0, 6.3);
            let (start, velocity) = (walker.feet(), [5.0 * angle.cos(), 0.0, 5.0 * angle.sin()]);
            let path = walk(&world, &mut walker, velocity, 400);
            // One that is getting nowhere must not be moving at all.
            let travelled: f64 = path[340..].windows(2).map(|pair| (pair[1] - pair[0]).length()).sum();
            let gained = (path[399] - path[340]).length();
            assert!(travelled < 3.0 * gained + 1e-3, "seed {seed}, from {start:?} at {velocity:?}: {:?}", &path[394..]);
            rested += usize::from(travelled < 1e-3);
        }
    }
    assert!(rested > 80, "{rested}");
}

#[test]
fn it_fits_what_it_fits() {
    let cases = [(0.63, 2.0, 0.0, true), (0.59, 2.0, 0.0, false), (1.0, 1.62, 0.0, true), (1.0, 1.59, 0.0, false)];
    let sills = [(1.0, 1.65, 0.3, true), (1.0, 2.0, 0.35, true), (1.0, 2.0, 0.37, false), (1.0, 1.5, 0.2, false)];
    for ((width, height, sill, passes), speed) in
        cases.into_iter().chain(sills).flat_map(|case| [0.3, 3.0, 30.0].map(|speed| (case, speed)))
    {
        let (world, mut walker) = (doorway(width, height, sill), Walker::at([3.0, 0.0, 1.0]));
        if passes {
            assert_steady(&world, &mut walker, [0.0, 0.0, -speed], 3.0 / speed, 60.0);
        } else {
            assert_at_rest(&walk(&world, &mut walker, [0.0, 0.0, -speed], 400));
            assert!(walker.feet().z > 0.0 && walker.is_grounded(), "{width} × {height} over {sill}: {walker:?}");
        }
    }
}

#[test]
fn it_takes_stairs_both_ways_and_falls_off_a_cliff() {
    let treads = (0..8)
        .map(f64::from)
        .map(|i| Piece::free_wall([0.0, 0.0, -0.28 * i], [4.0, 0.0, -0.28 * i], 0.25 * (i + 1.0)).with_thickness(0.28));
    let world = built(treads);
    for speed in [0.5, 2.5, 7.5] {
        let mut walker = Walker::at([2.0, 0.0, 0.54]);
        assert_steady(&world, &mut walker, [0.0, 0.0, -speed], 2.5 / speed, 60.0);
        assert_near(walker.feet(), [2.0, 2.0, -1.96], 1e-3);
        assert_steady(&world, &mut walker.clone(), [0.0, 0.0, speed], 2.5 / speed, 60.0);
        let steps: Vec<_> = (0..120).map(|_| walker.step(&world, Input::walk([0.0, 0.0, -speed]), DT)).collect();
        let landing = steps.iter().find_map(|step| step.landing).unwrap();
        assert!((landing - 80f64.sqrt()).abs() < 0.5, "{landing}");
    }
}

#[test]
fn steep_ground_cannot_be_climbed_by_steps_or_jumps() {
    let mut world = World::default();
    world.add_scenery(quad([[0.0, 0.0, -50.0], [0.0, 0.0, 50.0], [4.0, 5.5, 50.0], [4.0, 5.5, -50.0]])).unwrap();
    let mut walker = Walker::at([-1.0, 0.0, 0.0]);
    assert!(walk(&world, &mut walker, [3.0, 0.0, 2.0], 200).iter().all(|feet| feet.y < 1e-6));
    assert!((walker.feet().z - 2.0 * 200.0 * DT).abs() < 1e-4);
    for _ in 0..400 {
        walker.step(&world, Input::walk([3.0, 0.0, 0.0]).with_jump(true), DT);
        assert!(walker.feet().y < 1.23);
    }
}

#[test]
fn it_stands_in_a_crease_and_can_jump_out() {
    let mut world = scenes::void();
    for x in [-2.0, 2.0] {
        world.add_scenery(quad([[0.0, 0.0, -9.0], [0.0, 0.0, 9.0], [x, 5.0, 9.0], [x, 5.0, -9.0]])).unwrap();
    }
    let mut walker = Walker::at([0.5, 3.0, 0.0]);
    assert_at_rest(&walk(&world, &mut walker, [0.0; 3], 120));
    assert_steady(&world, &mut walker, [0.0, 0.0, 2.0], 1.0, 60.0);
    walker.step(&world, Input::default().with_jump(true), DT);
    assert!(walker.velocity().y > 6.0);
}

#[test]
fn a_jump_is_as_high_at_any_rate_and_ends_at_a_ceiling() {
    let mut world = World::default();
    let top = |world: &World, hz: f64| {
        let mut walker = Walker::at([0.0; 3]);
        let heights = (0..hz as usize)
            .map(|tick| (walker.step(world, Input::default().with_jump(tick == 0), 1.0 / hz), walker.feet().y).1);
        heights.fold(0.0, f64::max)
    };
    assert!([20.0, 60.0, 240.0].iter().all(|&hz| (top(&world, hz) - 1.225).abs() < 1e-6));
    world.add_scenery(quad([[-5.0, 2.0, -5.0], [5.0, 2.0, -5.0], [5.0, 2.0, 5.0], [-5.0, 2.0, 5.0]])).unwrap();
    assert!((top(&world, 240.0) - 0.39).abs() < 1e-4);
}

#[test]
fn it_climbs_through_a_window_and_stands_only_where_there_is_room() {
    let (world, mut walker) = (doorway(1.2, 1.1, 1.0), Walker::at([3.0, 0.0, 0.5]));
    for tick in 0..60 {
        let velocity = if walker.feet().z > 0.0 { -2.0 } else { 0.0 };
        walker.step(&world, Input::walk([0.0, 0.0, velocity]).with_jump(tick == 0).with_crouch(true), DT);
    }
    walk(&world, &mut walker, [0.0; 3], 5);
    assert!(walker.is_crouching() && (walker.feet().y - 1.0).abs() < 1e-6, "{walker:?}");
    walk(&world, &mut walker, [0.0, 0.0, -2.0], 60);
    assert!(!walker.is_crouching() && walker.feet().z < -1.5);
}

#[test]
fn every_flight_can_be_walked() {
    let routes: [(Flight, &[[f64; 2]]); 3] = [
        (Flight::HalfLeft, &[[-1.0, 1.5], [5.8, 1.5]]),
        (Flight::LLeft, &[[-1.0, 4.5], [4.5, 4.5], [4.5, 0.2]]),
        (Flight::ULeft, &[[-1.0, 4.5], [5.0, 4.5], [5.0, 1.5], [0.2, 1.5]]),
    ];
    for ((left, route), mirrored) in routes.into_iter().flat_map(|route| [(route, false), (route, true)]) {
        let flight = Flight::ALL[Flight::ALL.iter().position(|&f| f == left).unwrap() + usize::from(mirrored)];
        let world = built([Piece::ramp([0, 0, 0], Side::PosX).with_edit(Edit::Flight(flight))]);
        let place = |[x, z]: [f64; 2]| Vec3::new(x, 0.0, if mirrored { 6.0 - z } else { z });
        let mut walker = Walker::at(place(route[0]));
        route
            .windows(2)
            .for_each(|leg| assert_steady(&world, &mut walker, (place(leg[1]) - place(leg[0])).to_array(), 1.0, 60.0));
        assert!(walker.feet().y > 3.9, "{flight:?}: {walker:?}");
    }
}

#[test]
fn built_into_it_leaves_by_the_nearer_side_or_is_lifted() {
    let after = |pieces: &[Piece], feet: [f64; 3]| {
        *walk(&built(pieces.iter().copied()), &mut Walker::at(feet), [0.0; 3], 1).last().unwrap()
    };
    for z in [0.35, 0.02, -0.02] {
        assert_near(after(&[front()], [3.0, 0.0, z]), [3.0, 0.0, 0.41f64.copysign(z)], 1e-5);
    }
    assert_near(after(&[front(), Piece::wall([0, 0, 0], Side::NegX)], [0.05, 0.0, 0.05]), [0.41, 0.0, 0.41], 0.08);
    assert_near(after(&[Piece::floor([0, 0, 0])], [3.0, 0.0, 3.0]), [3.0, 0.1, 3.0], 1e-5);
    assert_near(after(&[front(), Piece::floor([0, 1, 0])], [3.0, 2.5, 3.0]), [3.0, 4.1, 3.0], 0.08);
    for x in [0.3, 1.5, 2.5] {
        assert_near(after(&[Piece::ramp([0, 0, 0], Side::PosX)], [x, 0.0, 3.0]), [x, x * 2.0 / 3.0 + 0.183, 3.0], 0.08);
    }
    // The nearer side has no room, and the old wall is not to be passed.
    let squeezed = after(&[front(), Piece::free_wall([0.0, 0.0, 0.45], [6.0, 0.0, 0.45], 4.0)], [3.0, 0.0, 0.41]);
    assert_near(squeezed, [3.0, 0.0, 0.86], 1e-5);
}

#[test]
fn a_game_can_ask_whether_a_piece_would_trap_it() {
    let corners = [[0.0, 0.0, 0.0], [0.9, 0.0, 0.0], [0.9, 0.0, 0.9], [0.0, 0.0, 0.9]];
    let mut world = built((0..4).map(|i| Piece::free_wall(corners[i], corners[(i + 1) % 4], 9.0)));
    let (mut walker, divider) =
        (Walker::at([0.45, 0.0, 0.45]), Piece::free_wall([0.45, 0.0, -1.0], [0.45, 0.0, 2.0], 9.0));
    assert!(walker.trapped_by(&world, &divider));
    assert!(!walker.trapped_by(&world, &Piece::floor([0, 0, 0])) && !walker.trapped_by(&World::default(), &divider));
    let id = world.place(divider).unwrap();
    assert!(walker.step(&world, Input::walk([1.0, 0.0, 0.0]), DT).stuck && walker.feet() == Vec3::new(0.45, 0.0, 0.45));
    world.remove(id).unwrap();
    assert!(!walker.step(&world, Input::default(), DT).stuck);
}

#[test]
fn comfort_eases_it_to_the_middle_of_a_narrow_corridor() {
    let world = built((0..5).flat_map(|i| {
        [0.0, 1.2].map(|z| Piece::free_wall([f64::from(i) * 6.0, 0.0, z], [f64::from(i + 1) * 6.0, 0.0, z], 3.0))
    }));
    let mut walker = walker([1.0, 0.0, 0.42], |settings| settings.comfort = 0.9);
    assert_at_rest(&walk(&world, &mut walker, [0.0; 3], 31));
    let path = walk(&world, &mut walker, [3.0, 0.0, 0.0], 400);
    assert!(path.windows(2).all(|pair| (-1e-9..0.03).contains(&(pair[1].z - pair[0].z))), "it zigzags");
    assert_near(walker.feet(), [21.0, 0.0, 0.6], 1e-3);
}

#[test]
fn a_viewpoint_flies_into_a_corner_and_stays() {
    let world = built([front(), Piece::wall([0, 0, 0], Side::NegX), Piece::floor([0, 1, 0])]);
    let mut walker = walker([3.0, 1.0, 3.0], |s| (s.gravity, s.radius, s.height) = (0.0, 0.25, 0.5));
    assert_at_rest(&walk(&world, &mut walker, [-50.0, 40.0, -30.0], 60));
    assert_near(walker.feet(), [0.36, 3.39, 0.36], 1e-6);
}

#[test]
fn a_step_reports_what_it_touched_and_obeys_filters_and_pushes() {
    let (mut world, wall) = one_wall();
    let pane = world.cut(wall, rect(3.0, 1.5, 2.0, 3.0).with_fill(Fill::Glass)).unwrap();
    let mut walker = Walker::at([3.0, 0.0, 1.0]);
    walk(&world, &mut walker, [0.0, 0.0, -3.0], 30);
    let step = walker.step(&world, Input::walk([0.0, 0.0, -3.0]), DT);
    let touched: Vec<_> = step.touched().iter().map(|touch| (touch.target, touch.normal)).collect();
    assert_eq!(
        (touched, step.ground),
        (vec![(Target::Piece(wall), Vec3::Z), (Target::Ground, Vec3::Y)], Some(Target::Ground))
    );

    let (mut ghost, mut filter) = (walker, Filter::default());
    filter.glass = false;
    ghost.step(world.filtered(filter), Input::walk([0.0, 0.0, -3.0]), 1.0);
    assert!(ghost.feet().z < -2.0);

    world.apply(Command::RemoveOpening(pane)).unwrap();
    walker.push([4.0, 10.0, 0.0]);
    let path = walk(&world, &mut walker, [0.0; 3], 150);
    assert!((path[29].y - 2.5).abs() < 1e-6 && (4.2..4.5).contains(&(walker.feet().x - 3.0)), "{walker:?}");
    assert_at_rest(&path);
}

#[test]
fn nonsense_is_ignored_or_refused() {
    let (world, mut walker) = (one_wall().0, Walker::at([3.0, 0.0, 1.0]));
    for (velocity, dt) in [([f64::NAN; 3], DT), ([0.0; 3], -1.0), ([0.0; 3], f64::INFINITY)] {
        assert!(walker.step(&world, Input::walk(velocity), dt).ignored && walker == Walker::at([3.0, 0.0, 1.0]));
    }
    walker.push([f64::INFINITY; 3]);
    walker.step(&world, Input::walk([0.0, 0.0, -1e300]), 1e300);
    assert_near(walker.feet(), [3.0, 0.0, 0.41], 1e-6);
    assert!(Walker::at([1e300; 3]).step(&world, Input::default(), DT).ground.is_none());
    let mut settings = WalkerSettings::default();
    settings.height = 0.5;
    assert!(walker.set_settings(settings).unwrap_err().to_string().contains("twice the radius"));
}

#[test]
fn a_walker_with_a_senseless_number_cannot_be_read() {
    let mut standing = Walker::at([3.0, 0.0, 1.0]);
    standing.step(&World::default(), Input::default(), DT);
    let sound = serde_json::to_value(standing).unwrap();
    assert_eq!(serde_json::from_value::<Walker>(sound.clone()).unwrap(), standing);
    let cases = [
        ("/momentum/0", json!(1e308), "momentum"),
        ("/momentum/1", json!(-1e6), "momentum"),
        ("/velocity/2", json!(1e308), "velocity"),
        ("/footing/height", json!(-1e308), "footing"),
        ("/footing/normal", json!([1.0, 1e-308, 0.0]), "normal"),
        ("/footing/normal", json!([0.0, 1e308, 0.0]), "normal"),
        ("/footing/normal", json!([0.0, -1.0, 0.0]), "normal"),
        ("/settings/radius", json!(1e308), "radius"),
        ("/settings/gravity", json!(-1.0), "gravity"),
    ];
    for (pointer, number, cause) in cases {
        let mut spoilt = sound.clone();
        *spoilt.pointer_mut(pointer).unwrap() = number;
        let error = serde_json::from_value::<Walker>(spoilt).unwrap_err();
        assert!(error.to_string().contains(cause), "{pointer}: {error}");
    }

    // A binary format can hold NaN too. The bytes start with 8 settings, the feet, the momentum and the velocity.
    let bytes = postcard::to_allocvec(&standing).unwrap();
    for number in (0..8).chain(11..17) {
        let mut spoilt = bytes.clone();
        spoilt[8 * number..][..8].copy_from_slice(&f64::NAN.to_le_bytes());
        assert!(postcard::from_bytes::<Walker>(&spoilt).is_err(), "number {number}");
    }
}

#[test]
fn any_walker_that_a_game_can_make_can_be_read() {
    let assert_reads = |walker: &Walker| {
        let bytes = postcard::to_allocvec(walker).unwrap();
        let read: Walker = postcard::from_bytes(&bytes).unwrap_or_else(|_| panic!("{walker:?}"));
        assert_eq!(postcard::to_allocvec(&read).unwrap(), bytes);
    };
    for seed in 0..20 {
        let mut rng = Rng::with_seed(seed);
        let world = scenes::jumble(&mut rng, 40);
        let mut walker = Walker::at(scenes::point(&mut rng));
        for _ in 0..200 {
            let size = rng.choice([0.0, 3.0, 3.0, 1e4, f64::MAX, f64::NAN]).unwrap();
            match rng.u8(..8) {
                0 => walker.push(scenes::direction(&mut rng) * size),
                1 => walker.teleport(scenes::direction(&mut rng) * size),
                2 => {
                    let mut settings = WalkerSettings::default();
                    settings.slope = 90.0;
                    settings.jump = rng.choice([7.0, daiku::limits::SPEED]).unwrap();
                    settings.gravity = rng.choice([0.0, 20.0, daiku::limits::SPEED]).unwrap();
                    walker.set_settings(settings).unwrap();
                }
                _ => {
                    let input = Input::walk(scenes::direction(&mut rng) * size).with_jump(rng.u8(..4) == 0);
                    walker.step(&world, input, rng.choice([0.0, 5e-324, 1e-9, DT, DT, 0.3]).unwrap());
                }
            }
            assert_reads(&walker);
        }
    }

    // It follows the ground down in next to no time.
    let mut walker = Walker::at([0.0; 3]);
    walker.step(&World::default(), Input::default(), DT);
    walker.step(&scenes::world_with(|settings| settings.ground = Some(-0.2)), Input::default(), 5e-324);
    assert_near(walker.feet(), [0.0, -0.2, 0.0], 1e-6);
    assert_reads(&walker);
}
