//! The grid as a broad phase: which record stands in each slot, and which slots are taken round each vertex.

use rustc_hash::FxHashMap;

use crate::grid::{Cell, Grid, Slot};
use crate::math::Bounds;

/// Cells along each side of a chunk, as a power of two.
const SHIFT: i32 = 2;
const SIDE: i32 = 1 << SHIFT;
const COUNT: usize = 1 << (3 * SHIFT);

#[derive(Clone, Debug)]
struct Chunk {
    /// For each vertex, the slots round it that are taken. See [`Slot::at_vertex`].
    masks: [u32; COUNT],
    /// For each cell and face, the record that stands there. It counts only while its bit is in the masks.
    records: [[u32; 4]; COUNT],
}

/// Only the chunks that hold something exist, so the cost does not depend on how far apart buildings are.
#[derive(Clone, Debug)]
pub(crate) struct Cells {
    /// Each chunk, with how many of its masks are not zero.
    chunks: FxHashMap<u64, (u32, Box<Chunk>)>,
    /// The lowest and highest vertices that were ever used.
    pub range: [Cell; 2],
}

impl Default for Cells {
    fn default() -> Self {
        Self { chunks: FxHashMap::default(), range: [[i32::MAX; 3], [i32::MIN; 3]] }
    }
}

/// A cell's chunk, as 21 bits for each axis, which is ample for the smallest cells; and its place in the chunk.
#[inline]
fn split([x, y, z]: Cell) -> (u64, usize) {
    let within = (x & (SIDE - 1)) | (z & (SIDE - 1)) << SHIFT | (y & (SIDE - 1)) << (2 * SHIFT);
    let field = |c: i32| (c >> SHIFT) as u64 & 0x1f_ffff;
    (field(x) | field(z) << 21 | field(y) << 42, within as usize)
}

impl Cells {
    #[inline]
    pub fn reader(&self) -> Reader<'_> {
        Reader { cells: self, key: u64::MAX, chunk: None }
    }

    pub fn set_mask(&mut self, vertex: Cell, mask: u32) {
        let (key, within) = split(vertex);
        let empty = || (0, Box::new(Chunk { masks: [0; COUNT], records: [[0; 4]; COUNT] }));
        let (used, chunk) = self.chunks.entry(key).or_insert_with(empty);
        *used = *used + u32::from(mask != 0) - u32::from(chunk.masks[within] != 0);
        if std::mem::replace(&mut chunk.masks[within], mask) != 0 {
            if *used == 0 {
                self.chunks.remove(&key);
            }
            return;
        }
        for (a, &coordinate) in vertex.iter().enumerate() {
            self.range[0][a] = self.range[0][a].min(coordinate);
            self.range[1][a] = self.range[1][a].max(coordinate);
        }
    }

    /// Says which record stands in a slot whose bits are in the masks.
    pub fn set_record(&mut self, slot: Slot, record: u32) {
        let (key, within) = split(slot.cell);
        if let Some((_, chunk)) = self.chunks.get_mut(&key) {
            chunk.records[within][usize::from(slot.face)] = record;
        }
    }

    /// A box round all that stands in slots.
    #[inline]
    pub fn bounds(&self, grid: &Grid) -> Bounds {
        if self.chunks.is_empty() {
            return Bounds::EMPTY;
        }
        Bounds { lo: grid.corner(self.range[0]), hi: grid.corner(self.range[1]) }.grown(3.0 * grid.half)
    }
}

/// Reads cells, and remembers the last chunk, since reads come in clusters.
pub(crate) struct Reader<'a> {
    cells: &'a Cells,
    key: u64,
    chunk: Option<&'a Chunk>,
}

impl<'a> Reader<'a> {
    #[inline]
    fn find(&mut self, cell: Cell) -> Option<(&'a Chunk, usize)> {
        let (key, within) = split(cell);
        if key != self.key {
            (self.key, self.chunk) = (key, self.cells.chunks.get(&key).map(|(_, chunk)| &**chunk));
        }
        Some((self.chunk?, within))
    }

    #[inline]
    pub fn mask(&mut self, vertex: Cell) -> u32 {
        self.find(vertex).map_or(0, |(chunk, within)| chunk.masks[within])
    }

    #[inline]
    pub fn record(&mut self, slot: Slot) -> Option<u32> {
        let (chunk, within) = self.find(slot.cell)?;
        // Seen from its cell's own low corner, a slot lies on the positive side along every axis.
        let bit = [3, 7, 11, 19][usize::from(slot.face)];
        (chunk.masks[within] >> bit & 1 == 1).then(|| chunk.records[within][usize::from(slot.face)])
    }
}
