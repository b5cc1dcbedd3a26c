//! Avian colliders that follow the building.

use std::{
    collections::{BTreeMap, BTreeSet},
    sync::{Arc, OnceLock},
};

use avian3d::prelude::{Collider, ContactGraph, Position, RigidBody, Rotation, WakeBody};
use bevy::{platform::collections::HashMap, prelude::*};
use daiku::{OpeningId, Pose, Target};

use crate::{
    Building, BuildingChanged, BuildingReplaced, DaikuSystems, ToBevy,
    stale::{self, SceneryShape},
};

/// Put it on a [`Building`] to give its pieces, glass, doors, scenery and ground static Avian colliders.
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

/// The collider entities of each target. They have no parent, so that taking one out of 100,000 searches no list.
#[derive(Component, Default)]
struct ColliderEntities(HashMap<Target, Vec<Spawned>>);

/// A collider entity, and what it was made from.
struct Spawned {
    entity: Entity,
    pose: Pose,
    shape: Arc<LazyCollider>,
}

/// A shape that can be compared, and Avian's collider for it, which is slow to make and so is made when first needed.
struct LazyCollider {
    source: Source,
    collider: OnceLock<Option<Collider>>,
}

#[derive(PartialEq)]
enum Source {
    Convex(Vec<daiku::Collider>),
    Scenery(SceneryShape),
    Ground,
}

/// A collider that a target should have.
struct Wanted {
    opening: Option<OpeningId>,
    pose: Pose,
    shape: Arc<LazyCollider>,
}

impl LazyCollider {
    fn new(source: Source) -> Arc<Self> {
        Arc::new(Self { source, collider: OnceLock::new() })
    }

    /// `None` if it has nothing to collide with.
    fn get(&self) -> Option<Collider> {
        let make = || match &self.source {
            Source::Convex(colliders) => compound(colliders),
            Source::Scenery(SceneryShape(scenery)) => {
                let vertices = scenery.vertices().iter().map(|vertex| vertex.to_bevy()).collect();
                Collider::try_trimesh(vertices, scenery.triangles().to_vec()).ok()
            }
            Source::Ground => Some(Collider::half_space(Vec3::Y)),
        };
        self.collider.get_or_init(make).clone()
    }
}

impl ColliderEntities {
    fn retire_all(&mut self, commands: &mut Commands) {
        // In order, so that the same commands give Avian the same entities on every run.
        let all: BTreeMap<_, _> = self.0.drain().collect();
        for old in all.into_values().flatten() {
            commands.queue(retire(old.entity));
        }
    }

    /// Gives a target the colliders that it should have, and keeps those that it has already.
    fn update(&mut self, commands: &mut Commands, building: Entity, target: Target, wanted: Vec<Wanted>) {
        let mut old = self.0.remove(&target).unwrap_or_default();
        let mut current = Vec::with_capacity(wanted.len());
        for Wanted { opening, pose, mut shape } in wanted {
            let label = ColliderOfBuilding { building, target, opening };
            if let Some(index) = old.iter().position(|old| old.shape.source == shape.source) {
                if old[index].pose == pose {
                    commands.entity(old[index].entity).try_insert(label);
                    current.push(old.remove(index));
                    continue;
                }
                // It has only moved, so Avian's collider serves again.
                shape = old[index].shape.clone();
            }
            if let Some(collider) = shape.get() {
                let at = pose.to_bevy();
                let body = (RigidBody::Static, at, Position(at.translation), Rotation(at.rotation));
                current.push(Spawned { entity: commands.spawn((label, body, collider)).id(), pose, shape });
            }
        }
        for old in old {
            commands.queue(retire(old.entity));
        }
        if !current.is_empty() {
            self.0.insert(target, current);
        }
    }
}

pub(crate) fn plugin(app: &mut App) {
    app.register_type::<AvianColliders>()
        .register_type::<ColliderOfBuilding>()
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
        for BuildingChanged { changes, .. } in changed.iter().filter(|message| message.building == entity) {
            targets.extend(stale::colliding_pieces(changes, building).into_iter().map(Target::Piece));
            targets.extend(changes.scenery().iter().map(|change| Target::Scenery(change.id)));
        }

        let mut shared = HashMap::new();
        for target in targets {
            let wanted = wanted(building, target, &mut shared).unwrap_or_default();
            colliders.update(&mut commands, entity, target, wanted);
        }
    }
}

/// A target's colliders, unless it is gone. `shared` holds the pieces' bodies so far, by their geometry's key.
fn wanted(world: &daiku::World, target: Target, shared: &mut HashMap<u64, Arc<LazyCollider>>) -> Option<Vec<Wanted>> {
    match target {
        Target::Piece(id) => {
            let geometry = world.geometry(id)?;
            let pose = geometry.pose();
            let make_body = || LazyCollider::new(Source::Convex(geometry.colliders()));
            let body = shared.entry(geometry.key()).or_insert_with(make_body).clone();
            let mut wanted = vec![Wanted { opening: None, pose, shape: body }];
            for pane in geometry.panes() {
                let shape = LazyCollider::new(Source::Convex(pane.colliders));
                wanted.push(Wanted { opening: pane.opening, pose, shape });
            }
            Some(wanted)
        }
        Target::Scenery(id) => {
            let scenery = world.scenery(id)?;
            let shape = LazyCollider::new(Source::Scenery(SceneryShape::of(scenery)));
            Some(vec![Wanted { opening: None, pose: scenery.pose, shape }])
        }
        Target::Ground => {
            let pose = Pose::at([0.0, world.settings().ground?, 0.0]);
            Some(vec![Wanted { opening: None, pose, shape: LazyCollider::new(Source::Ground) }])
        }
        _ => None,
    }
}

fn compound(colliders: &[daiku::Collider]) -> Option<Collider> {
    let convert = |collider: &daiku::Collider| match *collider {
        daiku::Collider::Box { center, half: [x, y, z], rotation } => {
            Some((Vec3::from(center), Quat::from_array(rotation), Collider::cuboid(2.0 * x, 2.0 * y, 2.0 * z)))
        }
        daiku::Collider::Hull(ref points) => {
            let hull = Collider::convex_hull(points.iter().copied().map(Vec3::from).collect())?;
            Some((Vec3::ZERO, Quat::IDENTITY, hull))
        }
    };
    let parts: Vec<_> = colliders.iter().filter_map(convert).collect();
    (!parts.is_empty()).then(|| Collider::compound(parts))
}
