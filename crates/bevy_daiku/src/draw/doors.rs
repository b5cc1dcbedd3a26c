//! Doors that swing. The world opens and shuts them at once; only the picture takes time.

use std::f32::consts::FRAC_PI_2;

use bevy::prelude::*;

/// Seconds for a full swing. Much more, and a walker passes through a door that still looks shut.
const SWING: f32 = 0.3;

#[derive(Clone, Copy, PartialEq)]
pub(super) struct HingeLine {
    pub(super) pivot: Vec3,
    pub(super) axis: Vec3,
    pub(super) open: bool,
}

#[derive(Component, Clone, Copy)]
pub(super) struct DoorLeaf {
    pub(super) shut: Transform,
    pub(super) hinge: HingeLine,
}

impl DoorLeaf {
    pub(super) fn at_rest(&self) -> Ajar {
        Ajar { share: f32::from(self.hinge.open), axis: self.hinge.axis }
    }
}

#[derive(Component)]
pub(super) struct Ajar {
    /// How far a door is drawn open, from 0 to 1.
    share: f32,
    /// The axis about which it last opened. One that was swung back must shut from there.
    axis: Vec3,
}

/// Marks the doors that are on their way, so that the others cost nothing.
#[derive(Component)]
pub(super) struct Swinging;

pub(super) fn swing(
    mut commands: Commands,
    time: Res<Time>,
    mut doors: Query<(Entity, &DoorLeaf, &mut Ajar, &mut Transform), With<Swinging>>,
) {
    let most = time.delta_secs() / SWING;
    for (entity, door, mut ajar, mut transform) in &mut doors {
        let goal = door.at_rest().share;
        if door.hinge.open {
            ajar.axis = door.hinge.axis;
        }
        if (goal - ajar.share).abs() <= most {
            ajar.share = goal;
            commands.entity(entity).remove::<Swinging>();
        } else {
            ajar.share += most.copysign(goal - ajar.share);
        }
        let angle = FRAC_PI_2 * EaseFunction::SmoothStep.sample_clamped(ajar.share);
        *transform = door.shut;
        transform.rotate_around(door.hinge.pivot, Quat::from_axis_angle(ajar.axis, angle));
    }
}
