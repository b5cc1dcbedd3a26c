//! The weighted straight skeleton of a polygon, by running its wavefront.
//!
//! Each edge moves inward at its own speed, and stays parallel to itself. The wavefront is moved on to the next time at
//! which an edge shrinks to nothing, or a reflex corner strikes an edge. Squares and L shapes have many such events at
//! one time and place, so none is handled as a case of its own. The whole wavefront is tidied instead:
//!
//! 1. corners that have met become one;
//! 2. an edge is split at each corner that lies on it;
//! 3. edges of no length go, and so do pairs that run both ways between two corners, which are ridges;
//! 4. at each corner, each edge that arrives is joined to the next that leaves.
//!
//! Points are `Vec3`s whose z is the time.

use crate::math::{Vec3, hull};

/// Corners this near, in metres, have met. Only a feature of about this size can go wrong, so on failure the next is
/// tried.
const TOLERANCES: [f64; 4] = [1e-8, 1e-6, 1e-10, 2e-5];
/// The sine of the angle under which two edges are in line.
const IN_LINE: f64 = 0.02;
/// Things that close more slowly than this never meet.
const STILL: f64 = 1e-12;

/// The line of an edge. The inside of the polygon is on its left.
#[derive(Clone, Copy, Debug)]
pub(super) struct Line {
    pub start: Vec3,
    pub direction: Vec3,
    pub speed: f64,
}

impl Line {
    pub fn inward(&self) -> Vec3 {
        Vec3::Z.cross(self.direction)
    }
}

pub(super) struct Skeleton {
    /// Those that were given, and then any that were put between two in line which differ in speed.
    pub lines: Vec<Line>,
    /// What each stretch of a line passed over, with that line's number.
    pub swept: Vec<(usize, [Vec3; 4])>,
}

/// A stretch of the wavefront.
#[derive(Clone, Copy)]
struct Front {
    line: usize,
    ends: [Vec3; 2],
    /// The lines before and after it.
    neighbours: [usize; 2],
    /// Where its ends were when those last changed.
    since: [Vec3; 2],
}

/// Runs a loop of edges, by their numbers, until it has closed up or the time is over. Each ends where the next starts.
pub(super) fn sweep(lines: &[Line], order: &[usize], until: f64) -> Option<Skeleton> {
    let ring: Vec<Vec3> = order.iter().map(|&line| lines[line].start).collect();
    TOLERANCES.into_iter().find_map(|tolerance| {
        let mut wavefront = Wavefront { lines: lines.to_vec(), fronts: Vec::new(), swept: Vec::new(), tolerance };
        let stretch = |(&line, (a, b)): (&usize, (Vec3, Vec3))| Front {
            line,
            ends: [a, b],
            neighbours: [line; 2],
            since: [a, b],
        };
        let fronts = order.iter().zip(hull::edges(&ring)).map(stretch).collect();
        wavefront.link(fronts, &(0..order.len()).map(|i| (i + 1) % order.len()).collect::<Vec<_>>());
        wavefront.run(until)?;
        let swept_area: f64 = wavefront.swept.iter().map(|(_, corners)| hull::area(corners).abs()).sum();
        let is_whole = until.is_finite() || (swept_area - hull::area(&ring)).abs() <= 1e-4 * hull::perimeter(&ring);
        is_whole.then_some(Skeleton { lines: wavefront.lines, swept: wavefront.swept })
    })
}

struct Wavefront {
    lines: Vec<Line>,
    fronts: Vec<Front>,
    swept: Vec<(usize, [Vec3; 4])>,
    tolerance: f64,
}

/// A stretch between two corners, by their numbers; and the front that it is all of, unless it is a part.
#[derive(Clone, Copy)]
struct Arc {
    corners: [usize; 2],
    line: usize,
    whole_of: Option<usize>,
}

impl Wavefront {
    fn run(&mut self, until: f64) -> Option<()> {
        for _ in 0..8 * self.fronts.len() + 16 {
            let Some(now) = self.fronts.first().map(|front| front.ends[0].z) else { return Some(()) };
            let velocities: Vec<[Vec3; 2]> =
                self.fronts.iter().map(|front| self.velocities(front)).collect::<Option<_>>()?;
            let next_event = self.next_event(&velocities);
            let time = Some(next_event.min(until - now)).filter(|time| time.is_finite())?;
            for (front, velocities) in self.fronts.iter_mut().zip(velocities) {
                front.ends = [0, 1].map(|end| front.ends[end] + velocities[end] * time);
            }
            if time < next_event {
                std::mem::take(&mut self.fronts).iter().for_each(|front| self.record(front));
                return Some(());
            }
            self.tidy()?;
        }
        None
    }

    fn velocities(&self, front: &Front) -> Option<[Vec3; 2]> {
        let [before, after] = front.neighbours;
        Some([self.velocity(before, front.line)?, self.velocity(front.line, after)?])
    }

    /// That of the corner between two lines. It is `None` at the tip of a spike with no width.
    fn velocity(&self, before: usize, after: usize) -> Option<Vec3> {
        let (a, b) = (&self.lines[before], &self.lines[after]);
        let (cosine, sine) = (a.direction.dot(b.direction), a.direction.cross(b.direction).z);
        // Each form is ill-conditioned where the other is used.
        let level = if a.speed == b.speed && cosine >= 0.0 {
            (a.inward() + b.inward()) * (a.speed / (1.0 + cosine))
        } else {
            (b.direction * a.speed - a.direction * b.speed) / sine
        };
        level.is_finite().then_some(level + Vec3::Z)
    }

    fn length(&self, front: &Front) -> f64 {
        (front.ends[1] - front.ends[0]).dot(self.lines[front.line].direction)
    }

    fn starts_reflex(&self, front: &Front) -> bool {
        self.lines[front.neighbours[0]].direction.cross(self.lines[front.line].direction).z <= IN_LINE
    }

    /// How long it is until then. It is infinite if nothing ever happens.
    fn next_event(&self, velocities: &[[Vec3; 2]]) -> f64 {
        let moving = || self.fronts.iter().zip(velocities);
        let mut soonest = f64::INFINITY;
        for (front, [start, end]) in moving() {
            let shrinking = (*start - *end).dot(self.lines[front.line].direction);
            if shrinking > STILL {
                soonest = soonest.min(self.length(front).max(0.0) / shrinking);
            }
        }
        for (corner, velocity) in
            moving().filter(|(front, _)| self.starts_reflex(front)).map(|(f, v)| (f.ends[0], v[0]))
        {
            for (front, ends_velocity) in moving() {
                let line = &self.lines[front.line];
                let gap = (corner - front.ends[0]).dot(line.inward());
                let closing = line.speed - velocity.dot(line.inward());
                if gap > self.tolerance && closing > STILL && gap < soonest * closing {
                    let time = gap / closing;
                    let past = |end: usize| {
                        (corner - front.ends[end] + (velocity - ends_velocity[end]) * time).dot(line.direction)
                    };
                    if past(0) >= -self.tolerance && past(1) <= self.tolerance {
                        soonest = time;
                    }
                }
            }
        }
        soonest
    }

    fn record(&mut self, front: &Front) {
        if front.ends[0].z > front.since[0].z {
            self.swept.push((front.line, [front.since[0], front.since[1], front.ends[1], front.ends[0]]));
        }
    }

    fn tidy(&mut self) -> Option<()> {
        let old = std::mem::take(&mut self.fronts);
        let points: Vec<Vec3> = old.iter().flat_map(|front| front.ends).collect();
        let corners = self.corners(&old, &points);
        let mut arcs = self.split(&old, &points, &corners);
        cancel_ridges(&mut arcs);
        let next = self.successors(&arcs)?;

        let mut goes_on = vec![false; old.len()];
        let fresh = |arc: &Arc| {
            let ends = arc.corners.map(|corner| points[corner]);
            Front { line: arc.line, ends, neighbours: [arc.line; 2], since: ends }
        };
        self.link(arcs.iter().map(fresh).collect(), &next);
        for (front, arc) in self.fronts.iter_mut().zip(&arcs) {
            if let Some(index) = arc.whole_of.filter(|&index| old[index].neighbours == front.neighbours) {
                front.since = old[index].since;
                goes_on[index] = true;
            }
        }
        for (front, _) in old.iter().zip(goes_on).filter(|(_, goes_on)| !goes_on) {
            self.record(front);
        }
        Some(())
    }

    /// For each end of each front, the first end that is at the same corner. It is union-find, over a sweep along x.
    fn corners(&self, fronts: &[Front], points: &[Vec3]) -> Vec<usize> {
        let mut parents: Vec<usize> = (0..points.len()).collect();
        let root = |parents: &[usize], mut index: usize| {
            while parents[index] != index {
                index = parents[index];
            }
            index
        };
        let mut join = |a: usize, b: usize| {
            let (a, b) = (root(&parents, a), root(&parents, b));
            parents[a.max(b)] = a.min(b);
        };
        let mut by_x: Vec<usize> = (0..points.len()).collect();
        by_x.sort_by(|&a, &b| points[a].x.total_cmp(&points[b].x));
        for (position, &a) in by_x.iter().enumerate() {
            for &b in by_x[position + 1..].iter().take_while(|&&b| points[b].x - points[a].x <= self.tolerance) {
                if (points[b].y - points[a].y).abs() <= self.tolerance {
                    join(a, b);
                }
            }
        }
        for index in (0..fronts.len()).filter(|&index| self.length(&fronts[index]) <= self.tolerance) {
            join(2 * index, 2 * index + 1);
        }
        (0..points.len()).map(|index| root(&parents, index)).collect()
    }

    /// The fronts that have a length, split at each reflex corner that lies on them.
    fn split(&self, fronts: &[Front], points: &[Vec3], corners: &[usize]) -> Vec<Arc> {
        let reflex = (0..fronts.len()).filter(|&index| self.starts_reflex(&fronts[index]));
        let mut reflex: Vec<usize> = reflex.map(|index| corners[2 * index]).collect();
        reflex.sort_unstable();
        reflex.dedup();

        let mut arcs = Vec::with_capacity(fronts.len() + 4);
        for (index, front) in fronts.iter().enumerate() {
            let (start, end) = (corners[2 * index], corners[2 * index + 1]);
            if start == end {
                continue;
            }
            let line = &self.lines[front.line];
            let along = |corner: usize| (points[corner] - points[start]).dot(line.direction);
            let lies_on = |&corner: &usize| {
                (points[corner] - points[start]).dot(line.inward()).abs() <= 2.0 * self.tolerance
                    && 0.0 < along(corner)
                    && along(corner) < along(end)
            };
            let mut stops: Vec<usize> = reflex.iter().copied().filter(lies_on).collect();
            stops.sort_by(|&a, &b| along(a).total_cmp(&along(b)));
            let whole_of = stops.is_empty().then_some(index);
            let mut from = start;
            for to in stops.into_iter().chain([end]) {
                arcs.push(Arc { corners: [from, to], line: front.line, whole_of });
                from = to;
            }
        }
        arcs
    }

    /// For each arc, the one that turns furthest to the left from it. It is `None` if two would take the same.
    fn successors(&self, arcs: &[Arc]) -> Option<Vec<usize>> {
        let mut by_start: Vec<usize> = (0..arcs.len()).collect();
        by_start.sort_by_key(|&index| arcs[index].corners[0]);
        let mut is_taken = vec![false; arcs.len()];
        let successor = |arc: &Arc| {
            let first = by_start.partition_point(|&other| arcs[other].corners[0] < arc.corners[1]);
            let leaving = by_start[first..].iter().take_while(|&&other| arcs[other].corners[0] == arc.corners[1]);
            // A pseudo-angle: a number that grows with the turn.
            let turn = |other: usize| {
                let (a, b) = (self.lines[arc.line].direction, self.lines[arcs[other].line].direction);
                (a - b).length().copysign(a.cross(b).z)
            };
            let &next = leaving.max_by(|&&a, &&b| turn(a).total_cmp(&turn(b)))?;
            (!std::mem::replace(&mut is_taken[next], true)).then_some(next)
        };
        arcs.iter().map(successor).collect()
    }

    /// Makes these the wavefront, in their order. Two in line that differ in speed would have no corner, so a stretch
    /// that stands still is put square between them.
    fn link(&mut self, mut fronts: Vec<Front>, next: &[usize]) {
        for (index, &after) in next.iter().enumerate() {
            let mut between = [fronts[after].line, fronts[index].line];
            let (a, b) = (self.lines[fronts[index].line], self.lines[fronts[after].line]);
            if a.speed != b.speed
                && a.direction.dot(b.direction) > 0.0
                && a.direction.cross(b.direction).z.abs() < IN_LINE
            {
                let (line, start) = (self.lines.len(), fronts[index].ends[1]);
                let direction = a.inward() * (b.speed - a.speed).signum();
                self.lines.push(Line { start: Vec3::new(start.x, start.y, 0.0), direction, speed: 0.0 });
                fronts.push(Front { line, ends: [start; 2], neighbours: [between[1], between[0]], since: [start; 2] });
                between = [line; 2];
            }
            fronts[index].neighbours[1] = between[0];
            fronts[after].neighbours[0] = between[1];
        }
        self.fronts = fronts;
    }
}

/// Takes out each pair of arcs that run both ways between two corners.
fn cancel_ridges(arcs: &mut Vec<Arc>) {
    let pair = |arc: &Arc| (arc.corners[0].min(arc.corners[1]), arc.corners[0].max(arc.corners[1]));
    arcs.sort_by_key(pair);
    let mut kept: Vec<Arc> = Vec::with_capacity(arcs.len());
    for &arc in arcs.iter() {
        if kept.pop_if(|last| last.corners == [arc.corners[1], arc.corners[0]]).is_none() {
            kept.push(arc);
        }
    }
    *arcs = kept;
}
