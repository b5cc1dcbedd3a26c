//! A joint never takes solid away: wherever a wall or floor would be solid alone, exactly one piece is.

use daiku::{Collider, Command, Edit, Kind, Opening, Piece, PieceId, Shape, Side, Vec3, World};
use fastrand::Rng;

use crate::oracle;
use crate::scenes::{self, assert_near, between, front, void, world_with};

/// Depths under this, in metres, are rounding.
const SLACK: f64 = 3e-4;

fn spoke(degrees: f64, length: f64, height: f64, thickness: f64) -> Piece {
    let (sin, cos) = degrees.to_radians().sin_cos();
    Piece::free_wall([0.0; 3], [length * cos, 0.0, length * sin], height).with_thickness(thickness)
}

fn built(pieces: impl IntoIterator<Item = Piece>) -> (World, Vec<PieceId>) {
    let mut world = void();
    let ids = pieces.into_iter().map(|piece| world.place(piece).unwrap()).collect();
    (world, ids)
}

/// How deep a point is in each collider of the world's bodies; negative outside.
fn depths(world: &World) -> impl Fn(Vec3) -> Vec<f64> + use<> {
    depths_of(world, |_| true)
}

fn depths_of(world: &World, is_wanted: impl Fn(PieceId) -> bool) -> Box<dyn Fn(Vec3) -> Vec<f64>> {
    let geometries = world.pieces().filter(|&(id, _)| is_wanted(id)).map(|(id, _)| world.geometry(id).unwrap());
    let solids: Vec<_> = geometries.map(|geometry| (geometry.pose(), oracle::depths(&geometry))).collect();
    Box::new(move |point| {
        solids.iter().flat_map(|(pose, depths)| depths(pose.inverse_transform_point(point))).collect()
    })
}

/// Whether a piece is hidden well inside others, where it cannot flicker. It must keep some solid, and so overlaps them.
fn is_swallowed(world: &World, id: PieceId) -> bool {
    let others = depths_of(world, |other| other != id);
    let geometry = world.geometry(id).unwrap();
    let mut corners = geometry.colliders().iter().flat_map(oracle::corners).collect::<Vec<_>>().into_iter();
    corners.all(|corner| deepest(others(geometry.pose().transform_point(corner))) > SLACK)
}

fn deepest(depths: Vec<f64>) -> f64 {
    depths.into_iter().fold(f64::MIN, f64::max)
}

fn volume(world: &World) -> f64 {
    world.pieces().map(|(id, _)| oracle::volume(&world.geometry(id).unwrap().mesh())).sum()
}

/// Holds a world to the rule, at points that `sample` gives.
#[track_caller]
fn assert_whole(world: &World, mut sample: impl FnMut() -> Vec3, what: &str) {
    let alone = |id: PieceId| {
        let mut alone = world.clone();
        let others = world.pieces().filter(|&(other, _)| other != id).map(|(other, _)| Command::remove(other));
        alone.apply(Command::Group(others.collect())).unwrap();
        depths(&alone)
    };
    let alone: Vec<_> = world.pieces().map(|(id, _)| alone(id)).collect();
    let together = depths(world);
    let visible = depths_of(world, |id| !is_swallowed(world, id));
    for _ in 0..400 {
        let point = sample();
        let depths = together(point);
        assert!(visible(point).iter().filter(|&&depth| depth > SLACK).count() <= 1, "{what}: an overlap at {point:?}");
        let is_needed = alone.iter().any(|depths| deepest(depths(point)) > SLACK);
        assert!(!is_needed || deepest(depths) > -SLACK, "{what}: a gap at {point:?}");
    }
    for (id, _) in world.pieces() {
        let geometry = world.geometry(id).unwrap();
        oracle::assert_closed(&geometry.mesh());
        assert!(!geometry.colliders().is_empty() && !geometry.mesh().indices.is_empty(), "{what}: {id} has nothing");
    }
}

/// Every piece has the geometry that it gets when all is worked out afresh.
#[track_caller]
fn assert_as_loaded(world: &World, what: &str) {
    let loaded = World::from_bytes(&world.to_bytes()).unwrap();
    for (id, piece) in world.pieces() {
        assert_eq!(world.geometry(id).unwrap().key(), loaded.geometry(id).unwrap().key(), "{what}: {piece:?}");
    }
}

/// A free wall that ends at the origin, or passes near it.
fn free_wall_near_origin(rng: &mut Rng) -> Piece {
    let degrees = f64::from(rng.u8(..24)) * 15.0 + if rng.bool() { between(rng, -3.0, 3.0) } else { 0.0 };
    let (sin, cos) = degrees.to_radians().sin_cos();
    let along = Vec3::new(cos, 0.0, sin);
    let foot = Vec3::Y * [0.0, 0.0, 0.0, 0.4, -1.0][rng.usize(..5)];
    let from = match rng.u8(..6) {
        0 => along * -between(rng, 0.1, 3.0),
        1 => Vec3::new(between(rng, -0.5, 0.5), 0.0, between(rng, -0.5, 0.5)),
        _ => Vec3::ZERO,
    };
    let mut ends = [foot + from, foot + along * between(rng, 2.0, 5.0)];
    rng.shuffle(&mut ends);
    let wall = Piece::free_wall(ends[0], ends[1], [0.7, 2.5, 2.5, 3.0][rng.usize(..4)]);
    wall.with_thickness([0.075, 0.1, 0.2, 0.2, 0.4][rng.usize(..5)])
}

/// As [`free_wall_near_origin`], often curved or with a sloping top.
fn shaped_wall_near_origin(rng: &mut Rng) -> Piece {
    let wall = free_wall_near_origin(rng).with_bulge([0.0, 0.1, -0.5, 1.0][rng.usize(..4)]);
    if rng.u8(..3) == 0 { wall.with_end_height(between(rng, 0.0, 4.0)) } else { wall }
}

/// One of the twelve walls and floors that meet at the origin, perhaps edited.
fn grid_piece_at_origin(rng: &mut Rng) -> Piece {
    let [a, b] = [(); 2].map(|()| rng.i32(-1..1));
    let piece = [Piece::wall([0, a, b], Side::NegX), Piece::wall([a, b, 0], Side::NegZ), Piece::floor([a, 0, b])];
    let piece = piece[rng.usize(..3)];
    piece.with_edit(if rng.bool() { scenes::edit(rng, piece.site.kind()) } else { Edit::None })
}

#[test]
fn any_junction_with_any_holes_is_filled_once() {
    for seed in 0..210 {
        let wall_near_origin = if seed < 150 { free_wall_near_origin } else { shaped_wall_near_origin };
        let rng = &mut Rng::with_seed(seed);
        let mut world = world_with(|settings| {
            settings.ground = None;
            settings.support = false;
            settings.rules.confine = true;
        });
        let free_share = [0.0, 0.5, 1.0][seed as usize % 3];
        for _ in 0..rng.usize(2..7) {
            let piece = if rng.f64() < free_share { wall_near_origin(rng) } else { grid_piece_at_origin(rng) };
            if let Ok(id) = world.place(piece)
                && rng.u8(..3) == 0
            {
                let at = [(); 3].map(|()| f64::from(rng.i8(-1..2)) / 2.0);
                let hole = Opening::new(scenes::shape(rng), at).rotated([0.0, 33.0][rng.usize(..2)]);
                // One that misses the piece is refused, which is as good a case.
                world.cut(id, hole).ok();
            }
        }
        let sample = || {
            let mut point = Vec3::from([(); 3].map(|()| between(rng, -0.22, 0.22)));
            let axis = rng.usize(..3);
            point[axis] *= [1.0, 4.0, 14.0][rng.usize(..3)];
            point
        };
        assert_whole(&world, sample, &format!("seed {seed}"));
        assert_as_loaded(&world, &format!("seed {seed}"));
    }
}

#[test]
fn bevels_toes_and_notches_follow_each_change_in_a_crowded_corner() {
    for seed in 0..6 {
        let rng = &mut Rng::with_seed(seed);
        let mut world = void();
        for step in 0..400 {
            let (cell, side) = ([(); 3].map(|()| rng.i32(0..2)), Side::ALL[rng.usize(..4)]);
            let wall = Piece::wall(cell, side);
            let piece = [wall, wall, Piece::floor(cell), Piece::ramp(cell, side), Piece::roof(cell)][rng.usize(..5)];
            let command = match (world.piece_at(piece.site), rng.u8(..4)) {
                (None, _) => Command::Place(piece),
                (Some(id), 0) if piece == wall => {
                    let at = world.geometry(id).unwrap().pose().transform_point([between(rng, 0.0, 6.0), 1.0, 0.0]);
                    Command::cut(id, Opening::new(Shape::rect(1.0, 2.4), at))
                }
                (Some(id), _) => Command::remove(id),
            };
            world.apply(command).unwrap();
            assert_as_loaded(&world, &format!("seed {seed}, step {step}"));
        }
    }
}

#[test]
fn geometry_follows_every_command_and_changes_name_all_that_moved() {
    for seed in 0..12 {
        let rng = &mut Rng::with_seed(seed);
        let mut world = void();
        for step in 0..120 {
            let command = match rng.u8(..4) {
                0 => Command::Place(free_wall_near_origin(rng)),
                1 => Command::Place(grid_piece_at_origin(rng)),
                _ => scenes::any_command(rng, &world),
            };
            let before = world.checkpoint();
            let Ok(changes) = world.apply(command) else { continue };
            for (id, _) in world.pieces() {
                let is_same = before.geometry(id).is_none_or(|old| old.key() == world.geometry(id).unwrap().key());
                assert!(is_same || changes.reshaped().contains(&id), "seed {seed}, step {step}: {id}");
            }
            if step % 8 == 0 {
                assert_as_loaded(&world, &format!("seed {seed}, step {step}"));
            }
        }
    }
}

#[test]
fn a_corner_of_two_thicknesses_is_square_and_each_wall_is_one_collider() {
    for (thick, thin) in [(0.4, 0.1), (0.26, 0.16), (0.26, 0.075), (2.0, 0.05)] {
        let (world, ids) = built([spoke(0.0, 4.0, 3.0, thick), spoke(90.0, 4.0, 3.0, thin)]);
        let area = (4.0 + thin / 2.0) * thick + (4.0 - thick / 2.0) * thin;
        assert!((volume(&world) - 3.0 * area).abs() < 1e-4, "{thick} and {thin}: {}", volume(&world));
        assert!(ids.iter().all(|&id| world.geometry(id).unwrap().colliders().len() == 1));
        for [x, z] in [[0.0, 0.0], [1e-6 - thin / 2.0, 1e-6 - thick / 2.0]] {
            assert_near(world.ray([x, 9.0, z], -Vec3::Y, 9.0).unwrap().point, [x, 3.0, z], 1e-9);
        }
    }
}

#[test]
fn a_kerb_has_no_say_in_the_wall_above_it() {
    let (world, _) = built([spoke(0.0, 4.0, 3.0, 0.2), spoke(90.0, 4.0, 0.1, 0.2)]);
    assert!((volume(&world) - (4.0 * 0.2 * 2.9 + 8.0 * 0.2 * 0.1)).abs() < 1e-5);
    assert_near(world.ray([-3.0, 2.0, 0.09], Vec3::X, 9.0).unwrap().point, [0.0, 2.0, 0.09], 1e-9);
    assert_near(world.ray([-0.09, 9.0, -0.09], -Vec3::Y, 9.0).unwrap().point, [-0.09, 0.1, -0.09], 1e-9);
}

#[test]
fn a_sharp_corner_is_cut_off_and_shaves_nothing() {
    let rng = &mut Rng::with_seed(1);
    for (degrees, length) in [(1.0, 2.0), (6.0, 1.0), (10.0, 0.5), (20.0, 0.4)] {
        let (world, ids) = built([spoke(0.0, 8.0, 3.0, 0.2), spoke(degrees, length, 3.0, 0.2)]);
        let sample = || Vec3::new(between(rng, -0.5, 4.0), 1.0, between(rng, -0.1, 0.2));
        assert_whole(&world, sample, &format!("{degrees}°"));
        assert!(ids.iter().all(|&id| world.geometry(id).unwrap().bounds()[0][0] >= -0.4001));
    }
}

#[test]
fn a_free_wall_closes_its_corner_with_a_grid_wall_and_both_stay_boxes() {
    let (mut world, ids) = built([spoke(90.0, 4.0, 4.0, 0.2), front()]);
    assert!((volume(&world) - 10.0 * 0.2 * 4.0).abs() < 1e-5);
    let colliders: Vec<_> = ids.iter().flat_map(|&id| world.geometry(id).unwrap().colliders()).collect();
    assert!(colliders.iter().all(|collider| matches!(collider, Collider::Box { .. })));
    assert_eq!(world.remove(ids[1]).unwrap().reshaped(), [ids[0]]);
    assert!((volume(&world) - 4.0 * 0.2 * 4.0).abs() < 1e-5);
}

#[test]
fn a_curved_wall_closes_its_corners_with_straight_curved_and_grid_walls() {
    let arc = Piece::free_wall([0.0; 3], [-3.0, 0.0, 3.0], 4.0).with_bulge(-3.0 + 4.5f64.sqrt());
    let other_arc = Piece::free_wall([3.0, 0.0, 3.0], [0.0; 3], 4.0).with_bulge(3.0 - 4.5f64.sqrt());
    for other in [spoke(0.0, 4.0, 4.0, 0.2), front(), other_arc] {
        let (world, _) = built([arc, other]);
        assert_near(world.ray([-0.099, 9.0, -0.099], -Vec3::Y, 9.0).unwrap().point, [-0.099, 4.0, -0.099], 1e-9);
    }
}

#[test]
fn a_wall_that_ends_against_a_larger_one_stops_at_its_face() {
    let (mut world, _) = built([Piece::free_wall([-5.0, 0.0, 0.0], [5.0, 0.0, 0.0], 3.0)]);
    let changes = world.apply(Command::Place(spoke(90.0, 4.0, 3.0, 0.2))).unwrap();
    assert!(changes.reshaped().is_empty());
    assert!((volume(&world) - 13.9 * 0.2 * 3.0).abs() < 1e-5);
}

#[test]
fn editing_floors_opens_no_slit_in_the_wall_of_another() {
    let walls = [0, 1].map(|level| Piece::wall([0, level, 0], Side::NegZ).with_owner(1));
    let (mut world, ids) = built(walls.into_iter().chain([0, -1].map(|z| Piece::floor([0, 1, z]).with_owner(2))));
    let edit = |piece: PieceId, tile: u8| Command::Edit { piece: piece.into(), edit: Edit::tiles([tile]) };
    world.apply(edit(ids[2], 3)).unwrap();
    let changes = world.apply(edit(ids[3], 1)).unwrap();
    assert!(ids[..2].iter().all(|wall| changes.reshaped().contains(wall)));
    for y in [3.95, 4.0, 4.05] {
        let hit = world.ray([1.5, y, 2.0], -Vec3::Z, 4.0).expect("a slit");
        assert_near(hit.point, [1.5, y, 0.1], 1e-9);
        assert_eq!(world.piece(hit.piece().unwrap()).unwrap().site.kind(), Kind::Wall);
    }
}

#[test]
fn a_wall_drawn_over_another_is_seen_and_does_not_flicker() {
    let long = Piece::free_wall([0.0; 3], [6.0, 0.0, 0.0], 3.0);
    for over in [long, Piece::free_wall([4.0, 0.0, 0.0], [2.0, 0.0, 0.0], 2.0)] {
        let (world, ids) = built([long, over]);
        assert!((volume(&world) - 6.0 * 0.2 * 3.0).abs() < 1e-5);
        let struck = [1.0, 3.0].map(|x| world.ray([x, 1.0, 2.0], -Vec3::Z, 4.0).unwrap().piece().unwrap());
        assert_eq!(struck, ids[..]);
    }
}

#[test]
fn a_free_wall_drawn_over_a_grid_wall_lies_hidden_in_it() {
    let (world, ids) = built([front(), Piece::free_wall([0.0; 3], [6.0, 0.0, 0.0], 4.0)]);
    assert!(is_swallowed(&world, ids[1]) && !world.geometry(ids[1]).unwrap().colliders().is_empty());
    assert_eq!(world.ray([3.0, 2.0, 2.0], -Vec3::Z, 4.0).unwrap().piece(), Some(ids[0]));
}

#[test]
fn a_piece_that_others_swallow_keeps_its_own_solid() {
    let (mut world, ids) = built([Piece::floor([0, 0, 0])]);
    world.cut(ids[0], Opening::new(Shape::rect(7.0, 7.0), [3.55, 0.0, 3.0])).unwrap();
    for level in [0, -1] {
        world.place(Piece::wall([0, level, 0], Side::NegX)).unwrap();
    }
    let geometry = world.geometry(ids[0]).unwrap();
    assert!((oracle::volume(&geometry.mesh()) - 0.05 * 6.0 * 0.2).abs() < 1e-6 && geometry.colliders().len() == 1);
}

#[test]
fn a_crowd_of_walls_leaves_no_gap_and_joins_again_as_it_thins() {
    let (mut world, ids) = built((0..48).map(|i| spoke(7.0 * f64::from(i), 3.0 + f64::from(i % 5), 3.0, 0.2)));
    let rng = &mut Rng::with_seed(1);
    let solid = depths(&world);
    for _ in 0..200 {
        let (sin, cos) = (7.0 * f64::from(rng.u8(..48))).to_radians().sin_cos();
        let [along, across] = [between(rng, 0.01, 2.0), between(rng, -0.099, 0.099)];
        assert!(deepest(solid(Vec3::new(along * cos - across * sin, 1.0, along * sin + across * cos))) > -SLACK);
    }
    assert_as_loaded(&world, "crowded");
    for &id in &ids[6..] {
        world.remove(id).unwrap();
    }
    assert_as_loaded(&world, "thinned");
    assert_whole(&world, || Vec3::new(between(rng, -0.5, 2.0), 1.0, between(rng, -0.5, 1.0)), "thinned");
}

#[test]
fn a_ramp_has_no_lip_at_a_floor_or_in_a_doorway() {
    let ramp = Piece::ramp([0, 0, 0], Side::PosX);
    let [outer, inner] = [-1, 0].map(|x| Piece::floor([x, 0, 0]));
    let wall = Piece::wall([0, 0, 0], Side::NegX);
    for around in [&[outer][..], &[outer, wall], &[outer, inner, wall]] {
        let (mut world, _) = built(around.iter().copied().chain([ramp]));
        if around.contains(&wall) {
            world.cut(wall.site, Opening::new(Shape::rect(2.0, 6.0), [0.0, 0.0, 3.0])).unwrap();
        }
        for x in (-300..=300).map(|mm| f64::from(mm) / 1000.0) {
            let want = (x * 4.0 / 6.0 + 0.1 * 52f64.sqrt() / 6.0).max(0.1);
            assert_near(world.ray([x, 2.0, 3.0], -Vec3::Y, 30.0).unwrap().point, [x, want, 3.0], 2e-4);
        }
        assert_as_loaded(&world, "a ramp");
    }
}
