//! The walker on awkward ground: creases, sills on slopes, and sloping ledges.

use daiku::{Piece, Pose, Scenery, Side, Vec3, WalkerSettings, World};

use crate::courses::{Trail, ditch, dropped, extruded, ledge, settings, tan, world_of};
use crate::scenes::quad;

/// Speeds in metres a second, each with a tick rate.
const PACES: [(f64, f64); 4] = [(0.5, 240.0), (3.0, 60.0), (8.0, 30.0), (5.0, 10.0)];

/// Walks 4 m along a level direction and back, while also pressing aside. It must keep its pace and its footing.
#[track_caller]
fn assert_walks_both_ways(world: &World, from: Vec3, along: Vec3, settings: WalkerSettings, case: &str) {
    for (speed, hz) in PACES {
        for aside in [0.0, 0.02, -0.5] {
            let mut walker = dropped(world, from, settings);
            for velocity in [along * speed, along * -speed] {
                let trail = Trail::of(world, &mut walker, velocity + along.cross(Vec3::Y) * aside, 4.0 / speed, hz);
                let faults = (trail.snags(velocity), trail.airborne_ticks);
                assert_eq!(faults, (0, 0), "{case}, at {velocity:?}, {aside} aside and {hz} Hz: {walker:?}");
            }
        }
    }
}

#[test]
fn a_crease_is_walked_if_its_own_slope_is_walkable() {
    for banks in [[60.0, 60.0], [52.0, 80.0], [90.0, 55.0], [100.0, 60.0]] {
        for (grade, turn) in [(0.5, 0.0), (3.0, 90.0), (20.0, 37.0), (48.0, 200.0)] {
            let pose = Pose::default().turned(turn);
            let world = world_of(ditch(banks, grade).with_pose(pose));
            let from = pose.transform_point([0.0, 2.0, 0.75 * f64::from(banks[0] >= 90.0)]);
            let case = format!("banks of {banks:?} rising at {grade}°");
            assert_walks_both_ways(&world, from, pose.transform_vector(Vec3::X), WalkerSettings::default(), &case);
        }
    }
}

#[test]
fn a_crease_between_pieces_is_walked() {
    let mut world = World::default();
    world.place(Piece::ramp([0, 0, 0], Side::PosX)).unwrap();
    world.place(Piece::free_wall([1.0, 0.0, 0.0], [3.0, 0.0, 6.0], 6.0)).unwrap();
    let along = Vec3::new(2.0, 0.0, 6.0).normalized().unwrap();
    let settings = settings(|s| s.slope = 25.0);
    for (speed, hz) in PACES {
        let mut walker = dropped(&world, [1.9, 2.0, 1.0], settings);
        for velocity in [along * speed, along * -speed] {
            let trail = Trail::of(&world, &mut walker, velocity, 3.5 / speed, hz);
            assert_eq!((trail.snags(velocity), trail.airborne_ticks), (0, 0), "at {hz} Hz: {walker:?}");
        }
    }
}

#[test]
fn a_trench_too_narrow_to_enter_is_walked_on_its_rims() {
    let section = [[-0.4, 0.0], [-0.28, 0.0], [-0.28, -2.0], [0.28, -2.0], [0.28, 0.03], [0.4, 0.03]];
    let world = world_of(extruded(&section, 10.0));
    for (speed, hz) in PACES {
        let mut walker = dropped(&world, [0.0, 0.1, 0.0], WalkerSettings::default());
        for velocity in [[speed, 0.0, 0.0], [-speed, 0.0, 0.0]] {
            let trail = Trail::of(&world, &mut walker, velocity, 4.0 / speed, hz);
            assert_eq!((trail.snags(velocity), trail.airborne_ticks), (0, 0), "at {hz} Hz: {walker:?}");
        }
    }
}

#[test]
fn a_steep_crease_or_face_is_not_climbed() {
    let gully = ditch([60.0, 60.0], 52.0);
    let barely_steep = extruded(&[[0.0, 0.0], [-9.0, 9.0 * tan(50.5)]], 0.0);
    for (scenery, start, heading) in
        [(gully, [-3.0, 0.0, 0.0], [1.0, 0.1]), (barely_steep, [-5.0, 0.0, 1.0], [1.0, -0.5])]
    {
        let mut world = World::default();
        world.add_scenery(scenery).unwrap();
        for (speed, hz) in PACES {
            let mut walker = dropped(&world, start, WalkerSettings::default());
            let trail = Trail::of(&world, &mut walker, [heading[0] * speed, 0.0, heading[1] * speed], 8.0 / speed, hz);
            assert!(trail.feet.iter().all(|feet| feet.y < 1e-3), "from {start:?} at {hz} Hz: {walker:?}");
        }
    }
}

#[test]
fn it_does_not_ride_up_between_a_wall_and_a_kerb_that_is_too_high() {
    let mut world = World::default();
    world.place(Piece::free_wall([-1.0, 0.0, 0.0], [12.0, 0.0, 0.0], 3.0)).unwrap();
    world.place(Piece::free_wall([-1.0, 0.0, 2.0], [12.0, 0.0, 0.5], 0.2).with_thickness(0.6)).unwrap();
    for (speed, hz) in PACES {
        let mut walker = dropped(&world, [0.0, 0.0, 0.5], settings(|s| s.step = 0.1));
        let trail = Trail::of(&world, &mut walker, [speed, 0.0, 0.0], 11.0 / speed, hz);
        assert!(trail.feet.iter().all(|feet| feet.y < 1e-3), "at {hz} Hz: {walker:?}");
    }
}

/// Whether a walker that comes from z = 1.5 gets to z < −0.5 over ground of this section, at every pace and slant.
#[track_caller]
fn crosses(section: &[[f64; 2]], settings: WalkerSettings) -> bool {
    let pose = Pose::default().turned(25.0);
    let world = world_of(extruded(section, 0.0).with_pose(pose));
    let tries = PACES.into_iter().flat_map(|pace| [(pace, 0.0), (pace, 1.5)]).map(|((speed, hz), slant)| {
        let mut walker = dropped(&world, pose.transform_point([-3.0, 2.0, 1.5]), settings);
        Trail::of(&world, &mut walker, pose.transform_vector([slant * speed, 0.0, -speed]), 3.0 / speed, hz);
        pose.inverse_transform_point(walker.feet()).z < -0.5
    });
    let tries: Vec<bool> = tries.collect();
    assert!(tries.iter().all(|&crossed| crossed == tries[0]), "{section:?} with {settings:?}: {tries:?}");
    tries[0]
}

#[test]
fn a_sill_is_measured_from_its_foot() {
    for settings in [WalkerSettings::default(), settings(|s| (s.step, s.radius) = (0.6, 0.4))] {
        for grade in [-30.0, -10.0, 0.0, 10.0, 33.7, 48.0] {
            for (height, is_crossed) in [(settings.step, true), (settings.step + 0.01, false)] {
                let section = [[9.0, -9.0 * tan(grade)], [0.0, 0.0], [0.0, height], [-9.0, height]];
                assert_eq!(crosses(&section, settings), is_crossed, "{height} m after a slope of {grade}°");
            }
        }
    }
}

#[test]
fn the_foot_is_found_where_the_slope_ends_just_short_of_it() {
    for grade in [-20.0, 30.0] {
        for (height, is_crossed) in [(0.345, true), (0.36, false)] {
            let section = [[9.1, -9.0 * tan(grade)], [0.1, 0.0], [0.0, 0.0], [0.0, height], [-9.0, height]];
            assert_eq!(crosses(&section, WalkerSettings::default()), is_crossed, "{height} m after {grade}°");
        }
    }
}

#[test]
fn a_plinth_is_no_foot_and_a_gap_is_no_bar() {
    for grade in [0.0, 20.0] {
        let slope = [9.0, -9.0 * tan(grade)];
        let plinth = [slope, [0.0, 0.0], [0.0, 0.2], [-0.03, 0.2], [-0.03, 0.5], [-9.0, 0.5]];
        assert!(!crosses(&plinth, WalkerSettings::default()), "after {grade}°");
        let gap = [slope, [0.0, 0.0], [0.0, -3.0], [-0.05, -3.0], [-0.05, 0.25], [-9.0, 0.25]];
        assert!(crosses(&gap, WalkerSettings::default()), "after {grade}°");
    }
}

#[test]
fn it_keeps_to_a_sloping_ledge_or_beside_it_without_bobbing() {
    for grade in [-33.7, -10.0, 10.0, 33.7] {
        for (height, is_mounted) in [(0.2, true), (0.34, true), (0.4, false)] {
            let world = world_of(ledge(height, grade));
            for (speed, hz) in PACES {
                let mut walker = dropped(&world, [-3.0, 0.2 - 3.0 * tan(grade), 0.35], WalkerSettings::default());
                let trail = Trail::of(&world, &mut walker, [speed, 0.0, -speed / 15.0], 7.0 / speed, hz);
                let case = format!("{height} m at {grade}° and {hz} Hz: {walker:?}");
                assert!(trail.deepest_drop(Vec3::X, grade) < 1e-3, "{case}");
                assert_eq!((trail.snags([speed, 0.0, 0.0]), trail.airborne_ticks), (0, 0), "{case}");
                assert_eq!(walker.feet().z < 0.0, is_mounted, "{case}");
            }
        }
    }
}

#[test]
fn it_does_not_bob_against_a_sheet_over_a_ramp_or_the_side_of_a_ramp() {
    let sheet: Scenery = quad([[0.0, 0.42, 3.0], [6.0, 4.42, 3.0], [6.0, 4.42, 0.0], [0.0, 0.42, 0.0]]);
    let mut world = World::default();
    world.place(Piece::ramp([0, 0, 0], Side::PosX)).unwrap();
    world.add_scenery(sheet).unwrap();
    for start in [[0.5, 0.6, 3.32], [0.0, 0.0, 6.32]] {
        for (speed, hz) in PACES {
            let mut walker = dropped(&world, start, WalkerSettings::default());
            let trail = Trail::of(&world, &mut walker, [speed, 0.0, -speed / 5.0], 4.0 / speed, hz);
            assert!(trail.deepest_drop(Vec3::X, 0.0) < 1e-3, "from {start:?} at {hz} Hz: {walker:?}");
            assert!(walker.feet().x > start[0] + 3.8, "from {start:?} at {hz} Hz: {walker:?}");
        }
    }
}
