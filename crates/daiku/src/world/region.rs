//! Finding things by where they are: in a box, beside a piece, or in a region.

use serde::{Deserialize, Serialize};

use super::World;
use super::changes::Changes;
use crate::grid::Cell;
use crate::id::PieceId;
use crate::math::{Bounds, Vec3};
use crate::opening::{Anchor, PlacedOpening};
use crate::piece::{Piece, Site};
use crate::rules::contact;
use crate::storage::{CHUNK_SIDE, Record, Records, View};

/// A piece's bounds count as meeting a box that they miss by this much, in metres, so that touching is enough whatever
/// the rounding error.
const MEETING: f64 = 1e-9;

/// A cube of cells, by which a game can send, mesh or save a world in parts.
///
/// Each piece lies in exactly one: that of its cell, of the cell on a wall's positive side, or of a free wall's start.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Region {
    index: [i32; 3],
}

impl Region {
    /// The region that holds a cell.
    pub fn of_cell(cell: [i32; 3]) -> Self {
        Self { index: cell.map(|c| c.div_euclid(CHUNK_SIDE)) }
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
        let wanted = Bounds::of(corners).grown(MEETING);
        let mut near = Records::new();
        self.store.plot.near(wanted, &mut near);
        let meets = |record: &&Record| {
            let bounds = record.body.tight_bounds(&record.piece.site.axes(self.grid()));
            !bounds.is_empty() && bounds.meets(&wanted)
        };
        near.into_iter().filter(meets).map(|record| record.id).collect()
    }

    /// The pieces that a piece could hold up or be held by, by id. If one is a neighbour of another, the other is of it.
    pub fn neighbours(&self, id: PieceId) -> Vec<PieceId> {
        let Some(piece) = self.piece(id) else { return Vec::new() };
        let mut ids = contact::neighbours(&self.store, id, &piece.site).into_vec();
        ids.sort_unstable();
        ids.dedup();
        ids
    }

    /// Whether the ground or scenery holds a piece, so that it needs no neighbour to stand.
    pub fn is_grounded(&self, id: PieceId) -> bool {
        self.piece(id).is_some_and(|piece| contact::is_grounded(&self.store, &piece.site))
    }

    /// The region that a piece at this site lies in.
    pub fn region_of(&self, site: Site) -> Region {
        let start = |from: Cell| [0, 1, 2].map(|axis| from[axis].div_euclid(self.grid().steps[axis]));
        Region::of_cell(match site {
            Site::FreeWall(wall) => start(wall.from),
            _ => site.slot().map_or([0; 3], |slot| slot.cell),
        })
    }

    /// The regions that some changes touch, in order: those of each piece that is changed or reshaped, and of all that
    /// a changed opening reaches. Ask just before or just after they are applied. Scenery lies in no region.
    pub fn regions_touched(&self, changes: &Changes) -> Vec<Region> {
        let of_piece = |piece: &Piece| self.region_of(piece.site);
        let mut regions: Vec<Region> =
            changes.pieces().iter().flat_map(|change| change.states()).map(of_piece).collect();
        regions.extend(changes.reshaped().iter().filter_map(|&id| self.piece(id)).map(of_piece));
        let is_here = |opening: &&PlacedOpening| opening.check(self.grid(), f64::INFINITY).is_ok();
        for opening in changes.openings().iter().flat_map(|change| change.states()).filter(is_here) {
            match opening.anchor {
                Anchor::Piece(id) => regions.extend(self.store.piece(id).map(of_piece)),
                Anchor::Plane { .. } => {
                    regions.extend(opening.slots(self.grid()).iter().map(|slot| Region::of_cell(slot.cell)))
                }
            }
        }
        regions.sort_unstable();
        regions.dedup();
        regions
    }
}
