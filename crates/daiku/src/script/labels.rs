//! Labels, and finding the things that a script names by label or number.

use std::collections::BTreeMap;

use super::fields::Fields;
use super::json::{expected, whole_number};
use super::spelling::{excerpt, unknown};
use crate::persistent::IdMap;
use crate::{OpeningId, PieceId, PlotId, Refusal, Result, SceneryId, World};

/// How many labels are searched for one that is spelt like an unknown one.
const MOST_SUGGESTED: usize = 1_000;
/// A label is suggested only if it has fewer bytes than this.
const SUGGESTED_BYTES: usize = 100;

/// A kind of thing, by the field that names one, and its number.
pub(super) type Thing = (&'static str, u64);

/// The serial numbers of the labels whose things the world's past holds. A rollback hands ids out again, so a label
/// that was given after the checkpoint must not come to mean another thing.
pub(super) type Living = IdMap<()>;

#[derive(Clone, Default)]
pub(super) struct Labels {
    /// Each with its serial number.
    known: BTreeMap<String, (Thing, u64)>,
    given: u64,
    living: Living,
    /// Those that the present line gives, which last only if it succeeds.
    pending: BTreeMap<String, Thing>,
    /// Those labels in order, each with what it meant in `pending` before.
    replaced: Vec<(String, Option<Thing>)>,
}

/// Whether a thing exists in a world, if it is of a kind that a world holds.
fn exists((kind, number): Thing, world: &World) -> Option<bool> {
    match kind {
        "piece" => Some(world.piece(PieceId(number)).is_some()),
        "opening" => Some(world.opening(OpeningId(number)).is_some()),
        "scenery" => Some(world.scenery(SceneryId(number)).is_some()),
        "plot" => Some(world.plot(PlotId(number)).is_some()),
        _ => None,
    }
}

impl Labels {
    /// Takes an op's `as`, if it has one, for a thing that it is about to make.
    pub fn give(&mut self, fields: &mut Fields, thing: Thing) -> Result<()> {
        if let Some(label) = fields.optional::<String>("as")? {
            self.replaced.push((label.clone(), self.pending.insert(label, thing)));
        }
        Ok(())
    }

    pub fn pending_count(&self) -> usize {
        self.replaced.len()
    }

    /// Takes back all but the first labels that the present line has given.
    pub fn truncate_pending(&mut self, count: usize) {
        for (label, before) in self.replaced.drain(count..).rev() {
            match before {
                Some(thing) => self.pending.insert(label, thing),
                None => self.pending.remove(&label),
            };
        }
    }

    /// Gives other numbers to the things that the present line has labelled.
    pub fn renumber_pending(&mut self, map: impl Fn(u64) -> u64) {
        let replaced = self.replaced.iter_mut().filter_map(|(_, thing)| thing.as_mut());
        for (_, number) in self.pending.values_mut().chain(replaced) {
            *number = map(*number);
        }
    }

    /// Takes back the labels of what a batch left out.
    pub fn keep_pending_that_exist(&mut self, world: &World) {
        let is_there = |thing: &Thing| exists(*thing, world) != Some(false);
        self.pending.retain(|_, thing| is_there(thing));
        for (label, before) in self.replaced.drain(..).rev() {
            if let Some(thing) = before.filter(is_there) {
                self.pending.entry(label).or_insert(thing);
            }
        }
    }

    pub fn end_line(&mut self, succeeded: bool) {
        self.replaced = Vec::new();
        for (label, thing) in std::mem::take(&mut self.pending).into_iter().filter(|_| succeeded) {
            self.given += 1;
            self.living.insert(self.given, ());
            if let Some((_, serial)) = self.known.insert(label, (thing, self.given)) {
                self.living.remove(serial);
            }
        }
    }

    /// Lets go of the labels whose things do not pass a test, until a rollback brings them back.
    pub fn retain(&mut self, keep: impl Fn(Thing) -> bool) {
        for &(_, serial) in self.known.values().filter(|&&(thing, _)| !keep(thing)) {
            self.living.remove(serial);
        }
    }

    pub fn living(&self) -> Living {
        self.living.clone()
    }

    pub fn set_living(&mut self, living: Living) {
        self.living = living;
    }

    fn if_living(&self, &(thing, serial): &(Thing, u64)) -> Option<Thing> {
        let is_of_the_world = matches!(thing.0, "piece" | "opening" | "scenery" | "plot");
        (!is_of_the_world || self.living.get(serial).is_some()).then_some(thing)
    }

    pub fn get(&self, label: &str) -> Option<Thing> {
        self.pending.get(label).copied().or_else(|| self.if_living(self.known.get(label)?))
    }

    /// The number of the thing in the field that is named after its kind.
    pub fn take(&self, fields: &mut Fields, kind: &'static str) -> Result<u64> {
        let value = fields.take_json(kind)?;
        let Some(label) = &value.as_str() else {
            let number = whole_number(value).ok_or_else(|| expected("a label or a number", value).within(kind))?;
            return u64::try_from(number).map_err(|_| Refusal::missing(kind, value));
        };
        match self.get(label) {
            Some((found, number)) if found == kind => Ok(number),
            Some((found, _)) => {
                Err(Refusal::NotFound(format!("{:?} labels no {kind}, but the {found}", excerpt(label))))
            }
            None => {
                let labels = self
                    .known
                    .iter()
                    .filter(|(_, known)| self.if_living(known).is_some_and(|thing| thing.0 == kind))
                    .map(|(label, _)| label.as_str());
                let short = labels.filter(|label| label.len() < SUGGESTED_BYTES).take(MOST_SUGGESTED);
                Err(Refusal::NotFound(unknown(&format!("the label of any {kind}"), label, short)))
            }
        }
    }
}
