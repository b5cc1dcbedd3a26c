//! The smallest game. Walk with W A S D, look by dragging with the right button, choose a piece with 1 to 4, build with
//! the left button, and cut a window with F.

use bevy::prelude::*;
use bevy_daiku::prelude::*;

fn main() -> AppExit {
    App::new()
        .add_plugins((DefaultPlugins, DaikuPlugin))
        .insert_resource(ClearColor(Color::srgb(0.6, 0.78, 0.95)))
        .insert_resource(GlobalAmbientLight { brightness: 500.0, ..default() })
        .add_systems(Startup, setup)
        .run()
}

fn setup(
    mut commands: Commands,
    mut meshes: ResMut<Assets<Mesh>>,
    mut paints: ResMut<Assets<StandardMaterial>>,
) -> Result {
    let mut building = Building::default();
    let wall = building.place(Piece::wall([0, 0, 0], Side::PosX))?;
    building.cut(wall, Opening::new(Shape::circle(0.9), [6.0, 2.0, 2.0]))?;
    commands.spawn(building);

    let figure = Mesh3d(meshes.add(Mesh::from(Capsule3d::new(0.3, 1.0)).translated_by(Vec3::Y * 0.8)));
    let orange = MeshMaterial3d(paints.add(Color::srgb(0.9, 0.4, 0.2)));
    let player = (Walker::at(vec3(2.5, 0.0, 5.5)), Builder::default(), DefaultControls, figure, orange);
    let player = commands.spawn(player).id();
    commands.spawn((Camera3d::default(), FollowCamera::new(player)));

    let ground = Mesh3d(meshes.add(Plane3d::new(Vec3::Y, Vec2::splat(200.0))));
    commands.spawn((ground, MeshMaterial3d(paints.add(Color::srgb(0.35, 0.5, 0.28)))));
    let sun = DirectionalLight { illuminance: 5000.0, shadow_maps_enabled: true, ..default() };
    commands.spawn((sun, Transform::from_xyz(-1.0, 3.0, 2.0).looking_at(Vec3::ZERO, Vec3::Y)));
    Ok(())
}
