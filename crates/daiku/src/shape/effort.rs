//! A bound on the booleans that one file may ask for. Their time and memory grow with the square of the edges, at worst.

use super::loops::{self, Loop, Point, turn};
use crate::limits;
use crate::refusal::{Result, require};

/// The work that any file may ask for, counted in comparisons of two edges: a few seconds.
const WORK: usize = 1 << 30;
/// What passing one edge through a boolean costs, in comparisons.
const WORK_OF_AN_EDGE: usize = 128;

/// What is left to spend.
pub(crate) struct Effort {
    work: usize,
    crossings: usize,
}

impl Effort {
    /// The allowance of a file that holds so many points. It covers one boolean on each, if few edges run side by side.
    pub fn for_points(points: usize) -> Self {
        let work = WORK.saturating_add(points.saturating_mul(2 * WORK_OF_AN_EDGE));
        Self { work, crossings: limits::CROSSINGS_IN_A_FILE }
    }

    /// Pays for a boolean on these loops, before it is done.
    pub fn spend<'a>(&mut self, rings: impl IntoIterator<Item = &'a Loop>) -> Result<()> {
        let edges = sorted_for_a_sweep(rings);
        for (i, &(a, b)) in edges.iter().enumerate() {
            let (low, high) = (a.y.min(b.y), a.y.max(b.y));
            let mut work = WORK_OF_AN_EDGE;
            let mut crossings = 0;
            for &(c, d) in edges[i + 1..].iter().take_while(|(c, _)| *c < b) {
                work += 1;
                if c.y.min(d.y) <= high && low <= c.y.max(d.y) {
                    work += 8;
                    crossings += usize::from(one_splits_the_other((a, b), (c, d)));
                }
            }
            let most = limits::CROSSINGS_IN_A_FILE;
            require!(crossings <= self.crossings, TooLarge, "its outlines cross more than the limit of {most} times");
            require!(work <= self.work, TooLarge, "its outlines are past the limit of intricacy: simplify them");
            self.crossings -= crossings;
            self.work -= work;
        }
        Ok(())
    }
}

/// Edges from their lesser end, in order, with the axes swapped if fewer would then lie side by side.
fn sorted_for_a_sweep<'a>(rings: impl IntoIterator<Item = &'a Loop>) -> Vec<(Point, Point)> {
    let mut edges: Vec<_> = rings.into_iter().flat_map(|ring| loops::edges(ring)).collect();
    let lean: i64 = edges.iter().map(|(a, b)| i64::from(a.x.abs_diff(b.x)) - i64::from(a.y.abs_diff(b.y))).sum();
    for edge in &mut edges {
        let [a, b] = [edge.0, edge.1].map(|p| if lean > 0 { Point::new(p.y, p.x) } else { p });
        *edge = (a.min(b), a.max(b));
    }
    edges.sort_unstable();
    edges
}

/// Whether two edges cross, or one ends along the other. Each runs from its lesser end.
fn one_splits_the_other((a, b): (Point, Point), (c, d): (Point, Point)) -> bool {
    let straddles = |a, b, c, d| turn(a, b, c).signum() * turn(a, b, d).signum() < 0;
    let is_along = |a, b, point| a < point && point < b && turn(a, b, point) == 0;
    let crosses = straddles(a, b, c, d) && straddles(c, d, a, b);
    crosses || is_along(a, b, c) || is_along(a, b, d) || is_along(c, d, b)
}
