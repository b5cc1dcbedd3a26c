//! Drawing. A piece's geometry and the game's [`Looks`] make a `plan`: `triangles`, which are merged into `batches`, and
//! `fittings`, which are entities. `drawn` holds what is drawn of one building, and `sync` makes it follow the changes.

mod backlog;
mod batches;
mod cache;
mod context;
mod cues;
mod cut_out;
mod cut_walls;
mod doors;
mod drawn;
mod effects;
mod fittings;
mod ghost;
#[cfg(feature = "labels")]
mod labels;
mod looks;
mod paint;
mod plan;
mod previews;
mod scenery;
mod sync;
mod triangles;
mod viewer;
mod weak_asset;

use bevy::{asset::AssetEventSystems, prelude::*};

pub use context::DrawStats;
pub use cut_out::{CutOut, CutOutMaterial};
pub use effects::{Arriving, Debris, Effects};
#[cfg(feature = "labels")]
pub use labels::PreviewLabel;
pub use looks::{Look, Looks, Model};
pub use paint::{Finish, Paint};

use crate::DaikuSystems;

pub(crate) fn plugin(app: &mut App) {
    let has_meshes = app.world().contains_resource::<Assets<Mesh>>();
    let has_materials = app.world().contains_resource::<Assets<StandardMaterial>>();
    if !has_meshes || !has_materials {
        let too_early = || error!("buildings will not be drawn: add `DaikuPlugin` after `DefaultPlugins`");
        app.add_systems(Startup, too_early.run_if(resource_exists::<Assets<StandardMaterial>>));
        return;
    }
    cut_out::plugin(app);
    #[cfg(feature = "labels")]
    labels::plugin(app);
    app.register_type::<Effects>()
        .register_type::<Arriving>()
        .register_type::<Debris>()
        .register_type::<DrawStats>()
        .init_resource::<Looks>()
        .init_resource::<DrawStats>()
        .init_resource::<cache::TriangleCache>()
        .init_resource::<cut_walls::NewMaterials>()
        .init_resource::<previews::PreviewPaints>()
        .add_observer(previews::clear)
        .add_observer(sync::clear)
        .add_observer(ghost::clear)
        .add_observer(cut_walls::note_new_material)
        .add_systems(
            PostUpdate,
            (
                effects::advance,
                sync::follow,
                effects::clear_restored,
                doors::swing,
                cut_walls::apply_cut_outs,
                ghost::draw,
                ghost::follow_plots,
                previews::draw,
            )
                .chain()
                .in_set(DaikuSystems::Sync)
                .before(AssetEventSystems),
        );
}
