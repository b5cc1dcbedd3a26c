//! The door that a player means.

use daiku::{Command, Door, Fill, Vec3, World};

use crate::space::{at_height, bounds, pieces_near};

/// How far above the feet a player reaches for a door, in metres.
const HAND: f64 = 1.1;
/// A doorway this near, in metres, is ahead whichever way the player faces: they stand in it.
const IN_DOORWAY: f64 = 0.45;
/// The cosine of the widest angle, to either side, at which a door is still ahead.
const AHEAD: f64 = 0.3;

/// A door within reach.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct DoorAhead {
    /// Which.
    pub door: Door,
    /// The middle of its doorway, for a prompt.
    pub at: Vec3,
    /// Whether it stands open.
    pub is_open: bool,
    /// What shuts it, or opens it away from the player.
    pub command: Command,
}

/// The nearest door ahead of a player's body, within some metres, that no wall hides. Where their crosshair is does not
/// matter.
pub fn door_ahead(world: &World, feet: impl Into<Vec3>, facing: impl Into<Vec3>, reach: f64) -> Option<DoorAhead> {
    let (hand, facing) = (feet.into() + Vec3::Y * HAND, at_height(facing.into(), 0.0).normalized()?);
    let mut doors = Vec::new();
    for (id, _) in pieces_near(world, hand, reach) {
        let Some(geometry) = world.geometry(id) else { continue };
        let pose = geometry.pose();
        for pane in geometry.panes().into_iter().filter(|pane| pane.fill == Fill::Door) {
            let [low, high] = bounds(pane.mesh.positions.iter().map(|&point| point.into()));
            let local = pose.inverse_transform_point(hand);
            let way = pose.transform_point([0, 1, 2].map(|axis| local[axis].min(high[axis]).max(low[axis]))) - hand;
            let at = pose.transform_point((low + high) * 0.5);
            let door = pane.opening.map_or(Door::Piece(id), Door::Opening);
            let is_ahead =
                way.length() < IN_DOORWAY || at_height(way, 0.0).dot(facing) >= AHEAD * at_height(way, 0.0).length();
            let is_hidden = || {
                let hit = world.ray(hand, at - hand, (at - hand).length());
                hit.is_some_and(|hit| hit.piece() != Some(id) && hit.door() != Some(door))
            };
            if way.length() <= reach && is_ahead && !is_hidden() {
                doors.push((way.length(), door, at, pane.open));
            }
        }
    }
    let (_, door, at, is_open) = doors.into_iter().min_by(|a, b| a.0.total_cmp(&b.0))?;
    let command =
        if is_open { Command::SwingDoor { door, open: false } } else { Command::OpenDoor { door, from: hand } };
    Some(DoorAhead { door, at, is_open, command })
}
