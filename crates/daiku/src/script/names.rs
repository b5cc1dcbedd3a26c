//! Labels, and finding the things that a script names by label or number.

use std::collections::BTreeMap;

use serde_json::Value;

use super::fields::{Fields, excerpt, unknown};
use super::values::{FromJson, expected};
use crate::{Refusal, Result};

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
        self.pending.extend(fields.optional::<String>("as")?.map(|label| (label, thing)));
        Ok(())
    }

    pub fn end_line(&mut self, succeeded: bool) {
        self.known.extend(std::mem::take(&mut self.pending).into_iter().filter(|_| succeeded));
    }

    pub fn retain(&mut self, keep: impl Fn(Thing) -> bool) {
        self.known.retain(|_, thing| keep(*thing));
    }

    pub fn get(&self, label: &str) -> Option<Thing> {
        self.pending.get(label).or_else(|| self.known.get(label)).copied()
    }

    /// The number of the thing in the field that is named after its kind.
    pub fn take(&self, fields: &mut Fields, kind: &'static str) -> Result<u64> {
        let value: Value = fields.take(kind)?;
        let Some(label) = value.as_str() else {
            let whole = value.as_f64().filter(|number| number.fract() == 0.0);
            whole.ok_or_else(|| expected("a label or a number", &value).within(kind))?;
            return u64::from_json(&value).map_err(|_| Refusal::missing(kind, &value));
        };
        match self.get(label) {
            Some((found, number)) if found == kind => Ok(number),
            Some((found, _)) => {
                Err(Refusal::NotFound(format!("{:?} labels no {kind}, but the {found}", excerpt(label))))
            }
            None => {
                let labels = self.known.iter().filter(|(_, thing)| thing.0 == kind).map(|(label, _)| label.as_str());
                let short = labels.filter(|label| label.len() < 100).take(1000);
                Err(Refusal::NotFound(unknown(&format!("the label of any {kind}"), label, short)))
            }
        }
    }
}
