//! OBJ files as modelling programs save them.

use daiku::{Pose, Scenery, Vec3};
use fastrand::Rng;

use crate::scenes::{areas_of, assert_near, assert_refused, between, corners_of, damaged, direction};

const CORNERS: &str = "v 0 1 0\nv 4 1 0\nv 4 1 4\nv 0 1 4\n";
const FLOOR: &str = "v 0 1 0\nv 4 1 0\nv 4 1 4\nv 0 1 4\nf 1 4 3 2\n";
const DOORWAY: [[i32; 2]; 8] = [[0, 0], [2, 0], [2, 3], [4, 3], [4, 0], [6, 0], [6, 4], [0, 4]];

fn one_face(corners: impl Iterator<Item = Vec3>) -> String {
    let vertices: Vec<_> = corners.map(|Vec3 { x, y, z }| format!("v {x} {y} {z}\n")).collect();
    let face: String = (1..=vertices.len()).map(|number| format!(" {number}")).collect();
    format!("{}f{face}\n", vertices.concat())
}

fn flat_face(corners: &[[i32; 2]]) -> String {
    one_face(corners.iter().map(|&[x, y]| Vec3::new(x.into(), y.into(), 0.0)))
}

/// Triangles that have a face's area, and all face its way, cover it and nothing else.
#[track_caller]
fn assert_covers(obj: &str, normal: Vec3, area: f64) {
    let areas = areas_of(&Scenery::from_obj(obj.as_bytes()).unwrap());
    let covered: f64 = areas.iter().map(|area| area.length()).sum();
    assert!((covered - area).abs() < 1e-4 * area, "{covered} is not {area} in {obj}");
    assert_near(areas.into_iter().fold(Vec3::ZERO, |sum, area| sum + area), normal * area, 1e-4 * area);
}

#[test]
fn a_concave_face_keeps_its_outline_and_winding_in_any_plane() {
    let mut rng = Rng::with_seed(1);
    for round in 0..200 {
        let count = if round % 20 == 0 { 600 } else { rng.usize(4..40) };
        let step = std::f64::consts::TAU / count as f64;
        let radii: Vec<f64> = (0..count).map(|_| between(&mut rng, 0.3, 3.0)).collect();
        let area = (0..count).map(|i| radii[i] * radii[(i + 1) % count] * step.sin() / 2.0).sum();
        let Vec3 { x, y, z } = direction(&mut rng) * 0.8;
        let pose = Pose::new([0.0; 3], [x, y, z, 0.6]);
        let corner = |i: usize| Vec3::new((step * i as f64).cos(), (step * i as f64).sin(), 0.0) * radii[i];
        let obj = one_face((0..count).map(|i| pose.transform_point(corner(i))));
        assert_covers(&obj, pose.transform_point(Vec3::Z), area);
    }
}

#[test]
fn a_face_may_have_a_doorway_a_keyhole_or_repeated_corners() {
    let mut doorway = DOORWAY;
    for _ in 0..doorway.len() {
        doorway.rotate_left(1);
        assert_covers(&flat_face(&doorway), Vec3::Z, 18.0);
    }
    doorway.reverse();
    assert_covers(&flat_face(&doorway), -Vec3::Z, 18.0);
    let keyhole = [[0, 0], [6, 0], [6, 4], [0, 4], [0, 0], [2, 1], [2, 3], [4, 3], [4, 1], [2, 1]];
    assert_covers(&flat_face(&keyhole), Vec3::Z, 20.0);
    assert_covers(&flat_face(&[[0, 0], [0, 0], [1, 0], [2, 0], [2, 2], [2, 2], [0, 2], [0, 0]]), Vec3::Z, 4.0);
    assert_covers(&flat_face(&[[0, 0], [2, 2], [2, 0], [0, 2]]), -Vec3::Z, 2.0);
}

#[test]
fn only_vertices_and_faces_count() {
    let utf16 = |bytes: fn(u16) -> [u8; 2]| format!("\u{feff}{FLOOR}").encode_utf16().flat_map(bytes).collect();
    let texts = [
        format!("{FLOOR}{}l 5 6 7 8 5\np 5 6 7\n", CORNERS.replace(" 1 ", " 3 ")),
        format!("mtllib\nusemtl \ng C:\\models\\\n{FLOOR}"),
        format!("{}f 1 4 3 2", CORNERS.replace('\n', " 1 0 0 1\n")),
        format!("{CORNERS}vn -nan(ind) -1.#IND00 nan\nvt\nf 1//1 4/9/1 3/ 2//7"),
        format!("{CORNERS}f 1 4 \\\n 3 2"),
        format!("{CORNERS}f\\\r\n 1 4 3 2"),
        format!("{CORNERS}f -4 -1 -2 -3\nv nan 0 1e30"),
        format!("f 1 4 3 2\n{CORNERS}\0\0"),
        FLOOR.replace('\n', " # note\n"),
        FLOOR.replace('\n', "\r"),
        FLOOR.replace(' ', " \t"),
    ];
    let encoded = [utf16(u16::to_le_bytes), utf16(u16::to_be_bytes), [b"o caf\xe9\n", FLOOR.as_bytes()].concat()];
    let plain = corners_of(&Scenery::from_obj(FLOOR.as_bytes()).unwrap());
    for bytes in texts.map(String::into_bytes).into_iter().chain(encoded) {
        assert_eq!(corners_of(&Scenery::from_obj(&bytes).unwrap()), plain, "{}", String::from_utf8_lossy(&bytes));
    }
}

#[test]
fn a_refusal_names_the_line() {
    for (last, code, cause) in [
        ("f 1 4 9", "corrupt", "line 5: a face names vertex 9"),
        ("f 1 4 -9", "corrupt", "line 5: a face names vertex -9"),
        ("f 0 1 2", "corrupt", "line 5: a face names vertex 0"),
        ("f 1 2 x", "corrupt", "line 5: \"x\""),
        ("\r\nv 1 2", "corrupt", "line 6: a vertex needs three"),
        ("v 1,5 2 3", "corrupt", "with a point"),
        ("v nan 2 3\nf 1 2 5", "corrupt", "line 5"),
        ("v 1e9 2 3\nf 1 2 5", "too_large", "line 5"),
        ("\0\0\0 3\nf 1 2 3", "corrupt", "line 5: it is damaged"),
        ("l 1 2 3", "corrupt", "no faces"),
    ] {
        assert_refused(Scenery::from_obj(format!("{CORNERS}{last}").as_bytes()), code, cause);
    }
}

#[test]
fn a_scribble_is_refused_and_no_damage_panics() {
    let mut rng = Rng::with_seed(2);
    let scribble: Vec<_> = (0..20_000).map(|_| [rng.i32(0..900), rng.i32(0..900)]).collect();
    assert_refused(Scenery::from_obj(flat_face(&scribble).as_bytes()), "too_large", "line 20001");
    for _ in 0..2000 {
        let on_a_lattice: Vec<_> = (0..rng.usize(4..14)).map(|_| [rng.i32(0..7), rng.i32(0..7)]).collect();
        let _ = Scenery::from_obj(flat_face(&on_a_lattice).as_bytes());
    }
    let read = damaged(flat_face(&DOORWAY).as_bytes(), 2000).filter(|bytes| Scenery::from_obj(bytes).is_ok()).count();
    assert!(read > 200, "{read}");
}
