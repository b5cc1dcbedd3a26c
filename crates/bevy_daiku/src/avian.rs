//! Avian colliders that follow the building.

use std::collections::BTreeSet;

use avian3d::prelude::{Collider, ContactGraph, Position, RigidBody, Rotation, WakeBody};
use bevy::{platform::collections::HashMap, prelude::*};
use daiku::{OpeningId, Target};

use crate::{Building, BuildingChanged, BuildingReplaced, DaikuSystems, ToBevy, messages::altered};

/// Put it on a [`Building`] to give its pieces, glass, doors, scenery and ground static Avian colliders.
///
/// The game adds Avian's `PhysicsPlugins` itself.
#[derive(Component, Debug, Default, Clone, Copy, Reflect)]
#[reflect(Component, Debug, Default, Clone)]
#[require(ColliderEntities)]
pub struct AvianColliders;

/// Says what part of a building an Avian collider stands for. Observe its insertion to add friction or layers.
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

/// The collider entities of each target. They have no parent, so that taking one out of 100,000 searches no list.
#[derive(Component, Default)]
struct ColliderEntities(HashMap<Target, Vec<Entity>>);

pub(crate) fn plugin(app: &mut App) {
    app.register_type::<AvianColliders>()
        .register_type::<ColliderOfBuilding>()
        .add_systems(PostUpdate, follow.in_set(DaikuSystems::Sync))
        .add_observer(clear);
}

fn clear(
    removed: On<Remove, (AvianColliders, Building)>,
    mut commands: Commands,
    mut bodies: Query<&mut ColliderEntities>,
) {
    if let Ok(mut bodies) = bodies.get_mut(removed.entity) {
        for old in bodies.0.drain().flat_map(|(_, entities)| entities) {
            commands.queue(retire(old));
        }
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
    for (entity, building, marker, mut bodies) in &mut buildings {
        // In order, so that the same commands give Avian the same entities on every run.
        let mut stale = BTreeSet::new();
        if marker.is_added() || replaced.contains(&entity) {
            stale.extend(bodies.0.keys().copied());
            stale.extend(building.pieces().map(|(id, _)| Target::Piece(id)));
            stale.extend(building.all_scenery().map(|(id, _)| Target::Scenery(id)));
            stale.insert(Target::Ground);
        }
        for BuildingChanged { changes, .. } in changed.iter().filter(|message| message.building == entity) {
            stale.extend(altered(changes).map(Target::Piece));
            stale.extend(changes.scenery().iter().map(|change| Target::Scenery(change.id)));
        }

        let mut shared = HashMap::new();
        for target in stale {
            bodies.0.remove(&target).into_iter().flatten().for_each(|old| commands.queue(retire(old)));
            let Some((at, shapes)) = shapes(building, target, &mut shared) else { continue };
            let body = (RigidBody::Static, at, Position(at.translation), Rotation(at.rotation));
            let spawned = shapes.into_iter().map(|(opening, collider)| {
                commands.spawn((ColliderOfBuilding { building: entity, target, opening }, body, collider)).id()
            });
            bodies.0.insert(target, spawned.collect());
        }
    }
}

/// Where a target stands, and its colliders there. `shared` holds the bodies made so far, by their geometry's key.
fn shapes(
    world: &daiku::World,
    target: Target,
    shared: &mut HashMap<u64, Option<Collider>>,
) -> Option<(Transform, Vec<(Option<OpeningId>, Collider)>)> {
    match target {
        Target::Piece(id) => {
            let geometry = world.geometry(id)?;
            let body = shared.entry(geometry.key()).or_insert_with(|| compound(geometry.colliders())).clone();
            let panes = geometry.panes().into_iter().filter_map(|pane| Some((pane.opening, compound(pane.colliders)?)));
            Some((geometry.pose().to_bevy(), body.map(|body| (None, body)).into_iter().chain(panes).collect()))
        }
        Target::Scenery(id) => {
            let scenery = world.scenery(id)?;
            let vertices = scenery.vertices().iter().map(|vertex| vertex.to_bevy()).collect();
            let collider = Collider::try_trimesh(vertices, scenery.triangles().to_vec()).ok()?;
            Some((scenery.pose.to_bevy(), vec![(None, collider)]))
        }
        Target::Ground => {
            let at = Transform::from_xyz(0.0, world.settings().ground? as f32, 0.0);
            Some((at, vec![(None, Collider::half_space(Vec3::Y))]))
        }
        _ => None,
    }
}

fn compound(colliders: Vec<daiku::Collider>) -> Option<Collider> {
    let convert = |collider| match collider {
        daiku::Collider::Box { center, half: [x, y, z], rotation } => {
            Some((Vec3::from(center), Quat::from_array(rotation), Collider::cuboid(2.0 * x, 2.0 * y, 2.0 * z)))
        }
        daiku::Collider::Hull(points) => {
            Some((Vec3::ZERO, Quat::IDENTITY, Collider::convex_hull(points.into_iter().map(Vec3::from).collect())?))
        }
    };
    let parts: Vec<_> = colliders.into_iter().filter_map(convert).collect();
    (!parts.is_empty()).then(|| Collider::compound(parts))
}
