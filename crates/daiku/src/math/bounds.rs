use super::{Axes, Vec3};

/// An axis-aligned box.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Bounds {
    pub lo: Vec3,
    pub hi: Vec3,
}

impl Bounds {
    pub const EMPTY: Self = Self { lo: Vec3::splat(f64::INFINITY), hi: Vec3::splat(f64::NEG_INFINITY) };

    #[inline]
    pub fn of(points: impl IntoIterator<Item = Vec3>) -> Self {
        points.into_iter().fold(Self::EMPTY, |b, p| Self { lo: b.lo.min(p), hi: b.hi.max(p) })
    }

    pub fn is_empty(&self) -> bool {
        self.lo.x > self.hi.x
    }

    pub fn middle(&self) -> Vec3 {
        (self.lo + self.hi) * 0.5
    }

    pub fn union(self, other: Self) -> Self {
        Self { lo: self.lo.min(other.lo), hi: self.hi.max(other.hi) }
    }

    #[inline]
    pub fn grown(self, by: f64) -> Self {
        Self { lo: self.lo - Vec3::splat(by), hi: self.hi + Vec3::splat(by) }
    }

    #[inline]
    pub fn meets(&self, other: &Self) -> bool {
        (0..3).all(|a| self.lo[a] <= other.hi[a] && other.lo[a] <= self.hi[a])
    }

    #[inline]
    pub fn holds(&self, other: &Self) -> bool {
        (0..3).all(|a| self.lo[a] <= other.lo[a] && other.hi[a] <= self.hi[a])
    }

    /// How far a point is outside it.
    pub fn distance_to(&self, point: Vec3) -> f64 {
        (point.min(self.hi).max(self.lo) - point).length()
    }

    /// A box in the axes' own space that holds this one.
    #[inline]
    pub fn seen_from(&self, axes: &Axes) -> Self {
        let center = axes.local((self.lo + self.hi) * 0.5);
        let half = (self.hi - self.lo) * 0.5;
        let half = Vec3::from([axes.u, axes.v, axes.w].map(|axis| axis.map(f64::abs).dot(half)));
        Self { lo: center - half, hi: center + half }
    }

    /// A box in the outer space that holds this one, which is given in the axes' own space.
    pub fn placed(&self, axes: &Axes) -> Self {
        if self.is_empty() {
            return *self;
        }
        let center = axes.point((self.lo + self.hi) * 0.5);
        let half = (self.hi - self.lo) * 0.5;
        let half = axes.u.map(f64::abs) * half.x + axes.v.map(f64::abs) * half.y + axes.w.map(f64::abs) * half.z;
        Self { lo: center - half, hi: center + half }
    }

    /// The stretch of a ray, within `0..=max`, that lies in the box, by the slab method.
    #[inline]
    pub fn span(&self, from: Vec3, dir: Vec3, max: f64) -> Option<(f64, f64)> {
        let (mut enter, mut leave) = (0.0, max);
        for a in 0..3 {
            let (below, above) = (self.lo[a] - from[a], self.hi[a] - from[a]);
            if dir[a] == 0.0 {
                if below > 0.0 || above < 0.0 {
                    return None;
                }
                continue;
            }
            let (near, far) = if dir[a] > 0.0 { (below, above) } else { (above, below) };
            enter = f64::max(enter, near / dir[a]);
            leave = f64::min(leave, far / dir[a]);
        }
        (enter <= leave).then_some((enter, leave))
    }
}

/// A ray that is ready to be tried against many boxes. One that runs exactly along a face may miss, so grow them.
pub(crate) struct Probe {
    pub from: Vec3,
    pub dir: Vec3,
    inverse: Vec3,
}

impl Probe {
    #[inline]
    pub fn new(from: Vec3, dir: Vec3) -> Self {
        /// Stands in for a component that is zero, so that its inverse is huge but finite, and nothing is NaN.
        const ALMOST_ZERO: f64 = 1e-100;
        Self { from, dir, inverse: dir.map(|d| 1.0 / if d.abs() < ALMOST_ZERO { ALMOST_ZERO } else { d }) }
    }

    /// As [`Bounds::span`], with no division and no branch.
    #[inline]
    pub fn span(&self, bounds: &Bounds, max: f64) -> Option<[f64; 2]> {
        let (mut enter, mut leave) = (0.0, max);
        for axis in 0..3 {
            let [a, b] = [bounds.lo, bounds.hi].map(|corner| (corner[axis] - self.from[axis]) * self.inverse[axis]);
            let (near, far) = (if a < b { a } else { b }, if a > b { a } else { b });
            enter = if near > enter { near } else { enter };
            leave = if far < leave { far } else { leave };
        }
        (enter <= leave).then_some([enter, leave])
    }
}
