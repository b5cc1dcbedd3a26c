//! An entity for each plot, and transforms that follow what moves.

use bevy::{platform::collections::HashMap, prelude::*};
use daiku::{PlotId, Pose, SceneryId};

use crate::{
    building::Building,
    convert::ToBevy,
    messages::{BuildingChanged, BuildingReplaced},
};

/// On the entity of a [`Plot`](daiku::Plot): a child of its [`Building`], whose `Transform` follows the plot's pose.
///
/// The plot's meshes are its children, so moving it meshes nothing again. A game can add its own, such as a hull. It is
/// despawned with them when the plot goes, or the world is replaced. Move the plot by a command, not by this transform.
#[derive(Component, Debug, Clone, Copy, Reflect)]
#[reflect(opaque, Component, Debug, Clone)]
#[non_exhaustive]
pub struct PlotOfBuilding {
    /// The building.
    pub building: Entity,
    /// The plot.
    pub plot: PlotId,
}

/// On a [`Building`]: the entity of each of its plots. A new plot has one from the end of its frame.
#[derive(Component, Debug, Default)]
pub struct PlotEntities(HashMap<PlotId, Entity>);

impl PlotEntities {
    /// The entity of a plot.
    pub fn get(&self, plot: PlotId) -> Option<Entity> {
        self.0.get(&plot).copied()
    }
}

/// Something with a pose that a command can change.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) enum Mover {
    Plot(PlotId),
    Scenery(SceneryId),
}

impl Mover {
    pub(crate) fn pose(self, world: &daiku::World) -> Option<Pose> {
        match self {
            Self::Plot(id) => world.plot(id).map(|plot| plot.pose),
            Self::Scenery(id) => world.scenery(id).map(|scenery| scenery.pose),
        }
    }
}

/// Keeps an entity's transform with a mover. One that is moved in a fixed step is drawn between its last two poses, as
/// the walkers on it are.
#[derive(Component)]
pub(crate) struct Follows {
    building: Entity,
    mover: Mover,
    /// Its poses at the last two fixed steps.
    stride: [Pose; 2],
    /// Whether the transform shows the second, and they are equal.
    is_at_rest: bool,
}

impl Follows {
    pub(crate) fn new(building: Entity, mover: Mover, pose: Pose) -> (Self, Transform) {
        (Self { building, mover, stride: [pose; 2], is_at_rest: true }, pose.to_bevy())
    }

    /// Its mover's pose, unless that cannot have changed.
    fn news(&self, buildings: &Query<Ref<Building>>) -> Option<Pose> {
        let building = buildings.get(self.building).ok().filter(|it| it.is_changed() || !self.is_at_rest)?;
        self.mover.pose(&building)
    }
}

pub(crate) fn note_poses(mut followers: Query<&mut Follows>, buildings: Query<Ref<Building>>) {
    for mut follower in &mut followers {
        if let Some(pose) = follower.news(&buildings) {
            follower.is_at_rest &= pose == follower.stride[1];
            follower.stride = [follower.stride[1], pose];
        }
    }
}

pub(crate) fn interpolate(
    time: Res<Time<Fixed>>,
    mut followers: Query<(&mut Follows, &mut Transform)>,
    buildings: Query<Ref<Building>>,
) {
    for (mut follower, mut transform) in &mut followers {
        let Some(pose) = follower.news(&buildings) else { continue };
        if pose != follower.stride[1] {
            // It was moved outside the fixed step.
            follower.stride = [pose; 2];
        }
        follower.is_at_rest = follower.stride[0] == pose;
        let [from, to] = follower.stride.map(Pose::to_bevy);
        let share = time.overstep_fraction();
        let between = || {
            Transform::from_translation(from.translation.lerp(to.translation, share))
                .with_rotation(from.rotation.slerp(to.rotation, share))
        };
        transform.set_if_neq(if follower.is_at_rest { to } else { between() });
    }
}

pub(crate) fn spawn_new(
    mut commands: Commands,
    mut changed: MessageReader<BuildingChanged>,
    mut replaced: MessageReader<BuildingReplaced>,
    mut buildings: Query<(&Building, &mut PlotEntities)>,
) {
    let mut wanted = Vec::new();
    for &BuildingReplaced { building: home } in replaced.read() {
        let Ok((building, mut entities)) = buildings.get_mut(home) else { continue };
        entities.despawn_all(&mut commands);
        wanted.extend(building.plots().map(|(id, _)| (home, id)));
    }
    for message in changed.read() {
        wanted.extend(message.changes.plots().iter().map(|change| (message.building, change.id)));
    }
    for (home, id) in wanted {
        let Ok((building, mut entities)) = buildings.get_mut(home) else { continue };
        let Some(plot) = building.plot(id).filter(|_| entities.get(id).is_none()) else { continue };
        let entity = commands.spawn((
            Name::new("Plot"),
            Follows::new(home, Mover::Plot(id), plot.pose),
            ChildOf(home),
            #[cfg(feature = "render")]
            Visibility::default(),
            PlotOfBuilding { building: home, plot: id },
        ));
        entities.0.insert(id, entity.id());
    }
}

/// It runs after drawing, which may still make debris of a plot's pieces.
pub(crate) fn despawn_gone(
    mut commands: Commands,
    mut changed: MessageReader<BuildingChanged>,
    mut buildings: Query<(&Building, &mut PlotEntities)>,
) {
    for message in changed.read() {
        let Ok((building, mut entities)) = buildings.get_mut(message.building) else { continue };
        for change in message.changes.plots().iter().filter(|change| building.plot(change.id).is_none()) {
            if let Some(entity) = entities.0.remove(&change.id) {
                commands.entity(entity).try_despawn();
            }
        }
    }
}

pub(crate) fn clear(removed: On<Remove, Building>, mut commands: Commands, mut buildings: Query<&mut PlotEntities>) {
    if let Ok(mut entities) = buildings.get_mut(removed.entity) {
        entities.despawn_all(&mut commands);
    }
}

impl PlotEntities {
    fn despawn_all(&mut self, commands: &mut Commands) {
        // In order, so that the same commands give the same entities on every run.
        let all: std::collections::BTreeMap<_, _> = self.0.drain().collect();
        for entity in all.into_values() {
            commands.entity(entity).try_despawn();
        }
    }
}
