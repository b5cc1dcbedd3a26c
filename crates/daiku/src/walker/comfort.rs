//! Easing a moving walker away from walls, for first-person tours.

use super::surroundings::{Contacts, Surroundings};
use crate::math::Vec3;

/// The share of its way into the comfort zone that a walker gives back for each metre that it goes.
/// More swerves; less leaves it hugging walls.
const EASING: f64 = 1.5;
/// A surface counts as a wall if its normal's height is less than this.
const UPRIGHT: f64 = 0.5;

impl Surroundings<'_> {
    /// What to add to a move to ease it off the walls that are nearer than `comfort`.
    ///
    /// It is only ever sideways, so it cannot bar a door, and the two hands balance in the middle of a corridor.
    pub fn easing(&self, feet: Vec3, want: Vec3, comfort: f64) -> Vec3 {
        let Some(hand) = want.cross(Vec3::Y).normalized() else { return Vec3::ZERO };
        let ([low, high], mut contacts) = (self.axis(feet), Contacts::new());
        // What it could step over is no wall.
        let low = low + Vec3::Y * (2.0 * self.step).min(high.y - low.y);
        self.contacts([low, high], comfort - self.radius, &mut contacts);
        let walls = contacts.iter().filter(|contact| contact.normal.y.abs() < UPRIGHT);
        let pushes = walls.map(|wall| (comfort - self.radius - wall.gap) * wall.normal.dot(hand));
        let (left, right) = pushes.fold((0f64, 0f64), |(left, right), push| (left.min(push), right.max(push)));
        if left + right == 0.0 {
            return Vec3::ZERO;
        }
        // It goes by how far the walker would really get, so one that is held up by a wall is left at rest.
        let forward = Vec3::Y.cross(hand);
        let progress = (self.glide(feet, want.flat(), Vec3::Y).feet - feet).dot(forward).max(0.0);
        // With a wall on each hand the push changes twice as fast, so more than half would overshoot and zigzag.
        hand * (left + right) * (EASING * progress).min(0.4)
    }
}
