//! A world as binary glTF.

use std::collections::BTreeMap;
use std::path::Path;

use serde_json::{Value, json};

use super::file;
use crate::geometry::{Geometry, Mesh};
use crate::limits;
use crate::math::{Bounds, Pose, Vec3};
use crate::opening::Fill;
use crate::refusal::{Result, at_most};
use crate::world::World;

// glTF's numbers for the types of components, and for the uses of a buffer.
const UNSIGNED_INT: u32 = 5125;
const FLOAT: u32 = 5126;
const ARRAY_BUFFER: u32 = 34962;
const ELEMENT_ARRAY_BUFFER: u32 = 34963;

/// What goes into an export.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct ExportOptions {
    /// Whether each collider becomes a node too, named `…-convcolonly`, which Godot imports as a static convex shape.
    /// Scenery is then named `…-col`, which gives it a mesh collider.
    pub colliders: bool,
}

impl ExportOptions {
    /// Sets [`colliders`](Self::colliders).
    #[must_use]
    pub fn with_colliders(self, colliders: bool) -> Self {
        Self { colliders }
    }
}

impl World {
    /// The world as a .glb file's content: a node for each piece, with its frames, glass and doors, and one for each
    /// item of scenery. Materials are plain colours that carry the world's names, to be replaced in an editor.
    pub fn to_glb(&self, options: ExportOptions) -> Result<Vec<u8>> {
        let mut document = Document::default();
        let mut roots = Vec::new();
        for (id, piece) in self.pieces() {
            let Some(geometry) = self.geometry(id) else { continue };
            let material = &self.settings().materials[usize::from(piece.material.0)].name;
            roots.push(document.piece(&format!("{}_{id}", piece.site.kind().name()), &geometry, material, options));
            at_most("bytes in an export", document.size(), limits::FILE_BYTES)?;
        }
        for (id, scenery) in self.all_scenery() {
            let positions: Vec<_> = scenery.vertices().iter().map(|vertex| vertex.to_f32()).collect();
            let primitive = json!({
                "attributes": { "POSITION": document.positions(&positions) },
                "indices": document.indices(scenery.triangles().as_flattened()),
                "material": document.material("scenery"),
            });
            let name = format!("scenery_{id}{}", if options.colliders { "-col" } else { "" });
            roots.push(document.node(&name, scenery.pose, &[primitive], &[]));
            at_most("bytes in an export", document.size(), limits::FILE_BYTES)?;
        }
        Ok(document.finish(&roots))
    }

    /// Writes [`to_glb`](Self::to_glb) to a file, as safely as [`save`](Self::save) does.
    pub fn export(&self, path: impl AsRef<Path>, options: ExportOptions) -> Result<()> {
        file::replace(path.as_ref(), &self.to_glb(options)?)
    }
}

/// A JSON array, kept as text: as a tree, a large world's would take gigabytes.
#[derive(Default)]
struct List {
    text: String,
    count: usize,
}

impl List {
    fn push(&mut self, value: &Value) -> usize {
        self.text += if self.count == 0 { "" } else { "," };
        self.text += &value.to_string();
        self.count += 1;
        self.count - 1
    }
}

#[derive(Default)]
struct Document {
    nodes: List,
    meshes: List,
    materials: List,
    accessors: List,
    views: List,
    material_numbers: BTreeMap<String, usize>,
    buffer: Vec<u8>,
}

impl Document {
    fn size(&self) -> usize {
        let lists = [&self.nodes, &self.meshes, &self.accessors, &self.views];
        self.buffer.len() + lists.iter().map(|list| list.text.len()).sum::<usize>()
    }

    fn piece(&mut self, name: &str, geometry: &Geometry, material: &str, options: ExportOptions) -> usize {
        let offset = geometry.uv_offset();
        let mut primitives = Vec::from_iter(self.primitive(&geometry.mesh(), offset, material));
        primitives.extend(geometry.frames().iter().filter_map(|frame| self.primitive(&frame.mesh, offset, "frame")));
        let mut children = Vec::new();
        for (i, pane) in geometry.panes().iter().enumerate() {
            let kind = if pane.fill == Fill::Door { "door" } else { "glass" };
            let mut pose = Pose::IDENTITY;
            if pane.open {
                // The quaternion of a quarter turn holds the sine and cosine of 45 degrees.
                let sin_45 = std::f64::consts::FRAC_1_SQRT_2;
                let axis = Vec3::from(pane.axis) * sin_45;
                let pivot = Vec3::from(pane.pivot);
                pose.rotation = [axis.x, axis.y, axis.z, sin_45];
                pose.position = pivot - pose.transform_vector(pivot);
            }
            let primitive = self.primitive(&pane.mesh, offset, kind);
            children.push(self.node(&format!("{name}_{kind}_{i}"), pose, primitive.as_slice(), &[]));
        }
        if options.colliders {
            for (i, triangles) in geometry.collider_triangles().enumerate() {
                let primitive = json!({ "attributes": { "POSITION": self.positions(&triangles) } });
                children.push(self.node(
                    &format!("{name}_collider_{i}-convcolonly"),
                    Pose::IDENTITY,
                    &[primitive],
                    &[],
                ));
            }
        }
        self.node(name, geometry.pose(), &primitives, &children)
    }

    fn node(&mut self, name: &str, pose: Pose, primitives: &[Value], children: &[usize]) -> usize {
        let mut node = json!({ "name": name });
        if pose != Pose::IDENTITY {
            node["translation"] = json!(pose.position);
            node["rotation"] = json!(pose.rotation.map(|c| c.clamp(-1.0, 1.0)));
        }
        if !primitives.is_empty() {
            node["mesh"] = self.meshes.push(&json!({ "primitives": primitives })).into();
        }
        if !children.is_empty() {
            node["children"] = children.into();
        }
        self.nodes.push(&node)
    }

    fn primitive(&mut self, mesh: &Mesh, uv_offset: [f64; 2], material: &str) -> Option<Value> {
        if mesh.indices.is_empty() {
            return None;
        }
        // glTF's v runs down the image.
        let uvs = mesh.uvs.iter().flat_map(|&[u, v]| [f64::from(u) + uv_offset[0], -f64::from(v) - uv_offset[1]]);
        let normals = mesh.normals.iter().flatten().map(|n| n.to_bits());
        let attributes = json!({
            "POSITION": self.positions(&mesh.positions),
            "NORMAL": self.accessor(normals, 3, json!({})),
            "TEXCOORD_0": self.accessor(uvs.map(|c| (c as f32).to_bits()), 2, json!({})),
        });
        let indices = self.indices(&mesh.indices);
        Some(json!({ "attributes": attributes, "indices": indices, "material": self.material(material) }))
    }

    fn positions(&mut self, positions: &[[f32; 3]]) -> usize {
        let Bounds { lo, hi } = Bounds::of(positions.iter().map(|&position| position.into()));
        self.accessor(positions.iter().flatten().map(|c| c.to_bits()), 3, json!({ "min": lo, "max": hi }))
    }

    fn indices(&mut self, indices: &[u32]) -> usize {
        self.accessor(indices.iter().copied(), 1, json!({}))
    }

    /// Adds 32-bit words: indices if `width` is 1, and else vectors of floats.
    fn accessor(&mut self, words: impl Iterator<Item = u32>, width: usize, mut accessor: Value) -> usize {
        let start = self.buffer.len();
        self.buffer.extend(words.flat_map(u32::to_le_bytes));
        let length = self.buffer.len() - start;
        let (component, target) = if width == 1 { (UNSIGNED_INT, ELEMENT_ARRAY_BUFFER) } else { (FLOAT, ARRAY_BUFFER) };
        let view = json!({ "buffer": 0, "byteOffset": start, "byteLength": length, "target": target });
        accessor["bufferView"] = self.views.push(&view).into();
        accessor["componentType"] = component.into();
        accessor["count"] = (length / size_of::<u32>() / width).into();
        accessor["type"] = ["SCALAR", "VEC2", "VEC3"][width - 1].into();
        self.accessors.push(&accessor)
    }

    fn material(&mut self, name: &str) -> usize {
        *self.material_numbers.entry(name.to_owned()).or_insert_with(|| {
            let (colour, metallic, roughness) = match name {
                "wood" => ([0.52, 0.31, 0.14, 1.0], 0.0, 0.8),
                "stone" => ([0.42, 0.41, 0.39, 1.0], 0.0, 0.9),
                "metal" => ([0.5, 0.55, 0.6, 1.0], 1.0, 0.45),
                "frame" => ([0.85, 0.82, 0.75, 1.0], 0.0, 0.6),
                "glass" => ([0.6, 0.8, 0.9, 0.25], 0.0, 0.05),
                "door" => ([0.25, 0.12, 0.05, 1.0], 0.0, 0.7),
                _ => ([0.5, 0.5, 0.5, 1.0], 0.0, 0.9),
            };
            self.materials.push(&json!({
                "name": name,
                "alphaMode": if colour[3] < 1.0 { "BLEND" } else { "OPAQUE" },
                "doubleSided": name == "scenery",
                "pbrMetallicRoughness": { "baseColorFactor": colour, "metallicFactor": metallic, "roughnessFactor": roughness },
            }))
        })
    }

    fn finish(self, roots: &[usize]) -> Vec<u8> {
        let scene = if roots.is_empty() { json!({}) } else { json!({ "nodes": roots }) };
        let mut text = format!(r#"{{"asset":{{"version":"2.0","generator":"Daiku"}},"scene":0,"scenes":[{scene}]"#);
        let mut buffers = List::default();
        if !self.buffer.is_empty() {
            buffers.push(&json!({ "byteLength": self.buffer.len() }));
        }
        let lists = [
            ("nodes", self.nodes),
            ("meshes", self.meshes),
            ("materials", self.materials),
            ("accessors", self.accessors),
            ("bufferViews", self.views),
            ("buffers", buffers),
        ];
        for (name, list) in lists {
            // glTF forbids empty arrays.
            if list.count > 0 {
                text += &format!(r#","{name}":[{}]"#, list.text);
            }
        }
        text += "}";
        text += &" ".repeat(text.len().next_multiple_of(4) - text.len());

        let mut glb = [&b"glTF"[..], &2u32.to_le_bytes(), &[0; 4]].concat();
        for (kind, chunk) in [(b"JSON", text.as_bytes()), (b"BIN\0", &self.buffer)] {
            if !chunk.is_empty() {
                glb.extend((chunk.len() as u32).to_le_bytes());
                glb.extend(kind);
                glb.extend(chunk);
            }
        }
        let length = glb.len() as u32;
        glb[8..12].copy_from_slice(&length.to_le_bytes());
        glb
    }
}
