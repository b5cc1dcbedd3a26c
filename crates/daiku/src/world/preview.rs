//! What a command would give, without applying it.

use super::{Changes, Checkpoint, Command, World};
use crate::geometry::Geometry;
use crate::id::PieceId;
use crate::refusal::Result;

/// A world as a command would leave it.
///
/// ```
/// use daiku::{Command, Piece, World};
///
/// let mut world = World::default();
/// world.place(Piece::free_wall([0.0; 3], [4.0, 0.0, 0.0], 3.0))?;
///
/// let preview = world.preview_command(&Command::Place(Piece::free_wall([4.0, 0.0, 0.0], [6.0, 0.0, 3.0], 3.0)))?;
/// assert_eq!(preview.geometries().count(), 2); // the new wall, and the old one with its mitre
/// assert_eq!(world.piece_count(), 1);
/// # Ok::<(), daiku::Refusal>(())
/// ```
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Preview {
    /// The world afterwards, with all its queries.
    pub world: Checkpoint,
    /// What the command would change.
    pub changes: Changes,
}

impl Preview {
    /// The geometry of each piece that would be placed, and then of each that would be reshaped.
    pub fn geometries(&self) -> impl Iterator<Item = (PieceId, Geometry)> + '_ {
        let ids = self.changes.placed().chain(self.changes.reshaped().iter().copied());
        ids.filter_map(|id| Some((id, self.world.geometry(id)?)))
    }
}

impl World {
    /// The geometry that any command would give, with its joints; or its refusal. It costs about what applying it does.
    pub fn preview_command(&self, command: &Command) -> Result<Preview> {
        let mut world = self.clone();
        let changes = world.apply_borrowed(command)?;
        Ok(Preview { world: world.checkpoint(), changes })
    }
}
