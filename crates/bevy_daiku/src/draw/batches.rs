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
    context::DrawContext,
    plan::{Layer, Shell},
    triangles::TriangleList,
};
use crate::ToBevy;

/// The size of a chunk, in cells. Larger ones make fewer meshes, but slower edits and coarser culling.
const CHUNK: DVec3 = DVec3::new(6.0, 4.0, 6.0);

/// What layers must share to be drawn as one mesh.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct MergeKey {
    paint: UntypedAssetId,
    casts_shadow: bool,
}

impl Layer {
    fn merge_key(&self) -> MergeKey {
        MergeKey { paint: self.paint.id(), casts_shadow: self.casts_shadow }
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
    batches: HashMap<(IVec3, MergeKey), Batch>,
    stale: HashSet<(IVec3, MergeKey)>,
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
        for key in shell.layers.iter().map(|layer| (chunk, layer.merge_key())) {
            let pieces = &mut self.batches.entry(key).or_default().pieces;
            if if present { pieces.insert(id) } else { pieces.remove(&id) } {
                self.stale.insert(key);
            }
        }
    }

    /// Makes the meshes of the batches that have changed.
    pub(super) fn rebuild<'a>(
        &mut self,
        context: &mut DrawContext,
        parent: Entity,
        shell: impl Fn(PieceId) -> &'a Shell,
    ) {
        for key @ (chunk, merge_key) in std::mem::take(&mut self.stale) {
            let Some(batch) = self.batches.get_mut(&key) else { continue };
            let layers = batch
                .pieces
                .iter()
                .map(|&id| shell(id))
                .flat_map(|shell| shell.layers.iter().map(move |layer| (shell, layer)));
            let layers: Vec<_> = layers.filter(|(_, layer)| layer.merge_key() == merge_key).collect();
            let Some(&(_, layer)) = layers.first() else {
                batch.entity.into_iter().for_each(|entity| context.commands.entity(entity).try_despawn());
                self.batches.remove(&key);
                continue;
            };
            // Vertices are kept near the chunk's corner, so that they stay exact far from the origin.
            let corner = daiku::Vec3::from((chunk.as_dvec3() * self.chunk_size).to_array());
            let mut merged = TriangleList::with_room(layers.iter().map(|(_, layer)| &*layer.triangles));
            for (shell, layer) in &layers {
                merged.append(&layer.triangles, shell.rotation, (shell.position - corner).to_bevy(), shell.uv_offset);
            }
            let mesh = context.meshes.add(merged.into_mesh());
            match batch.entity {
                Some(entity) => _ = context.commands.entity(entity).try_insert(Mesh3d(mesh)),
                None => batch.entity = Some(layer.spawn(&mut context.commands, mesh, corner.to_bevy(), parent)),
            }
            context.stats.chunks_rebuilt += 1;
        }
    }
}

/// Draws one piece's shell by itself under `parent`, which stands at `origin` in the piece's space.
pub(super) fn spawn_alone(context: &mut DrawContext, shell: &Shell, parent: Entity, origin: Vec3) -> Vec<Entity> {
    let mut merged: HashMap<MergeKey, (&Layer, TriangleList)> = default();
    for layer in &shell.layers {
        let (_, triangles) = merged.entry(layer.merge_key()).or_insert((layer, TriangleList::default()));
        triangles.append(&layer.triangles, Quat::IDENTITY, -origin, shell.uv_offset);
    }
    let spawn = |(layer, triangles): (&Layer, TriangleList)| {
        layer.spawn(&mut context.commands, context.meshes.add(triangles.into_mesh()), Vec3::ZERO, parent)
    };
    merged.into_values().map(spawn).collect()
}
