//! A building's rooms, kept in step with it.

use bevy::prelude::*;
use daiku::{RoomChanges, Rooms};

use crate::{Building, BuildingChanged, BuildingReplaced};

/// Put this on a [`Building`] to have its [`Rooms`] follow it. They are up to date from
/// [`DaikuSystems::Sync`](crate::DaikuSystems::Sync) on, and [`RoomsChanged`] says what is new.
#[derive(Component, Debug, Default, Deref)]
pub struct BuildingRooms(Rooms);

/// Some of a building's rooms were added, changed or removed in this frame.
#[derive(Message, Debug, Clone)]
#[non_exhaustive]
pub struct RoomsChanged {
    /// The building, which has [`BuildingRooms`].
    pub building: Entity,
    /// Which rooms.
    pub changes: RoomChanges,
}

pub(crate) fn follow(
    mut changed: MessageReader<BuildingChanged>,
    mut replaced: MessageReader<BuildingReplaced>,
    mut buildings: Query<(Entity, &Building, &mut BuildingRooms)>,
    mut news: MessageWriter<RoomsChanged>,
) {
    let changed: Vec<_> = changed.read().collect();
    let replaced: Vec<_> = replaced.read().map(|message| message.building).collect();
    for (entity, building, mut rooms) in &mut buildings {
        let own: Vec<_> = changed.iter().filter(|it| it.building == entity).map(|it| &it.changes).collect();
        let changes = if rooms.is_added() || replaced.contains(&entity) {
            rooms.0.refresh(building)
        } else if own.is_empty() {
            continue;
        } else {
            rooms.0.catch_up(building, own)
        };
        if changes != RoomChanges::default() {
            news.write(RoomsChanged { building: entity, changes });
        }
    }
}
