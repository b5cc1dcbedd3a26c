//! What the server has confirmed, of the regions that a client holds.

use daiku::{Changes, Excerpt, Region, Result, World};

use crate::holdings::Holdings;

#[derive(Default)]
pub struct Replica {
    pub world: World,
    holdings: Holdings,
}

impl Replica {
    pub fn new(world: World) -> Self {
        Self { world, holdings: Holdings::default() }
    }

    pub fn mirror(&mut self, excerpt: &Excerpt) -> Result<Changes> {
        let before = self.world.clone();
        let changes = self.world.mirror(excerpt)?;
        self.holdings.follow(&before, &self.world, &changes);
        Ok(changes)
    }

    /// Drops a region's pieces, and the openings that cut no others.
    pub fn forget(&mut self, region: Region) -> Result<()> {
        let mut excerpt = Excerpt::default();
        self.holdings.pieces(region).for_each(|id| excerpt.add_gone(id.0));
        self.mirror(&excerpt).map(drop)
    }

    pub fn replace(&mut self, region: Region, whole: &Excerpt) -> Result<()> {
        if self.holdings.has(region) {
            let mut excerpt = Excerpt::default();
            self.holdings.openings(&self.world, region).into_iter().for_each(|id| excerpt.add_gone(id.0));
            self.mirror(&excerpt)?;
            self.forget(region)?;
        }
        self.mirror(whole).map(drop)
    }

    pub fn digest(&self, region: Region) -> u64 {
        self.holdings.digest(&self.world, region)
    }
}
