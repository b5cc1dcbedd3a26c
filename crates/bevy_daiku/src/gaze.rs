//! Where a player looks, and from where.

use bevy::prelude::*;
use daiku::Hit;

use crate::{building::Building, convert::ToDaiku, walker::Walker};

/// The ray under a player's crosshair. A [`FollowCamera`](crate::FollowCamera) sets it; without one, the game does.
#[derive(Component, Debug, Clone, Copy, PartialEq, Reflect)]
#[reflect(Component, Debug, Default, Clone, PartialEq)]
#[type_path = "bevy_daiku::builder"] // Saved scenes know it by this path.
#[non_exhaustive]
pub struct Gaze {
    /// Where the ray starts.
    pub eye: Vec3,
    /// Which way it goes.
    pub look: Vec3,
}

impl Gaze {
    /// A gaze from `eye` along `look`.
    pub fn new(eye: Vec3, look: Vec3) -> Self {
        Self { eye, look }
    }

    /// What is under the crosshair, within `max` metres of the eye.
    pub fn ray(&self, building: &Building, max: f32) -> Option<Hit> {
        building.ray(self.eye.to_daiku(), self.look.to_daiku(), max.into())
    }
}

impl Default for Gaze {
    fn default() -> Self {
        Self::new(Vec3::ZERO, Vec3::NEG_Z)
    }
}

pub(crate) fn feet(transform: &Transform, walker: Option<&Walker>) -> daiku::Vec3 {
    walker.map_or(transform.translation.to_daiku(), |walker| walker.feet())
}
