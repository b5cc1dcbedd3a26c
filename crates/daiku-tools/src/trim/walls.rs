//! Trim on walls. It is laid out in a wall's own u and v, and so runs round an arc.

use daiku::{Facing, FreeWall, Geometry, Piece, PieceId, Side, Site, Vec3, World};

use super::TrimKind;
use super::bars::Bars;
use crate::outlines::{self, Loops};
use crate::space::{Space, pieces_near, unturned};

/// How far trim keeps from a hole, in metres: the width of its frame.
const FRAME: f64 = 0.09;
/// Trim along an arc is cut into lengths of about this, in metres.
const CHORD: f64 = 0.35;
/// Walls that meet with a greater cosine than this run straight on, and have no corner.
const STRAIGHT: f64 = 0.9;
/// Ends nearer than this, in metres, meet.
const SAME: f64 = 0.002;
/// About how high a quoin is, and how far apart studs are, in metres.
const COURSE: f64 = 0.4;
const BAY: f64 = 1.5;
/// Beams and posts stop this far under the top of a wall, in metres, or they would come through a sloping roof.
const UNDER_EAVES: f64 = 0.08;
/// Walls longer than this, in metres, get no studs.
const LONGEST: f64 = 200.0;

pub(super) struct Wall<'w> {
    world: &'w World,
    id: PieceId,
    piece: &'w Piece,
    geometry: &'w Geometry,
    /// In its plot.
    line: FreeWall,
    thickness: f64,
    holes: Loops,
}

/// A wall of either kind as a free wall, running as its own u does.
fn line_of(space: &Space, piece: &Piece) -> Option<FreeWall> {
    let site = match piece.site {
        Site::Wall { cell, side } => {
            let start = space.corner(cell)
                + Vec3::from([0, 1, 2].map(|axis| side.direction()[axis].max(0.0) * space.cell[axis]));
            let run =
                if matches!(side, Side::NegX | Side::PosX) { Vec3::Z * space.cell.z } else { Vec3::X * space.cell.x };
            Piece::free_wall(start, start + run, space.cell.y).site
        }
        site => site,
    };
    if let Site::FreeWall(line) = site { Some(line) } else { None }
}

/// The walls that end at a point of a grid, each with the way that it leaves there.
fn ending_at(world: &World, space: &Space, point: Vec3) -> Vec<(PieceId, Vec3)> {
    let mut found = Vec::new();
    for (id, piece) in pieces_near(world, space.world(point), space.thickness).filter(|(_, it)| it.plot() == space.plot)
    {
        let Some(line) = line_of(space, piece) else { continue };
        for (u, end, sign) in [(0.0, line.start(), 1.0), (line.length(), line.end(), -1.0)] {
            found.extend(
                ((end - point).length() < SAME).then(|| (id, line.pose_at(u).transform_vector(Vec3::X * sign))),
            );
        }
    }
    found
}

/// The walls that end where a piece does, if that is a wall.
pub(super) fn meeting(world: &World, piece: &Piece) -> Vec<PieceId> {
    let space = Space::of(world, piece.plot());
    let ends = line_of(&space, piece).into_iter().flat_map(|line| [line.start(), line.end()]);
    ends.flat_map(|end| ending_at(world, &space, end)).map(|(id, _)| id).collect()
}

impl<'w> Wall<'w> {
    pub fn of(world: &'w World, id: PieceId, piece: &'w Piece, geometry: &'w Geometry) -> Option<Self> {
        let space = Space::of(world, piece.plot());
        let line = line_of(&space, piece)?;
        let holes =
            geometry.holes().into_iter().map(|ring| ring.into_iter().map(|point| point.map(f64::from)).collect());
        Some(Self { world, id, piece, geometry, line, thickness: space.thickness_of(piece), holes: holes.collect() })
    }

    pub fn add(&self, kind: TrimKind, bars: &mut Bars) {
        let length = self.line.length();
        match kind {
            TrimKind::Post | TrimKind::Quoins => self.add_corners(kind, bars),
            TrimKind::Studs if length < LONGEST => self.add_studs(bars),
            TrimKind::Beam if self.top(0.0).min(self.top(length)) > 0.5 => {
                let lowest = self.top(0.0).min(self.top(length));
                for span in self.solid(0, [0.0, length], [lowest - 0.3, f64::MAX]) {
                    self.run(span, |u| self.top(u) - UNDER_EAVES - 0.11, [0.12, 0.22], bars);
                }
            }
            TrimKind::Plinth if self.is_on_land() && self.top(0.0).min(self.top(length)) > 0.7 => {
                for span in self.solid(0, [0.0, length], [0.0, 0.45]) {
                    self.run(span, |_| 0.17, [0.14, 0.56], bars);
                }
            }
            TrimKind::Sill | TrimKind::Shutters => {
                self.holes.iter().for_each(|ring| self.add_to_window(kind, ring, bars))
            }
            _ => {}
        }
    }

    fn is_on_land(&self) -> bool {
        let plot = self.piece.plot().and_then(|plot| self.world.plot(plot));
        self.world.is_grounded(self.id) && !plot.is_some_and(|plot| plot.vehicle)
    }

    fn top(&self, u: f64) -> f64 {
        self.line.height() + (self.line.end_height() - self.line.height()) * u / self.line.length()
    }

    /// A point of it, and its normal there, in the piece's own space.
    fn at(&self, u: f64, v: f64) -> (Vec3, Vec3) {
        let (pose, own) = (self.line.pose_at(u), self.geometry.pose_in_plot());
        (own.inverse_transform_point(pose.position) + Vec3::Y * v, unturned(&own, pose.transform_vector(Vec3::Z)))
    }

    /// The stretches of a span, along u (0) or v (1), over which no hole comes near a band of the other.
    fn solid(&self, axis: usize, [start, end]: [f64; 2], band: [f64; 2]) -> Vec<[f64; 2]> {
        let boxes = self.holes.iter().map(|ring| outlines::bounds(std::slice::from_ref(ring)));
        let in_band = boxes.filter(|[low, high]| low[1 - axis] < band[1] && high[1 - axis] > band[0]);
        let mut gaps: Vec<[f64; 2]> = in_band.map(|[low, high]| [low[axis] - FRAME, high[axis] + FRAME]).collect();
        gaps.sort_by(|a, b| a[0].total_cmp(&b[0]));
        let mut reached = start;
        let mut spans = Vec::new();
        for [from, to] in gaps.into_iter().chain([[end; 2]]) {
            spans.extend((from.min(end) > reached + 0.05).then_some([reached, from.min(end)]));
            reached = reached.max(to);
        }
        spans
    }

    fn is_solid(&self, along: [f64; 2], up: [f64; 2]) -> bool {
        along[0] >= 0.0 && along[1] <= self.line.length() && self.solid(0, along, up) == [along]
    }

    /// A bar along it, which is so much thicker than the wall, and so high.
    fn run(&self, [from, to]: [f64; 2], v: impl Fn(f64) -> f64, [proud, height]: [f64; 2], bars: &mut Bars) {
        let count = if self.line.bulge() == 0.0 { 1.0 } else { ((to - from) / CHORD).ceil().min(400.0) };
        // Those of walls that cross at a corner differ a little, so that they do not flicker.
        let height =
            height + 0.004 * (self.line.end() - self.line.start()).normalized().map_or(0.0, |way| way.x * way.x);
        for index in 0..count as u32 {
            let overlap = if count > 1.0 { 0.04 } else { 0.0 };
            let ends = [-overlap, 1.0 + overlap].map(|share| from + (to - from) * (f64::from(index) + share) / count);
            let (_, normal) = self.at(ends[0].midpoint(ends[1]), 0.0);
            bars.add(
                ends.map(|u| self.at(u, v(u)).0),
                normal,
                [self.thickness + proud, height + 0.002 * f64::from(index % 2)],
            );
        }
    }

    /// The oldest wall at a corner has its post. Each has its own half of the quoins.
    fn add_corners(&self, kind: TrimKind, bars: &mut Bars) {
        let space = Space::of(self.world, self.piece.plot());
        for (u, end, inward) in [(0.0, self.line.start(), 1.0), (self.line.length(), self.line.end(), -1.0)] {
            let ways = ending_at(self.world, &space, end);
            let runs_on = |&(_, way): &(PieceId, Vec3)| ways.iter().any(|(_, other)| other.dot(way) < -STRAIGHT);
            if ways.iter().any(runs_on) || (kind == TrimKind::Quoins && self.line.length() < 1.5) {
                continue;
            }
            let is_oldest = ways.iter().all(|&(other, _)| other >= self.id);
            let (foot, normal) = self.at(u, 0.0);
            let along = Vec3::Y.cross(normal) * inward;
            // Quoins show on the outside of a corner alone, and on both sides of an end.
            let turn = ways.iter().find(|(other, _)| *other != self.id);
            let inside = turn.map(|(_, way)| way.dot(self.line.pose_at(u).transform_vector(Vec3::Z)).signum());
            for [low, high] in self.solid(1, [0.0, self.top(u)], [u - 0.3, u + 0.3]) {
                if kind == TrimKind::Post {
                    let size = [self.thickness + 0.17; 2];
                    if is_oldest {
                        bars.add([low, high].map(|v| foot + Vec3::Y * (v - UNDER_EAVES)), normal, size);
                    }
                    continue;
                }
                let courses = ((high - low) / COURSE).round().clamp(1.0, 200.0);
                let course = (high - low) / courses;
                for index in 0..courses as u32 {
                    let is_long = (index % 2 == 0) == is_oldest;
                    let (length, proud) = if is_long { (0.56, 0.1) } else { (0.3, 0.094) };
                    let middle = foot + Vec3::Y * (low + course * (f64::from(index) + 0.5));
                    let sunk = inside.map_or(0.0, |side| side * (proud + self.thickness) / 2.0);
                    let ends = [-(self.thickness + proud) / 2.0, length]
                        .map(|way| middle + along * way - normal * (sunk / 2.0));
                    bars.add(ends, normal, [self.thickness + proud - sunk.abs(), course - proud / 4.0]);
                }
            }
        }
    }

    fn add_studs(&self, bars: &mut Bars) {
        let length = self.line.length();
        let bays = (length / BAY).round().max(1.0);
        let place = |index: u32| length * f64::from(index) / bays;
        let size = [self.thickness + 0.07, 0.16];
        for u in (1..=bays as u32).map(place).filter(|&u| u < length - SAME || self.line.bulge() != 0.0) {
            for span in
                self.solid(1, [0.0, self.top(u)], [u - 0.1, u + 0.1]).into_iter().filter(|[low, high]| high - low > 0.3)
            {
                bars.add(span.map(|v| self.at(u, v).0), self.at(u, 0.0).1, size);
            }
        }
        let rail = 0.85;
        for span in self
            .solid(0, [0.0, length], [rail - 0.08, rail + 0.08])
            .into_iter()
            .filter(|_| self.top(0.0).min(self.top(length)) > 1.5)
        {
            self.run(span, |_| rail, [0.06, 0.14], bars);
        }
        for [foot, head] in [[0, 1], [bays as u32, bays as u32 - 1]].map(|ends| ends.map(place)) {
            let top = self.top(head) - 0.2;
            if bays > 1.0
                && self.line.bulge() == 0.0
                && top > 1.5
                && self.is_solid([foot.min(head), foot.max(head)], [rail, top])
            {
                bars.add(
                    [self.at(foot, rail).0, self.at(head, top).0],
                    self.at(foot, 0.0).1,
                    [self.thickness + 0.05, 0.14],
                );
            }
        }
    }

    fn add_to_window(&self, kind: TrimKind, ring: &Vec<[f64; 2]>, bars: &mut Bars) {
        let ring = std::slice::from_ref(ring);
        let [low, high] = outlines::bounds(ring);
        let [width, height] = [high[0] - low[0], high[1] - low[1]];
        let along = |axis: usize, at: f64| {
            let lying = outlines::edges(ring).filter(|(a, b)| a[1 - axis] == at && b[1 - axis] == at);
            lying.map(|(a, b)| (a[axis] - b[axis]).abs()).sum::<f64>()
        };
        // A doorway has neither, and nor has a notch in the top.
        if low[1] < 0.35 || along(0, low[1]) < 0.9 * width || high[1] > self.top(low[0]) - 0.05 {
            return;
        }
        if kind == TrimKind::Sill {
            let span = [(low[0] - 0.17).max(0.0), (high[0] + 0.17).min(self.line.length())];
            return self.run(span, |_| low[1] - 0.05, [0.26, 0.11], bars);
        }
        let (leaf, rise) = ((width / 2.0).min(0.5), along(1, low[0]));
        let sides = [[low[0] - 0.12 - leaf, low[0] - 0.12], [high[0] + 0.12, high[0] + 0.12 + leaf]];
        let has_room = |&[from, to]: &[f64; 2]| {
            from > 0.3 && to < self.line.length() - 0.3 && self.is_solid([from - 0.02, to + 0.02], [low[1], high[1]])
        };
        if rise < 0.9 * height || width > 2.0 || self.line.bulge() != 0.0 || !sides.iter().all(has_room) {
            return;
        }
        // They hang on its front. A wall that looks along x has its own z the other way.
        let is_reversed = matches!(self.piece.site, Site::Wall { side: Side::NegX | Side::PosX, .. });
        let out = if (self.piece.facing == Facing::Negative) != is_reversed { -1.0 } else { 1.0 };
        let point = |u: f64, v: f64, off: f64| self.at(u, v).0 + Vec3::Z * (out * (self.thickness / 2.0 + off));
        for [from, to] in sides {
            for u in [0.17, 0.5, 0.83].map(|share| from + (to - from) * share) {
                bars.add([low[1], high[1]].map(|v| point(u, v, 0.06)), Vec3::Z, [0.04, leaf / 3.0 - 0.012]);
            }
            for v in [0.2, 0.8].map(|share| low[1] + height * share) {
                bars.add([from, to].map(|u| point(u, v, 0.09)), Vec3::Z, [0.025, 0.08]);
            }
        }
    }
}
