//! Being pushed by what has moved since the last tick.
//!
//! Seen from a mover, it is the walker that has moved. So that way is slid along against the mover's solids, where they
//! are now, and no speed takes a wall through the walker. Where that leaves it must then be reached from where it was,
//! against all that has stood still.
//!
//! ```text
//!    in the world:   |  -->  o     |          seen from the wall:        |  o  <--  o
//!                   was            is                                  stops here    starts here
//! ```

use smallvec::SmallVec;

use super::Step;
use super::riding::{Ride, carried};
use super::shove::Shove;
use super::surroundings::{CONTACT_GAP, Surroundings};
use crate::math::{Bounds, Pose, Vec3};
use crate::query::Mover;
use crate::storage::{LEAP, Stamp};

/// How often the movers and what stands still may each have their say, before the walker counts as crushed.
const ROUNDS: usize = 6;
/// The longest slide, in metres, for which solids are gathered at once.
const STRIDE: f64 = 1.0;
/// The most that a mover turns, in radians, in a part of its move that is taken as straight.
const STRAIGHT: f64 = 0.1;

/// Where a walker has been carried and pushed to.
pub(super) struct Pushed {
    pub feet: Vec3,
    /// What would have pushed it further, if it had had room.
    pub crushed: Option<Shove>,
}

/// The poses that a mover has been through, from that at the walker's last tick to its present one.
struct Course {
    mover: u64,
    poses: SmallVec<[Pose; 4]>,
}

impl Course {
    /// Adds a pose, after as many as keep each part of the way nearly straight.
    fn go_to(&mut self, pose: Pose) {
        if let Some(&last) = self.poses.last() {
            let cosine = last.cosine_to(&pose);
            let parts = (2.0 * (1.0 - cosine * cosine).max(0.0).sqrt() / STRAIGHT) as u32 + 1;
            self.poses.extend((1..parts).map(|part| last.toward(&pose, f64::from(part) / f64::from(parts))));
        }
        self.poses.push(pose);
    }
}

impl Surroundings<'_> {
    /// Takes a walker from where it was toward where its carrier, if it has one, would put it.
    pub fn go_among_movers(
        &mut self,
        [start, mut goal]: [Vec3; 2],
        ride: Option<&Ride>,
        since: Option<Stamp>,
        report: &mut Step,
    ) -> Pushed {
        let courses = self.courses_near([start, goal], ride, since);
        let is_still = |mover: Mover| mover != Mover::Body && !courses.iter().any(|c| mover == Mover::Id(c.mover));
        let mut crushed = None;
        let mut shortfall = 0.0;
        for round in 0..ROUNDS {
            let mut wanted = goal;
            // At first the goal is where the carrier wants it.
            for course in &courses[usize::from(round == 0 && ride.is_some()).min(courses.len())..] {
                if let Some((feet, shove)) = self.pushed_by(course, [start, wanted], report) {
                    wanted = feet;
                    crushed = Some(shove);
                }
            }
            if wanted == start || (round > 0 && wanted == goal) {
                return Pushed { feet: wanted, crushed: None };
            }
            goal = self.slide_among([start, wanted], &is_still, report).map_or(wanted, |(feet, _)| feet);
            shortfall = (wanted - goal).length();
            if goal == wanted && courses.len() == 1 {
                return Pushed { feet: goal, crushed: None };
            }
        }
        // The mover may have gone right past, and left no overlap to tell of it.
        report.stuck = shortfall > self.radius;
        Pushed { feet: goal, crushed }
    }

    /// Those of the carrier, and then by id of the other movers that may have come near.
    fn courses_near(&self, way: [Vec3; 2], ride: Option<&Ride>, since: Option<Stamp>) -> SmallVec<[Course; 2]> {
        let store = &self.query.world.store;
        let mut courses = SmallVec::new();
        // A rider goes round with its carrier, so the way between its two poses does not matter.
        courses.extend(ride.and_then(|ride| {
            Some(Course { mover: ride.carrier, poses: [ride.pose, store.pose_of(ride.carrier)?][..].into() })
        }));
        let Some(since) = since else { return courses };
        let mut others: SmallVec<[u64; 4]> = SmallVec::new();
        let near = Bounds::of(way.into_iter().flat_map(|feet| self.axis(feet))).grown(self.radius);
        store.motions.each_near(near, since, |mover| others.push(mover));
        others.sort_unstable();
        for mover in others.into_iter().filter(|&mover| ride.is_none_or(|ride| ride.carrier != mover)) {
            let mut course = Course { mover, poses: SmallVec::new() };
            for pose in store.motions.poses_left(mover, since).chain(store.pose_of(mover)) {
                course.go_to(pose);
            }
            courses.push(course);
        }
        courses
    }

    /// Where a walker that goes from `start` to `goal` while a mover runs its course ends instead, if they meet.
    fn pushed_by(&mut self, course: &Course, [start, goal]: [Vec3; 2], report: &mut Step) -> Option<(Vec3, Shove)> {
        let (first, now) = course.poses.first().zip(course.poses.last())?;
        let parts = (course.poses.len() - 1) as f64;
        let mut feet = carried(start, first, now);
        let mut pushed = Vec3::ZERO;
        let mut shove = None;
        for (pose, part) in course.poses[1..].iter().zip(1..) {
            let in_world = start + (goal - start) * (f64::from(part) / parts) + pushed;
            let wanted = carried(in_world, pose, now);
            let blocked = self.slide_among([feet, wanted], &|mover| mover == Mover::Id(course.mover), report);
            feet = blocked.map_or(wanted, |(feet, _)| feet);
            if let Some((_, by)) = blocked {
                pushed += carried(feet, now, pose) - in_world;
                shove = Some(by);
            }
        }
        Some((feet, shove?))
    }

    /// Slides against some of the solids. It gives where that ends, and the last thing in the way, if any was.
    fn slide_among(
        &mut self,
        [from, to]: [Vec3; 2],
        is_wanted: &dyn Fn(Mover) -> bool,
        report: &mut Step,
    ) -> Option<(Vec3, Shove)> {
        let length = (to - from).length();
        if length == 0.0 || length > LEAP {
            return None;
        }
        let count = (length / STRIDE) as u32 + 1;
        let stride = (to - from) / f64::from(count);
        let mut feet = from;
        let mut shove = None;
        for _ in 0..count {
            // Sliding, a move stays within the sphere that has it for a diameter.
            let near =
                Bounds::of(self.axis(feet + stride * 0.5)).grown(self.radius + stride.length() / 2.0 + CONTACT_GAP);
            self.solids.clear();
            self.query.gather_among(near, &mut self.solids, is_wanted);
            let moved = self.slide_freely(feet, stride);
            for blocker in moved.blockers.iter().filter(|blocker| blocker.normal != Vec3::ZERO) {
                report.touch(self.touch(blocker));
                shove = Some(Shove { by: self.solid(blocker).target, toward: blocker.normal });
            }
            feet = moved.feet;
        }
        Some((feet, shove?)).filter(|_| (feet - to).length() > CONTACT_GAP)
    }
}
