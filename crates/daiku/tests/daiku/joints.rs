//! Where pieces meet there is no notch, no crack, and no two faces that flicker.

use daiku::{Collider, Edit, Flight, Piece, Side, Vec3, World};
use fastrand::Rng;

use crate::oracle::{self, Triangle};
use crate::scenes::{assert_near, between, front, grid_piece, void};

fn all_triangles(world: &World) -> Vec<Vec<Triangle>> {
    world.pieces().map(|(id, _)| oracle::body(world, id)).collect()
}

/// A point in the open at which two pieces have a face in one plane, looking the same way.
fn flicker(world: &World, rng: &mut Rng) -> Option<Vec3> {
    let pieces = all_triangles(world);
    let all = pieces.concat();
    for (i, triangle) in pieces.iter().enumerate().flat_map(|(i, own)| own.iter().map(move |t| (i, *t))) {
        let Some(normal) = oracle::area_vector(triangle).normalized() else { continue };
        let in_plane = |t: &&Triangle| {
            oracle::area_vector(**t).dot(normal) > 0.0 && t.iter().all(|&p| (p - triangle[0]).dot(normal).abs() < 2e-4)
        };
        let rivals: Vec<_> = pieces[..i].iter().flatten().filter(in_plane).copied().collect();
        for _ in (0..200).take_while(|_| !rivals.is_empty()) {
            // Cubing gathers the samples toward the edges and corners, where joints are.
            let weights = [(); 3].map(|()| rng.f64().powi(3) + 1e-9);
            let point = (0..3).fold(Vec3::ZERO, |sum, c| sum + triangle[c] * weights[c]) / weights.iter().sum::<f64>();
            let along = (triangle[1] - triangle[0]).normalized().unwrap();
            let round = [along, -along, along.cross(normal), -along.cross(normal)].map(|d| point + d * 0.002);
            let is_shared = |&p: &Vec3| oracle::distance(&rivals, p) < 3e-4 && oracle::distance(&pieces[i], p) < 3e-4;
            if round.iter().all(is_shared) && oracle::winding(&all, point + normal * 0.001) == 0 {
                return Some(point);
            }
        }
    }
    None
}

fn built(pieces: impl IntoIterator<Item = Piece>) -> World {
    let mut world = void();
    pieces.into_iter().for_each(|piece| drop(world.place(piece)));
    world
}

#[test]
fn walls_and_floors_never_overlap_and_stay_boxes() {
    let mut rng = Rng::with_seed(1);
    for _ in 0..25 {
        let flat = |piece: &Piece| matches!(piece.site.kind(), daiku::Kind::Wall | daiku::Kind::Floor);
        let world = built((0..rng.usize(10..90)).map(|_| grid_piece(&mut rng)).filter(flat).collect::<Vec<_>>());
        let all = all_triangles(&world).concat();
        for (id, _) in world.pieces() {
            let geometry = world.geometry(id).unwrap();
            oracle::assert_closed(&geometry.mesh());
            assert!(geometry.colliders().iter().all(|collider| matches!(collider, Collider::Box { .. })));
        }
        // The middle of each eighth of the cube at a vertex, and of each quarter of the bars that leave it.
        for _ in 0..150 {
            let vertex = Vec3::new(f64::from(rng.i8(0..2)) * 6.0, 4.0, f64::from(rng.i8(0..2)) * 6.0);
            let mut offset = Vec3::from([(); 3].map(|()| if rng.bool() { 0.05 } else { -0.05 }));
            offset[rng.usize(..3)] *= [1.0, 20.0][rng.usize(..2)];
            let winding = oracle::winding(&all, vertex + offset);
            assert!(winding <= 1, "two pieces overlap at {:?}", vertex + offset);
            let in_slab = |piece: &Piece| {
                oracle::depths(&world.preview(piece).unwrap())(
                    world.preview(piece).unwrap().pose().inverse_transform_point(vertex + offset),
                )[0] > 0.0
            };
            assert!(winding == 1 || !world.pieces().any(|(_, piece)| in_slab(piece)), "a gap at {:?}", vertex + offset);
        }
    }
}

#[test]
fn a_shut_room_is_one_plain_box_outside() {
    let world = built(
        Side::ALL.map(|side| Piece::wall([0, 0, 0], side)).into_iter().chain([0, 1].map(|j| Piece::floor([0, j, 0]))),
    );
    let volume: f64 = world.pieces().map(|(id, _)| oracle::volume(&world.geometry(id).unwrap().mesh())).sum();
    assert!((volume - (6.2 * 4.2 * 6.2 - 5.8 * 3.8 * 5.8)).abs() < 1e-4, "{volume}");
    assert!(world.pieces().all(|(id, _)| world.geometry(id).unwrap().colliders().len() == 1));
    assert_near(world.ray([-0.09, 9.0, -0.09], -Vec3::Y, 9.0).unwrap().point, [-0.09, 4.1, -0.09], 1e-9);
}

#[test]
fn a_joint_goes_with_the_neighbour() {
    let mut world = built([front()]);
    let (wall, alone) = (world.piece_at(front().site).unwrap(), world.preview(&front()).unwrap().key());
    let changes = world.apply(daiku::Command::Place(Piece::wall([0, 0, 0], Side::NegX))).unwrap();
    assert_eq!(changes.reshaped(), [wall]);
    assert_ne!(world.geometry(wall).unwrap().key(), alone);
    assert_eq!(world.apply(changes.inverse()).unwrap().reshaped(), [wall]);
    assert_eq!(world.geometry(wall).unwrap().key(), alone);
}

#[test]
fn a_ramp_meets_whatever_is_at_its_ends_without_flicker() {
    let mut rng = Rng::with_seed(2);
    // All that can stand round the edge at x = 6, y = 4.
    let around = [
        Piece::floor([0, 1, 0]),
        Piece::floor([1, 1, 0]),
        Piece::wall([1, 0, 0], Side::NegX),
        Piece::wall([1, 1, 0], Side::NegX),
        Piece::ramp([0, 0, 0], Side::PosX),
        Piece::ramp([1, 0, 0], Side::NegX),
        Piece::ramp([1, 1, 0], Side::PosX),
        Piece::ramp([0, 1, 0], Side::NegX),
    ];
    for chosen in 16..256 {
        let world = built((0..8).filter(|i| chosen >> i & 1 == 1).map(|i| around[i]));
        world.pieces().for_each(|(id, _)| oracle::assert_closed(&world.geometry(id).unwrap().mesh()));
        assert_eq!(flicker(&world, &mut rng), None, "among {chosen:08b}");
    }
}

#[test]
fn the_way_from_a_floor_up_a_flight_to_a_floor_has_no_crack() {
    let floors = [[-1, 0, 0], [0, 0, 0], [2, 2, 0]].map(Piece::floor);
    let world =
        built(floors.into_iter().chain([Piece::ramp([0, 0, 0], Side::PosX), Piece::ramp([1, 1, 0], Side::PosX)]));
    for x in [0.0, 6.0, 12.0].into_iter().flat_map(|joint| (-300..=300).map(move |mm| joint + f64::from(mm) / 1000.0)) {
        let want = (x * 4.0 / 6.0 + 0.1 * 52f64.sqrt() / 6.0).clamp(0.1, 8.1);
        assert_near(world.ray([x, 20.0, 3.0], -Vec3::Y, 30.0).unwrap().point, [x, want, 3.0], 2e-4);
    }
}

#[test]
fn roofs_and_flights_are_closed_and_whole_from_above() {
    let mut rng = Rng::with_seed(3);
    for cell in [[6.0, 4.0, 6.0], [6.0, 3.0, 4.0]] {
        let roofs =
            (0..16).map(|set| Piece::roof([0; 3]).with_edit(Edit::raised((1..=4).filter(|i| set >> (i - 1) & 1 == 1))));
        let turns = [Flight::ULeft, Flight::URight]
            .map(|flight| Piece::ramp([0; 3], Side::NegZ).with_edit(Edit::Flight(flight)));
        for piece in roofs.chain(turns) {
            let mut world = crate::scenes::world_with(|settings| {
                (settings.cell, settings.ground, settings.support) = (cell, None, false)
            });
            let id = world.place(piece).unwrap();
            oracle::assert_closed(&world.geometry(id).unwrap().mesh());
            // Along the diagonals, the middle lines and anywhere, a ray from above meets an upper face.
            for _ in 0..300 {
                let share = between(&mut rng, 0.05, 0.95);
                let other = [share, 1.0 - share, 0.500_01, between(&mut rng, 0.05, 0.95)][rng.usize(..4)];
                let hit = world.ray([other * cell[0], 9.0, share * cell[2]], -Vec3::Y, 20.0).expect("a crack");
                assert!(hit.normal.y > 0.6 && hit.part == Some(daiku::Part::Front), "{piece:?}: {hit:?}");
            }
        }
    }
}

#[test]
fn free_walls_end_to_end_are_mitred() {
    let mut rng = Rng::with_seed(4);
    for degrees in [30.0f64, 60.0, 90.0, 135.0, 170.0, 180.0, 250.0] {
        let (sin, cos) = degrees.to_radians().sin_cos();
        let world = built([
            Piece::free_wall([5.0, 0.0, 0.0], [0.0; 3], 3.0),
            Piece::free_wall([0.0; 3], [5.0 * cos, 0.0, 5.0 * sin], 3.0),
        ]);
        assert_eq!(flicker(&world, &mut rng), None, "at {degrees}°");
        let all = all_triangles(&world).concat();
        for step in 0..72 {
            let (sin, cos) = (f64::from(step) * 5.0 + 1.0).to_radians().sin_cos();
            assert_eq!(
                oracle::winding(&all, Vec3::new(0.098 * cos, 1.0, 0.098 * sin)),
                1,
                "at {degrees}°, step {step}"
            );
        }
    }
}

#[test]
fn uvs_run_on_across_neighbours_and_stay_put_when_cut() {
    let mut world = built([
        front(),
        Piece::wall([1, 0, 0], Side::NegZ),
        Piece::wall([1, 1, 0], Side::NegZ),
        Piece::floor([1, 1, 0]),
    ]);
    world.cut(front().site, crate::scenes::rect(6.0, 2.0, 2.0, 1.0)).unwrap();
    for (id, _) in world.pieces().take(3) {
        let geometry = world.geometry(id).unwrap();
        let (mesh, [du, dv]) = (geometry.mesh(), geometry.uv_offset());
        for &i in mesh.group(daiku::Part::Front).iter().chain(mesh.group(daiku::Part::Back)) {
            let (at, [u, v]) =
                (geometry.pose().transform_point(mesh.positions[i as usize]), mesh.uvs[i as usize].map(f64::from));
            assert_near([u + du, v + dv, 0.0], [at.x, at.y, 0.0], 1e-5);
        }
    }
}
