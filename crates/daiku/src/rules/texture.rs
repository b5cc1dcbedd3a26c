//! Lets a texture run on round curved walls, and into the walls that join them end to end.
//!
//! A straight wall's u follows from its place, which is enough for walls in line. Round a curve it cannot, so a wall
//! keeps where its texture starts from when it is built. Then none shifts when a neighbour goes.

use std::num::NonZeroU16;

use super::graph::{self, Spoke};
use crate::id::PieceId;
use crate::piece::{Piece, Site};
use crate::storage::View;

/// A start is kept in millimetres, less any multiple of this. Textures of most sizes fit it a whole number of times.
const PERIOD: f64 = 60_000.0;

/// Where a new wall's texture should start, if it is curved or runs on from one that is.
pub(crate) fn start(view: &impl View, id: PieceId, site: &Site) -> Option<NonZeroU16> {
    let Site::FreeWall(wall) = site else { return None };
    let running_on = |end: Spoke| {
        graph::joining(view, id, &end)?.into_iter().filter(|(_, spoke)| spoke.is_start != end.is_start).find_map(
            |(other, _)| {
                let piece @ &Piece { site: Site::FreeWall(joined), .. } = view.piece(other)? else { return None };
                let axes = piece.site.axes(view.grid());
                let by_place = (wall.bulge != 0 || joined.bulge != 0).then(|| axes.u.dot(axes.origin));
                Some(piece.texture_start().or(by_place)? + if end.is_start { joined.length() } else { -wall.length() })
            },
        )
    };
    let metres = Spoke::pair(site, view.grid())?.into_iter().find_map(running_on)?;
    NonZeroU16::new((((metres * 1000.0).round() - 1.0).rem_euclid(PERIOD) + 1.0) as u16)
}
