//! Creases: where faces that are each too steep to stand on hold a capsule up between them.
//!
//! ```text
//!    a ditch      a wall against a hillside
//!   \       /         |       /
//!    \ ( ) /          |( )  /        Seen along the crease. The dashes are the plane that stands for it:
//!   - \- -/ -       - |- -/- -       level across the crease, and as steep as the crease along it.
//!      \ /            | /
//! ```
//!
//! That plane is ground like any other, and is walkable if it is gentle enough.

use super::motion::Planes;
use super::planes::nearest_in_front;
use super::surroundings::{Contact, NORMAL_NOISE, Surroundings};
use crate::math::{Plane, Vec3};

/// Faces whose normals differ by less than this, as a sine, make no crease: its direction would be rounding error.
const LEAST_FOLD: f64 = 1e-4;

impl Surroundings<'_> {
    /// The plane that stands for the crease between two barriers, if they hold the capsule up and it is walkable.
    pub fn walkable_crease(&self, a: Plane, b: Plane) -> Option<Plane> {
        let cosine = a.normal.dot(b.normal);
        if 1.0 - cosine * cosine < LEAST_FOLD * LEAST_FOLD {
            return None;
        }
        // The shares of the capsule's weight that they bear, up to a common factor. A face cannot pull.
        let on_a = a.normal.y - cosine * b.normal.y;
        let on_b = b.normal.y - cosine * a.normal.y;
        if on_a <= NORMAL_NOISE || on_b <= NORMAL_NOISE {
            return None;
        }
        let reaction = a.normal * on_a + b.normal * on_b;
        let length = reaction.length();
        let crease = Plane { normal: reaction / length, offset: (a.offset * on_a + b.offset * on_b) / length };
        (crease.normal.y >= self.slope_cos).then_some(crease)
    }

    /// The normal of the crease or pit in which these contacts hold the capsule up, if it is walkable.
    pub fn wedge_normal(&self, touching: &[Contact]) -> Option<Vec3> {
        let planes: Planes = touching.iter().map(|c| Plane { normal: c.normal, offset: 0.0 }).collect();
        // Of a pull straight down, what does not become a slide is met by the contacts.
        let slide = nearest_in_front(-Vec3::Y, &planes).unwrap_or_default();
        let reaction = slide + Vec3::Y;
        // On a slope, the reaction's height is the square of the cosine.
        if reaction.y < self.slope_cos * self.slope_cos {
            return None;
        }
        reaction.normalized().filter(|normal| normal.y >= self.slope_cos)
    }
}
