//! The resources that drawing reads and writes.

use bevy::{ecs::system::SystemParam, prelude::*};

use super::{cache::TriangleCache, looks::Looks};
use crate::{PlotEntities, PlotOfBuilding};

/// How much drawing the plugin has done, over all buildings.
#[derive(Resource, Debug, Default, Clone, Copy, PartialEq, Eq, Reflect)]
#[reflect(Resource, Debug, Default, Clone, PartialEq)]
#[type_path = "bevy_daiku::draw::sync"] // Saved scenes know it by this path.
#[non_exhaustive]
pub struct DrawStats {
    /// How many merged meshes there are now: one for each paint in each chunk.
    pub meshes: usize,
    /// How many times a merged mesh has been made.
    pub chunks_rebuilt: u64,
    /// How many times a piece's geometry has been read.
    pub pieces_rebuilt: u64,
    /// How many pieces of large worlds are not drawn yet. Keep a loading screen up while it is high.
    #[reflect(default)]
    pub waiting: usize,
}

/// Everything that drawing needs at hand.
#[derive(SystemParam)]
pub(super) struct DrawContext<'w, 's> {
    pub(super) commands: Commands<'w, 's>,
    pub(super) looks: Res<'w, Looks>,
    pub(super) meshes: ResMut<'w, Assets<Mesh>>,
    pub(super) cache: ResMut<'w, TriangleCache>,
    pub(super) stats: ResMut<'w, DrawStats>,
    pub(super) plot_entities: Query<'w, 's, &'static PlotEntities>,
    pub(super) plot_transforms: Query<'w, 's, &'static Transform, With<PlotOfBuilding>>,
}
