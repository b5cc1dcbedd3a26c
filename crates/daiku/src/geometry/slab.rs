//! A slab: a flat region given a thickness, split into convex parts. Rays, sweeps and colliders all read these parts.

use smallvec::SmallVec;

use super::trim::{self, lift};
use super::{Collider, boxes};
use crate::grid::STEPS;
use crate::math::{Axes, Bounds, Plane, Vec3, convex};
use crate::opening::Fill;
use crate::persistent::Shared;
use crate::shape::loops::{self, Loop, Point, Rect};
use crate::shape::region::{self, Region};

/// How far outside a part, in metres, a ray still strikes it, so that none slips down the seam between two.
const SEAM: f64 = 1e-9;
/// A ray that nears a plane more slowly than this, in metres a metre, runs along it. Dividing by less gives noise.
const PARALLEL: f64 = 1e-12;
/// How far round a ray, in metres, parts are looked for. It must be well over [`SEAM`].
const SEARCH_MARGIN: f64 = 1e-6;
/// A step of fixed point. Multiplying by it is quicker than dividing, and is out by far less than [`SEAM`].
const STEP: f64 = 1.0 / STEPS;

#[derive(Debug)]
#[repr(C)] // What a ray reads comes first, to span few cache lines.
pub(crate) struct Slab {
    /// Its own space within the piece's: u and v along it, and w through it.
    pub axes: Axes,
    /// Where its two faces lie along w.
    pub depth: [f64; 2],
    /// A rectangle round all its parts.
    extent: Rect,
    /// What lies in front of any of these is trimmed off.
    pub planes: Box<[Plane]>,
    /// The facet that it lies in.
    pub facet: usize,
    /// What it fills a hole with, unless it is part of the body.
    pub pane: Option<Filling>,
    parts: SmallVec<[Convex; 4]>,
    /// Where its outline comes from, if it is part of the body.
    pub source: Source,
    /// It has none while all its parts are boxes.
    detail: Option<Shared<Detail>>,
    /// What its holes leave of it, if that took a boolean. Its mesh and its frames would each need the same one.
    pub region: Option<Box<[Vec<Loop>]>>,
}

/// The corners of the parts that are not boxes.
#[derive(Clone, Debug, Default)]
struct Detail {
    /// The small parts between a hole and its box, with that box, so that most queries can pass them by.
    collars: Vec<(Rect, Vec<Convex>)>,
    rings: Vec<Point>,
    hulls: Vec<Vec3>,
}

static NO_DETAIL: Detail = Detail { collars: Vec::new(), rings: Vec::new(), hulls: Vec::new() };

#[derive(Clone, Copy, Debug)]
pub(crate) enum Source {
    /// Its facet, with the piece's joints.
    Blank,
    /// This shard of the piece's portion.
    Shard(u16),
    /// Its facet as it would be alone, since the neighbours would leave the piece with nothing.
    Bare,
    /// What lies under a floor whose joints give it another outline than its own.
    Footing,
    /// This sector of a curved wall or a free roof.
    Sector(u16),
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Filling {
    pub fill: Fill,
    /// The hole's index among the piece's openings, unless a tile edit made it.
    pub cut: Option<u16>,
    /// Which of the piece's panes it is part of.
    pub leaf: u16,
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
    /// A slab with nothing in it yet.
    #[inline]
    pub fn new(axes: Axes, facet: usize, depth: [f64; 2], planes: &[Plane]) -> Self {
        Self {
            axes,
            depth,
            extent: Rect::around(&[]),
            planes: planes.into(),
            facet,
            pane: None,
            source: Source::Blank,
            parts: SmallVec::new(),
            detail: None,
            region: None,
        }
    }

    /// A slab that is one convex solid: a box, less what lies in front of some planes, which leave these corners.
    pub fn of_convex(axes: Axes, rect: Rect, depth: [f64; 2], planes: &[Plane], corners: Vec<Vec3>) -> Self {
        let mut slab = Self::new(axes, 0, depth, planes);
        if !planes.is_empty() {
            slab.detail_mut().hulls = corners;
        }
        slab.add(Convex { rect, ring: [0; 2], hull: [0, slab.detail().hulls.len() as u32] });
        slab
    }

    #[inline]
    fn detail(&self) -> &Detail {
        self.detail.as_deref().unwrap_or(&NO_DETAIL)
    }

    #[inline]
    fn detail_mut(&mut self) -> &mut Detail {
        Shared::make_mut(self.detail.get_or_insert_default())
    }

    #[inline]
    fn add(&mut self, part: Convex) {
        self.extent = self.extent.union(&part.rect);
        self.parts.push(part);
    }

    /// Adds any region.
    pub fn add_region(&mut self, region: &Region) {
        if let Some(square) = boxes::Square::new(region) {
            return self.add_rects(&square.rects);
        }
        for ring in region::triangulate(region, |triangles| triangles.convex_parts()) {
            if let Some(part) = self.convex(&ring) {
                self.add(part);
            }
        }
    }

    pub fn add_rects(&mut self, rects: &[Rect]) {
        self.parts.reserve_exact(rects.len());
        for &rect in rects {
            let whole = Some(Convex { rect, ring: [0; 2], hull: [0; 2] });
            if let Some(part) = if self.planes.is_empty() { whole } else { self.convex(&rect.corners()) } {
                self.add(part);
            }
        }
    }

    /// Fills the box round a convex hole whose origin is at `at`: a triangle from each edge to the corner that it faces.
    pub fn add_collar(&mut self, hole: &[Point], at: [i32; 2], rect: Rect) {
        let mut parts = Vec::with_capacity(hole.len());
        self.detail_mut().rings.reserve(3 * hole.len());
        for (a, b) in loops::edges(hole) {
            let corner = Point::new(
                if b.y > a.y { rect.hi[0] } else { rect.lo[0] },
                if b.x > a.x { rect.lo[1] } else { rect.hi[1] },
            );
            let (a, b) = (Point::new(a.x + at[0], a.y + at[1]), Point::new(b.x + at[0], b.y + at[1]));
            if !self.planes.is_empty() {
                parts.extend(self.convex(&[b, a, corner]));
            } else if loops::turn(b, a, corner) > 0 {
                let rings = &mut self.detail_mut().rings;
                let first = rings.len() as u32;
                rings.extend([b, a, corner]);
                parts.push(Convex { rect: Rect::around(&[b, a, corner]), ring: [first, first + 3], hull: [0; 2] });
            }
        }
        self.extent = self.extent.union(&rect);
        self.detail_mut().collars.push((rect, parts));
    }

    /// Takes the collars of a slab that has the same holes, and says whether it could. It must have only boxes so far.
    #[inline]
    pub fn share_collars(&mut self, other: &Self) -> bool {
        let collars = &other.detail().collars;
        let are_same = !collars.is_empty() && self.planes.is_empty() && other.planes.is_empty();
        if are_same {
            self.extent = collars.iter().fold(self.extent, |extent, (rect, _)| extent.union(rect));
            self.detail.clone_from(&other.detail);
        }
        are_same
    }

    /// Keeps the points of a convex loop, and gives its part, unless nothing of it remains.
    #[inline]
    fn convex(&mut self, ring: &[Point]) -> Option<Convex> {
        let rect = Rect::around(ring);
        let area = loops::double_area(ring);
        if area <= 0 {
            return None;
        }
        let mut part = Convex { rect, ring: [0; 2], hull: [0; 2] };
        if trim::is_trimmed(ring, self.depth, &self.planes) {
            let faces = trim::prism(ring, self.depth, &self.planes);
            let hulls = &mut self.detail_mut().hulls;
            let first = hulls.len();
            for corner in faces.into_iter().flat_map(|face| face.corners) {
                if !hulls[first..].contains(&corner) {
                    hulls.push(corner);
                }
            }
            hulls.get(first)?;
            part.hull = [first, hulls.len()].map(|at| at as u32);
        }
        if area != 2 * rect.area() {
            let rings = &mut self.detail_mut().rings;
            part.ring = [rings.len(), rings.len() + ring.len()].map(|at| at as u32);
            rings.extend_from_slice(ring);
        }
        Some(part)
    }

    pub fn parts(&self) -> impl Iterator<Item = &Convex> {
        self.runs_of_parts(|_| true).flatten()
    }

    /// Its parts, in a few slices, but for those round the holes whose boxes are not wanted.
    #[inline]
    pub fn runs_of_parts(&self, is_wanted: impl Fn(&Rect) -> bool) -> impl Iterator<Item = &[Convex]> {
        let collars = self.detail().collars.iter().filter(move |(rect, _)| is_wanted(rect));
        std::iter::once(&self.parts[..]).chain(collars.map(|(_, parts)| &parts[..]))
    }

    #[inline]
    pub fn is_empty(&self) -> bool {
        self.parts.is_empty() && self.parts().next().is_none()
    }

    #[inline]
    fn ring(&self, part: &Convex) -> &[Point] {
        &self.detail().rings[part.ring[0] as usize..part.ring[1] as usize]
    }

    #[inline]
    fn hull(&self, part: &Convex) -> &[Vec3] {
        &self.detail().hulls[part.hull[0] as usize..part.hull[1] as usize]
    }

    /// A box round a part, in the slab's space.
    #[inline]
    pub fn bounds(&self, part: &Convex) -> Bounds {
        self.bounds_of(&part.rect)
    }

    #[inline]
    fn bounds_of(&self, rect: &Rect) -> Bounds {
        let corner = |[u, v]: [i32; 2], w| Vec3::new(f64::from(u) * STEP, f64::from(v) * STEP, w);
        Bounds { lo: corner(rect.lo, self.depth[0]), hi: corner(rect.hi, self.depth[1]) }
    }

    /// Whether [`each_near`](Self::each_near) may find anything in a box.
    #[inline]
    pub fn may_meet(&self, near: &Bounds) -> bool {
        self.bounds_of(&self.extent).grown(4.0 * STEP).meets(near)
    }

    /// Visits the parts whose boxes meet one given in the slab's space.
    #[inline]
    pub fn each_near<'a>(&'a self, near: Bounds, mut visit: impl FnMut(&'a Convex)) {
        if near.lo.z > self.depth[1] || near.hi.z < self.depth[0] {
            return;
        }
        let steps = |p: Vec3| [(p.x * STEPS) as i32, (p.y * STEPS) as i32];
        let near = Rect { lo: steps(near.lo), hi: steps(near.hi) }.grown(2);
        if !self.extent.overlaps(&near) {
            return;
        }
        for parts in self.runs_of_parts(|rect| rect.overlaps(&near)) {
            parts.iter().filter(|part| part.rect.overlaps(&near)).for_each(&mut visit);
        }
    }

    /// The point of a part that lies furthest along a direction.
    #[inline]
    pub fn furthest(&self, part: &Convex, dir: Vec3) -> Vec3 {
        if !self.hull(part).is_empty() {
            return convex::furthest(self.hull(part), dir);
        }
        let pick = |a: usize| if dir[a] > 0.0 { part.rect.hi[a] } else { part.rect.lo[a] };
        let mut corner = Point::new(pick(0), pick(1));
        let mut most = f64::NEG_INFINITY;
        for &point in self.ring(part) {
            let along = f64::from(point.x) * dir.x + f64::from(point.y) * dir.y;
            if along > most {
                corner = point;
                most = along;
            }
        }
        Vec3::new(f64::from(corner.x) * STEP, f64::from(corner.y) * STEP, self.depth[usize::from(dir.z > 0.0)])
    }

    /// Whether a point on one of the slab's faces belongs to a part.
    #[inline]
    pub fn covers(&self, part: &Convex, point: Vec3) -> bool {
        let (u, v) = (point.x * STEPS, point.y * STEPS);
        let within = |a: usize, c: f64| f64::from(part.rect.lo[a]) <= c && c <= f64::from(part.rect.hi[a]);
        (within(0, u) & within(1, v)) && self.holds(part, point)
    }

    /// Whether a point in a part's box belongs to the part.
    #[inline]
    pub fn holds(&self, part: &Convex, point: Vec3) -> bool {
        let (u, v) = (point.x * STEPS, point.y * STEPS);
        let inside = |(a, b): (Point, Point)| {
            f64::from(b.x - a.x) * (v - f64::from(a.y)) >= f64::from(b.y - a.y) * (u - f64::from(a.x))
        };
        self.planes.iter().all(|plane| plane.height(point) <= 0.0) && loops::edges(self.ring(part)).all(inside)
    }

    /// The corners of a part, in the slab's space.
    pub fn corners(&self, part: &Convex) -> Vec<Vec3> {
        if !self.hull(part).is_empty() {
            return self.hull(part).to_vec();
        }
        let corners = part.rect.corners();
        let ring = if self.ring(part).is_empty() { &corners } else { self.ring(part) };
        self.depth.iter().flat_map(|&w| ring.iter().map(move |&point| lift(point, w))).collect()
    }

    /// A part as a collider in the piece's space.
    #[inline]
    pub fn collider(&self, part: &Convex, rotation: [f32; 4]) -> Collider {
        let in_piece = |p: Vec3| self.axes.point(p).to_f32();
        if part.is_box() {
            let Bounds { lo, hi } = self.bounds(part);
            Collider::Box { center: in_piece((lo + hi) * 0.5), half: ((hi - lo) * 0.5).to_f32(), rotation }
        } else if self.hull(part).is_empty() {
            let mut points = Vec::with_capacity(2 * self.ring(part).len());
            for w in self.depth {
                points.extend(self.ring(part).iter().map(|&p| in_piece(lift(p, w))));
            }
            Collider::Hull(points)
        } else {
            Collider::Hull(self.hull(part).iter().map(|&p| in_piece(p)).collect())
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
        if dir.z.abs() >= PARALLEL {
            let first = usize::from(dir.z < 0.0);
            let enter = (self.depth[first] - from.z) / dir.z;
            let leave = (self.depth[1 - first] - from.z) / dir.z;
            if enter > max || leave <= SEAM {
                return None;
            }
            let (point, beyond) = (from + dir * enter, from + dir * leave);
            let passed = Bounds { lo: point.min(beyond), hi: point.max(beyond) }.grown(SEARCH_MARGIN);
            if !self.bounds_of(&self.extent).meets(&passed) {
                return None;
            }
            // Most rays strike the face that they come to first, and nothing can be nearer than that.
            if enter > SEAM && self.parts.iter().any(|part| self.covers(part, point)) {
                return Some((enter, Vec3::new(0.0, 0.0, if dir.z < 0.0 { 1.0 } else { -1.0 })));
            }
        }
        self.ray_through_parts(from, dir, max)
    }

    pub fn ray_through_parts(&self, from: Vec3, dir: Vec3, max: f64) -> Option<(f64, Vec3)> {
        // A ray that runs in the plane of a face skims it.
        if dir.z.abs() < PARALLEL && !(self.depth[0] + SEAM < from.z && from.z < self.depth[1] - SEAM) {
            return None;
        }
        let mut span = Span { enter: f64::NEG_INFINITY, leave: f64::INFINITY, normal: Vec3::ZERO };
        span.keep_between(Vec3::Z, self.depth, from.z, dir.z);
        for plane in &self.planes {
            span.keep_behind(plane.normal, plane.height(from), plane.normal.dot(dir));
        }
        if !span.counts(max) {
            return None;
        }
        let mut best: Option<Span> = None;
        let reach = Bounds::of([from + dir * span.enter.max(0.0), from + dir * span.leave.min(max)]);
        self.each_near(reach.grown(SEARCH_MARGIN), |part| {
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
        });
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
        if rate.abs() < PARALLEL {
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
