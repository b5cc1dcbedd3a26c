//! Sills: how high one is, stepping onto it, and perching on its edge on the way over.
//!
//! A sill is measured from its own foot, which on a slope is not where the capsule touches the ground.
//!
//! ```text
//!        .-.
//!       (   ) E______      E  the sill's edge
//!        `T'  |            F  its foot: the sill is as high as E is over F
//!       _.`-._|F           T  where the capsule touches the ground
//! ```

use smallvec::SmallVec;

use super::Footing;
use super::motion::Moved;
use super::stance::{BEARING_GAP, Stance, Stood};
use super::surroundings::{Contact, Contacts, Surroundings};
use crate::math::Vec3;

/// Height added to a step, in metres, so that the capsule clears the edge and does not have to creep up to it.
const CLEARANCE: f64 = 0.005;
/// How far past an edge, in metres, the surface must be walkable for the edge to be a sill. With less, a rough cliff
/// would be a stair; with more, a narrow stair would be a cliff.
const TREAD: f64 = 0.08;
/// How far, in metres, a sill may be above the step height. It is one step of fixed point: with less, a sill of exactly
/// that height could be too high once rounded.
const HEIGHT_SLACK: f64 = 1e-4;
/// How far off a surface, in metres, a probe starts, and how much heights must differ to count. With less the probe
/// would strike that surface itself; with more it would miss a low lip.
const PROBE_MARGIN: f64 = 0.001;
/// A blocker whose normal points down more than this overhangs, and is no sill. With 0, rounding would rule out upright
/// risers too.
const OVERHANG: f64 = -0.01;

/// What sills are measured from, in one stance.
struct Datum {
    /// The height of the footing.
    height: f64,
    /// What bears the capsule: walkable ground if it touches any, or else the edges or faces that it rests on.
    bearers: SmallVec<[Contact; 4]>,
}

impl Surroundings<'_> {
    /// A quick test of whether what has blocked a capsule might be stepped onto. Ground can rise by up to a radius
    /// between the feet and the foot of a sill.
    #[inline]
    pub fn may_be_sill(&self, blocker: &Contact, feet: Vec3) -> bool {
        blocker.normal.y > OVERHANG && self.is_within_step(blocker, feet.y + self.radius)
    }

    /// Whether a contact is with the edge of a sill that is over a step above the footing.
    pub fn is_high_sill(&self, contact: &Contact, footing: &Footing) -> bool {
        !self.is_within_step(contact, footing.height) && self.is_sill_edge(contact)
    }

    /// Tries a move again from just high enough to clear the sills at its end, so that a low door stays passable.
    /// They are measured from `blocked`, where the move ended without a step. It comes down as far as `snap` allows.
    pub fn step_up(&self, start: Vec3, want: Vec3, blocked: &Stood, snap: f64) -> Option<(Moved, Stance)> {
        let datum = self.datum(blocked);
        let highest = snap + self.radius;
        let axis = self.axis(start + want + Vec3::Y * highest);
        // Downhill, a ledge beside the way may be lower at the end of the move than the feet were at its start.
        let depth = highest + (start.y - blocked.feet.y).max(0.0);
        let lifts = self.solids.iter().enumerate().filter_map(|(i, solid)| {
            let (drop, nearest) = solid.sweep(axis, self.radius, -Vec3::Y, depth)?;
            (drop > CLEARANCE && self.foot_within_step(&self.contact_from(i, nearest), &datum).is_some())
                .then_some(highest - drop + CLEARANCE)
        });
        let lift = lifts.reduce(f64::max)?.max(0.0);
        let lift = self.cast(start, Vec3::Y, lift).map_or(lift, |(room, _)| room);
        let over = self.glide(start + Vec3::Y * lift, want, None);
        let landed = self.settle(over.feet, over.feet.y - start.y + snap, blocked, want)?;
        self.foot_within_step(&landed.contact, &datum)?;
        Some((over, landed))
    }

    /// The stance on an edge that the capsule touches at too steep an angle, if it is a sill's. That is judged by the
    /// height of the point touched, not by the normal.
    pub fn perched(&self, feet: Vec3, edge: Contact, before: &Stood, heading: Vec3) -> Option<Stance> {
        if !self.is_sill_edge(&edge) {
            return None;
        }
        let foot = self.foot_within_step(&edge, &self.datum(before))?.min(edge.point.y);
        let is_climbing = edge.point.y > foot + PROBE_MARGIN || heading.dot(edge.normal) < 0.0;
        if !is_climbing {
            // Going over an edge, it holds on only if there is ground a step below.
            let lowest = edge.point.y - self.step_height - PROBE_MARGIN;
            self.slide_down(feet, (feet.y - lowest).max(0.0))?;
        }
        let footing = Footing { target: self.solid(&edge).target, height: foot, normal: Vec3::Y };
        Some(Stance { feet, footing, contact: edge })
    }

    /// Whether a contact is with an edge that has a tread behind it.
    fn is_sill_edge(&self, contact: &Contact) -> bool {
        let Some(out) = contact.normal.flat().normalized() else { return false };
        if !contact.faces_up() || self.is_face(contact) {
            return false;
        }
        // If the surface goes on rising steeply past the edge, a ray that rises as walkable ground may will strike it.
        let probe = Vec3::Y * self.slope_sin - out * self.slope_cos;
        let off_the_edge = contact.point + out * PROBE_MARGIN + Vec3::Y * (2.0 * PROBE_MARGIN);
        self.query.ray(off_the_edge, probe, TREAD).is_none()
    }

    #[inline]
    fn is_within_step(&self, contact: &Contact, foot: f64) -> bool {
        contact.point.y <= foot + self.step_height + HEIGHT_SLACK
    }

    fn datum(&self, stood: &Stood) -> Datum {
        let height = stood.footing.height;
        let mut touching = Contacts::new();
        self.contacts(self.axis(stood.feet), BEARING_GAP, &mut touching);
        let is_on_ground = touching.iter().any(|c| self.is_walkable(c));
        let bears = |c: &&Contact| {
            if is_on_ground { self.is_walkable(c) } else { c.faces_up() && self.is_within_step(c, height) }
        };
        Datum { height, bearers: touching.iter().filter(bears).take(4).copied().collect() }
    }

    /// The height of the foot of the sill that a contact is on, if that sill is no higher than a step.
    fn foot_within_step(&self, sill: &Contact, datum: &Datum) -> Option<f64> {
        let foot_from = |bearer: &Contact| {
            if self.is_walkable(bearer) {
                Some(self.foot_along(bearer, sill.point))
            } else {
                // A ledge that it is already on stays as high as it was, however that ledge and the ground slope.
                self.is_same_ledge(bearer, sill).then_some(datum.height + sill.point.y - bearer.point.y)
            }
        };
        let foot = datum.bearers.iter().filter_map(foot_from).reduce(f64::max).unwrap_or(datum.height);
        self.is_within_step(sill, foot).then_some(foot)
    }

    /// Follows the ground from a contact toward the point under an edge, and gives its height where something stops it.
    ///
    /// One ray runs just over the ground's plane, so a plinth or a lower stair is never taken for the foot. Another
    /// goes down from there, since the ground may have levelled off. Across a gap, the contact's own height counts.
    fn foot_along(&self, ground: &Contact, edge: Vec3) -> f64 {
        let rise_on = |normal: Vec3, way: Vec3| -normal.dot(way.flat()) / normal.y;
        let level = (edge - ground.point).flat();
        let way = level + Vec3::Y * rise_on(ground.normal, level);
        let Some(dir) = way.normalized().filter(|_| way.y.abs() > HEIGHT_SLACK) else { return ground.point.y };
        let from = ground.point + Vec3::Y * PROBE_MARGIN;
        let clear = self.query.ray(from, dir, way.length()).map_or(way.length(), |riser| riser.distance);
        let before_riser = from + dir * (clear - PROBE_MARGIN);
        let depth = (before_riser.y - ground.point.y).max(0.0) + 2.0 * PROBE_MARGIN;
        match self.query.ray(before_riser, -Vec3::Y, depth) {
            Some(foot) if foot.normal.y >= self.slope_cos => foot.point.y + rise_on(foot.normal, dir * PROBE_MARGIN),
            _ => ground.point.y,
        }
    }

    /// Whether a contact has slid from one place to the other along a walkable line, and not leapt to another edge.
    /// The nearest point of a convex solid never moves further than the capsule does.
    fn is_same_ledge(&self, before: &Contact, after: &Contact) -> bool {
        let slid = after.point - before.point;
        let capsule_moved = slid + (after.normal - before.normal) * self.radius;
        slid.length() <= capsule_moved.length() + PROBE_MARGIN && slid.y.abs() <= slid.length() * self.slope_sin
    }
}
