//! Follows a ray through the grid.
//!
//! It walks the cells that are centred on the grid's vertices. All that lies in such a cell, thickness and joints too,
//! belongs to the twenty slots round that vertex, so one mask says what to test.

use super::{Record, Space};
use crate::geometry::bevel::OVERSHOOT;
use crate::grid::{Slot, across, bits};
use crate::math::Vec3;

/// Slack, in metres, for rounding error in deciding what a ray comes near.
const SLACK: f64 = 1e-6;

impl Space {
    /// Shows `test` the pieces in slots that a ray may strike, roughly nearest first. `test` answers with the distance
    /// beyond which nothing matters any more.
    #[inline]
    pub fn trace<'a>(&'a self, from: Vec3, dir: Vec3, mut max: f64, mut test: impl FnMut(&'a Record) -> f64) {
        let (grid, bounds) = (&self.grid, self.cells.bounds(&self.grid));
        // Along an axis that the ray does not move on, this is huge but finite, so nothing below is ever NaN.
        let inverse = dir.map(|d| 1.0 / if d.abs() < 1e-100 { 1e-100 } else { d });
        let [to_lo, to_hi] = [bounds.lo, bounds.hi].map(|corner| (corner - from).zip(inverse, |gap, i| gap * i));
        let (enters, leaves) = (to_lo.min(to_hi), to_lo.max(to_hi));
        let (mut enter, end) = (enters.x.max(enters.y).max(enters.z).max(0.0), leaves.x.min(leaves.y).min(leaves.z));
        if bounds.is_empty() || enter > end.min(max) {
            return;
        }
        let (mut reader, [least, most]) = (self.cells.reader(), self.cells.range);
        let first = grid.cell_of(from + dir * enter + grid.cell * 0.5);
        let mut vertex = [0, 1, 2].map(|a| first[a].clamp(least[a], most[a]));
        let (step, stride) = (inverse.map(f64::signum), inverse.zip(grid.cell, |i, size| i.abs() * size));
        let mut exits = ((grid.corner(vertex) - from).zip(inverse, |gap, i| gap * i) + stride * 0.5).to_array();
        let (step, stride) = (step.to_array().map(|sign| sign as i32), stride.to_array());
        let (mut tested, mut turn) = ([u32::MAX; 4], 0);
        loop {
            let axis = usize::from(exits[1] < exits[0]);
            let axis = if exits[2] < exits[axis] { 2 } else { axis };
            let (mask, leave) = (reader.mask(vertex), exits[axis].min(max));
            if mask != 0 {
                let near =
                    Stretch { from: from - grid.corner(vertex), dir, inverse, enter, leave }.slots(mask, grid.half);
                for place in bits(near).filter_map(|bit| reader.record(Slot::at_vertex(vertex, bit))) {
                    if !tested.contains(&place) {
                        (tested[turn % 4], turn) = (place, turn + 1);
                        max = test(&self.records[place as usize]);
                    }
                }
            }
            enter = exits[axis];
            vertex[axis] += step[axis];
            if enter > max.min(end) + SLACK || vertex[axis] < least[axis] || vertex[axis] > most[axis] {
                return;
            }
            exits[axis] += stride[axis];
        }
    }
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
        let (middle, spread) = (-self.from[AXIS] * self.inverse[AXIS], thick * self.inverse[AXIS].abs());
        let (enter, leave) = (later(self.enter, middle - spread), -later(-self.leave, -middle - spread));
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
