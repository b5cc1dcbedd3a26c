//! Avian balls thrown at a wall: some fly through the window, and the rest bounce off.

use std::time::Duration;

use avian3d::prelude::*;
use bevy::{prelude::*, time::common_conditions::on_timer};
use bevy_daiku::prelude::*;

#[derive(Resource)]
struct Ball(Mesh3d, MeshMaterial3d<StandardMaterial>);

fn main() -> AppExit {
    App::new()
        .add_plugins((DefaultPlugins, PhysicsPlugins::default(), DaikuPlugin))
        .insert_resource(ClearColor(Color::srgb(0.6, 0.78, 0.95)))
        .insert_resource(GlobalAmbientLight { brightness: 500.0, ..default() })
        .add_systems(Startup, setup)
        .add_systems(FixedUpdate, throw.run_if(on_timer(Duration::from_millis(150))))
        .run()
}

fn setup(
    mut commands: Commands,
    mut meshes: ResMut<Assets<Mesh>>,
    mut paints: ResMut<Assets<StandardMaterial>>,
) -> Result {
    let mut building = Building::default();
    let wall = building.place(Piece::wall([0, 0, 0], Side::NegZ).with_material(MaterialId::STONE))?;
    building.cut(wall, Opening::new(Shape::circle(1.1), [3.0, 2.0, 0.0]))?;
    building.place(Piece::ramp([0, 0, -2], Side::NegZ))?;
    commands.spawn((building, AvianColliders));

    let red = MeshMaterial3d(paints.add(Color::srgb(0.9, 0.25, 0.2)));
    commands.insert_resource(Ball(Mesh3d(meshes.add(Sphere::new(0.2))), red));
    let ground = Mesh3d(meshes.add(Plane3d::new(Vec3::Y, Vec2::splat(200.0))));
    commands.spawn((ground, MeshMaterial3d(paints.add(Color::srgb(0.35, 0.5, 0.28)))));
    let sun = DirectionalLight { illuminance: 5000.0, shadow_maps_enabled: true, ..default() };
    commands.spawn((sun, Transform::from_xyz(-1.0, 3.0, 2.0).looking_at(Vec3::ZERO, Vec3::Y)));
    commands
        .spawn((Camera3d::default(), Transform::from_xyz(14.0, 5.0, 9.0).looking_at(vec3(3.0, 1.0, -1.5), Vec3::Y)));
    Ok(())
}

fn throw(mut commands: Commands, ball: Res<Ball>, time: Res<Time>, mut thrown: Local<Vec<Entity>>) {
    let velocity = LinearVelocity(vec3(3.0 * (2.0 * time.elapsed_secs()).sin(), 4.5, -10.0));
    let body = (RigidBody::Dynamic, Collider::sphere(0.2), Restitution::new(0.7), velocity);
    thrown.push(commands.spawn((body, ball.0.clone(), ball.1.clone(), Transform::from_xyz(3.0, 1.2, 7.0))).id());
    if thrown.len() > 60 {
        commands.entity(thrown.remove(0)).despawn();
    }
}
