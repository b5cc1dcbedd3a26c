//! The solid of a piece.

use std::sync::Arc;

use smallvec::SmallVec;

use super::blank::{Blanks, Hole};
use super::recipe::Recipe;
use super::slab::{Filling, Slab};
use super::{Part, pane};
use crate::grid::{Grid, STEPS};
use crate::math::{Axes, Bounds, Vec3};
use crate::opening::Fill;
use crate::shape::loops;
use crate::shape::region::Region;

/// A point this near a hole's edge, in steps, is on its lining. A boolean moves an edge by up to one as it rounds.
const ON_LINING: f64 = 2.0;
/// A point this near the outline, in steps, is on the rim. It is less than [`ON_LINING`], so that a lining that ends
/// at the rim keeps its name to the last.
const ON_RIM: f64 = 1.5;
/// A point this near a face, in metres, is on it. Less, and rounding error would make a hit on a face one on the rim.
const ON_FACE: f64 = 1e-7;
/// The cosine of 45°, rounded down. At an edge, a contact belongs to the face if its normal is nearer to that.
const FACING: f64 = 0.7;

#[derive(Debug)]
#[repr(C)] // What a ray reads comes first, to span few cache lines.
pub(crate) struct Body {
    /// One for each facet, then one for each pane of glass and door.
    pub slabs: SmallVec<[Slab; 1]>,
    pub recipe: Recipe,
    pub blanks: Arc<Blanks>,
}

impl Body {
    pub fn new(recipe: Recipe, blanks: Arc<Blanks>) -> Self {
        let mut slabs = SmallVec::new();
        let mut panes = Vec::new();
        for (index, (facet, blank)) in blanks.facets.iter().zip(&blanks.per_facet).enumerate() {
            let holes = blanks.holes_in(index, &recipe);
            let mut slab = Slab::new(facet.axes, index, [-blanks.half, blanks.half], &blank.planes);
            if let Some(rects) = blank.boxes_round(&holes) {
                slab.add_rects(&rects);
                for hole in holes.iter().filter(|hole| !hole.outline.is_rect()) {
                    slab.add_collar(&hole.outline.rings()[0], hole.seat.at, hole.bounds());
                }
            } else {
                slab.add_region(&blank.cut(&holes));
            }
            slabs.push(slab);
            panes.extend(pane::regions(&blanks, &holes).iter().map(|(hole, region)| pane::slab(&blanks, hole, region)));
        }
        slabs.extend(panes);
        Self { slabs, recipe, blanks }
    }

    /// The body of a piece that is in no world.
    pub fn alone(recipe: Recipe, grid: &Grid) -> Self {
        let blanks = Arc::new(Blanks::new(&recipe.stock, grid));
        Self::new(recipe, blanks)
    }

    /// What is left of a facet. It is only needed for drawing, so it is not kept.
    pub fn region(&self, facet: usize) -> Region {
        self.blanks.per_facet[facet].cut(&self.blanks.holes_in(facet, &self.recipe))
    }

    pub fn holes(&self) -> impl Iterator<Item = Hole<'_>> {
        self.blanks.holes(self.recipe.door, &self.recipe.cuts)
    }

    /// Whether a door stands open, and so reaches out of the piece's slot.
    pub fn is_ajar(&self) -> bool {
        self.recipe.door.is_some_and(|door| door.open) || self.recipe.cuts.iter().any(|cut| cut.swing.open)
    }

    /// A box round it, in the piece's space.
    pub fn bounds(&self) -> Bounds {
        let parts = self.slabs.iter().flat_map(|slab| slab.parts().map(|part| slab.bounds(part).placed(&slab.axes)));
        parts.fold(Bounds::EMPTY, Bounds::union)
    }

    /// The least box round it, in the space in which its piece lies at `axes`.
    pub fn tight_bounds(&self, axes: &Axes) -> Bounds {
        let mut bounds = Bounds::EMPTY;
        for slab in &self.slabs {
            let axes = axes.then(&slab.axes);
            let directions = [Vec3::X, Vec3::Y, Vec3::Z].map(|axis| axes.local_vector(axis));
            for part in slab.parts() {
                let extremes = directions.iter().flat_map(|&dir| [dir, -dir]).map(|dir| slab.furthest(part, dir));
                bounds = bounds.union(Bounds::of(extremes.map(|corner| axes.point(corner))));
            }
        }
        bounds
    }

    /// Whether a point on a side of a slab is on its rim, and not on the lining of a hole.
    pub fn is_rim(&self, facet: usize, [u, v]: [f64; 2]) -> bool {
        let blank = &self.blanks.per_facet[facet];
        let inside = |a: usize, c: f64, r: loops::Rect| f64::from(r.lo[a] + 2) < c && c < f64::from(r.hi[a] - 2);
        !blank.inner.is_some_and(|r| inside(0, u, r) && inside(1, v, r))
            && loops::distance(blank.outline.iter().flatten(), [u, v]) < ON_RIM
    }

    /// What a point on a slab, with the normal there, belongs to; and which of the piece's openings, if any.
    pub fn part_at(&self, slab: &Slab, point: Vec3, normal: Vec3, backward: bool) -> (Part, Option<u16>) {
        if let Some(Filling { fill, cut }) = slab.pane {
            return (if fill == Fill::Door { Part::Door } else { Part::Glass }, cut);
        }
        let on_face = |w: f64| (point.z - w).abs() < ON_FACE;
        if normal == Vec3::ZERO || (normal.z.abs() > FACING && slab.depth.into_iter().any(on_face)) {
            let is_upper = point.z * self.blanks.facets[slab.facet].up() > 0.0;
            return (if is_upper == backward { Part::Back } else { Part::Front }, None);
        }
        let at = [point.x * STEPS, point.y * STEPS];
        let lines = |hole: &Hole| {
            let from_origin = [0, 1].map(|a| at[a] - f64::from(hole.seat.at[a]));
            hole.seat.facet == slab.facet && loops::distance(hole.outline.rings(), from_origin) < ON_LINING
        };
        match self.holes().find(lines) {
            Some(hole) if !self.is_rim(slab.facet, at) => (Part::Lining, hole.cut),
            _ => (Part::Rim, None),
        }
    }
}
