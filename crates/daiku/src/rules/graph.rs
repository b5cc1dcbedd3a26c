//! The wall graph. Its edges are walls, free or on the grid, and its nodes are the points at which they end.
//!
//! It is read from the spatial index, and not stored, so it can never be out of date.

use std::cell::Cell;

use smallvec::SmallVec;

use crate::grid::{Grid, fixed, metres};
use crate::id::PieceId;
use crate::math::{Bounds, Vec3};
use crate::piece::Site;
use crate::storage::View;

/// Walls whose ends are this near, in metres, meet at one node.
pub(crate) const JOIN: f64 = 0.001_05;
/// A node with more walls than this is crowded.
const MOST_SPOKES: usize = 16;

/// A wall, seen from one of its ends.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Spoke {
    /// That end, seen from above: its y is 0.
    pub node: Vec3,
    /// The way that it runs from there.
    pub direction: Vec3,
    /// Its foot and its top there, in fixed point.
    pub levels: [i32; 2],
    /// Half its thickness, in fixed point.
    pub half: i32,
    pub is_on_grid: bool,
    pub is_curved: bool,
    /// Whether this is the end at which its u is 0.
    pub is_start: bool,
}

impl Spoke {
    /// A wall from its start, and from its end. It is `None` for a site of another kind.
    pub fn pair(site: &Site, grid: &Grid) -> Option<[Self; 2]> {
        let axes = site.axes(grid);
        let (end, heights, half, curve) = match site {
            Site::FreeWall(wall) => {
                (wall.end(), wall.heights(), wall.half_steps(grid), (wall.bulge != 0).then(|| wall.curve()))
            }
            Site::Wall { .. } => {
                (axes.point(Vec3::X * axes.u.dot(grid.cell)), [grid.steps[1]; 2], grid.half_steps, None)
            }
            _ => return None,
        };
        let onward = curve.map_or([axes.u; 2], |curve| [0.0, curve.length].map(|u| axes.vector(curve.at(u).u)));
        let foot = fixed(axes.origin.y);
        let spoke = |(index, node, direction): (usize, Vec3, Vec3)| Self {
            node: node.flat(),
            direction,
            levels: [foot, foot + heights[index]],
            half,
            is_on_grid: site.cell().is_some(),
            is_curved: curve.is_some(),
            is_start: index == 0,
        };
        Some([(0, axes.origin, onward[0]), (1, end, -onward[1])].map(spoke))
    }

    /// Whether the two leave one node, side by side for some of their height.
    pub fn joins(&self, other: &Self) -> bool {
        self.levels[0] < other.levels[1]
            && other.levels[0] < self.levels[1]
            && (self.node - other.node).length() <= JOIN
    }

    /// A box round its end, which any wall that joins it there meets.
    pub fn upright(&self) -> Bounds {
        Bounds::of(self.levels.map(|level| self.node + Vec3::Y * metres(level))).grown(JOIN)
    }
}

/// The other walls that join one end of a wall, by id; or `None` if the node is crowded.
pub(crate) fn joining(view: &impl View, id: PieceId, end: &Spoke) -> Option<SmallVec<[(PieceId, Spoke); 4]>> {
    let upright = end.upright();
    let mut found: SmallVec<[(PieceId, Spoke); 4]> = SmallVec::new();
    let is_crowded = Cell::new(false);
    view.each_piece_where(&|bounds| !is_crowded.get() && bounds.meets(&upright), &mut |other, piece| {
        if other != id && found.iter().all(|&(known, _)| known != other) {
            let spokes = Spoke::pair(&piece.site, view.grid()).into_iter().flatten();
            found.extend(spokes.filter(|spoke| spoke.joins(end)).map(|spoke| (other, spoke)));
            is_crowded.set(found.len() >= MOST_SPOKES);
        }
    });
    view.charge(|| found.len().min(MOST_SPOKES));
    found.sort_by_key(|&(id, _)| id);
    (!is_crowded.get()).then_some(found)
}
