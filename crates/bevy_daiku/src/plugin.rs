//! The plugin, and the order in which its systems run.

use bevy::prelude::*;

use crate::{
    builder::{self, Aim, BuildInput, Builder, Ghost},
    building::{BuildHistory, Building, InBuilding},
    camera::{self, FollowCamera, LookInput},
    controls::{self, DefaultControls},
    gaze::Gaze,
    messages::{self, BuildingChanged, BuildingReplaced, Refused, Request},
    plots::{self, PlotEntities, PlotOfBuilding},
    requests,
    rooms::{self, RoomsChanged},
    schedule::DaikuSystems,
    tools,
    walker::{self, Landed, WalkInput, Walker, WalkerBody},
};

/// Adds all of Daiku. Each part does nothing until an entity has its component.
///
/// Add it after `DefaultPlugins`. In an app without meshes and materials, such as one with `MinimalPlugins`, nothing
/// is drawn and the rest works the same.
#[derive(Debug, Default, Clone, Copy)]
pub struct DaikuPlugin;

impl Plugin for DaikuPlugin {
    fn build(&self, app: &mut App) {
        use DaikuSystems::*;

        app.configure_sets(RunFixedMainLoop, Input.in_set(RunFixedMainLoopSystems::BeforeFixedMainLoop))
            .configure_sets(Update, (Interpolate, Camera, Build, Apply).chain())
            .configure_sets(PostUpdate, (Publish, Sync).chain().before(TransformSystems::Propagate));

        app.add_message::<Request>()
            .add_message::<Refused>()
            .add_message::<BuildingChanged>()
            .add_message::<BuildingReplaced>()
            .add_message::<RoomsChanged>()
            .add_message::<Landed>();

        app.register_required_components::<Building, PlotEntities>();

        app.register_type::<Building>()
            .register_type::<PlotOfBuilding>()
            .register_type::<WalkerBody>()
            .register_type::<InBuilding>()
            .register_type::<BuildHistory>()
            .register_type::<Walker>()
            .register_type::<WalkInput>()
            .register_type::<FollowCamera>()
            .register_type::<LookInput>()
            .register_type::<Builder>()
            .register_type::<BuildInput>()
            .register_type::<Gaze>()
            .register_type::<Aim>()
            .register_type::<Ghost>()
            .register_type::<DefaultControls>();

        app.add_systems(
            RunFixedMainLoop,
            (controls::read, controls::work_tools).run_if(any_with_component::<DefaultControls>).in_set(Input),
        )
        .add_systems(FixedUpdate, (walker::step, plots::note_poses).in_set(Walk))
        .add_systems(
            Update,
            (
                (walker::interpolate, plots::interpolate).in_set(Interpolate),
                camera::follow.in_set(Camera),
                (builder::aim, builder::build, builder::show_ghosts, tools::work).chain().in_set(Build),
                requests::carry_out.in_set(Apply),
            ),
        )
        .add_systems(
            PostUpdate,
            (
                (messages::publish, plots::spawn_new, plots::interpolate).chain().in_set(Publish),
                rooms::follow.in_set(Sync),
                plots::despawn_gone.after(Sync).before(TransformSystems::Propagate),
            ),
        )
        .add_observer(plots::clear)
        .add_observer(builder::drop_ghost)
        .add_observer(tools::drop_preview);

        #[cfg(feature = "render")]
        crate::draw::plugin(app);
        #[cfg(feature = "avian")]
        crate::avian::plugin(app);
        #[cfg(feature = "online")]
        crate::online::plugin(app);
    }
}
