//! How the game looks. Nothing here changes how it plays, and every texture and model is made in code.

mod bake;
mod colliders;
mod effects;
mod figure;
mod finishes;
mod land;
mod markings;
mod models;
mod patterns;
mod sky;

use bevy::prelude::*;

pub use colliders::ShowColliders;
pub use land::OpenedModel;
pub use markings::Hud;

pub fn plugin(app: &mut App) {
    app.add_plugins((sky::plugin, finishes::plugin, land::plugin, figure::plugin));
    app.add_plugins((effects::plugin, markings::plugin, colliders::plugin));
}
