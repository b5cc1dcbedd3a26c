//! A house on a boat that sails in a circle, and rocks. Walk and jump on it, and build on it, with the keys of the
//! `smallest` example. Fall off, and you are put back on deck.

use bevy::prelude::*;
use bevy_daiku::prelude::*;

/// The radius of its course, in metres.
const COURSE: f32 = 40.0;
/// Metres a second.
const SPEED: f32 = 6.0;
/// Where the player starts, in the boat's own space.
const ON_DECK: [f64; 3] = [4.5, 0.2, 13.5];

#[derive(Resource)]
struct Boat(PlotId);

fn main() -> AppExit {
    App::new()
        .add_plugins((DefaultPlugins, DaikuPlugin))
        .insert_resource(ClearColor(Color::srgb(0.6, 0.78, 0.95)))
        .insert_resource(GlobalAmbientLight { brightness: 500.0, ..default() })
        .add_systems(Startup, (launch, sea_and_sun))
        .add_systems(FixedUpdate, (sail, rescue).chain().before(DaikuSystems::Walk))
        .add_observer(add_hull)
        .run()
}

fn pose_at(seconds: f32) -> daiku::Pose {
    let heading = Quat::from_rotation_y(seconds * SPEED / COURSE);
    let rocking = Quat::from_euler(EulerRot::XZY, 0.02 * (0.9 * seconds).sin(), 0.04 * (1.3 * seconds).sin(), 0.0);
    let place = heading * Vec3::X * COURSE + Vec3::Y * (1.0 + 0.15 * seconds.sin());
    Transform::from_translation(place).with_rotation(heading * rocking).to_daiku()
}

fn launch(
    mut commands: Commands,
    mut meshes: ResMut<Assets<Mesh>>,
    mut paints: ResMut<Assets<StandardMaterial>>,
) -> Result {
    let mut settings = daiku::Settings::default();
    settings.ground = None;
    let mut building = Building::new(daiku::World::new(settings)?);
    let pose = pose_at(0.0);
    let boat = building.add_plot(Plot::vehicle(pose).with_cell([3.0, 2.8, 3.0]).with_thickness(0.15))?;

    for (x, z) in (0..2).flat_map(|x| (0..5).map(move |z| (x, z))) {
        building.place(Piece::floor([x, 0, z]).with_plot(boat))?;
    }
    for side in Side::ALL {
        let wall = building.place(Piece::wall([0, 0, 1], side).with_plot(boat))?;
        let middle = daiku::Vec3::new(1.5, 0.0, 4.5) + side.direction() * 1.5;
        let (shape, height, fill) = match side {
            Side::PosZ => (Shape::arch(1.1, 2.1), 1.1, Fill::Open),
            _ => (Shape::circle(0.45), 1.6, Fill::Glass),
        };
        let at = pose.transform_point(middle + daiku::Vec3::Y * height);
        building.cut(wall, Opening::new(shape, at).with_fill(fill))?;
    }
    building.place(Piece::roof([0, 1, 1]).with_plot(boat))?;
    commands.spawn(building);
    commands.insert_resource(Boat(boat));

    let figure = Mesh3d(meshes.add(Mesh::from(Capsule3d::new(0.3, 1.0)).translated_by(Vec3::Y * 0.8)));
    let orange = MeshMaterial3d(paints.add(Color::srgb(0.9, 0.4, 0.2)));
    let walker = Walker::at(pose.transform_point(ON_DECK).to_bevy());
    let player = commands.spawn((walker, Builder::default(), DefaultControls, figure, orange)).id();
    commands.spawn((Camera3d::default(), FollowCamera::new(player)));
    Ok(())
}

fn sail(time: Res<Time>, boat: Res<Boat>, mut building: Single<&mut Building>) -> Result {
    building.move_plot(boat.0, pose_at(time.elapsed_secs()))?;
    Ok(())
}

fn rescue(time: Res<Time>, mut walker: Single<&mut Walker>) {
    if walker.feet().y < -3.0 {
        walker.teleport(pose_at(time.elapsed_secs()).transform_point(ON_DECK));
    }
}

/// A plot is an entity, so the game's own models move with it as its children.
fn add_hull(
    plot: On<Add, PlotOfBuilding>,
    mut commands: Commands,
    mut meshes: ResMut<Assets<Mesh>>,
    mut paints: ResMut<Assets<StandardMaterial>>,
) {
    let outline = [
        vec2(-0.3, 15.3),
        vec2(-0.3, -0.3),
        vec2(1.2, -3.2),
        vec2(3.0, -4.6),
        vec2(4.8, -3.2),
        vec2(6.3, -0.3),
        vec2(6.3, 15.3),
    ];
    let hull = Mesh3d(meshes.add(Extrusion::new(ConvexPolygon::new_unchecked(outline), 1.8)));
    let under_deck = Transform::from_xyz(0.0, -0.9, 0.0).with_rotation(Quat::from_rotation_x(90f32.to_radians()));
    commands.spawn((hull, MeshMaterial3d(paints.add(Color::srgb(0.55, 0.14, 0.12))), under_deck, ChildOf(plot.entity)));
}

fn sea_and_sun(mut commands: Commands, mut meshes: ResMut<Assets<Mesh>>, mut paints: ResMut<Assets<StandardMaterial>>) {
    let water = StandardMaterial { perceptual_roughness: 0.3, ..Color::srgb(0.1, 0.36, 0.52).into() };
    commands.spawn((Mesh3d(meshes.add(Plane3d::new(Vec3::Y, Vec2::splat(2000.0)))), MeshMaterial3d(paints.add(water))));
    let (island, green) = (meshes.add(Sphere::new(1.0)), paints.add(Color::srgb(0.35, 0.5, 0.28)));
    for (x, z, size) in
        [(0.0, 0.0, 22.0), (75.0, -60.0, 20.0), (-20.0, -110.0, 40.0), (-90.0, 30.0, 25.0), (40.0, 95.0, 30.0)]
    {
        let at = Transform::from_xyz(x, 0.0, z).with_scale(vec3(size, size / 3.0, size));
        commands.spawn((Mesh3d(island.clone()), MeshMaterial3d(green.clone()), at));
    }
    let sun = DirectionalLight { illuminance: 5000.0, shadow_maps_enabled: true, ..default() };
    commands.spawn((sun, Transform::from_xyz(2.0, 3.0, 2.0).looking_at(Vec3::ZERO, Vec3::Y)));
}
