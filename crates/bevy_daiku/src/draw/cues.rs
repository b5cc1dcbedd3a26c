//! Which effects a frame's changes call for.
//!
//! Commands call for them, and a rollback only cancels them. A client that rolls back and applies its guesses again in
//! every frame should see each piece arrive once, and fall once.

use bevy::platform::collections::{HashMap, HashSet};
use daiku::{Change, Changes, Piece, PieceId, Site};

use crate::BuildingChanged;

/// A piece that a command took away.
pub(super) struct Removal {
    pub(super) id: PieceId,
    /// The piece as it was then.
    pub(super) piece: Piece,
    /// If it collapsed, how many pieces it was from the cause.
    pub(super) distance: Option<u32>,
    /// Which of the frame's commands took it.
    command: usize,
}

/// The pieces that commands placed and removed. One id at two sites is two pieces.
#[derive(Default)]
pub(super) struct Cues {
    placed: HashSet<(PieceId, Site)>,
    removed: HashMap<(PieceId, Site), Removal>,
    /// The sites of the drawn pieces that a rollback took away.
    rolled_back: HashSet<Site>,
}

impl Cues {
    pub(super) fn new(news: &[&BuildingChanged], is_drawn: impl Fn(PieceId, Site) -> bool) -> Self {
        let mut cues = Self::default();
        for (command, message) in news.iter().enumerate() {
            if message.is_rollback {
                cues.add_rollback(&message.changes, &is_drawn);
            } else {
                cues.add_command(command, &message.changes);
            }
        }
        cues
    }

    fn add_command(&mut self, command: usize, changes: &Changes) {
        let distances: HashMap<_, _> = changes.collapsed().iter().map(|it| (it.piece, it.distance)).collect();
        // A piece that is only moved neither falls nor arrives.
        for change in changes.pieces().iter().filter(|change| change.before.is_some() != change.after.is_some()) {
            let id = change.id;
            if let Some(piece) = change.before {
                let distance = distances.get(&id).copied();
                self.removed.insert((id, piece.site), Removal { id, piece, distance, command });
            }
            if let Some(piece) = change.after {
                self.placed.insert((id, piece.site));
            }
        }
    }

    fn add_rollback(&mut self, changes: &Changes, is_drawn: impl Fn(PieceId, Site) -> bool) {
        for change in changes.pieces().iter().filter(|change| changes_site(change)) {
            if let Some(piece) = change.before {
                self.placed.remove(&(change.id, piece.site));
                if is_drawn(change.id, piece.site) {
                    self.rolled_back.insert(piece.site);
                }
            }
            if let Some(piece) = change.after {
                self.removed.remove(&(change.id, piece.site));
            }
        }
    }

    /// Whether a piece that is not drawn yet should be seen to arrive. One that is only built again after a rollback,
    /// under another id, has been seen already.
    pub(super) fn arrives(&self, id: PieceId, site: Site) -> bool {
        self.placed.contains(&(id, site)) && !self.rolled_back.contains(&site)
    }

    /// The removed pieces that are still gone. For each command, those removed outright come first, and then those that
    /// fell, nearest first.
    pub(super) fn removals(&self, world: &daiku::World) -> Vec<&Removal> {
        let is_gone = |removal: &&Removal| world.piece(removal.id).is_none_or(|now| now.site != removal.piece.site);
        let mut removals: Vec<_> = self.removed.values().filter(is_gone).collect();
        removals.sort_unstable_by_key(|removal| (removal.command, removal.distance, removal.id));
        removals
    }
}

/// Whether a piece came or went, and was not only altered.
fn changes_site(change: &Change<PieceId, Piece>) -> bool {
    change.before.map(|piece| piece.site) != change.after.map(|piece| piece.site)
}
