//! Avian colliders that follow the building.

mod shapes;
mod vehicles;

use std::{
    collections::{BTreeMap, BTreeSet},
    sync::Arc,
};

use avian3d::prelude::{ContactGraph, Position, RigidBody, Rotation, WakeBody};
use bevy::{platform::collections::HashMap, prelude::*};
use daiku::{OpeningId, Pose, Target};

use crate::{Building, BuildingChanged, BuildingReplaced, DaikuSystems, ToBevy, plots::Mover, stale};
use shapes::{LazyCollider, Shapes, Wanted};
use vehicles::Vehicles;

/// Put it on a [`Building`] to give its pieces, glass, doors, scenery and ground Avian colliders. They are static,
/// but for those of a vehicle or of scenery that carries, which are the children of one kinematic body.
///
/// The game adds Avian's `PhysicsPlugins` itself.
#[derive(Component, Debug, Default, Clone, Copy, Reflect)]
#[reflect(Component, Debug, Default, Clone)]
#[require(ColliderEntities)]
pub struct AvianColliders;

/// Says what part of a building an Avian collider stands for. Observe its insertion to add friction or layers.
///
/// A collider keeps its entity until its shape or pose changes. This is inserted on it again when its piece, or an
/// opening in that, changes in anything but damage, so that the observer can follow a new material, owner, style or data.
#[derive(Component, Debug, Clone, Copy, Reflect)]
#[reflect(opaque, Component, Debug, Clone)]
#[non_exhaustive]
pub struct ColliderOfBuilding {
    /// The building.
    pub building: Entity,
    /// The piece, the scenery or the ground.
    pub target: Target,
    /// The opening, if this is its glass or its door.
    pub opening: Option<OpeningId>,
}

/// The collider entities of each target. Static ones have no parent, so that taking one out of 100,000 searches no list.
#[derive(Component, Default)]
struct ColliderEntities {
    spawned: HashMap<Target, Vec<Spawned>>,
    shapes: Shapes,
    vehicles: Vehicles,
}

/// A collider entity, and what it was made from.
struct Spawned {
    entity: Entity,
    mover: Option<Mover>,
    pose: Pose,
    shape: Arc<LazyCollider>,
}

impl ColliderEntities {
    fn retire_all(&mut self, commands: &mut Commands) {
        // In order, so that the same commands give Avian the same entities on every run.
        let all: BTreeMap<_, _> = self.spawned.drain().collect();
        for old in all.into_values().flatten() {
            commands.queue(retire(old.entity));
        }
        self.vehicles.despawn_all(commands);
        self.shapes = Shapes::default();
    }

    /// Gives a target the colliders that it should have, and keeps those that it has already.
    fn update(&mut self, commands: &mut Commands, building: Entity, world: &daiku::World, target: Target) {
        let wanted = self.shapes.wanted(world, target);
        let mut old = self.spawned.remove(&target).unwrap_or_default();
        let mut current = Vec::with_capacity(wanted.len());
        for Wanted { opening, mover, pose, mut shape } in wanted {
            let label = ColliderOfBuilding { building, target, opening };
            let unmoved =
                old.iter().position(|old| (old.mover, old.pose) == (mover, pose) && old.shape.is_same(&shape));
            if let Some(index) = unmoved {
                commands.entity(old[index].entity).try_insert(label);
                current.push(old.remove(index));
                continue;
            }
            if let Some(moved) = old.iter().find(|old| old.shape.is_same(&shape)) {
                // Avian's collider serves again.
                shape = moved.shape.clone();
            }
            if let Some(collider) = shape.get() {
                let at = pose.to_bevy();
                let entity = if let Some(mover) = mover {
                    let body = self.vehicles.body(commands, building, world, mover);
                    commands.spawn((label, collider, at, ChildOf(body))).id()
                } else {
                    let body = (RigidBody::Static, at, Position(at.translation), Rotation(at.rotation));
                    commands.spawn((label, body, collider)).id()
                };
                current.push(Spawned { entity, mover, pose, shape });
            }
        }
        for old in old {
            commands.queue(retire(old.entity));
        }
        if !current.is_empty() {
            self.spawned.insert(target, current);
        }
    }
}

pub(crate) fn plugin(app: &mut App) {
    app.register_type::<AvianColliders>()
        .register_type::<ColliderOfBuilding>()
        .add_systems(FixedUpdate, vehicles::drive.in_set(DaikuSystems::Walk))
        .add_systems(PostUpdate, follow.in_set(DaikuSystems::Sync))
        .add_observer(clear);
}

fn clear(
    removed: On<Remove, (AvianColliders, Building)>,
    mut commands: Commands,
    mut buildings: Query<&mut ColliderEntities>,
) {
    if let Ok(mut colliders) = buildings.get_mut(removed.entity) {
        colliders.retire_all(&mut commands);
    }
}

/// Despawns a collider, and wakes what rested on it, which Avian would leave asleep in the air.
fn retire(collider: Entity) -> impl Command {
    move |world: &mut World| {
        let contacts = world.get_resource::<ContactGraph>().into_iter().flat_map(|it| it.contact_edges_with(collider));
        let bodies: Vec<_> = contacts.flat_map(|edge| [edge.body1, edge.body2]).flatten().collect();
        for body in bodies.into_iter().filter(|&body| body != collider) {
            world.commands().queue_silenced(WakeBody(body));
        }
        world.flush();
        _ = world.try_despawn(collider);
    }
}

fn follow(
    mut commands: Commands,
    mut changed: MessageReader<BuildingChanged>,
    mut replaced: MessageReader<BuildingReplaced>,
    mut buildings: Query<(Entity, &Building, Ref<AvianColliders>, &mut ColliderEntities)>,
) {
    let changed: Vec<_> = changed.read().collect();
    let replaced: Vec<_> = replaced.read().map(|message| message.building).collect();
    for (entity, building, marker, mut colliders) in &mut buildings {
        // In order, so that the same commands give Avian the same entities on every run.
        let mut targets = BTreeSet::new();
        if marker.is_added() || replaced.contains(&entity) {
            colliders.retire_all(&mut commands);
            targets.extend(building.pieces().map(|(id, _)| Target::Piece(id)));
            targets.extend(building.all_scenery().map(|(id, _)| Target::Scenery(id)));
            targets.insert(Target::Ground);
        }
        let mut movers = BTreeSet::new();
        for BuildingChanged { changes, .. } in changed.iter().filter(|message| message.building == entity) {
            targets.extend(stale::colliding_pieces(changes, building).into_iter().map(Target::Piece));
            for change in changes.scenery().iter().filter(|change| !stale::is_only_carried_on(change)) {
                targets.insert(Target::Scenery(change.id));
                movers.insert(Mover::Scenery(change.id));
            }
            for change in changes.plots() {
                // A vehicle's colliders go with its body.
                if !change.before.zip(change.after).is_some_and(|(before, after)| before.vehicle && after.vehicle) {
                    targets.extend(building.pieces_of(change.id).map(|(id, _)| Target::Piece(id)));
                    movers.insert(Mover::Plot(change.id));
                }
            }
        }

        for target in targets {
            colliders.update(&mut commands, entity, building, target);
        }
        colliders.shapes.end_frame();
        for mover in movers.into_iter().filter(|mover| mover.pose(building).is_none()) {
            colliders.vehicles.despawn(&mut commands, mover);
        }
    }
}
