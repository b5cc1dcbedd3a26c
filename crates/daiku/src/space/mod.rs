//! Where things are: the pieces and scenery of a world, indexed for finding by place.

pub(crate) mod cells;
pub(crate) mod loose;
pub(crate) mod solid;
mod trace;

use std::collections::BTreeMap;
use std::sync::Arc;

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use crate::geometry::bevel::OVERSHOOT;
use crate::geometry::body::Body;
use crate::grid::{Grid, Slot};
use crate::id::{PieceId, SceneryId, Target};
use crate::math::{Bounds, Vec3};
use crate::piece::{Piece, Site};
use crate::scenery::Scenery;
use cells::Cells;
use loose::Loose;

#[derive(Clone, Debug)]
#[repr(C)] // What a query reads comes first, to span few cache lines.
pub(crate) struct Record {
    pub body: Arc<Body>,
    pub id: PieceId,
    pub piece: Piece,
}

impl Record {
    fn is_loose(&self) -> bool {
        matches!(self.piece.site, Site::FreeWall(_)) || self.body.is_ajar()
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Space {
    pub grid: Grid,
    /// In an order that depends on the world's history.
    pub records: Vec<Record>,
    places: FxHashMap<PieceId, u32>,
    pub cells: Cells,
    pub loose: Loose,
    pub free_walls: usize,
    pub scenery: BTreeMap<SceneryId, Scenery>,
}

/// What may meet a box, in the order of ids.
#[derive(Default)]
pub(crate) struct Near<'a> {
    pub records: SmallVec<[&'a Record; 32]>,
    pub scenery: SmallVec<[(SceneryId, &'a Scenery); 8]>,
}

impl Space {
    pub fn new(grid: Grid) -> Self {
        let (records, places, cells, loose, scenery) = Default::default();
        Self { grid, records, places, cells, loose, free_walls: 0, scenery }
    }

    #[inline]
    pub fn record(&self, id: PieceId) -> Option<&Record> {
        self.places.get(&id).map(|&place| &self.records[place as usize])
    }

    #[inline]
    pub fn record_in(&self, slot: Slot) -> Option<&Record> {
        self.cells.reader().record(slot).map(|place| &self.records[place as usize])
    }

    pub fn reserve(&mut self, more: usize) {
        if self.records.capacity() - self.records.len() < more {
            // Doubling would leave a large world with nearly twice the memory that it needs.
            self.records.reserve_exact(more.max(16 + self.records.len() / 4));
        }
        self.places.reserve(more);
    }

    /// Adds a record. The bits of its slot must be in the cells' masks already.
    pub fn insert(&mut self, record: Record) {
        self.reserve(1);
        let place = self.records.len() as u32;
        self.places.insert(record.id, place);
        match record.piece.site.slot() {
            Some(slot) => self.cells.set_record(slot, place),
            None => self.free_walls += 1,
        }
        self.records.push(record);
        self.index_if_loose(place);
    }

    /// Drops a record, and leaves the masks as they are.
    pub fn remove(&mut self, id: PieceId) {
        let Some(place) = self.places.remove(&id) else { return };
        let record = self.records.swap_remove(place as usize);
        self.free_walls -= usize::from(record.piece.site.slot().is_none());
        if record.is_loose() {
            self.loose.remove(Target::Piece(id));
        }
        if let Some(moved) = self.records.get(place as usize) {
            self.places.insert(moved.id, place);
            if let Some(slot) = moved.piece.site.slot() {
                self.cells.set_record(slot, place);
            }
        }
    }

    /// Gives the record at a place in [`records`](Self::records) another body.
    pub fn reshape(&mut self, place: u32, body: Arc<Body>) {
        let record = &mut self.records[place as usize];
        if record.is_loose() {
            self.loose.remove(Target::Piece(record.id));
        }
        record.body = body;
        self.index_if_loose(place);
    }

    pub fn place_of(&self, id: PieceId) -> Option<u32> {
        self.places.get(&id).copied()
    }

    fn index_if_loose(&mut self, place: u32) {
        let record = &self.records[place as usize];
        if record.is_loose() {
            // Support goes by the whole outline, which a body that is cut down does not show.
            let whole = solid::nominal_bounds(&record.piece.site, &self.grid);
            let body = record.body.bounds().placed(&record.piece.site.axes(&self.grid));
            self.loose.insert(Target::Piece(record.id), whole.union(body));
        }
    }

    pub fn set_scenery(&mut self, id: SceneryId, scenery: Option<Scenery>) {
        self.loose.remove(Target::Scenery(id));
        self.scenery.remove(&id);
        if let Some(scenery) = scenery {
            self.loose.insert(Target::Scenery(id), scenery.bounds());
            self.scenery.insert(id, scenery);
        }
    }

    /// A box round all pieces and scenery.
    pub fn bounds(&self) -> Bounds {
        self.cells.bounds(&self.grid).union(self.loose.bounds())
    }

    #[inline]
    pub fn near<'a>(&'a self, bounds: Bounds, near: &mut Near<'a>) {
        let range = SlotRange::new(&self.grid, bounds, self.cells.range);
        if range.cell_count() > 64.0 + self.records.len() as f64 {
            let slotted = self.records.iter().filter(|r| r.piece.site.slot().is_some_and(|slot| range.contains(slot)));
            near.records.extend(slotted);
        } else {
            let mut reader = self.cells.reader();
            range.each(|slot| near.records.extend(reader.record(slot).map(|place| &self.records[place as usize])));
        }
        self.loose.each(
            |node| node.meets(&bounds),
            |target| match target {
                Target::Piece(id) => near.records.extend(self.record(id)),
                Target::Scenery(id) => near.scenery.extend(self.scenery.get(&id).map(|scenery| (id, scenery))),
                Target::Ground => {}
            },
        );
        near.records.sort_unstable_by_key(|record| record.id);
        near.records.dedup_by_key(|record| record.id);
        near.scenery.sort_unstable_by_key(|&(id, _)| id);
    }
}

/// The slots whose pieces may meet a box.
pub(crate) struct SlotRange {
    lo: [i32; 3],
    hi: [i32; 3],
}

impl SlotRange {
    #[inline]
    pub fn new(grid: &Grid, bounds: Bounds, [least, most]: [[i32; 3]; 2]) -> Self {
        let margin = Vec3::splat(OVERSHOOT * grid.half + 1e-6);
        let (lo, hi) = (grid.cell_of(bounds.lo - margin), grid.cell_of(bounds.hi + margin));
        Self { lo: [0, 1, 2].map(|a| lo[a].max(least[a].saturating_sub(1))), hi: [0, 1, 2].map(|a| hi[a].min(most[a])) }
    }

    pub fn cell_count(&self) -> f64 {
        (0..3).map(|a| (f64::from(self.hi[a]) - f64::from(self.lo[a]) + 1.0).max(0.0)).product()
    }

    /// The low faces of the lowest cells are left out: the box starts beyond them.
    pub fn contains(&self, slot: Slot) -> bool {
        (0..3).all(|a| self.lo[a] <= slot.cell[a] && slot.cell[a] <= self.hi[a])
            && slot.axis().is_none_or(|axis| slot.cell[axis] > self.lo[axis])
    }

    #[inline]
    pub fn each(&self, mut visit: impl FnMut(Slot)) {
        if (0..3).any(|a| self.lo[a] > self.hi[a]) {
            return;
        }
        for y in self.lo[1]..self.hi[1] + 1 {
            for z in self.lo[2]..self.hi[2] + 1 {
                for x in self.lo[0]..self.hi[0] + 1 {
                    let cell = [x, y, z];
                    visit(Slot::inside(cell));
                    (0..3).filter(|&a| cell[a] > self.lo[a]).for_each(|a| visit(Slot::face(cell, a)));
                }
            }
        }
    }
}
