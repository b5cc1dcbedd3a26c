//! What is drawn over the game: crosshair, hotbar, hints, notices, menu and help.

mod help;
mod hotbar;
mod icons;
mod menu;
mod readout;
mod theme;

use bevy::prelude::*;
use bevy_daiku::prelude::*;

#[cfg(test)]
pub use menu::{ITEMS, Screen};

use crate::input::Controls;
use crate::visuals::Hud;

/// The view for which sizes are given. In any other, everything is scaled to fit.
const DESIGNED_FOR: Vec2 = Vec2::new(1280.0, 720.0);

pub fn plugin(app: &mut App) {
    app.add_plugins(menu::plugin)
        .add_systems(Startup, (spawn_root, hotbar::spawn, readout::spawn).chain())
        .add_systems(
            PostUpdate,
            (fit, hotbar::refresh, readout::refresh, readout::announce, help::refresh)
                .after(DaikuSystems::Publish)
                .before(bevy::ui::UiSystems::Prepare),
        );
}

/// Holds everything that is shown during play.
#[derive(Component)]
struct Root;

fn spawn_root(mut commands: Commands, camera: Single<Entity, With<Camera3d>>) {
    commands.entity(*camera).insert(IsDefaultUiCamera);
    commands.spawn((Root, theme::layer()));
}

fn fit(
    hud: Res<Hud>,
    controls: Res<Controls>,
    camera: Single<&Camera>,
    mut scale: ResMut<UiScale>,
    mut root: Single<&mut Visibility, With<Root>>,
) {
    root.set_if_neq(if hud.shown && !controls.in_menu { Visibility::Inherited } else { Visibility::Hidden });
    let wanted = camera.logical_viewport_size().map_or(1.0, |size| (size / DESIGNED_FOR).min_element().max(0.1));
    if scale.0 != wanted {
        scale.0 = wanted;
    }
}
