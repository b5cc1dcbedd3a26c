//! Triangles that are shared between the pieces that have the same ones.

use std::{
    hash::{BuildHasher, Hash, Hasher},
    sync::Arc,
};

use bevy::{
    platform::{collections::HashMap, hash::FixedHasher},
    prelude::*,
};
use daiku::{Geometry, Part};

use super::{triangles::TriangleList, weak_asset::WeakAsset};

/// How many entries may be added before any is evicted, so that a small world does not search the cache on every edit.
const SPARE_ENTRIES: usize = 256;

/// The triangles in use, so that equal ones are made once.
#[derive(Resource, Default)]
pub(super) struct TriangleCache {
    /// Front, back, rim and lining, by the geometry's key.
    bodies: HashMap<u64, [Arc<TriangleList>; 4]>,
    /// Frames and panes, by a hash of their vertices, each with its mesh if it has been drawn alone.
    frames_and_panes: HashMap<u64, (Arc<TriangleList>, WeakAsset<Mesh>)>,
    /// How many entries the last eviction left.
    survivors: usize,
}

impl TriangleCache {
    pub(super) fn body(&mut self, geometry: &Geometry) -> [Arc<TriangleList>; 4] {
        let made = self.bodies.entry(geometry.key()).or_insert_with(|| {
            let mesh = geometry.mesh();
            [Part::Front, Part::Back, Part::Rim, Part::Lining]
                .map(|part| Arc::new(TriangleList::new(&mesh, mesh.group(part))))
        });
        made.clone()
    }

    pub(super) fn frame_or_pane(&mut self, mesh: &daiku::Mesh) -> Arc<TriangleList> {
        self.entry(mesh).0.clone()
    }

    /// A mesh of its own for something that moves, shared with all of the same shape.
    pub(super) fn door_mesh(&mut self, mesh: &daiku::Mesh, meshes: &mut Assets<Mesh>) -> Handle<Mesh> {
        self.entry(mesh).1.get_or_add(meshes, || TriangleList::new(mesh, &mesh.indices).into_mesh())
    }

    fn entry(&mut self, mesh: &daiku::Mesh) -> &mut (Arc<TriangleList>, WeakAsset<Mesh>) {
        let mut hasher = FixedHasher.build_hasher();
        let numbers = mesh.positions.as_flattened().iter().chain(mesh.uvs.as_flattened());
        for number in numbers {
            number.to_bits().hash(&mut hasher);
        }
        mesh.indices.hash(&mut hasher);
        self.frames_and_panes
            .entry(hasher.finish())
            .or_insert_with(|| (Arc::new(TriangleList::new(mesh, &mesh.indices)), default()))
    }

    /// Forgets what nothing uses, once the cache has doubled, so that the cost is spread over the edits.
    pub(super) fn evict_unused(&mut self) {
        if self.bodies.len() + self.frames_and_panes.len() > 2 * self.survivors + SPARE_ENTRIES {
            let used = |triangles: &Arc<TriangleList>| Arc::strong_count(triangles) > 1;
            self.bodies.retain(|_, parts| parts.iter().any(used));
            self.frames_and_panes.retain(|_, (triangles, mesh)| used(triangles) || mesh.is_used());
            self.survivors = self.bodies.len() + self.frames_and_panes.len();
        }
    }
}
