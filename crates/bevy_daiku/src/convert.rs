//! Daiku's vectors and poses, to and from Bevy's.

use bevy::{math::DQuat, prelude::*};

/// Converts one of Daiku's values, which are `f64`, to Bevy's.
pub trait ToBevy {
    /// Bevy's type for the same thing.
    type Output;
    /// The same value as Bevy's type.
    fn to_bevy(self) -> Self::Output;
}

/// Converts one of Bevy's values to Daiku's.
pub trait ToDaiku {
    /// Daiku's type for the same thing.
    type Output;
    /// The same value as Daiku's type. A transform's scale is dropped.
    fn to_daiku(self) -> Self::Output;
}

impl ToBevy for daiku::Vec3 {
    type Output = Vec3;
    fn to_bevy(self) -> Vec3 {
        Vec3::from(self.to_f32())
    }
}

impl ToBevy for daiku::Pose {
    type Output = Transform;
    fn to_bevy(self) -> Transform {
        Transform::from_translation(self.position.to_bevy()).with_rotation(DQuat::from_array(self.rotation).as_quat())
    }
}

impl ToDaiku for Vec3 {
    type Output = daiku::Vec3;
    fn to_daiku(self) -> daiku::Vec3 {
        self.to_array().into()
    }
}

impl ToDaiku for Transform {
    type Output = daiku::Pose;
    fn to_daiku(self) -> daiku::Pose {
        daiku::Pose::new(self.translation.to_daiku(), self.rotation.as_dquat().normalize().to_array())
    }
}
