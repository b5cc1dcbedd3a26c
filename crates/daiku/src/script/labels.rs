//! Labels, and finding the things that a script names by label or number.

use std::collections::BTreeMap;

use super::fields::Fields;
use super::json::{expected, whole_number};
use super::spelling::{excerpt, unknown};
use crate::{Refusal, Result};

/// How many labels are searched for one that is spelt like an unknown one.
const MOST_SUGGESTED: usize = 1_000;
/// A label is suggested only if it has fewer bytes than this.
const SUGGESTED_BYTES: usize = 100;

/// A kind of thing, by the field that names one, and its number.
pub(super) type Thing = (&'static str, u64);

#[derive(Clone, Debug, Default)]
pub(super) struct Labels {
    known: BTreeMap<String, Thing>,
    /// Those that the present line gives, which last only if it succeeds.
    pending: BTreeMap<String, Thing>,
}

impl Labels {
    /// Takes an op's `as`, if it has one, for a thing that it is about to make.
    pub fn give(&mut self, fields: &mut Fields, thing: Thing) -> Result<()> {
        if let Some(label) = fields.optional("as")? {
            self.pending.insert(label, thing);
        }
        Ok(())
    }

    pub fn end_line(&mut self, succeeded: bool) {
        let pending = std::mem::take(&mut self.pending);
        if succeeded {
            self.known.extend(pending);
        }
    }

    pub fn retain(&mut self, keep: impl Fn(Thing) -> bool) {
        self.known.retain(|_, thing| keep(*thing));
    }

    pub fn get(&self, label: &str) -> Option<Thing> {
        self.pending.get(label).or_else(|| self.known.get(label)).copied()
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
                let labels = self.known.iter().filter(|(_, thing)| thing.0 == kind).map(|(label, _)| label.as_str());
                let short = labels.filter(|label| label.len() < SUGGESTED_BYTES).take(MOST_SUGGESTED);
                Err(Refusal::NotFound(unknown(&format!("the label of any {kind}"), label, short)))
            }
        }
    }
}
