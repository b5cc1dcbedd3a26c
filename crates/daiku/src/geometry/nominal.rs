//! A piece with no edit, opening or joint. Support goes by this shape.

use smallvec::SmallVec;

use super::facet::{self, Facet};
use super::recipe::Form;
use crate::grid::{Grid, metres};
use crate::math::{Bounds, Vec3};
use crate::piece::{Edit, Site};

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
