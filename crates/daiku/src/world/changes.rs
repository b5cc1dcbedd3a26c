//! What a command did, or would do.

use serde::{Deserialize, Serialize};
use smallvec::SmallVec;

use super::{Command, Patch};
use crate::id::{OpeningId, PieceId, SceneryId};
use crate::opening::PlacedOpening;
use crate::piece::Piece;
use crate::scenery::Scenery;

/// One thing before and after a command.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Change<Id, T> {
    /// Which thing.
    pub id: Id,
    /// How it was, unless it is new.
    pub before: Option<T>,
    /// How it is, unless it is gone.
    pub after: Option<T>,
}

/// A piece that fell.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Fallen {
    /// Which piece.
    pub piece: PieceId,
    /// How many pieces away it stood from the support that it lost: 1 if they touched.
    pub distance: u32,
}

/// All that a command changed, in an order that is the same on every machine.
///
/// To keep meshes or colliders in step, drop those of [`removed`](Self::removed), and make those of
/// [`placed`](Self::placed) and [`reshaped`](Self::reshaped) from [`World::geometry`](crate::World::geometry).
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Changes {
    pub(super) pieces: SmallVec<[Change<PieceId, Piece>; 1]>,
    pub(super) openings: Vec<Change<OpeningId, PlacedOpening>>,
    pub(super) scenery: Vec<Change<SceneryId, Scenery>>,
    /// The owners of the pieces that the changed openings are cut in.
    pub(super) hosts: Vec<u64>,
    pub(super) collapsed: Vec<Fallen>,
    pub(super) reshaped: SmallVec<[PieceId; 8]>,
}

impl Changes {
    /// Every piece that was placed, removed or altered. A piece that only got another joint or opening is not here.
    pub fn pieces(&self) -> &[Change<PieceId, Piece>] {
        &self.pieces
    }

    /// Every opening that was cut, removed or altered.
    pub fn openings(&self) -> &[Change<OpeningId, PlacedOpening>] {
        &self.openings
    }

    /// Every item of scenery that was added, removed or moved.
    pub fn scenery(&self) -> &[Change<SceneryId, Scenery>] {
        &self.scenery
    }

    /// The new pieces.
    pub fn placed(&self) -> impl Iterator<Item = PieceId> + '_ {
        self.pieces.iter().filter(|change| change.before.is_none()).map(|change| change.id)
    }

    /// The pieces that are gone, those that fell included.
    pub fn removed(&self) -> impl Iterator<Item = PieceId> + '_ {
        self.pieces.iter().filter(|change| change.after.is_none()).map(|change| change.id)
    }

    /// The new openings.
    pub fn cut(&self) -> impl Iterator<Item = OpeningId> + '_ {
        self.openings.iter().filter(|change| change.before.is_none()).map(|change| change.id)
    }

    /// The pieces that fell, nearest first.
    pub fn collapsed(&self) -> &[Fallen] {
        &self.collapsed
    }

    /// The pieces that stood before and stand still, but with other geometry: a joint, opening, edit, fill or door.
    pub fn reshaped(&self) -> &[PieceId] {
        &self.reshaped
    }

    /// The owner of every piece and opening that was made, altered or lost, and of the pieces that each such opening
    /// is cut in, with repeats. A server can refuse a command that touches what is not its player's.
    ///
    /// A neighbour that only got another joint is not counted. Scenery has no owner.
    pub fn owners(&self) -> impl Iterator<Item = u64> + '_ {
        let pieces = self.pieces.iter().flat_map(|change| change.before.iter().chain(&change.after));
        let openings = self.openings.iter().flat_map(|change| change.before.iter().chain(&change.after));
        pieces.map(|piece| piece.owner).chain(openings.map(|opening| opening.owner)).chain(self.hosts.iter().copied())
    }

    /// Whether nothing changed.
    pub fn is_empty(&self) -> bool {
        self.pieces.is_empty() && self.openings.is_empty() && self.scenery.is_empty()
    }

    /// The command that takes all this back, with the same ids.
    pub fn inverse(&self) -> Command {
        fn reversed<Id: Copy, T: Clone>(changes: &[Change<Id, T>]) -> Vec<Change<Id, T>> {
            changes.iter().map(|c| Change { id: c.id, before: c.after.clone(), after: c.before.clone() }).collect()
        }
        let (pieces, openings) = (reversed(&self.pieces), reversed(&self.openings));
        Command::Restore(Patch { pieces, openings, scenery: reversed(&self.scenery) })
    }
}
