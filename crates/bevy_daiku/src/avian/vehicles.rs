//! Kinematic bodies for vehicles and for scenery that carries, so that what lies on one goes with it.

use std::collections::BTreeMap;

use avian3d::prelude::{
    AngularVelocity, CenterOfMass, LinearVelocity, NoAutoCenterOfMass, Position, RigidBody, Rotation,
};
use bevy::prelude::*;

use crate::{Building, ToBevy, plots::Mover};

/// A body that is further than this from where it should be, in metres, is put there, and strikes nothing on the way.
const LEAP: f32 = 100.0;
/// One that is nearer than this, in metres and radians, is put there. With less, rounding would keep it awake for ever.
const THERE: f32 = 1e-4;

#[derive(Component)]
pub(super) struct Driven {
    building: Entity,
    mover: Mover,
}

/// The bodies of one building.
#[derive(Default)]
pub(super) struct Vehicles(BTreeMap<Mover, Entity>);

impl Vehicles {
    /// The body of a mover, which is spawned when it first has a collider.
    pub(super) fn body(
        &mut self,
        commands: &mut Commands,
        building: Entity,
        world: &daiku::World,
        mover: Mover,
    ) -> Entity {
        *self.0.entry(mover).or_insert_with(|| {
            let at = mover.pose(world).unwrap_or_default().to_bevy();
            // Avian turns a body about its centre of mass.
            let centre = (CenterOfMass(Vec3::ZERO), NoAutoCenterOfMass);
            let body = (RigidBody::Kinematic, at, Position(at.translation), Rotation(at.rotation), centre);
            commands.spawn((Name::new("Vehicle"), Driven { building, mover }, body)).id()
        })
    }

    pub(super) fn despawn(&mut self, commands: &mut Commands, mover: Mover) {
        if let Some(body) = self.0.remove(&mover) {
            commands.entity(body).try_despawn();
        }
    }

    pub(super) fn despawn_all(&mut self, commands: &mut Commands) {
        for body in std::mem::take(&mut self.0).into_values() {
            commands.entity(body).try_despawn();
        }
    }
}

/// Gives each body the velocity that takes it to its mover's pose in this step.
pub(super) fn drive(
    time: Res<Time>,
    mut bodies: Query<(&Driven, &mut Position, &mut Rotation, &mut LinearVelocity, &mut AngularVelocity)>,
    buildings: Query<&Building>,
) {
    for (driven, mut position, mut rotation, mut linear, mut angular) in &mut bodies {
        let Some(goal) = buildings.get(driven.building).ok().and_then(|world| driven.mover.pose(world)) else {
            continue;
        };
        let goal = goal.to_bevy();
        let turn = goal.rotation * rotation.0.inverse();
        let mut way = [goal.translation - position.0, if turn.w < 0.0 { -turn } else { turn }.to_scaled_axis()];
        if way[0].length() > LEAP || way.iter().all(|part| part.length() < THERE) {
            position.set_if_neq(Position(goal.translation));
            rotation.set_if_neq(Rotation(goal.rotation));
            way = [Vec3::ZERO; 2];
        }
        linear.set_if_neq(LinearVelocity(way[0] / time.delta_secs()));
        angular.set_if_neq(AngularVelocity(way[1] / time.delta_secs()));
    }
}
