//! Segments, and the capsules round them.

use super::Vec3;

/// Segments are parallel if the squared sine of their angle is under this. Where they cross would be rounding error.
const PARALLEL: f64 = 1e-14;

/// The point of a segment that is nearest to a point.
#[inline]
pub(crate) fn nearest_on([a, b]: [Vec3; 2], point: Vec3) -> Vec3 {
    let along = b - a;
    let squared = along.dot(along);
    if squared > 0.0 { a + along * ((point - a).dot(along) / squared).clamp(0.0, 1.0) } else { a }
}

/// The points at which two segments come nearest. Of many as near, it gives those nearest to the first one's end.
#[inline]
pub(crate) fn nearest_pair(first: [Vec3; 2], second: [Vec3; 2]) -> [Vec3; 2] {
    let (own, other) = (first[1] - first[0], second[1] - second[0]);
    let normal = own.cross(other);
    let squared = normal.dot(normal);
    let share = if squared > PARALLEL * own.dot(own) * other.dot(other) {
        ((second[0] - first[0]).cross(other).dot(normal) / squared).clamp(0.0, 1.0)
    } else {
        1.0
    };
    // Projecting there and back mends a share that was clamped.
    let on_second = nearest_on(second, first[0] + own * share);
    let on_first = nearest_on(first, on_second);
    [on_first, nearest_on(second, on_first)]
}

/// How far along a unit direction a ray first comes within a radius of a segment; 0 if it starts there.
pub(crate) fn ray_capsule(from: Vec3, dir: Vec3, segment @ [a, b]: [Vec3; 2], radius: f64) -> Option<f64> {
    if (from - nearest_on(segment, from)).length() < radius {
        return Some(0.0);
    }
    // When a point at `offset`, moving at `rate`, first comes within the radius of the origin.
    let entry = |offset: Vec3, rate: Vec3| {
        let squared = rate.dot(rate);
        let closest = -offset.dot(rate) / squared;
        let miss = offset + rate * closest;
        Some(closest - ((radius * radius - miss.dot(miss)) / squared).sqrt()).filter(|&distance| distance >= 0.0)
    };
    let side = (b - a).normalized().and_then(|axis| {
        let across = |vector: Vec3| vector - axis * vector.dot(axis);
        let is_beside = |&distance: &f64| (0.0..=(b - a).length()).contains(&(from - a + dir * distance).dot(axis));
        entry(across(from - a), across(dir)).filter(is_beside)
    });
    [side, entry(from - a, dir), entry(from - b, dir)].into_iter().flatten().reduce(f64::min)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::math::convex;

    #[test]
    fn the_formulas_match_a_search() {
        let mut rng = fastrand::Rng::with_seed(2);
        let mut point = move || Vec3::from([(); 3].map(|()| f64::from(rng.i8(-2..3))));
        let mut struck = 0;
        for _ in 0..5000 {
            let (first, second) = ([point(), point()], [point(), point()]);
            let distance_to = |points: &[Vec3]| {
                convex::separation(|dir| convex::furthest(points, dir), |dir| convex::furthest(&second, dir)).0.length()
            };
            let [a, b] = nearest_pair(first, second);
            assert!(((a - b).length() - distance_to(&first)).abs() < 1e-7, "{first:?} {second:?}");

            let Some(dir) = (first[1] - first[0]).normalized() else { continue };
            let hit = ray_capsule(first[0], dir, second, 0.73);
            let end = first[0] + dir * hit.unwrap_or(20.0);
            assert!(hit == Some(0.0) || distance_to(&[first[0], end]) > 0.73 - 1e-7, "{first:?} {second:?}");
            assert!(hit.is_none() || distance_to(&[end]) < 0.73 + 1e-7, "{first:?} {second:?}");
            struck += usize::from(hit.is_some());
        }
        assert!(struck > 500, "{struck}");
    }
}
