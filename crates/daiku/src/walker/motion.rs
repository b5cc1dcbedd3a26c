//! The moves that a tick is made of: gliding over ground, sliding in any direction, settling, and stepping up.

use smallvec::SmallVec;

use super::Footing;
use super::planes::nearest_in_front;
use super::surroundings::{CONTACT_GAP, Contact, Contacts, Surroundings};
use crate::math::{Plane, Vec3};

/// The most times that a move takes the planes afresh. Flat faces need two, and rounding an edge about five.
const PASSES: usize = 10;
/// A pass that gains less than this, in metres, ends a move.
const ARRIVED: f64 = 1e-7;
/// Height added to a step, in metres, so that the capsule clears the edge and does not have to creep up to it.
const CLEARANCE: f64 = 0.005;
/// How far past an edge, in metres, the surface must be walkable for the edge to be a step.
const TREAD: f64 = 0.08;
/// A component of a unit normal that is smaller than this is rounding error. Taken as real, it would make a barrier
/// that points anywhere, or a ceiling of an upright wall.
const NORMAL_NOISE: f64 = 1e-9;
/// How far, in metres, a sill may be above the step height. It is one step of fixed point: with less, a sill of exactly
/// that height could be too high once rounded.
const HEIGHT_SLACK: f64 = 1e-4;
/// How far off an edge, in metres, a probe starts, and how much heights must differ to count. With less the probe would
/// strike the edge itself; with more it would miss a low lip.
const EDGE_MARGIN: f64 = 0.001;
/// Solids within this gap, in metres, can wedge the capsule. A slide into a crease stops a little short of one side, so
/// with less the walker would hang there, falling for ever.
const WEDGE_GAP: f64 = 100.0 * CONTACT_GAP;
/// How far one pass of a glide may go, as a multiple of the level way that is left. Contacts are taken only that far,
/// so a steeper climb takes several passes.
const GLIDE_REACH: f64 = 1.5;

type Planes = SmallVec<[Plane; 128]>;

/// Where a move ended, and the contacts that held it back there.
#[derive(Default)]
pub(super) struct Moved {
    pub feet: Vec3,
    pub blockers: SmallVec<[Contact; 4]>,
}

/// Where a walker can stand, and on what.
#[derive(Clone, Copy)]
pub(super) struct Stance {
    pub feet: Vec3,
    pub footing: Footing,
    pub contact: Contact,
}

impl Moved {
    #[inline]
    fn note_blockers<'c>(&mut self, contacts: impl Iterator<Item = &'c Contact>, by: Vec3) {
        self.blockers.clear();
        let pressed = contacts.filter(|contact| contact.gap + contact.normal.dot(by) < CONTACT_GAP);
        // Two planes make a crease and three a corner: more add nothing.
        self.blockers.extend(pressed.take(4).copied());
    }
}

/// Keeps a move on the safe side of a contact. One that has sunk in may stay as deep, and go no deeper.
#[inline]
fn barrier(contact: &Contact) -> Plane {
    Plane { normal: contact.normal, offset: -contact.gap.max(0.0) }
}

/// A height that depends on a level move: `base + slope · move`.
#[derive(Clone, Copy)]
struct Rise {
    base: f64,
    slope: Vec3,
}

impl Rise {
    /// The least rise that keeps the capsule on or over walkable ground.
    #[inline]
    fn over(Plane { normal, offset }: Plane) -> Self {
        Self { base: offset / normal.y, slope: normal.flat() / -normal.y }
    }

    #[inline]
    fn at(&self, level_move: Vec3) -> f64 {
        self.base + self.slope.dot(level_move)
    }

    /// A barrier to level moves that stands for one in space, if the capsule rises like this.
    #[inline]
    fn flatten(&self, Plane { normal, offset }: Plane) -> Option<Plane> {
        let level = normal.flat() + self.slope * normal.y;
        let length = level.length();
        if length > NORMAL_NOISE {
            Some(Plane { normal: level / length, offset: ((offset - self.base * normal.y) / length).min(0.0) })
        } else {
            None
        }
    }
}

impl Surroundings<'_> {
    /// Moves level by as much of `want` as it can, following ground with this normal downhill. Walkable ground lifts
    /// the capsule and never slows it; all else is a wall.
    #[inline]
    pub fn glide(&self, start: Vec3, want: Vec3, ground: Vec3) -> Moved {
        let mut moved = Moved { feet: start, ..Moved::default() };
        let along_ground = Rise::over(Plane { normal: ground, offset: 0.0 });
        let is_downhill = along_ground.at(want) < 0.0;
        let own = if is_downhill { along_ground } else { Rise { base: 0.0, slope: Vec3::ZERO } };
        let mut contacts = Contacts::new();
        let mut planes = Planes::new();
        for _ in 0..PASSES {
            let rest = (start + want - moved.feet).flat();
            let reach = GLIDE_REACH * rest.length();
            self.contacts(self.axis(moved.feet), reach, &mut contacts);
            let lifts = || contacts.iter().filter(|c| self.is_walkable(c)).map(|c| Rise::over(barrier(c)));
            let walls = || contacts.iter().filter(|c| !self.is_walkable(c));
            planes.clear();
            for wall in walls() {
                planes.extend(own.flatten(barrier(wall)));
                if wall.normal.y < -NORMAL_NOISE {
                    // Under a ceiling, it can only go as far as the ground leaves room.
                    planes.extend(lifts().filter_map(|lift| lift.flatten(barrier(wall))));
                }
            }
            let Some(level) = nearest_in_front(rest, &planes) else { break };
            let by = level + Vec3::Y * lifts().map(|lift| lift.at(level)).fold(own.at(level), f64::max);
            let length = by.length();
            let by = if length > reach { by * (reach / length) } else { by };
            moved.feet += by;
            if (rest - by).flat().length() < ARRIVED {
                moved.blockers.clear();
                break;
            }
            moved.note_blockers(walls(), by);
            if length < ARRIVED {
                break;
            }
        }
        moved
    }

    /// Moves by as much of `want` as it can, sliding along everything.
    #[inline]
    pub fn slide_freely(&self, start: Vec3, want: Vec3) -> Moved {
        let (moved, _) = self.slide(start, want, |_| false);
        moved
    }

    /// Collide and slide: moves by as much of `want` as it can, in any direction, and ends at the first contact that
    /// `stops` it.
    #[inline]
    pub fn slide(&self, start: Vec3, want: Vec3, stops: impl Fn(&Contact) -> bool) -> (Moved, Option<Contact>) {
        let mut moved = Moved { feet: start, ..Moved::default() };
        let mut contacts = Contacts::new();
        let mut planes = Planes::new();
        for _ in 0..PASSES {
            let rest = start + want - moved.feet;
            self.contacts(self.axis(moved.feet), rest.length() + CONTACT_GAP, &mut contacts);
            if let Some(stop) = contacts.iter().find(|c| stops(c) && c.gap < CONTACT_GAP) {
                moved.feet -= stop.normal * stop.gap.max(0.0);
                return (moved, Some(*stop));
            }
            planes.clear();
            planes.extend(contacts.iter().filter(|c| !stops(c)).map(barrier));
            let Some(by) = nearest_in_front(rest, &planes) else { break };
            let closing = contacts.iter().filter(|c| stops(c) && c.normal.dot(by) < 0.0);
            let share = closing.map(|c| c.gap / -c.normal.dot(by)).fold(1.0, f64::min);
            moved.feet += by * share;
            if share == 1.0 && (rest - by).length() < ARRIVED {
                moved.blockers.clear();
                break;
            }
            moved.note_blockers(contacts.iter(), by * share);
            if by.length() < ARRIVED {
                break;
            }
        }
        (moved, None)
    }

    #[inline]
    pub fn footing_on(&self, contact: &Contact) -> Footing {
        let solid = self.solid(contact);
        // The normal at an edge says nothing of the ground ahead: following it would dive off a ledge.
        let (_, face_normal) = solid.middle();
        let is_face = face_normal.dot(contact.normal).abs() > 1.0 - NORMAL_NOISE;
        Footing {
            target: solid.target,
            height: contact.point.y,
            normal: if is_face { contact.normal } else { Vec3::Y },
        }
    }

    /// Lowers a walker by up to `depth` onto something that it can stand on, if there is any.
    #[inline]
    pub fn settle(&self, feet: Vec3, depth: f64, before: &Footing, heading: Vec3) -> Option<Stance> {
        let (drop, contact) = self.cast(feet, -Vec3::Y, depth)?;
        let feet = feet - Vec3::Y * drop;
        if self.is_walkable(&contact) {
            return Some(Stance { feet, footing: self.footing_on(&contact), contact });
        }
        let perched = Footing { target: self.solid(&contact).target, height: before.height, normal: Vec3::Y };
        if self.is_sill(feet, &contact, before, heading) {
            return Some(Stance { feet, footing: perched, contact });
        }
        if let Some(contact) = self.wedged(feet) {
            let footing = Footing { height: before.height.min(contact.point.y), ..perched };
            return Some(Stance { feet, footing, contact });
        }
        // At the foot of a steep slope, the ground may be a short slide away.
        let (slid, ground) = self.slide(feet, Vec3::Y * (drop - depth), |c| self.is_walkable(c));
        ground.map(|contact| Stance { feet: slid.feet, footing: self.footing_on(&contact), contact })
    }

    /// A contact that holds the capsule up together with others, in a crease that is no steeper than walkable ground.
    pub fn wedged(&self, feet: Vec3) -> Option<Contact> {
        let mut contacts = Contacts::new();
        self.contacts(self.axis(feet), WEDGE_GAP, &mut contacts);
        let planes: Planes = contacts.iter().map(|c| Plane { normal: c.normal, offset: 0.0 }).collect();
        let descent = nearest_in_front(-Vec3::Y, &planes).map_or(0.0, |way| -way.y);
        // Pulled down by one unit, a thing slides down a slope by the square of its sine.
        let is_gentle = descent < self.slope_sin * self.slope_sin;
        if !is_gentle {
            return None;
        }
        contacts.into_iter().reduce(|a, b| if b.normal.y > a.normal.y { b } else { a })
    }

    /// Whether a walker can rest on an edge that it touches at too steep an angle. It is judged by the height of the
    /// point touched, not by the normal.
    fn is_sill(&self, feet: Vec3, contact: &Contact, footing: &Footing, heading: Vec3) -> bool {
        let edge = contact.point;
        let Some(out) = contact.normal.flat().normalized() else { return false };
        if contact.normal.y <= 0.0 || !self.is_low_enough(contact, footing) {
            return false;
        }
        // If the surface goes on rising steeply past the edge, a ray that rises as walkable ground may will strike it.
        let probe = Vec3::Y * self.slope_sin - out * self.slope_cos;
        let off_the_edge = edge + out * EDGE_MARGIN + Vec3::Y * (2.0 * EDGE_MARGIN);
        if self.query.ray(off_the_edge, probe, TREAD).is_some() {
            return false;
        }
        let is_climbing = edge.y > footing.height + EDGE_MARGIN || heading.dot(out) < 0.0;
        if is_climbing {
            return true;
        }
        // Going over an edge, it holds on only if there is ground a step below.
        let below = Vec3::Y * (edge.y - self.step_height - EDGE_MARGIN - feet.y).min(0.0);
        let (_, ground) = self.slide(feet, below, |c| self.is_walkable(c));
        ground.is_some()
    }

    /// Whether a contact is within the step height of the last ground.
    #[inline]
    pub fn is_low_enough(&self, contact: &Contact, footing: &Footing) -> bool {
        contact.point.y <= footing.height + self.step_height + HEIGHT_SLACK
    }

    /// Tries a move again from just high enough to clear the steps at its end, so that a low door stays passable.
    pub fn climb(&self, start: Vec3, want: Vec3, footing: &Footing) -> Option<Moved> {
        let top = footing.height + self.step_height + CLEARANCE;
        let axis = self.axis(Vec3::new(start.x + want.x, top, start.z + want.z));
        let resting = self.solids.iter().enumerate().filter_map(|(i, solid)| {
            let (drop, nearest) = solid.sweep(axis, self.radius, -Vec3::Y, top - start.y)?;
            (drop > 0.0 && self.is_low_enough(&self.contact_from(i, nearest), footing)).then_some(top - drop)
        });
        let lift = resting.reduce(f64::max)? + CLEARANCE - start.y;
        let lift = self.cast(start, Vec3::Y, lift).map_or(lift, |(room, _)| room);
        Some(self.glide(start + Vec3::Y * lift, want, Vec3::Y))
    }
}
