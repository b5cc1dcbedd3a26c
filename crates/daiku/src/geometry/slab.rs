//! A slab: a flat region given a thickness, split into convex parts. Rays, sweeps and colliders all read these parts.

use smallvec::SmallVec;

use super::trim::{self, lift};
use super::{Collider, boxes};
use crate::grid::{STEPS, metres};
use crate::math::{Axes, Bounds, Plane, Vec3, convex};
use crate::opening::Fill;
use crate::shape::loops::{self, Point, Rect};
use crate::shape::region::{self, Region};

/// How far outside a part, in metres, a ray still strikes it, so that none slips down the seam between two.
const SEAM: f64 = 1e-9;

#[derive(Debug)]
#[repr(C)] // What a ray reads comes first, to span few cache lines.
pub(crate) struct Slab {
    /// Its own space within the piece's: u and v along it, and w through it.
    pub axes: Axes,
    /// Where its two faces lie along w.
    pub depth: [f64; 2],
    /// What lies in front of any of these is trimmed off.
    pub planes: Box<[Plane]>,
    /// The facet that it lies in.
    pub facet: usize,
    /// What it fills a hole with, unless it is part of the body.
    pub pane: Option<Filling>,
    pub parts: SmallVec<[Convex; 4]>,
    rings: Vec<Point>,
    hulls: Vec<Vec3>,
    pub region: Region,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Filling {
    pub fill: Fill,
    /// The hole's place among the piece's openings, unless a tile edit made it.
    pub cut: Option<u16>,
}

/// A convex part of a slab.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Convex {
    rect: Rect,
    /// Its stretch of `rings`; empty if it is the whole of `rect`.
    ring: [u32; 2],
    /// Its stretch of `hulls`; empty if no plane trims it.
    hull: [u32; 2],
}

impl Convex {
    pub fn is_box(&self) -> bool {
        self.ring[0] == self.ring[1] && self.hull[0] == self.hull[1]
    }
}

impl Slab {
    pub fn new(axes: Axes, facet: usize, depth: [f64; 2], planes: &[Plane], region: Region) -> Self {
        let (parts, rings, hulls) = Default::default();
        let mut slab = Self { axes, depth, planes: planes.into(), facet, pane: None, parts, rings, hulls, region };
        match boxes::split(&slab.region) {
            Some(rects) => rects.iter().for_each(|rect| slab.add(&rect.corners())),
            None => {
                let parts = region::triangulate(&slab.region, |triangles| triangles.convex_parts());
                slab.parts.reserve_exact(parts.len());
                slab.rings.reserve_exact(parts.iter().map(Vec::len).sum());
                parts.iter().for_each(|ring| slab.add(ring));
            }
        }
        slab
    }

    fn add(&mut self, ring: &[Point]) {
        let (rect, area) = (Rect::around(ring), loops::double_area(ring));
        if area <= 0 {
            return;
        }
        let starts = (self.rings.len() as u32, self.hulls.len() as u32);
        if trim::is_trimmed(ring, self.depth, &self.planes) {
            for corner in trim::prism(ring, self.depth, &self.planes).into_iter().flat_map(|face| face.corners) {
                if !self.hulls[starts.1 as usize..].contains(&corner) {
                    self.hulls.push(corner);
                }
            }
            if self.hulls.len() as u32 == starts.1 {
                return;
            }
        }
        if area != 2 * rect.area() {
            self.rings.extend_from_slice(ring);
        }
        let (ring, hull) = ([starts.0, self.rings.len() as u32], [starts.1, self.hulls.len() as u32]);
        self.parts.push(Convex { rect, ring, hull });
    }

    #[inline]
    fn ring(&self, part: &Convex) -> &[Point] {
        &self.rings[part.ring[0] as usize..part.ring[1] as usize]
    }

    #[inline]
    fn hull(&self, part: &Convex) -> &[Vec3] {
        &self.hulls[part.hull[0] as usize..part.hull[1] as usize]
    }

    /// A box round a part, in the slab's space.
    #[inline]
    pub fn bounds(&self, part: &Convex) -> Bounds {
        let corner = |[u, v]: [i32; 2], w| Vec3::new(metres(u), metres(v), w);
        Bounds { lo: corner(part.rect.lo, self.depth[0]), hi: corner(part.rect.hi, self.depth[1]) }
    }

    /// The parts whose boxes meet one given in the slab's space.
    #[inline]
    pub fn parts_near(&self, near: Bounds) -> impl Iterator<Item = &Convex> {
        let parts = if near.lo.z <= self.depth[1] && self.depth[0] <= near.hi.z { &self.parts[..] } else { &[] };
        let steps = |p: Vec3| [(p.x * STEPS) as i32, (p.y * STEPS) as i32];
        let near = Rect { lo: steps(near.lo), hi: steps(near.hi) }.grown(2);
        parts.iter().filter(move |part| part.rect.overlaps(&near))
    }

    /// The point of a part that lies furthest along a direction.
    #[inline]
    pub fn furthest(&self, part: &Convex, dir: Vec3) -> Vec3 {
        if !self.hull(part).is_empty() {
            return convex::furthest(self.hull(part), dir);
        }
        let along = |p: &Point| f64::from(p.x) * dir.x + f64::from(p.y) * dir.y;
        let pick = |a: usize| if dir[a] > 0.0 { part.rect.hi[a] } else { part.rect.lo[a] };
        let corner = self.ring(part).iter().copied().reduce(|a, b| if along(&b) > along(&a) { b } else { a });
        lift(corner.unwrap_or_else(|| Point::new(pick(0), pick(1))), self.depth[usize::from(dir.z > 0.0)])
    }

    /// Whether a point on one of the slab's faces belongs to a part.
    #[inline]
    pub fn covers(&self, part: &Convex, point: Vec3) -> bool {
        let (u, v) = (point.x * STEPS, point.y * STEPS);
        let within = |a: usize, c: f64| f64::from(part.rect.lo[a]) <= c && c <= f64::from(part.rect.hi[a]);
        let inside = |(a, b): (Point, Point)| {
            f64::from(b.x - a.x) * (v - f64::from(a.y)) >= f64::from(b.y - a.y) * (u - f64::from(a.x))
        };
        within(0, u)
            && within(1, v)
            && self.planes.iter().all(|plane| plane.height(point) <= 0.0)
            && loops::edges(self.ring(part)).all(inside)
    }

    /// A part as a collider in the piece's space.
    pub fn collider(&self, part: &Convex, rotation: [f32; 4]) -> Collider {
        let place = |p: Vec3| self.axes.point(p).to_f32();
        if part.is_box() {
            let Bounds { lo, hi } = self.bounds(part);
            Collider::Box { center: place((lo + hi) * 0.5), half: ((hi - lo) * 0.5).to_f32(), rotation }
        } else if self.hull(part).is_empty() {
            let mut points = Vec::with_capacity(2 * self.ring(part).len());
            self.depth.iter().for_each(|&w| points.extend(self.ring(part).iter().map(|&p| place(lift(p, w)))));
            Collider::Hull(points)
        } else {
            Collider::Hull(self.hull(part).iter().map(|&p| place(p)).collect())
        }
    }

    /// The triangles of a part, in the piece's space.
    #[cfg(feature = "gltf")]
    pub fn triangles(&self, part: &Convex) -> Vec<[f32; 3]> {
        let corners = part.rect.corners();
        let faces =
            trim::prism(if self.ring(part).is_empty() { &corners } else { self.ring(part) }, self.depth, &self.planes);
        let fans = faces.iter().flat_map(|f| (2..f.corners.len()).flat_map(|i| [0, i - 1, i].map(|at| f.corners[at])));
        fans.map(|corner| self.axes.point(corner).to_f32()).collect()
    }

    /// Where a ray in the slab's space first strikes it, and the normal there. From inside, that is 0 and no normal.
    #[inline]
    pub fn ray(&self, from: Vec3, dir: Vec3, max: f64) -> Option<(f64, Vec3)> {
        // A ray that runs in the plane of a face skims it.
        if dir.z.abs() < 1e-12 && !(self.depth[0] + SEAM < from.z && from.z < self.depth[1] - SEAM) {
            return None;
        }
        let mut span = Span { enter: f64::NEG_INFINITY, leave: f64::INFINITY, normal: Vec3::ZERO };
        span.keep_between(Vec3::Z, self.depth, from.z, dir.z);
        self.planes.iter().for_each(|p| span.keep_behind(p.normal, p.height(from), p.normal.dot(dir)));
        if !span.counts(max) {
            return None;
        }
        let mut best: Option<Span> = None;
        let reach = Bounds::of([from + dir * span.enter.max(0.0), from + dir * span.leave.min(max)]);
        for part in self.parts_near(reach.grown(1e-6)) {
            let mut span = span;
            if self.ring(part).is_empty() {
                let Bounds { lo, hi } = self.bounds(part);
                span.keep_between(Vec3::X, [lo.x, hi.x], from.x, dir.x);
                span.keep_between(Vec3::Y, [lo.y, hi.y], from.y, dir.y);
            }
            for (a, b) in loops::edges(self.ring(part)) {
                let normal = trim::side_normal(a, b);
                span.keep_behind(normal, normal.dot(from - lift(a, 0.0)), normal.dot(dir));
            }
            if span.counts(max) && best.is_none_or(|best| span.enter < best.enter) {
                best = Some(span);
            }
        }
        best.map(|span| if span.enter < -SEAM { (0.0, Vec3::ZERO) } else { (span.enter.max(0.0), span.normal) })
    }
}

/// The stretch of a ray that lies inside a convex solid, and the normal where it enters.
#[derive(Clone, Copy)]
struct Span {
    enter: f64,
    leave: f64,
    normal: Vec3,
}

impl Span {
    /// Keeps what is behind a plane, given the ray's height over it and how fast that grows.
    #[inline]
    fn keep_behind(&mut self, normal: Vec3, height: f64, rate: f64) {
        if rate.abs() < 1e-12 {
            if height > SEAM {
                self.leave = f64::NEG_INFINITY;
            }
        } else if rate > 0.0 {
            self.leave = self.leave.min(-height / rate);
        } else if -height / rate > self.enter + SEAM {
            (self.enter, self.normal) = (-height / rate, normal);
        }
    }

    #[inline]
    fn keep_between(&mut self, axis: Vec3, [low, high]: [f64; 2], from: f64, rate: f64) {
        self.keep_behind(axis, from - high, rate);
        self.keep_behind(-axis, low - from, -rate);
    }

    /// Whether the ray strikes within its reach. One that starts on a surface and leaves it does not.
    #[inline]
    fn counts(&self, max: f64) -> bool {
        self.enter <= self.leave + SEAM && self.leave > SEAM && self.enter <= max
    }
}
