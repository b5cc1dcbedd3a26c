//! Splits a region whose edges are all square into few rectangles.

use smallvec::SmallVec;

use crate::shape::loops::{Rect, edges};
use crate::shape::region::Region;

pub(super) type Rects = SmallVec<[Rect; 8]>;

/// An edge that runs along one axis: where it lies across that, where it starts and ends, and what crossing it adds to
/// the depth. A point is solid where the depth is positive.
type Edge = [i32; 4];

/// The edges of a region that has no slanted one, along u and along v.
#[derive(Clone, Debug, Default)]
pub(super) struct Square([SmallVec<[Edge; 8]>; 2]);

impl Square {
    pub fn new(region: &Region) -> Option<Self> {
        let mut square = Self::default();
        for (a, b) in region.iter().flatten().flat_map(|ring| edges(ring)) {
            match (a.x == b.x, a.y == b.y) {
                (_, true) => square.0[0].push([a.y, a.x.min(b.x), a.x.max(b.x), (b.x - a.x).signum()]),
                (true, _) => square.0[1].push([a.x, a.y.min(b.y), a.y.max(b.y), (a.y - b.y).signum()]),
                _ => return None,
            }
        }
        Some(square)
    }

    /// Rectangles that cover the region once, but for holes that may lie anywhere.
    pub fn split(&self, holes: &[Rect]) -> Rects {
        let sweep = |along: usize| {
            let mut edges = SmallVec::<[Edge; 16]>::from_slice(&self.0[along]);
            for Rect { lo, hi } in holes {
                edges.push([lo[1 - along], lo[along], hi[along], -1]);
                edges.push([hi[1 - along], lo[along], hi[along], 1]);
            }
            strips(&mut edges)
        };
        let columns = sweep(0);
        // One hole in a rectangle leaves as many boxes either way.
        if columns.len() == 1 || (holes.len() == 1 && self.0[0].len() == 2) {
            return columns;
        }
        let (rows, swapped) = (sweep(1), |r: Rect| Rect { lo: [r.lo[1], r.lo[0]], hi: [r.hi[1], r.hi[0]] });
        if rows.len() < columns.len() { rows.into_iter().map(swapped).collect() } else { columns }
    }
}

/// Sweeps along the first axis. A rectangle grows for as long as the next strip has the same solid stretch.
fn strips(edges: &mut [Edge]) -> Rects {
    edges.sort_unstable_by_key(|edge| edge[0]);
    let stop_after = |at: i32| edges.iter().flat_map(|e| [e[1], e[2]]).filter(|&stop| stop > at).min();
    let (mut rects, mut start, mut first_growing) = (Rects::new(), stop_after(i32::MIN).unwrap_or(0), 0);
    while let Some(end) = stop_after(start) {
        let (mut depth, mut low) = (0, None);
        for level in edges.chunk_by(|a, b| a[0] == b[0]) {
            depth += level.iter().filter(|e| e[1] <= start && end <= e[2]).map(|e| e[3]).sum::<i32>();
            if depth > 0 {
                low.get_or_insert(level[0][0]);
            } else if let Some(low) = low.take() {
                let (lo, hi) = ([start, low], [end, level[0][0]]);
                match rects[first_growing..].iter_mut().rfind(|r| r.hi == [start, hi[1]] && r.lo[1] == low) {
                    Some(rect) => rect.hi = hi,
                    None => rects.push(Rect { lo, hi }),
                }
            }
        }
        first_growing += rects[first_growing..].iter().take_while(|rect| rect.hi[0] < end).count();
        start = end;
    }
    rects
}
