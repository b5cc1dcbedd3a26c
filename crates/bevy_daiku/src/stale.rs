//! What a change may have left out of date. That is compared with what is there, and is made again only if it differs. So
//! changes that cancel within a frame leave every entity and mesh as it was.

use daiku::Scenery;

/// The pieces that may collide differently, or to which a game may give other friction or layers, with repeats: those of
/// which, or of whose openings, anything but the damage has changed.
#[cfg(feature = "avian")]
pub(crate) fn colliding_pieces(changes: &daiku::Changes, world: &daiku::World) -> Vec<daiku::PieceId> {
    let pieces = changes.pieces().iter().filter(|change| differs(change, |piece| piece.damage = 0.0));
    let openings = changes.openings().iter().filter(|change| differs(change, |opening| opening.damage = 0.0));
    let mut stale = changes.reshaped().to_vec();
    stale.extend(pieces.map(|change| change.id));
    stale.extend(openings.flat_map(|change| world.pieces_cut_by(change.id)));
    stale
}

/// Whether a thing differs in more than the fields that `clear` clears.
#[cfg(feature = "avian")]
fn differs<Id, T: Clone + PartialEq>(change: &daiku::Change<Id, T>, clear: fn(&mut T)) -> bool {
    let (Some(mut before), Some(mut after)) = (change.before.clone(), change.after.clone()) else { return true };
    clear(&mut before);
    clear(&mut after);
    before != after
}

/// Whether a change only moves scenery that carries, whose colliders go with its body.
#[cfg(feature = "avian")]
pub(crate) fn is_only_carried_on(change: &daiku::Change<daiku::SceneryId, Scenery>) -> bool {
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
