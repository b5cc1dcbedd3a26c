//! A map for a command's pending changes: a short list for the usual few, with an index once there are many.

use std::hash::Hash;

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

/// Up to this many entries, a scan is quicker than hashing.
const FEW: usize = 12;

/// Entries keep the order in which their keys first came.
pub(crate) struct Overlay<K, V, const INLINE: usize> {
    pub entries: SmallVec<[(K, V); INLINE]>,
    index: FxHashMap<K, u32>,
}

impl<K, V, const INLINE: usize> Default for Overlay<K, V, INLINE> {
    fn default() -> Self {
        Self { entries: SmallVec::new(), index: FxHashMap::default() }
    }
}

impl<K: Copy + Eq + Hash, V, const INLINE: usize> Overlay<K, V, INLINE> {
    #[inline]
    fn scan(&self, key: &K) -> Option<usize> {
        self.entries.iter().position(|entry| entry.0 == *key)
    }

    /// Apart, so that the usual scan is small enough to be inlined.
    #[inline(never)]
    fn look_up(&self, key: K) -> Option<usize> {
        self.index.get(&key).map(|&at| at as usize)
    }

    #[inline]
    pub fn get(&self, key: &K) -> Option<&V> {
        let at = if self.index.is_empty() { self.scan(key) } else { self.look_up(*key) };
        at.map(|at| &self.entries[at].1)
    }

    pub fn reserve(&mut self, more: usize) {
        if more > FEW {
            self.entries.reserve(more);
            self.index.reserve(more);
        }
    }

    /// The value for a key, which starts as `first` gives it.
    #[inline]
    pub fn entry(&mut self, key: K, first: impl FnOnce() -> V) -> &mut V {
        let count = self.entries.len();
        let at = if count < FEW { self.scan(&key).unwrap_or(count) } else { self.index_of(key) };
        if at == count {
            self.entries.push((key, first()));
        }
        &mut self.entries[at].1
    }

    /// Where a key's entry is, or is about to be put. It brings the index up to date.
    #[inline(never)]
    fn index_of(&mut self, key: K) -> usize {
        if self.index.is_empty() {
            self.index.extend(self.entries.iter().map(|entry| entry.0).zip(0..));
        }
        *self.index.entry(key).or_insert(self.entries.len() as u32) as usize
    }
}
