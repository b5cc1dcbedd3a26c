//! What holds a piece up: the ground, scenery, and the pieces that it meets. Edits and openings play no part.

use smallvec::SmallVec;

use super::draft::{Draft, Ids};
use crate::geometry::bevel;
use crate::geometry::recipe::Form;
use crate::grid::{Cell, Side, Slot, across, bits, metres, shifted};
use crate::id::{PieceId, Target};
use crate::math::{Bounds, Vec3, convex};
use crate::piece::{Edit, Site};
use crate::scenery::Scenery;
use crate::space::solid::{nominal_bounds, nominal_slabs};

/// Things this near, in metres, touch. It is no round number, so that rounding error never decides.
const TOUCH: f64 = 0.002_05;

/// For each axis, the faces in a vertex's mask that border the edge which leaves it toward positive.
const FACES_AT_EDGE: [u32; 3] = [0xac0, 0xc0a, 0x0ac];
/// Likewise the insides. No slope ends on an upright edge.
const INSIDES_AT_EDGE: [u32; 3] = [0xaa << 12, 0, 0xf0 << 12];

/// An edge of the grid: the vertex at its low end, and its axis.
type Edge = (Cell, usize);

pub(super) fn level_edge(cell: Cell, side: Side, top: bool) -> Edge {
    (shifted(shifted(cell, side.axis(), side.is_positive().into()), 1, top.into()), 2 - side.axis())
}

fn are_touching(a: &[Vec3], b: &[Vec3]) -> bool {
    let origin = a[0];
    let from = |points, dir| convex::furthest(points, dir) - origin;
    convex::separation(|dir| from(a, dir), |dir| from(b, dir)).0.length() <= TOUCH
}

impl Draft<'_> {
    /// Whether a piece that was just added would stand. All others stand, so it is enough that it meets one.
    #[inline]
    pub fn is_held(&self, id: PieceId, site: &Site) -> bool {
        let own_faces = u32::from(site.slot().is_some_and(|slot| slot.axis().is_some()));
        let meets_face = |(vertex, axis): Edge| (self.mask(vertex) & FACES_AT_EDGE[axis]).count_ones() > own_faces;
        self.is_on_ground(site)
            || self.edges(site).into_iter().any(meets_face)
            || !self.neighbours(id, site).is_empty()
            || self.is_on_scenery(site)
    }

    /// Whether a piece needs no other to stand.
    pub fn is_founded(&self, site: &Site) -> bool {
        self.is_on_ground(site) || self.is_on_scenery(site)
    }

    #[inline]
    fn is_on_ground(&self, site: &Site) -> bool {
        let Some(ground) = self.world.settings.ground else { return false };
        let foot = match site {
            Site::FreeWall(wall) => metres(wall.from[1]),
            _ => site.cell().map_or(0.0, |cell| self.grid.corner(cell).y),
        };
        foot <= ground + TOUCH
            || (foot - self.grid.half <= ground + TOUCH && nominal_bounds(site, self.grid).lo.y <= ground + TOUCH)
    }

    fn is_on_scenery(&self, site: &Site) -> bool {
        if self.world.space.scenery.is_empty() && self.scenery.entries.is_empty() {
            return false;
        }
        let bounds = nominal_bounds(site, self.grid).grown(TOUCH);
        let mut ids: SmallVec<[_; 4]> = self.scenery.entries.iter().map(|entry| entry.0).collect();
        let add = |target| ids.extend(if let Target::Scenery(id) = target { Some(id) } else { None });
        self.world.space.loose.each(|node| node.meets(&bounds), add);
        ids.into_iter().filter_map(|id| self.scenery(id)).any(|scenery| self.rests_on(site, scenery))
    }

    fn rests_on(&self, site: &Site, scenery: &Scenery) -> bool {
        let axes = scenery.pose.axes();
        scenery.supports
            && nominal_slabs(site, self.grid).iter().any(|slab| {
                let slab: SmallVec<[Vec3; 8]> = slab.iter().map(|&corner| axes.local(corner)).collect();
                let mut near = scenery.triangles_near(Bounds::of(slab.iter().copied()).grown(TOUCH));
                near.any(|index| are_touching(&slab, &scenery.triangle(index)))
            })
    }

    /// The pieces that rest on an item of scenery.
    pub fn resting_on(&self, scenery: &Scenery) -> Ids {
        if !scenery.supports || !self.world.settings.support {
            return Ids::new();
        }
        let mut ids = self.pieces_near(scenery.bounds().grown(TOUCH));
        ids.retain(|id| self.piece(*id).is_some_and(|piece| self.rests_on(&piece.site, scenery)));
        ids
    }

    /// The edges of the grid along which a piece lies.
    #[inline]
    fn edges(&self, site: &Site) -> SmallVec<[Edge; 4]> {
        let Some(Slot { cell, face }) = site.slot() else { return SmallVec::new() };
        if face != Slot::INSIDE {
            let [b, c] = across(face.into());
            return [(cell, b), (cell, c), (shifted(cell, c, 1), b), (shifted(cell, b, 1), c)].into();
        }
        let ends = bevel::ends(Form::of(site, self.grid), Edit::None);
        bits(ends.into()).map(|end| level_edge(cell, Side::ALL[end as usize % 4], end >= 4)).collect()
    }

    /// The pieces that a piece meets. If one meets another, the other meets it.
    pub fn neighbours(&self, id: PieceId, site: &Site) -> Ids {
        let mut ids = Ids::new();
        for edge @ (vertex, axis) in self.edges(site) {
            let slots = bits(self.mask(vertex) & (FACES_AT_EDGE[axis] | INSIDES_AT_EDGE[axis]));
            for slot in slots.map(|bit| Slot::at_vertex(vertex, bit)) {
                let met =
                    self.piece_in(slot).filter(|(_, p)| slot.axis().is_some() || self.edges(&p.site).contains(&edge));
                ids.extend(met.map(|(id, _)| id));
            }
        }
        self.add_along_ramp_sides(site, &mut ids);
        if self.may_have_free_walls() {
            let (slabs, bounds) = (nominal_slabs(site, self.grid), nominal_bounds(site, self.grid).grown(TOUCH));
            let near = if site.slot().is_some() { self.free_walls_near(bounds) } else { self.pieces_near(bounds) };
            ids.extend(near.into_iter().filter(|&other| {
                let others = self.piece(other).map(|piece| nominal_slabs(&piece.site, self.grid)).unwrap_or_default();
                others.iter().any(|b| slabs.iter().any(|a| are_touching(a, b)))
            }));
        }
        ids.retain(|other| *other != id);
        ids
    }

    /// A ramp's sloping edges lie along the walls beside it, and along the edges of a like ramp in the next cell.
    fn add_along_ramp_sides(&self, site: &Site, ids: &mut Ids) {
        let ramp_in = |cell: Cell, wanted: &dyn Fn(Side) -> bool| {
            let found = self.piece_in(Slot::inside(cell));
            found.filter(|(_, piece)| matches!(piece.site, Site::Ramp { side, .. } if wanted(side))).map(|(id, _)| id)
        };
        match *site {
            Site::Ramp { cell, side: rise } => {
                for beside in Side::ALL.into_iter().filter(|beside| beside.axis() != rise.axis()) {
                    ids.extend(self.piece_in(Slot::wall(cell, beside)).map(|(id, _)| id));
                    ids.extend(ramp_in(beside.step(cell), &|side| side == rise));
                }
            }
            Site::Wall { cell, side } => {
                let slot = Slot::wall(cell, side);
                for cell in [shifted(slot.cell, side.axis(), -1), slot.cell] {
                    ids.extend(ramp_in(cell, &|rise| rise.axis() != side.axis()));
                }
            }
            _ => {}
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_masks_of_an_edge_hold_the_slots_that_reach_both_its_ends() {
        for axis in 0..3 {
            let reaches =
                |&bit: &u32| Slot::at_vertex([0; 3], bit).vertices().any(|(v, _)| v == shifted([0; 3], axis, 1));
            let mask = (0..if axis == 1 { 12 } else { 20 }).filter(reaches).fold(0, |mask, bit| mask | 1 << bit);
            assert_eq!(mask, FACES_AT_EDGE[axis] | INSIDES_AT_EDGE[axis]);
        }
    }
}
