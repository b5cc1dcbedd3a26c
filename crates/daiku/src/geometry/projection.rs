//! Where an opening lies: in the world, and in each piece that it cuts.

use super::facet;
use super::recipe::{Cut, Form, Swing};
use crate::grid::{Grid, metres, plane_axes};
use crate::math::{Axes, Vec3};
use crate::opening::{Anchor, Fill, PlacedOpening};
use crate::piece::{Facing, Kind, Piece};

pub(crate) fn unit(axis: usize) -> Vec3 {
    [Vec3::X, Vec3::Y, Vec3::Z][axis]
}

/// The axes in which an opening's origin is given. `piece` is any that it cuts; a plane's opening does not depend on it.
pub(crate) fn anchor_axes(anchor: Anchor, piece: &Piece, grid: &Grid) -> Axes {
    match (anchor, piece.site.kind()) {
        (Anchor::Plane { axis, index, .. }, _) => {
            let axis = usize::from(axis);
            let [u, v] = plane_axes(axis);
            Axes::new(unit(axis) * (f64::from(index) * grid.cell[axis]), unit(u), unit(v))
        }
        (_, Kind::Wall | Kind::FreeWall) => piece.site.axes(grid),
        _ => Axes::new(piece.site.axes(grid).origin, Vec3::X, Vec3::Z),
    }
}

/// An opening's origin, in metres, for a world point projected onto its plane or piece.
pub(crate) fn project(anchor: Anchor, piece: &Piece, grid: &Grid, point: Vec3) -> [f64; 2] {
    if let Anchor::Plane { axis, .. } = anchor {
        return plane_axes(axis.into()).map(|a| point[a]);
    }
    let form = Form::of(&piece.site, grid);
    facet::project(form, &facet::facets(form, piece.edit, grid), piece.site.axes(grid).local(point))
}

/// The world axes of a shape whose origin is `at`.
pub(crate) fn shape_axes(anchor: Anchor, at: [i32; 2], tied_facet: u8, piece: &Piece, grid: &Grid) -> Axes {
    let (axes, at) = if let Anchor::Piece(_) = anchor {
        let form = Form::of(&piece.site, grid);
        let facets = facet::facets(form, piece.edit, grid);
        let seat = facet::seat(form, &facets, at, tied_facet);
        (piece.site.axes(grid).then(&facets[seat.facet].axes), seat.at)
    } else {
        (anchor_axes(anchor, piece, grid), at)
    };
    Axes { origin: axes.point(Vec3::new(metres(at[0]), metres(at[1]), 0.0)), ..axes }
}

/// The world axes of an opening's shape.
pub(crate) fn opening_axes(opening: &PlacedOpening, piece: &Piece, grid: &Grid) -> Axes {
    shape_axes(opening.anchor, opening.at, opening.tied_facet, piece, grid)
}

/// Which of a piece's facets an opening of its own lies in.
pub(crate) fn facet_at(at: [i32; 2], tied_facet: u8, piece: &Piece, grid: &Grid) -> u8 {
    let form = Form::of(&piece.site, grid);
    facet::seat(form, &facet::facets(form, piece.edit, grid), at, tied_facet).facet as u8
}

/// The middle of each of a piece's facets, in the world.
pub(crate) fn facet_middles(piece: &Piece, grid: &Grid) -> impl Iterator<Item = Vec3> {
    let axes = piece.site.axes(grid);
    facet::facets(Form::of(&piece.site, grid), piece.edit, grid).into_iter().map(move |facet| {
        let sum = facet.corners.iter().fold(Vec3::ZERO, |sum, &corner| sum + corner);
        axes.point(sum / facet.corners.len() as f64)
    })
}

/// An opening as one of the pieces that it cuts sees it.
pub(crate) fn cut_in(opening: &PlacedOpening, piece: &Piece, grid: &Grid) -> Cut {
    let corner = match (opening.anchor, piece.site.slot()) {
        (Anchor::Plane { axis, .. }, Some(slot)) => grid.face_corner(slot.cell, axis.into()),
        _ => [0; 2],
    };
    let backward = opening.facing.flipped_if(piece.site.is_reversed()) == Facing::Negative;
    let swing = Swing { open: opening.door_open, hinge: opening.hinge, backward };
    Cut {
        outline: opening.outline.clone(),
        at: [0, 1].map(|a| opening.at[a] - corner[a]),
        tied_facet: opening.tied_facet,
        fill: opening.fill,
        swing: if opening.fill == Fill::Door { swing } else { Swing::default() },
    }
}
