//! A world as binary glTF.

use std::collections::BTreeMap;
use std::fmt::{Display, Write};
use std::path::Path;
use std::rc::Rc;

use serde_json::{Value, json};

use super::file;
use crate::geometry::{Geometry, Mesh, Pane};
use crate::id::PlotId;
use crate::limits;
use crate::math::{Bounds, Pose};
use crate::opening::Fill;
use crate::piece::{Part, Piece};
use crate::refusal::{Result, at_most};
use crate::world::World;

// glTF's numbers for the types of components, and for the uses of a buffer.
const UNSIGNED_SHORT: u32 = 5123;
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
    /// The world as a .glb file's content: a node for each piece, with its frames, glass and doors; one for each plot,
    /// over its pieces; and one for each item of scenery. Materials are plain colours that carry the world's names, or
    /// `paint_` and a style, to be replaced in an editor.
    pub fn to_glb(&self, options: ExportOptions) -> Result<Vec<u8>> {
        self.glb_parts(options).map(|parts| parts.concat())
    }

    /// All that comes before the buffer, and the buffer, which is most of the file.
    fn glb_parts(&self, options: ExportOptions) -> Result<[Vec<u8>; 2]> {
        let mut document = Document::default();
        let mut roots = Vec::new();
        let mut in_plots: BTreeMap<PlotId, Vec<usize>> = BTreeMap::new();
        for (id, piece) in self.pieces() {
            let Some(geometry) = self.geometry(id) else { continue };
            let material = &self.settings().materials[usize::from(piece.material.0)].name;
            let kind =
                self.prop_of(piece).map_or(piece.site.kind().name().into(), |prop| format!("prop_{}", prop.name()));
            let node = document.piece(&format!("{kind}_{id}"), (piece, &geometry), material, options);
            piece.plot().map_or(&mut roots, |plot| in_plots.entry(plot).or_default()).push(node);
            at_most("bytes in an export", document.size(), limits::FILE_BYTES)?;
        }
        for (id, plot) in self.plots() {
            roots.push(document.node(&format!("plot_{id}"), plot.pose, &[], &in_plots.remove(&id).unwrap_or_default()));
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
        let [head, buffer] = self.glb_parts(options)?;
        file::replace_with_parts(path.as_ref(), &[&head, &buffer])
    }
}

/// Where a pane stands in its piece's space.
fn swung(pane: &Pane) -> Pose {
    if pane.open { Pose::about(pane.pivot, pane.axis, 90.0) } else { Pose::IDENTITY }
}

/// A JSON array, kept as text: as a tree, a large world's would take gigabytes.
#[derive(Default)]
struct List {
    text: String,
    count: usize,
}

impl List {
    fn push(&mut self, json: &impl Display) -> usize {
        let comma = if self.count == 0 { "" } else { "," };
        // Writing to a string cannot fail.
        let _ = write!(self.text, "{comma}{json}");
        self.count += 1;
        self.count - 1
    }
}

/// The accessors of a mesh that is in the buffer. Its UVs are not, since each piece has its own offset.
struct Accessors {
    positions: usize,
    normals: usize,
    indices: usize,
    uvs: Vec<[f32; 2]>,
}

/// What all pieces with one [`Geometry::key`] share.
struct Model {
    body: Option<Accessors>,
    /// The indices of the body's front, back, rim and lining, which only a painted piece needs apart.
    groups: [Vec<u32>; 4],
    frames: Vec<Accessors>,
    panes: Vec<(Fill, Pose, Option<Accessors>)>,
    /// The positions of each collider's triangles.
    colliders: Vec<usize>,
}

#[derive(Default)]
struct Document {
    models: BTreeMap<u64, Rc<Model>>,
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

    fn model(&mut self, geometry: &Geometry, options: ExportOptions) -> Rc<Model> {
        let key = geometry.key();
        if let Some(model) = self.models.get(&key) {
            return model.clone();
        }
        let colliders = geometry.collider_triangles().take_while(|_| options.colliders);
        let body = geometry.mesh();
        let model = Rc::new(Model {
            groups: Part::OF_BODY.map(|part| body.group(part).to_vec()),
            body: self.mesh(body),
            frames: geometry.each_frame().filter_map(|frame| self.mesh(frame.mesh)).collect(),
            panes: geometry.panes().into_iter().map(|pane| (pane.fill, swung(&pane), self.mesh(pane.mesh))).collect(),
            colliders: colliders.map(|triangles| self.positions(&triangles)).collect(),
        });
        self.models.insert(key, model.clone());
        model
    }

    fn piece(
        &mut self,
        name: &str,
        (piece, geometry): (&Piece, &Geometry),
        material: &str,
        options: ExportOptions,
    ) -> usize {
        let model = self.model(geometry, options);
        let offset = geometry.uv_offset();
        let mut primitives = self.body(&model, piece, offset, material);
        primitives.extend(model.frames.iter().map(|frame| self.primitive(frame, offset, "frame")));
        let mut children = Vec::new();
        for (i, (fill, pose, mesh)) in model.panes.iter().enumerate() {
            let kind = if *fill == Fill::Door { "door" } else { "glass" };
            let primitive = mesh.as_ref().map(|mesh| self.primitive(mesh, offset, kind));
            children.push(self.node(&format!("{name}_{kind}_{i}"), *pose, primitive.as_slice(), &[]));
        }
        for (i, positions) in model.colliders.iter().enumerate() {
            let primitive = json!({ "attributes": { "POSITION": positions } });
            children.push(self.node(&format!("{name}_collider_{i}-convcolonly"), Pose::IDENTITY, &[primitive], &[]));
        }
        self.node(name, geometry.pose_in_plot(), &primitives, &children)
    }

    /// One primitive for a piece with no paint, and else one for each part.
    fn body(&mut self, model: &Model, piece: &Piece, uv_offset: [f64; 2], material: &str) -> Vec<Value> {
        let Some(mesh) = &model.body else { return Vec::new() };
        let whole = self.primitive(mesh, uv_offset, material);
        if piece.paints.is_empty() {
            return vec![whole];
        }
        let primitive = |(part, indices): (Part, &Vec<u32>)| {
            let name = piece.paint(part).map_or(material.to_owned(), |style| format!("paint_{style}"));
            json!({ "attributes": whole["attributes"], "indices": self.indices(indices), "material": self.material(&name) })
        };
        Part::OF_BODY.into_iter().zip(&model.groups).filter(|(_, indices)| !indices.is_empty()).map(primitive).collect()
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

    fn mesh(&mut self, mesh: Mesh) -> Option<Accessors> {
        (!mesh.indices.is_empty()).then(|| Accessors {
            positions: self.positions(&mesh.positions),
            normals: self.accessor(mesh.normals.as_flattened().iter().map(|n| n.to_bits()), 3, ""),
            indices: self.indices(&mesh.indices),
            uvs: mesh.uvs,
        })
    }

    fn primitive(&mut self, mesh: &Accessors, uv_offset: [f64; 2], material: &str) -> Value {
        // glTF's v runs down the image.
        let moved = |&[u, v]: &[f32; 2]| [f64::from(u) + uv_offset[0], -f64::from(v) - uv_offset[1]];
        let uvs = self.accessor(mesh.uvs.iter().flat_map(moved).map(|c| (c as f32).to_bits()), 2, "");
        let attributes = json!({ "POSITION": mesh.positions, "NORMAL": mesh.normals, "TEXCOORD_0": uvs });
        json!({ "attributes": attributes, "indices": mesh.indices, "material": self.material(material) })
    }

    fn positions(&mut self, positions: &[[f32; 3]]) -> usize {
        let Bounds { lo, hi } = Bounds::of(positions.iter().map(|&position| position.into()));
        let range = format!(r#","min":{},"max":{}"#, json!(lo), json!(hi));
        self.accessor(positions.as_flattened().iter().map(|c| c.to_bits()), 3, &range)
    }

    fn indices(&mut self, indices: &[u32]) -> usize {
        if indices.iter().any(|&index| index >= u16::MAX.into()) {
            return self.accessor(indices.iter().copied(), 1, "");
        }
        let start = self.buffer.len();
        self.buffer.extend(indices.iter().flat_map(|&index| (index as u16).to_le_bytes()));
        let view = self.view(start, ELEMENT_ARRAY_BUFFER);
        self.buffer.resize(self.buffer.len().next_multiple_of(4), 0);
        let count = indices.len();
        self.accessors.push(&format_args!(
            r#"{{"bufferView":{view},"componentType":{UNSIGNED_SHORT},"count":{count},"type":"SCALAR"}}"#
        ))
    }

    /// Adds a view of the buffer, from a place to its end.
    fn view(&mut self, start: usize, target: u32) -> usize {
        let length = self.buffer.len() - start;
        self.views.push(&format_args!(r#"{{"buffer":0,"byteOffset":{start},"byteLength":{length},"target":{target}}}"#))
    }

    /// Adds 32-bit words: indices if `width` is 1, and else vectors of floats. `more` is any further fields, each
    /// after a comma.
    fn accessor(&mut self, words: impl Iterator<Item = u32>, width: usize, more: &str) -> usize {
        let start = self.buffer.len();
        self.buffer.extend(words.flat_map(u32::to_le_bytes));
        let length = self.buffer.len() - start;
        let (component, target) = if width == 1 { (UNSIGNED_INT, ELEMENT_ARRAY_BUFFER) } else { (FLOAT, ARRAY_BUFFER) };
        let view = self.view(start, target);
        let count = length / size_of::<u32>() / width;
        let kind = ["SCALAR", "VEC2", "VEC3"][width - 1];
        self.accessors.push(&format_args!(
            r#"{{"bufferView":{view},"componentType":{component},"count":{count},"type":"{kind}"{more}}}"#
        ))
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

    fn finish(self, roots: &[usize]) -> [Vec<u8>; 2] {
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
                text.extend([",\"", name, "\":[", &list.text, "]"]);
            }
        }
        text += "}";
        text += &" ".repeat(text.len().next_multiple_of(4) - text.len());

        let chunk_header = |length: usize, kind: &[u8; 4]| [(length as u32).to_le_bytes(), *kind].concat();
        let mut head =
            [&b"glTF"[..], &2u32.to_le_bytes(), &[0; 4], &chunk_header(text.len(), b"JSON"), text.as_bytes()].concat();
        if !self.buffer.is_empty() {
            head.extend(chunk_header(self.buffer.len(), b"BIN\0"));
        }
        let length = (head.len() + self.buffer.len()) as u32;
        head[8..12].copy_from_slice(&length.to_le_bytes());
        [head, self.buffer]
    }
}
