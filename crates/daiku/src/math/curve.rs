//! A level arc of a circle, or a straight line.

use super::{Axes, Vec3};

/// It starts at the origin, and ends on +X.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Curve {
    pub length: f64,
    /// One over its radius: positive if it bulges toward +Z, and 0 if it is straight.
    pub curvature: f64,
}

impl Curve {
    /// From the distance between its ends, and how far its middle stands off the line between them.
    #[inline]
    pub fn new(chord: f64, bulge: f64) -> Self {
        if bulge == 0.0 {
            return Self { length: chord, curvature: 0.0 };
        }
        let curvature = 8.0 * bulge / (chord * chord + 4.0 * bulge * bulge);
        Self { length: 4.0 * libm::atan2(2.0 * bulge, chord) / curvature, curvature }
    }

    fn heading(&self, u: f64) -> Vec3 {
        let (sin, cos) = libm::sincos(self.curvature * (self.length / 2.0 - u));
        Vec3::new(cos, 0.0, sin)
    }

    /// The point so far along it, with u along it and v up.
    pub fn at(&self, u: f64) -> Axes {
        if self.curvature == 0.0 {
            return Axes { origin: Vec3::X * u, ..Axes::IDENTITY };
        }
        let chord = 2.0 * libm::sin(self.curvature * u / 2.0) / self.curvature;
        Axes::new(self.heading(u / 2.0) * chord, self.heading(u), Vec3::Y)
    }

    /// How far along it the nearest point of its circle lies. Past its ends that is under 0, or over its length.
    pub fn nearest(&self, point: Vec3) -> f64 {
        let local = self.at(self.length / 2.0).local(point);
        if self.curvature == 0.0 {
            return self.length / 2.0 + local.x;
        }
        self.length / 2.0 + libm::atan2(local.x * self.curvature, 1.0 + local.z * self.curvature) / self.curvature
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn it_passes_through_its_ends_and_its_bulge() {
        for bulge in [0.0, 0.0001, 1.0, 3.0, -3.0, 20.0, -20.0] {
            let curve = Curve::new(6.0, bulge);
            for (share, point) in [(0.0, [0.0; 3]), (0.5, [3.0, 0.0, bulge]), (1.0, [6.0, 0.0, 0.0])] {
                let axes = curve.at(share * curve.length);
                assert!((axes.origin - Vec3::from(point)).length() < 1e-9, "{bulge} {share}");
                assert!((curve.nearest(axes.point(Vec3::new(0.0, 2.0, 0.5))) - share * curve.length).abs() < 1e-9);
            }
        }
    }
}
