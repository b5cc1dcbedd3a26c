//! Stairs, as their side given a width.
//!
//! ```text
//!             __ head
//!          __|  |
//!       __|    /
//!      |     /    the waist keeps this far under the steps' inner corners
//! foot |___/
//! ```

use super::{Block, Face};
use crate::grid::{STEPS, WHOLE_STEP, metres};
use crate::math::{Axes, Vec3};
use crate::piece::Stairs;
use crate::shape::loops::Point;

/// How much is solid straight under the inner corner of a step, in fixed point.
const WAIST: i32 = 2500;

/// All in fixed point.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Steps {
    pub run: i32,
    pub rise: i32,
    pub count: i32,
    /// Half the width.
    pub half: i32,
}

impl Steps {
    pub fn of(stairs: &Stairs) -> Self {
        let run = (stairs.run() * STEPS - WHOLE_STEP).ceil() as i32;
        Self { run, rise: stairs.to[1] - stairs.from[1], count: stairs.step_count() as i32, half: stairs.half }
    }

    /// The corner at the foot of a riser. The last is the head.
    fn inner_corner(&self, step: i32) -> Point {
        let share = |whole: i32| {
            ((i64::from(whole) * i64::from(step) + i64::from(self.count / 2)) / i64::from(self.count)) as i32
        };
        Point::new(share(self.run), share(self.rise))
    }

    /// Where the underside leaves the ground, and where it ends.
    fn underside(&self) -> [Point; 2] {
        let leaves = i64::from(self.run) * i64::from(WAIST.min(self.rise)) / i64::from(self.rise);
        [Point::new(leaves as i32, 0), Point::new(self.run, (self.rise - WAIST).max(0))]
    }

    pub fn face(&self) -> Face {
        let mut ring = vec![Point::new(0, 0)];
        ring.extend(self.underside());
        for step in (0..self.count).rev() {
            let [front, back] = [step, step + 1].map(|step| self.inner_corner(step));
            ring.extend([back, Point::new(front.x, back.y)]);
        }
        ring.dedup();
        Face::new(Axes::IDENTITY, vec![vec![ring]])
    }

    /// One for each step.
    pub fn blocks(&self) -> Vec<Block> {
        let [leaves, _] = self.underside();
        let block = |step: i32| {
            let [front, back] = [step, step + 1].map(|step| self.inner_corner(step));
            let under = [front, back].map(|corner| Point::new(corner.x, (corner.y - WAIST).max(0)));
            let kink = Some(leaves).filter(|leaves| (front.x..back.x).contains(&leaves.x));
            let ring = [back, Point::new(front.x, back.y)].into_iter().chain(under).chain(kink);
            Block::swept(
                Axes::IDENTITY,
                ring.map(|p| Vec3::new(metres(p.x), metres(p.y), 0.0)),
                Vec3::Z * metres(self.half),
            )
        };
        (0..self.count).map(block).collect()
    }
}
