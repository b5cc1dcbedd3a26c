//! The last few moves of each mover: a plot, or scenery that carries.
//!
//! A walker needs them to be pushed by what has moved since its last tick. They are no part of a save or a digest.

use std::collections::VecDeque;
use std::sync::atomic::{AtomicU64, Ordering};

use crate::math::{Bounds, Pose};
use crate::persistent::{BoxTree, IdMap, Shared};

/// A move of more than this, in metres, is a leap: it takes riders along, and strikes nobody on the way.
pub(crate) const LEAP: f64 = 100.0;
/// How many moves of each mover are kept.
const KEPT: usize = 16;

/// When a move was made. All worlds draw on one counter, so a move that follows a load or a rollback is still later than
/// any that a walker has seen. Only their order within one world is used, which the commands alone decide.
#[derive(Clone, Copy, Debug, Default, PartialEq, PartialOrd)]
pub(crate) struct Stamp(u64);

impl Stamp {
    fn next() -> Self {
        static LAST: AtomicU64 = AtomicU64::new(0);
        Self(LAST.fetch_add(1, Ordering::Relaxed) + 1)
    }
}

#[derive(Clone)]
struct Move {
    stamp: Stamp,
    from: Pose,
    /// A box round all that the mover passed through.
    swept: Bounds,
}

/// One mover's moves, oldest first.
type Trail = VecDeque<Move>;

fn swept(trail: &Trail) -> Bounds {
    trail.iter().fold(Bounds::EMPTY, |all, one| all.union(one.swept))
}

#[derive(Clone, Default)]
pub(crate) struct Motions {
    latest: Stamp,
    /// By the mover's id.
    trails: IdMap<Shared<Trail>>,
    tree: BoxTree<u64>,
}

impl Motions {
    #[inline]
    pub fn latest(&self) -> Stamp {
        self.latest
    }

    /// The poses that a mover has left since a stamp, oldest first.
    pub fn poses_left(&self, mover: u64, since: Stamp) -> impl Iterator<Item = Pose> {
        let moves = self.trails.get(mover).into_iter().flat_map(|trail| trail.iter());
        moves.filter(move |one| one.stamp > since).map(|one| one.from)
    }

    /// The movers that may have passed through a box since a stamp, in no fixed order.
    pub fn each_near(&self, bounds: Bounds, since: Stamp, mut visit: impl FnMut(u64)) {
        self.tree.each(
            |other| other.meets(&bounds),
            |&mover| {
                let is_near = |one: &Move| one.stamp > since && one.swept.meets(&bounds);
                if self.trails.get(mover).is_some_and(|trail| trail.iter().any(is_near)) {
                    visit(mover);
                }
            },
        );
    }

    /// Notes a move of what lies within `local` in its own space.
    pub(super) fn record(&mut self, mover: u64, [from, to]: [Pose; 2], local: Bounds) {
        if from == to {
            return;
        }
        let mut trail = self.take(mover).unwrap_or_default();
        if (to.position - from.position).length() > LEAP {
            return;
        }
        // A turning point leaves the straight way by the sagitta of its arc.
        let radius = local.lo.map(f64::abs).max(local.hi.map(f64::abs)).length();
        let sagitta = radius * (1.0 - from.cosine_to(&to).abs());
        let moved_through = local.placed(&from.axes()).union(local.placed(&to.axes())).grown(sagitta);

        self.latest = Stamp::next();
        let moves = Shared::make_mut(&mut trail);
        if moves.len() == KEPT {
            moves.pop_front();
        }
        moves.push_back(Move { stamp: self.latest, from, swept: moved_through });
        self.tree.insert(swept(&trail), mover);
        self.trails.insert(mover, trail);
    }

    pub(super) fn forget(&mut self, mover: u64) {
        self.take(mover);
    }

    fn take(&mut self, mover: u64) -> Option<Shared<Trail>> {
        let trail = self.trails.remove(mover)?;
        self.tree.remove(swept(&trail), |&other| other == mover);
        Some(trail)
    }
}
