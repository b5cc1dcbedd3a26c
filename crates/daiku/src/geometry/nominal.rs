//! A piece with no edit, opening or joint. Support goes by this shape.

use smallvec::SmallVec;

use super::facet::{self, Facet};
use super::figures::Kit;
use super::form::Form;
use crate::grid::{Grid, metres};
use crate::math::{Bounds, Vec3};
use crate::piece::{Edit, Piece, Site};
use crate::refusal::{Refusal, Result, require};

/// The corners of a convex solid.
pub(crate) type Corners = SmallVec<[Vec3; 8]>;

/// The corners of each of its slabs, in its plot's space.
pub(crate) fn slabs(site: &Site, kit: &Kit) -> SmallVec<[Corners; 1]> {
    slabs_of(site, &Form::of(site, kit), kit)
}

fn slabs_of(site: &Site, form: &Form, grid: &Grid) -> SmallVec<[Corners; 1]> {
    let axes = site.axes(grid);
    if let Some(blocks) = form.blocks() {
        return blocks
            .iter()
            .map(|block| block.corners.iter().map(|&c| axes.point(block.axes.point(c))).collect())
            .collect();
    }
    let slab = |facet: &Facet| facet.prism(metres(form.half(grid))).iter().map(|&corner| axes.point(corner)).collect();
    facet::facets(form, Edit::None, grid).iter().map(slab).collect()
}

pub(crate) fn bounds(site: &Site, kit: &Kit) -> Bounds {
    Bounds::of(slabs(site, kit).into_iter().flatten())
}

/// The middle of a box round its outline, which has no thickness. For stairs and props, that is their solid.
pub(crate) fn middle(site: &Site, kit: &Kit) -> Vec3 {
    let in_cell = |cell, share: Vec3| kit.corner(cell) + kit.cell.zip(share, |side, share| side * share);
    match *site {
        Site::Wall { cell, side } => in_cell(cell, (Vec3::splat(1.0) + side.direction()) * 0.5),
        Site::Floor { cell } => in_cell(cell, Vec3::new(0.5, 0.0, 0.5)),
        Site::Ramp { cell, .. } => in_cell(cell, Vec3::splat(0.5)),
        Site::Roof { cell } => in_cell(cell, Vec3::new(0.5, 0.25, 0.5)),
        Site::FreeWall(wall) => {
            let (axes, bend) = (site.axes(kit), Form::of(site, kit).bend());
            let knots = bend.iter().flat_map(|bend| bend.knots.iter().map(|knot| bend.curve.at(metres(knot.u)).origin));
            let foot = knots.map(|knot| axes.point(knot)).chain([wall.start(), wall.end()]);
            Bounds::of(foot).middle() + Vec3::Y * (wall.height().max(wall.end_height()) / 2.0)
        }
        Site::Slab(place) | Site::FreeRoof(place) => {
            place.origin() + kit.figures.get(place.name).map_or(Vec3::ZERO, |model| model.middle)
        }
        Site::Stairs(_) | Site::Prop(_) => bounds(site, kit).middle(),
    }
}

/// As [`slabs`], with a floor's footing.
pub(crate) fn footed_slabs(piece: &Piece, kit: &Kit) -> SmallVec<[Corners; 1]> {
    footed_slabs_of(piece, &Form::of(&piece.site, kit), kit)
}

fn footed_slabs_of(piece: &Piece, form: &Form, grid: &Grid) -> SmallVec<[Corners; 1]> {
    let mut slabs = slabs_of(&piece.site, form, grid);
    if piece.footing > 0 {
        let level = piece.site.axes(grid).origin.y;
        for corner in slabs.iter_mut().flatten().filter(|corner| corner.y < level) {
            corner.y -= piece.footing();
        }
    }
    slabs
}

pub(crate) fn footed_bounds(piece: &Piece, kit: &Kit) -> Bounds {
    footed_bounds_of(piece, &Form::of(&piece.site, kit), kit)
}

/// As [`footed_bounds`], for a piece whose form is known.
pub(crate) fn footed_bounds_of(piece: &Piece, form: &Form, grid: &Grid) -> Bounds {
    Bounds::of(footed_slabs_of(piece, form, grid).into_iter().flatten())
}

/// As [`footed_slabs`], with every face moved in by so many metres, as far as there is room.
pub(crate) fn cores(piece: &Piece, kit: &Kit, inset: f64) -> SmallVec<[Corners; 1]> {
    let form = Form::of(&piece.site, kit);
    let axes = piece.site.axes(kit);
    if let Some(blocks) = form.blocks() {
        // Drawing each corner in along the block's own axes is near enough, whatever its outline.
        let core = |block: &super::free::Block| {
            let middle =
                block.corners.iter().fold(Vec3::ZERO, |sum, &corner| sum + corner) / block.corners.len() as f64;
            let drawn_in = |corner: Vec3| corner + (middle - corner).map(|gap| gap.clamp(-inset, inset));
            block.corners.iter().map(|&corner| axes.point(block.axes.point(drawn_in(corner)))).collect()
        };
        return blocks.iter().map(core).collect();
    }
    let half = metres(form.half(kit));
    // A floor's w runs down.
    let depths = [(inset - half).min(0.0), (half + piece.footing() - inset).max(0.0)];
    let core = |facet: &Facet| {
        let inset = facet.edges().map(|(from, to)| (to - from).length() / 2.0).fold(inset, f64::min);
        let inward: SmallVec<[Vec3; 4]> = facet.edges().map(|edge| -facet.outward(edge)).collect();
        let corner = |(i, (corner, _)): (usize, (Vec3, Vec3))| {
            let (before, after) = (inward[(i + inward.len() - 1) % inward.len()], inward[i]);
            let moved = corner + (before + after) * (inset / (1.0 + before.dot(after)));
            depths.map(|depth| axes.point(moved + facet.axes.w * depth))
        };
        facet.edges().enumerate().flat_map(corner).collect()
    };
    facet::facets(&form, Edit::None, kit).iter().map(core).collect()
}

impl Kit<'_> {
    /// Checks that a site's figure or prop, if it has one, is known, and fits there.
    #[inline]
    pub fn check_known(&self, site: &Site) -> Result<()> {
        if site.prop().is_some() {
            require!(self.prop(site).is_some(), NotFound, "the prop is not defined in this world");
            let Bounds { lo, hi } = bounds(site, self);
            return lo.checked("the prop").and(hi.checked("the prop")).map(drop);
        }
        let Some(place) = site.figure() else { return Ok(()) };
        let model = self.figures.get(place.name).filter(|model| model.figure.kind() == site.kind());
        let unknown =
            || Refusal::NotFound(format!("no piece has the {}'s figure: build it from its Figure", site.kind().name()));
        let bounds = model.ok_or_else(unknown)?.bounds;
        [bounds.lo, bounds.hi].into_iter().try_for_each(|corner| (place.origin() + corner).checked("a point").map(drop))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::World;
    use crate::storage::View;

    #[test]
    fn the_core_of_a_wall_that_is_shorter_than_its_inset_stays_inside_it() {
        let world = World::default();
        let view = world.store.own_view();
        let wall = Piece::free_wall([0.0; 3], [0.012, 0.0, 0.0], 2.0);
        let core = Bounds::of(cores(&wall, &view.kit(), 0.02).into_iter().flatten());
        assert!(bounds(&wall.site, &view.kit()).holds(&core), "{core:?}");
    }
}
