//! The nearest point that is in front of a few planes, by Seidel's incremental algorithm with the planes in the order
//! given.

use crate::math::{Plane, Vec3};

/// How far behind a plane, in metres, still counts as in front. Without it, rounding error could leave no answer.
const SLACK: f64 = 1e-9;
/// Planes whose normals differ by less than this, as a sine, are parallel: their crease would be all rounding error.
const PARALLEL: f64 = 1e-7;
/// As [`SLACK`], for a point in a corner, which carries the rounding of three planes. With less, a walker in a sharp
/// corner would find no move at all.
const CORNER_SLACK: f64 = 100.0 * SLACK;

fn is_behind(plane: &Plane, point: Vec3) -> bool {
    plane.height(point) < -SLACK
}

/// The point nearest to `wanted` that is in front of every plane: on a face, else on a crease, else in a corner.
///
/// Whenever a plane rules out the answer for those before it, the new answer must lie on that plane.
#[inline]
pub(super) fn nearest_in_front(wanted: Vec3, planes: &[Plane]) -> Option<Vec3> {
    let mut point = wanted;
    for (i, face) in planes.iter().enumerate() {
        if is_behind(face, point) {
            point = on_face(wanted, face, &planes[..i])?;
        }
    }
    Some(point)
}

fn on_face(wanted: Vec3, face: &Plane, others: &[Plane]) -> Option<Vec3> {
    let start = wanted - face.normal * face.height(wanted);
    let mut point = start;
    for (j, other) in others.iter().enumerate() {
        if is_behind(other, point) {
            let crease = face.normal.cross(other.normal);
            let sine = crease.length();
            if sine.is_nan() || sine <= PARALLEL {
                return None;
            }
            let along = crease / sine;
            let nearest_on_both = start - along.cross(face.normal) * (other.height(start) / sine);
            point = on_crease(nearest_on_both, along, &others[..j])?;
        }
    }
    Some(point)
}

fn on_crease(start: Vec3, along: Vec3, others: &[Plane]) -> Option<Vec3> {
    let (mut least, mut most) = (f64::NEG_INFINITY, f64::INFINITY);
    for plane in others {
        let height = plane.height(start) + SLACK / 2.0;
        let rate = plane.normal.dot(along);
        if rate > PARALLEL {
            least = least.max(-height / rate);
        } else if rate < -PARALLEL {
            most = most.min(-height / rate);
        }
    }
    let point = start + along * 0f64.max(least).min(most);
    others.iter().all(|plane| plane.height(point) > -CORNER_SLACK).then_some(point)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_free_point_is_nearer_than_the_answer() {
        let mut rng = fastrand::Rng::with_seed(4);
        let mut vector = move || Vec3::from([(); 3].map(|()| f64::from(rng.i8(-4..5)) / 4.0));
        for _ in 0..2000 {
            let normals = [(); 5].map(|()| vector().normalized().unwrap_or(Vec3::Y));
            let planes = normals.map(|normal| Plane { normal, offset: -vector().x.abs() / 2.0 });
            let wanted = vector() * 2.0;
            let answer = nearest_in_front(wanted, &planes).expect("the origin is always free");
            assert!(planes.iter().all(|plane| plane.height(answer) > -1e-7));
            for other in (0..50).map(|_| answer + vector() * 0.1).filter(|&p| planes.iter().all(|f| f.height(p) >= 0.0))
            {
                assert!((other - wanted).length() > (answer - wanted).length() - 1e-7);
            }
        }
    }
}
