//! What goes into a walker's step, and what comes out.

use serde::{Deserialize, Serialize};
use smallvec::SmallVec;

use crate::id::Target;
use crate::math::Vec3;

/// What a walker is asked to do in one step.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct Input {
    /// The velocity that it should have, taken at once. Its y counts only for a walker with no gravity.
    pub velocity: Vec3,
    /// Whether to jump, if it stands on something.
    pub jump: bool,
    /// Whether to crouch. Without it, the walker stands up as soon as there is room.
    pub crouch: bool,
}

impl Input {
    /// Walks at a velocity, in metres a second.
    pub fn walk(velocity: impl Into<Vec3>) -> Self {
        Self { velocity: velocity.into(), ..Self::default() }
    }

    /// Sets [`jump`](Self::jump).
    #[must_use]
    pub fn with_jump(self, jump: bool) -> Self {
        Self { jump, ..self }
    }

    /// Sets [`crouch`](Self::crouch).
    #[must_use]
    pub fn with_crouch(self, crouch: bool) -> Self {
        Self { crouch, ..self }
    }
}

/// What happened to a walker in one step.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Step {
    /// What it stands on now.
    pub ground: Option<Target>,
    /// How fast it was falling, in metres a second, if it landed.
    pub landing: Option<f64>,
    /// Whether it is inside something, or crushed by scenery or a moving plot, with no way out. It stays put until
    /// there is one.
    pub stuck: bool,
    /// Whether nothing was done, since a number made no sense.
    pub ignored: bool,
    /// How far moving plots, and scenery that carries, took it: by carrying it, or by pushing.
    pub carried: Vec3,
    /// How far what carries it turned about +Y, in degrees counter-clockwise seen from above. Add it to the camera's yaw.
    pub turned: f64,
    touched: SmallVec<[Touch; 8]>,
}

impl Step {
    /// All that it touched, each once, with what it stands on.
    pub fn touched(&self) -> &[Touch] {
        &self.touched
    }

    #[inline]
    pub(super) fn touch(&mut self, touch: Touch) {
        if self.touched.iter().all(|known| known.target != touch.target) {
            self.touched.push(touch);
        }
    }
}

/// A contact between a walker and something solid.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Touch {
    /// What it touched.
    pub target: Target,
    /// Where.
    pub point: Vec3,
    /// The unit normal there, toward the walker.
    pub normal: Vec3,
}
