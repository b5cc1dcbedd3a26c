//! A cube of cells: the pieces in its slots, the mask of each of its vertices, and the openings that reach it.

use std::sync::Arc;

use super::openings::Hosted;
use crate::geometry::body::Body;
use crate::grid::{Cell, Slot};
use crate::id::{OpeningId, PieceId};
use crate::math::prefetch_next;
use crate::persistent::{Key, Leaf, Trie};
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

/// Where a chunk is, in chunks from a corner beyond the world's extent: a field for each of x, z and y.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) struct ChunkKey(u64);

/// The bits in a field. They are enough for the world's extent in the smallest cells.
const FIELD: u32 = 20;
/// Each field of the key of the chunk at the origin. Each digit is 1 of 0 to 3, so the origin lies well inside a node at
/// every level, and a small world round it has a shallow trie.
const ORIGIN: i32 = 0x5_5555;
/// 1 in each field.
const ONES: u64 = 1 | 1 << FIELD | 1 << (2 * FIELD);

impl ChunkKey {
    /// The key of every cell that the fields cannot hold, and so that no chunk has.
    const BEYOND: Self = Self(1 << 63);

    #[inline]
    pub fn of([x, y, z]: Cell) -> Self {
        let field = |cell: i32| u64::from(((cell >> 2) + ORIGIN) as u32);
        let (x, y, z) = (field(x), field(y), field(z));
        if (x | y | z) >> FIELD == 0 { Self(x | z << FIELD | y << (2 * FIELD)) } else { Self::BEYOND }
    }

    /// The first and last cells of the block of chunks that differ from this one in only so many digits.
    #[inline]
    pub fn cells(self, levels: u32) -> [Cell; 2] {
        let Self(fields) = self.prefix(levels);
        let cell = |field: u32| ((fields >> (field * FIELD) & ((1 << FIELD) - 1)) as i32 - ORIGIN) * SIDE;
        let [x, y, z] = [cell(0), cell(2), cell(1)];
        let last = (SIDE << (2 * levels)) - 1;
        [[x, y, z], [x + last, y + last, z + last]]
    }
}

impl Key for ChunkKey {
    #[inline]
    fn digit(self, level: u32) -> usize {
        // The product puts two bits of each field side by side, at the top.
        const GATHER: u64 = 1 << 58 | 1 << (60 - FIELD) | 1 << (62 - 2 * FIELD);
        ((self.0 >> (2 * level) & (3 * ONES)).wrapping_mul(GATHER) >> 58) as usize
    }

    #[inline]
    fn prefix(self, levels: u32) -> Self {
        Self(self.0 & !((ONES << (2 * levels)) - ONES))
    }

    fn with_digit(self, level: u32, digit: usize) -> Self {
        let digit = digit as u64;
        Self(self.0 | (digit & 3 | (digit >> 2 & 3) << FIELD | (digit >> 4) << (2 * FIELD)) << (2 * level))
    }
}

/// A cell's number within its chunk. A level's cells are together, since most worlds are wide and low.
#[inline]
fn within([x, y, z]: Cell) -> usize {
    ((x & 3) | (z & 3) << 2 | (y & 3) << 4) as usize
}

#[inline]
pub(super) fn share_a_chunk(a: Cell, b: Cell) -> bool {
    ((a[0] ^ b[0]) | (a[1] ^ b[1]) | (a[2] ^ b[2])) >> 2 == 0
}

/// A slot's number within its chunk.
#[inline]
fn slot_number(slot: Slot) -> u8 {
    (within(slot.cell) as u8) << 2 | slot.face
}

#[derive(Clone)]
#[repr(C)] // What every search reads comes first, to share a cache line with the reference count.
pub(super) struct Chunk {
    /// A bit for each vertex whose mask is not zero.
    used: u64,
    /// In an order that depends on the world's history.
    records: Vec<Record>,
    /// The openings that reach each slot, by rising slot number. A slot keeps them while it is empty, for the piece
    /// that may be built there.
    hosted: Vec<(u8, Hosted)>,
    /// For each face, a bit for each cell that has that slot in `hosted`.
    hosting: [u64; 4],
    cells: [CellIndex; CELLS],
}

/// What a chunk knows of a cell, and of the vertex at its low corner. Whoever reads one soon needs the other.
#[derive(Clone, Copy)]
struct CellIndex {
    /// The slots round the vertex that are taken. See [`Slot::at_vertex`]. The bits above those are the
    /// [marks](crate::geometry::butt::marks) of the [notches](Body::notches) round it.
    mask: u32,
    /// Where the record in each of the cell's slots is. It counts only while that slot's bit is in the mask.
    positions: [u8; 4],
}

impl CellIndex {
    #[inline]
    fn position(&self, face: u8) -> Option<usize> {
        let face = usize::from(face & 3);
        // Seen from its cell's own low corner, a slot lies on the positive side along every axis.
        let bit = [3, 7, 11, 19][face];
        (self.mask >> bit & 1 == 1).then(|| self.positions[face].into())
    }
}

impl Chunk {
    pub const fn empty() -> Self {
        Self {
            used: 0,
            records: Vec::new(),
            hosted: Vec::new(),
            hosting: [0; 4],
            cells: [CellIndex { mask: 0, positions: [0; 4] }; CELLS],
        }
    }

    pub fn is_empty(&self) -> bool {
        self.used == 0 && self.hosted.is_empty()
    }

    pub fn records(&self) -> &[Record] {
        &self.records
    }

    /// The mask of a vertex, by its number within the chunk, unless that mask is zero.
    #[inline]
    pub fn mask_by_number(&self, number: usize) -> Option<u32> {
        (self.used >> number & 1 == 1).then(|| self.cells[number].mask & SLOT_BITS)
    }

    #[inline]
    pub fn mask(&self, vertex: Cell) -> u32 {
        self.cells[within(vertex)].mask & SLOT_BITS
    }

    /// Sets marks that are clear, and clears those that are set. So when one passes from piece to piece, it does not
    /// matter which is seen to first.
    pub fn toggle_notches(&mut self, vertex: Cell, marks: u32) {
        self.cells[within(vertex)].mask ^= marks * (SLOT_BITS + 1);
    }

    #[inline]
    pub fn replace_mask(&mut self, vertex: Cell, mask: u32) -> u32 {
        let number = within(vertex);
        self.used = self.used & !(1 << number) | u64::from(mask != 0) << number;
        let old = self.cells[number].mask;
        self.cells[number].mask = old & !SLOT_BITS | mask;
        old & SLOT_BITS
    }

    #[inline]
    fn position(&self, slot: Slot) -> Option<usize> {
        self.cells[within(slot.cell)].position(slot.face)
    }

    #[inline]
    fn set_position(&mut self, slot: Slot, position: usize) {
        self.cells[within(slot.cell)].positions[usize::from(slot.face & 3)] = position as u8;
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
        self.set_position(slot, self.records.len());
        self.records.push(record);
    }

    /// Takes a record out, and leaves the masks as they are.
    pub fn take(&mut self, slot: Slot) -> Option<Record> {
        let position = self.position(slot)?;
        let record = self.records.swap_remove(position);
        if let Some(moved) = self.records.get(position).and_then(|moved| moved.piece.site.slot()) {
            self.set_position(moved, position);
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
        if self.hosting[usize::from(slot.face & 3)] >> within(slot.cell) & 1 == 0 {
            return &[];
        }
        self.hosted_position(slot).map_or(&[], |position| &self.hosted[position].1)
    }

    pub fn replace_hosted(&mut self, slot: Slot, ids: Hosted) -> Hosted {
        match self.hosted_position(slot) {
            Ok(position) if ids.is_empty() => {
                self.hosting[usize::from(slot.face)] &= !(1 << within(slot.cell));
                self.hosted.remove(position).1
            }
            Ok(position) => std::mem::replace(&mut self.hosted[position].1, ids),
            Err(_) if ids.is_empty() => ids,
            Err(position) => {
                self.hosting[usize::from(slot.face)] |= 1 << within(slot.cell);
                self.hosted.insert(position, (slot_number(slot), ids));
                Hosted::new()
            }
        }
    }
}

/// Cells along each side of a district: the chunks under one leaf of the trie.
pub(super) const DISTRICT: i32 = SIDE * SIDE;

/// The first cell of a cell's district.
#[inline]
fn district_of([x, y, z]: Cell) -> Cell {
    let first = |c: i32| c.wrapping_sub(c.wrapping_add(ORIGIN * SIDE) & (DISTRICT - 1));
    [first(x), first(y), first(z)]
}

/// Reads chunks, and remembers the last district, since reads come in clusters.
pub(crate) struct Reader<'a> {
    chunks: &'a Trie<ChunkKey, Chunk>,
    /// That district's first cell.
    first: Cell,
    district: Result<&'a Leaf<Chunk>, u32>,
}

impl<'a> Reader<'a> {
    #[inline]
    pub(super) fn new(chunks: &'a Trie<ChunkKey, Chunk>) -> Self {
        // Nothing stands so far out.
        Self { chunks, first: [i32::MIN; 3], district: Err(1) }
    }

    /// A cell's district and its place in that, or else the levels of the empty block that it lies in.
    #[inline]
    pub(super) fn district(&mut self, cell: Cell) -> Result<(&'a Leaf<Chunk>, Cell), u32> {
        let from = |[x, y, z]: Cell| [cell[0].wrapping_sub(x), cell[1].wrapping_sub(y), cell[2].wrapping_sub(z)];
        let [x, y, z] = from(self.first);
        if !(0..DISTRICT).contains(&(x | y | z)) {
            self.go_to(cell);
        }
        Ok((self.district?, from(self.first)))
    }

    fn go_to(&mut self, cell: Cell) {
        self.first = district_of(cell);
        self.district = self.chunks.leaf(ChunkKey::of(cell));
    }

    #[inline]
    fn find(&mut self, cell: Cell) -> Option<&'a Chunk> {
        let (district, [x, y, z]) = self.district(cell).ok()?;
        district[within([x >> 2, y >> 2, z >> 2])].as_deref()
    }

    #[inline]
    pub fn mask(&mut self, vertex: Cell) -> u32 {
        self.find(vertex).map_or(0, |chunk| chunk.mask(vertex))
    }

    /// A vertex's mask, and the [marks](crate::geometry::butt::marks) of the notches round it.
    #[inline]
    pub fn mask_and_notches(&mut self, vertex: Cell) -> (u32, u32) {
        let both = self.find(vertex).map_or(0, |chunk| chunk.cells[within(vertex)].mask);
        (both & SLOT_BITS, both / (SLOT_BITS + 1))
    }

    #[inline]
    pub fn hosted(&mut self, slot: Slot) -> &'a [OpeningId] {
        self.find(slot.cell).map_or(&[], |chunk| chunk.hosted(slot))
    }

    #[inline]
    pub fn record(&mut self, slot: Slot) -> Option<&'a Record> {
        self.find(slot.cell)?.record(slot)
    }

    /// Asks for the memory that a piece would be put in.
    #[inline]
    pub fn prefetch_room(&mut self, slot: Slot) {
        if let Some(chunk) = self.find(slot.cell) {
            prefetch_next(&chunk.records);
        }
    }

    /// Visits the records in some of a cell's slots, given by a bit for each face.
    #[inline]
    pub(super) fn each_in(&mut self, cell: Cell, faces: u8, mut visit: impl FnMut(&'a Record)) {
        let Some(chunk) = self.find(cell) else { return };
        let index = &chunk.cells[within(cell)];
        for face in (0..4).filter(|face| faces >> face & 1 == 1) {
            if let Some(record) = index.position(face).and_then(|position| chunk.records.get(position)) {
                visit(record);
            }
        }
    }
}
