//! Which pieces meet, and so hold each other up. Edits and openings play no part.

use smallvec::SmallVec;

use crate::geometry::figures::Kit;
use crate::geometry::form::Form;
use crate::geometry::{bevel, nominal};
use crate::grid::{Cell, Side, Slot, across, shifted};
use crate::id::PieceId;
use crate::math::{Axes, Bounds, Vec3, bits, convex};
use crate::piece::{Edit, Site};
use crate::storage::View;

/// Things this near, in metres, are in contact. It is no round number, so that rounding error never decides. Less,
/// and a wall that was aimed at a floor would miss it; more, and a gap that shows would hold weight.
pub(crate) const HOLDING_GAP: f64 = 0.002_05;
/// The work that it takes to measure the gap between two convex solids.
pub(super) const GAP_WORK: usize = 4;

pub(crate) type Ids = SmallVec<[PieceId; 16]>;

/// For each axis, the faces in a vertex's mask that border the edge which leaves it toward positive.
pub(super) const FACES_AT_EDGE: [u32; 3] = [0xac0, 0xc0a, 0x0ac];
/// Likewise the insides. No slope ends on an upright edge.
pub(super) const INSIDES_AT_EDGE: [u32; 3] = [0xaa << 12, 0, 0xf0 << 12];

/// An edge of the grid: the vertex at its low end, and its axis.
type Edge = (Cell, usize);

pub(super) fn level_edge(cell: Cell, side: Side, top: bool) -> Edge {
    (shifted(shifted(cell, side.axis(), side.is_positive().into()), 1, top.into()), 2 - side.axis())
}

pub(super) fn are_in_contact(a: &[Vec3], b: &[Vec3]) -> bool {
    let origin = a[0];
    let from = |points, dir| convex::furthest(points, dir) - origin;
    convex::separation(|dir| from(a, dir), |dir| from(b, dir)).0.length() <= HOLDING_GAP
}

/// Whether a piece meets one that holds others up.
#[inline]
pub(super) fn meets_a_bearer(view: &impl View, id: PieceId, site: &Site) -> bool {
    let own_faces = u32::from(site.slot().is_some_and(|slot| slot.axis().is_some()));
    let meets_face = |(vertex, axis): Edge| (view.mask(vertex) & FACES_AT_EDGE[axis]).count_ones() > own_faces;
    edges(site).into_iter().any(meets_face) || neighbours(view, id, site).into_iter().any(|other| bears(view, other))
}

/// Whether a piece holds others up. Only a prop may not.
#[inline]
pub(crate) fn bears(view: &impl View, id: PieceId) -> bool {
    view.kit().props.is_empty() || view.piece(id).is_some_and(|piece| view.kit().bears(&piece.site))
}

/// The edges of the grid along which a piece lies.
#[inline]
fn edges(site: &Site) -> SmallVec<[Edge; 4]> {
    let Some(Slot { cell, face }) = site.slot() else { return SmallVec::new() };
    if face != Slot::INSIDE {
        let [b, c] = across(face.into());
        return [(cell, b), (cell, c), (shifted(cell, c, 1), b), (shifted(cell, b, 1), c)].into();
    }
    let form = if let &Site::Ramp { side, .. } = site { Form::Ramp(side) } else { Form::Roof };
    let ends = bevel::ends(&form, Edit::None);
    bits(ends.into()).map(|end| level_edge(cell, Side::ALL[end as usize % 4], end >= 4)).collect()
}

/// The pieces that a piece meets, some of them twice. If one meets another, the other meets it. Two that bear
/// nothing do not meet.
pub(crate) fn neighbours(view: &impl View, id: PieceId, site: &Site) -> Ids {
    neighbours_among(view, id, site, |_| true)
}

/// As [`neighbours`], but it may leave out those that are not wanted, where they would be slow to test.
pub(crate) fn neighbours_among(
    view: &impl View,
    id: PieceId,
    site: &Site,
    mut is_wanted: impl FnMut(PieceId) -> bool,
) -> Ids {
    let mut ids = Ids::new();
    for edge @ (vertex, axis) in edges(site) {
        let slots = bits(view.mask(vertex) & (FACES_AT_EDGE[axis] | INSIDES_AT_EDGE[axis]));
        for slot in slots.map(|bit| Slot::at_vertex(vertex, bit)) {
            if let Some((other, piece)) = view.piece_in(slot)
                && (slot.axis().is_some() || edges(&piece.site).contains(&edge))
            {
                ids.push(other);
            }
        }
    }
    add_along_ramp_sides(view, site, &mut ids);
    if view.may_have_free_pieces() {
        let own = Nominal::new(site, &view.kit());
        let may_meet = |bounds: &Bounds| own.may_meet(bounds);
        let near = if site.slot().is_some() { view.free_pieces_where(&may_meet) } else { view.pieces_where(&may_meet) };
        let bears = view.kit().bears(site);
        for (other, piece) in near.into_iter().filter(|(_, piece)| bears || view.kit().bears(&piece.site)) {
            if other != id && is_wanted(other) && (share_an_end(site, &piece.site) || own.meets(view, &piece.site)) {
                ids.push(other);
            }
        }
    }
    ids.retain(|other| *other != id);
    view.charge(|| 1 + ids.len() / 4);
    ids
}

/// A ramp's sloping edges lie along the walls beside it, and along the edges of a like ramp in the next cell.
fn add_along_ramp_sides(view: &impl View, site: &Site, ids: &mut Ids) {
    let ramp_in = |cell: Cell, wanted: &dyn Fn(Side) -> bool| {
        let found = view.piece_in(Slot::inside(cell));
        found.filter(|(_, piece)| matches!(piece.site, Site::Ramp { side, .. } if wanted(side))).map(|(id, _)| id)
    };
    match *site {
        Site::Ramp { cell, side: rise } => {
            for beside in Side::ALL.into_iter().filter(|beside| beside.axis() != rise.axis()) {
                ids.extend(view.piece_in(Slot::wall(cell, beside)).map(|(id, _)| id));
                ids.extend(ramp_in(beside.next_cell(cell), &|side| side == rise));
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

/// Whether two free walls stand on one point, which is quicker to tell than the gap between them.
fn share_an_end(a: &Site, b: &Site) -> bool {
    matches!((a, b), (Site::FreeWall(a), Site::FreeWall(b)) if [a.from, a.to].iter().any(|end| [b.from, b.to].contains(end)))
}

/// A piece's nominal solid, with boxes round it that reach a little past anything in contact.
struct Nominal {
    slabs: SmallVec<[nominal::Corners; 1]>,
    bounds: Bounds,
    /// A long wall at an angle has a huge box, so it also has one along its own axes.
    axes: Axes,
    own_bounds: Bounds,
}

impl Nominal {
    fn new(site: &Site, kit: &Kit) -> Self {
        let slabs = nominal::slabs(site, kit);
        let axes = site.axes(kit);
        let around = |axes: &Axes| Bounds::of(slabs.iter().flatten().map(|&c| axes.local(c))).grown(2.0 * HOLDING_GAP);
        Self { bounds: around(&Axes::IDENTITY), own_bounds: around(&axes), axes, slabs }
    }

    fn may_meet(&self, bounds: &Bounds) -> bool {
        bounds.meets(&self.bounds) && bounds.seen_from(&self.axes).meets(&self.own_bounds)
    }

    /// Whether one of its own axes separates it from another.
    fn is_apart_from(&self, other: &Self) -> bool {
        !Bounds::of(other.slabs.iter().flatten().map(|&corner| self.axes.local(corner))).meets(&self.own_bounds)
    }

    fn meets(&self, view: &impl View, site: &Site) -> bool {
        let other = Self::new(site, &view.kit());
        view.charge(|| 1);
        if self.is_apart_from(&other) || other.is_apart_from(self) {
            return false;
        }
        view.charge(|| GAP_WORK + self.slabs.len() * other.slabs.len() / 16);
        let own = self.slabs_near(&other);
        other
            .slabs_near(self)
            .iter()
            .any(|(b, around)| own.iter().any(|(a, bounds)| bounds.meets(around) && are_in_contact(a, b)))
    }

    /// Those of its slabs that may meet another, each with its box.
    fn slabs_near(&self, other: &Self) -> SmallVec<[(&nominal::Corners, Bounds); 4]> {
        let boxed = self.slabs.iter().map(|slab| (slab, Bounds::of(slab.iter().copied()).grown(HOLDING_GAP)));
        boxed.filter(|(_, bounds)| bounds.meets(&other.bounds)).collect()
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
