//! The distance between two convex sets, by the GJK method.
//!
//! It is written here, in `f64`, since the walker needs normals good to a millionth and the same on every machine.

use super::Vec3;

/// Sets nearer than this, in metres, intersect. Below it the direction between them is mostly rounding error.
const INTERSECTING: f64 = 1e-8;
/// The search ends when a round gains less than this share of the squared distance. More, and normals would be too
/// coarse for a walker to slide on; less, and it would chase rounding error.
const CONVERGED: f64 = 1e-13;
/// A triangle is a line if the squared sine of its angle is under this. Its normal would be noise.
const FLAT_TRIANGLE: f64 = 1e-20;
/// A tetrahedron is flat if its volume is under this share of the cube of its size.
const FLAT_TETRAHEDRON: f64 = 1e-14;
/// Polytopes take a handful of rounds. This only ends a cycle that rounding error might start.
const MOST_ROUNDS: usize = 64;

/// The point of a set that lies furthest along a direction.
pub(crate) fn furthest(points: &[Vec3], dir: Vec3) -> Vec3 {
    let first = points.first().copied().unwrap_or_default();
    let pick = |best: (f64, Vec3), &p: &Vec3| if p.dot(dir) > best.0 { (p.dot(dir), p) } else { best };
    points.iter().fold((first.dot(dir), first), pick).1
}

/// The shortest way from set `b` to set `a`, and where on `b` it starts. It is zero if they intersect.
/// Each set is given by its furthest point along a direction.
pub(crate) fn separation(a: impl Fn(Vec3) -> Vec3, b: impl Fn(Vec3) -> Vec3) -> (Vec3, Vec3) {
    let corner = |dir: Vec3| {
        let on_b = b(dir);
        Corner { gap: a(-dir) - on_b, on_b }
    };
    let first = corner(a(Vec3::Y) - b(Vec3::Y));
    let mut best = Nearest { at: first, corners: [first; 3], count: 1 };
    for _ in 0..MOST_ROUNDS {
        let gap = best.at.gap;
        let squared = gap.dot(gap);
        if squared < INTERSECTING * INTERSECTING {
            return (Vec3::ZERO, best.at.on_b);
        }
        let next = corner(gap);
        if squared - gap.dot(next.gap) <= CONVERGED * squared {
            break;
        }
        let [p, q, r] = best.corners;
        let nearer = match best.count {
            1 => on_segment(p, next),
            2 => on_triangle(p, q, next),
            _ if holds_origin([p.gap, q.gap, r.gap, next.gap]) => return (Vec3::ZERO, best.at.on_b),
            _ => on_triangle(p, q, next).or(on_triangle(q, r, next)).or(on_triangle(r, p, next)),
        };
        if nearer.squared() >= squared {
            break;
        }
        best = nearer;
    }
    (best.at.gap, best.at.on_b)
}

/// A point of the difference of the two sets, with the point of the second that it came from.
#[derive(Clone, Copy)]
struct Corner {
    gap: Vec3,
    on_b: Vec3,
}

/// The point of a simplex that is nearest to the origin, and the corners that it lies among.
#[derive(Clone, Copy)]
struct Nearest {
    at: Corner,
    corners: [Corner; 3],
    count: u8,
}

impl Nearest {
    fn squared(&self) -> f64 {
        self.at.gap.dot(self.at.gap)
    }

    fn or(self, other: Self) -> Self {
        if other.squared() < self.squared() { other } else { self }
    }
}

fn on_segment(p: Corner, q: Corner) -> Nearest {
    let along = q.gap - p.gap;
    let reach = -p.gap.dot(along);
    let squared = along.dot(along);
    if reach <= 0.0 || reach >= squared {
        let end = if reach <= 0.0 { p } else { q };
        return Nearest { at: end, corners: [end; 3], count: 1 };
    }
    let t = reach / squared;
    let at = Corner { gap: p.gap + along * t, on_b: p.on_b + (q.on_b - p.on_b) * t };
    Nearest { at, corners: [p, q, q], count: 2 }
}

fn on_triangle(p: Corner, q: Corner, r: Corner) -> Nearest {
    let (pq, pr) = (q.gap - p.gap, r.gap - p.gap);
    let normal = pq.cross(pr);
    let squared = normal.dot(normal);
    if squared > FLAT_TRIANGLE * pq.dot(pq) * pr.dot(pr) {
        let (s, t) = (pr.cross(p.gap).dot(normal) / squared, p.gap.cross(pq).dot(normal) / squared);
        if s >= 0.0 && t >= 0.0 && s + t <= 1.0 {
            let on_b = p.on_b + (q.on_b - p.on_b) * s + (r.on_b - p.on_b) * t;
            let at = Corner { gap: normal * (normal.dot(p.gap) / squared), on_b };
            return Nearest { at, corners: [p, q, r], count: 3 };
        }
    }
    on_segment(p, r).or(on_segment(q, r)).or(on_segment(p, q))
}

fn holds_origin([a, b, c, d]: [Vec3; 4]) -> bool {
    let volumes = [b.dot(c.cross(d)), -a.dot(c.cross(d)), a.dot(b.cross(d)), -a.dot(b.cross(c))];
    let whole: f64 = volumes.iter().sum();
    // A flat tetrahedron has volumes that are all rounding error, and their signs mean nothing.
    let scale = a.largest().max(b.largest()).max(c.largest()).max(d.largest());
    whole.abs() > FLAT_TETRAHEDRON * scale * scale * scale && volumes.iter().all(|v| v * whole >= 0.0)
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The result is right if the plane across it separates the sets by its whole length, starting from a point of `b`.
    #[test]
    fn the_gap_is_a_separating_direction_of_full_length() {
        let mut rng = fastrand::Rng::with_seed(2);
        let mut apart = 0;
        for _ in 0..5000 {
            let mut cloud = |n: usize, x: f64| -> Vec<Vec3> {
                (0..n).map(|_| Vec3::from([(); 3].map(|()| f64::from(rng.i8(-3..4)) / 2.0)) + Vec3::X * x).collect()
            };
            let (a, b) = (cloud(2, 0.0), cloud(8, 1.5));
            let (gap, on_b) = separation(|d| furthest(&a, d), |d| furthest(&b, d));
            if let Some(normal) = gap.normalized() {
                apart += 1;
                let (near_a, near_b) = (furthest(&a, -normal).dot(normal), furthest(&b, normal).dot(normal));
                assert!((near_a - near_b - gap.length()).abs() < 1e-9, "{a:?} {b:?}");
                assert!((on_b.dot(normal) - near_b).abs() < 1e-9);
            }
        }
        assert!((2500..4900).contains(&apart), "{apart}");
    }
}
