//! Walls drawn with the game's own model, through the cut-out material, and a window with the game's own frame.

use std::f32::consts::FRAC_PI_2;

use bevy::prelude::*;
use bevy_daiku::prelude::*;

const LOGS: u32 = 1;
const PORTHOLE: u32 = 1;

fn main() -> AppExit {
    App::new()
        .add_plugins((DefaultPlugins, DaikuPlugin))
        .insert_resource(ClearColor(Color::srgb(0.6, 0.78, 0.95)))
        .insert_resource(GlobalAmbientLight { brightness: 500.0, ..default() })
        .add_systems(Startup, (dress, build))
        .run()
}

fn dress(mut looks: ResMut<Looks>, mut meshes: ResMut<Assets<Mesh>>, mut paints: ResMut<Assets<StandardMaterial>>) {
    // For a glTF model, insert its scene here: `wall.insert(WorldAssetRoot(scene.clone()))`.
    let log = meshes.add(Mesh::from(Cylinder::new(0.23, 6.0)).rotated_by(Quat::from_rotation_z(FRAC_PI_2)));
    let barks = [Color::srgb(0.55, 0.36, 0.2), Color::srgb(0.47, 0.3, 0.17)].map(|color| paints.add(color));
    let logs = Model::new(move |wall| {
        for row in 0..10 {
            let at = Transform::from_xyz(0.0, 0.2 + 0.4 * row as f32, 0.0).with_scale(vec3(1.0, 1.0, 0.5));
            wall.with_child((Mesh3d(log.clone()), MeshMaterial3d(barks[row % 2].clone()), at));
        }
    });
    looks.set_wall_model(LOGS, logs.sized(vec2(6.0, 4.0)));

    let ring = meshes
        .add(Mesh::from(Torus::new(0.9, 1.3).mesh().major_resolution(48)).rotated_by(Quat::from_rotation_x(FRAC_PI_2)));
    looks.set_frame(PORTHOLE, Model::mesh(ring, paints.add(Color::srgb(0.85, 0.65, 0.2))).sized(Vec2::splat(2.0)));
}

fn build(
    mut commands: Commands,
    mut meshes: ResMut<Assets<Mesh>>,
    mut paints: ResMut<Assets<StandardMaterial>>,
) -> Result {
    let mut building = Building::default();
    let front = building.place(Piece::wall([0, 0, 0], Side::NegZ).with_style(LOGS))?;
    building.cut(front, Opening::new(Shape::arch(1.3, 2.6), [1.6, 1.3, 0.0]).with_fill(Fill::Door))?;
    building
        .cut(front, Opening::new(Shape::circle(0.8), [4.2, 2.2, 0.0]).with_style(PORTHOLE).with_fill(Fill::Glass))?;
    let slanted = building.place(Piece::free_wall([6.0, 0.0, 0.0], [10.0, 0.0, 4.0], 4.0).with_style(LOGS))?;
    let heart = Shape::svg("M0 3C-6-1-3-6 0-3C3-6 6-1 0 3Z", [2.4, 2.1])?;
    building.cut(slanted, Opening::new(heart, [8.0, 2.2, 2.0]))?;
    commands.spawn(building);

    let ground = Mesh3d(meshes.add(Plane3d::new(Vec3::Y, Vec2::splat(200.0))));
    commands.spawn((ground, MeshMaterial3d(paints.add(Color::srgb(0.35, 0.5, 0.28)))));
    let sun = DirectionalLight { illuminance: 5000.0, shadow_maps_enabled: true, ..default() };
    commands.spawn((sun, Transform::from_xyz(-2.0, 3.0, 2.5).looking_at(Vec3::ZERO, Vec3::Y)));
    commands.spawn((Camera3d::default(), Transform::from_xyz(2.0, 3.2, 12.0).looking_at(vec3(4.8, 1.9, 2.0), Vec3::Y)));
    Ok(())
}
