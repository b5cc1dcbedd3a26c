//! Which pieces a change may have left out of date.
//!
//! | field of a piece or an opening | drawing | colliders |
//! |---|---|---|
//! | `damage` | | |
//! | `data`, `owner` | | checked |
//! | all others, and any that are added | checked | checked |
//!
//! What is checked is compared with what is there, and is made again only if it differs. So changes that cancel within a
//! frame leave every entity and mesh as it was.

use daiku::{Change, Changes, Piece, PieceId, PlacedOpening, Scenery};

/// The pieces that may look different. `world` is as it is now, which may be several changes later.
#[cfg(feature = "render")]
pub(crate) fn drawn_pieces(changes: &Changes, world: &daiku::World) -> Vec<PieceId> {
    let clear_piece = |piece: &mut Piece| {
        piece.damage = 0.0;
        piece.data = 0;
        // Where another owner means other openings, the piece is reshaped.
        piece.owner = 0;
    };
    let clear_opening = |opening: &mut PlacedOpening| {
        opening.damage = 0.0;
        opening.data = 0;
        opening.owner = 0;
    };
    pieces(changes, world, clear_piece, clear_opening)
}

/// The pieces that may collide differently, or to which a game may give other friction or layers.
#[cfg(feature = "avian")]
pub(crate) fn colliding_pieces(changes: &Changes, world: &daiku::World) -> Vec<PieceId> {
    pieces(changes, world, |piece| piece.damage = 0.0, |opening| opening.damage = 0.0)
}

/// The pieces that changed, or whose openings did, with repeats. The two functions clear the fields that do not count.
fn pieces(
    changes: &Changes,
    world: &daiku::World,
    clear_piece: fn(&mut Piece),
    clear_opening: fn(&mut PlacedOpening),
) -> Vec<PieceId> {
    let mut stale = changes.reshaped().to_vec();
    stale.extend(changes.pieces().iter().filter(|change| differs(change, clear_piece)).map(|change| change.id));
    // An opening's style, or the facing of its glass, chooses a look and reshapes nothing.
    for change in changes.openings().iter().filter(|change| differs(change, clear_opening)) {
        stale.extend(world.pieces_cut_by(change.id));
    }
    stale
}

fn differs<Id, T: Clone + PartialEq>(change: &Change<Id, T>, clear: fn(&mut T)) -> bool {
    let (Some(mut before), Some(mut after)) = (change.before.clone(), change.after.clone()) else { return true };
    clear(&mut before);
    clear(&mut after);
    before != after
}

/// Whether a change only moves scenery that carries, whose colliders go with its body.
#[cfg(feature = "avian")]
pub(crate) fn is_only_carried_on(change: &Change<daiku::SceneryId, Scenery>) -> bool {
    let pair = change.before.as_ref().zip(change.after.as_ref());
    pair.is_some_and(|(before, after)| before.carries && before.clone().with_pose(after.pose) == *after)
}

/// The triangles of scenery and nothing else of it, to compare. It shares them, so it is cheap.
#[derive(PartialEq)]
pub(crate) struct SceneryShape(pub(crate) Scenery);

impl SceneryShape {
    pub(crate) fn of(scenery: &Scenery) -> Self {
        Self(scenery.clone().with_pose(daiku::Pose::IDENTITY).with_support(true).with_carrying(false))
    }
}
