//! Shares out an area among shapes that overlap: each gets what no earlier one has taken.

use super::loops::{self, Loop, Rect};
use super::region::{self, Region};

/// Up to this many claims, each is worked out directly.
const FEW_CLAIMS: usize = 8;
/// So are more, while each has only so many loops in its way, and under a quarter of all.
const FEW_IN_THE_WAY: usize = 32;
/// With more loops than this in a claim's way, most of the work would go to where they cross each other, far from it.
const LOOPS_USED_WHOLE: usize = 4;
/// How many steps a shortcut keeps from a claim, so that rounding cannot bring it in.
const CLEARANCE: i32 = 8;

/// A loop with its box.
type Boxed<'a> = (&'a Loop, Rect);

/// What is left of each claim, less the earlier claims and all that is taken from the start. It is `None` for a claim
/// that none of those comes near, which keeps all of itself.
///
/// Subtracting every earlier claim from each would take quadratic time where many overlap, as nested panes do. Then it
/// divides and conquers: each half is given only as much of what is taken as lies under its own claims.
pub(crate) fn share_out(claims: &[Vec<Loop>], taken: &[Loop]) -> Vec<Option<Region>> {
    let boxed = |ring| -> Boxed { (ring, Rect::around(ring)) };
    let mut rings: Vec<Boxed> = taken.iter().map(boxed).collect();
    // For each claim, its box and how many of the rings come before it.
    let mut spans = Vec::with_capacity(claims.len());
    for claim in claims {
        spans.push((Rect::around(claim.iter().flatten()), rings.len()));
        rings.extend(claim.iter().map(boxed));
    }
    let in_the_way = |&(bounds, earlier): &(Rect, usize)| {
        rings[..earlier].iter().filter(move |(_, other)| other.overlaps(&bounds)).map(|&(ring, _)| ring)
    };

    let few_each = FEW_IN_THE_WAY.min(rings.len() / 4);
    if claims.len() > FEW_CLAIMS && spans.iter().flat_map(in_the_way).nth(few_each * claims.len()).is_some() {
        return share_out_by_halves(claims, taken);
    }
    let directly = |(claim, span): (&Vec<Loop>, &(Rect, usize))| {
        let others: Vec<&Loop> = in_the_way(span).collect();
        (!others.is_empty()).then(|| remainder(claim, &span.0, &others))
    };
    claims.iter().zip(&spans).map(directly).collect()
}

fn remainder(claim: &[Loop], bounds: &Rect, others: &[&Loop]) -> Region {
    if others.len() <= LOOPS_USED_WHOLE {
        return region::difference(claim, others.iter().copied());
    }
    let window = bounds.grown(CLEARANCE);
    let near: Vec<Loop> = others.iter().map(|ring| loops::shortened(ring, &window)).collect();
    region::difference(claim, near.iter().filter(|ring| ring.len() >= 3))
}

fn share_out_by_halves(claims: &[Vec<Loop>], taken: &[Loop]) -> Vec<Option<Region>> {
    let (first, second) = claims.split_at(claims.len() / 2);
    let first_covers = merged(first);
    let taken_under_first = region::intersection(taken, &first_covers).concat();
    let taken_under_second = region::intersection(taken.iter().chain(&first_covers), &merged(second)).concat();
    let mut shares = share_out(first, &taken_under_first);
    shares.extend(share_out(second, &taken_under_second));
    for share in shares.iter_mut().flatten() {
        // The edges that were rounded on the way no longer quite match the claims'.
        share.retain(|island| region::has_substance(std::slice::from_ref(island)));
    }
    shares
}

/// The union of many shapes, by halves, so that the crossings inside each half are gone before the halves meet.
fn merged(shapes: &[Vec<Loop>]) -> Vec<Loop> {
    if shapes.len() <= 4 {
        return region::union(shapes.iter().flatten()).concat();
    }
    let (first, second) = shapes.split_at(shapes.len() / 2);
    region::union(merged(first).iter().chain(&merged(second))).concat()
}

/// Loops that cover all that a region does not, within a box that surrounds it.
pub(crate) fn outside(region: &Region, within: Rect) -> Vec<Loop> {
    let reversed = region.iter().flatten().map(|ring| loops::reversed(ring.clone()));
    [within.corners().to_vec()].into_iter().chain(reversed).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::shape::Shape;

    #[test]
    fn sharing_by_halves_gives_what_subtracting_each_would() {
        let mut rng = fastrand::Rng::with_seed(7);
        let area = |rings: &[Loop]| rings.iter().map(|ring| loops::double_area(ring)).sum::<i64>() as f64 / 2e8;
        for spread in [1, 2000, 20_000] {
            let mut circle = |_| -> Vec<Loop> {
                let outline = Shape::circle(0.2 + rng.f64()).flatten(0.0, [0.0; 2]).unwrap();
                outline.at([rng.i32(0..spread), rng.i32(0..spread)]).collect()
            };
            let claims: Vec<_> = (0..120).map(&mut circle).collect();
            let taken = [Rect::sized([3000, 9000]).corners().to_vec()];
            for (i, share) in share_out_by_halves(&claims, &taken).into_iter().enumerate() {
                let quick = share.map_or(claims[i].clone(), |share| share.concat());
                let slow = region::difference(&claims[i], claims[..i].iter().flatten().chain(&taken)).concat();
                let differing =
                    [(&quick, &slow), (&slow, &quick)].map(|(a, b)| area(&region::difference(a, b).concat()));
                assert!(differing[0] + differing[1] < 1e-3, "claim {i} of a spread of {spread}: {differing:?} m²");
            }
        }
    }
}
