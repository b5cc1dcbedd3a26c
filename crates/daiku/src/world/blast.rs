//! A blast, as a command has it.

use serde::{Deserialize, Serialize};

use crate::limits;
use crate::math::Vec3;

/// An explosion: the content of [`Command::Blast`](crate::Command::Blast).
///
/// Each piece takes `damage` × (1 − the distance to its solid / `radius`), all at once, and only then does anything
/// fall. So do the doors and glass of openings that [stay open](crate::WhenBroken::Open) when they break. Nothing shields.
///
/// ```
/// use daiku::{Blast, Command, Piece, Side, World};
///
/// let mut world = World::default();
/// world.place(Piece::wall([0, 0, 0], Side::NegZ))?;
/// world.apply(Command::Blast(Blast::new([3.0, 1.0, 0.5], 1.5, 100.0).with_carving(true)))?;
/// assert!(world.ray([3.0, 1.0, 5.0], [0.0, 0.0, -1.0], 10.0).is_none());
/// # Ok::<(), daiku::Refusal>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Blast {
    /// Its middle, in the world.
    pub at: Vec3,
    /// How far it reaches, in metres.
    pub radius: f64,
    /// The damage at its middle.
    pub damage: f64,
    /// Whether each flat piece that survives loses the disc that the sphere cuts from its middle plane: see
    /// [`PlacedOpening::is_breach`](crate::PlacedOpening::is_breach). A piece with nothing left is removed.
    ///
    /// In a group or a batch, such a blast takes [`limits::BREACHES_IN_A_BLAST`] ids, however many it needs.
    pub carve: bool,
}

impl Blast {
    /// A blast that carves nothing.
    pub fn new(at: impl Into<Vec3>, radius: f64, damage: f64) -> Self {
        Self { at: at.into(), radius, damage, carve: false }
    }

    /// Sets [`carve`](Self::carve).
    #[must_use]
    pub fn with_carving(self, carve: bool) -> Self {
        Self { carve, ..self }
    }

    pub(super) fn ids_taken(&self) -> u64 {
        if self.carve { limits::BREACHES_IN_A_BLAST as u64 } else { 0 }
    }

    pub(super) fn damage_at(&self, distance: f64) -> Option<f64> {
        (distance < self.radius).then(|| self.damage * (1.0 - distance / self.radius))
    }
}
