//! glTF as exporters and optimisers save it.

use daiku::{ImportOptions, Scenery, Vec3};
use serde_json::{Value, json};

use crate::scenes::{areas_of, assert_near, assert_refused, corners_of, damaged};

const INSTANCING: &str = "EXT_mesh_gpu_instancing";
const DRACO: &str = "KHR_draco_mesh_compression";

#[derive(Clone)]
struct Model {
    json: Value,
    binary: Vec<u8>,
}

impl Model {
    /// A square of side 1 that faces up, as a strip.
    fn square() -> Self {
        let json = json!({
            "asset": { "version": "2.0" },
            "scene": 0,
            "scenes": [{ "nodes": [0] }],
            "nodes": [{ "mesh": 0 }],
            "meshes": [{ "primitives": [{ "attributes": { "POSITION": 0 }, "mode": 5 }] }],
            "accessors": [],
            "bufferViews": [],
            "buffers": [{}],
        });
        let mut model = Self { json, binary: Vec::new() };
        model.floats(&[[0.0, 0.0, 0.0], [0.0, 0.0, 1.0], [1.0, 0.0, 0.0], [1.0, 0.0, 1.0]]);
        model
    }

    /// Sets a property, whose parent is there already.
    fn with(mut self, pointer: &str, value: Value) -> Self {
        let (parent, name) = pointer.rsplit_once('/').unwrap();
        self.json.pointer_mut(parent).unwrap()[name] = value;
        self
    }

    fn push(&mut self, list: &str, item: Value) -> usize {
        let list = self.json[list].as_array_mut().unwrap();
        list.push(item);
        list.len() - 1
    }

    fn range(&mut self, bytes: &[u8]) -> Value {
        self.binary.extend(bytes);
        json!({ "buffer": 0, "byteOffset": self.binary.len() - bytes.len(), "byteLength": bytes.len() })
    }

    fn view(&mut self, bytes: &[u8]) -> usize {
        let range = self.range(bytes);
        self.push("bufferViews", range)
    }

    fn accessor(&mut self, view: usize, component: u32, kind: &str, count: usize) -> usize {
        self.push("accessors", json!({ "bufferView": view, "componentType": component, "type": kind, "count": count }))
    }

    fn floats<const N: usize>(&mut self, items: &[[f32; N]]) -> usize {
        let view = self.view(&items.as_flattened().iter().flat_map(|c| c.to_le_bytes()).collect::<Vec<_>>());
        self.accessor(view, 5126, &if N == 16 { "MAT4".into() } else { format!("VEC{N}") }, items.len())
    }

    /// A view of a stream that is given in hexadecimal, with a fallback buffer that has no data.
    fn compressed(&mut self, hex: &str, mode: &str, filter: &str, count: usize, stride: usize) -> usize {
        let byte = |at: usize| u8::from_str_radix(&hex[at..at + 2], 16).unwrap();
        let mut stream = self.range(&(0..hex.len()).step_by(2).map(byte).collect::<Vec<_>>());
        let more = json!({ "mode": mode, "filter": filter, "count": count, "byteStride": stride });
        stream.as_object_mut().unwrap().extend(more.as_object().unwrap().clone());
        self.json["buffers"] = json!([{}, { "byteLength": count * stride }]);
        self.json["extensionsRequired"] = json!(["EXT_meshopt_compression"]);
        let extensions = json!({ "EXT_meshopt_compression": stream });
        self.push("bufferViews", json!({ "buffer": 1, "byteLength": count * stride, "extensions": extensions }))
    }

    /// With a chunk of an unknown kind before the binary one.
    fn glb(&self) -> Vec<u8> {
        let text = self.json.to_string();
        let mut chunks = Vec::new();
        for (kind, body) in [(b"JSON", text.as_bytes()), (b"ACME", b"note"), (b"BIN\0", &self.binary)] {
            chunks.extend([&(body.len() as u32).to_le_bytes(), kind, body].concat());
        }
        [b"glTF\x02\0\0\0", &(12 + chunks.len() as u32).to_le_bytes()[..], &chunks].concat()
    }

    fn read(&self) -> daiku::Result<Scenery> {
        Scenery::from_gltf(&self.glb())
    }

    /// Checks that each triangle faces up, and gives the middle of each pair.
    fn squares(&self) -> Vec<[f64; 3]> {
        let scenery = self.read().unwrap();
        assert!(areas_of(&scenery).iter().all(|area| area.y > 0.0), "{}", self.json);
        let middle = |pair: &[[Vec3; 3]]| pair.as_flattened().iter().fold(Vec3::ZERO, |sum, &c| sum + c) / 6.0;
        let rounded = |middle: Vec3| <[f64; 3]>::from(middle).map(|c| (c * 1e3).round() / 1e3);
        corners_of(&scenery).chunks(2).map(middle).map(rounded).collect()
    }
}

#[test]
fn what_does_not_move_triangles_never_gets_a_file_refused() {
    let pointer = json!([{ "channels": [{ "sampler": 0, "target": { "path": "pointer" } }] }]);
    for (place, value) in [
        ("/scenes", json!([{ "nodes": [0] }, { "name": "Scene.001" }])),
        ("/scenes", json!([])),
        ("/scene", Value::Null),
        ("/accessors/0/count", json!(4.0)),
        ("/accessors/0/byteOffset", Value::Null),
        ("/nodes/0/children", Value::Null),
        ("/animations", pointer),
        ("/materials", json!([{ "alphaMode": 7 }])),
        ("/buffers", json!([{}, { "uri": "absent.bin" }])),
        ("/extensionsRequired", json!(["KHR_materials_unlit", "KHR_texture_basisu", "KHR_mesh_quantization"])),
        ("/meshes/0/primitives/0/extensions", json!({ DRACO: {} })),
    ] {
        assert_eq!(Model::square().with(place, value).squares(), [[0.5, 0.0, 0.5]], "{place}");
    }
}

#[test]
fn mirrored_nodes_and_instances_stand_in_place_and_keep_their_winding() {
    assert_eq!(Model::square().with("/nodes/0/scale", json!([-2, 1, 1])).squares(), [[-1.0, 0.0, 0.5]]);
    let mut model = Model::square();
    let attributes = json!({
        "TRANSLATION": model.floats(&[[10.0, 0.0, 0.0], [20.0, 0.0, 0.0]]),
        "ROTATION": model.floats(&[[0.0, 0.0, 0.0, 1.0], [0.0, 1.0, 0.0, 0.0]]),
        "SCALE": model.floats(&[[1.0, 1.0, -1.0], [2.0, 2.0, 2.0]]),
    });
    let nodes = json!([
        { "mesh": 0, "scale": [2, 1, 1], "children": [1], "extensions": { INSTANCING: { "attributes": attributes } } },
        { "mesh": 0, "extensions": { "KHR_node_visibility": { "visible": false } } },
    ]);
    assert_eq!(model.with("/nodes", nodes).squares(), [[21.0, 0.0, -0.5], [38.0, 0.0, -1.0]]);
}

fn skinned() -> Model {
    let mut model = Model::square();
    let joints = model.view(&[0; 16]);
    let attributes = json!({
        "POSITION": 0,
        "JOINTS_0": model.accessor(joints, 5121, "VEC4", 4),
        "WEIGHTS_0": model.floats(&[[1.0, 0.0, 0.0, 0.0]; 4]),
    });
    let lowered = model.floats(&[[1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, -1, 0, 1].map(|c: i8| f32::from(c))]);
    model
        .with("/meshes/0/primitives/0/attributes", attributes)
        .with("/skins", json!([{ "joints": [1], "inverseBindMatrices": lowered }]))
        .with("/nodes", json!([{ "mesh": 0, "skin": 0, "translation": [50, 0, 0] }, { "translation": [0, 3, 0] }]))
}

#[test]
fn a_skinned_mesh_is_placed_by_its_joints_alone() {
    assert_eq!(skinned().squares(), [[0.5, 2.0, 0.5]]);
}

#[test]
fn sparse_accessors_and_morphs_are_applied() {
    let mut model = Model::square();
    let sparse = json!({
        "count": 1,
        "indices": { "bufferView": model.view(&[3]), "componentType": 5121 },
        "values": { "bufferView": model.view(&[1f32, 6.0, 1.0].map(f32::to_le_bytes).concat()) },
    });
    assert_eq!(model.clone().with("/accessors/0/sparse", sparse.clone()).squares(), [[0.5, 1.0, 0.5]]);
    let target =
        model.push("accessors", json!({ "componentType": 5126, "type": "VEC3", "count": 4, "sparse": sparse }));
    let model = model.with("/meshes/0/primitives/0/targets", json!([{ "POSITION": target }]));
    assert_eq!(model.with("/meshes/0/weights", json!([0.5])).squares(), [[0.583, 0.5, 0.583]]);
}

/// What meshoptimizer 1.3 encodes the vertices and indices of [`bumpy_grid`] as.
const PACKED_VERTICES: [(&str, &str); 3] = [
    (
        "a000000700ffff8080ffffff8080ffffff8080ffffffc000ffff8080ffffff808005383e0f837e7f7e7f7e7fe0f800007e7f7e00\
         00053333cccfffffffffffffffffff333cc000ffffffffff053807e01f7c7b7c7b7c807e00007b7c00000500300c03ffff8000c0\
         00008001003008007e0000000000000000000000000000000000000000000000000000000000000000",
        "NONE",
    ),
    (
        "a1696a1a050411044110440000053def7bdefefe03fefe03fefe03f7bdc000fefe03fefe0305391be46f7d7d7d7d7d91be40007d\
         7d000080801000800120047f01000000000000000000000000000000000000000000221201",
        "NONE",
    ),
    (
        "a16664660a080437804374443744437222200000000138b22409ca03080002010200010a04cc6ff42600ca221214ac0051156000\
         000000b6c69c043c38043c3c3c3c08003c00a0c6080301060308180005020138b22409ca03080002000000000000000000000000\
         910000009100000091002200",
        "EXPONENTIAL",
    ),
];
const PACKED_INDICES: [(&str, &str); 2] = [
    (
        "e1fe1eff1fff1fff1fff1fff1fff1ffe0eff1fff1fff1fff1fff1fff1ffe0eff1ff00aff040a070aff060a070aff210a070aff06\
         0a070aff230a070aff060a070aff210aff060a070aff040a070aff210a070aff060a070aff210a070aff040a070aff210aff060a\
         070a007687566778a9866589689801690000",
        "TRIANGLES",
    ),
    (
        "d100140e00100408140e0010040c140e00100442140e0010040c140e00100446140e0010040c140e00100442140e0010040c140e\
         00100408140e00100442140e0010040c140e00100442140e00100408140e00100442140e0010040c140e00100400000000",
        "INDICES",
    ),
];
/// The rotation `[0, 0.8, 0, 0.6]`.
const PACKED_ROTATION: &str = "a1aaaa000000000000000000000000000000009c6c0000fd7f0000";

fn bumpy_grid() -> Vec<[Vec3; 3]> {
    let vertex = |i: u32| Vec3::new((i % 5).into(), f64::from(i * i % 7) / 4.0, (i / 5).into());
    let squares = (0..16).map(|k| k * 7 % 16).map(|square| square % 4 + 5 * (square / 4));
    squares.flat_map(|i| [[i, i + 5, i + 1].map(vertex), [i + 1, i + 5, i + 6].map(vertex)]).collect()
}

fn packed_grid((vertices, filter): (&str, &str), (indices, mode): (&str, &str)) -> Model {
    let mut model = Model::square();
    let vertices = model.compressed(vertices, "ATTRIBUTES", filter, 25, 12);
    let indices = model.compressed(indices, mode, "NONE", 96, 2);
    let primitive = json!({
        "attributes": { "POSITION": model.accessor(vertices, 5126, "VEC3", 25) },
        "indices": model.accessor(indices, 5123, "SCALAR", 96),
    });
    model.with("/meshes/0/primitives", json!([primitive]))
}

#[test]
fn meshopt_streams_are_decoded() {
    for (vertices, indices) in PACKED_VERTICES.into_iter().zip(PACKED_INDICES.into_iter().cycle()) {
        let read = corners_of(&packed_grid(vertices, indices).read().unwrap());
        assert_eq!(read.len(), 32);
        for ([a, b, c], plain) in read.into_iter().zip(bumpy_grid()) {
            assert!([[a, b, c], [b, c, a], [c, a, b]].contains(&plain), "{plain:?}");
        }
    }
    let mut model = Model::square();
    let view = model.compressed(PACKED_ROTATION, "ATTRIBUTES", "QUATERNION", 1, 8);
    let attributes = json!({ "ROTATION": model.accessor(view, 5122, "VEC4", 1) });
    let model = model.with("/accessors/1/normalized", json!(true));
    let model = model.with("/nodes/0/extensions", json!({ INSTANCING: { "attributes": attributes } }));
    assert_near(model.squares()[0], [0.34, 0.0, -0.62], 1e-3);
}

#[test]
fn what_cannot_be_read_is_refused_by_name() {
    for (place, value, cause) in [
        ("/extensionsRequired", json!([DRACO]), "Draco"),
        ("/extensionsRequired", json!(["ACME_material_warp"]), "ACME_material_warp"),
        ("/asset/version", json!("1.0"), "version 1.0"),
        ("/accessors/0/count", json!(3.5), "whole number"),
        ("/accessors/0/type", json!("VEC2"), "wrong type"),
        ("/buffers", json!([{ "uri": "data:;base64,AAAA" }]), "truncated"),
    ] {
        assert_refused(Model::square().with(place, value).read(), "corrupt", cause);
    }
    let draco = Model::square().with("/meshes/0/primitives/0/extensions", json!({ DRACO: {} }));
    assert_refused(draco.with("/accessors/0/bufferView", Value::Null).read(), "corrupt", "Draco");
    let second_buffer = Model::square().with("/buffers", json!([{}, {}])).with("/bufferViews/0/buffer", json!(1));
    assert_refused(second_buffer.read(), "corrupt", "buffer 1 has no data");

    let mut swarm = Model::square();
    let places = swarm.push("accessors", json!({ "componentType": 5126, "type": "VEC3", "count": 40_000_000 }));
    let swarm = swarm.with("/nodes/0/extensions", json!({ INSTANCING: { "attributes": { "TRANSLATION": places } } }));
    assert_refused(swarm.read(), "too_large", "80000000 triangles");
}

#[test]
fn a_buffer_stays_in_the_models_folder_unless_allowed() {
    let root = tempfile::tempdir().unwrap();
    let folder = root.path().join("model");
    std::fs::create_dir_all(folder.join("data")).unwrap();
    let outside = root.path().join("outside.bin");
    for path in [&outside, &folder.join("data/mesh.bin")] {
        std::fs::write(path, Model::square().binary).unwrap();
    }
    let read = |uri: &str, outside_files| {
        let path = folder.join("model.gltf");
        std::fs::write(&path, Model::square().with("/buffers/0/uri", json!(uri)).json.to_string()).unwrap();
        Scenery::from_file_with(path, ImportOptions::default().with_outside_files(outside_files))
    };
    for uri in ["data/mesh.bin", "./data/../data/mesh.bin", "data\\mesh.bin"] {
        read(uri, false).unwrap();
    }
    #[cfg(unix)]
    std::os::unix::fs::symlink(&outside, folder.join("link.bin")).unwrap();
    let ways_out = ["../outside.bin", "%2e%2e%2Foutside.bin", "data/..\\../outside.bin", outside.to_str().unwrap()];
    for uri in ways_out.into_iter().chain(cfg!(unix).then_some("link.bin")) {
        assert_refused(read(uri, false), "invalid", "outside the model's folder");
        read(uri, true).unwrap();
    }
    assert_refused(Model::square().with("/buffers/0/uri", json!("mesh.bin")).read(), "invalid", "another file");
}

#[test]
fn no_damage_panics() {
    let grids = PACKED_VERTICES.into_iter().zip(PACKED_INDICES.into_iter().cycle()).map(|(v, i)| packed_grid(v, i));
    for model in grids.chain([skinned()]) {
        for binary in damaged(&model.binary, 500) {
            let _ = Model { binary, json: model.json.clone() }.read();
        }
        for text in damaged(model.json.to_string().as_bytes(), 2000) {
            if let Ok(json) = serde_json::from_slice(&text) {
                let _ = Model { json, binary: model.binary.clone() }.read();
            }
        }
        let glb = model.glb();
        assert!((0..glb.len()).all(|end| Scenery::from_gltf(&glb[..end]).is_err()));
    }
}
