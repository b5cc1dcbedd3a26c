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
