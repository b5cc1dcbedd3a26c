//! What is drawn over the game: crosshair, hotbar, hints, notices, menu and help.

mod help;
mod hotbar;
mod icons;
mod menu;
mod pages;
mod readout;
mod strip;
mod theme;

use bevy::prelude::*;
use bevy_daiku::prelude::*;

#[cfg(test)]
pub use menu::Screen;

use crate::input::Controls;
use crate::visuals::Hud;

/// The view for which sizes are given. In any other, everything is scaled to fit.
const DESIGNED_FOR: Vec2 = Vec2::new(1280.0, 720.0);
/// The least view that everything fits in. Words are kept at this scale, and so legible, for as long as there is room.
const LEAST: Vec2 = Vec2::new(800.0, 450.0);
const LEGIBLE: f32 = 0.8;

pub fn plugin(app: &mut App) {
    let typeface = Font::from_bytes(notosans::BOLD_TTF.to_vec());
    // Under the default id, so that the plugin's labels have it too.
    _ = app.world_mut().resource_mut::<Assets<Font>>().insert(AssetId::default(), typeface);
    app.add_plugins(menu::plugin)
        .add_systems(Startup, (spawn_root, hotbar::spawn, readout::spawn).chain())
        .add_systems(
            PostUpdate,
            (
                fit,
                hotbar::refresh,
                strip::refresh,
                readout::refresh,
                readout::show_crosshair,
                readout::announce,
                help::refresh,
            )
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

pub fn scale_for(view: Vec2) -> f32 {
    (view / DESIGNED_FOR).min_element().max((view / LEAST).min_element().min(LEGIBLE)).max(0.1)
}

fn fit(
    hud: Res<Hud>,
    controls: Res<Controls>,
    camera: Single<&Camera>,
    mut scale: ResMut<UiScale>,
    mut root: Single<&mut Visibility, With<Root>>,
) {
    root.set_if_neq(if hud.shown && !controls.in_menu { Visibility::Inherited } else { Visibility::Hidden });
    let wanted = camera.logical_viewport_size().map_or(1.0, scale_for);
    if scale.0 != wanted {
        scale.0 = wanted;
    }
}
