//! Turns a finished draft into its [`Changes`], and writes it into the world.

use smallvec::SmallVec;

use super::draft::Draft;
use super::{Change, Changes, Host, Hosted, World};
use crate::geometry::butt;
use crate::geometry::recipe::{Joints, Recipe};
use crate::grid::{Cell, Slot, bits};
use crate::opening::Anchor;
use crate::space::Record;

/// All that is needed to apply a command. Applying it cannot fail.
#[derive(Default)]
pub(super) struct Plan {
    pub changes: Changes,
    /// The recipe of each changed piece that stands afterwards.
    recipes: SmallVec<[Recipe; 1]>,
    /// Other pieces, by their place among the records, that get new joints.
    rejoined: SmallVec<[(u32, Joints); 8]>,
    /// Other pieces that get new openings or mitres.
    recut: Vec<(u32, Recipe)>,
    masks: SmallVec<[(Cell, [u32; 2]); 8]>,
    hosts: SmallVec<[(Host, Hosted); 0]>,
    next_id: u64,
}

fn changed<Id: Copy, T: Clone + PartialEq>(id: Id, before: Option<&T>, after: &Option<T>) -> Option<Change<Id, T>> {
    (before != after.as_ref()).then(|| Change { id, before: before.cloned(), after: after.clone() })
}

impl Draft<'_> {
    #[inline]
    pub fn finish(&mut self, plan: &mut Plan) {
        let (world, space) = (self.world, &self.world.space);
        let mut touched = std::mem::take(&mut self.touched);
        for (id, after) in &self.pieces.entries {
            let record = if id.0 < world.next_id { space.record(*id) } else { None };
            let Some(change) = changed(*id, record.map(|record| &record.piece), after) else {
                touched.push(*id);
                continue;
            };
            if let Some(piece) = after {
                let recipe = self.recipe(*id, piece);
                let differs =
                    |r: &Record| (&r.body.recipe, r.piece.site, r.piece.facing) != (&recipe, piece.site, piece.facing);
                plan.changes.reshaped.extend(record.is_some_and(differs).then_some(*id));
                plan.recipes.push(recipe);
            }
            plan.changes.pieces.push(change);
        }
        touched.sort_unstable();
        touched.dedup();
        for place in touched.iter().filter_map(|&id| space.place_of(id)) {
            let Record { id, piece, body } = &space.records[place as usize];
            if self.piece(*id) == Some(piece)
                && let recipe = self.recipe(*id, piece)
                && recipe != body.recipe
            {
                plan.changes.reshaped.push(*id);
                plan.recut.push((place, recipe));
            }
        }
        for place in self.joined_differently() {
            let Record { id, piece, body } = &space.records[place as usize];
            let is_done = self.pieces.get(id).is_some() || touched.binary_search(id).is_ok();
            if !is_done
                && let joints = self.joints(*id, piece)
                && joints != body.recipe.stock.joints
            {
                plan.changes.reshaped.push(*id);
                plan.rejoined.push((place, joints));
            }
        }
        plan.changes.reshaped.sort_unstable();
        plan.changes
            .openings
            .extend(self.openings.entries.iter().filter_map(|(id, o)| changed(*id, world.opening(*id), o)));
        plan.changes
            .scenery
            .extend(self.scenery.entries.iter().filter_map(|(id, s)| changed(*id, world.scenery(*id), s)));
        let openings = plan.changes.openings.iter().flat_map(|change| change.before.iter().chain(&change.after));
        plan.changes.hosts.extend(openings.filter_map(|opening| match opening.anchor {
            Anchor::Plane { owner, .. } => Some(owner),
            Anchor::Piece(id) => self.piece(id).or(world.piece(id)).map(|piece| piece.owner),
        }));
        self.fallen
            .retain(|fallen| world.piece(fallen.piece).is_some() && self.pieces.get(&fallen.piece) == Some(&None));
        self.fallen.sort_by_key(|fallen| fallen.distance);
        plan.changes.collapsed = std::mem::take(&mut self.fallen);
        plan.masks = std::mem::take(&mut self.masks.entries);
        plan.hosts = std::mem::take(&mut self.hosts.entries);
        plan.next_id = self.next_id;
    }

    /// The places of the records whose joints may follow the changed masks.
    #[inline]
    fn joined_differently(&self) -> SmallVec<[u32; 16]> {
        let (mut places, mut reader) = (SmallVec::new(), self.world.space.cells.reader());
        for &(vertex, [before, after]) in &self.masks.entries {
            let (old, new) = (butt::shares(before), butt::shares(after));
            let may_differ = |&bit: &u32| bit >= 12 || old[bit as usize] != new[bit as usize];
            places.extend(
                bits(before & after).filter(may_differ).filter_map(|bit| reader.record(Slot::at_vertex(vertex, bit))),
            );
        }
        places.sort_unstable();
        places.dedup();
        places
    }
}

impl World {
    #[inline]
    pub(super) fn commit(&mut self, plan: &mut Plan) {
        let (grid, space) = (self.space.grid, &mut self.space);
        for (place, joints) in plan.rejoined.drain(..) {
            let mut recipe = space.records[place as usize].body.recipe.clone();
            recipe.stock.joints = joints;
            space.reshape(place, self.bodies.get(recipe, &grid));
        }
        for (place, recipe) in plan.recut.drain(..) {
            space.reshape(place, self.bodies.get(recipe, &grid));
        }
        // Removing moves records, so it comes after all that goes by their places.
        plan.changes.pieces.iter().filter(|change| change.before.is_some()).for_each(|change| space.remove(change.id));
        plan.masks
            .iter()
            .filter(|(_, masks)| masks[0] != masks[1])
            .for_each(|&(at, masks)| space.cells.set_mask(at, masks[1]));
        let standing = plan.changes.pieces.iter().filter_map(|change| Some((change.id, change.after?)));
        for ((id, piece), recipe) in standing.zip(plan.recipes.drain(..)) {
            space.insert(Record { id, piece, body: self.bodies.get(recipe, &grid) });
        }
        for Change { id, after, .. } in &plan.changes.openings {
            match after {
                Some(opening) => self.openings.insert(*id, opening.clone()),
                None => self.openings.remove(id),
            };
        }
        for (host, ids) in plan.hosts.drain(..) {
            if ids.is_empty() {
                self.hosts.remove(&host)
            } else {
                self.hosts.insert(host, ids)
            };
        }
        plan.changes.scenery.iter().for_each(|change| space.set_scenery(change.id, change.after.clone()));
        self.next_id = plan.next_id;
    }
}
