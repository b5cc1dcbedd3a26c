//! The convex hull of points in space, built one point at a time. It is exact, since they are whole numbers.

use super::Vec3;

/// A point in fixed point. Each coordinate must be under 2³⁰, for a face's normal to fit.
pub(crate) type Corner = [i32; 3];

#[derive(Clone, Debug)]
pub(crate) struct Polyhedron {
    pub faces: Vec<Triangle>,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Triangle {
    /// Counter-clockwise from outside.
    pub corners: [Corner; 3],
    /// Outward, and twice its area long.
    normal: [i64; 3],
}

fn between(from: Corner, to: Corner) -> [i64; 3] {
    [0, 1, 2].map(|axis| i64::from(to[axis]) - i64::from(from[axis]))
}

fn squared(vector: [i64; 3]) -> i128 {
    vector.iter().map(|&c| i128::from(c) * i128::from(c)).sum()
}

impl Triangle {
    fn new(corners @ [a, b, c]: [Corner; 3]) -> Self {
        let (u, v) = (between(a, b), between(a, c));
        Self { corners, normal: [u[1] * v[2] - u[2] * v[1], u[2] * v[0] - u[0] * v[2], u[0] * v[1] - u[1] * v[0]] }
    }

    /// Six times the volume between it and a point, which is positive outside.
    fn volume_to(&self, point: Corner) -> i128 {
        let way = between(self.corners[0], point);
        (0..3).map(|axis| i128::from(self.normal[axis]) * i128::from(way[axis])).sum()
    }

    pub fn normal(&self) -> Vec3 {
        Vec3::from(self.normal.map(|c| c as f64)).normalized().unwrap_or(Vec3::Y)
    }

    /// How far a point is outside its plane, in steps.
    pub fn height(&self, point: Corner) -> f64 {
        self.volume_to(point) as f64 / (squared(self.normal) as f64).sqrt()
    }

    pub fn is_coplanar_with(&self, other: &Self) -> bool {
        other.corners.iter().all(|&corner| self.volume_to(corner) == 0)
    }

    fn edges(&self) -> [[Corner; 2]; 3] {
        let [a, b, c] = self.corners;
        [[a, b], [b, c], [c, a]]
    }
}

impl Polyhedron {
    /// A large tetrahedron among some points, unless they all lie in one plane.
    pub fn start(points: &[Corner]) -> Option<Self> {
        let all = || points.iter().copied();
        let a = all().min()?;
        let b = all().max_by_key(|&point| squared(between(a, point)))?;
        let c = all().max_by_key(|&point| squared(Triangle::new([a, b, point]).normal))?;
        let base = Triangle::new([a, b, c]);
        let d = all().max_by_key(|&point| base.volume_to(point).abs())?;
        let [b, c] = if base.volume_to(d) > 0 { [c, b] } else { [b, c] };
        let faces = [[a, b, c], [b, a, d], [c, b, d], [a, c, d]].map(Triangle::new).into();
        (base.volume_to(d) != 0).then_some(Self { faces })
    }

    /// The hull of some points, unless they all lie in one plane. It takes time that grows with their square.
    pub fn of(points: &[Corner]) -> Option<Self> {
        let mut hull = Self::start(points)?;
        for &point in points {
            hull.add(point);
        }
        Some(hull)
    }

    /// Grows to hold a point, and says whether that was outside.
    pub fn add(&mut self, point: Corner) -> bool {
        let seen: Vec<[Corner; 2]> =
            self.faces.extract_if(.., |face| face.volume_to(point) > 0).flat_map(|face| face.edges()).collect();
        let horizon = seen.iter().filter(|&&[from, to]| !seen.contains(&[to, from]));
        self.faces.extend(horizon.map(|&[from, to]| Triangle::new([from, to, point])));
        !seen.is_empty()
    }

    /// Whether it reaches more than so many steps behind each of its faces.
    pub fn is_thicker_than(&self, steps: f64) -> bool {
        let corners = self.corners();
        self.faces.iter().all(|face| corners.iter().any(|&corner| face.height(corner) < -steps))
    }

    /// The corners of its faces, in order, each once.
    pub fn corners(&self) -> Vec<Corner> {
        let mut corners: Vec<Corner> = self.faces.iter().flat_map(|face| face.corners).collect();
        corners.sort_unstable();
        corners.dedup();
        corners
    }
}

/// Whether two convex solids sink into each other so far that no move of `depth` steps would part them.
///
/// This is the expanding polytope method: it is so if their Minkowski difference holds a ball of that radius.
pub(crate) fn sink_deeper_than(a: &[Corner], b: &[Corner], depth: f64) -> bool {
    let furthest = |points: &[Corner], dir: Vec3| {
        let along = |point: &Corner| Vec3::from(point.map(f64::from)).dot(dir);
        points.iter().copied().max_by(|p, q| along(p).total_cmp(&along(q))).unwrap_or_default()
    };
    let support = |dir: Vec3| between(furthest(b, -dir), furthest(a, dir)).map(|c| c as i32);
    let directions = (0..27).map(|i| Vec3::from([i % 3, i / 3 % 3, i / 9].map(|c| f64::from(c - 1))));
    let Some(mut hull) = Polyhedron::start(&directions.map(support).collect::<Vec<_>>()) else { return false };
    loop {
        let clearances = hull.faces.iter().map(|face| (-face.height([0; 3]), face.normal()));
        let nearest = clearances.min_by(|a, b| a.0.total_cmp(&b.0));
        let Some((_, normal)) = nearest.filter(|&(clearance, _)| clearance <= depth) else { return true };
        let point = support(normal);
        if Vec3::from(point.map(f64::from)).dot(normal) <= depth || !hull.add(point) {
            return false;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_hull_is_closed_and_holds_its_points_even_when_many_are_in_line() {
        let mut rng = fastrand::Rng::with_seed(4);
        for _ in 0..300 {
            let points: Vec<Corner> = (0..rng.usize(4..40)).map(|_| [(); 3].map(|()| rng.i32(0..4))).collect();
            let Some(hull) = Polyhedron::of(&points) else { continue };
            let edges: Vec<_> = hull.faces.iter().flat_map(Triangle::edges).collect();
            assert!(edges.iter().all(|&[a, b]| edges.iter().filter(|&&edge| edge == [b, a]).count() == 1));
            for face in &hull.faces {
                assert!(face.normal != [0; 3] && points.iter().all(|&point| face.volume_to(point) <= 0));
            }
        }
    }

    /// The twin is the whole Minkowski difference.
    #[test]
    fn sinking_is_as_the_whole_difference_has_it() {
        let mut rng = fastrand::Rng::with_seed(5);
        let mut sunk = 0;
        for _ in 0..400 {
            let [a, b] = [0, 300].map(|x| [(); 6].map(|()| [x, 0, 0].map(|c| c + rng.i32(0..1000))));
            let all: Vec<Corner> = a.iter().flat_map(|&p| b.map(|q| between(q, p).map(|c| c as i32))).collect();
            let is_deep = Polyhedron::of(&all).unwrap().faces.iter().all(|face| -face.height([0; 3]) > 100.0);
            assert_eq!(sink_deeper_than(&a, &b, 100.0), is_deep);
            sunk += usize::from(is_deep);
        }
        assert!((50..350).contains(&sunk), "{sunk}");
    }
}
