//! Vectors, frames and convex distance. Only `+ - * / sqrt` and `libm` are used, so results match on every machine.

mod bounds;
pub(crate) mod convex;
mod curve;
pub(crate) mod hull;
pub(crate) mod lanes;
mod masks;
pub(crate) mod polyhedron;
mod pose;
mod prefetch;
pub(crate) mod segment;
pub(crate) mod triangle;
mod vec3;

pub(crate) use bounds::{Bounds, Probe};
pub(crate) use curve::Curve;
pub(crate) use masks::{bits, wide_bits};
pub use pose::Pose;
pub(crate) use pose::{Axes, Plane};
pub(crate) use prefetch::{prefetch, prefetch_next};
pub use vec3::Vec3;

/// The sine and cosine of an angle in degrees, exact at quarter turns.
pub(crate) fn sin_cos(degrees: f64) -> (f64, f64) {
    match degrees.rem_euclid(360.0) {
        0.0 => (0.0, 1.0),
        90.0 => (1.0, 0.0),
        180.0 => (0.0, -1.0),
        270.0 => (-1.0, 0.0),
        other => libm::sincos(other.to_radians()),
    }
}

/// Rounds down, saturating. `f64::floor` is a library call on baseline x86-64, which shows in every query.
#[inline]
pub(crate) fn floor(x: f64) -> i32 {
    let truncated = x as i32;
    truncated.saturating_sub(i32::from(f64::from(truncated) > x))
}

/// `f64::min` without its care for NaN, which costs several instructions.
#[inline]
pub(crate) fn lesser<T: PartialOrd>(a: T, b: T) -> T {
    if a < b { a } else { b }
}

/// The same for `f64::max`.
#[inline]
pub(crate) fn greater<T: PartialOrd>(a: T, b: T) -> T {
    if a > b { a } else { b }
}

/// The same number, but 0 for −0. The two are equal and have different bytes, so only one may reach a save or a reply.
#[inline]
pub(crate) fn without_negative_zero(x: f64) -> f64 {
    x + 0.0
}

/// The nearest number that single precision holds.
pub(crate) fn single(number: f64) -> f64 {
    f64::from(number as f32)
}
