//! The solid of a piece, and the store through which equal pieces share one.

use std::borrow::Borrow;
use std::hash::{Hash, Hasher};
use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;

use super::Part;
use super::blank::{Blanks, Hole};
use super::recipe::{Recipe, Stock};
use super::slab::{Filling, Slab};
use crate::grid::{Grid, STEPS, metres};
use crate::math::{Axes, Bounds, Vec3};
use crate::opening::Fill;
use crate::shape::loops::{self, Loop};
use crate::shape::region::{self, Region};

/// Half the thickness of glass and of a door, in metres, in a piece that is thick enough for them.
const HALF_GLASS: f64 = 0.01;
const HALF_DOOR: f64 = 0.025;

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
        let (mut slabs, mut panes) = (SmallVec::new(), Vec::new());
        for (index, (facet, blank)) in blanks.facets.iter().zip(&blanks.sheets).enumerate() {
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
            panes.extend((0..holes.len()).filter(|&i| holes[i].fill != Fill::Open).map(|i| pane(&blanks, &holes, i)));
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
        self.blanks.sheets[facet].cut(&self.blanks.holes_in(facet, &self.recipe))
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

    /// Whether a point on a side of a slab is on its rim, and not on the lining of a hole.
    pub fn is_rim(&self, facet: usize, [u, v]: [f64; 2]) -> bool {
        let blank = &self.blanks.sheets[facet];
        let inside = |a: usize, c: f64, r: loops::Rect| f64::from(r.lo[a] + 2) < c && c < f64::from(r.hi[a] - 2);
        !blank.inner.is_some_and(|r| inside(0, u, r) && inside(1, v, r))
            && loops::distance(blank.outline.iter().flatten(), [u, v]) < 1.5
    }

    /// What a point on a slab, with the normal there, belongs to; and which of the piece's openings, if any.
    pub fn part_at(&self, slab: &Slab, point: Vec3, normal: Vec3, backward: bool) -> (Part, Option<u16>) {
        if let Some(Filling { fill, cut }) = slab.pane {
            return (if fill == Fill::Door { Part::Door } else { Part::Glass }, cut);
        }
        let on_face = |w: f64| (point.z - w).abs() < 1e-7;
        if normal == Vec3::ZERO || (normal.z.abs() > 0.7 && slab.depth.into_iter().any(on_face)) {
            let is_upper = point.z * self.blanks.facets[slab.facet].up() > 0.0;
            return (if is_upper == backward { Part::Back } else { Part::Front }, None);
        }
        let at = [point.x * STEPS, point.y * STEPS];
        let lines = |hole: &Hole| {
            let from_origin = [0, 1].map(|a| at[a] - f64::from(hole.seat.at[a]));
            hole.seat.facet == slab.facet && loops::distance(hole.outline.rings(), from_origin) < 2.0
        };
        match self.holes().find(lines) {
            Some(hole) if !self.is_rim(slab.facet, at) => (Part::Lining, hole.cut),
            _ => (Part::Rim, None),
        }
    }
}

fn half_pane(blanks: &Blanks, fill: Fill) -> f64 {
    (if fill == Fill::Door { HALF_DOOR } else { HALF_GLASS }).min(blanks.half / 2.0)
}

/// What the glass or door in one of a facet's holes covers: as much as lies on this piece, and is not filled already.
pub(super) fn pane_region(blanks: &Blanks, holes: &[Hole], which: usize) -> Region {
    let (hole, bounds) = (&holes[which], holes[which].bounds());
    let blank = &blanks.sheets[hole.seat.facet];
    let rings: Vec<Loop> = hole.rings().collect();
    let mut region = if hole.outline.is_convex() && blank.inner.is_some_and(|inner| inner.surrounds(&bounds)) {
        vec![rings]
    } else {
        region::intersection(&rings, blank.outline.iter().flatten())
    };
    let filled = |h: &&Hole| h.fill != Fill::Open && h.bounds().overlaps(&bounds);
    let taken: Vec<Loop> = holes[..which].iter().filter(filled).flat_map(Hole::rings).collect();
    if !taken.is_empty() {
        region = region::difference(region.iter().flatten(), &taken);
    }
    region
}

fn pane(blanks: &Blanks, holes: &[Hole], which: usize) -> Slab {
    let (hole, index) = (&holes[which], holes[which].seat.facet);
    let (mut axes, half) = (blanks.facets[index].axes, half_pane(blanks, hole.fill));
    if hole.swing.open {
        let (pivot, axis) = hinge(blanks, hole);
        let turn = |v: Vec3| axis * axis.dot(v) + axis.cross(v);
        axes = Axes { origin: pivot + turn(axes.origin - pivot), u: turn(axes.u), v: turn(axes.v), w: turn(axes.w) };
    }
    let mut slab = Slab::new(axes, index, [-half, half], &blanks.sheets[index].planes);
    slab.add_region(&pane_region(blanks, holes, which));
    slab.pane = Some(Filling { fill: hole.fill, cut: hole.cut });
    slab
}

/// A point on a door's hinge, and the axis about which a quarter turn opens it, in the piece's space.
pub(super) fn hinge(blanks: &Blanks, hole: &Hole) -> (Vec3, Vec3) {
    let (facet, bounds, across) = (&blanks.facets[hole.seat.facet], hole.bounds(), hole.swing.hinge.across());
    let [u, v] = [0, 1].map(|a| metres(if across[a] < 0 { bounds.hi[a] } else { bounds.lo[a] }));
    let across = Vec3::new(across[0].into(), across[1].into(), 0.0);
    let toward = Vec3::Z * if hole.swing.backward { -facet.up() } else { facet.up() };
    // Set in by half the leaf, so that it lies flat against the jamb when open.
    let pivot = Vec3::new(u, v, 0.0) + across * half_pane(blanks, Fill::Door);
    (facet.axes.point(pivot), facet.axes.vector(across.cross(toward)))
}

/// Bodies by recipe. Those that no piece uses any more are dropped in batches.
#[derive(Clone, Debug, Default)]
pub(crate) struct Bodies {
    bodies: FxHashSet<ByRecipe>,
    blanks: FxHashMap<Stock, Arc<Blanks>>,
    /// How many were in use at the last sweep.
    kept: usize,
}

impl Bodies {
    pub fn get(&mut self, recipe: Recipe, grid: &Grid) -> Arc<Body> {
        if let Some(found) = self.bodies.get(&recipe) {
            return found.0.clone();
        }
        if self.bodies.len() > 2 * self.kept + 1024 {
            self.bodies.retain(|body| Arc::strong_count(&body.0) > 1);
            self.blanks.retain(|_, blanks| Arc::strong_count(blanks) > 1);
            self.kept = self.bodies.len();
        }
        let blanks = self.blanks.entry(recipe.stock.clone()).or_insert_with_key(|s| Arc::new(Blanks::new(s, grid)));
        let body = Arc::new(Body::new(recipe, blanks.clone()));
        self.bodies.insert(ByRecipe(body.clone()));
        body
    }
}

#[derive(Clone, Debug)]
struct ByRecipe(Arc<Body>);

impl Borrow<Recipe> for ByRecipe {
    fn borrow(&self) -> &Recipe {
        &self.0.recipe
    }
}

impl PartialEq for ByRecipe {
    fn eq(&self, other: &Self) -> bool {
        self.0.recipe == other.0.recipe
    }
}

impl Eq for ByRecipe {}

impl Hash for ByRecipe {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.0.recipe.hash(state);
    }
}
