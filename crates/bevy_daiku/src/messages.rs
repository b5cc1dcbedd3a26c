//! Requests that go into a building, and the news that comes out.

use bevy::prelude::*;
use daiku::{Changes, Command, Refusal};

use crate::building::{BuildHistory, Building, BuildingLookup, Era, Unpublished};

/// Asks for a change on a player's behalf. It is carried out in [`DaikuSystems::Apply`](crate::DaikuSystems::Apply),
/// and recorded in the player's [`BuildHistory`] if they have one. The answer is a [`BuildingChanged`] or a [`Refused`].
#[derive(Message, Clone)]
pub struct Request {
    player: Entity,
    action: Action,
}

#[derive(Clone)]
enum Action {
    Apply(Box<Command>),
    Undo,
    Redo,
}

impl Request {
    /// Asks to apply a command.
    pub fn apply(player: Entity, command: Command) -> Self {
        Self { player, action: Action::Apply(Box::new(command)) }
    }

    /// Asks to undo the player's last command.
    pub fn undo(player: Entity) -> Self {
        Self { player, action: Action::Undo }
    }

    /// Asks to do again what the player last undid.
    pub fn redo(player: Entity) -> Self {
        Self { player, action: Action::Redo }
    }
}

/// A [`Request`], or a [`Builder`](crate::Builder)'s press, was refused.
#[derive(Message, Debug, Clone)]
#[non_exhaustive]
pub struct Refused {
    /// The building, which is unchanged.
    pub building: Entity,
    /// Who asked.
    pub player: Entity,
    /// Why not.
    pub refusal: Refusal,
}

/// A building changed. There is one of these for every command, however it was given, and every rollback, in order.
#[derive(Message, Clone)]
#[non_exhaustive]
pub struct BuildingChanged {
    /// The building.
    pub building: Entity,
    /// Who did it, if it came from a [`Request`] or a [`Builder`](crate::Builder).
    pub player: Option<Entity>,
    /// What changed, and what a [`Command::Batch`] left out.
    pub changes: Changes,
    /// Whether this is a [`Building::rollback`], for which a game should play no sounds and give no resources. One id
    /// may then be another piece after the change than before it.
    pub is_rollback: bool,
}

/// A building was spawned, or its whole world was replaced. Any [`BuildingChanged`] of the same frame came after that.
#[derive(Message, Debug, Clone, Copy)]
#[non_exhaustive]
pub struct BuildingReplaced {
    /// The building.
    pub building: Entity,
}

pub(crate) fn carry_out(
    mut requests: MessageReader<Request>,
    mut refusals: MessageWriter<Refused>,
    mut buildings: Query<&mut Building>,
    mut histories: Query<&mut BuildHistory>,
    lookup: BuildingLookup,
) {
    for &Request { player, ref action } in requests.read() {
        let found = lookup.of(&[player]).and_then(|home| Some((home, buildings.get_mut(home).ok()?)));
        let Some((home, mut building)) = found else {
            warn!("a `Request` was dropped, because {player} is in no `Building`");
            continue;
        };
        let mut unkept = BuildHistory::default();
        let history = histories.get_mut(player).map_or(&mut unkept, Mut::into_inner);
        let result = match action {
            Action::Apply(command) => building.apply_recorded(history, Command::clone(command)),
            Action::Undo => building.undo(history),
            Action::Redo => building.redo(history),
        };
        if let Err(refusal) = result {
            refusals.write(Refused { building: home, player, refusal });
        } else if let Some(latest) = building.unpublished.last_mut() {
            latest.player = Some(player);
        }
    }
}

/// The world of which the last messages spoke.
#[derive(Component)]
pub(crate) struct Published(Era);

pub(crate) fn publish(
    mut commands: Commands,
    mut buildings: Query<(Entity, &mut Building, Option<&Published>), Changed<Building>>,
    mut histories: Query<&mut BuildHistory>,
    mut changed: MessageWriter<BuildingChanged>,
    mut replaced: MessageWriter<BuildingReplaced>,
) {
    for (entity, mut building, published) in &mut buildings {
        let last = published.map(|published| published.0);
        if last != Some(building.era()) || building.is_added() {
            commands.entity(entity).insert(Published(building.era()));
            replaced.write(BuildingReplaced { building: entity });
            for mut history in histories.iter_mut().filter(|history| last.is_some() && history.era == last) {
                history.clear();
                history.era = None;
            }
        }
        for Unpublished { player, changes, is_rollback } in building.bypass_change_detection().unpublished.drain(..) {
            changed.write(BuildingChanged { building: entity, player, changes, is_rollback });
        }
    }
}
