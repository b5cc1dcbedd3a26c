//! Triangles that are ready to be merged into meshes.

use bevy::{
    asset::RenderAssetUsages,
    mesh::{Indices, PrimitiveTopology},
    prelude::*,
};

#[derive(Debug, Default, PartialEq)]
pub(super) struct TriangleList {
    pub(super) positions: Vec<Vec3>,
    pub(super) normals: Vec<Vec3>,
    uvs: Vec<Vec2>,
    tangents: Vec<[f32; 4]>,
    indices: Vec<u32>,
}

impl TriangleList {
    /// The triangles of `mesh` that `indices` name, with only the vertices that they use.
    pub(super) fn new(mesh: &daiku::Mesh, indices: &[u32]) -> Self {
        let mut list = Self::default();
        let mut renumbered: Vec<Option<u32>> = vec![None; mesh.positions.len()];
        for old in indices.iter().map(|&index| index as usize) {
            if renumbered[old].is_none() {
                renumbered[old] = Some(list.positions.len() as u32);
                list.positions.push(mesh.positions[old].into());
                list.normals.push(mesh.normals[old].into());
                list.uvs.push(mesh.uvs[old].into());
            }
            list.indices.extend(renumbered[old]);
        }
        list.with_tangents()
    }

    /// Flat-shaded and two-sided, as scenery collides, with UVs in metres as seen from above.
    pub(super) fn of_scenery(scenery: &daiku::Scenery) -> Self {
        let mut list = Self::default();
        for triangle in scenery.triangles() {
            let [a, b, c] = triangle.map(|index| Vec3::from(scenery.vertices()[index as usize].to_f32()));
            let Some(normal) = (b - a).cross(c - a).try_normalize() else { continue };
            list.positions.extend([a, b, c, a, c, b]);
            list.normals.extend([[normal; 3], [-normal; 3]].as_flattened());
        }
        list.uvs = list.positions.iter().map(|position| position.xz()).collect();
        list.indices = (0..list.positions.len() as u32).collect();
        list.with_tangents()
    }

    /// Adds the tangents that normal maps need, by Lengyel's method, with the handedness of Bevy's own.
    fn with_tangents(mut self) -> Self {
        let mut sums = vec![[Vec3::ZERO; 2]; self.positions.len()];
        for triangle in self.indices.chunks_exact(3) {
            let [a, b, c] = [0, 1, 2].map(|corner| triangle[corner] as usize);
            let ab = self.positions[b] - self.positions[a];
            let ac = self.positions[c] - self.positions[a];
            let uv_ab = self.uvs[b] - self.uvs[a];
            let uv_ac = self.uvs[c] - self.uvs[a];
            let winding = uv_ab.perp_dot(uv_ac).signum();
            for corner in [a, b, c] {
                sums[corner][0] += (ab * uv_ac.y - ac * uv_ab.y) * winding;
                sums[corner][1] += (ac * uv_ab.x - ab * uv_ac.x) * winding;
            }
        }
        let tangent = |([along_u, along_v], normal): ([Vec3; 2], &Vec3)| {
            let tangent = along_u.reject_from_normalized(*normal).normalize_or(normal.any_orthonormal_vector());
            tangent.extend(-normal.cross(tangent).dot(along_v).signum()).to_array()
        };
        self.tangents = sums.iter().copied().zip(&self.normals).map(tangent).collect();
        self
    }

    /// An empty list with room for all of `parts`.
    pub(super) fn with_room<'a>(parts: impl Iterator<Item = &'a Self>) -> Self {
        let mut vertices = 0;
        let mut indices = 0;
        for part in parts {
            vertices += part.positions.len();
            indices += part.indices.len();
        }
        Self {
            positions: Vec::with_capacity(vertices),
            normals: Vec::with_capacity(vertices),
            uvs: Vec::with_capacity(vertices),
            tangents: Vec::with_capacity(vertices),
            indices: Vec::with_capacity(indices),
        }
    }

    pub(super) fn is_empty(&self) -> bool {
        self.indices.is_empty()
    }

    /// Adds `other`, turned and then moved, with its UVs shifted.
    pub(super) fn append(&mut self, other: &Self, rotation: Quat, translation: Vec3, uv_offset: Vec2) {
        let turn = Mat3::from_quat(rotation);
        let first = self.positions.len() as u32;
        self.positions.extend(other.positions.iter().map(|&position| turn * position + translation));
        self.normals.extend(other.normals.iter().map(|&normal| turn * normal));
        self.uvs.extend(other.uvs.iter().map(|&uv| uv + uv_offset));
        self.tangents.extend(other.tangents.iter().map(|&[x, y, z, w]| (turn * vec3(x, y, z)).extend(w).to_array()));
        self.indices.extend(other.indices.iter().map(|index| index + first));
    }

    pub(super) fn into_mesh(self) -> Mesh {
        Mesh::new(PrimitiveTopology::TriangleList, RenderAssetUsages::RENDER_WORLD)
            .with_inserted_attribute(Mesh::ATTRIBUTE_POSITION, self.positions)
            .with_inserted_attribute(Mesh::ATTRIBUTE_NORMAL, self.normals)
            .with_inserted_attribute(Mesh::ATTRIBUTE_UV_0, self.uvs)
            .with_inserted_attribute(Mesh::ATTRIBUTE_TANGENT, self.tangents)
            .with_inserted_indices(Indices::U32(self.indices))
    }
}
