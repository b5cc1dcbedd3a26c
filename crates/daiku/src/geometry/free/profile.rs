//! Free walls that are curved, or whose tops slope.
//!
//! A curved wall is a flat one that has been bent. Its outline and its holes are kept unrolled, with u measured along
//! its middle line. It is made of flat segments that touch the arc at their middles. The first and last are half as
//! long as the rest, so it leaves each end in the arc's own direction.
//!
//! ```text
//!             knot ______ knot
//!               /          \          segment i lies between knots i and i + 1
//!        knot  |            |  knot
//!        start '            '  end
//! ```

use std::ops::Range;

use super::{Block, Face, Sector};
use crate::geometry::shard::Shard;
use crate::grid::{Grid, STEPS, fixed, metres};
use crate::math::{Axes, Curve, Vec3};
use crate::piece::FreeWall;
use crate::shape::loops::{Point, Rect};

/// The distance between a wall's ends is kept in this many parts of a metre.
const CHORD_PARTS: f64 = 1e9;
/// How far a segment's corner may stand off the true curve, in metres.
const OFF_CURVE: f64 = 0.003;
/// Colliders are cut square to each segment, and the mesh square to the curve. This is how far apart that may put the
/// side of a hole, in metres.
const OFF_SQUARE: f64 = 0.003;
/// To keep to that, a thick wall's segments need not turn by less than this, in radians.
const LEAST_TURN: f64 = 0.02;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Profile {
    chord: i64,
    bulge: i32,
    /// Unrolled, in fixed point, as are the rest.
    pub length: i32,
    pub heights: [i32; 2],
    pub half: i32,
}

impl Profile {
    pub fn of(wall: &FreeWall, grid: &Grid) -> Self {
        Self {
            chord: ((wall.end() - wall.start()).length() * CHORD_PARTS).round() as i64,
            bulge: wall.bulge,
            length: wall.size()[0],
            heights: wall.heights(),
            half: wall.half_steps(grid),
        }
    }

    pub fn is_curved(&self) -> bool {
        self.bulge != 0
    }

    pub fn bend(&self) -> Option<Bend> {
        self.is_curved().then(|| Bend::new(*self))
    }

    /// Unrolled.
    pub fn face(&self) -> Face {
        let [start, end] = self.heights;
        let mut ring =
            [[0, 0], [self.length, 0], [self.length, end], [0, start]].map(|[u, v]| Point::new(u, v)).to_vec();
        ring.dedup();
        Face::new(Axes::IDENTITY, vec![vec![ring]])
    }

    /// What it would fill if it were straight, and stood alone.
    pub fn whole(&self) -> Shard {
        self.between([0, self.length])
    }

    fn between(&self, [first, last]: [i32; 2]) -> Shard {
        let [start, end] = self.heights;
        let mut shard = Shard::through(Rect { lo: [first, 0], hi: [last, start.max(end)] }, self.half);
        let upward = Vec3::new((start - end).into(), self.length.into(), 0.0).normalized();
        if let Some(upward) = upward.filter(|_| start != end) {
            shard.trim(Vec3::Y * metres(start), upward);
        }
        shard
    }

    fn top_at(&self, u: i32) -> f64 {
        let [start, end] = self.heights.map(metres);
        start + (end - start) * f64::from(u) / f64::from(self.length)
    }

    pub fn blocks(&self) -> Vec<Block> {
        let half = metres(self.half);
        let Some(bend) = self.bend() else {
            let corners = [0, self.length].map(|u| [0.0, self.top_at(u)].map(|v| Vec3::new(metres(u), v, 0.0)));
            return vec![Block::swept(Axes::IDENTITY, corners.concat(), Vec3::Z * half)];
        };
        let block = |segment: usize| {
            let axes = bend.axes(segment);
            let mut corners = Vec::with_capacity(8);
            for knot in &bend.knots[segment..=segment + 1] {
                for v in [0.0, self.top_at(knot.u)] {
                    corners.extend([-half, half].map(|w| axes.local(knot.point(v, w))));
                }
            }
            Block { axes, corners }
        };
        bend.segments().map(block).collect()
    }
}

/// How a curved wall is bent.
#[derive(Clone, Debug)]
pub(crate) struct Bend {
    profile: Profile,
    pub curve: Curve,
    /// Its start, each seam between two segments, and its end.
    pub knots: Vec<Knot>,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Knot {
    pub u: i32,
    /// On the foot of the wall, in the middle of its thickness.
    middle: Vec3,
    /// How far to go from there, to be a metre further through the segments on both sides.
    through: Vec3,
}

impl Knot {
    fn point(&self, v: f64, w: f64) -> Vec3 {
        self.middle + self.through * w + Vec3::Y * v
    }
}

impl Bend {
    fn new(profile: Profile) -> Self {
        let curve = Curve::new(profile.chord as f64 / CHORD_PARTS, metres(profile.bulge));
        let half = metres(profile.half);
        let radius = 1.0 / curve.curvature.abs();
        let most_turn =
            (8.0 * OFF_CURVE / (radius + half)).sqrt().min((2.0 * OFF_SQUARE / half).clamp(LEAST_TURN, 0.2));
        // Knots must stay some steps apart, however small the wall.
        let seams = (curve.length / radius / most_turn).ceil().clamp(1.0, f64::from(profile.length / 4).max(1.0));
        let stride = curve.length / seams;
        let secant = 1.0 / libm::cos(stride / radius / 2.0);

        let (start, end) = (curve.at(0.0), curve.at(curve.length));
        let mut knots = vec![Knot { u: 0, middle: start.origin, through: start.w }];
        knots.extend((0..seams as u32).map(|seam| {
            let u = (f64::from(seam) + 0.5) * stride;
            let Axes { origin, w, .. } = curve.at(u);
            Knot { u: fixed(u), middle: origin + w * ((secant - 1.0) / curve.curvature), through: w * secant }
        }));
        let rounded_up = end.point(Vec3::X * (metres(profile.length) - curve.length));
        knots.push(Knot { u: profile.length, middle: rounded_up, through: end.w });
        Self { profile, curve, knots }
    }

    pub fn segments(&self) -> Range<usize> {
        0..self.knots.len() - 1
    }

    /// The segment that a u lies in, in metres. A knot belongs to the one that it starts.
    pub fn segment_at(&self, u: f64) -> usize {
        self.knots[1..self.knots.len() - 1].partition_point(|knot| metres(knot.u) <= u)
    }

    /// A segment's space, in which it has the u of the unrolled wall.
    pub fn axes(&self, segment: usize) -> Axes {
        let u = self.curve.length * segment as f64 / (self.knots.len() - 2) as f64;
        let tangent = self.curve.at(u);
        Axes { origin: tangent.point(-Vec3::X * u), ..tangent }
    }

    /// A segment's space, and what it fills there.
    pub fn whole(&self, segment: usize) -> (Axes, Shard) {
        let axes = self.axes(segment);
        let half = metres(self.profile.half);
        let ends = [(segment, -1.0), (segment + 1, 1.0)].map(|(index, outward)| {
            let knot = &self.knots[index];
            let is_seam = index > 0 && index < self.knots.len() - 1;
            let (middle, through) = (axes.local(knot.middle), axes.local_vector(knot.through));
            let furthest = middle.x * STEPS + outward * (through.x.abs() * half * STEPS + 2.0);
            let seam = Vec3::Y.cross(through).normalized().filter(|_| is_seam).map(|onward| (middle, onward * outward));
            (if is_seam { furthest as i32 } else { knot.u }, seam)
        });
        let mut shard = self.profile.between(ends.map(|(u, _)| u));
        for (point, normal) in ends.into_iter().filter_map(|(_, seam)| seam) {
            shard.trim(point, normal);
        }
        (axes, Shard { segment: segment as u16, ..shard })
    }

    pub fn sectors(&self) -> Vec<Sector> {
        let sector =
            |(axes, shard): (Axes, Shard)| Sector { face: 0, axes, rect: shard.rect, planes: shard.trims().collect() };
        self.segments().map(|segment| sector(self.whole(segment))).collect()
    }

    /// Where a point of the unrolled wall goes.
    pub fn place(&self, point: Vec3) -> Vec3 {
        let segment = self.segment_at(point.x);
        let [first, last] = [&self.knots[segment], &self.knots[segment + 1]];
        let share = (point.x - metres(first.u)) / metres(last.u - first.u);
        first.point(point.y, point.z) * (1.0 - share) + last.point(point.y, point.z) * share
    }
}
