//! Turns a finished draft into its [`Changes`], and those into a [`Delta`].

use std::ops::Range;

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::change::Change;
use super::changes::Changes;
use super::stirring::{After, Stir, Stirred};
use crate::geometry::butt;
use crate::geometry::cache::Bodies;
use crate::geometry::figures::Figures;
use crate::geometry::recipe::{Joints, Recipe, Stock};
use crate::grid::Slot;
use crate::id::{PieceId, PlotId, PlotKey};
use crate::math::{bits, prefetch};
use crate::piece::Piece;
use crate::refusal::Result;
use crate::rules::contact::Ids;
use crate::rules::portions::Neighbourhood;
use crate::rules::{self, holes, joints};
use crate::storage::{BuiltDelta, Delta, Draft, Overlay, Record, Stored, View};

/// What a draft changes, and the recipe of every body that it needs. [`World::check`](super::World::check) stops here.
#[derive(Default)]
pub(super) struct Plans<'s> {
    own: Plan<'s>,
    in_plots: Vec<(PlotId, Plan<'s>)>,
}

impl<'s> Plans<'s> {
    /// Compares a draft with its store: the world's own grid, and then each plot, by id.
    #[inline]
    pub fn work_out(&mut self, draft: &mut Draft<'s>, changes: &mut Changes) -> Result<()> {
        draft.switch_to(PlotKey::WORLD);
        self.own.work_out(draft, changes)?;
        for id in draft.visited_plots() {
            draft.switch_to(id.into());
            if !draft.set_pieces().is_empty() || !draft.set_openings().is_empty() {
                let mut plan = Plan::default();
                plan.work_out(draft, changes)?;
                self.in_plots.push((id, plan));
            }
        }
        let store = draft.store;
        for (id, after) in draft.set_sceneries() {
            changes.scenery.extend(Change::between(*id, store.scenery.get(*id), after.as_ref()));
        }
        for (id, after) in draft.set_plots() {
            changes.plots.extend(Change::between(*id, store.plots.get(*id).map(|old| &old.plot), after.as_ref()));
        }
        if store.has_strength {
            let is_changed = |&(id, strain): &(PieceId, _)| {
                store.strains.get(id.0) != Some(&strain) && draft.piece_anywhere(id).is_some()
            };
            changes.strains.extend(draft.set_strains().filter(is_changed));
            changes.strains.sort_unstable();
        }
        changes.finish(store, |id| draft.piece_anywhere(id), draft, draft.next_id);
        draft.check_budget()
    }

    /// Builds the bodies, and gathers all that the store must be given.
    #[inline]
    pub fn fill(&mut self, delta: &mut Delta, draft: &mut Draft<'s>, changes: &Changes, bodies: &Bodies) {
        draft.switch_to(PlotKey::WORLD);
        self.own.fill(&mut delta.own, draft, changes, bodies);
        for (id, plan) in &mut self.in_plots {
            draft.switch_to((*id).into());
            let mut built = BuiltDelta::default();
            plan.fill(&mut built, draft, changes, bodies);
            if !built.is_empty() {
                delta.in_plots.push((*id, built));
            }
        }
        delta.figures = counted_figures(&draft.store.figures, changes);
        if draft.store.has_strength {
            delta.strains.extend(changes.strains.iter().map(|&(id, strain)| (id, Some(strain))));
            delta.strains.extend(changes.removed().map(|id| (id, None)));
        }
        draft.drain_into(delta);
    }
}

/// A store's figures as some changes leave them, unless no changed piece has one.
#[inline]
fn counted_figures(stored: &Figures, changes: &Changes) -> Option<Figures> {
    let mut figures = None;
    // All are counted in before any is counted out, so that none is dropped on the way.
    for (count, is_after) in [(1, true), (-1, false)] {
        let states = changes
            .pieces
            .iter()
            .filter_map(|change| if is_after { change.after.as_ref() } else { change.before.as_ref() });
        for model in states.filter_map(|piece| changes.model(piece.site.figure()?.name)) {
            figures.get_or_insert_with(|| stored.clone()).count(model, count);
        }
    }
    figures
}

/// The part of the [`Plans`] that is for the grid that the draft is in.
#[derive(Default)]
struct Plan<'s> {
    /// Which of the changed pieces are in this grid.
    changed: Range<usize>,
    /// The record of each, if it stood before.
    replaced: SmallVec<[Option<&'s Record>; 1]>,
    /// The recipe of each that stands afterwards.
    recipes: SmallVec<[Recipe; 1]>,
    /// Other pieces that get new joints alone.
    rejoined: SmallVec<[(&'s Record, Slot, Joints); 8]>,
    /// Other pieces that get new openings, mitres or portions.
    recut: SmallVec<[(&'s Record, Recipe); 1]>,
}

/// Whether a piece's geometry differs between two views. Frames and panes name their openings, so the ids count too.
#[inline]
pub(super) fn is_reshaped(before: &Stored, old: &Record, after: &impl View, piece: &Piece, recipe: &Recipe) -> bool {
    old.body.recipe != *recipe
        || !old.piece.stands_as(piece)
        || (old.piece.facing, old.piece.texture_start) != (piece.facing, piece.texture_start)
        || (!recipe.cuts.is_empty() && before.openings_in(old.id, &old.piece) != after.openings_in(old.id, piece))
}

/// A piece's recipe in a draft. It keeps the portion that it had, until those are worked out again.
#[inline]
fn recipe_in(draft: &Draft, id: PieceId, piece: &Piece, old: Option<&Record>) -> Recipe {
    let portion = old.filter(|old| old.piece.site == piece.site).and_then(|old| old.body.recipe.portion.clone());
    Recipe { portion, ..rules::recipe(draft, id, piece) }
}

#[inline]
fn charge_for(draft: &Draft, recipe: &Recipe) -> Result<()> {
    draft.charge(|| 1 + holes::point_count(&recipe.cuts));
    draft.check_budget()
}

impl<'s> Plan<'s> {
    #[inline]
    fn work_out(&mut self, draft: &Draft<'s>, changes: &mut Changes) -> Result<()> {
        // The pieces that are not changed themselves, but whose whole recipe must be worked out again.
        let mut touched = Ids::new();
        // These come first, so that they are on their way from memory while the changed pieces are seen to.
        let mut beside = Beside::new();
        find_beside(draft, &mut beside);
        self.changed_pieces(draft, changes, &mut touched)?;
        changed_openings(draft, changes, &mut touched);
        touched.sort_unstable();
        touched.dedup();
        self.touched_pieces(draft, changes, &touched)?;
        self.rejoined_pieces(draft, changes, &beside, &touched)?;
        let stirred = self.stirred_pieces(draft, changes)?;
        if !stirred.is_empty() {
            self.share_out(draft, changes, &stirred)?;
        }
        Ok(())
    }

    #[inline]
    fn changed_pieces(&mut self, draft: &Draft<'s>, changes: &mut Changes, touched: &mut Ids) -> Result<()> {
        let store = &draft.base();
        let first = changes.pieces.len();
        changes.pieces.reserve(draft.set_pieces().len());
        for &(id, ref after) in draft.set_pieces() {
            let old = draft.stored(id);
            let Some(change) = Change::between(id, old.map(|old| &old.piece), after.as_ref()) else {
                touched.push(id);
                continue;
            };
            if let Some(piece) = after {
                let recipe = recipe_in(draft, id, piece, old);
                charge_for(draft, &recipe)?;
                if old.is_some_and(|old| is_reshaped(store, old, draft, piece, &recipe)) {
                    changes.reshaped.push(id);
                }
                self.recipes.push(recipe);
            }
            let [from, to] = [&change.before, &change.after].map(|piece| piece.as_ref().map(|piece| &piece.site));
            for (site, is_arriving) in [(from, false), (to, true)] {
                if let Some(site) = site.filter(|_| from != to && store.may_have_free_pieces()) {
                    joints::add_claims_near(draft, id, site, is_arriving, touched);
                    draft.check_budget()?;
                }
            }
            changes.pieces.push(change);
            self.replaced.push(old);
        }
        self.changed = first..changes.pieces.len();
        Ok(())
    }

    fn touched_pieces(&mut self, draft: &Draft<'s>, changes: &mut Changes, touched: &[PieceId]) -> Result<()> {
        for record in touched.iter().filter_map(|&id| draft.base().built.record(id)) {
            if draft.piece(record.id) != Some(&record.piece) {
                continue;
            }
            let recipe = recipe_in(draft, record.id, &record.piece, Some(record));
            charge_for(draft, &recipe)?;
            if is_reshaped(&draft.base(), record, draft, &record.piece, &recipe) {
                changes.reshaped.push(record.id);
                self.recut.push((record, recipe));
            }
        }
        Ok(())
    }

    #[inline]
    fn rejoined_pieces(
        &mut self,
        draft: &Draft<'s>,
        changes: &mut Changes,
        beside: &Beside<'s>,
        touched: &[PieceId],
    ) -> Result<()> {
        beside.iter().for_each(|(record, ..)| prefetch(&*record.body));
        for &(record, slot, changed_zones) in beside {
            if draft.has_set(record.id) || touched.binary_search(&record.id).is_ok() {
                continue;
            }
            let joints = if slot.axis().is_some() {
                Joints::Butt(record.body.traits.zones ^ butt::in_plane(slot, changed_zones))
            } else {
                joints::of(draft, record.id, &record.piece)
            };
            if changed_zones != 0 || joints != record.body.recipe.stock.joints {
                charge_for(draft, &record.body.recipe)?;
                record.body.prefetch_recipe();
                changes.reshaped.push(record.id);
                self.rejoined.push((record, slot, joints));
            }
        }
        Ok(())
    }

    /// The pieces whose portions may change, by id.
    #[inline]
    fn stirred_pieces(&self, draft: &Draft<'s>, changes: &Changes) -> Result<Vec<PieceId>> {
        let mut stirred = Stirred::new(draft);
        let mut recipes = self.recipes.iter();
        for (change, &before) in changes.pieces[self.changed.clone()].iter().zip(&self.replaced) {
            let after = change.after.as_ref().and_then(|piece| Some((piece, recipes.next()?)));
            if before
                .zip(after)
                .is_none_or(|(old, (new, recipe))| old.piece.site != new.site || old.body.recipe != *recipe)
            {
                let after = after.map(|(piece, recipe)| After::recut(&piece.site, recipe, draft.grid()));
                stirred.add(&Stir { id: change.id, before, after });
                draft.check_budget()?;
            }
        }
        for (record, recipe) in &self.recut {
            let after = After::recut(&record.piece.site, recipe, draft.grid());
            stirred.add(&Stir { id: record.id, before: Some(record), after: Some(after) });
        }
        for (record, _, joints) in &self.rejoined {
            stirred.add_rejoined(record, joints);
        }
        Ok(stirred.finish())
    }

    /// Works out the portions of some pieces again, now that every piece has its joints and openings.
    fn share_out(&mut self, draft: &Draft<'s>, changes: &mut Changes, stirred: &[PieceId]) -> Result<()> {
        let rejoined = self.rejoined.drain(..).map(|(record, _, joints)| (record, record.body.recipe.rejoined(joints)));
        self.recut.extend(rejoined);
        let changed = &changes.pieces[self.changed.clone()];
        let standing = changed.iter().filter(|change| change.after.is_some()).map(|change| change.id);
        let mut planned: FxHashMap<PieceId, &mut Recipe> = standing.zip(&mut self.recipes).collect();
        planned.extend(self.recut.iter_mut().map(|(record, recipe)| (record.id, recipe)));
        for &id in stirred {
            if let (Some(Recipe { stock: stock @ Stock { joints: Joints::Mitre(_), .. }, .. }), Some(piece)) =
                (planned.get(&id), draft.piece(id))
                && !stock.claimed_bounds().is_empty()
            {
                draft.widen(id, stock.claimed_bounds().placed(&piece.site.axes(draft.grid())));
            }
        }

        let recipe_of = |id| planned.get(&id).map(|recipe| &**recipe).or_else(|| Some(&draft.stored(id)?.body.recipe));
        let neighbourhood = Neighbourhood { view: draft, recipe_of };
        let mut differing = Vec::new();
        for (id, piece) in stirred.iter().filter_map(|&id| Some((id, draft.piece(id)?))) {
            let portion = neighbourhood.portion(id, piece);
            if let Some(recipe) = recipe_of(id).filter(|recipe| recipe.portion != portion) {
                charge_for(draft, recipe)?;
                differing.push((id, portion));
            }
            draft.check_budget()?;
        }

        let mut others = Vec::new();
        for (id, portion) in differing {
            let old = draft.stored(id);
            changes.reshaped.extend(old.map(|old| old.id));
            match (planned.get_mut(&id), old) {
                (Some(recipe), _) => recipe.portion = portion,
                (None, old) => others.extend(old.map(|old| (old, Recipe { portion, ..old.body.recipe.clone() }))),
            }
        }
        self.recut.extend(others);
        Ok(())
    }

    #[inline]
    fn fill(&mut self, delta: &mut BuiltDelta, draft: &mut Draft, changes: &Changes, bodies: &Bodies) {
        let grid = draft.grid();
        let changed = &changes.pieces[self.changed.clone()];
        let mut bodies = bodies.open();
        for (record, slot, joints) in self.rejoined.drain(..) {
            delta.bodies.push((slot, bodies.rejoined(&record.body, joints, grid)));
        }
        for (record, recipe) in self.recut.drain(..) {
            let body = bodies.get(recipe, grid);
            if let Some(slot) = record.piece.site.slot() {
                delta.bodies.push((slot, body));
            } else {
                delta.leaving.push(record.id);
                delta.arriving.push(Record { body, ..*record });
            }
        }
        delta.leaving.extend(changed.iter().filter(|change| change.before.is_some()).map(|change| change.id));
        let standing = changed.iter().filter_map(|change| Some((change.id, change.after?)));
        for ((id, piece), recipe) in standing.zip(self.recipes.drain(..)) {
            delta.arriving.push(Record { id, piece, body: bodies.get(recipe, grid) });
        }
        draft.drain_grid_into(delta);
    }
}

fn changed_openings(draft: &Draft, changes: &mut Changes, touched: &mut Ids) {
    let store = &draft.base();
    for (id, after) in draft.set_openings() {
        let states = [store.indexed_opening(*id), after.as_ref()];
        let [before, after] = states.map(|state| state.map(|indexed| &indexed.opening));
        changes.openings.extend(Change::between(*id, before, after));
        if !before.zip(after).is_some_and(|(before, after)| before.cuts_as(after)) {
            touched.extend(states.into_iter().flatten().flat_map(|state| store.pieces_cut_by(state)).map(|(id, _)| id));
        }
    }
}

/// Pieces that may have another share of a changed vertex. Each wall or floor has the zones that it loses or gains.
type Beside<'s> = SmallVec<[(&'s Record, Slot, u32); 8]>;

/// Finds them among the slots that were and are taken at those vertices.
#[inline]
fn find_beside<'s>(draft: &Draft<'s>, beside: &mut Beside<'s>) {
    let mut slots = Overlay::<Slot, u32, 8>::default();
    for &(vertex, [before, after]) in draft.set_masks() {
        let (old, new) = (butt::shares(before), butt::shares(after));
        let differing = (0..12).fold(0, |all, bit| all | u32::from(old[bit] != new[bit]) << bit);
        for bit in bits(before & after & differing) {
            *slots.entry(Slot::at_vertex(vertex, bit), || 0) |= old[bit as usize] ^ new[bit as usize];
        }
        let insides = if draft.has_set_slopes() { !Slot::FACE_BITS } else { joints::bevelled_against(before ^ after) };
        for bit in bits(before & after & insides) {
            slots.entry(Slot::at_vertex(vertex, bit), || 0);
        }
    }
    let mut reader = draft.base().built.reader();
    for &(slot, zones) in &slots.entries {
        if let Some(record) = reader.record(slot) {
            prefetch(record);
            beside.push((record, slot, zones));
        }
    }
    if let [(_, Some(piece))] = draft.set_pieces()
        && let Some(slot) = piece.site.slot()
    {
        reader.prefetch_room(slot);
    }
}
