//! Turns a finished draft into its [`Changes`], and those into a [`Delta`].

use smallvec::SmallVec;

use super::changes::{Change, Changes};
use crate::geometry::butt;
use crate::geometry::cache::Bodies;
use crate::geometry::recipe::{Joints, Recipe, Stock};
use crate::grid::{Slot, bits};
use crate::id::PieceId;
use crate::math::Bounds;
use crate::piece::{FreeWall, Piece, Site};
use crate::refusal::Result;
use crate::rules::{self, holes, joints};
use crate::storage::{Delta, Draft, Record, Store, View};

/// What a draft changes, and the recipe of every body that it needs. [`World::check`](super::World::check) stops here.
#[derive(Default)]
pub(super) struct Plan<'s> {
    /// The recipe of each changed piece that stands afterwards.
    recipes: SmallVec<[Recipe; 1]>,
    /// Other pieces that get new joints alone.
    rejoined: SmallVec<[(&'s Record, Joints); 8]>,
    /// Other pieces that get new openings or mitres.
    recut: Vec<(&'s Record, Recipe)>,
}

/// A piece whose joints may follow a mask that has changed. If it is a wall or floor, it loses and gains these zones.
#[derive(Clone, Copy)]
struct JointChange<'s> {
    record: &'s Record,
    lost: u32,
    gained: u32,
}

/// Whether a piece's geometry differs between two views. Frames and panes name their openings, so the ids count too.
#[inline]
pub(super) fn is_reshaped(before: &Store, old: &Record, after: &impl View, piece: &Piece, recipe: &Recipe) -> bool {
    old.body.recipe != *recipe
        || old.piece.site != piece.site
        || old.piece.facing != piece.facing
        || (!recipe.cuts.is_empty() && before.openings_in(old.id, &old.piece) != after.openings_in(old.id, piece))
}

fn charge_for(draft: &Draft, recipe: &Recipe) -> Result<()> {
    draft.charge(|| 1 + holes::point_count(&recipe.cuts));
    draft.check_budget()
}

impl<'s> Plan<'s> {
    /// Compares a draft with its store.
    #[inline]
    pub fn work_out(&mut self, draft: &Draft<'s>, changes: &mut Changes) -> Result<()> {
        // The pieces that are not changed themselves, but whose whole recipe must be worked out again.
        let mut touched = Vec::new();
        self.changed_pieces(draft, changes, &mut touched)?;
        changed_openings(draft, changes, &mut touched);
        for (id, after) in draft.set_sceneries() {
            changes.scenery.extend(Change::between(*id, draft.store.scenery(*id), after.as_ref()));
        }
        touched.sort_unstable();
        touched.dedup();
        self.touched_pieces(draft, changes, &touched)?;
        self.rejoined_pieces(draft, changes, &touched)?;
        changes.finish(draft.store, draft, draft.next_id);
        draft.check_budget()
    }

    #[inline]
    fn changed_pieces(&mut self, draft: &Draft<'s>, changes: &mut Changes, touched: &mut Vec<PieceId>) -> Result<()> {
        let store = draft.store;
        changes.pieces.reserve(draft.set_pieces().len());
        for &(id, ref after) in draft.set_pieces() {
            let old = draft.stored(id);
            let Some(change) = Change::between(id, old.map(|old| &old.piece), after.as_ref()) else {
                touched.push(id);
                continue;
            };
            if let Some(piece) = after {
                let recipe = rules::recipe(draft, id, piece);
                charge_for(draft, &recipe)?;
                if old.is_some_and(|old| is_reshaped(store, old, draft, piece, &recipe)) {
                    changes.reshaped.push(id);
                }
                self.recipes.push(recipe);
            }
            let [from, to] = [&change.before, &change.after].map(|piece| piece.as_ref().map(|piece| &piece.site));
            for (site, is_arriving) in [(from, false), (to, true)] {
                if let Some(Site::FreeWall(wall)) = site.filter(|_| from != to) {
                    touch_mitres(draft, wall, is_arriving, touched);
                    draft.check_budget()?;
                }
            }
            changes.pieces.push(change);
        }
        Ok(())
    }

    fn touched_pieces(&mut self, draft: &Draft<'s>, changes: &mut Changes, touched: &[PieceId]) -> Result<()> {
        for record in touched.iter().filter_map(|&id| draft.store.plot.record(id)) {
            if draft.piece(record.id) != Some(&record.piece) {
                continue;
            }
            let recipe = rules::recipe(draft, record.id, &record.piece);
            charge_for(draft, &recipe)?;
            if is_reshaped(draft.store, record, draft, &record.piece, &recipe) {
                changes.reshaped.push(record.id);
                self.recut.push((record, recipe));
            }
        }
        Ok(())
    }

    #[inline]
    fn rejoined_pieces(&mut self, draft: &Draft<'s>, changes: &mut Changes, touched: &[PieceId]) -> Result<()> {
        let mut found = SmallVec::new();
        joint_changes(draft, &mut found);
        for same in found.chunk_by(|a, b| a.record.id == b.record.id) {
            let record = same[0].record;
            if draft.has_set(record.id) || touched.binary_search(&record.id).is_ok() {
                continue;
            }
            let old = &record.body.recipe;
            let joints = match old.stock.joints {
                Joints::Butt(zones) => {
                    let kept = same.iter().fold(zones, |zones, change| zones & !change.lost);
                    Joints::Butt(same.iter().fold(kept, |zones, change| zones | change.gained))
                }
                _ => joints::of(draft, record.id, &record.piece),
            };
            if joints != old.stock.joints {
                charge_for(draft, old)?;
                changes.reshaped.push(record.id);
                self.rejoined.push((record, joints));
            }
        }
        Ok(())
    }

    /// Builds the bodies, and gathers all that the store must be given.
    #[inline]
    pub fn fill(&mut self, delta: &mut Delta, draft: &mut Draft, changes: &Changes, bodies: &Bodies) {
        let grid = draft.store.grid();
        let mut rebuild = |record: &Record, recipe: Recipe| {
            let body = bodies.get(recipe, grid);
            if let Some(slot) = record.piece.site.slot() {
                delta.bodies.push((slot, body));
            } else {
                delta.leaving.push(record.id);
                delta.arriving.push(Record { body, ..*record });
            }
        };
        for (record, joints) in self.rejoined.drain(..) {
            let Recipe { stock, door, cuts } = &record.body.recipe;
            rebuild(record, Recipe { stock: Stock { joints, ..*stock }, door: *door, cuts: cuts.clone() });
        }
        for (record, recipe) in self.recut.drain(..) {
            rebuild(record, recipe);
        }
        delta.leaving.extend(changes.pieces.iter().filter(|change| change.before.is_some()).map(|change| change.id));
        let standing = changes.pieces.iter().filter_map(|change| Some((change.id, change.after?)));
        for ((id, piece), recipe) in standing.zip(self.recipes.drain(..)) {
            delta.arriving.push(Record { id, piece, body: bodies.get(recipe, grid) });
        }
        draft.drain_into(delta);
    }
}

fn changed_openings(draft: &Draft, changes: &mut Changes, touched: &mut Vec<PieceId>) {
    let store = draft.store;
    for (id, after) in draft.set_openings() {
        let states = [store.indexed_opening(*id), after.as_ref()];
        let [before, after] = states.map(|state| state.map(|indexed| &indexed.opening));
        changes.openings.extend(Change::between(*id, before, after));
        if !before.zip(after).is_some_and(|(before, after)| before.cuts_as(after)) {
            touched.extend(states.into_iter().flatten().flat_map(|state| store.pieces_cut_by(state)).map(|(id, _)| id));
        }
    }
}

/// Notes the free walls whose mitres may change as another arrives or leaves.
fn touch_mitres(draft: &Draft, wall: &FreeWall, is_arriving: bool, touched: &mut Vec<PieceId>) {
    for end in [wall.start(), wall.end()] {
        let upright = joints::upright_at(wall, end);
        let touch = |record: &Record| {
            draft.charge(|| 1);
            if joints::mitres_may_change(record, wall, is_arriving, draft.grid()) {
                touched.push(record.id);
            }
        };
        draft.store.plot.each_loose(|bounds: &Bounds| bounds.meets(&upright), touch);
    }
}

/// Finds, by id, the pieces that stood and stand at a changed vertex and may have another share of it.
#[inline]
fn joint_changes<'s>(draft: &Draft<'s>, found: &mut SmallVec<[JointChange<'s>; 16]>) {
    let mut reader = draft.store.plot.reader();
    for &(vertex, [before, after]) in draft.set_masks() {
        let [old, new] = [before, after].map(butt::shares);
        let differing_faces = (0..12).fold(0, |faces, bit| faces | u32::from(old[bit] != new[bit]) << bit);
        for bit in bits(before & after & (differing_faces | !Slot::FACE_BITS)) {
            let slot = Slot::at_vertex(vertex, bit);
            let zones = |shares: &[u32; 12]| shares.get(bit as usize).map_or(0, |&share| butt::in_plane(slot, share));
            let [old, new] = [old, new].map(zones);
            if let Some(record) = reader.record(slot) {
                found.push(JointChange { record, lost: old & !new, gained: new & !old });
            }
        }
    }
    found.sort_unstable_by_key(|change| change.record.id);
}
