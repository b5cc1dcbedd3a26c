//! Sweeps, overlaps and the boom, against distances measured on the meshes.

use daiku::{Capsule, Filter, Target, Vec3, World};
use fastrand::Rng;

use crate::oracle::{self, Triangle};
use crate::scenes::{self, assert_near, between, one_wall, rect};

#[test]
fn a_swept_sphere_stops_where_the_meshes_first_come_within_its_radius() {
    let mut rng = Rng::with_seed(8);
    let mut filter = Filter::default();
    (filter.glass, filter.doors, filter.ground) = (false, false, false);
    let mut struck = 0;
    for _ in 0..8 {
        let world = scenes::jumble(&mut rng, 70);
        let scenery = world.all_scenery().flat_map(|(_, s)| {
            s.triangles().iter().map(|t| t.map(|i| s.pose.transform_point(s.vertices()[i as usize])))
        });
        let all: Vec<Triangle> = world.pieces().flat_map(|(id, _)| oracle::body(&world, id)).chain(scenery).collect();
        for _ in 0..60 {
            let (from, dir, radius) =
                (scenes::point(&mut rng), scenes::direction(&mut rng), between(&mut rng, 0.16, 0.8));
            let (query, sphere) = (world.filtered(filter), Capsule::sphere(from, radius));
            let is_clear = oracle::distance(&all, from) > radius;
            assert_eq!(query.overlap(sphere).is_empty(), is_clear);
            if is_clear {
                let hit = query.sweep(sphere, dir, 12.0);
                let gone = hit.map_or(12.0, |hit| hit.distance);
                assert!(
                    (0..20).all(|i| oracle::distance(&all, from + dir * (gone * f64::from(i) / 20.0)) > radius - 1e-4)
                );
                if let Some(hit) = hit {
                    assert!(
                        (oracle::distance(&all, from + dir * gone) - radius).abs() < 1e-4
                            && oracle::distance(&all, hit.point) < 1e-4
                    );
                    assert_near(hit.point + hit.normal * radius, from + dir * gone, 1e-5);
                    struck += 1;
                }
            }
        }
    }
    assert!(struck > 100, "{struck}");
}

#[test]
fn an_arrow_flies_through_a_window_and_stops_beside_it() {
    let (mut world, wall) = one_wall();
    world.cut(wall, rect(3.0, 2.0, 1.0, 1.0)).unwrap();
    let arrow = |x: f64| {
        world
            .sweep(Capsule::sphere([x, 2.0, 900.0], 0.03), -Vec3::Z, 2000.0)
            .map(|hit| (hit.target, (hit.distance * 100.0).round()))
    };
    assert_eq!([3.0, 3.46, 4.0].map(arrow), [None, None, Some((Target::Piece(wall), 89987.0))]);
    let lance = Capsule::new([2.0, 2.0, 3.0], [4.0, 2.0, 3.0], 0.03);
    assert_eq!(world.sweep(lance, -Vec3::Z, 9.0).unwrap().piece(), Some(wall));
}

#[test]
fn the_boom_stays_out_of_walls_and_can_leave_one() {
    let (world, _) = one_wall();
    assert_near(world.boom([3.0, 2.0, 2.0], [3.0, 2.0, -2.0], 0.2), [3.0, 2.0, 0.3], 1e-6);
    assert_near(world.boom([3.0, 2.0, 0.2], [3.0, 2.0, 4.0], 0.2), [3.0, 2.0, 4.0], 0.0);
    assert_near(world.boom([3.0, 2.0, 2.0], [3.0, -2.0, 2.0], 0.2), [3.0, 0.2, 2.0], 1e-6);
}

#[test]
fn odd_queries_meet_nothing_and_end() {
    let (mut world, wall) = one_wall();
    world.place(daiku::Piece::floor([16_000, 0, 16_000])).unwrap();
    let from = [3.0, 2.0, 5.0];
    for (from, dir, max) in [
        (from, [0.0; 3], 9.0),
        (from, [f64::NAN; 3], 9.0),
        ([f64::NAN; 3], from, 9.0),
        (from, [0.0, 0.0, -1.0], f64::NAN),
        ([1e300; 3], [-1.0; 3], 1e308),
    ] {
        assert_eq!((world.ray(from, dir, max), world.sweep(Capsule::sphere(from, 0.1), dir, max)), (None, None));
    }
    for scale in [1e-300, 1e300] {
        assert_eq!(world.ray(from, [0.0, 0.0, -scale], f64::INFINITY).unwrap().piece(), Some(wall));
    }
    assert_eq!(world.sweep(Capsule::sphere(from, 0.1), [1.0, 0.0, 1.0], f64::INFINITY), None);
    assert_eq!(world.overlap(Capsule::sphere(from, 1e8)).len(), 3);
    assert_eq!(World::default().ray(from, -Vec3::Y, 2.0).unwrap().target, Target::Ground);
}

#[test]
fn a_world_can_be_shared_between_threads() {
    let (world, wall) = one_wall();
    let hit = std::thread::scope(|scope| scope.spawn(|| world.ray([3.0, 2.0, 5.0], -Vec3::Z, 9.0)).join().unwrap());
    assert_eq!(hit.unwrap().piece(), Some(wall));
}
