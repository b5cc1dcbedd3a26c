//! What holds what, what falls, how pieces meet and how many holes they can take. Each is a function of a
//! [`View`](crate::storage::View), so it gives the same answer in a world and in a draft.

pub(crate) mod breaches;
pub(crate) mod chains;
pub(crate) mod collapse;
pub(crate) mod contact;
pub(crate) mod crossing;
pub(crate) mod duplicates;
pub(crate) mod graph;
pub(crate) mod grounding;
pub(crate) mod holes;
pub(crate) mod joints;
pub(crate) mod levels;
pub(crate) mod overlap;
pub(crate) mod portions;
pub(crate) mod solids;
pub(crate) mod strength;
pub(crate) mod texture;

use crate::geometry::recipe::Recipe;
use crate::id::PieceId;
use crate::piece::Piece;
use crate::storage::View;

/// All that a piece's body depends on where it stands, but for its [portion](portions).
#[inline]
pub(crate) fn recipe(view: &impl View, id: PieceId, piece: &Piece) -> Recipe {
    Recipe::new(piece, &view.kit(), joints::of(view, id, piece), holes::cuts_in(view, id, piece))
}
