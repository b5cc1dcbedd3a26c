//! The glass and doors in a piece's holes.

use smallvec::SmallVec;

use super::blank::{Blanks, Hole};
use super::slab::{Filling, Slab};
use crate::grid::metres;
use crate::math::{Axes, Vec3};
use crate::opening::Fill;
use crate::shape::loops::Loop;
use crate::shape::region::{self, Region};
use crate::shape::sharing;

/// Half the thickness of glass and of a door, in metres, in a piece that is thick enough for them.
const HALF_GLASS: f64 = 0.01;
const HALF_DOOR: f64 = 0.025;

fn half_thickness(blanks: &Blanks, fill: Fill) -> f64 {
    (if fill == Fill::Door { HALF_DOOR } else { HALF_GLASS }).min(blanks.half / 2.0)
}

/// Those of a facet's holes that are filled, each with what its glass or door covers: as much as lies on this piece,
/// and is not filled already. An open door has left the hole, so it neither takes a share nor gives one up.
pub(super) fn regions<'a>(blanks: &Blanks, holes: &[Hole<'a>]) -> Vec<(Hole<'a>, Region)> {
    let filled: SmallVec<[Hole; 4]> = holes.iter().filter(|hole| hole.fill != Fill::Open).copied().collect();
    let Some(first) = filled.first() else { return Vec::new() };
    let blank = &blanks.per_facet[first.seat.facet];
    let claims = blank.rings_in_reach(&filled);
    let mut shares = shares_of_the_shut(&filled, &claims).into_iter();
    let mut regions = Vec::with_capacity(filled.len());
    for (hole, claim) in filled.into_iter().zip(claims) {
        let share = if hole.swing.open { None } else { shares.next().flatten() };
        let is_inside = blank.inner.is_some_and(|inner| inner.surrounds(&hole.bounds()));
        let region = match share {
            None if is_inside && hole.outline.is_convex() => vec![claim],
            None => region::intersection(&claim, blank.outline.iter().flatten()),
            Some(share) if is_inside => share,
            Some(share) => region::intersection(share.iter().flatten(), blank.outline.iter().flatten()),
        };
        regions.push((hole, region));
    }
    regions
}

/// Shares out the claims of the glass and the shut doors, in their order.
fn shares_of_the_shut(filled: &[Hole], claims: &[Vec<Loop>]) -> Vec<Option<Region>> {
    if filled.iter().all(|hole| !hole.swing.open) {
        return sharing::share_out(claims, &[]);
    }
    let shut = filled.iter().zip(claims).filter(|(hole, _)| !hole.swing.open);
    sharing::share_out(&shut.map(|(_, claim)| claim.clone()).collect::<Vec<_>>(), &[])
}

/// The glass or door over a region of a hole, where it stands now.
pub(super) fn slab(blanks: &Blanks, hole: &Hole, region: &Region) -> Slab {
    let facet = hole.seat.facet;
    let mut axes = blanks.facets[facet].axes;
    if hole.swing.open {
        let (pivot, axis) = hinge(blanks, hole);
        let turn = |v: Vec3| axis * axis.dot(v) + axis.cross(v);
        axes = Axes { origin: pivot + turn(axes.origin - pivot), u: turn(axes.u), v: turn(axes.v), w: turn(axes.w) };
    }
    let half = half_thickness(blanks, hole.fill);
    let mut slab = Slab::new(axes, facet, [-half, half], &blanks.per_facet[facet].planes);
    slab.add_region(region);
    slab.pane = Some(Filling { fill: hole.fill, cut: hole.cut });
    slab
}

/// A point on a door's hinge, and the axis about which a quarter turn opens it, in the piece's space.
pub(super) fn hinge(blanks: &Blanks, hole: &Hole) -> (Vec3, Vec3) {
    let facet = &blanks.facets[hole.seat.facet];
    let bounds = hole.bounds();
    let across = hole.swing.hinge.across();
    let [u, v] = [0, 1].map(|a| metres(if across[a] < 0 { bounds.hi[a] } else { bounds.lo[a] }));
    let across = Vec3::new(across[0].into(), across[1].into(), 0.0);
    let toward = Vec3::Z * if hole.swing.backward { -facet.up() } else { facet.up() };
    // Set in by half the leaf, so that it lies flat against the jamb when open.
    let pivot = Vec3::new(u, v, 0.0) + across * half_thickness(blanks, Fill::Door);
    (facet.axes.point(pivot), facet.axes.vector(across.cross(toward)))
}
