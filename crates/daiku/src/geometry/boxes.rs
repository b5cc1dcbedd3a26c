//! Splits a region whose edges are all square into few rectangles.

use smallvec::SmallVec;

use crate::shape::loops::{Rect, edges};
use crate::shape::region::Region;

pub(super) type Rects = SmallVec<[Rect; 8]>;

/// An edge that runs along one axis: where it lies across that, where it starts and ends, and what crossing it adds to
/// the depth. A point is solid where the depth is positive.
type Edge = [i32; 4];

/// A region that has no slanted edge.
#[derive(Clone, Debug, Default)]
pub(super) struct Square {
    /// Along u, and along v.
    edges: [SmallVec<[Edge; 8]>; 2],
    /// Rectangles that cover it once.
    pub rects: Rects,
}

impl Square {
    pub fn new(region: &Region) -> Option<Self> {
        let mut square = Self::default();
        for (a, b) in region.iter().flatten().flat_map(|ring| edges(ring)) {
            match (a.x == b.x, a.y == b.y) {
                (_, true) => square.edges[0].push([a.y, a.x.min(b.x), a.x.max(b.x), (b.x - a.x).signum()]),
                (true, _) => square.edges[1].push([a.x, a.y.min(b.y), a.y.max(b.y), (a.y - b.y).signum()]),
                _ => return None,
            }
        }
        square.rects = square.split_by_sweep(&[]);
        Some(square)
    }

    /// Whether a point is nearer than `reach` to an edge.
    #[inline]
    pub fn is_near(&self, at: [f64; 2], reach: f64) -> bool {
        (0..2).any(|along| {
            self.edges[along].iter().any(|&[across, start, end, _]| {
                let aside = at[1 - along] - f64::from(across);
                let beyond = at[along] - at[along].clamp(start.into(), end.into());
                aside * aside + beyond * beyond < reach * reach
            })
        })
    }

    /// Rectangles that cover the region once, but for holes that may lie anywhere.
    #[inline]
    pub fn split(&self, holes: &[Rect]) -> Rects {
        match holes {
            [] => self.rects.clone(),
            [hole] if self.rects.iter().filter(|rect| rect.overlaps(hole)).count() == 1 => self.split_round(hole),
            _ => self.split_by_sweep(holes),
        }
    }

    /// A hole leaves of a rectangle what is before it, under it, over it and after it.
    fn split_round(&self, hole: &Rect) -> Rects {
        let mut rects = Rects::new();
        for rect @ &Rect { lo, hi } in &self.rects {
            if !rect.overlaps(hole) {
                rects.push(*rect);
                continue;
            }
            let (from, to) = (hole.lo[0].max(lo[0]), hole.hi[0].min(hi[0]));
            let sides = [
                Rect { lo, hi: [from, hi[1]] },
                Rect { lo: [from, lo[1]], hi: [to, hole.lo[1]] },
                Rect { lo: [from, hole.hi[1]], hi: [to, hi[1]] },
                Rect { lo: [to, lo[1]], hi },
            ];
            for side in sides.into_iter().filter(|side| side.lo[0] < side.hi[0] && side.lo[1] < side.hi[1]) {
                rects.push(side);
            }
        }
        rects
    }

    fn split_by_sweep(&self, holes: &[Rect]) -> Rects {
        let sweep = |along: usize| {
            let mut edges = SmallVec::<[Edge; 16]>::from_slice(&self.edges[along]);
            for Rect { lo, hi } in holes {
                edges.push([lo[1 - along], lo[along], hi[along], -1]);
                edges.push([hi[1 - along], lo[along], hi[along], 1]);
            }
            strips(&mut edges)
        };
        let columns = sweep(0);
        // One hole in a rectangle leaves as many boxes either way.
        if columns.len() == 1 || (holes.len() == 1 && self.edges[0].len() == 2) {
            return columns;
        }
        let rows = sweep(1);
        let swapped = |r: Rect| Rect { lo: [r.lo[1], r.lo[0]], hi: [r.hi[1], r.hi[0]] };
        if rows.len() < columns.len() { rows.into_iter().map(swapped).collect() } else { columns }
    }
}

/// Sweeps along the first axis. A rectangle grows for as long as the next strip has the same solid stretch.
fn strips(edges: &mut [Edge]) -> Rects {
    edges.sort_unstable_by_key(|edge| edge[1]);
    let mut waiting = &edges[..];
    let mut start = edges.first().map_or(0, |edge| edge[1]);
    // The edges that span the strip, and the indices of the rectangles that reach it, both from low to high.
    let mut spanning: SmallVec<[Edge; 16]> = SmallVec::new();
    let mut growing: SmallVec<[usize; 8]> = SmallVec::new();
    let mut rects = Rects::new();
    loop {
        spanning.retain(|edge| edge[2] > start);
        while let Some((edge, rest)) = waiting.split_first().filter(|(edge, _)| edge[1] <= start) {
            spanning.insert(spanning.partition_point(|other| other[0] < edge[0]), *edge);
            waiting = rest;
        }
        let Some(end) = spanning.iter().map(|edge| edge[2]).chain(waiting.first().map(|edge| edge[1])).min() else {
            return rects;
        };
        let reached = std::mem::take(&mut growing);
        let mut next = 0;
        let mut depth = 0;
        let mut low = None;
        for level in spanning.chunk_by(|a, b| a[0] == b[0]) {
            depth += level.iter().map(|edge| edge[3]).sum::<i32>();
            if depth > 0 {
                low.get_or_insert(level[0][0]);
            } else if let Some(low) = low.take() {
                let (lo, hi) = ([start, low], [end, level[0][0]]);
                next += reached[next..].iter().take_while(|&&i| rects[i].lo[1] < low).count();
                let same = reached.get(next).copied().filter(|&i| rects[i].lo[1] == low && rects[i].hi[1] == hi[1]);
                growing.push(same.unwrap_or(rects.len()));
                match same {
                    Some(i) => rects[i].hi = hi,
                    None => rects.push(Rect { lo, hi }),
                }
            }
        }
        start = end;
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::shape::{Outline, loops, region};

    #[test]
    fn splitting_round_one_hole_covers_what_a_sweep_does_and_covers_it_once() {
        let mut rng = fastrand::Rng::with_seed(1);
        let mut rect = || {
            let lo = [rng.i32(0..6), rng.i32(0..6)];
            Rect { lo, hi: lo.map(|c| c + rng.i32(1..6)) }
        };
        let union =
            |rects: &[Rect]| region::union(&rects.iter().map(|rect| rect.corners().to_vec()).collect::<Vec<_>>());
        for _ in 0..500 {
            let (square, hole) = (Square::new(&union(&[rect(), rect()])).unwrap(), rect());
            let [quick, slow] = [square.split_round(&hole), square.split_by_sweep(&[hole])]
                .map(|rects| (Outline::new(union(&rects).concat()), rects.iter().map(Rect::area).sum::<i64>()));
            assert_eq!(quick, slow);
        }
    }

    #[test]
    fn a_point_is_as_near_to_square_edges_as_to_any_others() {
        let steps = [Rect { lo: [0, 0], hi: [9, 4] }, Rect { lo: [0, 0], hi: [5, 8] }];
        let region = region::union(&steps.map(|rect| rect.corners().to_vec()));
        let square = Square::new(&region).unwrap();
        for at in (-6..24).flat_map(|u| (-6..22).map(move |v| [u, v].map(|halves| f64::from(halves) / 2.0))) {
            assert_eq!(square.is_near(at, 1.4), loops::is_near(region.iter().flatten(), at, 1.4), "{at:?}");
        }
    }
}
