//! The moves that a tick is made of: gliding over ground, sliding in any direction, settling, and stepping up.

use smallvec::SmallVec;

use super::Footing;
use super::planes::nearest_in_front;
use super::surroundings::{Contact, Contacts, Surroundings, TOUCH};
use crate::math::{Plane, Vec3};

/// The most times that a move takes the planes afresh. Flat faces need two, and rounding an edge about five.
const PASSES: usize = 10;
/// A pass that gains less than this, in metres, ends a move.
const ARRIVED: f64 = 1e-7;
/// Height added to a step, in metres, so that the capsule clears the edge and does not have to creep up to it.
const CLEARANCE: f64 = 0.005;
/// How far past an edge, in metres, the surface must be walkable for the edge to be a step.
const TREAD: f64 = 0.08;

type Planes = SmallVec<[Plane; 128]>;

/// Where a move ended, and the contacts that held it back there.
#[derive(Default)]
pub(super) struct Moved {
    pub feet: Vec3,
    pub blockers: SmallVec<[Contact; 4]>,
}

impl Moved {
    #[inline]
    fn note_blockers<'c>(&mut self, contacts: impl Iterator<Item = &'c Contact>, by: Vec3) {
        self.blockers.clear();
        let mut pressed = contacts.filter(|contact| contact.gap + contact.normal.dot(by) < TOUCH);
        // Two planes make a crease and three a corner: more add nothing.
        self.blockers.extend(pressed.by_ref().take(4).copied());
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
        (length > 1e-9)
            .then(|| Plane { normal: level / length, offset: ((offset - self.base * normal.y) / length).min(0.0) })
    }
}

impl Surroundings<'_> {
    /// Moves level by as much of `want` as it can, following ground with this normal downhill. Walkable ground lifts
    /// the capsule and never slows it; all else is a wall.
    #[inline]
    pub fn glide(&self, start: Vec3, want: Vec3, ground: Vec3) -> Moved {
        let mut moved = Moved { feet: start, ..Moved::default() };
        let downhill = Some(Rise::over(Plane { normal: ground, offset: 0.0 })).filter(|rise| rise.at(want) < 0.0);
        let own = downhill.unwrap_or(Rise { base: 0.0, slope: Vec3::ZERO });
        let (mut contacts, mut planes) = (Contacts::new(), Planes::new());
        for _ in 0..PASSES {
            let rest = (start + want - moved.feet).flat();
            let reach = 1.5 * rest.length();
            self.contacts(self.axis(moved.feet), reach, &mut contacts);
            let lifts = || contacts.iter().filter(|c| self.is_walkable(c)).map(|c| Rise::over(barrier(c)));
            let walls = || contacts.iter().filter(|c| !self.is_walkable(c));
            planes.clear();
            for wall in walls() {
                planes.extend(own.flatten(barrier(wall)));
                if wall.normal.y < -1e-9 {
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

    /// Moves by as much of `want` as it can, sliding in any direction, and ends at the first contact that `stops` it.
    #[inline]
    pub fn slide(&self, start: Vec3, want: Vec3, stops: impl Fn(&Contact) -> bool) -> (Moved, Option<Contact>) {
        let mut moved = Moved { feet: start, ..Moved::default() };
        let (mut contacts, mut planes) = (Contacts::new(), Planes::new());
        for _ in 0..PASSES {
            let rest = start + want - moved.feet;
            self.contacts(self.axis(moved.feet), rest.length() + TOUCH, &mut contacts);
            if let Some(stop) = contacts.iter().find(|c| stops(c) && c.gap < TOUCH) {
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
        let is_face = solid.middle().1.dot(contact.normal).abs() > 1.0 - 1e-9;
        Footing {
            target: solid.target,
            height: contact.point.y,
            normal: if is_face { contact.normal } else { Vec3::Y },
        }
    }

    /// Lowers a walker by up to `depth` onto something that it can stand on, if there is any.
    #[inline]
    pub fn settle(&self, feet: Vec3, depth: f64, before: &Footing, heading: Vec3) -> Option<(Vec3, Footing, Contact)> {
        let (drop, contact) = self.cast(feet, -Vec3::Y, depth)?;
        let feet = feet - Vec3::Y * drop;
        if self.is_walkable(&contact) {
            return Some((feet, self.footing_on(&contact), contact));
        }
        let perched = Footing { target: self.solid(&contact).target, height: before.height, normal: Vec3::Y };
        if self.is_step(feet, &contact, before, heading) {
            return Some((feet, perched, contact));
        }
        if let Some(contact) = self.wedged(feet) {
            return Some((feet, Footing { height: before.height.min(contact.point.y), ..perched }, contact));
        }
        // At the foot of a steep slope, the ground may be a short slide away.
        let (slid, ground) = self.slide(feet, Vec3::Y * (drop - depth), |c| self.is_walkable(c));
        ground.map(|contact| (slid.feet, self.footing_on(&contact), contact))
    }

    /// A contact that holds the capsule up together with others, in a crease that is no steeper than walkable ground.
    pub fn wedged(&self, feet: Vec3) -> Option<Contact> {
        let mut contacts = Contacts::new();
        self.contacts(self.axis(feet), 100.0 * TOUCH, &mut contacts);
        let planes: Planes = contacts.iter().map(|c| Plane { normal: c.normal, offset: 0.0 }).collect();
        let descent = nearest_in_front(-Vec3::Y, &planes).map_or(0.0, |way| -way.y);
        let lowest = contacts.into_iter().reduce(|a, b| if b.normal.y > a.normal.y { b } else { a });
        lowest.filter(|_| descent < self.slope.0 * self.slope.0)
    }

    /// Whether a walker can rest on an edge that it touches at too steep an angle. It is judged by the height of the
    /// point touched, not by the normal.
    fn is_step(&self, feet: Vec3, contact: &Contact, footing: &Footing, heading: Vec3) -> bool {
        let (edge, Some(out)) = (contact.point, contact.normal.flat().normalized()) else { return false };
        if contact.normal.y <= 0.0 || !self.is_within_step(contact, footing) {
            return false;
        }
        // If the surface goes on rising steeply past the edge, a ray that rises as walkable ground may will strike it.
        let probe = Vec3::Y * self.slope.0 - out * self.slope.1;
        if self.query.ray(edge + out * 0.001 + Vec3::Y * 0.002, probe, TREAD).is_some() {
            return false;
        }
        // Going over an edge, it holds on only if there is ground a step below.
        let below = Vec3::Y * (edge.y - self.step - 0.001 - feet.y).min(0.0);
        edge.y > footing.height + 0.001
            || heading.dot(out) < 0.0
            || self.slide(feet, below, |c| self.is_walkable(c)).1.is_some()
    }

    #[inline]
    pub fn is_within_step(&self, contact: &Contact, footing: &Footing) -> bool {
        contact.point.y <= footing.height + self.step + 1e-4
    }

    /// Tries a move again from just high enough to clear the steps at its end, so that a low door stays passable.
    pub fn step_up(&self, start: Vec3, want: Vec3, footing: &Footing) -> Option<Moved> {
        let top = footing.height + self.step + CLEARANCE;
        let axis = self.axis(Vec3::new(start.x + want.x, top, start.z + want.z));
        let resting = self.solids.iter().enumerate().filter_map(|(i, solid)| {
            let (drop, nearest) = solid.sweep(axis, self.radius, -Vec3::Y, top - start.y)?;
            (drop > 0.0 && self.is_within_step(&self.contact_from(i, nearest), footing)).then_some(top - drop)
        });
        let lift = resting.reduce(f64::max)? + CLEARANCE - start.y;
        let lift = self.cast(start, Vec3::Y, lift).map_or(lift, |(room, _)| room);
        Some(self.glide(start + Vec3::Y * lift, want, Vec3::Y))
    }
}
