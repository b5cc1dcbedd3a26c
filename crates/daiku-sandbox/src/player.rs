//! The player's body and camera, steered by the controls.

use bevy::prelude::*;
use bevy_daiku::prelude::*;

use crate::input::{Action, Controls, Device};
use crate::scenes::Start;

/// Speeds in metres a second.
const WALK: f32 = 3.0;
const RUN: f32 = 6.5;
const CREEP: f32 = 1.5;
/// How quickly the body turns to where it goes or aims, per second.
const TURN_RATE: f32 = 14.0;
/// Whoever falls this many metres below their start has left the world, and starts again.
const ABYSS: f32 = 300.0;

pub fn plugin(app: &mut App) {
    app.add_message::<Respawn>()
        .add_systems(PreStartup, spawn)
        .add_systems(RunFixedMainLoop, (respawn, walk, turn_camera).chain().in_set(DaikuSystems::Input))
        .add_systems(Update, face_forward.after(DaikuSystems::Interpolate));
}

#[derive(Component)]
#[require(Visibility)]
pub struct Player;

/// Puts the player at a start.
#[derive(Message)]
pub struct Respawn(pub Start);

/// Clicking a stick while pushing it is tiring, so on a pad running and crouching stay on by themselves.
#[derive(Default)]
struct Latches {
    run: bool,
    crouch: bool,
}

fn spawn(mut commands: Commands) {
    let player = commands.spawn((Player, Walker::at(Vec3::ZERO), Gaze::default())).id();
    let mut camera = FollowCamera::new(player);
    // The radius keeps it over the grass.
    (camera.shoulder, camera.radius) = (0.9, 0.34);
    commands.spawn((Camera3d::default(), camera));
}

fn respawn(
    mut messages: MessageReader<Respawn>,
    mut last: Local<Option<Start>>,
    player: Single<(&mut Walker, &mut Transform), With<Player>>,
    camera: Option<Single<&mut FollowCamera>>,
) {
    let (mut walker, mut body) = player.into_inner();
    let fallen = last.filter(|start| body.translation.y < start.feet.y - ABYSS);
    let Some(start) = messages.read().last().map(|message| message.0).or(fallen) else { return };
    *last = Some(start);
    let mut settings = WalkerSettings::default();
    settings.comfort = start.comfort;
    match daiku::Walker::new(start.feet.to_daiku(), settings) {
        Ok(fresh) => *walker = fresh.into(),
        Err(why) => warn!("the player cannot start there: {why}"),
    }
    *body = Transform::from_translation(start.feet).with_rotation(Quat::from_rotation_y(start.yaw.to_radians()));
    if let Some(mut camera) = camera {
        (camera.yaw, camera.pitch, camera.first_person) = (start.yaw, start.pitch, start.first_person);
    }
}

fn walk(
    controls: Res<Controls>,
    camera: Single<&FollowCamera>,
    player: Single<(&Walker, &mut WalkInput)>,
    mut latches: Local<Latches>,
) {
    let (walker, mut input) = player.into_inner();
    if controls.device == Device::Pad {
        latches.run = (latches.run || controls.pressed(Action::Run)) && controls.walk != Vec2::ZERO;
        latches.crouch ^= controls.pressed(Action::Crouch);
    } else {
        *latches = Latches { run: controls.held(Action::Run), crouch: controls.held(Action::Crouch) };
    }
    let speed = match (walker.is_crouching(), latches.run) {
        (true, _) => CREEP,
        (false, true) => RUN,
        (false, false) => WALK,
    };
    input.velocity = camera.heading(controls.walk) * speed;
    input.crouch = latches.crouch;
    input.jump |= controls.pressed(Action::Jump);
}

fn turn_camera(controls: Res<Controls>, camera: Single<(&mut FollowCamera, &mut LookInput)>) {
    let (mut camera, mut input) = camera.into_inner();
    input.turn += controls.turn;
    input.zoom += controls.zoom;
    camera.first_person ^= controls.pressed(Action::View);
}

fn face_forward(
    time: Res<Time>,
    player: Single<(&WalkInput, &Gaze, &BuildTools, &mut Transform)>,
    controls: Res<Controls>,
) {
    let (input, gaze, tools, mut body) = player.into_inner();
    let working = tools.tool() != Tool::Hand || controls.held(Action::Use);
    let ahead = if working { gaze.look } else { input.velocity };
    if ahead.xz().length() > 0.01 {
        let wanted = Quat::from_rotation_y(f32::atan2(-ahead.x, -ahead.z));
        body.rotation.smooth_nudge(&wanted, TURN_RATE, time.delta_secs());
    }
}
