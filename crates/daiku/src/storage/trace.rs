//! Follows a ray through the grid.
//!
//! It is a 3D digital differential analyser (DDA), after Amanatides and Woo, over the cells that are centred on the
//! grid's vertices. All that lies in such a cell, thickness and joints too, belongs to the twenty slots round that
//! vertex, so one mask says what to test. Where the trie has no chunk, the ray leaps the whole empty block.

use super::chunk::ChunkKey;
use super::{Built, Record};
use crate::geometry::bevel::OVERSHOOT;
use crate::grid::{Cell, Slot, across, bits};
use crate::math::Vec3;

/// Slack, in metres, for rounding error in deciding what a ray comes near. With none, a ray along a seam would miss
/// the pieces on both sides; with much more, it would test pieces in vain.
const SLACK: f64 = 1e-6;
/// Stands in for a direction's component that is zero, so that its inverse is huge but finite, and nothing is NaN.
const ALMOST_ZERO: f64 = 1e-100;

impl Built {
    /// Shows `test` the pieces in slots that a ray may strike, roughly nearest first. `test` answers with the distance
    /// beyond which nothing matters any more.
    #[inline]
    pub fn trace<'a>(&'a self, from: Vec3, dir: Vec3, mut max: f64, mut test: impl FnMut(&'a Record) -> f64) {
        let grid = &self.grid;
        let [least, most] = self.range;
        let inverse = dir.map(|d| 1.0 / if d.abs() < ALMOST_ZERO { ALMOST_ZERO } else { d });
        let distances_to = |point: Vec3| (point - from).zip(inverse, |gap, inverse| gap * inverse);

        let margin = Vec3::splat((OVERSHOOT + 1.0) * grid.half);
        let to_low = distances_to(grid.corner(least) - margin);
        let to_high = distances_to(grid.corner(most) + margin);
        let (enters, leaves) = (to_low.min(to_high), to_low.max(to_high));
        let mut enter = enters.x.max(enters.y).max(enters.z).max(0.0);
        let end = leaves.x.min(leaves.y).min(leaves.z);
        if (0..3).any(|axis| least[axis] > most[axis]) || enter > end.min(max) {
            return;
        }

        let first = grid.cell_of(from + dir * enter + grid.cell * 0.5);
        let vertex = [0, 1, 2].map(|axis| first[axis].clamp(least[axis], most[axis]));
        let strides = inverse.zip(grid.cell, |inverse, size| inverse.abs() * size);
        let mut dda = Dda {
            vertex,
            exits: (distances_to(grid.corner(vertex)) + strides * 0.5).to_array(),
            strides: strides.to_array(),
            signs: inverse.to_array().map(|inverse| if inverse > 0.0 { 1 } else { -1 }),
        };
        let mut reader = self.reader();
        // A piece touches up to eight vertices, so the last few are remembered, to be tested once.
        let mut tested = [std::ptr::null(); 4];
        let mut tests = 0;
        loop {
            let mask = match reader.find(dda.vertex) {
                Ok(chunk) => chunk.mask(dda.vertex),
                Err(levels) => {
                    dda.leap_to_last_in(ChunkKey::of(dda.vertex).cells(levels));
                    0
                }
            };
            let axis = least_axis(dda.exits);
            if mask != 0 {
                let leave = dda.exits[axis].min(max);
                let stretch = Stretch { from: from - grid.corner(dda.vertex), dir, inverse, enter, leave };
                let slots = bits(stretch.slots(mask, grid.half)).map(|bit| Slot::at_vertex(dda.vertex, bit));
                for record in slots.filter_map(|slot| reader.record(slot)) {
                    if !tested.contains(&std::ptr::from_ref(record)) {
                        tested[tests % 4] = record;
                        tests += 1;
                        max = test(record);
                    }
                }
            }
            enter = dda.exits[axis];
            dda.advance(axis, 1);
            if enter > max.min(end) + SLACK || dda.vertex[axis] < least[axis] || dda.vertex[axis] > most[axis] {
                return;
            }
        }
    }
}

/// Where a ray has got to.
struct Dda {
    vertex: Cell,
    /// The distances at which it leaves this vertex's cell along each axis.
    exits: [f64; 3],
    /// The distances that it takes to cross a cell along each axis.
    strides: [f64; 3],
    signs: [i32; 3],
}

impl Dda {
    #[inline]
    fn advance(&mut self, axis: usize, cells: i32) {
        self.vertex[axis] += self.signs[axis] * cells;
        self.exits[axis] += self.strides[axis] * f64::from(cells);
    }

    /// Goes on to the last vertex that the ray visits in a block which holds the present one.
    fn leap_to_last_in(&mut self, [first, last]: [Cell; 2]) {
        let room =
            [0, 1, 2].map(|a| if self.signs[a] > 0 { last[a] - self.vertex[a] } else { self.vertex[a] - first[a] });
        let exits = [0, 1, 2].map(|a| self.exits[a] + self.strides[a] * f64::from(room[a]));
        let leaving = least_axis(exits);
        for (axis, room) in room.into_iter().enumerate() {
            // Rounding error may leave this one short, which the next round makes up.
            let crossed = ((exits[leaving] - self.exits[axis]) / self.strides[axis] + 1.0 - SLACK) as i32;
            self.advance(axis, if axis == leaving { room } else { crossed.clamp(0, room) });
        }
    }
}

#[inline]
fn least_axis(values: [f64; 3]) -> usize {
    let axis = usize::from(values[1] < values[0]);
    if values[2] < values[axis] { 2 } else { axis }
}

/// `f64::max` without its care for NaN, which costs several instructions.
#[inline]
fn later(a: f64, b: f64) -> f64 {
    if a > b { a } else { b }
}

/// The part of a ray that lies in the cell round one vertex, with that vertex as the origin.
struct Stretch {
    from: Vec3,
    dir: Vec3,
    inverse: Vec3,
    enter: f64,
    leave: f64,
}

impl Stretch {
    /// The slots of a mask that it comes near.
    #[inline]
    fn slots(&self, mask: u32, half: f64) -> u32 {
        let thick = half + SLACK;
        let mut near = self.faces::<0>(thick) | self.faces::<1>(thick) | self.faces::<2>(thick);
        if mask > Slot::FACE_BITS {
            let [x, y, z] = [0, 1, 2].map(|a| self.sides(a, [self.enter, self.leave], OVERSHOOT * half + SLACK));
            near |= ([0, 0x55, 0xaa, 0xff][x] & [0, 0x33, 0xcc, 0xff][y] & [0, 0x0f, 0xf0, 0xff][z]) << 12;
        }
        near & mask
    }

    /// The faces across one axis that it comes near. It has no branch, since which way one would go is a toss-up.
    #[inline]
    fn faces<const AXIS: usize>(&self, thick: f64) -> u32 {
        let middle = -self.from[AXIS] * self.inverse[AXIS];
        let spread = thick * self.inverse[AXIS].abs();
        let enter = later(self.enter, middle - spread);
        let leave = -later(-self.leave, -middle - spread);
        let [b, c] = across(AXIS).map(|a| self.sides(a, [enter, leave], thick));
        let quarters = [0, 0b0101, 0b1010, 0b1111][b] & [0, 0b0011, 0b1100, 0b1111][c];
        (quarters * u32::from(enter <= leave + SLACK)) << (4 * AXIS)
    }

    /// Whether it comes within `margin` of the negative (bit 0) and positive (bit 1) side along an axis.
    #[inline]
    fn sides(&self, axis: usize, between: [f64; 2], margin: f64) -> usize {
        let [a, b] = between.map(|t| self.from[axis] + self.dir[axis] * t);
        usize::from(later(-a, -b) > -margin) | usize::from(later(a, b) > -margin) << 1
    }
}
