//! Which pieces a renderer must look at again.

use daiku::{Changes, Piece, PieceId, PlacedOpening, World};

/// The pieces that some changes may have made look different, by rising id: those that are new, gone, reshaped or dressed
/// in another way. Damage, data and owners do not show. `world` is as it is now, which may be several changes later.
/// A game that draws trim adds [`trim::also_changed`](crate::trim::also_changed).
pub fn pieces_to_redraw(world: &World, changes: &Changes) -> Vec<PieceId> {
    let shown_of_piece = |mut piece: Piece| {
        // Where another owner means other openings, the piece is reshaped.
        (piece.damage, piece.data, piece.owner) = (0.0, 0, 0);
        piece
    };
    let shown_of_opening = |mut opening: PlacedOpening| {
        (opening.damage, opening.data, opening.owner) = (0.0, 0, 0);
        opening
    };
    let mut ids = changes.reshaped().to_vec();
    for change in changes.pieces() {
        if change.before.map(shown_of_piece) != change.after.map(shown_of_piece) {
            ids.push(change.id);
        }
    }
    // An opening's style, or the facing of its glass, chooses a look and reshapes nothing.
    for change in changes.openings() {
        if change.before.clone().map(shown_of_opening) != change.after.clone().map(shown_of_opening) {
            ids.extend(world.pieces_cut_by(change.id));
        }
    }
    ids.sort_unstable();
    ids.dedup();
    ids
}
