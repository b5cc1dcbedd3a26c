//! The solid of a piece.

use std::borrow::Cow;
use std::hash::BuildHasher;
use std::sync::Arc;

use rustc_hash::FxBuildHasher;
use smallvec::SmallVec;

use super::blank::{Blank, Blanks, Hole};
use super::recipe::{Joints, Recipe};
use super::shard::Shard;
use super::slab::{Filling, Slab, Source};
use super::{butt, pane};
use crate::grid::{Grid, STEPS, metres};
use crate::math::{Axes, Bounds, Vec3, prefetch};
use crate::opening::Fill;
use crate::piece::Part;
use crate::shape::region::Region;
use crate::shape::{Outline, loops};

/// How far a piece that others swallow whole draws in its faces, in steps. With none they would flicker.
pub(crate) const HIDDEN: i32 = 20;
/// A point this near a hole's edge, in steps, is on its lining. A boolean moves an edge by up to one as it rounds.
const ON_LINING: f64 = 2.0;
/// A point this near a face, in metres, is on it. Less, and rounding error would make a hit on a face one on the rim.
const ON_FACE: f64 = 1e-7;
/// The cosine of 45°, rounded down. At an edge, a contact belongs to the face if its normal is nearer to that.
const FACING: f64 = 0.7;

#[derive(Debug)]
#[repr(C)] // What a neighbour's command and a ray read comes first, to span few cache lines.
pub(crate) struct Body {
    pub traits: Traits,
    /// Those of its facets and its portion, then one for each pane of glass and door.
    pub slabs: SmallVec<[Slab; 1]>,
    pub recipe: Recipe,
    pub blanks: Arc<Blanks>,
    pub lineage: Lineage,
}

/// What a command asks of a recipe when it builds next to a piece, gathered in a few bytes.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Traits {
    /// The zones of its joints if they are [butts](Joints::Butt), and otherwise none.
    pub zones: u32,
    /// See [`Recipe::holed_zones`].
    pub holed_zones: u32,
    /// See [`Recipe::standard_face`].
    pub standard_face: Option<u8>,
    pub has_portion: bool,
    /// Whether a footing or an open door reaches out of the piece's slot.
    pub leaves_slot: bool,
}

impl Traits {
    pub fn of(recipe: &Recipe, grid: &Grid) -> Self {
        let Recipe { door, cuts, footing, .. } = recipe;
        let has_open_door = door.is_some_and(|door| door.open) || cuts.iter().any(|cut| cut.swing.open);
        Self {
            zones: recipe.stock.joints.zones(),
            holed_zones: recipe.holed_zones(grid),
            standard_face: recipe.standard_face(grid),
            has_portion: recipe.portion.is_some(),
            leaves_slot: *footing > 0 || has_open_door,
        }
    }
}

/// What the cache knows a recipe by whatever its joints, and so passes from one body of a piece to the next.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Lineage {
    /// The hash of the grid, and of the recipe without its joints.
    pub hash: u64,
    /// The [`Grid::key`] of that grid.
    pub grid: [i32; 4],
}

impl Lineage {
    #[inline]
    pub fn of(recipe: &Recipe, grid: &Grid) -> Self {
        Self { hash: FxBuildHasher.hash_one((recipe.without_joints(), grid.key())), grid: grid.key() }
    }
}

impl Body {
    /// `like` is a body whose recipe differs in its joints alone. What does not depend on those is shared with it.
    #[inline]
    pub fn new(
        recipe: Recipe,
        blanks: Arc<Blanks>,
        traits: Traits,
        lineage: Lineage,
        like: Option<&Self>,
    ) -> Arc<Self> {
        // It is large enough to be slow to move, and so is filled where it stays.
        let mut body = Arc::new(Self { traits, slabs: SmallVec::new(), recipe, blanks, lineage });
        Arc::get_mut(&mut body).expect("it is new").add_slabs(like);
        body
    }

    fn add_slabs(&mut self, like: Option<&Self>) {
        if let Some(prop) = self.blanks.form.prop() {
            self.slabs = prop.slabs().collect();
            return;
        }
        let facets = 0..self.blanks.facets.len();
        let portion = self.recipe.portion.clone();
        if !self.blanks.sectors.is_empty() {
            let replaced = portion.as_ref().map_or(&[][..], |portion| &portion.replaced);
            for index in (0..self.blanks.sectors.len() as u16).filter(|index| replaced.binary_search(index).is_err()) {
                self.add_slab(self.blanks.sectors[usize::from(index)].face, Source::Sector(index), None);
            }
        } else if !portion.as_ref().is_some_and(|portion| portion.replaces_claim) {
            for facet in facets.clone() {
                self.add_slab(facet, Source::Blank, like.and_then(|like| like.slab_of_facet(facet)));
            }
        }
        for index in 0..portion.map_or(0, |portion| portion.shards.len()) {
            self.add_slab(0, Source::Shard(index as u16), None);
        }
        if self.slabs.is_empty() && self.blanks.sectors.is_empty() {
            for facet in facets {
                self.add_slab(facet, Source::Bare, None);
            }
        }
        if self.recipe.footing > 0 && self.recipe.stock.joints != Joints::NONE {
            self.add_slab(0, Source::Footing, None);
        }
        if self.holes().any(|hole| hole.fill != Fill::Open) {
            for (leaf, number) in pane::leaves(&self.blanks, &self.recipe).iter().zip(0..=u16::MAX) {
                leaf.add_slabs(&self.blanks, number, &mut self.slabs);
            }
        }
    }

    /// Adds a slab of the body, unless its holes leave nothing of it. `like` is a slab with the same holes.
    #[inline]
    fn add_slab(&mut self, facet: usize, source: Source, like: Option<&Slab>) {
        let half = self.blanks.half;
        // A floor's w runs down.
        let bottom = half + metres(self.recipe.footing);
        let depth = match (source, self.shard(source)) {
            (_, Some(shard)) => shard.depth.map(metres),
            (Source::Footing, _) => [half, bottom],
            (Source::Bare, _) if self.ceded().is_some() => {
                [-1.0, 1.0].map(|side| side * (half - metres(HIDDEN).min(half / 2.0)))
            }
            _ if self.recipe.footing > 0 && self.recipe.stock.joints == Joints::NONE => [-half, bottom],
            _ => [-half, half],
        };
        let blank = self.blank(facet, source);
        let holes = self.holes_in(facet, source);
        let mut slab = Slab::new(self.axes(facet, source), facet, depth, &blank.planes);
        slab.source = source;
        if let Some(rects) = blank.boxes_round(&holes) {
            slab.add_rects(&rects);
            if !like.is_some_and(|like| slab.share_collars(like)) {
                for hole in holes.iter().filter(|hole| !hole.outline.is_rect()) {
                    slab.add_collar(&hole.outline.rings()[0], hole.seat.at, hole.bounds());
                }
            }
        } else if let Some(region) = blank.cut_apart(&holes) {
            slab.add_region(&region);
        } else {
            let region = blank.cut_by_boolean(&holes);
            slab.add_region(&region);
            slab.region = Some(region.into());
        }
        drop(holes);
        if !slab.is_empty() {
            self.slabs.push(slab);
        }
    }

    /// The space of a slab of the body.
    #[inline]
    fn axes(&self, facet: usize, source: Source) -> Axes {
        let sector = match (source, self.shard(source)) {
            (Source::Sector(index), _) | (_, Some(&Shard { segment: index, .. })) => {
                self.blanks.sectors.get(usize::from(index))
            }
            _ => None,
        };
        sector.map_or(self.blanks.facets[facet].axes, |sector| sector.axes)
    }

    fn ceded(&self) -> Option<&Outline> {
        self.recipe.portion.as_ref()?.ceded.as_ref()
    }

    fn shard(&self, source: Source) -> Option<&Shard> {
        let Source::Shard(index) = source else { return None };
        self.recipe.portion.as_ref()?.shards.get(usize::from(index))
    }

    #[inline]
    fn blank(&self, facet: usize, source: Source) -> Cow<'_, Blank> {
        match (source, self.shard(source)) {
            (_, Some(shard)) => Cow::Owned(self.blanks.within(shard)),
            (Source::Bare | Source::Footing, _) => Cow::Owned(self.blanks.bare(facet)),
            (Source::Sector(index), _) => {
                let sector = &self.blanks.sectors[usize::from(index)];
                Cow::Owned(self.blanks.in_rect(facet, sector.rect, sector.planes.clone()))
            }
            _ if let Some(ceded) = self.ceded() => Cow::Owned(self.blanks.without(ceded)),
            _ => Cow::Borrowed(&self.blanks.per_facet[facet]),
        }
    }

    #[inline]
    fn holes_in(&self, facet: usize, source: Source) -> SmallVec<[Hole<'_>; 4]> {
        let mut holes = self.blanks.holes_in(facet, &self.recipe);
        let within = match source {
            Source::Sector(index) => Some(self.blanks.sectors[usize::from(index)].rect),
            _ => self.shard(source).map(|shard| shard.rect),
        };
        if let Some(rect) = within {
            holes.retain(|hole| hole.bounds().overlaps(&rect));
        }
        holes
    }

    /// The body of a piece that is in no world.
    pub fn alone(recipe: Recipe, grid: &Grid) -> Arc<Self> {
        let blanks = Arc::new(Blanks::new(&recipe.stock, grid));
        let traits = Traits::of(&recipe, grid);
        let lineage = Lineage::of(&recipe, grid);
        Self::new(recipe, blanks, traits, lineage, None)
    }

    /// The outline of a slab of the body, before holes.
    pub fn blank_of(&self, slab: &Slab) -> Cow<'_, Blank> {
        self.blank(slab.facet, slab.source)
    }

    /// What holes leave of a slab's blank.
    pub fn region(&self, slab: &Slab, blank: &Blank) -> Region {
        slab.region.as_ref().map_or_else(|| blank.cut(&self.holes_in(slab.facet, slab.source)), |kept| kept.to_vec())
    }

    /// The slab that is a whole facet with its joints, if it has one.
    #[inline]
    fn slab_of_facet(&self, facet: usize) -> Option<&Slab> {
        self.slabs
            .iter()
            .find(|slab| slab.facet == facet && matches!(slab.source, Source::Blank) && slab.pane.is_none())
    }

    /// What holes leave of a facet with its joints, whatever the piece's portion.
    pub fn region_of_facet(&self, facet: usize) -> Region {
        let blank = &self.blanks.per_facet[facet];
        match self.slab_of_facet(facet).filter(|_| self.ceded().is_none()) {
            Some(slab) => self.region(slab, blank),
            None => blank.cut(&self.blanks.holes_in(facet, &self.recipe)),
        }
    }

    /// Asks for what is read of it when it gets other joints, unless its traits say all.
    #[inline]
    pub fn prefetch_recipe(&self) {
        if self.traits.standard_face.is_none() {
            prefetch(&self.recipe.stock.form);
            prefetch(&self.recipe.cuts);
            prefetch(&self.lineage);
        }
    }

    /// See [`Joints::notches`].
    #[inline]
    pub fn notches(&self) -> u32 {
        butt::notches(self.traits.zones, self.traits.holed_zones)
    }

    /// Whether one of its slabs is part of a door that stands open.
    pub fn is_open_door(&self, slab: &Slab) -> bool {
        let Some(Filling { fill: Fill::Door, cut, .. }) = slab.pane else { return false };
        let swing = cut.map_or(self.recipe.door, |cut| self.recipe.cuts.get(usize::from(cut)).map(|cut| cut.swing));
        swing.is_some_and(|swing| swing.open)
    }

    pub fn holes(&self) -> impl Iterator<Item = Hole<'_>> {
        self.blanks.holes(self.recipe.door, &self.recipe.cuts)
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

    /// What a point on a slab, with the normal there, belongs to; and which of the piece's openings, if any.
    pub fn part_at(&self, slab: &Slab, point: Vec3, normal: Vec3, backward: bool) -> (Part, Option<u16>) {
        if let Some(Filling { fill, cut, .. }) = slab.pane {
            return (if fill == Fill::Door { Part::Door } else { Part::Glass }, cut);
        }
        if self.blanks.form.prop().is_some() {
            return (Part::Front, None);
        }
        let on_face = |w: f64| (point.z - w).abs() < ON_FACE;
        if normal == Vec3::ZERO || (normal.z.abs() > FACING && slab.depth.into_iter().any(on_face)) {
            let side = if normal == Vec3::ZERO { point.z } else { normal.z };
            let is_upper = side * self.blanks.facets[slab.facet].up() > 0.0;
            return (if is_upper == backward { Part::Back } else { self.blanks.facets[slab.facet].front }, None);
        }
        let at = [point.x * STEPS, point.y * STEPS];
        let lines = |hole: &Hole| {
            let from_origin = [0, 1].map(|a| at[a] - f64::from(hole.seat.at[a]));
            hole.seat.facet == slab.facet && loops::is_near(hole.outline.rings(), from_origin, ON_LINING)
        };
        match self.holes().find(lines) {
            Some(hole) if !self.blanks.per_facet[slab.facet].is_rim(at) => (Part::Lining, hole.cut),
            _ => (Part::Rim, None),
        }
    }
}
