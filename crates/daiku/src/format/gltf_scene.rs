//! The triangles of a glTF scene.
//!
//! It reads the document's plain data and checks each index as it goes. The `gltf` crate's own accessors panic on a
//! damaged file, and its validation refuses files for their materials, which are of no concern here.

use std::borrow::Cow;
use std::path::Path;

use base64::Engine;
use gltf::json::accessor::{ComponentType, GenericComponentType};
use gltf::json::mesh::{Mode, Primitive, Semantic};
use gltf::json::validation::Checked::Valid;
use gltf::json::{Accessor, Index, Node, Root};

use super::file;
use crate::limits;
use crate::math::{Axes, Pose, Vec3};
use crate::refusal::{Refusal, Result, at_most, require};

fn corrupt(cause: impl std::fmt::Display) -> Refusal {
    Refusal::Corrupt(format!("it is not a sound glTF file: {cause}"))
}

fn item<'a, T>(list: &'a [T], index: Index<T>, kind: &str) -> Result<&'a T> {
    list.get(index.value()).ok_or_else(|| corrupt(format!("there is no {kind} {}", index.value())))
}

pub(super) fn read(bytes: &[u8], folder: &Path) -> Result<(Vec<Vec3>, Vec<[u32; 3]>)> {
    let (json, binary) = if bytes.starts_with(b"glTF") {
        let length = bytes.get(8..12).and_then(|field| field.try_into().ok()).map_or(0, u32::from_le_bytes) as usize;
        require!((20..=bytes.len()).contains(&length), Corrupt, "it is truncated, or its header is damaged");
        gltf::Glb::from_slice(&bytes[..length]).map(|glb| (glb.json, glb.bin)).map_err(corrupt)?
    } else {
        (Cow::Borrowed(bytes), None)
    };
    let root = Root::from_slice(&json).map_err(corrupt)?;
    if let Some(extension) = root.extensions_required.iter().find(|name| name.contains("compression")) {
        return Err(Refusal::Corrupt(format!("its meshes are compressed with {extension}: export it without that")));
    }
    let (mut buffers, mut total) = (Vec::new(), 0);
    for buffer in &root.buffers {
        let bytes = match &buffer.uri {
            Some(uri) => Cow::Owned(fetch(uri, folder)?),
            None => Cow::Borrowed(binary.as_deref().unwrap_or_default()),
        };
        total += bytes.len();
        at_most("bytes in a model's buffers", total, limits::FILE_BYTES)?;
        buffers.push(bytes);
    }
    let mut scene = Scene { root: &root, buffers, vertices: Vec::new(), triangles: Vec::new() };

    let chosen = item(&root.scenes, root.scene.unwrap_or(Index::new(0)), "scene")?;
    let mut pending: Vec<_> = chosen.nodes.iter().rev().map(|&node| (node, Axes::IDENTITY)).collect();
    let mut seen = vec![false; root.nodes.len()];
    while let Some((index, parent)) = pending.pop() {
        let node = item(&root.nodes, index, "node")?;
        require!(!std::mem::replace(&mut seen[index.value()], true), Corrupt, "node {} has two parents", index.value());
        let axes = parent.then(&transform(node));
        if let Some(mesh) = node.mesh {
            item(&root.meshes, mesh, "mesh")?
                .primitives
                .iter()
                .try_for_each(|primitive| scene.add(primitive, &axes))?;
        }
        pending.extend(node.children.iter().flatten().rev().map(|&child| (child, axes)));
    }
    Ok((scene.vertices, scene.triangles))
}

/// A node's transform. Its axes carry its scale, so they are only good for going outward.
fn transform(node: &Node) -> Axes {
    if let Some(matrix) = node.matrix {
        let [u, v, w, origin] = [0, 4, 8, 12].map(|at| Vec3::from([matrix[at], matrix[at + 1], matrix[at + 2]]));
        return Axes { origin, u, v, w };
    }
    let rotation = node.rotation.map_or(Pose::IDENTITY.rotation, |quaternion| quaternion.0.map(f64::from));
    let (axes, scale) =
        (Pose::new(node.translation.unwrap_or_default(), rotation).axes(), Vec3::from(node.scale.unwrap_or([1.0; 3])));
    Axes { u: axes.u * scale.x, v: axes.v * scale.y, w: axes.w * scale.z, ..axes }
}

/// A buffer that is in its URI, or in a file beside the model.
fn fetch(uri: &str, folder: &Path) -> Result<Vec<u8>> {
    if let Some(data) = uri.strip_prefix("data:") {
        return base64::engine::general_purpose::STANDARD
            .decode(data.split_once(',').map_or("", |parts| parts.1))
            .map_err(corrupt);
    }
    let mut parts = uri.split('%');
    let mut name = parts.next().unwrap_or_default().as_bytes().to_vec();
    for part in parts {
        match part.get(..2).and_then(|digits| u8::from_str_radix(digits, 16).ok()) {
            Some(byte) => name.extend([&[byte], &part.as_bytes()[2..]].concat()),
            None => name.extend(format!("%{part}").bytes()),
        }
    }
    file::read(&folder.join(&*String::from_utf8_lossy(&name)))
}

struct Scene<'a> {
    root: &'a Root,
    buffers: Vec<Cow<'a, [u8]>>,
    vertices: Vec<Vec3>,
    triangles: Vec<[u32; 3]>,
}

impl Scene<'_> {
    fn add(&mut self, primitive: &Primitive, axes: &Axes) -> Result<()> {
        let (Valid(mode @ (Mode::Triangles | Mode::TriangleStrip | Mode::TriangleFan)), Some(&positions)) =
            (primitive.mode, primitive.attributes.get(&Valid(Semantic::Positions)))
        else {
            return Ok(());
        };
        let positions = self.numbers::<3>(positions)?;
        let indices: Vec<usize> = match primitive.indices {
            Some(indices) => self.numbers::<1>(indices)?.into_iter().map(|[index]| index as usize).collect(),
            None => (0..positions.len()).collect(),
        };
        require!(indices.iter().all(|&i| i < positions.len()), Corrupt, "a triangle names a vertex that is not there");
        let first = self.vertices.len();
        at_most("vertices in scenery", first + positions.len(), limits::TRIANGLES)?;
        self.vertices.extend(positions.into_iter().map(|position| axes.point(position.into())));
        let corners = (2..indices.len()).filter_map(|i| match mode {
            Mode::Triangles => (i % 3 == 2).then_some([i - 2, i - 1, i]),
            Mode::TriangleStrip => Some([i - 2, i - 1, i]),
            _ => Some([0, i - 1, i]),
        });
        self.triangles.extend(corners.map(|corners| corners.map(|at| (first + indices[at]) as u32)));
        at_most("triangles in scenery", self.triangles.len(), limits::TRIANGLES)
    }

    fn numbers<const N: usize>(&self, index: Index<Accessor>) -> Result<Vec<[f64; N]>> {
        let accessor = item(&self.root.accessors, index, "accessor")?;
        require!(
            accessor.sparse.is_none(),
            Corrupt,
            "it has a sparse mesh, which cannot be read: export it without that"
        );
        let (Valid(GenericComponentType(component)), Valid(shape), Some(view)) =
            (accessor.component_type, accessor.type_, accessor.buffer_view)
        else {
            return Err(corrupt(format!("accessor {} has no data", index.value())));
        };
        let view = item(&self.root.buffer_views, view, "buffer view")?;
        let number = |size: Option<gltf::json::validation::USize64>| {
            size.map_or(0, |size| usize::try_from(size.0).unwrap_or(usize::MAX))
        };
        let (size, count) = (component.size(), number(Some(accessor.count)));
        let stride = view.byte_stride.map_or(N * size, |stride| stride.0);
        at_most("items in an accessor", count, 3 * limits::TRIANGLES)?;
        let buffer = self.buffers.get(view.buffer.value()).and_then(|buffer| buffer.get(number(view.byte_offset)..));
        let bytes =
            buffer.and_then(|bytes| bytes.get(..number(Some(view.byte_length)))?.get(number(accessor.byte_offset)..));
        let fits = |bytes: &&[u8]| {
            stride >= N * size && count.saturating_sub(1).saturating_mul(stride) <= bytes.len().saturating_sub(N * size)
        };
        let Some(bytes) = bytes.filter(fits).filter(|bytes| shape.multiplicity() == N && bytes.len() >= N * size)
        else {
            return Err(corrupt(format!("accessor {} does not fit its buffer", index.value())));
        };
        let read = |at: usize| {
            let raw = bytes[at..at + size].iter().rev().fold(0u32, |raw, &byte| raw << 8 | u32::from(byte));
            let (value, full) = match component {
                ComponentType::F32 => (f32::from_bits(raw).into(), 1.0),
                ComponentType::I8 => ((raw as i8).into(), 127.0),
                ComponentType::I16 => ((raw as i16).into(), 32767.0),
                _ => (f64::from(raw), f64::from(u32::MAX >> (32 - 8 * size))),
            };
            if accessor.normalized { f64::max(value / full, -1.0) } else { value }
        };
        Ok((0..count).map(|i| std::array::from_fn(|c| read(i * stride + c * size))).collect())
    }
}
