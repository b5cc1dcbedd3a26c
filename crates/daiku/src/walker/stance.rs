//! Standing: finding what holds a walker up, be it walkable ground, a crease or the edge of a sill.

use super::Footing;
use super::motion::{ARRIVED, PASSES, Planes, barrier};
use super::planes::nearest_in_front;
use super::surroundings::{CONTACT_GAP, Contact, Contacts, Surroundings};
use crate::math::Vec3;

/// Solids within this gap, in metres, can bear the capsule. A slide into a crease stops a little short of one side, so
/// with less the walker would hang there, falling for ever.
pub(super) const BEARING_GAP: f64 = 100.0 * CONTACT_GAP;

/// Where a walker can stand, and on what.
#[derive(Clone, Copy)]
pub(super) struct Stance {
    pub feet: Vec3,
    pub footing: Footing,
    pub contact: Contact,
}

/// Where a walker stood before a move.
#[derive(Clone, Copy)]
pub(super) struct Stood {
    pub feet: Vec3,
    pub footing: Footing,
}

impl Surroundings<'_> {
    /// The stance on a walkable contact.
    #[inline]
    pub fn stance_on(&self, feet: Vec3, contact: Contact) -> Stance {
        // The normal at an edge says nothing of the ground ahead: following it would dive off a ledge.
        let normal = if self.is_face(&contact) { contact.normal } else { Vec3::Y };
        let footing = Footing { target: self.solid(&contact).target, height: contact.point.y, normal };
        Stance { feet, footing, contact }
    }

    /// Lowers a walker by up to `depth` onto something that it can stand on, if there is any.
    #[inline]
    pub fn settle(&self, feet: Vec3, depth: f64, before: &Stood, heading: Vec3) -> Option<Stance> {
        let (drop, contact) = self.cast(feet, -Vec3::Y, depth)?;
        let feet = feet - Vec3::Y * drop;
        if self.is_walkable(&contact) {
            return Some(self.stance_on(feet, contact));
        }
        self.wedged(feet)
            .or_else(|| self.perched(feet, contact, before, heading))
            // At the foot of a steep slope, the ground may be a short slide away.
            .or_else(|| self.slide_down(feet, depth - drop))
    }

    /// The stance here, if all that the capsule touches holds it up together.
    pub fn wedged(&self, feet: Vec3) -> Option<Stance> {
        let mut touching = Contacts::new();
        self.contacts(self.axis(feet), BEARING_GAP, &mut touching);
        self.stance_among(feet, &touching)
    }

    fn stance_among(&self, feet: Vec3, touching: &[Contact]) -> Option<Stance> {
        let contact = *touching.iter().reduce(|a, b| if b.normal.y > a.normal.y { b } else { a })?;
        if self.is_walkable(&contact) {
            return Some(self.stance_on(feet, contact));
        }
        let normal = self.wedge_normal(touching)?;
        let footing = Footing { target: self.solid(&contact).target, height: feet.y, normal };
        Some(Stance { feet, footing, contact })
    }

    /// Slides toward the point `depth` below, as far as the first place where it can stand.
    ///
    /// It halts at each new contact. Solved against all the planes at once, it would run on down a walkable crease.
    pub fn slide_down(&self, start: Vec3, depth: f64) -> Option<Stance> {
        let goal = start - Vec3::Y * depth;
        let mut feet = start;
        let mut contacts = Contacts::new();
        // Round an edge, every other pass only comes back into contact.
        for _ in 0..2 * PASSES {
            let rest = goal - feet;
            self.contacts(self.axis(feet), rest.length() + BEARING_GAP, &mut contacts);
            let (touching, ahead) = contacts.split_at(contacts.partition_point(|c| c.gap <= BEARING_GAP));
            if let Some(stance) = self.stance_among(feet, touching) {
                return Some(stance);
            }
            let planes: Planes = touching.iter().map(barrier).collect();
            let by = nearest_in_front(rest, &planes).filter(|by| by.length() >= ARRIVED)?;
            let closing = ahead.iter().filter(|c| c.normal.dot(by) < 0.0);
            feet += by * closing.map(|c| c.gap / -c.normal.dot(by)).fold(1.0, f64::min);
        }
        None
    }
}
