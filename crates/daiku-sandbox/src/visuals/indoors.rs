//! Under a roof the sky's light is dimmer, and a lamp makes it warm.

use bevy::prelude::*;
use bevy_daiku::prelude::*;

use super::sky::Daylight;

/// How much of the sky's light is left in a room that is roofed all over.
const DIMMED: f32 = 0.6;
/// The light that comes off the walls of such a room.
const GLOW: LinearRgba = LinearRgba::rgb(380.0, 230.0, 70.0);
/// How quickly the eye gets used to it, per second.
const EASING: f32 = 5.0;
/// Seconds between looks at where the camera is.
const EVERY: f32 = 0.2;
/// A camera that goes further than this in a frame, in metres, has been put somewhere else.
const CUT: f32 = 2.0;

pub fn plugin(app: &mut App) {
    app.add_systems(Startup, hang_lamp).add_systems(Update, adapt.after(DaikuSystems::Camera));
}

#[derive(Component, Default)]
pub struct Lamp {
    /// From 0 outdoors to 1 indoors: what it is now, and what it is coming to.
    pub shelter: f32,
    wanted: f32,
    /// Its room's plot, its place there, and the area that it lights.
    room: Option<(Option<PlotId>, daiku::Vec3, f32)>,
    eye: Vec3,
    wait: f32,
}

fn hang_lamp(mut commands: Commands) {
    // It shines down, or every window would mirror it.
    let color = Color::srgb(1.0, 0.86, 0.66);
    let light = SpotLight { color, intensity: 0.0, inner_angle: 0.2, outer_angle: 1.15, ..default() };
    commands.spawn((Lamp::default(), light, Transform::default().looking_to(Vec3::NEG_Y, Vec3::X)));
}

fn adapt(
    (time, daylight, building): (Res<Time>, Res<Daylight>, Single<&Building>),
    camera: Single<(&Transform, Option<&mut EnvironmentMapLight>), With<Camera3d>>,
    lamp: Single<(&mut Lamp, &mut SpotLight, &mut Transform), Without<Camera3d>>,
    mut ambient: ResMut<GlobalAmbientLight>,
) {
    let ((eye, sky), (mut lamp, mut light, mut place)) = (camera.into_inner(), lamp.into_inner());
    let is_cut = std::mem::replace(&mut lamp.eye, eye.translation).distance(eye.translation) > CUT;
    lamp.wait -= time.delta_secs();
    if is_cut || lamp.wait < 0.0 {
        let room = building.room_at(eye.translation.to_daiku());
        (lamp.wait, lamp.wanted) = (EVERY, room.as_ref().map_or(0.0, |room| room.covered as f32));
        lamp.room = room.map(|room| (room.plot, middle_of(&room), room.area as f32)).or(lamp.room);
    }
    let ease = if is_cut { 1.0 } else { 1.0 - (-EASING * time.delta_secs()).exp() };
    lamp.shelter = lamp.shelter.lerp(lamp.wanted, ease);

    let share = 1.0.lerp(DIMMED, lamp.shelter);
    // Without a map of the sky, the ambient light stands in for that too.
    let white = sky.map_or(daylight.0 * share, |mut sky| {
        sky.intensity = daylight.0 * share;
        0.0
    });
    let glow = LinearRgba::gray(white) + GLOW * lamp.shelter;
    ambient.brightness = glow.red.max(1.0);
    ambient.color = (glow / ambient.brightness).with_alpha(1.0).into();
    let Some((plot, middle, area)) = lamp.room else { return };
    let pose = plot.and_then(|plot| building.plot(plot)).map(|plot| plot.pose).unwrap_or_default();
    place.translation = place.translation.lerp(pose.transform_point(middle).to_bevy(), ease);
    (light.intensity, light.range) = (1600.0 * area.min(110.0) * lamp.shelter, 3.0 + 1.5 * area.sqrt());
}

fn middle_of(room: &daiku::Room) -> daiku::Vec3 {
    let corners = room.plan(room.foot + (0.9 * (room.top - room.foot)).min(3.2));
    corners.iter().fold(daiku::Vec3::ZERO, |sum, &corner| sum + corner) / corners.len().max(1) as f64
}
