//! The course of the village's boat: it lies at the jetty, sails round the bay, and comes back.

use std::f32::consts::{FRAC_PI_2, TAU};

use bevy::prelude::*;
use bevy_daiku::prelude::*;

use super::noise::smooth;

/// The height of the jetty and of the deck, and the z at which the jetty ends, in metres.
pub const DECK: f64 = 1.4;
pub const QUAY: f64 = 27.9;
/// The radius of its course, in metres.
const COURSE: f32 = 22.0;
/// Seconds that it lies at the jetty, and that it is under way.
const MOORED: f32 = 25.0;
const SAILING: f32 = 55.0;

pub fn pose_at(seconds: f32) -> daiku::Pose {
    let round = smooth(MOORED, MOORED + SAILING, seconds % (MOORED + SAILING));
    let swell = (round * (1.0 - round) * 8.0).min(1.0);
    let turn = Quat::from_rotation_y(-TAU * round);
    let rocking =
        Quat::from_euler(EulerRot::XZY, 0.015 * swell * seconds.sin(), 0.03 * swell * (1.3 * seconds).sin(), 0.0);
    let middle = vec3(4.8, DECK as f32, QUAY as f32 + 2.65 + COURSE);
    let heading = turn * Quat::from_rotation_y(-FRAC_PI_2);
    Transform::from_translation(middle - turn * Vec3::Z * COURSE).with_rotation(heading * rocking).to_daiku()
}
