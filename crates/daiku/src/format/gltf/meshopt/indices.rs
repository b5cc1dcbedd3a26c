//! Meshopt's streams of indices. Each index is written out in `size` bytes.

use super::unzigzag;

/// How many recent edges and vertices a triangle can name, and how many pairs of corners the table at the end holds.
const REMEMBERED: usize = 16;
const PADDING_OF_A_SEQUENCE: usize = 4;
/// The code of a corner that is the first vertex not yet used.
const NEW: u8 = 0;
/// The code of a corner whose index is in the data.
const SPELT_OUT: u8 = 15;

/// Indices in any order, each a step from one of two earlier ones.
pub(super) fn decode_sequence(source: &[u8], count: usize, size: usize) -> Option<Vec<u8>> {
    let [0xd0 | 0xd1, source @ ..] = source else { return None };
    let mut data = &source[..source.len().checked_sub(PADDING_OF_A_SEQUENCE)?];
    let mut baselines = [0u32; 2];
    let mut decoded = Vec::new();
    for _ in 0..count {
        let code = read_varint(&mut data)?;
        let index = &mut baselines[code as usize & 1];
        *index = index.wrapping_add(unzigzag(code >> 1));
        decoded.extend_from_slice(&index.to_le_bytes()[..size]);
    }
    data.is_empty().then_some(decoded)
}

/// A list of triangles: a byte of code for each, then the data that did not fit in those, then a table.
pub(super) fn decode_triangles(source: &[u8], count: usize, size: usize) -> Option<Vec<u8>> {
    let [header @ (0xe0 | 0xe1), source @ ..] = source else { return None };
    let (source, table) = source.split_last_chunk()?;
    let (codes, data) = source.split_at_checked(count / 3).filter(|_| count.is_multiple_of(3))?;
    let mut decoder = Decoder { data, table: *table, has_steps: *header == 0xe1, ..Decoder::default() };
    let mut decoded = Vec::new();
    for &code in codes {
        let corners = match halves(code) {
            [15, kind] => decoder.lone_triangle(kind)?,
            [edge, corner] => decoder.triangle_on_edge(edge, corner)?,
        };
        for index in corners {
            decoded.extend_from_slice(&index.to_le_bytes()[..size]);
        }
    }
    decoder.data.is_empty().then_some(decoded)
}

#[derive(Default)]
struct Decoder<'a> {
    data: &'a [u8],
    table: [u8; REMEMBERED],
    /// Whether the codes 13 and 14 step down and up from the last index that was spelt out, as in version 1.
    has_steps: bool,
    edges: Recent<[u32; 2]>,
    vertices: Recent<u32>,
    next_new: u32,
    last_spelt: u32,
}

impl Decoder<'_> {
    fn triangle_on_edge(&mut self, edge: u8, corner: u8) -> Option<[u32; 3]> {
        let [a, b] = self.edges.get(edge);
        let (c, is_recent) = match corner {
            NEW => (self.new_vertex(), false),
            SPELT_OUT => (self.spelt_vertex()?, false),
            13 if self.has_steps => (self.step(u32::MAX), false),
            14 if self.has_steps => (self.step(1), false),
            age => (self.vertices.get(age), true),
        };
        if !is_recent {
            self.vertices.push(c);
        }
        self.edges.push([c, b]);
        self.edges.push([a, c]);
        Some([a, b, c])
    }

    /// A triangle that shares no recent edge. The codes of its last two corners are in the table, or in the data.
    fn lone_triangle(&mut self, kind: u8) -> Option<[u32; 3]> {
        let is_in_table = kind < 14;
        let pair = if is_in_table { self.table[usize::from(kind)] } else { *self.data.split_off_first()? };
        if !is_in_table && pair == 0 {
            self.next_new = 0;
        }
        let [second, third] = halves(pair);
        let codes = [if kind == SPELT_OUT { SPELT_OUT } else { NEW }, second, third];
        let mut corners = [0; 3];
        for (corner, code) in corners.iter_mut().zip(codes) {
            *corner = match code {
                NEW => self.new_vertex(),
                SPELT_OUT => self.spelt_vertex()?,
                _ => self.vertices.get(code - 1),
            };
        }
        for (corner, code) in corners.into_iter().zip(codes) {
            if matches!(code, NEW | SPELT_OUT) {
                self.vertices.push(corner);
            }
        }
        let [a, b, c] = corners;
        for edge in [[b, a], [c, b], [a, c]] {
            self.edges.push(edge);
        }
        Some(corners)
    }

    fn new_vertex(&mut self) -> u32 {
        let vertex = self.next_new;
        self.next_new = vertex.wrapping_add(1);
        vertex
    }

    fn spelt_vertex(&mut self) -> Option<u32> {
        let step = unzigzag(read_varint(&mut self.data)?);
        Some(self.step(step))
    }

    fn step(&mut self, by: u32) -> u32 {
        self.last_spelt = self.last_spelt.wrapping_add(by);
        self.last_spelt
    }
}

/// A ring buffer of the last few values.
#[derive(Default)]
struct Recent<T> {
    values: [T; REMEMBERED],
    newest: usize,
}

impl<T: Copy> Recent<T> {
    fn push(&mut self, value: T) {
        self.newest = (self.newest + REMEMBERED - 1) % REMEMBERED;
        self.values[self.newest] = value;
    }

    /// The newest has age 0.
    fn get(&self, age: u8) -> T {
        self.values[(self.newest + usize::from(age)) % REMEMBERED]
    }
}

fn halves(byte: u8) -> [u8; 2] {
    [byte >> 4, byte & 15]
}

/// A number in LEB128.
fn read_varint(data: &mut &[u8]) -> Option<u32> {
    let mut number = 0;
    for shift in (0..32).step_by(7) {
        let byte = *data.split_off_first()?;
        number |= u32::from(byte & 0x7f) << shift;
        if byte < 0x80 {
            return Some(number);
        }
    }
    None
}
