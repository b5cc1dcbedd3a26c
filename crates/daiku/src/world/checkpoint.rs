//! Going back, or forward, to exactly how a world was.

use super::World;
use super::changes::{Change, Changes};
use super::plan::is_reshaped;
use crate::id::{OpeningId, SceneryId};
use crate::storage::{Store, View};

/// A world as it was. It shares all that has not changed since, so it is cheap to take, to clone and to keep.
///
/// It has all of a [`World`]'s queries, so a server can judge a shot against what the shooter saw.
///
/// ```
/// use daiku::{Piece, Side, World};
///
/// let mut world = World::default();
/// let (confirmed, digest) = (world.checkpoint(), world.digest());
/// let guess = world.place(Piece::wall([0, 0, 0], Side::NegZ))?;
/// assert!(confirmed.ray([3.0, 2.0, 5.0], [0.0, 0.0, -1.0], 10.0).is_none());
///
/// let changes = world.rollback(&confirmed);
/// assert!(changes.removed().eq([guess]));
/// assert_eq!(world.digest(), digest);
/// # Ok::<(), daiku::Refusal>(())
/// ```
#[derive(Clone, Debug)]
pub struct Checkpoint(World);

impl std::ops::Deref for Checkpoint {
    type Target = World;

    fn deref(&self) -> &World {
        &self.0
    }
}

impl World {
    /// The world as it is now, to query or to [roll back](Self::rollback) to. It takes the same time at any size.
    pub fn checkpoint(&self) -> Checkpoint {
        Checkpoint(self.clone())
    }

    /// Makes the world exactly what it was at a checkpoint, with the same [`digest`](Self::digest) and
    /// [`next_id`](Self::next_id), and gives all that differs, by id. It costs what differs.
    ///
    /// A checkpoint serves any number of times, forward as well as back. Ids that were given out since will be given
    /// out again, so forget them, and take each [`History`](crate::History) back too: cloning one is as cheap as this.
    /// The [`budget`](Self::budget) stays as it is.
    pub fn rollback(&mut self, checkpoint: &Checkpoint) -> Changes {
        let changes = differences(&self.store, &checkpoint.store);
        *self = Self { budget: self.budget, ..checkpoint.0.clone() };
        changes
    }
}

fn differences(before: &Store, after: &Store) -> Changes {
    let mut changes = Changes::default();
    let mut candidates = before.plot.differences(&after.plot);
    for &[old, new] in &candidates {
        let Some(id) = old.or(new).map(|record| record.id) else { continue };
        changes.pieces.extend(Change::between(id, old.map(|old| &old.piece), new.map(|new| &new.piece)));
    }
    before.plot.openings().differences(after.plot.openings(), |id, old, new| {
        let [old_opening, new_opening] = [old, new].map(|state| state.map(|indexed| &indexed.opening));
        let Some(change) = Change::between(OpeningId(id), old_opening, new_opening) else { return };
        changes.openings.push(change);
        // A piece may have the same body, and another opening behind it.
        for (id, _) in old.into_iter().flat_map(|old| before.pieces_cut_by(old)) {
            candidates.push([before, after].map(|store| store.plot.record(id)));
        }
    });
    before.scenery.items().differences(after.scenery.items(), |id, old, new| {
        changes.scenery.extend(Change::between(SceneryId(id), old, new));
    });
    let is_same_grid = before.grid() == after.grid();
    for pair in candidates {
        if let [Some(old), Some(new)] = pair
            && (!is_same_grid || is_reshaped(before, old, after, &new.piece, &new.body.recipe))
        {
            changes.reshaped.push(old.id);
        }
    }
    changes.finish(before, after, after.next_id);
    changes
}
