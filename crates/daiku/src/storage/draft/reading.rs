//! Reading the grid that a draft is in.

use smallvec::SmallVec;

use super::Draft;
use crate::geometry::figures::Kit;
use crate::geometry::nominal;
use crate::grid::{Cell, Grid, Slot};
use crate::id::{OpeningId, PieceId, SceneryId};
use crate::math::Bounds;
use crate::persistent::BoxTree;
use crate::piece::Piece;
use crate::plot::Placement;
use crate::refusal::{Result, require};
use crate::scenery::Scenery;
use crate::settings::Settings;
use crate::storage::built::INDEX_MARGIN;
use crate::storage::openings::{Host, IndexedOpening};
use crate::storage::{Pieces, Record, Strain, View};

/// The pieces that a draft has added, for finding by place. They go into the trees only once a search needs them, and
/// are never taken out, so each that is found must be looked up again.
#[derive(Default)]
pub(super) struct Arrivals {
    pub waiting: SmallVec<[PieceId; 2]>,
    on_grid: BoxTree<PieceId>,
    free: BoxTree<PieceId>,
    pub has_free: bool,
}

impl Draft<'_> {
    /// A vertex's mask and the marks of the notches round it, in the store.
    #[inline]
    pub fn stored_mask_and_notches(&self, vertex: Cell) -> (u32, u32) {
        self.here.reader.borrow_mut().mask_and_notches(vertex)
    }

    /// Whether the store has a notch at any vertex at which a piece has come or gone.
    #[inline]
    pub fn has_met_notches(&self) -> bool {
        self.here.met_notches != 0
    }

    /// Lets searches find a free piece by another box too, since its joints have come to reach there.
    pub fn widen(&self, id: PieceId, bounds: Bounds) {
        let mut arrivals = self.here.arrivals.borrow_mut();
        arrivals.has_free = true;
        arrivals.free.insert(bounds.grown(INDEX_MARGIN), id);
    }

    fn index(&self, arrivals: &mut Arrivals) {
        for (id, piece) in arrivals.waiting.drain(..).filter_map(|id| Some((id, self.piece(id)?))) {
            let nominal = nominal::footed_bounds(piece, &self.kit());
            if piece.site.cell().is_some() {
                // A butt joint adds half a thickness.
                arrivals.on_grid.insert(nominal.grown(self.grid().half + INDEX_MARGIN), id);
            } else {
                arrivals.free.insert(nominal.grown(INDEX_MARGIN), id);
            }
        }
    }

    /// Brings a list of the store's pieces up to date, and adds the draft's own that pass a test.
    fn with_arrivals<'a>(
        &'a self,
        mut pieces: Pieces<'a>,
        test: &impl Fn(&Bounds) -> bool,
        free_only: bool,
    ) -> Pieces<'a> {
        pieces.retain(|(id, piece)| match self.here.pieces.get(id) {
            Some(Some(altered)) if altered.site == piece.site => {
                *piece = altered;
                true
            }
            set => set.is_none(),
        });
        let arrivals = &mut *self.here.arrivals.borrow_mut();
        if arrivals.has_free || !free_only {
            self.index(arrivals);
            let mut add = |&id: &PieceId| pieces.extend(self.piece(id).map(|piece| (id, piece)));
            arrivals.free.each(test, &mut add);
            if !free_only {
                arrivals.on_grid.each(test, &mut add);
            }
            pieces.retain(|(_, piece)| !free_only || piece.site.cell().is_none());
            pieces.sort_unstable_by_key(|&(id, _)| id);
            pieces.dedup_by_key(|&mut (id, _)| id);
        }
        self.charge(|| pieces.len() / 4);
        pieces
    }
}

impl View for Draft<'_> {
    #[inline]
    fn settings(&self) -> &Settings {
        &self.store.settings
    }

    #[inline]
    fn grid(&self) -> &Grid {
        &self.here.grid
    }

    #[inline]
    fn kit(&self) -> Kit<'_> {
        Kit {
            grid: &self.here.grid,
            figures: self.figures.as_ref().unwrap_or(&self.store.figures),
            props: self.props.as_ref().unwrap_or(&self.store.props),
        }
    }

    #[inline]
    fn placement(&self) -> &Placement {
        &self.here.placement
    }

    #[inline]
    fn piece(&self, id: PieceId) -> Option<&Piece> {
        self.here.pieces.get(&id).map_or_else(|| self.stored(id).map(|record| &record.piece), Option::as_ref)
    }

    #[inline]
    fn piece_in(&self, slot: Slot) -> Option<(PieceId, &Piece)> {
        if let Some(&set) = self.here.slots.get(&slot) {
            return set.and_then(|id| Some((id, self.piece(id)?)));
        }
        let Record { id, piece, .. } = self.here.reader.borrow_mut().record(slot)?;
        Some((*id, self.here.pieces.get(id).map_or(Some(piece), Option::as_ref)?))
    }

    #[inline]
    fn mask(&self, vertex: Cell) -> u32 {
        self.here.masks.get(&vertex).map_or_else(|| self.here.reader.borrow_mut().mask(vertex), |&[_, after]| after)
    }

    #[inline]
    fn indexed_opening(&self, id: OpeningId) -> Option<&IndexedOpening> {
        self.here.openings.get(&id).map_or_else(|| self.here.base.indexed_opening(id), Option::as_ref)
    }

    #[inline]
    fn hosted(&self, host: Host) -> &[OpeningId] {
        match (self.here.hosted.get(&host), host) {
            (Some(ids), _) => ids,
            (None, Host::Slot(slot)) => self.here.reader.borrow_mut().hosted(slot),
            (None, Host::Piece(_)) => self.here.base.hosted(host),
        }
    }

    #[inline]
    fn strain(&self, id: PieceId) -> Option<Strain> {
        self.strains.get(&id).map_or_else(|| self.here.base.strain(id), |&set| set)
    }

    fn scenery(&self, id: SceneryId) -> Option<&Scenery> {
        self.scenery.get(&id).map_or_else(|| self.here.base.scenery(id), Option::as_ref)
    }

    #[inline]
    fn may_have_free_pieces(&self) -> bool {
        self.here.base.may_have_free_pieces() || self.here.arrivals.borrow().has_free
    }

    fn free_pieces_where(&self, test: &impl Fn(&Bounds) -> bool) -> Pieces<'_> {
        self.with_arrivals(self.here.base.free_pieces_where(test), test, true)
    }

    fn pieces_where(&self, test: &impl Fn(&Bounds) -> bool) -> Pieces<'_> {
        self.with_arrivals(self.here.base.pieces_where(test), test, false)
    }

    fn each_piece_where(&self, test: &impl Fn(&Bounds) -> bool, visit: &mut impl FnMut(PieceId, &Piece)) {
        self.here.base.each_piece_where(test, &mut |id, stored| {
            if let Some(piece) = self.here.pieces.get(&id).map_or(Some(stored), Option::as_ref) {
                visit(id, piece);
            }
        });
        let arrivals = &mut *self.here.arrivals.borrow_mut();
        self.index(arrivals);
        for tree in [&arrivals.free, &arrivals.on_grid] {
            tree.each(test, |&id| {
                if let Some(piece) = self.piece(id) {
                    visit(id, piece);
                }
            });
        }
    }

    fn scenery_near(&self, bounds: Bounds) -> SmallVec<[(SceneryId, &Scenery); 4]> {
        let mut ids: SmallVec<[_; 4]> = self.here.base.scenery_near(bounds).into_iter().map(|(id, _)| id).collect();
        self.scenery_tree.each(|other| other.meets(&bounds), |&id| ids.push(id));
        ids.sort_unstable();
        ids.dedup();
        ids.into_iter().filter_map(|id| Some((id, self.scenery(id)?))).collect()
    }

    #[inline]
    fn has_scenery(&self) -> bool {
        self.here.base.has_scenery() || !self.scenery.entries.is_empty()
    }

    #[inline]
    fn charge(&self, work: impl FnOnce() -> usize) {
        if self.budget.is_some() {
            self.work.set(self.work.get().saturating_add(work() as u64));
        }
    }

    #[inline]
    fn check_budget(&self) -> Result<()> {
        if let Some(budget) = self.budget {
            require!(self.work.get() <= budget, TooLarge, "the command takes more work than the budget of {budget}");
        }
        Ok(())
    }
}
