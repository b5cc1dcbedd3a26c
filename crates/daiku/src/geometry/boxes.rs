//! Splits a region whose edges are all square into few rectangles.

use smallvec::SmallVec;

use crate::shape::loops::{Rect, edges};
use crate::shape::region::Region;

pub(super) type Rects = SmallVec<[Rect; 8]>;

/// Rectangles that cover the region once, or `None` if any edge is slanted.
pub(super) fn split(region: &Region) -> Option<Rects> {
    // Edges that run along each axis, as (where across, from, to).
    let mut along: [SmallVec<[[i32; 3]; 16]>; 2] = Default::default();
    for (a, b) in region.iter().flatten().flat_map(|ring| edges(ring)) {
        match (a.x == b.x, a.y == b.y) {
            (_, true) => along[0].push([a.y, a.x.min(b.x), a.x.max(b.x)]),
            (true, _) => along[1].push([a.x, a.y.min(b.y), a.y.max(b.y)]),
            _ => return None,
        }
    }
    let columns = strips(&mut along[0]);
    if columns.len() == 1 {
        return Some(columns);
    }
    let rows = strips(&mut along[1]);
    let swapped = |r: Rect| Rect { lo: [r.lo[1], r.lo[0]], hi: [r.hi[1], r.hi[0]] };
    Some(if rows.len() < columns.len() { rows.into_iter().map(swapped).collect() } else { columns })
}

/// Sweeps along the first axis. A rectangle grows for as long as the next strip has the same solid stretch.
fn strips(edges: &mut [[i32; 3]]) -> Rects {
    edges.sort_unstable();
    let mut stops: SmallVec<[i32; 32]> = edges.iter().flat_map(|e| [e[1], e[2]]).collect();
    stops.sort_unstable();
    stops.dedup();
    let (mut rects, mut growing) = (Rects::new(), SmallVec::<[usize; 8]>::new());
    for strip in stops.windows(2) {
        let mut spanning = edges.iter().filter(|e| e[1] <= strip[0] && strip[1] <= e[2]).map(|e| e[0]);
        let (before, mut next) = (std::mem::take(&mut growing), 0);
        while let (Some(low), Some(high)) = (spanning.next(), spanning.next()) {
            next += before[next..].iter().take_while(|&&i| rects[i].lo[1] < low).count();
            if let Some(&i) = before.get(next).filter(|&&i| rects[i].lo[1] == low && rects[i].hi[1] == high) {
                rects[i].hi[0] = strip[1];
                growing.push(i);
            } else {
                growing.push(rects.len());
                rects.push(Rect { lo: [strip[0], low], hi: [strip[1], high] });
            }
        }
    }
    rects
}
