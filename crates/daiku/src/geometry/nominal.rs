//! A piece with no edit, opening or joint. Support goes by this shape.

use smallvec::SmallVec;

use super::facet::{self, Facet};
use super::recipe::Form;
use crate::grid::{Grid, metres};
use crate::math::{Bounds, Vec3};
use crate::piece::{Edit, Piece, Site};

/// The corners of a convex solid.
pub(crate) type Corners = SmallVec<[Vec3; 8]>;

/// The corners of each of its slabs, in its plot's space.
pub(crate) fn slabs(site: &Site, grid: &Grid) -> SmallVec<[Corners; 1]> {
    let form = Form::of(site, grid);
    let axes = site.axes(grid);
    let slab = |facet: &Facet| facet.prism(metres(form.half(grid))).iter().map(|&corner| axes.point(corner)).collect();
    facet::facets(form, Edit::None, grid).iter().map(slab).collect()
}

pub(crate) fn bounds(site: &Site, grid: &Grid) -> Bounds {
    Bounds::of(slabs(site, grid).into_iter().flatten())
}

/// As [`slabs`], with a floor's footing.
pub(crate) fn footed_slabs(piece: &Piece, grid: &Grid) -> SmallVec<[Corners; 1]> {
    let mut slabs = slabs(&piece.site, grid);
    if piece.footing > 0 {
        let level = piece.site.axes(grid).origin.y;
        for corner in slabs.iter_mut().flatten().filter(|corner| corner.y < level) {
            corner.y -= piece.footing();
        }
    }
    slabs
}

pub(crate) fn footed_bounds(piece: &Piece, grid: &Grid) -> Bounds {
    Bounds::of(footed_slabs(piece, grid).into_iter().flatten())
}

/// As [`footed_slabs`], with every face moved in by so many metres, as far as there is room.
pub(crate) fn cores(piece: &Piece, grid: &Grid, inset: f64) -> SmallVec<[Corners; 1]> {
    let form = Form::of(&piece.site, grid);
    let axes = piece.site.axes(grid);
    let half = metres(form.half(grid));
    // A floor's w runs down.
    let depths = [(inset - half).min(0.0), (half + piece.footing() - inset).max(0.0)];
    let core = |facet: &Facet| {
        let inward: SmallVec<[Vec3; 4]> = facet.edges().map(|edge| -facet.outward(edge)).collect();
        let corner = |(i, (corner, _)): (usize, (Vec3, Vec3))| {
            let (before, after) = (inward[(i + inward.len() - 1) % inward.len()], inward[i]);
            let moved = corner + (before + after) * (inset / (1.0 + before.dot(after)));
            depths.map(|depth| axes.point(moved + facet.axes.w * depth))
        };
        facet.edges().enumerate().flat_map(corner).collect()
    };
    facet::facets(form, Edit::None, grid).iter().map(core).collect()
}
