//! Reads from a piece's neighbours how it should meet them.

use std::cell;
use std::sync::Arc;

use smallvec::SmallVec;

use super::contact::{FACES_AT_EDGE, INSIDES_AT_EDGE, Ids, level_edge};
use super::graph::{self, Spoke};
use crate::geometry::form::Form;
use crate::geometry::mitre::{Claim, Neighbour};
use crate::geometry::recipe::Joints;
use crate::geometry::stake::{self, Extent};
use crate::geometry::{bevel, butt};
use crate::grid::{Cell, Grid, Side, Slot, metres, shifted};
use crate::id::PieceId;
use crate::math::{Axes, Bounds, bits};
use crate::piece::{Piece, Site};
use crate::storage::{Draft, Record, View};

#[inline]
pub(crate) fn of(view: &impl View, id: PieceId, piece: &Piece) -> Joints {
    match (&piece.site, piece.site.slot()) {
        (Site::FreeWall(_), _) => {
            claim(view, id, &piece.site).map_or(Joints::NONE, |claim| Joints::Mitre(Arc::new(claim)))
        }
        (_, Some(slot)) if slot.axis().is_some() => Joints::Butt(zones(slot, |vertex| view.mask(vertex))),
        (_, Some(slot)) => bevels(view, slot.cell, piece),
        (_, None) => Joints::NONE,
    }
}

/// The zones that a wall or floor on the grid claims, given the mask at each vertex.
#[inline]
pub(crate) fn zones(slot: Slot, mut mask_at: impl FnMut(Cell) -> u32) -> u32 {
    let shares = slot.vertices().map(|(vertex, bit)| butt::shares(mask_at(vertex))[bit as usize]);
    butt::in_plane(slot, shares.fold(butt::MIDDLE, |all, share| all | share))
}

/// The insides round a vertex whose bevels may follow from some of the faces there.
#[inline]
pub(crate) fn bevelled_against(faces: u32) -> u32 {
    let at_edge = |axis: usize| if faces & FACES_AT_EDGE[axis] == 0 { 0 } else { INSIDES_AT_EDGE[axis] };
    at_edge(0) | at_edge(2)
}

fn bevels(view: &impl View, cell: Cell, piece: &Piece) -> Joints {
    let ends = |piece: &Piece| bevel::ends(&Form::of(&piece.site, &view.kit()), piece.edit);
    let mut around = [0; 8];
    for end in bits(ends(piece).into()) {
        let side = Side::ALL[end as usize % 4];
        let top = end >= 4;
        let level = shifted(cell, 1, top.into());
        let stacked = shifted(cell, 1, if top { 1 } else { -1 });
        let (vertex, _) = level_edge(cell, side, top);
        let mask = view.mask(vertex);
        let taken = |slot: Slot| mask >> slot.bit_at(vertex) & 1 == 1;
        let ends_here = |cell: Cell, side: Side, top: bool| {
            let slope = Some(Slot::inside(cell)).filter(|&slot| taken(slot)).and_then(|slot| view.piece_in(slot));
            slope.is_some_and(|(_, other)| ends(other) >> bevel::edge(side, top) & 1 == 1)
        };
        let found = [
            (bevel::INNER_FLOOR, taken(Slot::face(level, 1))),
            (bevel::OUTER_FLOOR, taken(Slot::face(side.next_cell(level), 1))),
            (bevel::INNER_WALL, taken(Slot::wall(cell, side))),
            (bevel::OUTER_WALL, taken(Slot::wall(stacked, side))),
            (bevel::SLOPE_BESIDE, ends_here(side.next_cell(cell), side.opposite(), top)),
            (bevel::SLOPE_STACKED, ends_here(stacked, side, !top)),
            (bevel::SLOPE_ONWARD, ends_here(side.next_cell(stacked), side.opposite(), !top)),
        ];
        around[end as usize] = found.into_iter().fold(0, |all, (flag, is_there)| all | if is_there { flag } else { 0 });
    }
    Joints::Bevel(around)
}

fn standing_alone(id: PieceId, site: &Site, grid: &Grid) -> Option<Extent> {
    Extent::new(id, site, &Joints::NONE, grid)
}

/// What a free wall claims, unless that is just its own box.
fn claim(view: &impl View, id: PieceId, site: &Site) -> Option<Claim> {
    let grid = view.grid();
    let straight = standing_alone(id, site, grid);
    if let Some(own) = &straight
        && let Some(is_twin) = enclosure(view, own)
    {
        return Some(Claim::enclosed(own.whole.clone(), is_twin));
    }
    let ends = Spoke::pair(site, grid)?;
    let joining = ends.map(|end| graph::joining(view, id, &end));
    let crowded = joining.each_ref().map(Option::is_none);
    if joining.iter().all(|spokes| spokes.as_ref().is_some_and(|spokes| spokes.is_empty())) {
        return None;
    }
    let neighbours = |end: usize, axes: &Axes| -> SmallVec<[Neighbour; 4]> {
        let in_own_space = |&(_, spoke): &(PieceId, Spoke)| Neighbour {
            at: axes.local(spoke.node).flat(),
            direction: axes.local_vector(spoke.direction),
            half: metres(spoke.half),
            levels: spoke.levels.map(|level| level - ends[0].levels[0]),
            is_on_grid: spoke.is_on_grid,
            is_curved: spoke.is_curved,
        };
        joining[end].iter().flatten().map(in_own_space).collect()
    };
    let (claim, alone) = if let Some(own) = straight {
        (Claim::mitred(own.whole.clone(), [&neighbours(0, &own.axes), &neighbours(1, &own.axes)]), vec![own.whole])
    } else {
        let Some(Form::Profile(profile)) = Form::without_model(site, grid) else { return None };
        let bend = profile.bend()?;
        let last = bend.segments().end - 1;
        let [first_axes, last_axes] = [0, last].map(|segment| site.axes(grid).then(&bend.axes(segment)));
        (Claim::curved(&profile, last as u16, [&neighbours(0, &first_axes), &neighbours(1, &last_axes)]), Vec::new())
    };
    (claim.shards != alone || crowded != [false; 2]).then_some(Claim { crowded, ..claim })
}

/// Whether one free wall lies inside another that is larger or older.
fn encloses(outer: &Extent, inner: &Extent) -> bool {
    outer.rank > inner.rank && stake::is_within(&inner.whole, &inner.axes.seen_from(&outer.axes), &outer.whole)
}

/// If a free wall lies inside others, whether one of them has the very same place.
fn enclosure(view: &impl View, own: &Extent) -> Option<bool> {
    let middle = own.bounds.placed(&own.axes).grown(-graph::JOIN / 4.0);
    let found = cell::Cell::new(None);
    view.each_piece_where(&|bounds| found.get() != Some(true) && bounds.holds(&middle), &mut |id, piece| {
        let free = standing_alone(id, &piece.site, view.grid()).filter(|_| piece.site.cell().is_none());
        if let Some(other) = free.filter(|other| encloses(other, own)) {
            found.set(found.get().max(Some(other.whole == own.whole)));
        }
    });
    found.get()
}

/// Adds the free walls whose claims may change as a wall arrives or leaves.
pub(crate) fn add_claims_near(draft: &Draft, id: PieceId, site: &Site, is_arriving: bool, found: &mut Ids) {
    let grid = draft.grid();
    let Some(ends) = Spoke::pair(site, grid) else { return };
    let straight = standing_alone(id, site, grid);
    let may_change = |record: &Record| {
        let other = &record.piece.site;
        let claim = if let Joints::Mitre(claim) = &record.body.recipe.stock.joints { Some(claim) } else { None };
        let stays_crowded = |end: usize| is_arriving && claim.is_some_and(|claim| claim.crowded[end]);
        let is_joined = |(end, spoke): (usize, Spoke)| !stays_crowded(end) && ends.iter().any(|own| own.joins(&spoke));
        let is_inside = || {
            straight
                .as_ref()
                .zip(standing_alone(record.id, other, grid))
                .is_some_and(|(wall, other)| encloses(wall, &other))
        };
        Spoke::pair(other, grid).into_iter().flatten().enumerate().any(is_joined)
            || (site.cell().is_none() && is_inside())
    };
    let around = straight.clone().map(|wall| Extent { bounds: wall.bounds.grown(graph::JOIN), ..wall });
    let meeting = around.as_ref().map(Extent::meeting);
    let is_near = |bounds: &Bounds| match &meeting {
        Some(meets) => meets(bounds),
        None => ends.iter().any(|end| end.upright().meets(bounds)),
    };
    draft.base().built.each_loose(is_near, |record| {
        draft.charge(|| 1);
        if record.piece.site.cell().is_none() && may_change(record) {
            found.push(record.id);
        }
    });
}
