//! Taking a step back, unless other work has made that impossible.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};

use super::changes::Change;
use super::run::Run;
use crate::id::{OpeningId, PieceId, SceneryId};
use crate::limits;
use crate::math::without_negative_zero;
use crate::opening::{Fill, PlacedOpening};
use crate::piece::Piece;
use crate::refusal::{Refusal, Result, at_most, require};
use crate::rules::overlap::{self, Overlap};
use crate::rules::{collapse, contact};
use crate::scenery::Scenery;
use crate::settings::Settings;
use crate::storage::View;

/// The content of [`Command::Restore`](crate::Command::Restore): how some things should be now, and what to make them.
///
/// It is refused as stale if one of them has been changed since, if a slot that it needs is taken, or if it would
/// bring down or leave without a wall anything that it does not name. Damage, broken glass and swung doors that came
/// since do not make it stale. Of the [`Rules`](crate::Rules), only a new overlap or a second free wall does, so the
/// last step can always be taken back.
///
/// A patch can set anything, so a server should keep its players' histories itself, and accept none from a client.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Patch {
    pub(super) pieces: Vec<Change<PieceId, Piece>>,
    pub(super) openings: Vec<Change<OpeningId, PlacedOpening>>,
    pub(super) scenery: Vec<Change<SceneryId, Scenery>>,
    /// The overlaps that its openings had when they were last as it makes them, in order.
    #[serde(default)]
    pub(super) old_overlaps: Vec<Overlap>,
}

/// Things with a state that play changes all the time, and that an undo should leave alone.
trait HasPlayState: Clone + PartialEq {
    /// Gives the things before and after a change the present state of doors and glass, where the change did not
    /// touch that, and adds to both the damage that has come since.
    fn carry_play_state(&self, before: &mut Self, after: Option<&mut Self>, settings: &Settings);
}

fn carry<T: Copy + PartialEq>(now: T, before: &mut T, after: Option<&mut T>) {
    if after.as_deref().is_none_or(|after| after == before) {
        *before = now;
        if let Some(after) = after {
            *after = now;
        }
    }
}

/// Damage since the change is carried as the same share of health, and never quite destroys.
fn carry_damage(now: f64, before: &mut f64, after: Option<&mut f64>, [old_health, new_health]: [f64; 2]) {
    let since = now - std::mem::replace(before, now);
    if let Some(after) = after.filter(|_| since != 0.0) {
        *after = (*after + since * (new_health / old_health)).min(new_health.next_down()).max(0.0);
    }
}

impl HasPlayState for Piece {
    fn carry_play_state(&self, before: &mut Self, mut after: Option<&mut Self>, settings: &Settings) {
        let materials = [self.material, after.as_ref().map_or(self.material, |after| after.material)];
        let healths = materials.map(|material| settings.full_health(material).unwrap_or(1.0));
        carry(self.door_open, &mut before.door_open, after.as_mut().map(|after| &mut after.door_open));
        carry_damage(self.damage, &mut before.damage, after.map(|after| &mut after.damage), healths);
    }
}

impl HasPlayState for PlacedOpening {
    fn carry_play_state(&self, before: &mut Self, mut after: Option<&mut Self>, settings: &Settings) {
        carry(self.door_open, &mut before.door_open, after.as_mut().map(|after| &mut after.door_open));
        carry(self.fill, &mut before.fill, after.as_mut().map(|after| &mut after.fill));
        let healths = [settings.opening_health; 2];
        carry_damage(self.damage, &mut before.damage, after.map(|after| &mut after.damage), healths);
    }
}

impl HasPlayState for Scenery {
    fn carry_play_state(&self, _: &mut Self, _: Option<&mut Self>, _: &Settings) {}
}

/// What a thing should become, if it still is as the change expects.
fn target<Id: std::fmt::Display, T: HasPlayState>(
    kind: &str,
    change: &Change<Id, T>,
    now: Option<&T>,
    settings: &Settings,
) -> Result<Option<T>> {
    let Change { id, before, after } = change;
    let (mut before, mut after) = (before.clone(), after.clone());
    if let (Some(now), Some(before)) = (now, &mut before) {
        now.carry_play_state(before, after.as_mut(), settings);
    }
    require!(now.is_some() || before.is_none(), Stale, "{kind} {id} is gone");
    require!(now == before.as_ref(), Stale, "{kind} {id} has been changed since");
    Ok(after)
}

/// What a patch may have left wrong, to be checked once all of it is in.
#[derive(Default)]
struct Doubts {
    /// Pieces that are new, or have lost a support.
    weakened: Vec<PieceId>,
    /// Openings that have lost a piece.
    orphaned: Vec<OpeningId>,
    /// Openings that are new, or have another place or shape.
    moved: BTreeSet<OpeningId>,
}

impl Run<'_> {
    pub fn restore(&mut self, patch: &Patch) -> Result<()> {
        let pieces = patch.pieces.iter().map(|change| change.id.0);
        let others = patch.openings.iter().map(|c| c.id.0).chain(patch.scenery.iter().map(|c| c.id.0));
        let mut ids: Vec<u64> = pieces.chain(others).collect();
        ids.sort_unstable();
        require!(ids.windows(2).all(|pair| pair[0] != pair[1]), Invalid, "the patch names one thing twice");
        require!(ids.iter().all(|&id| id < self.draft.next_id), Stale, "it belongs to another world");
        // The earlier commands' crowded pieces are not this one's to answer for.
        let crowded = std::mem::take(&mut self.crowded);
        let restored = self.restore_each(patch);
        self.crowded = crowded;
        restored.map_err(|refusal| match refusal {
            Refusal::Stale(_) | Refusal::TooLarge(_) => refusal,
            other => Refusal::Stale(other.to_string()),
        })
    }

    /// Checks that what a change makes anew has a number that is the id of nothing.
    fn check_free<Id, T>(&self, change: &Change<Id, T>, id: u64) -> Result<()> {
        let is_taken = || {
            self.draft.piece(PieceId(id)).is_some()
                || self.draft.opening(OpeningId(id)).is_some()
                || self.draft.scenery(SceneryId(id)).is_some()
        };
        require!(change.before.is_some() || !is_taken(), Stale, "it belongs to another world");
        self.draft.check_budget()
    }

    fn restore_each(&mut self, patch: &Patch) -> Result<()> {
        let mut doubts = Doubts::default();
        self.restore_scenery(&patch.scenery, &mut doubts)?;
        self.restore_pieces(&patch.pieces, &mut doubts)?;
        self.restore_openings(&patch.openings, &mut doubts)?;

        for &id in doubts.orphaned.iter().chain(&doubts.moved) {
            require!(!self.draft.is_adrift(id), Stale, "opening {id} would have no piece to be in");
        }
        let mut recut: BTreeSet<PieceId> = patch.pieces.iter().map(|change| change.id).collect();
        for &id in &doubts.moved {
            recut.extend(self.draft.pieces_cut_by(self.find_opening(id)?).map(|(piece, _)| piece));
        }
        for id in recut {
            self.check_holes(id)?;
        }
        self.check_crowded()?;
        for found @ [_, with] in overlap::with_others(&self.draft, &self.draft, &doubts.moved)? {
            if patch.old_overlaps.binary_search(&found).is_err() {
                return Err(Refusal::Overlap { with });
            }
        }
        if self.draft.settings().support
            && let Some(id) = collapse::unheld(&self.draft, &doubts.weakened, false)?.into_iter().min()
        {
            return Err(Refusal::Stale(format!("nothing would hold piece {id} up")));
        }
        Ok(())
    }

    fn restore_scenery(&mut self, changes: &[Change<SceneryId, Scenery>], doubts: &mut Doubts) -> Result<()> {
        for change in changes {
            let after = target("scenery", change, self.draft.scenery(change.id), self.draft.settings())?;
            self.check_free(change, change.id.0)?;
            if let Some(before) = &change.before {
                doubts.weakened.extend(contact::resting_on(&self.draft, before)?);
            }
            self.draft.set_scenery(change.id, after.map(Scenery::checked).transpose()?);
        }
        Ok(())
    }

    fn restore_pieces(&mut self, changes: &[Change<PieceId, Piece>], doubts: &mut Doubts) -> Result<()> {
        let settings = &*self.draft.store.settings;
        // All leave before any arrives, since one may take another's slot.
        let mut arriving = Vec::new();
        for change @ &Change { id, before, .. } in changes {
            let after = target("piece", change, self.draft.piece(id), settings)?;
            self.check_free(change, id.0)?;
            match (before, after) {
                (Some(before), Some(after)) if (before.site, before.owner) == (after.site, after.owner) => {
                    self.draft.alter_piece(id, after.checked(settings, self.draft.grid())?);
                    continue;
                }
                (Some(before), _) => {
                    if settings.support {
                        doubts.weakened.extend(contact::neighbours(&self.draft, id, &before.site));
                    }
                    self.drop_noting_openings(id, &mut doubts.orphaned);
                }
                (None, _) => {}
            }
            arriving.extend(after.map(|piece| (id, piece)));
        }
        for (id, piece) in arriving {
            self.admit(id, piece)?;
            doubts.weakened.push(id);
        }
        Ok(())
    }

    fn restore_openings(&mut self, changes: &[Change<OpeningId, PlacedOpening>], doubts: &mut Doubts) -> Result<()> {
        let settings = &*self.draft.store.settings;
        for change in changes {
            let now = self.draft.indexed_opening(change.id);
            let after = target("opening", change, now.map(|now| &now.opening), settings)?;
            self.check_free(change, change.id.0)?;
            let Some(mut opening) = after else {
                self.draft.set_opening(change.id, None);
                continue;
            };
            opening.check(self.draft.grid(), settings.opening_health)?;
            opening.damage = without_negative_zero(opening.damage);
            opening.door_open &= opening.fill == Fill::Door;
            let indexed = match now {
                Some(now) if now.opening.is_placed_as(&opening) => now.changed_to(opening, self.draft.grid()),
                _ => {
                    doubts.moved.insert(change.id);
                    self.index_opening(opening)?
                }
            };
            self.draft.set_opening(change.id, Some(indexed));
        }
        at_most("openings", self.draft.opening_count(), limits::OPENINGS)
    }
}
