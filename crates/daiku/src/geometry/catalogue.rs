//! The props that a world has been given.

use std::sync::Arc;

use smallvec::SmallVec;

use super::prop::PropModel;
use crate::limits;
use crate::persistent::IdMap;
use crate::piece::{Prop, PropKey};
use crate::refusal::{Result, at_most, require};

/// It only grows. A name stands for its latest definition, and pieces keep the one that they were built with.
#[derive(Clone, Default)]
pub(crate) struct Catalogue {
    by_key: Buckets,
    by_name: Buckets,
    count: usize,
}

type Buckets = IdMap<SmallVec<[Arc<PropModel>; 1]>>;

/// Whether a definition takes its name from another.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Naming {
    Replaces,
    /// As for one that comes along with its pieces.
    IfFree,
}

fn bucket_of_key(key: PropKey) -> u64 {
    u64::from(key[0]) % limits::PROPS as u64
}

fn bucket_of_name(name: &str) -> u64 {
    xxhash_rust::xxh3::xxh3_64(name.as_bytes()) % limits::PROPS as u64
}

impl Catalogue {
    #[inline]
    pub fn get(&self, key: PropKey) -> Option<&Arc<PropModel>> {
        self.by_key.get(bucket_of_key(key))?.iter().find(|model| model.key == key)
    }

    pub fn named(&self, name: &str) -> Option<&Arc<PropModel>> {
        self.by_name.get(bucket_of_name(name))?.iter().find(|model| model.prop.name() == name)
    }

    pub fn is_current(&self, model: &PropModel) -> bool {
        self.named(model.prop.name()).is_some_and(|current| current.key == model.key)
    }

    pub fn is_empty(&self) -> bool {
        self.count == 0
    }

    /// Every definition, by name, with the one that the name stands for last.
    pub fn all(&self) -> Vec<&Arc<PropModel>> {
        let mut all: Vec<_> = self.by_key.iter().flat_map(|(_, bucket)| bucket).collect();
        self.sort(&mut all);
        all
    }

    fn sort(&self, models: &mut [&Arc<PropModel>]) {
        models.sort_by_cached_key(|&model| (model.prop.name(), self.is_current(model), model.key));
    }

    /// The definitions that an older catalogue lacks, or that their names did not stand for there, in the order of
    /// [`all`](Self::all).
    pub fn news_since(&self, older: &Self) -> Vec<Prop> {
        let mut news = Vec::new();
        for (old, new) in [(&older.by_key, &self.by_key), (&older.by_name, &self.by_name)] {
            old.differences(new, |_, old, new| {
                let is_new = |model: &&Arc<PropModel>| old.is_none_or(|old| !old.contains(model));
                news.extend(new.into_iter().flatten().filter(is_new));
            });
        }
        self.sort(&mut news);
        news.dedup();
        news.into_iter().map(|model| model.prop.clone()).collect()
    }

    /// Checks a definition, and adds it unless it is there.
    pub fn define(&mut self, prop: &Prop, naming: Naming) -> Result<()> {
        let model = if let Some(known) = self.get(prop.key()) {
            require!(known.prop == *prop, Invalid, "another prop has the same hash");
            known.clone()
        } else {
            at_most("definitions of props", self.count + 1, limits::PROPS)?;
            let model = Arc::new(PropModel::new(prop)?);
            put(&mut self.by_key, bucket_of_key(model.key), &model, |_| false);
            self.count += 1;
            model
        };
        if self.named(prop.name()).is_none_or(|current| naming == Naming::Replaces && current.key != model.key) {
            put(&mut self.by_name, bucket_of_name(prop.name()), &model, |other| other.prop.name() == prop.name());
        }
        Ok(())
    }
}

fn put(buckets: &mut Buckets, number: u64, model: &Arc<PropModel>, is_replaced: impl Fn(&PropModel) -> bool) {
    let mut bucket = buckets.get(number).cloned().unwrap_or_default();
    bucket.retain(|other| !is_replaced(other));
    bucket.push(model.clone());
    buckets.insert(number, bucket);
}
