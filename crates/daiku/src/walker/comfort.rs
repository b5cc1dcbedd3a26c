//! Easing a moving walker away from walls, for first-person tours.

use super::surroundings::{Contacts, Surroundings};
use crate::math::Vec3;

/// The share of its way into the comfort zone that a walker gives back for each metre that it goes.
/// More swerves; less leaves it hugging walls.
pub(super) const EASING: f64 = 1.5;
/// The largest share that it gives back in one stride. With a wall on each hand the push changes twice as fast, so
/// more than half would overshoot and zigzag.
const MOST_EASING: f64 = 0.4;
/// A surface counts as a wall if its normal's height is less than this.
const UPRIGHT: f64 = 0.5;

impl Surroundings<'_> {
    /// What to add to a move to ease it off the walls that are nearer than `comfort`.
    ///
    /// It is only ever sideways, so it cannot bar a door, and the two hands balance in the middle of a corridor.
    pub fn easing(&self, feet: Vec3, want: Vec3, comfort: f64) -> Vec3 {
        let Some(hand) = want.cross(Vec3::Y).normalized() else { return Vec3::ZERO };
        let [low, high] = self.axis(feet);
        // What it could step over is no wall.
        let low = low + Vec3::Y * (2.0 * self.step_height).min(high.y - low.y);
        let mut contacts = Contacts::new();
        self.contacts([low, high], comfort - self.radius, &mut contacts);
        let mut left = 0f64;
        let mut right = 0f64;
        for wall in contacts.iter().filter(|contact| contact.normal.y.abs() < UPRIGHT) {
            let push = (comfort - self.radius - wall.gap) * wall.normal.dot(hand);
            left = left.min(push);
            right = right.max(push);
        }
        if left + right == 0.0 {
            return Vec3::ZERO;
        }
        // It goes by how far the walker would really get, so one that is held up by a wall is left at rest.
        let forward = Vec3::Y.cross(hand);
        let progress = (self.glide(feet, want.flat(), None).feet - feet).dot(forward).max(0.0);
        hand * (left + right) * (EASING * progress).min(MOST_EASING)
    }
}
