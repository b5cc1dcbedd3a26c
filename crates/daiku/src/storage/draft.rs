//! A store as a command would leave it. Commands change a draft, never the store, so a refusal has nothing to undo
//! and a preview needs no `&mut`.

use std::cell::{self, RefCell};

use smallvec::SmallVec;

use super::chunk::Reader;
use super::openings::{Host, Hosted, IndexedOpening};
use super::overlay::Overlay;
use super::plot::INDEX_MARGIN;
use super::{Delta, Pieces, Record, Store, View};
use crate::geometry::nominal;
use crate::grid::{Cell, Grid, Slot};
use crate::id::{OpeningId, PieceId, SceneryId};
use crate::math::Bounds;
use crate::persistent::BoxTree;
use crate::piece::Piece;
use crate::refusal::{Result, require};
use crate::scenery::Scenery;
use crate::settings::Settings;

/// It keeps no rule: whoever changes it sees to those.
pub(crate) struct Draft<'s> {
    pub store: &'s Store,
    pub next_id: u64,
    /// A command reads the same few chunks again and again.
    reader: RefCell<Reader<'s>>,
    pieces: Overlay<PieceId, Option<Piece>, 1>,
    slots: Overlay<Slot, Option<PieceId>, 1>,
    /// Each vertex's mask, before and after.
    masks: Overlay<Cell, [u32; 2], 8>,
    openings: Overlay<OpeningId, Option<IndexedOpening>, 0>,
    hosted: Overlay<Host, Hosted, 0>,
    scenery: Overlay<SceneryId, Option<Scenery>, 0>,
    piece_count: usize,
    opening_count: usize,
    arrivals: RefCell<Arrivals>,
    /// What each change replaced, from the first [`Savepoint`] on.
    journal: Option<Vec<Replaced>>,
    work: cell::Cell<u64>,
    budget: Option<u64>,
}

/// The pieces and scenery that a draft has added, for finding by place. They go into the trees only once a search
/// needs them, and are never taken out, so each that is found must be looked up again.
#[derive(Default)]
struct Arrivals {
    waiting: SmallVec<[PieceId; 2]>,
    on_grid: BoxTree<PieceId>,
    free: BoxTree<PieceId>,
    has_free: bool,
    scenery: BoxTree<SceneryId>,
}

enum Replaced {
    Piece(PieceId, Option<Piece>),
    Opening(OpeningId, Option<IndexedOpening>),
    Scenery(SceneryId, Option<Scenery>),
}

/// A state that a draft can be wound back to.
#[derive(Clone, Copy)]
pub(crate) struct Savepoint {
    journal_length: usize,
    pub next_id: u64,
}

impl<'s> Draft<'s> {
    #[inline]
    pub fn new(store: &'s Store, budget: Option<u64>) -> Self {
        Self {
            store,
            next_id: store.next_id,
            reader: RefCell::new(store.plot.reader()),
            pieces: Overlay::default(),
            slots: Overlay::default(),
            masks: Overlay::default(),
            openings: Overlay::default(),
            hosted: Overlay::default(),
            scenery: Overlay::default(),
            piece_count: store.plot.piece_count(),
            opening_count: store.plot.openings.len(),
            arrivals: RefCell::default(),
            journal: None,
            work: cell::Cell::new(0),
            budget,
        }
    }

    #[inline]
    pub fn new_id(&mut self) -> u64 {
        self.next_id += 1;
        self.next_id - 1
    }

    pub fn piece_count(&self) -> usize {
        self.piece_count
    }

    pub fn opening_count(&self) -> usize {
        self.opening_count
    }

    /// The work that has been charged. It is only counted under a budget.
    pub fn work(&self) -> u64 {
        self.work.get()
    }

    /// A piece as the store has it.
    #[inline]
    pub fn stored(&self, id: PieceId) -> Option<&'s Record> {
        if id.0 < self.store.next_id { self.store.plot.record_through(&mut self.reader.borrow_mut(), id) } else { None }
    }

    /// Makes room for so many more pieces to be set.
    pub fn reserve(&mut self, pieces: usize) {
        self.pieces.reserve(pieces);
        self.slots.reserve(pieces);
        self.masks.reserve(pieces);
    }

    /// Adds a piece whose slot is free.
    #[inline]
    pub fn add_piece(&mut self, id: PieceId, piece: Piece) {
        self.note(|| Replaced::Piece(id, None));
        *self.pieces.entry(id, || None) = Some(piece);
        self.piece_count += 1;
        let arrivals = self.arrivals.get_mut();
        arrivals.waiting.push(id);
        match piece.site.slot() {
            Some(slot) => self.occupy(slot, Some(id)),
            None => arrivals.has_free = true,
        }
    }

    /// Changes a piece that stands, in anything but its site and owner.
    pub fn alter_piece(&mut self, id: PieceId, piece: Piece) {
        let old = self.piece(id).copied();
        self.note(|| Replaced::Piece(id, old));
        *self.pieces.entry(id, || None) = Some(piece);
        if let Some(slot) = piece.site.slot().filter(|slot| slot.axis().is_none()) {
            // An edit moves the ends of a slope, which its neighbours' bevels follow.
            self.occupy(slot, Some(id));
        }
    }

    /// Gives it back, if it stood.
    pub fn drop_piece(&mut self, id: PieceId) -> Option<Piece> {
        let old = *self.piece(id)?;
        self.note(|| Replaced::Piece(id, Some(old)));
        *self.pieces.entry(id, || None) = None;
        self.piece_count -= 1;
        if let Some(slot) = old.site.slot() {
            self.occupy(slot, None);
        }
        Some(old)
    }

    #[inline]
    fn occupy(&mut self, slot: Slot, id: Option<PieceId>) {
        *self.slots.entry(slot, || None) = id;
        let reader = self.reader.get_mut();
        for (vertex, bit) in slot.vertices() {
            let [_, mask] = self.masks.entry(vertex, || [reader.mask(vertex); 2]);
            *mask = *mask & !(1 << bit) | u32::from(id.is_some()) << bit;
        }
    }

    /// Adds, alters or drops an opening.
    pub fn set_opening(&mut self, id: OpeningId, new: Option<IndexedOpening>) {
        let old = self.indexed_opening(id).cloned();
        let stays = matches!((&old, &new), (Some(old), Some(new)) if old.opening.is_placed_as(&new.opening));
        if !stays {
            for &host in old.iter().flat_map(IndexedOpening::hosts) {
                self.hosted_mut(host).retain(|other| *other != id);
            }
            for &host in new.iter().flat_map(IndexedOpening::hosts) {
                let ids = self.hosted_mut(host);
                ids.insert(ids.partition_point(|&other| other < id), id);
            }
        }
        self.opening_count = self.opening_count + usize::from(new.is_some()) - usize::from(old.is_some());
        self.note(|| Replaced::Opening(id, old));
        *self.openings.entry(id, || None) = new;
    }

    fn hosted_mut(&mut self, host: Host) -> &mut Hosted {
        self.charge(|| 1);
        self.hosted.entry(host, || self.store.hosted(host).into())
    }

    /// Adds, moves or drops an item of scenery.
    pub fn set_scenery(&mut self, id: SceneryId, new: Option<Scenery>) {
        let old = self.scenery(id).cloned();
        self.note(|| Replaced::Scenery(id, old));
        if let Some(new) = &new {
            self.arrivals.get_mut().scenery.insert(new.bounds().grown(INDEX_MARGIN), id);
        }
        *self.scenery.entry(id, || None) = new;
    }

    #[inline]
    fn note(&mut self, replaced: impl FnOnce() -> Replaced) {
        self.charge(|| 1);
        if let Some(journal) = &mut self.journal {
            journal.push(replaced());
        }
    }

    pub fn savepoint(&mut self) -> Savepoint {
        Savepoint { journal_length: self.journal.get_or_insert_default().len(), next_id: self.next_id }
    }

    /// Takes back all that was done since a savepoint. The work stays charged.
    pub fn rewind(&mut self, savepoint: Savepoint) {
        let mut journal = self.journal.take().unwrap_or_default();
        for replaced in journal.drain(savepoint.journal_length..).rev() {
            match replaced {
                Replaced::Piece(id, None) => {
                    self.drop_piece(id);
                }
                Replaced::Piece(id, Some(old)) if self.piece(id).is_some() => self.alter_piece(id, old),
                Replaced::Piece(id, Some(old)) => self.add_piece(id, old),
                Replaced::Opening(id, old) => self.set_opening(id, old),
                Replaced::Scenery(id, old) => self.set_scenery(id, old),
            }
        }
        self.journal = Some(journal);
        self.next_id = savepoint.next_id;
    }

    /// Each piece that has been set, in the order in which that first happened. It may be as it was.
    pub fn set_pieces(&self) -> &[(PieceId, Option<Piece>)] {
        &self.pieces.entries
    }

    pub fn has_set(&self, id: PieceId) -> bool {
        self.pieces.get(&id).is_some()
    }

    /// As [`set_pieces`](Self::set_pieces).
    pub fn set_openings(&self) -> &[(OpeningId, Option<IndexedOpening>)] {
        &self.openings.entries
    }

    /// As [`set_pieces`](Self::set_pieces).
    pub fn set_sceneries(&self) -> &[(SceneryId, Option<Scenery>)] {
        &self.scenery.entries
    }

    /// The vertices at which a piece has come, gone, or as a slope been altered, with their masks before and after.
    pub fn set_masks(&self) -> &[(Cell, [u32; 2])] {
        &self.masks.entries
    }

    /// Moves into a delta all but the pieces, which need bodies first.
    #[inline]
    pub fn drain_into(&mut self, delta: &mut Delta) {
        let changed = self.masks.entries.iter().filter(|(_, [before, after])| before != after);
        delta.masks.extend(changed.map(|&(vertex, [_, after])| (vertex, after)));
        delta.openings = std::mem::take(&mut self.openings.entries).into_vec();
        delta.hosted = std::mem::take(&mut self.hosted.entries).into_vec();
        delta.scenery = std::mem::take(&mut self.scenery.entries).into_vec();
        delta.next_id = self.next_id;
    }

    /// Whether some wall or floor at a vertex is notched in the store.
    #[inline]
    pub fn was_notched(&self, vertex: Cell) -> bool {
        self.reader.borrow_mut().is_notched(vertex)
    }

    /// Lets searches find a free piece by another box too, since its joints have come to reach there.
    pub fn widen(&self, id: PieceId, bounds: Bounds) {
        let mut arrivals = self.arrivals.borrow_mut();
        arrivals.has_free = true;
        arrivals.free.insert(bounds.grown(INDEX_MARGIN), id);
    }

    fn index(&self, arrivals: &mut Arrivals) {
        for (id, piece) in arrivals.waiting.drain(..).filter_map(|id| Some((id, self.piece(id)?))) {
            let nominal = nominal::bounds(&piece.site, self.grid());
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
        pieces.retain(|(id, piece)| match self.pieces.get(id) {
            Some(Some(altered)) if altered.site == piece.site => {
                *piece = altered;
                true
            }
            set => set.is_none(),
        });
        let arrivals = &mut *self.arrivals.borrow_mut();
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
        &self.store.plot.grid
    }

    #[inline]
    fn piece(&self, id: PieceId) -> Option<&Piece> {
        self.pieces.get(&id).map_or_else(|| self.stored(id).map(|record| &record.piece), Option::as_ref)
    }

    #[inline]
    fn piece_in(&self, slot: Slot) -> Option<(PieceId, &Piece)> {
        if let Some(&set) = self.slots.get(&slot) {
            return set.and_then(|id| Some((id, self.piece(id)?)));
        }
        let Record { id, piece, .. } = self.reader.borrow_mut().record(slot)?;
        Some((*id, self.pieces.get(id).map_or(Some(piece), Option::as_ref)?))
    }

    #[inline]
    fn mask(&self, vertex: Cell) -> u32 {
        self.masks.get(&vertex).map_or_else(|| self.reader.borrow_mut().mask(vertex), |&[_, after]| after)
    }

    #[inline]
    fn indexed_opening(&self, id: OpeningId) -> Option<&IndexedOpening> {
        self.openings.get(&id).map_or_else(|| self.store.indexed_opening(id), Option::as_ref)
    }

    #[inline]
    fn hosted(&self, host: Host) -> &[OpeningId] {
        match (self.hosted.get(&host), host) {
            (Some(ids), _) => ids,
            (None, Host::Slot(slot)) => self.reader.borrow_mut().hosted(slot),
            (None, Host::Piece(_)) => self.store.hosted(host),
        }
    }

    fn scenery(&self, id: SceneryId) -> Option<&Scenery> {
        self.scenery.get(&id).map_or_else(|| self.store.scenery(id), Option::as_ref)
    }

    #[inline]
    fn may_have_free_pieces(&self) -> bool {
        self.store.may_have_free_pieces() || self.arrivals.borrow().has_free
    }

    fn free_pieces_where(&self, test: &impl Fn(&Bounds) -> bool) -> Pieces<'_> {
        self.with_arrivals(self.store.free_pieces_where(test), test, true)
    }

    fn pieces_where(&self, test: &impl Fn(&Bounds) -> bool) -> Pieces<'_> {
        self.with_arrivals(self.store.pieces_where(test), test, false)
    }

    fn each_piece_where(&self, test: &impl Fn(&Bounds) -> bool, visit: &mut impl FnMut(PieceId, &Piece)) {
        self.store.each_piece_where(test, &mut |id, stored| {
            if let Some(piece) = self.pieces.get(&id).map_or(Some(stored), Option::as_ref) {
                visit(id, piece);
            }
        });
        let arrivals = &mut *self.arrivals.borrow_mut();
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
        let mut ids: SmallVec<[_; 4]> = self.store.scenery_near(bounds).into_iter().map(|(id, _)| id).collect();
        self.arrivals.borrow().scenery.each(|other| other.meets(&bounds), |&id| ids.push(id));
        ids.sort_unstable();
        ids.dedup();
        ids.into_iter().filter_map(|id| Some((id, self.scenery(id)?))).collect()
    }

    #[inline]
    fn has_scenery(&self) -> bool {
        self.store.has_scenery() || !self.scenery.entries.is_empty()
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
