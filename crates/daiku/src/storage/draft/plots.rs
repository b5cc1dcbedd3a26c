//! A draft's plots, and going from one to another.

use std::cell::{self, RefCell};
use std::sync::LazyLock;

use super::reading::Arrivals;
use super::{Draft, Replaced};
use crate::geometry::nominal;
use crate::grid::{Cell, Grid, Slot};
use crate::id::{OpeningId, PieceId, PlotId, PlotKey};
use crate::math::Bounds;
use crate::opening::PlacedOpening;
use crate::persistent::BoxTree;
use crate::piece::Piece;
use crate::plot::{Placement, Plot};
use crate::refusal::{Refusal, Result};
use crate::storage::View;
use crate::storage::built::INDEX_MARGIN;
use crate::storage::chunk::Reader;
use crate::storage::openings::{Host, Hosted, IndexedOpening};
use crate::storage::overlay::Overlay;
use crate::storage::{Built, Record, Store, Stored};

/// What a plot that is not in the store yet is drafted over. Nothing reads its grid.
static NOTHING_BUILT: LazyLock<Built> = LazyLock::new(|| Built::new(Grid::new([1.0; 3], 0.1)));

/// The changes to what is built on one grid.
pub(super) struct GridDraft<'s> {
    pub base: Stored<'s>,
    pub grid: Grid,
    pub placement: Placement,
    /// A command reads the same few chunks again and again.
    pub reader: RefCell<Reader<'s>>,
    /// The record that was last found by its id, which is mostly the next one to be asked for.
    pub last_found: cell::Cell<Option<&'s Record>>,
    pub pieces: Overlay<PieceId, Option<Piece>, 1>,
    pub slots: Overlay<Slot, Option<PieceId>, 1>,
    /// Each vertex's mask, before and after.
    pub masks: Overlay<Cell, [u32; 2], 8>,
    /// The marks of the notches that the store has at all those vertices together.
    pub met_notches: u32,
    pub has_set_slopes: bool,
    pub openings: Overlay<OpeningId, Option<IndexedOpening>, 0>,
    pub hosted: Overlay<Host, Hosted, 0>,
    pub arrivals: RefCell<Arrivals>,
    /// A box in the plot's space round all that it has had. It is empty until the draft builds there or moves it.
    reach: Bounds,
}

impl<'s> GridDraft<'s> {
    #[inline]
    pub fn new(base: Stored<'s>) -> Self {
        Self {
            base,
            grid: base.built.grid,
            placement: *base.placement,
            reader: RefCell::new(base.built.reader()),
            last_found: cell::Cell::new(None),
            pieces: Overlay::default(),
            slots: Overlay::default(),
            masks: Overlay::default(),
            met_notches: 0,
            has_set_slopes: false,
            openings: Overlay::default(),
            hosted: Overlay::default(),
            arrivals: RefCell::default(),
            reach: Bounds::EMPTY,
        }
    }

    fn open(store: &'s Store, key: PlotKey) -> Self {
        Self::new(store.view(key).unwrap_or(Stored { key, built: &NOTHING_BUILT, ..store.own_view() }))
    }
}

/// Where the plots that a draft has moved or built on have come to reach. As with [`Arrivals`], boxes go into the tree
/// only once a search needs them, and are never taken out.
#[derive(Default)]
pub(super) struct Reaches {
    waiting: Vec<(Bounds, PlotId)>,
    tree: BoxTree<PlotId>,
}

impl<'s> Draft<'s> {
    /// The grid that it is in now.
    #[inline]
    pub fn key(&self) -> PlotKey {
        self.here.base.key
    }

    /// That grid as the store has it. For a new plot it is empty.
    #[inline]
    pub fn base(&self) -> Stored<'s> {
        self.here.base
    }

    /// Goes to a grid, if it exists.
    #[inline]
    pub fn enter(&mut self, key: PlotKey) -> Result<()> {
        if let Some(id) = key.id() {
            self.plot(id).ok_or_else(|| Refusal::missing("plot", id))?;
        }
        self.switch_to(key);
        Ok(())
    }

    /// Goes to a grid that exists, or did.
    #[inline]
    pub fn switch_to(&mut self, key: PlotKey) {
        if key != self.key() {
            self.swap_in(key);
        }
    }

    fn swap_in(&mut self, key: PlotKey) {
        let mut other = self.parked.remove(&key).unwrap_or_else(|| Box::new(GridDraft::open(self.store, key)));
        std::mem::swap(&mut self.here, &mut other);
        self.parked.insert(other.base.key, other);
    }

    /// The plots that it has been in, by id.
    pub fn visited_plots(&self) -> Vec<PlotId> {
        let mut ids: Vec<PlotId> = self.parked.keys().chain([&self.key()]).filter_map(|key| key.id()).collect();
        ids.sort_unstable();
        ids
    }

    fn visited(&self, key: PlotKey) -> Option<&GridDraft<'s>> {
        if key == self.key() { Some(&self.here) } else { self.parked.get(&key).map(|parked| &**parked) }
    }

    /// The grid that a piece or an opening is in, or was. For any other number it is the world's own.
    #[inline]
    pub fn home(&self, id: u64) -> PlotKey {
        self.homes.get(&id).copied().or_else(|| self.store.plots.home(id)).into()
    }

    /// Whether a piece or an opening with this number is, or was, in another grid than this.
    pub fn belongs_outside(&self, id: u64, key: PlotKey) -> bool {
        let was_on_own_grid = || {
            let is_drafted =
                |own: &GridDraft| own.pieces.get(&PieceId(id)).is_some() || own.openings.get(&OpeningId(id)).is_some();
            self.store.own.record(PieceId(id)).is_some()
                || self.store.own.openings().get(id).is_some()
                || self.visited(PlotKey::WORLD).is_some_and(is_drafted)
        };
        let home = self.home(id);
        home != key && (home != PlotKey::WORLD || was_on_own_grid())
    }

    /// A piece, whichever grid it is in.
    pub fn piece_anywhere(&self, id: PieceId) -> Option<&Piece> {
        let drafted = self.visited(self.home(id.0)).and_then(|home| home.pieces.get(&id));
        drafted.map_or_else(|| self.store.record(id).map(|record| &record.piece), Option::as_ref)
    }

    /// An opening, whichever grid it is in.
    pub fn opening_anywhere(&self, id: OpeningId) -> Option<&PlacedOpening> {
        let drafted = self.visited(self.home(id.0)).and_then(|home| home.openings.get(&id));
        let indexed = drafted.map_or_else(|| self.store.home(id.0).built.openings().get(id.0), Option::as_ref);
        indexed.map(|indexed| &indexed.opening)
    }

    pub fn plot(&self, id: PlotId) -> Option<&Plot> {
        self.plots.get(&id).map_or_else(|| self.store.plots.get(id).map(|placed| &placed.plot), Option::as_ref)
    }

    pub fn plot_count(&self) -> usize {
        self.plot_count
    }

    /// The grid of a plot that the store has, even if the draft has dropped it.
    pub fn stored_grid(&self, id: PlotId) -> Option<Grid> {
        self.store.plots.get(id).map(|placed| placed.built.grid)
    }

    /// Adds, moves or drops a plot that has been checked, and goes to it.
    pub fn set_plot(&mut self, id: PlotId, new: Option<Plot>) {
        let old = self.plot(id).copied();
        self.note(|| Replaced::Plot(id, old));
        self.plot_count = self.plot_count + usize::from(new.is_some()) - usize::from(old.is_some());
        *self.plots.entry(id, || None) = new;
        self.switch_to(id.into());
        if let Some(plot) = new {
            self.here.grid = plot.grid();
            self.here.placement = plot.placement();
            self.reach_to(id, Bounds::EMPTY);
        }
    }

    /// Each plot that has been set, in the order in which that first happened. It may be as it was.
    pub fn set_plots(&self) -> &[(PlotId, Option<Plot>)] {
        &self.plots.entries
    }

    /// Notes that a new piece is in the plot where the draft is.
    pub(super) fn house(&mut self, plot: PlotId, id: PieceId, piece: &Piece) {
        self.homes.insert(id.0, plot);
        let bounds = nominal::footed_bounds(piece, &self.kit()).grown(self.here.grid.half);
        if !self.here.reach.holds(&bounds) {
            // With room to grow, a plot that spreads gets few boxes.
            let both = self.here.reach.union(bounds);
            self.reach_to(plot, both.grown((both.hi - both.lo).largest() / 4.0));
        }
    }

    fn reach_to(&mut self, plot: PlotId, more: Bounds) {
        let here = &mut self.here;
        here.reach = here.reach.union(here.base.built.bounds()).union(more);
        if !here.reach.is_empty() {
            self.reaches.waiting.push((here.placement.bounds(here.reach).grown(INDEX_MARGIN), plot));
        }
    }

    /// The world's own grid, and then by id the plots that may have pieces in a box. Which others come too depends on
    /// history, so a visit that finds nothing must cost nothing.
    pub fn grids_near(&mut self, bounds: Bounds) -> Vec<PlotKey> {
        let Reaches { waiting, tree } = &mut self.reaches;
        for (reach, id) in waiting.drain(..) {
            tree.insert(reach, id);
        }
        let mut keys = vec![PlotKey::WORLD];
        tree.each(|other| other.meets(&bounds), |&id| keys.push(id.into()));
        self.store.plots.each(|other| other.meets(&bounds), |placed| keys.push(placed.id.into()));
        keys.sort_unstable();
        keys.dedup();
        keys.retain(|key| key.id().is_none_or(|id| self.plot(id).is_some()));
        keys
    }
}
