//! What stands after a change, and what falls.

use rustc_hash::FxHashSet;

use super::changes::{Changes, Fallen};
use super::run::Run;
use crate::id::{OpeningId, PieceId};
use crate::piece::Piece;
use crate::refusal::{Refusal, Result};
use crate::rules::{collapse, grounding, strength};
use crate::storage::{BROKEN, View};

/// What a change does to the pieces round it.
#[derive(Default)]
pub(super) struct Aftermath {
    pub falling: FxHashSet<PieceId>,
    /// Pieces that stand, with more strain or less. A fall may have come through them.
    strained: FxHashSet<PieceId>,
}

impl Run<'_> {
    /// Finds what cannot stand, given the seeds of [`strength::settle`], and gives the rest their strains. With
    /// `one_stands`, some seed is known to have a way to the ground.
    fn weigh(&mut self, seeds: &[PieceId], one_stands: bool) -> Result<Aftermath> {
        let mut aftermath = Aftermath::default();
        if self.draft.store.has_strength {
            for (id, strain) in strength::settle(&self.draft, seeds)? {
                if strain == BROKEN { &mut aftermath.falling } else { &mut aftermath.strained }.insert(id);
                self.draft.set_strain(id, Some(strain));
            }
        } else if self.draft.settings().support {
            aftermath.falling = collapse::unheld(&self.draft, seeds, one_stands)?;
        }
        Ok(aftermath)
    }

    /// As [`weigh`](Self::weigh), for pieces of any grids.
    pub fn weigh_anywhere(&mut self, seeds: Vec<PieceId>) -> Result<Aftermath> {
        let mut all = Aftermath::default();
        self.in_each_home(seeds, |run, seeds| {
            let Aftermath { falling, strained } = run.weigh(seeds, false)?;
            all.falling.extend(falling);
            all.strained.extend(strained);
            Ok(())
        })?;
        Ok(all)
    }

    /// Which of some falling pieces, in any grids, have no way to the ground at all. The others are too weak.
    pub fn unsupported_among(&mut self, falling: &FxHashSet<PieceId>) -> Result<FxHashSet<PieceId>> {
        if !self.draft.store.has_strength {
            return Ok(falling.clone());
        }
        let mut ids: Vec<PieceId> = falling.iter().copied().collect();
        ids.sort_unstable();
        let mut unsupported = FxHashSet::default();
        self.in_each_home(ids, |run, ids| {
            unsupported.extend(collapse::unheld(&run.draft, ids, false)?);
            Ok(())
        })?;
        Ok(unsupported)
    }

    /// Checks that a piece which has just been added stands, unless a batch will see to that.
    #[inline]
    pub fn check_stands(&mut self, id: PieceId, piece: &Piece) -> Result<()> {
        if self.unsettled.is_some() || self.draft.store.has_strength {
            return self.settle_round(&[id], &[], Vec::new());
        }
        let stands = !self.draft.settings().support || grounding::is_held(&self.draft, id, piece);
        if stands { Ok(()) } else { Err(Refusal::Unsupported) }
    }

    /// As [`settle`](Self::settle), where some pieces have arrived too. They must all stand.
    pub fn settle_round(&mut self, arrived: &[PieceId], weakened: &[PieceId], openings: Vec<OpeningId>) -> Result<()> {
        let seeds = [arrived, weakened].concat();
        if self.unsettled.is_some() {
            return self.settle(&seeds, false, openings);
        }
        let mut aftermath = self.weigh(&seeds, false)?;
        let unheld: FxHashSet<PieceId> = arrived.iter().copied().filter(|id| aftermath.falling.contains(id)).collect();
        if !unheld.is_empty() {
            return Err(if self.unsupported_among(&unheld)?.is_empty() {
                Refusal::TooWeak
            } else {
                Refusal::Unsupported
            });
        }
        self.bring_down(weakened, &mut aftermath, openings);
        Ok(())
    }

    /// Brings down those of the weakened that nothing holds, unless a batch will see to that. Then it drops those of
    /// their openings, and of the given ones, that are left with no piece.
    pub fn settle(&mut self, weakened: &[PieceId], one_stands: bool, openings: Vec<OpeningId>) -> Result<()> {
        let mut aftermath = Aftermath::default();
        match &mut self.unsettled {
            Some(unsettled) => unsettled.extend(weakened),
            None => aftermath = self.weigh(weakened, one_stands)?,
        }
        self.bring_down(weakened, &mut aftermath, openings);
        Ok(())
    }

    /// As [`settle`](Self::settle), for pieces of any grids.
    pub fn settle_anywhere(&mut self, weakened: Vec<PieceId>) -> Result<()> {
        self.in_each_home(weakened, |run, weakened| run.settle(weakened, false, Vec::new()))
    }

    /// Those of the pieces that fell which stood before the command and do not stand after it, nearest first.
    #[inline]
    pub fn take_fallen(&mut self, changes: &Changes) -> Vec<Fallen> {
        let mut fallen = std::mem::take(&mut self.fallen);
        // Mostly they were all removed, and in this order, which is quicker to see than to look each one up.
        let mut removed = changes.removed();
        if !fallen.iter().all(|fallen| removed.any(|id| id == fallen.piece)) {
            let removed: FxHashSet<PieceId> = changes.removed().collect();
            fallen.retain(|fallen| removed.contains(&fallen.piece));
        }
        fallen.sort_by_key(|fallen| fallen.distance);
        fallen
    }

    /// Drops what falls in the grid that the draft is in, and takes that out of the aftermath.
    pub fn bring_down(&mut self, weakened: &[PieceId], aftermath: &mut Aftermath, mut openings: Vec<OpeningId>) {
        if !aftermath.falling.is_empty() {
            let order = collapse::nearest_first(&self.draft, weakened, &mut aftermath.falling, &mut aftermath.strained);
            self.draft.reserve(order.len());
            for (piece, distance) in order {
                self.drop_noting_openings(piece, &mut openings);
                self.fallen.push(Fallen { piece, distance });
            }
        }
        openings.sort_unstable();
        openings.dedup();
        for id in openings {
            if self.draft.is_adrift(id) {
                self.draft.set_opening(id, None);
            }
        }
    }
}
