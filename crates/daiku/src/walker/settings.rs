use serde::{Deserialize, Serialize};

use crate::limits;
use crate::refusal::{Result, in_range, require};

/// A walker's size and abilities. The defaults work; change the fields that you need.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct WalkerSettings {
    /// How near its axis may come to anything: 0.3 m by default. It keeps 1 cm of air beside and above that.
    pub radius: f64,
    /// How tall it stands: 1.6 m by default, and at least twice its radius.
    pub height: f64,
    /// How tall it crouches: 0.9 m by default. It is held between twice the radius and the height.
    pub crouch_height: f64,
    /// The highest sill that it steps over, and the deepest drop that it follows: 0.35 m by default.
    pub step: f64,
    /// The steepest ground that it walks on: 50° by default, and at most 90°. Anything steeper is a wall.
    pub slope: f64,
    /// How fast it gains speed when it falls: 20 m/s² by default. With 0 it flies, as a free viewpoint.
    pub gravity: f64,
    /// How fast it leaves the ground in a jump: 7 m/s by default.
    pub jump: f64,
    /// While it moves, it is eased away from walls that are nearer to its axis than this; 0 by default.
    pub comfort: f64,
}

impl Default for WalkerSettings {
    fn default() -> Self {
        Self {
            radius: 0.3,
            height: 1.6,
            crouch_height: 0.9,
            step: 0.35,
            slope: 50.0,
            gravity: 20.0,
            jump: 7.0,
            comfort: 0.0,
        }
    }
}

impl WalkerSettings {
    /// How tall a walker is, crouching or not.
    pub fn height_when(&self, is_crouching: bool) -> f64 {
        if is_crouching { self.crouch_height.max(2.0 * self.radius).min(self.height) } else { self.height }
    }

    #[inline]
    pub(super) fn checked(self) -> Result<Self> {
        in_range("radius", self.radius, 0.01, limits::WALKER_SIZE)?;
        in_range("height", self.height, 0.0, 2.0 * limits::WALKER_SIZE)?;
        require!(
            self.height >= 2.0 * self.radius,
            Invalid,
            "height must be at least twice the radius, not {}",
            self.height
        );
        in_range("crouch_height", self.crouch_height, 0.0, 2.0 * limits::WALKER_SIZE)?;
        in_range("step", self.step, 0.0, limits::WALKER_SIZE)?;
        require!((0.0..=90.0).contains(&self.slope), Invalid, "slope must be from 0 to 90 degrees, not {}", self.slope);
        in_range("gravity", self.gravity, 0.0, limits::SPEED)?;
        in_range("jump", self.jump, 0.0, limits::SPEED)?;
        in_range("comfort", self.comfort, 0.0, limits::WALKER_SIZE)?;
        Ok(self)
    }
}
