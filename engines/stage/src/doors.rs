//! Doors in mid swing. The world opens and shuts one at once; only the picture takes time.

use daiku::{Pane, Pose, Vec3};

use crate::poses::nested;

/// Seconds for a full swing. Much more, and a walker passes through a door that still looks shut.
const SWING: f64 = 0.3;

/// One leaf, or the model on it.
#[derive(Clone, Copy)]
pub(crate) struct Leaf {
    /// Where its piece lies in the chunk.
    piece: Pose,
    /// Where it lies in the piece while it is shut.
    shut: Pose,
    pivot: Vec3,
    axis: Vec3,
    /// How far it is drawn open, and how far it should be, from 0 to 1.
    share: f64,
    goal: f64,
}

impl Leaf {
    pub fn new(pane: &Pane, piece: Pose, shut: Pose) -> Self {
        let goal = f64::from(pane.open);
        Self { piece, shut, pivot: pane.pivot.into(), axis: pane.axis.into(), share: goal, goal }
    }

    /// Starts from where the same leaf was last drawn.
    pub fn go_on_from(&mut self, before: &Self) {
        self.share = before.share;
        // One that was swung back must shut from there.
        if self.goal == 0.0 {
            self.axis = before.axis;
        }
    }

    pub fn is_swinging(&self) -> bool {
        self.share != self.goal
    }

    pub fn swing(&mut self, seconds: f64) {
        let (way, most) = (self.goal - self.share, seconds.max(0.0) / SWING);
        self.share = if way.abs() <= most { self.goal } else { self.share + most.copysign(way) };
    }

    /// Where it lies in the chunk.
    pub fn pose(&self) -> Pose {
        let eased = self.share * self.share * (3.0 - 2.0 * self.share);
        let turn = Pose::about(self.pivot, self.axis, 90.0 * eased);
        nested(&self.piece, &nested(&turn, &self.shut))
    }
}
