//! A store as a command would leave it. Commands change a draft, never the store, so a refusal has nothing to undo
//! and a preview needs no `&mut`.

mod plots;
mod reading;

use std::cell;
use std::collections::BTreeMap;

use rustc_hash::FxHashMap;

use super::built::INDEX_MARGIN;
use super::openings::{Host, Hosted, IndexedOpening};
use super::overlay::Overlay;
use super::{BuiltDelta, Delta, Record, Store, Strain, View};
use crate::geometry::catalogue::{Catalogue, Naming};
use crate::geometry::figures::Figures;
use crate::grid::{Cell, Slot};
use crate::id::{OpeningId, PieceId, PlotId, PlotKey, SceneryId};
use crate::persistent::BoxTree;
use crate::piece::{Figure, Piece, Prop};
use crate::plot::Plot;
use crate::refusal::Result;
use crate::scenery::Scenery;
use plots::{GridDraft, Reaches};

/// It keeps no rule: whoever changes it sees to those.
///
/// It is in one grid at a time, at first the world's own. Pieces and openings are read and changed there.
pub(crate) struct Draft<'s> {
    pub store: &'s Store,
    pub next_id: u64,
    here: GridDraft<'s>,
    /// The other grids that it has been in.
    parked: BTreeMap<PlotKey, Box<GridDraft<'s>>>,
    plots: Overlay<PlotId, Option<Plot>, 0>,
    reaches: Reaches,
    /// The plot of each piece and opening that has been added to one.
    homes: FxHashMap<u64, PlotId>,
    scenery: Overlay<SceneryId, Option<Scenery>, 0>,
    /// Where scenery has been put. Each item that is found must be looked up again.
    scenery_tree: BoxTree<SceneryId>,
    /// The store's figures and more, once one has been defined. Their counts of pieces are the store's.
    figures: Option<Figures>,
    /// The store's props and more, once one has been defined.
    props: Option<Catalogue>,
    /// It is `None` for a piece that has arrived, and has none yet.
    strains: FxHashMap<PieceId, Option<Strain>>,
    piece_count: usize,
    opening_count: usize,
    plot_count: usize,
    /// What each change replaced, from the first [`Savepoint`] on.
    journal: Option<Vec<Replaced>>,
    work: cell::Cell<u64>,
    budget: Option<u64>,
}

enum Replaced {
    Piece(PieceId, Option<Piece>),
    Opening(OpeningId, Option<IndexedOpening>),
    Scenery(SceneryId, Option<Scenery>),
    Plot(PlotId, Option<Plot>),
    Props(Option<Catalogue>),
    Strain(PieceId, Option<Strain>),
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
            here: GridDraft::new(store.own_view()),
            parked: BTreeMap::new(),
            plots: Overlay::default(),
            reaches: Reaches::default(),
            homes: FxHashMap::default(),
            scenery: Overlay::default(),
            scenery_tree: BoxTree::default(),
            figures: None,
            props: None,
            strains: FxHashMap::default(),
            piece_count: store.piece_count(),
            opening_count: store.opening_count(),
            plot_count: store.plots.len(),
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
        if id.0 >= self.store.next_id {
            return None;
        }
        self.here.last_found.get().filter(|record| record.id == id).or_else(|| {
            let found = self.here.base.built.record_through(&mut self.here.reader.borrow_mut(), id);
            self.here.last_found.set(found);
            found
        })
    }

    /// Makes room for so many more pieces to be set.
    pub fn reserve(&mut self, pieces: usize) {
        self.here.pieces.reserve(pieces);
        self.here.slots.reserve(pieces);
        self.here.masks.reserve(pieces);
    }

    /// Checks a figure, and lets pieces have it.
    pub fn define(&mut self, figure: &Figure) -> Result<()> {
        self.figures.get_or_insert_with(|| self.store.figures.clone()).define(figure)
    }

    /// Checks a prop, and adds it to the world's.
    pub fn define_prop(&mut self, prop: &Prop, naming: Naming) -> Result<()> {
        self.charge(|| prop.point_count() + prop.sockets().len());
        self.check_budget()?;
        let mut props = self.kit().props.clone();
        props.define(prop, naming)?;
        let old = self.props.replace(props);
        self.note(|| Replaced::Props(old));
        Ok(())
    }

    pub fn set_strain(&mut self, id: PieceId, strain: Option<Strain>) {
        let old = self.strain(id);
        self.note(|| Replaced::Strain(id, old));
        self.strains.insert(id, strain);
    }

    /// The pieces that have been given a strain, in no fixed order. They may have gone since.
    pub fn set_strains(&self) -> impl Iterator<Item = (PieceId, Strain)> {
        self.strains.iter().filter_map(|(&id, &strain)| Some((id, strain?)))
    }

    /// Adds a piece whose slot is free.
    #[inline]
    pub fn add_piece(&mut self, id: PieceId, piece: Piece) {
        self.note(|| Replaced::Piece(id, None));
        *self.here.pieces.entry(id, || None) = Some(piece);
        self.piece_count += 1;
        if let Some(plot) = self.key().id() {
            self.house(plot, id, &piece);
        }
        let arrivals = self.here.arrivals.get_mut();
        arrivals.waiting.push(id);
        match piece.site.slot() {
            Some(slot) => self.occupy(slot, Some(id)),
            None => arrivals.has_free = true,
        }
    }

    /// Changes a piece that stands, in anything but its place and owner.
    pub fn alter_piece(&mut self, id: PieceId, piece: Piece) {
        let old = self.piece(id).copied();
        self.note(|| Replaced::Piece(id, old));
        *self.here.pieces.entry(id, || None) = Some(piece);
        if let Some(slot) = piece.site.slot().filter(|slot| slot.axis().is_none()) {
            // An edit moves the ends of a slope, which its neighbours' bevels follow.
            self.occupy(slot, Some(id));
        }
    }

    /// Gives it back, if it stood.
    pub fn drop_piece(&mut self, id: PieceId) -> Option<Piece> {
        let old = *self.piece(id)?;
        self.note(|| Replaced::Piece(id, Some(old)));
        *self.here.pieces.entry(id, || None) = None;
        self.piece_count -= 1;
        if let Some(slot) = old.site.slot() {
            self.occupy(slot, None);
        }
        Some(old)
    }

    #[inline]
    fn occupy(&mut self, slot: Slot, id: Option<PieceId>) {
        *self.here.slots.entry(slot, || None) = id;
        self.here.has_set_slopes |= slot.axis().is_none();
        let reader = self.here.reader.get_mut();
        for (vertex, bit) in slot.vertices() {
            let [_, mask] = self.here.masks.entry(vertex, || {
                let (mask, notches) = reader.mask_and_notches(vertex);
                self.here.met_notches |= notches;
                [mask; 2]
            });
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
        if let Some(plot) = self.key().id() {
            self.homes.insert(id.0, plot);
        }
        *self.here.openings.entry(id, || None) = new;
    }

    fn hosted_mut(&mut self, host: Host) -> &mut Hosted {
        self.charge(|| 1);
        self.here.hosted.entry(host, || self.here.base.hosted(host).into())
    }

    /// Adds, moves or drops an item of scenery.
    pub fn set_scenery(&mut self, id: SceneryId, new: Option<Scenery>) {
        let old = self.scenery(id).cloned();
        self.note(|| Replaced::Scenery(id, old));
        if let Some(new) = &new {
            self.scenery_tree.insert(new.bounds().grown(INDEX_MARGIN), id);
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
            if let Replaced::Piece(PieceId(id), _) | Replaced::Opening(OpeningId(id), _) = replaced {
                self.switch_to(self.home(id));
            }
            match replaced {
                Replaced::Piece(id, None) => {
                    self.drop_piece(id);
                }
                Replaced::Piece(id, Some(old)) if self.piece(id).is_some() => self.alter_piece(id, old),
                Replaced::Piece(id, Some(old)) => self.add_piece(id, old),
                Replaced::Opening(id, old) => self.set_opening(id, old),
                Replaced::Scenery(id, old) => self.set_scenery(id, old),
                Replaced::Plot(id, old) => self.set_plot(id, old),
                Replaced::Props(old) => self.props = old,
                Replaced::Strain(id, old) => self.set_strain(id, old),
            }
        }
        self.journal = Some(journal);
        self.next_id = savepoint.next_id;
    }

    /// Each piece that has been set, in the order in which that first happened. It may be as it was.
    pub fn set_pieces(&self) -> &[(PieceId, Option<Piece>)] {
        &self.here.pieces.entries
    }

    pub fn has_set(&self, id: PieceId) -> bool {
        self.here.pieces.get(&id).is_some()
    }

    /// Whether any ramp or roof on the grid has been set.
    pub fn has_set_slopes(&self) -> bool {
        self.here.has_set_slopes
    }

    /// As [`set_pieces`](Self::set_pieces).
    pub fn set_openings(&self) -> &[(OpeningId, Option<IndexedOpening>)] {
        &self.here.openings.entries
    }

    /// As [`set_pieces`](Self::set_pieces).
    pub fn set_sceneries(&self) -> &[(SceneryId, Option<Scenery>)] {
        &self.scenery.entries
    }

    /// The vertices at which a piece has come, gone, or as a slope been altered, with their masks before and after.
    pub fn set_masks(&self) -> &[(Cell, [u32; 2])] {
        &self.here.masks.entries
    }

    /// Moves into a delta all of this grid but its pieces, which need bodies first.
    #[inline]
    pub fn drain_grid_into(&mut self, delta: &mut BuiltDelta) {
        let changed = self.here.masks.entries.iter().filter(|(_, [before, after])| before != after);
        delta.masks.extend(changed.map(|&(vertex, [_, after])| (vertex, after)));
        delta.openings = std::mem::take(&mut self.here.openings.entries).into_vec();
        delta.hosted = std::mem::take(&mut self.here.hosted.entries).into_vec();
    }

    /// Moves into a delta all that is in no grid.
    #[inline]
    pub fn drain_into(&mut self, delta: &mut Delta) {
        delta.plots = std::mem::take(&mut self.plots.entries).into_vec();
        delta.scenery = std::mem::take(&mut self.scenery.entries).into_vec();
        delta.props = self.props.take();
        delta.next_id = self.next_id;
    }
}
