//! Exact tests on closed loops of points in fixed point.

use i_triangle::i_overlay::i_float::int::point::IntPoint;

pub(crate) type Point = IntPoint<i32>;
/// A closed loop; the first point is not repeated.
pub(crate) type Loop = Vec<Point>;

/// An axis-aligned rectangle.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Rect {
    pub lo: [i32; 2],
    pub hi: [i32; 2],
}

impl Rect {
    pub fn sized(size: [i32; 2]) -> Self {
        Self { lo: [0; 2], hi: size }
    }

    pub fn around<'a>(points: impl IntoIterator<Item = &'a Point>) -> Self {
        points.into_iter().fold(Self { lo: [i32::MAX; 2], hi: [i32::MIN; 2] }, |r, p| Self {
            lo: [r.lo[0].min(p.x), r.lo[1].min(p.y)],
            hi: [r.hi[0].max(p.x), r.hi[1].max(p.y)],
        })
    }

    pub fn moved(self, by: [i32; 2]) -> Self {
        let add = |p: [i32; 2]| [p[0].saturating_add(by[0]), p[1].saturating_add(by[1])];
        Self { lo: add(self.lo), hi: add(self.hi) }
    }

    pub fn grown(self, by: i32) -> Self {
        Self { lo: self.lo.map(|c| c.saturating_sub(by)), hi: self.hi.map(|c| c.saturating_add(by)) }
    }

    /// Whether their insides share any area.
    pub fn overlaps(&self, other: &Self) -> bool {
        (0..2).all(|a| self.lo[a] < other.hi[a] && other.lo[a] < self.hi[a])
    }

    /// Whether the other lies inside, clear of the edge.
    pub fn surrounds(&self, other: &Self) -> bool {
        (0..2).all(|a| self.lo[a] < other.lo[a] && other.hi[a] < self.hi[a])
    }

    pub fn area(&self) -> i64 {
        (0..2).map(|a| i64::from(self.hi[a]) - i64::from(self.lo[a])).product()
    }

    /// Counter-clockwise from the low corner.
    pub fn corners(&self) -> [Point; 4] {
        let ([u0, v0], [u1, v1]) = (self.lo, self.hi);
        [Point::new(u0, v0), Point::new(u1, v0), Point::new(u1, v1), Point::new(u0, v1)]
    }
}

pub(crate) fn edges(ring: &[Point]) -> impl Iterator<Item = (Point, Point)> + '_ {
    (0..ring.len()).map(|i| (ring[i], ring[if i + 1 == ring.len() { 0 } else { i + 1 }]))
}

/// Twice the area of a triangle: positive if it turns left.
#[inline]
pub(crate) fn turn(a: Point, b: Point, c: Point) -> i64 {
    let from_a = |p: Point| (i64::from(p.x) - i64::from(a.x), i64::from(p.y) - i64::from(a.y));
    let (b, c) = (from_a(b), from_a(c));
    b.0 * c.1 - b.1 * c.0
}

/// Twice the area inside a loop: positive if it runs counter-clockwise.
pub(crate) fn double_area(ring: &[Point]) -> i64 {
    edges(ring).map(|(a, b)| turn(ring[0], a, b)).fold(0, i64::wrapping_add)
}

/// Whether a loop turns left at every point and goes round once.
pub(crate) fn is_convex(ring: &[Point]) -> bool {
    let n = ring.len();
    let corners = || (0..n).map(|i| (ring[(i + n - 1) % n], ring[i], ring[(i + 1) % n]));
    n >= 3 && corners().all(|(a, b, c)| turn(a, b, c) > 0) && corners().filter(|(a, b, c)| b < a && b < c).count() == 1
}

/// Whether a point, given in fixed point's units, is inside loops filled even-odd.
pub(crate) fn contains<'a>(rings: impl IntoIterator<Item = &'a Loop>, [u, v]: [f64; 2]) -> bool {
    let crosses = |&(a, b): &(Point, Point)| {
        let [au, av, bu, bv] = [a.x, a.y, b.x, b.y].map(f64::from);
        (av > v) != (bv > v) && u < au + (v - av) / (bv - av) * (bu - au)
    };
    rings.into_iter().flat_map(|ring| edges(ring)).filter(crosses).count() % 2 == 1
}

/// How far a point is from the nearest edge, in fixed point's units.
pub(crate) fn distance<'a>(rings: impl IntoIterator<Item = &'a Loop>, [u, v]: [f64; 2]) -> f64 {
    let squared = |(a, b): (Point, Point)| {
        let (pu, pv) = (u - f64::from(a.x), v - f64::from(a.y));
        let (du, dv) = (f64::from(b.x - a.x), f64::from(b.y - a.y));
        let t = ((pu * du + pv * dv) / (du * du + dv * dv).max(1.0)).clamp(0.0, 1.0);
        (pu - t * du) * (pu - t * du) + (pv - t * dv) * (pv - t * dv)
    };
    rings.into_iter().flat_map(|ring| edges(ring)).map(squared).fold(f64::INFINITY, f64::min).sqrt()
}

/// Whether what the loops enclose shares any area with a rectangle.
pub(crate) fn overlaps_rect(rings: &[Loop], rect: &Rect) -> bool {
    let passes_through = |(a, b): (Point, Point)| {
        Rect::around([&a, &b]).overlaps(rect) && {
            let sides = rect.corners().map(|corner| turn(a, b, corner));
            sides.iter().any(|&s| s > 0) && sides.iter().any(|&s| s < 0)
        }
    };
    let center = [0, 1].map(|a| (f64::from(rect.lo[a]) + f64::from(rect.hi[a])) / 2.0);
    rings.iter().flat_map(|ring| edges(ring)).any(passes_through) || contains(rings, center)
}

/// Counts the pairs of edges that cross, and stops once there are more than `enough`.
pub(crate) fn crossings<'a>(rings: impl IntoIterator<Item = &'a Loop>, enough: usize) -> usize {
    let mut all: Vec<_> = rings.into_iter().flat_map(|ring| edges(ring)).map(|(a, b)| (a.min(b), a.max(b))).collect();
    all.sort_unstable();
    let splits = |a, b, c, d| turn(a, b, c).signum() * turn(a, b, d).signum() < 0;
    let mut count = 0;
    for (i, &(a, b)) in all.iter().enumerate() {
        let alongside = all[i + 1..].iter().take_while(|(c, _)| c.x < b.x);
        count += alongside.filter(|&&(c, d)| splits(a, b, c, d) && splits(c, d, a, b)).count();
        if count > enough {
            break;
        }
    }
    count
}
