//! A cube of cells: the pieces in its slots, the mask of each of its vertices, and the openings that reach it.

use std::sync::Arc;

use super::openings::Hosted;
use crate::geometry::body::Body;
use crate::grid::{Cell, Slot};
use crate::id::{OpeningId, PieceId};
use crate::persistent::{Key, Trie};
use crate::piece::Piece;

/// Cells along each side of a chunk. A node of the trie holds as many chunks, or nodes, along each of its own.
pub(crate) const SIDE: i32 = 4;
const CELLS: usize = 64;
/// The bits of a mask that stand for slots.
const SLOT_BITS: u32 = (1 << 20) - 1;

/// A piece that stands, with its solid.
#[derive(Clone, Debug)]
#[repr(C)] // What a query reads comes first, to span few cache lines.
pub(crate) struct Record {
    pub body: Arc<Body>,
    pub id: PieceId,
    pub piece: Piece,
}

/// Where a chunk is, in chunks from a corner beyond the world's extent.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) struct ChunkKey([u32; 3]);

/// The key of the chunk at the origin. Each digit is 1 of 0 to 3, so the origin lies well inside a node at every
/// level, and a small world round it has a shallow trie.
const ORIGIN: i32 = 0x5_5555;

impl ChunkKey {
    #[inline]
    pub fn of(cell: Cell) -> Self {
        Self(cell.map(|c| ((c >> 2) + ORIGIN) as u32))
    }

    /// The first and last cells of the block of chunks that differ from this one in only so many digits.
    #[inline]
    pub fn cells(self, levels: u32) -> [Cell; 2] {
        let first = self.prefix(levels).0.map(|c| (c as i32 - ORIGIN) * SIDE);
        [first, first.map(|c| c + (SIDE << (2 * levels)) - 1)]
    }
}

impl Key for ChunkKey {
    #[inline]
    fn digit(self, level: u32) -> usize {
        within(self.0.map(|c| (c >> (2 * level)) as i32))
    }

    #[inline]
    fn prefix(self, levels: u32) -> Self {
        Self(self.0.map(|c| c & u32::MAX << (2 * levels)))
    }

    fn with_digit(self, level: u32, digit: usize) -> Self {
        let along = [digit & 3, digit >> 4, digit >> 2 & 3];
        Self([0, 1, 2].map(|axis| self.0[axis] | (along[axis] as u32) << (2 * level)))
    }
}

/// A cell's number within its chunk. A level's cells are together, since most worlds are wide and low.
#[inline]
fn within([x, y, z]: Cell) -> usize {
    ((x & 3) | (z & 3) << 2 | (y & 3) << 4) as usize
}

/// A slot's number within its chunk.
#[inline]
fn slot_number(slot: Slot) -> u8 {
    (within(slot.cell) as u8) << 2 | slot.face
}

#[derive(Clone)]
#[repr(C)] // The lists come first, to share a cache line with the reference count.
pub(super) struct Chunk {
    /// In an order that depends on the world's history.
    records: Vec<Record>,
    /// The openings that reach each slot, by rising slot number. A slot keeps them while it is empty, for the piece
    /// that may be built there.
    hosted: Vec<(u8, Hosted)>,
    /// A bit for each vertex whose mask is not zero.
    used: u64,
    /// For each vertex, the slots round it that are taken. See [`Slot::at_vertex`]. The bits above those are the
    /// [marks](crate::geometry::butt::marks) of the [notches](Body::notches) round it.
    masks: [u32; CELLS],
    /// For each slot, where its record is. It counts only while the slot's bit is in the masks.
    positions: [u8; 4 * CELLS],
}

impl Chunk {
    pub fn empty() -> Self {
        Self { records: Vec::new(), hosted: Vec::new(), used: 0, masks: [0; CELLS], positions: [0; 4 * CELLS] }
    }

    pub fn is_empty(&self) -> bool {
        self.used == 0 && self.hosted.is_empty()
    }

    pub fn records(&self) -> &[Record] {
        &self.records
    }

    #[inline]
    pub fn mask(&self, vertex: Cell) -> u32 {
        self.masks[within(vertex)] & SLOT_BITS
    }

    /// Sets marks that are clear, and clears those that are set. So when one passes from piece to piece, it does not
    /// matter which is seen to first.
    pub fn toggle_notches(&mut self, vertex: Cell, marks: u32) {
        self.masks[within(vertex)] ^= marks * (SLOT_BITS + 1);
    }

    #[inline]
    pub fn replace_mask(&mut self, vertex: Cell, mask: u32) -> u32 {
        let number = within(vertex);
        self.used = self.used & !(1 << number) | u64::from(mask != 0) << number;
        let old = self.masks[number];
        self.masks[number] = old & !SLOT_BITS | mask;
        old & SLOT_BITS
    }

    #[inline]
    fn position(&self, slot: Slot) -> Option<usize> {
        // Seen from its cell's own low corner, a slot lies on the positive side along every axis.
        let bit = [3, 7, 11, 19][usize::from(slot.face & 3)];
        (self.mask(slot.cell) >> bit & 1 == 1).then(|| self.positions[usize::from(slot_number(slot))].into())
    }

    #[inline]
    pub fn record(&self, slot: Slot) -> Option<&Record> {
        self.records.get(self.position(slot)?)
    }

    #[inline]
    pub fn record_mut(&mut self, slot: Slot) -> Option<&mut Record> {
        let position = self.position(slot)?;
        self.records.get_mut(position)
    }

    /// Adds a record, and leaves the masks as they are.
    #[inline]
    pub fn put(&mut self, slot: Slot, record: Record) {
        if self.records.len() == self.records.capacity() {
            // Doubling would leave a large world with half as much memory again as it needs.
            self.records.reserve_exact(4 + self.records.len() / 4);
        }
        self.positions[usize::from(slot_number(slot))] = self.records.len() as u8;
        self.records.push(record);
    }

    /// Takes a record out, and leaves the masks as they are.
    pub fn take(&mut self, slot: Slot) -> Option<Record> {
        let position = self.position(slot)?;
        let record = self.records.swap_remove(position);
        if let Some(moved) = self.records.get(position).and_then(|moved| moved.piece.site.slot()) {
            self.positions[usize::from(slot_number(moved))] = position as u8;
        }
        if self.records.len() < self.records.capacity() / 8 {
            self.records.shrink_to_fit();
        }
        Some(record)
    }

    #[inline]
    fn hosted_position(&self, slot: Slot) -> Result<usize, usize> {
        self.hosted.binary_search_by_key(&slot_number(slot), |&(number, _)| number)
    }

    #[inline]
    pub fn hosted(&self, slot: Slot) -> &[OpeningId] {
        self.hosted_position(slot).map_or(&[], |position| &self.hosted[position].1)
    }

    pub fn replace_hosted(&mut self, slot: Slot, ids: Hosted) -> Hosted {
        match self.hosted_position(slot) {
            Ok(position) if ids.is_empty() => self.hosted.remove(position).1,
            Ok(position) => std::mem::replace(&mut self.hosted[position].1, ids),
            Err(_) if ids.is_empty() => ids,
            Err(position) => {
                self.hosted.insert(position, (slot_number(slot), ids));
                Hosted::new()
            }
        }
    }
}

/// Reads chunks, and remembers the last, since reads come in clusters.
pub(crate) struct Reader<'a> {
    chunks: &'a Trie<ChunkKey, Chunk>,
    key: ChunkKey,
    found: Result<&'a Chunk, u32>,
}

impl<'a> Reader<'a> {
    #[inline]
    pub(super) fn new(chunks: &'a Trie<ChunkKey, Chunk>) -> Self {
        // No cell has this key.
        Self { chunks, key: ChunkKey([1 << 31; 3]), found: Err(0) }
    }

    /// A cell's chunk, or else the levels of the empty block that it lies in.
    #[inline]
    pub(super) fn find(&mut self, cell: Cell) -> Result<&'a Chunk, u32> {
        let key = ChunkKey::of(cell);
        if key != self.key {
            self.key = key;
            self.found = self.chunks.find(key);
        }
        self.found
    }

    #[inline]
    pub fn mask(&mut self, vertex: Cell) -> u32 {
        self.find(vertex).map_or(0, |chunk| chunk.mask(vertex))
    }

    /// The [marks](crate::geometry::butt::marks) of the notches round a vertex.
    #[inline]
    pub fn notches(&mut self, vertex: Cell) -> u32 {
        self.find(vertex).map_or(0, |chunk| chunk.masks[within(vertex)] / (SLOT_BITS + 1))
    }

    #[inline]
    pub fn hosted(&mut self, slot: Slot) -> &'a [OpeningId] {
        self.find(slot.cell).map_or(&[], |chunk| chunk.hosted(slot))
    }

    #[inline]
    pub fn record(&mut self, slot: Slot) -> Option<&'a Record> {
        self.find(slot.cell).ok()?.record(slot)
    }
}
