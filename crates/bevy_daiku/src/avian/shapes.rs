//! The colliders that a piece, an item of scenery or the ground should have.

use std::{
    collections::BTreeMap,
    sync::{Arc, OnceLock},
};

use avian3d::prelude::Collider;
use bevy::{platform::collections::HashMap, prelude::*};
use daiku::{HeightField, OpeningId, PieceId, Pose, SceneryId, Target};

use crate::{
    ToBevy,
    plots::Mover,
    stale::SceneryShape,
    terrain::{self, Tile},
};

/// A shape that can be compared, and Avian's collider for it, which is slow to make and so is made when first needed.
pub(super) struct LazyCollider {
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
pub(super) struct Wanted {
    pub(super) opening: Option<OpeningId>,
    /// What it moves with, if that is a kinematic body. Its pose is then in that one's space.
    pub(super) mover: Option<Mover>,
    pub(super) pose: Pose,
    pub(super) shape: Arc<LazyCollider>,
}

impl LazyCollider {
    fn new(source: Source) -> Arc<Self> {
        Arc::new(Self { source, collider: OnceLock::new() })
    }

    pub(super) fn is_same(&self, other: &Self) -> bool {
        std::ptr::eq(self, other) || self.source == other.source
    }

    /// `None` if it has nothing to collide with.
    pub(super) fn get(&self) -> Option<Collider> {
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

/// The shapes that are worth keeping from one target, or one frame, to the next.
#[derive(Default)]
pub(super) struct Shapes {
    /// The pieces' bodies so far in this frame, by their geometry's key.
    bodies: HashMap<u64, Arc<LazyCollider>>,
    /// The tiles of each large height field, with the heights that they were made from.
    terrain: HashMap<SceneryId, (HeightField, BTreeMap<Tile, Arc<LazyCollider>>)>,
}

impl Shapes {
    pub(super) fn end_frame(&mut self) {
        self.bodies = HashMap::new();
    }

    /// A target's colliders. One that is gone has none.
    pub(super) fn wanted(&mut self, world: &daiku::World, target: Target) -> Vec<Wanted> {
        let wanted = match target {
            Target::Piece(id) => self.of_piece(world, id),
            Target::Scenery(id) => self.of_scenery(world, id),
            Target::Ground => world.settings().ground.map(|height| {
                let shape = LazyCollider::new(Source::Ground);
                vec![Wanted { opening: None, mover: None, pose: Pose::at([0.0, height, 0.0]), shape }]
            }),
            _ => None,
        };
        wanted.unwrap_or_default()
    }

    fn of_piece(&mut self, world: &daiku::World, id: PieceId) -> Option<Vec<Wanted>> {
        let geometry = world.geometry(id)?;
        let vehicle = world.piece(id)?.plot().filter(|&plot| world.plot(plot).is_some_and(|plot| plot.vehicle));
        let mover = vehicle.map(Mover::Plot);
        let pose = if mover.is_some() { geometry.pose_in_plot() } else { geometry.pose() };
        let make_body = || LazyCollider::new(Source::Convex(geometry.colliders()));
        let body = self.bodies.entry(geometry.key()).or_insert_with(make_body).clone();
        let mut wanted = vec![Wanted { opening: None, mover, pose, shape: body }];
        for pane in geometry.panes() {
            let shape = LazyCollider::new(Source::Convex(pane.colliders));
            wanted.push(Wanted { opening: pane.opening, mover, pose, shape });
        }
        Some(wanted)
    }

    fn of_scenery(&mut self, world: &daiku::World, id: SceneryId) -> Option<Vec<Wanted>> {
        let old = self.terrain.remove(&id);
        let scenery = world.scenery(id)?;
        let mover = scenery.carries.then_some(Mover::Scenery(id));
        let pose = if scenery.carries { Pose::IDENTITY } else { scenery.pose };
        let shape_of = |scenery| LazyCollider::new(Source::Scenery(SceneryShape::of(&scenery)));
        let Some(field) = terrain::large_field(scenery) else {
            return Some(vec![Wanted { opening: None, mover, pose, shape: shape_of(scenery.clone()) }]);
        };

        let old = old.filter(|(old, _)| old.differences(field).is_some());
        let changed = Tile::changed(field, old.as_ref().map(|(old, _)| old));
        let mut tiles = old.map(|(_, tiles)| tiles).unwrap_or_default();
        tiles.extend(changed.into_iter().filter_map(|tile| Some((tile, shape_of(tile.scenery(field)?)))));
        let wanted = tiles.iter().map(|(tile, shape)| {
            let pose = Pose { position: pose.transform_point(tile.origin(field)), ..pose };
            Wanted { opening: None, mover, pose, shape: shape.clone() }
        });
        let wanted = wanted.collect();
        self.terrain.insert(id, (field.clone(), tiles));
        Some(wanted)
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
