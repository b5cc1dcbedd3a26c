use serde::{Deserialize, Serialize};

use super::{Vec3, sin_cos, without_negative_zero};
use crate::refusal::{Result, require};

/// A quaternion whose length is this near to 1 is left as it is. With less, each save and load would scale it again,
/// and change its last bits.
const ALREADY_UNIT: f64 = 1e-12;

/// A position and a rotation: where something's local space lies in the world.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Pose {
    /// Where the local origin is.
    pub position: Vec3,
    /// A unit quaternion, as `[x, y, z, w]`.
    pub rotation: [f64; 4],
}

impl Pose {
    /// At the origin, not turned.
    pub const IDENTITY: Self = Self { position: Vec3::ZERO, rotation: [0.0, 0.0, 0.0, 1.0] };

    /// A pose from a position and a quaternion `[x, y, z, w]`.
    pub fn new(position: impl Into<Vec3>, rotation: [f64; 4]) -> Self {
        Self { position: position.into(), rotation }
    }

    /// At a position, not turned.
    pub fn at(position: impl Into<Vec3>) -> Self {
        Self::new(position, Self::IDENTITY.rotation)
    }

    /// A turn about a line through a point, counter-clockwise seen from the tip of its `axis`, which has length 1. With a
    /// [`Pane`](crate::Pane)'s `pivot` and `axis`, 90° opens a door.
    ///
    /// ```
    /// let turn = daiku::Pose::about([1.0, 0.0, 0.0], [0.0, 1.0, 0.0], 180.0);
    /// assert_eq!(turn.transform_point([0.0, 5.0, 0.0]), [2.0, 5.0, 0.0].into());
    /// ```
    pub fn about(pivot: impl Into<Vec3>, axis: impl Into<Vec3>, degrees: f64) -> Self {
        let (sin, cos) = sin_cos(degrees / 2.0);
        let (pivot, Vec3 { x, y, z }) = (pivot.into(), axis.into() * sin);
        let turn = Self::new(Vec3::ZERO, [x, y, z, cos]);
        Self { position: pivot - turn.transform_vector(pivot), ..turn }
    }

    /// Turned further on the spot about +Y, counter-clockwise seen from above.
    #[must_use]
    pub fn turned(self, degrees: f64) -> Self {
        let (s, c) = sin_cos(degrees / 2.0);
        let [x, y, z, w] = self.rotation;
        Self { rotation: [c * x + s * z, c * y + s * w, c * z - s * x, c * w - s * y], ..self }
    }

    /// A local point in world space.
    pub fn transform_point(&self, point: impl Into<Vec3>) -> Vec3 {
        self.position + self.transform_vector(point)
    }

    /// A local direction in world space.
    #[inline]
    pub fn transform_vector(&self, vector: impl Into<Vec3>) -> Vec3 {
        let [x, y, z, w] = self.rotation;
        let v = vector.into();
        let axis = Vec3::new(x, y, z);
        v + axis.cross(axis.cross(v) + v * w) * 2.0
    }

    /// A world point in local space.
    pub fn inverse_transform_point(&self, point: impl Into<Vec3>) -> Vec3 {
        self.axes().local(point.into())
    }

    /// How far it is turned about +Y, in degrees from −180 to 180, counter-clockwise seen from above. A tilt does not
    /// count.
    pub fn turn(&self) -> f64 {
        let [_, y, _, w] = self.rotation;
        without_negative_zero(2.0 * libm::atan2(y * w.signum(), w.abs()).to_degrees())
    }

    /// The cosine of half the angle between its rotation and another's. It is negative if their quaternions are
    /// opposed.
    pub(crate) fn cosine_to(&self, other: &Self) -> f64 {
        (0..4).map(|i| self.rotation[i] * other.rotation[i]).sum()
    }

    /// A pose some share of the way to another, by normalised linear interpolation.
    pub(crate) fn toward(&self, other: &Self, share: f64) -> Self {
        let others_share = share.copysign(self.cosine_to(other));
        let mixed = [0, 1, 2, 3].map(|i| self.rotation[i] * (1.0 - share) + other.rotation[i] * others_share);
        let length = mixed.iter().map(|c| c * c).sum::<f64>().sqrt();
        Self::new(self.position + (other.position - self.position) * share, mixed.map(|c| c / length))
    }

    #[inline]
    pub(crate) fn axes(&self) -> Axes {
        if self.rotation == Self::IDENTITY.rotation {
            return Axes { origin: self.position, ..Axes::IDENTITY };
        }
        let [u, v, w] = [Vec3::X, Vec3::Y, Vec3::Z].map(|axis| self.transform_vector(axis));
        Axes { origin: self.position, u, v, w }
    }

    /// The same pose with a quaternion of length 1 and no `-0.0`. Checking twice changes nothing more.
    pub(crate) fn checked(self) -> Result<Self> {
        let squared = self.rotation.iter().map(|c| c * c).sum::<f64>();
        require!(squared.is_normal(), Invalid, "rotation must be a finite quaternion other than zero");
        let length = squared.sqrt();
        let scale = if (length - 1.0).abs() < ALREADY_UNIT { 1.0 } else { length };
        Ok(Self::new(self.position.checked("position")?, self.rotation.map(|c| without_negative_zero(c / scale))))
    }
}

impl Default for Pose {
    fn default() -> Self {
        Self::IDENTITY
    }
}

/// A pose as an origin and three right-handed unit axes, which is quicker to apply.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Axes {
    pub origin: Vec3,
    pub u: Vec3,
    pub v: Vec3,
    pub w: Vec3,
}

impl Axes {
    pub const IDENTITY: Self = Self { origin: Vec3::ZERO, u: Vec3::X, v: Vec3::Y, w: Vec3::Z };

    #[inline]
    pub fn new(origin: Vec3, u: Vec3, v: Vec3) -> Self {
        Self { origin, u, v, w: u.cross(v) }
    }

    #[inline]
    pub fn point(&self, local: Vec3) -> Vec3 {
        self.origin + self.vector(local)
    }

    #[inline]
    pub fn vector(&self, local: Vec3) -> Vec3 {
        self.u * local.x + self.v * local.y + self.w * local.z
    }

    #[inline]
    pub fn local(&self, point: Vec3) -> Vec3 {
        self.local_vector(point - self.origin)
    }

    #[inline]
    pub fn local_vector(&self, vector: Vec3) -> Vec3 {
        Vec3::new(self.u.dot(vector), self.v.dot(vector), self.w.dot(vector))
    }

    /// Axes given in this space, in the space outside it.
    #[inline]
    pub fn then(&self, inner: &Self) -> Self {
        let (u, v, w) = (self.vector(inner.u), self.vector(inner.v), self.vector(inner.w));
        Self { origin: self.point(inner.origin), u, v, w }
    }

    /// These axes, in the own space of others that lie in the same space.
    #[inline]
    pub fn seen_from(&self, other: &Self) -> Self {
        let [u, v, w] = [self.u, self.v, self.w].map(|axis| other.local_vector(axis));
        Self { origin: other.local(self.origin), u, v, w }
    }

    pub fn pose(&self) -> Pose {
        let Self { u, v, w, .. } = *self;
        // Each row is the quaternion times four times one of its components; the largest is the best conditioned.
        let rows = [
            [1.0 + u.x - v.y - w.z, u.y + v.x, w.x + u.z, v.z - w.y],
            [u.y + v.x, 1.0 - u.x + v.y - w.z, v.z + w.y, w.x - u.z],
            [w.x + u.z, v.z + w.y, 1.0 - u.x - v.y + w.z, u.y - v.x],
            [v.z - w.y, w.x - u.z, u.y - v.x, 1.0 + u.x + v.y + w.z],
        ];
        let best = (0..3).fold(3, |best, i| if rows[i][i] > rows[best][best] { i } else { best });
        let scale = 2.0 * rows[best][best].sqrt();
        Pose::new(self.origin, rows[best].map(|c| without_negative_zero(c / scale)))
    }
}

/// A plane with a unit normal: the points where `normal · p == offset`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Plane {
    pub normal: Vec3,
    pub offset: f64,
}

impl Plane {
    pub fn through(point: Vec3, normal: Vec3) -> Self {
        Self { normal, offset: normal.dot(point) }
    }

    /// The same plane, facing the other way.
    pub fn flipped(&self) -> Self {
        Self { normal: -self.normal, offset: -self.offset }
    }

    /// This plane, which is given in the axes' own space, in the space outside it.
    pub fn placed(&self, axes: &Axes) -> Self {
        let normal = axes.vector(self.normal);
        Self { normal, offset: self.offset + normal.dot(axes.origin) }
    }

    /// This plane, in the axes' own space.
    pub fn seen_from(&self, axes: &Axes) -> Self {
        Self { normal: axes.local_vector(self.normal), offset: -self.height(axes.origin) }
    }

    /// How far a point is in front of it.
    #[inline]
    pub fn height(&self, point: Vec3) -> f64 {
        self.normal.dot(point) - self.offset
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_pose_survives_becoming_axes() {
        let mut rng = fastrand::Rng::with_seed(1);
        for _ in 0..200 {
            let pose = Pose::new([1.0, 2.0, 3.0], [(); 4].map(|()| rng.f64() - 0.5)).checked().unwrap();
            let point = Vec3::new(0.3, -2.0, 5.0);
            assert!((pose.axes().pose().transform_point(point) - pose.transform_point(point)).length() < 1e-12);
            assert!((pose.inverse_transform_point(pose.transform_point(point)) - point).length() < 1e-12);
        }
        assert!((Pose::IDENTITY.turned(90.0).transform_vector(Vec3::X) + Vec3::Z).length() < 1e-12);
    }
}
