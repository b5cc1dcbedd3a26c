//! Turns a finished draft into its [`Changes`], and writes it into the world.

use smallvec::SmallVec;

use super::draft::Draft;
use super::{Change, Changes, Host, Hosted, World};
use crate::geometry::butt;
use crate::geometry::recipe::{Joints, Recipe, Stock};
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
        for &(place, [lost, gained]) in &self.joined_differently() {
            let Record { id, piece, body } = &space.records[place as usize];
            if self.pieces.get(id).is_some() || touched.binary_search(id).is_ok() {
                continue;
            }
            let joints = match body.recipe.stock.joints {
                Joints::Butt(patches) => Joints::Butt(patches & !lost | gained),
                _ => self.joints(*id, piece),
            };
            if joints != body.recipe.stock.joints {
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

    /// The places of the records whose joints may follow the changed masks, and for a wall or floor the patches that
    /// it loses and gains.
    #[inline]
    fn joined_differently(&self) -> SmallVec<[(u32, [u32; 2]); 16]> {
        let (mut found, mut reader) = (SmallVec::<[(u32, [u32; 2]); 16]>::new(), self.world.space.cells.reader());
        for &(vertex, [before, after]) in &self.masks.entries {
            let (old, new) = (butt::shares(before), butt::shares(after));
            let differing = (0..12).fold(!Slot::FACE_BITS, |all, bit| all | u32::from(old[bit] != new[bit]) << bit);
            for bit in bits(before & after & differing) {
                let slot = Slot::at_vertex(vertex, bit);
                let [old, new] =
                    [old, new].map(|shares| shares.get(bit as usize).map_or(0, |&share| butt::in_plane(slot, share)));
                if let Some(place) = reader.record(slot) {
                    found.push((place, [old & !new, new & !old]));
                }
            }
        }
        found.sort_unstable_by_key(|&(place, _)| place);
        found.dedup_by(|next, kept| {
            let is_same = next.0 == kept.0;
            kept.1 = if is_same { [0, 1].map(|i| kept.1[i] | next.1[i]) } else { kept.1 };
            is_same
        });
        found
    }
}

impl World {
    #[inline]
    pub(super) fn commit(&mut self, plan: &mut Plan) {
        let (grid, space) = (self.space.grid, &mut self.space);
        for (place, joints) in plan.rejoined.drain(..) {
            let Recipe { stock, door, cuts } = &space.records[place as usize].body.recipe;
            let recipe = Recipe { stock: Stock { joints, ..*stock }, door: *door, cuts: cuts.clone() };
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
