//! A straight flight of equal steps.

use serde::{Deserialize, Serialize};

use super::encoding::{NOT_FINITE, encode};
use crate::grid::metres;
use crate::limits;
use crate::math::Vec3;
use crate::refusal::{Result, at_most, in_range, require};

/// The highest that a step may be unless the game says otherwise, in metres.
const RISER: f64 = 0.18;

/// Where stairs stand. Make them with [`Piece::stairs`](crate::Piece::stairs).
///
/// The first riser stands on the foot, and the last tread ends at the head.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Stairs {
    pub(crate) from: [i32; 3],
    pub(crate) to: [i32; 3],
    /// Half the width.
    pub(crate) half: i32,
    /// The highest that a step may be.
    pub(crate) riser: i32,
}

impl Stairs {
    pub(super) fn new(from: Vec3, to: Vec3, width: f64) -> Self {
        let [from, to] = [from, to].map(|end| end.to_array().map(encode));
        Self { from, to, half: encode(width / 2.0), riser: encode(RISER) }
    }

    /// The middle of their foot.
    pub fn foot(&self) -> Vec3 {
        self.from.map(metres).into()
    }

    /// The middle of their head.
    pub fn head(&self) -> Vec3 {
        self.to.map(metres).into()
    }

    /// How wide they are.
    pub fn width(&self) -> f64 {
        2.0 * metres(self.half)
    }

    /// The highest that a step may be. The steps are equal, and as few as that allows.
    pub fn riser(&self) -> f64 {
        metres(self.riser)
    }

    /// How many steps there are.
    pub fn step_count(&self) -> u32 {
        self.to[1].abs_diff(self.from[1]).div_ceil(self.riser.unsigned_abs().max(1))
    }

    /// How far they reach on the level, in metres.
    pub(crate) fn run(&self) -> f64 {
        (self.head() - self.foot()).flat().length()
    }

    pub(super) fn check(&self) -> Result<()> {
        let mut numbers = self.from.iter().chain(&self.to).chain([&self.half, &self.riser]);
        require!(numbers.all(|&n| n != NOT_FINITE), Invalid, "the stairs' from, to, width and riser must be finite");
        let (foot, head) = (self.foot().checked("from")?, self.head().checked("to")?);
        require!(head.y > foot.y, Invalid, "stairs rise from their foot to their head, so to must be higher than from");
        in_range("the stairs' rise", head.y - foot.y, 0.001, limits::SIZE)?;
        in_range("width", self.width(), 0.001, limits::SIZE)?;
        in_range("riser", self.riser(), 0.01, limits::SIZE)?;
        at_most("steps in stairs", self.step_count() as usize, limits::STEPS_IN_STAIRS)?;
        in_range("the stairs' level length", self.run(), 0.001 * f64::from(self.step_count()), limits::SIZE)?;
        in_range(
            "the stairs' rise over their level length",
            (head.y - foot.y) / self.run(),
            0.0,
            limits::RISE_OF_STAIRS,
        )
    }
}
