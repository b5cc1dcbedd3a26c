//! Scenery from memory and from files.

use daiku::{Scenery, Target, Vec3, World};
use serde_json::json;

use crate::scenes::{assert_near, void};

fn read(name: &str, bytes: impl AsRef<[u8]>, beside: &[(&str, &[u8])]) -> daiku::Result<World> {
    let folder = tempfile::tempdir().unwrap();
    [(name, bytes.as_ref())]
        .iter()
        .chain(beside)
        .for_each(|(name, bytes)| std::fs::write(folder.path().join(name), bytes).unwrap());
    let mut world = void();
    world.add_scenery(Scenery::from_file(folder.path().join(name))?).map(|_| world)
}

fn height(world: &World, x: f64, z: f64) -> Option<f64> {
    world.ray([x, 50.0, z], -Vec3::Y, 100.0).map(|hit| (hit.point.y * 1e4).round() / 1e4)
}

#[test]
fn obj_may_have_quads_concave_faces_and_rubbish() {
    let obj = "\u{feff}mtllib missing.mtl\r\nv 0 1 0\r\nv 4 1 0\r\nv 1 1 1\r\nv 0 1 4\r\nvt 0 0\r\nusemtl none\r\nf 2/1 3/1 4/1 1/1\r\nf 1 1 2\r\nl 1 2\r\n\
               o second\nv 9 2 9\nv 9 2 12\nv 12 2 9\nf -1 -2 -3\n";
    let world = read("ROCK.OBJ", obj, &[]).unwrap();
    assert_eq!([(0.5, 0.5), (1.9, 1.9), (10.0, 10.0)].map(|(x, z)| height(&world, x, z)), [Some(1.0), None, Some(2.0)]);
    let from_below = world.ray([0.5, 0.0, 0.5], Vec3::Y, 9.0).unwrap();
    assert!(matches!(from_below.target, Target::Scenery(_)) && from_below.normal == -Vec3::Y);
}

fn gltf(uri: &str) -> serde_json::Value {
    json!({
        "asset": { "version": "2.0" },
        "scenes": [{ "nodes": [0] }],
        "nodes": [
            { "children": [1], "translation": [10, 3, 0], "rotation": [0, 1, 0, 0] },
            { "mesh": 0, "matrix": [2, 0, 0, 0, 0, 2, 0, 0, 0, 0, -2, 0, 1, 0, 0, 1] },
        ],
        "meshes": [{ "primitives": [{ "attributes": { "POSITION": 0 }, "mode": 5 }] }],
        "accessors": [{ "bufferView": 0, "componentType": 5121, "count": 4, "type": "VEC3" }],
        "bufferViews": [{ "buffer": 0, "byteLength": 12 }],
        "buffers": [{ "byteLength": 12, "uri": uri }],
    })
}

const STRIP: [u8; 12] = [0, 0, 0, 1, 0, 0, 0, 0, 1, 1, 0, 1];

#[test]
fn gltf_nodes_are_applied_with_a_buffer_inside_or_beside() {
    for uri in ["data:application/octet-stream;base64,AAAAAQAAAAABAQAB", "my%20mesh.bin"] {
        let world = read("model.gltf", gltf(uri).to_string(), &[("my mesh.bin", &STRIP)]).unwrap();
        assert_eq!(
            [(7.2, 0.2), (8.8, 1.8), (9.2, 1.0), (8.0, -0.2)].map(|(x, z)| height(&world, x, z)),
            [Some(3.0), Some(3.0), None, None]
        );
    }
}

#[test]
fn a_file_that_cannot_be_read_is_refused_with_the_cause() {
    let spoilt = |pointer: &str, value: serde_json::Value| {
        let mut document = gltf("mesh.bin");
        *document.pointer_mut(pointer).unwrap() = value;
        document.to_string()
    };
    let cases = [
        ("a.gltf", spoilt("/accessors/0/count", json!(5)), "corrupt", "does not fit"),
        ("a.gltf", spoilt("/accessors/0/count", json!(u64::MAX)), "too_large", "limit"),
        ("a.gltf", spoilt("/nodes/0/children/0", json!(0)), "corrupt", "two parents"),
        ("a.gltf", spoilt("/nodes/1/mesh", json!(7)), "corrupt", "no mesh 7"),
        ("a.gltf", spoilt("/buffers/0/uri", json!("other.bin")), "io", "other.bin"),
        ("a.glb", "glTF\u{2}\0\0\0\u{1}\0\0\0".into(), "corrupt", "truncated"),
        ("a.obj", "v 0 0 0\nf 1 2 3".into(), "corrupt", ".obj"),
        ("a.obj", "nothing here".into(), "corrupt", "no triangle"),
        ("a.fbx", String::new(), "invalid", ".glb"),
    ];
    for (name, text, code, cause) in cases {
        let refusal = read(name, text, &[("mesh.bin", &STRIP)]).unwrap_err();
        assert!(refusal.code() == code && refusal.to_string().contains(cause), "{refusal:?}");
    }
    assert_eq!(Scenery::new(vec![Vec3::ZERO], vec![[0, 0, 1]]).unwrap_err().code(), "invalid");
    assert_eq!(Scenery::height_field(&[0.0; 5], 2, 1.0).unwrap_err().code(), "invalid");
    assert_eq!(Scenery::height_field(&[f32::NAN; 4], 2, 1.0).unwrap_err().code(), "invalid");
}

#[test]
fn an_export_comes_back_as_scenery_and_no_damage_to_it_panics() {
    let world = World::from_bytes(include_bytes!("../samples/version-1.daiku")).unwrap();
    let glb = world.to_glb(Default::default()).unwrap();
    let copy = read("house.glb", &glb, &[]).unwrap();
    for (from, dir) in [
        ([2.0, 9.0, 4.0], -Vec3::Y),
        ([0.7, 2.0, -1.0], Vec3::Z),
        ([4.5, 1.0, 1.0], Vec3::Z),
        ([-27.0, 9.0, -1.0], -Vec3::Y),
    ] {
        assert_near(copy.ray(from, dir, 20.0).unwrap().point, world.ray(from, dir, 20.0).unwrap().point, 1e-5);
    }
    let mut rng = fastrand::Rng::with_seed(13);
    let mut damage = || {
        let mut bytes = glb.clone();
        bytes[rng.usize(..glb.len().min(20_000))] = rng.u8(b'0'..=b'9');
        read("house.glb", bytes, &[]).is_err()
    };
    assert!((0..150).filter(|_| damage()).count() > 30);
}
