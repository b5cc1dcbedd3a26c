//! Free walls that are the same: they have the same ends, height and thickness, whichever way they run.

use rustc_hash::FxHashMap;

use crate::id::PieceId;
use crate::math::Bounds;
use crate::piece::{Piece, Site};
use crate::refusal::{Refusal, Result};
use crate::storage::{Store, View};

/// The oldest free wall that is the same as one at this site would be.
pub(crate) fn standing_at(view: &impl View, site: &Site) -> Option<PieceId> {
    let Site::FreeWall(wall) = site else { return None };
    let grid = view.grid();
    let wanted = wall.canonical(grid);
    let foot = Bounds::of([wall.start(), wall.end()]);
    let near = view.free_pieces_where(&|bounds| bounds.holds(&foot));
    view.charge(|| 1 + near.len() / 4);
    let is_same = |piece: &Piece| matches!(piece.site, Site::FreeWall(other) if other.canonical(grid) == wanted);
    near.into_iter().find(|(_, piece)| is_same(piece)).map(|(id, _)| id)
}

/// Checks that no two of these pieces are the same free wall.
pub(crate) fn check_none(pieces: &[(PieceId, Piece)], store: &Store) -> Result<()> {
    let mut seen = FxHashMap::default();
    for (id, piece) in pieces {
        if let Site::FreeWall(wall) = piece.site
            && let Some(by) = seen.insert((piece.plot, wall.canonical(store.view(piece.plot)?.grid())), *id)
        {
            return Err(Refusal::Occupied { by });
        }
    }
    Ok(())
}
