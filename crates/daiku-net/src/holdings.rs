//! Which pieces lie in each region.

use std::collections::{BTreeMap, BTreeSet};

use daiku::{Changes, OpeningId, PieceId, Region, World};
use xxhash_rust::xxh3::Xxh3;

use crate::wire;

#[derive(Clone, Default)]
pub struct Holdings(BTreeMap<Region, BTreeSet<PieceId>>);

impl Holdings {
    pub fn of(world: &World) -> Self {
        let mut holdings = Self::default();
        for (id, piece) in world.pieces() {
            holdings.add(world.region_of(piece), id);
        }
        holdings
    }

    fn add(&mut self, region: Option<Region>, id: PieceId) {
        if let Some(region) = region {
            self.0.entry(region).or_default().insert(id);
        }
    }

    pub fn follow(&mut self, before: &World, after: &World, changes: &Changes) {
        for change in changes.pieces() {
            if let Some(region) = change.before.and_then(|piece| before.region_of(&piece))
                && let Some(ids) = self.0.get_mut(&region)
                && ids.remove(&change.id)
                && ids.is_empty()
            {
                self.0.remove(&region);
            }
            self.add(change.after.and_then(|piece| after.region_of(&piece)), change.id);
        }
    }

    pub fn has(&self, region: Region) -> bool {
        self.0.contains_key(&region)
    }

    pub fn regions(&self) -> impl Iterator<Item = Region> {
        self.0.keys().copied()
    }

    pub fn pieces(&self, region: Region) -> impl Iterator<Item = PieceId> {
        self.0.get(&region).into_iter().flatten().copied()
    }

    /// The openings that cut a region's pieces.
    pub fn openings(&self, world: &World, region: Region) -> BTreeSet<OpeningId> {
        self.pieces(region).flat_map(|id| world.openings_in(id)).collect()
    }

    /// A hash of a region's pieces, their stabilities and their openings.
    pub fn digest(&self, world: &World, region: Region) -> u64 {
        let mut hasher = Xxh3::new();
        for id in self.pieces(region) {
            hasher.update(&wire::write(&(id, world.piece(id), world.stability(id))));
        }
        for id in self.openings(world, region) {
            hasher.update(&wire::write(&(id, world.opening(id))));
        }
        hasher.digest()
    }
}
