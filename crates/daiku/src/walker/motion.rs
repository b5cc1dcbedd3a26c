//! Sliding: a move in any direction, along whatever is in the way.

use smallvec::SmallVec;

use super::planes::nearest_in_front;
use super::surroundings::{CONTACT_GAP, Contact, Contacts, Surroundings};
use crate::math::{Plane, Vec3};

/// The most times that a move takes the planes afresh. Flat faces need two, and rounding an edge about five.
pub(super) const PASSES: usize = 10;
/// A pass that gains less than this, in metres, ends a move.
pub(super) const ARRIVED: f64 = 1e-7;

pub(super) type Planes = SmallVec<[Plane; 128]>;

/// Where a move ended, and the contacts that held it back there.
#[derive(Default)]
pub(super) struct Moved {
    pub feet: Vec3,
    pub blockers: SmallVec<[Contact; 4]>,
}

impl Moved {
    #[inline]
    pub fn note_blockers<'c>(&mut self, contacts: impl Iterator<Item = &'c Contact>, by: Vec3) {
        self.blockers.clear();
        let pressed = contacts.filter(|contact| contact.gap + contact.normal.dot(by) < CONTACT_GAP);
        // Two planes make a crease and three a corner: more add nothing.
        self.blockers.extend(pressed.take(4).copied());
    }
}

/// Keeps a move on the safe side of a contact. One that has sunk in may stay as deep, and go no deeper.
#[inline]
pub(super) fn barrier(contact: &Contact) -> Plane {
    Plane { normal: contact.normal, offset: -contact.gap.max(0.0) }
}

impl Surroundings<'_> {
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
            // One that ends exactly on the ground has landed, whatever the rounding error.
            let ends_at_a_stop = closing.clone().any(|c| c.gap + c.normal.dot(by) < CONTACT_GAP);
            let share = closing.map(|c| c.gap / -c.normal.dot(by)).fold(1.0, f64::min);
            moved.feet += by * share;
            if !ends_at_a_stop && (rest - by).length() < ARRIVED {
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
}
