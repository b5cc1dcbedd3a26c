//! Taking a step back, unless other work has made that impossible.

use serde::{Deserialize, Serialize};

use super::Change;
use super::draft::Draft;
use crate::id::{OpeningId, PieceId, SceneryId};
use crate::limits;
use crate::opening::{Fill, PlacedOpening};
use crate::piece::Piece;
use crate::refusal::{Refusal, Result, at_most, require};
use crate::scenery::Scenery;
use crate::settings::Settings;

/// The content of [`Command::Restore`](crate::Command::Restore): how some things should be now, and what to make them.
///
/// It is refused as stale if one of them has been changed since, if a slot that it needs is taken, or if it would
/// bring down or leave without a wall anything that it does not name. Damage, broken glass and swung doors that came
/// since do not make it stale.
///
/// A patch can set anything, so a server should keep its players' histories itself, and accept none from a client.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Patch {
    pub(super) pieces: Vec<Change<PieceId, Piece>>,
    pub(super) openings: Vec<Change<OpeningId, PlacedOpening>>,
    pub(super) scenery: Vec<Change<SceneryId, Scenery>>,
}

/// Things with a state that play changes all the time, and that an undo should leave alone.
trait Wears: Clone + PartialEq {
    /// Gives the things before and after a change the present state of doors and glass, where the change did not
    /// touch that, and adds to both the damage that has come since.
    fn carry_wear(&self, before: &mut Self, after: Option<&mut Self>, settings: &Settings);
}

fn carry<T: Copy + PartialEq>(now: T, before: &mut T, after: Option<&mut T>) {
    if after.as_deref().is_none_or(|after| after == before) {
        *before = now;
        after.into_iter().for_each(|after| *after = now);
    }
}

/// Damage since the change is carried as the same share of health, and never quite destroys.
fn carry_damage(now: f64, before: &mut f64, after: Option<&mut f64>, [old_health, new_health]: [f64; 2]) {
    let since = now - std::mem::replace(before, now);
    if let Some(after) = after.filter(|_| since != 0.0) {
        *after = (*after + since * (new_health / old_health)).min(new_health.next_down()).max(0.0);
    }
}

impl Wears for Piece {
    fn carry_wear(&self, before: &mut Self, mut after: Option<&mut Self>, settings: &Settings) {
        let materials = [self.material, after.as_ref().map_or(self.material, |after| after.material)];
        let healths = materials.map(|material| settings.full_health(material).unwrap_or(1.0));
        carry(self.door_open, &mut before.door_open, after.as_mut().map(|after| &mut after.door_open));
        carry_damage(self.damage, &mut before.damage, after.map(|after| &mut after.damage), healths);
    }
}

impl Wears for PlacedOpening {
    fn carry_wear(&self, before: &mut Self, mut after: Option<&mut Self>, settings: &Settings) {
        carry(self.door_open, &mut before.door_open, after.as_mut().map(|after| &mut after.door_open));
        carry(self.fill, &mut before.fill, after.as_mut().map(|after| &mut after.fill));
        let healths = [settings.opening_health; 2];
        carry_damage(self.damage, &mut before.damage, after.map(|after| &mut after.damage), healths);
    }
}

impl Wears for Scenery {
    fn carry_wear(&self, _: &mut Self, _: Option<&mut Self>, _: &Settings) {}
}

/// What a thing should become, if it still is as the change expects.
fn target<Id: std::fmt::Display, T: Wears>(
    kind: &str,
    change: &Change<Id, T>,
    now: Option<&T>,
    settings: &Settings,
) -> Result<Option<T>> {
    let (mut before, mut after, id) = (change.before.clone(), change.after.clone(), &change.id);
    if let (Some(now), Some(before)) = (now, &mut before) {
        now.carry_wear(before, after.as_mut(), settings);
    }
    require!(now.is_some() || before.is_none(), Stale, "{kind} {id} is gone");
    require!(now == before.as_ref(), Stale, "{kind} {id} has been changed since");
    Ok(after)
}

impl Draft<'_> {
    pub fn restore(&mut self, patch: &Patch) -> Result<()> {
        let pieces = patch.pieces.iter().map(|change| change.id.0);
        let others = patch.openings.iter().map(|c| c.id.0).chain(patch.scenery.iter().map(|c| c.id.0));
        let mut ids: Vec<u64> = pieces.chain(others).collect();
        ids.sort_unstable();
        require!(ids.windows(2).all(|pair| pair[0] != pair[1]), Invalid, "the patch names one thing twice");
        require!(ids.iter().all(|&id| id < self.next_id), Stale, "it belongs to another world");
        self.restore_each(patch).map_err(|refusal| match refusal {
            Refusal::Stale(_) | Refusal::TooLarge(_) => refusal,
            other => Refusal::Stale(other.to_string()),
        })
    }

    /// Whether a number is the id of anything.
    fn is_taken(&self, id: u64) -> bool {
        self.piece(PieceId(id)).is_some()
            || self.opening(OpeningId(id)).is_some()
            || self.scenery(SceneryId(id)).is_some()
    }

    fn restore_each(&mut self, patch: &Patch) -> Result<()> {
        let settings = &self.world.settings;
        let (mut weakened, mut orphans, mut arriving) = (Vec::new(), Vec::new(), Vec::new());
        for change in &patch.scenery {
            let after = target("scenery", change, self.scenery(change.id), settings)?;
            require!(change.before.is_some() || !self.is_taken(change.id.0), Stale, "it belongs to another world");
            weakened.extend(change.before.iter().flat_map(|scenery| self.resting_on(scenery)));
            self.set_scenery(change.id, after.map(super::run::checked).transpose()?);
        }
        for change in &patch.pieces {
            let (id, after) = (change.id, target("piece", change, self.piece(change.id), settings)?);
            match (change.before, after) {
                (Some(before), Some(after)) if (before.site, before.owner) == (after.site, after.owner) => {
                    self.alter_piece(id, after.checked(settings, self.grid)?);
                    continue;
                }
                (Some(before), _) => {
                    weakened.extend(if settings.support {
                        self.neighbours(id, &before.site)
                    } else {
                        Default::default()
                    });
                    self.drop_noting_openings(id, &mut orphans);
                }
                (None, _) => {
                    require!(!self.is_taken(id.0), Stale, "it belongs to another world");
                }
            }
            arriving.extend(after.map(|piece| (id, piece)));
        }
        for (id, piece) in arriving {
            self.admit(id, piece)?;
            weakened.push(id);
        }
        let mut moved = Vec::new();
        for change in &patch.openings {
            let mut after = target("opening", change, self.opening(change.id), settings)?;
            require!(change.before.is_some() || !self.is_taken(change.id.0), Stale, "it belongs to another world");
            if let Some(opening) = &mut after {
                opening.check(self.grid, settings.opening_health)?;
                (opening.damage, opening.door_open) =
                    (opening.damage + 0.0, opening.door_open && opening.fill == Fill::Door);
                let place = |o: &PlacedOpening| (o.anchor, o.at, o.outline.clone());
                moved.extend((change.before.as_ref().map(place) != Some(place(opening))).then_some(change.id));
            }
            self.set_opening(change.id, after);
        }
        at_most("openings", self.opening_count, limits::OPENINGS)?;

        for &id in orphans.iter().chain(&moved) {
            let is_adrift = self.opening(id).is_some_and(|opening| self.pieces_cut_by(opening).is_empty());
            require!(!is_adrift, Stale, "opening {id} would have no piece to be in");
        }
        for id in moved {
            let pieces = self.pieces_cut_by(&self.find_opening(id)?);
            pieces.iter().try_for_each(|(piece_id, piece)| self.check_crowding(id, *piece_id, piece))?;
        }
        patch.pieces.iter().try_for_each(|change| self.check_cuts(change.id))?;
        let unheld = if settings.support { self.unheld(&weakened, false).into_iter().min() } else { None };
        unheld.map_or(Ok(()), |id| Err(Refusal::Stale(format!("nothing would hold piece {id} up"))))
    }
}
