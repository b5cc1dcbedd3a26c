//! Merged meshes: one for each paint in each chunk of the grid.

use std::collections::BTreeSet;

use bevy::{
    asset::UntypedAssetId,
    light::NotShadowCaster,
    math::DVec3,
    platform::collections::{HashMap, HashSet},
    prelude::*,
};
use daiku::PieceId;

use super::{
    context::Studio,
    patch::Patch,
    plan::{Layer, Shell},
};
use crate::ToBevy;

/// The size of a chunk, in cells. Larger ones make fewer meshes, but slower edits and coarser culling.
const CHUNK: DVec3 = DVec3::new(6.0, 4.0, 6.0);

/// What layers must share to be drawn as one mesh.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Coat {
    paint: UntypedAssetId,
    casts_shadow: bool,
}

impl Layer {
    fn coat(&self) -> Coat {
        Coat { paint: self.paint.id(), casts_shadow: self.casts_shadow }
    }

    fn spawn(&self, commands: &mut Commands, mesh: Handle<Mesh>, at: Vec3, parent: Entity) -> Entity {
        let mut entity = commands.spawn((Mesh3d(mesh), Transform::from_translation(at), ChildOf(parent)));
        self.paint.put_on(entity.insert_if(NotShadowCaster, || !self.casts_shadow));
        entity.id()
    }
}

#[derive(Default)]
struct Batch {
    pieces: BTreeSet<PieceId>,
    entity: Option<Entity>,
}

pub(super) struct Batches {
    /// In metres.
    chunk_size: DVec3,
    batches: HashMap<(IVec3, Coat), Batch>,
    stale: HashSet<(IVec3, Coat)>,
}

impl Batches {
    pub(super) fn new(cell: [f64; 3]) -> Self {
        Self { chunk_size: CHUNK * DVec3::from(cell), batches: default(), stale: default() }
    }

    pub(super) fn len(&self) -> usize {
        self.batches.len()
    }

    /// Puts a piece in its batches, or takes it out.
    pub(super) fn set(&mut self, id: PieceId, shell: &Shell, present: bool) {
        // Grid pieces lie on the borders of chunks; the nudge keeps rounding from choosing the side.
        let chunk = (DVec3::from(shell.position.to_array()) / self.chunk_size + 1e-6).floor().as_ivec3();
        for key in shell.layers.iter().map(|layer| (chunk, layer.coat())) {
            let pieces = &mut self.batches.entry(key).or_default().pieces;
            if if present { pieces.insert(id) } else { pieces.remove(&id) } {
                self.stale.insert(key);
            }
        }
    }

    /// Makes the meshes of the batches that have changed.
    pub(super) fn rebuild<'a>(&mut self, studio: &mut Studio, parent: Entity, shell: impl Fn(PieceId) -> &'a Shell) {
        for key @ (chunk, coat) in std::mem::take(&mut self.stale) {
            let Some(batch) = self.batches.get_mut(&key) else { continue };
            let layers = batch
                .pieces
                .iter()
                .map(|&id| shell(id))
                .flat_map(|shell| shell.layers.iter().map(move |layer| (shell, layer)));
            let layers: Vec<_> = layers.filter(|(_, layer)| layer.coat() == coat).collect();
            let Some(&(_, layer)) = layers.first() else {
                batch.entity.into_iter().for_each(|entity| studio.commands.entity(entity).try_despawn());
                self.batches.remove(&key);
                continue;
            };
            // Vertices are kept near the chunk's corner, so that they stay exact far from the origin.
            let corner = daiku::Vec3::from((chunk.as_dvec3() * self.chunk_size).to_array());
            let mut merged = Patch::with_room(layers.iter().map(|(_, layer)| &*layer.patch));
            for (shell, layer) in &layers {
                merged.append(&layer.patch, shell.rotation, (shell.position - corner).to_bevy(), shell.uv_offset);
            }
            let mesh = studio.meshes.add(merged.into_mesh());
            match batch.entity {
                Some(entity) => _ = studio.commands.entity(entity).try_insert(Mesh3d(mesh)),
                None => batch.entity = Some(layer.spawn(&mut studio.commands, mesh, corner.to_bevy(), parent)),
            }
            studio.stats.chunks_rebuilt += 1;
        }
    }
}

/// Draws one piece's shell by itself under `parent`, which stands at `origin` in the piece's space.
pub(super) fn spawn_alone(studio: &mut Studio, shell: &Shell, parent: Entity, origin: Vec3) -> Vec<Entity> {
    let mut merged: HashMap<Coat, (&Layer, Patch)> = default();
    for layer in &shell.layers {
        let (_, patch) = merged.entry(layer.coat()).or_insert((layer, Patch::default()));
        patch.append(&layer.patch, Quat::IDENTITY, -origin, shell.uv_offset);
    }
    let spawn = |(layer, patch): (&Layer, Patch)| {
        layer.spawn(&mut studio.commands, studio.meshes.add(patch.into_mesh()), Vec3::ZERO, parent)
    };
    merged.into_values().map(spawn).collect()
}
