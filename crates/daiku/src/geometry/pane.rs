//! The glass and doors in a piece's holes.

use smallvec::SmallVec;

use super::blank::{Blank, Blanks, Hole};
use super::recipe::Recipe;
use super::slab::{Filling, Slab};
use crate::grid::{fixed, metres};
use crate::math::{Axes, Plane, Vec3};
use crate::opening::Fill;
use crate::piece::Hinge;
use crate::shape::loops::{Loop, Rect};
use crate::shape::region::{self, Region};
use crate::shape::sharing;

/// Half the thickness of glass and of a door, in metres, in a piece that is thick enough for them.
const HALF_GLASS: f64 = 0.01;
const HALF_DOOR: f64 = 0.025;

fn half_thickness(fill: Fill, blanks: &Blanks) -> f64 {
    (if fill == Fill::Door { HALF_DOOR } else { HALF_GLASS }).min(blanks.half / 2.0)
}

/// A sheet of glass, or one leaf of a door, as far as it lies on one piece.
pub(super) struct Leaf<'a> {
    pub hole: Hole<'a>,
    pub region: Region,
    /// Its space while it is shut.
    pub axes: Axes,
    pub planes: &'a [Plane],
    /// Half its thickness, in metres.
    pub half: f64,
    /// The rectangle on whose edge it is hinged.
    doorway: Rect,
    hinge: Hinge,
}

/// Those of all of a piece's holes.
pub(super) fn leaves<'a>(blanks: &'a Blanks, recipe: &'a Recipe) -> Vec<Leaf<'a>> {
    let mut leaves = Vec::new();
    let at_joints = recipe.portion.as_ref().and_then(|portion| Some(blanks.outlined(portion.pane_outline.as_ref()?)));
    for (index, (facet, blank)) in blanks.facets.iter().zip(&blanks.per_facet).enumerate() {
        for (hole, region) in regions(at_joints.as_ref().unwrap_or(blank), &blanks.holes_in(index, recipe)) {
            let half = half_thickness(hole.fill, blanks);
            let (doorway, hinge) = (hole.bounds(), hole.swing.hinge);
            let mut leaf = Leaf { hole, region, axes: facet.axes, planes: &blank.planes, half, doorway, hinge };
            if hole.fill == Fill::Door {
                leaf.flatten(blanks);
            }
            match hinge.pair() {
                Some(hinges) => leaves.extend(hinges.map(|hinge| leaf.half_on(hinge))),
                None => leaves.push(leaf),
            }
        }
    }
    leaves
}

/// Those of a facet's holes that are filled, each with what its glass or door covers: as much as lies on this piece,
/// and is not filled already. An open door has left the hole, so it neither takes a share nor gives one up.
fn regions<'a>(blank: &Blank, holes: &[Hole<'a>]) -> Vec<(Hole<'a>, Region)> {
    let filled: SmallVec<[Hole; 4]> = holes.iter().filter(|hole| hole.fill != Fill::Open).copied().collect();
    if filled.is_empty() {
        return Vec::new();
    }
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

fn within(region: &Region, rect: &Rect) -> Region {
    region::intersection(region.iter().flatten(), [&rect.corners().to_vec()])
}

impl Leaf<'_> {
    /// Where a wall bends under a door, stands the door straight between its jambs.
    fn flatten(&mut self, blanks: &Blanks) {
        let mut span = [self.doorway.lo[0], self.doorway.hi[0]].map(metres);
        let jambs = match (self.hole.jambs, &blanks.bend) {
            (Some(jambs), _) => jambs.map(|[x, z]| Vec3::new(metres(x), 0.0, metres(z))),
            (None, Some(bend)) => {
                span = span.map(|u| u.clamp(0.0, bend.curve.length));
                let [first, middle, last] = [span[0], span[0].midpoint(span[1]), span[1]].map(|u| bend.curve.at(u));
                // Halfway out to the curve, it stays under the lintel for longest.
                let room = blanks.half - self.half;
                let out = ((middle.origin - first.origin).dot(middle.w) / 2.0).clamp(-room, room);
                [first, last].map(|jamb| jamb.origin + middle.w * out)
            }
            (None, None) => return,
        };
        let along = (jambs[1] - jambs[0]).normalized().unwrap_or(Vec3::X);
        let middle = span[0].midpoint(span[1]);
        self.axes = Axes::new((jambs[0] + jambs[1]) * 0.5 - along * middle, along, Vec3::Y);
        self.planes = &[];

        let reach = (jambs[1] - jambs[0]).length() / 2.0 + self.half;
        self.doorway.lo[0] = self.doorway.lo[0].max(fixed(middle - reach));
        self.doorway.hi[0] = self.doorway.hi[0].min(fixed(middle + reach));
        let on_this_wall = region::intersection(self.region.iter().flatten(), blanks.bare(0).outline.iter().flatten());
        self.region = within(&on_this_wall, &self.doorway);
    }

    /// The half of it that hangs on one of a pair of hinges.
    fn half_on(&self, hinge: Hinge) -> Self {
        let axis = usize::from(hinge.across()[0] == 0);
        let mut doorway = self.doorway;
        let middle = doorway.lo[axis].midpoint(doorway.hi[axis]);
        *if hinge.across()[axis] > 0 { &mut doorway.hi[axis] } else { &mut doorway.lo[axis] } = middle;
        Self { region: within(&self.region, &doorway), doorway, hinge, ..*self }
    }

    /// Whether it follows the curve of its wall.
    pub fn is_bent(&self, blanks: &Blanks) -> bool {
        blanks.bend.is_some() && self.hole.fill != Fill::Door
    }

    /// Its slabs, where it stands now. It is the piece's leaf of this number.
    pub fn add_slabs(&self, blanks: &Blanks, number: u16, slabs: &mut impl Extend<Slab>) {
        let mut add = |axes: Axes, planes: &[Plane], region: &Region| {
            let mut slab = Slab::new(axes, self.hole.seat.facet, [-self.half, self.half], planes);
            slab.add_region(region);
            slab.pane = Some(Filling { fill: self.hole.fill, cut: self.hole.cut, leaf: number });
            slabs.extend([slab]);
        };
        if self.is_bent(blanks) {
            for sector in blanks.sectors.iter().filter(|sector| sector.rect.overlaps(&self.doorway)) {
                add(sector.axes, &sector.planes, &within(&self.region, &sector.rect));
            }
        } else if self.hole.swing.open {
            let (pivot, axis) = self.hinge_line(blanks);
            let turn = |v: Vec3| axis * axis.dot(v) + axis.cross(v);
            let Axes { origin, u, v, w } = self.axes;
            add(
                Axes { origin: pivot + turn(origin - pivot), u: turn(u), v: turn(v), w: turn(w) },
                self.planes,
                &self.region,
            );
        } else {
            add(self.axes, self.planes, &self.region);
        }
    }

    /// A point on its hinge, and the axis about which a quarter turn opens it, in the piece's space.
    pub fn hinge_line(&self, blanks: &Blanks) -> (Vec3, Vec3) {
        let up = blanks.facets[self.hole.seat.facet].up();
        let across = self.hinge.across();
        let [u, v] = [0, 1].map(|a| metres(if across[a] < 0 { self.doorway.hi[a] } else { self.doorway.lo[a] }));
        let across = Vec3::new(across[0].into(), across[1].into(), 0.0);
        let toward = Vec3::Z * if self.hole.swing.backward { -up } else { up };
        // Set in by half the leaf, so that it lies flat against the jamb when open.
        let pivot = Vec3::new(u, v, 0.0) + across * half_thickness(Fill::Door, blanks);
        (self.axes.point(pivot), self.axes.vector(across.cross(toward)))
    }
}
