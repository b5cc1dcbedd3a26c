//! Finding things by where they are: in a box, beside a piece, or in a region.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::World;
use super::changes::Changes;
use crate::grid::Grid;
use crate::id::{PieceId, PlotId, PlotKey};
use crate::limits;
use crate::math::{Axes, Bounds, Vec3};
use crate::opening::Anchor;
use crate::piece::Piece;
use crate::rules::{contact, grounding};
use crate::storage::{CHUNK_SIDE, Record, Records, View};

/// A piece's bounds count as meeting a box that they miss by this much, in metres, so that touching is enough whatever
/// the rounding error.
const MEETING: f64 = 1e-9;
/// No piece reaches this far from the origin, in metres, even in a turned plot at the edge of the world.
const BEYOND_ALL: f64 = 4.0 * limits::EXTENT;

/// A cube of one grid's cells, by which a game can send, mesh or save a world in parts.
///
/// Each piece lies in exactly one: that of its cell, of the cell on a wall's positive side, or of a free piece's first point.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Region {
    plot: PlotKey,
    index: [i32; 3],
}

impl Region {
    /// The region that holds a cell of a plot, or with `None` of the world's own grid.
    pub fn of_cell(plot: impl Into<Option<PlotId>>, cell: [i32; 3]) -> Self {
        Self { plot: plot.into().into(), index: cell.map(|c| c.div_euclid(CHUNK_SIDE)) }
    }

    /// Its plot, unless it is on the world's own grid.
    pub fn plot(self) -> Option<PlotId> {
        self.plot.id()
    }

    /// Its lowest and highest cells.
    pub fn cells(self) -> [[i32; 3]; 2] {
        let lowest = self.index.map(|c| c.saturating_mul(CHUNK_SIDE));
        [lowest, lowest.map(|c| c.saturating_add(CHUNK_SIDE - 1))]
    }
}

impl World {
    /// The pieces whose bounds meet the box between two corners, by id. The bounds are the least box along the world's
    /// axes round a piece's body, glass and doors. A box that is not a number meets nothing.
    pub fn pieces_in(&self, from: impl Into<Vec3>, to: impl Into<Vec3>) -> Vec<PieceId> {
        let corners = [from.into(), to.into()];
        if corners.iter().flat_map(|corner| corner.to_array()).any(f64::is_nan) {
            return Vec::new();
        }
        // A box with no end could not be turned into a plot's space.
        let wanted = Bounds::of(corners.map(|corner| corner.map(|c| c.clamp(-BEYOND_ALL, BEYOND_ALL)))).grown(MEETING);
        let mut ids = Vec::new();
        self.each_record_near(wanted, |record, axes| {
            let bounds = record.body.tight_bounds(axes);
            if !bounds.is_empty() && bounds.meets(&wanted) {
                ids.push(record.id);
            }
        });
        ids.sort_unstable();
        ids.dedup();
        ids
    }

    /// The pieces of any grid whose bounds may meet a box, in no fixed order and some perhaps twice, each with where it lies in the world.
    pub(crate) fn each_record_near(&self, bounds: Bounds, mut visit: impl FnMut(&Record, &Axes)) {
        self.store.each_view(
            |other| other.meets(&bounds),
            |view| {
                let mut near = Records::new();
                if view.key == PlotKey::WORLD {
                    view.built.near(bounds, &mut near);
                } else {
                    // A turned piece's bounds reach where the piece does not.
                    let meets = |local: &Bounds| view.placement.bounds(*local).meets(&bounds);
                    view.built.each_on_grid(meets, |record| near.push(record));
                    view.built.each_loose(meets, |record| near.push(record));
                }
                for record in near {
                    visit(record, &view.placement.then(record.piece.site.axes(view.grid())));
                }
            },
        );
    }

    /// The pieces that a piece could hold up or be held by, by id. If one is a neighbour of another, the other is of it.
    pub fn neighbours(&self, id: PieceId) -> Vec<PieceId> {
        let Some(piece) = self.piece(id) else { return Vec::new() };
        let mut ids = contact::neighbours(&self.store.home(id.0), id, &piece.site).into_vec();
        ids.sort_unstable();
        ids.dedup();
        ids
    }

    /// Whether the ground or scenery holds a piece, or its vehicle's plane, so that it needs no neighbour to stand.
    pub fn is_grounded(&self, id: PieceId) -> bool {
        self.piece(id).is_some_and(|piece| grounding::is_grounded(&self.store.home(id.0), piece))
    }

    /// The region that a piece lies in, if its plot exists.
    pub fn region_of(&self, piece: &Piece) -> Option<Region> {
        Some(region_in(self.store.view(piece.plot).ok()?.grid(), piece))
    }

    /// The regions that some changes touch, in order: those of each piece that is changed or reshaped, and of all that
    /// a changed opening reaches. Ask just before or just after they are applied. Scenery lies in no region, and a plot
    /// that only moves touches none.
    pub fn regions_touched(&self, changes: &Changes) -> Vec<Region> {
        let changed_plots = changes.plots().iter().flat_map(|change| change.states().map(|plot| (change.id, plot)));
        let grids: BTreeMap<PlotId, Grid> = changed_plots.map(|(id, plot)| (id, plot.grid())).collect();
        let grid = |key: PlotKey| {
            self.store.view(key).map(|view| *view.grid()).ok().or_else(|| grids.get(&key.id()?).copied())
        };
        let of_piece = |piece: &Piece| Some(region_in(&grid(piece.plot)?, piece));
        let mut regions: Vec<Region> =
            changes.pieces().iter().flat_map(|change| change.states()).filter_map(of_piece).collect();
        regions.extend(changes.reshaped().iter().filter_map(|&id| self.piece(id)).filter_map(of_piece));
        for opening in changes.openings().iter().flat_map(|change| change.states()) {
            let Some(grid) = grid(opening.plot).filter(|grid| opening.check(grid, f64::INFINITY).is_ok()) else {
                continue;
            };
            match opening.anchor {
                Anchor::Piece(_) | Anchor::Chain => {
                    regions.extend(opening.own_pieces().filter_map(|id| self.piece(id).and_then(of_piece)))
                }
                Anchor::Plane { .. } => {
                    regions.extend(opening.slots(&grid).iter().map(|slot| Region::of_cell(opening.plot(), slot.cell)))
                }
            }
        }
        regions.sort_unstable();
        regions.dedup();
        regions
    }
}

fn region_in(grid: &Grid, piece: &Piece) -> Region {
    let cell = match piece.site {
        site if let Some(origin) = site.free_origin() => {
            [0, 1, 2].map(|axis| origin[axis].div_euclid(grid.steps[axis]))
        }
        site => site.slot().map_or([0; 3], |slot| slot.cell),
    };
    Region::of_cell(piece.plot(), cell)
}
