//! Draws the tools' overlay.

use bevy::camera::visibility::NoFrustumCulling;
use bevy::light::NotShadowCaster;
use bevy::prelude::*;
use bevy_daiku::prelude::*;

use super::bake::AssetMaker;
use super::models::Sculpt;
use crate::tools::Overlay;

pub fn plugin(app: &mut App) {
    app.insert_resource(Hud { shown: true })
        .add_systems(Startup, spawn)
        .add_systems(Update, draw.after(DaikuSystems::Apply));
}

/// Whether the overlay, and all else that is not part of the world, is drawn.
#[derive(Resource)]
pub struct Hud {
    pub shown: bool,
}

/// The one mesh that holds all the tints, and what it was last made from.
#[derive(Component, Default)]
struct Tints(Vec<([Vec3; 4], Color)>);

fn spawn(mut commands: Commands, mut maker: AssetMaker, mut gizmos: ResMut<GizmoConfigStore>) {
    gizmos.config_mut::<DefaultGizmoConfigGroup>().0.line.width = 3.0;
    let paint = StandardMaterial { unlit: true, alpha_mode: AlphaMode::Blend, cull_mode: None, ..default() };
    let paint = MeshMaterial3d(maker.materials.add(paint));
    commands.spawn((Tints::default(), Mesh3d::default(), paint, Visibility::Hidden, NotShadowCaster, NoFrustumCulling));
}

fn draw(
    overlay: Res<Overlay>,
    hud: Res<Hud>,
    tints: Single<(&mut Tints, &mut Mesh3d, &mut Visibility)>,
    mut meshes: ResMut<Assets<Mesh>>,
    mut gizmos: Gizmos,
) {
    let (mut tints, mut mesh, mut visibility) = tints.into_inner();
    visibility.set_if_neq(if hud.shown && !overlay.tints.is_empty() {
        Visibility::Visible
    } else {
        Visibility::Hidden
    });
    for &([from, to], color) in overlay.lines.iter().filter(|_| hud.shown) {
        gizmos.line(from, to, color);
    }
    if tints.0 != overlay.tints && !overlay.tints.is_empty() {
        tints.0.clone_from(&overlay.tints);
        let mut sculpt = Sculpt::default();
        for &([a, b, c, d], color) in &overlay.tints {
            sculpt.triangle([a, b, c], color);
            sculpt.triangle([a, c, d], color);
        }
        mesh.0 = meshes.add(sculpt.finish());
    }
}
