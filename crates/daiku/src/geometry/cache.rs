//! The cache through which equal pieces share one body.
//!
//! A body lives for as long as a piece, a checkpoint or a game holds it. The cache itself holds only the latest
//! plain ones, so memory follows what stands. Every copy of a world shares the one cache.

use std::collections::VecDeque;
use std::hash::BuildHasher;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError, Weak};

use rustc_hash::{FxBuildHasher, FxHashMap};

use super::blank::Blanks;
use super::body::Body;
use super::recipe::{Recipe, Stock};
use crate::grid::Grid;

/// How many of the latest bodies with no opening are kept, in use or not. They are small, and come back again and again
/// as joints change.
const RECENT: usize = 2048;
/// The entries that a table may gain, beyond doubling, before the dead ones are swept out.
const SLACK: usize = 1024;

/// The bodies of all of a world's grids.
#[derive(Clone, Default)]
pub(crate) struct Bodies(Arc<Mutex<Tables>>);

#[derive(Default)]
struct Tables {
    /// By the hash of the recipe and the grid. Of two recipes with one hash, the older is just not shared any further.
    bodies: FxHashMap<u64, Weak<Body>>,
    /// How many bodies were alive at the last sweep.
    bodies_swept: usize,
    blanks: FxHashMap<(Stock, [i32; 4]), Arc<Blanks>>,
    blanks_swept: usize,
    /// Oldest first.
    recent: VecDeque<Arc<Body>>,
}

impl Bodies {
    /// The tables are sound between any two statements, so a panic on another thread does them no harm.
    fn lock(&self) -> MutexGuard<'_, Tables> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    #[inline]
    pub fn get(&self, recipe: Recipe, grid: &Grid) -> Arc<Body> {
        let hash = FxBuildHasher.hash_one((&recipe, grid.key()));
        let mut tables = self.lock();
        let is_it = |body: &Arc<Body>| body.recipe == recipe && body.blanks.grid == grid.key();
        if let Some(body) = tables.bodies.get(&hash).and_then(Weak::upgrade).filter(is_it) {
            return body;
        }
        let blanks = tables.blanks(&recipe.stock, grid);
        // Cutting can be slow, and other copies of the world should not wait for it.
        drop(tables);
        let body = Arc::new(Body::new(recipe, blanks, grid));
        self.lock().remember(hash, &body);
        body
    }
}

impl Tables {
    fn blanks(&mut self, stock: &Stock, grid: &Grid) -> Arc<Blanks> {
        let key = (stock.clone(), grid.key());
        if let Some(blanks) = self.blanks.get(&key) {
            return blanks.clone();
        }
        if self.blanks.len() > 2 * self.blanks_swept + SLACK {
            self.blanks.retain(|_, blanks| Arc::strong_count(blanks) > 1);
            self.blanks_swept = self.blanks.len();
        }
        let blanks = Arc::new(Blanks::new(stock, grid));
        self.blanks.insert(key, blanks.clone());
        blanks
    }

    fn remember(&mut self, hash: u64, body: &Arc<Body>) {
        if self.bodies.len() > 2 * self.bodies_swept + SLACK {
            self.bodies.retain(|_, body| body.strong_count() > 0);
            self.bodies_swept = self.bodies.len();
        }
        self.bodies.insert(hash, Arc::downgrade(body));

        if body.recipe.cuts.is_empty() && body.slabs.len() <= 4 {
            if self.recent.len() == RECENT {
                self.recent.pop_front();
            }
            self.recent.push_back(body.clone());
        }
    }
}

#[cfg(test)]
mod tests {
    use crate::{Command, Opening, Piece, Shape, Side, World};

    #[test]
    fn only_the_bodies_that_something_holds_stay_alive() {
        let mut world = World::default();
        let wall = world.place(Piece::wall([0, 0, 0], Side::NegZ)).unwrap();
        let alive =
            |world: &World| world.bodies().lock().bodies.values().filter(|body| body.strong_count() > 0).count();
        let mut kept = Vec::new();
        for i in 0..100 {
            let window = Opening::new(Shape::circle(0.02), [0.5 + 0.05 * f64::from(i), 2.0, 0.0]);
            world.apply(Command::cut(wall, window)).unwrap();
            kept.extend((i % 10 == 0).then(|| world.checkpoint()));
        }
        // The plain wall is kept as a recent one.
        assert_eq!(alive(&world), 2 + kept.len());
        kept.clear();
        assert_eq!(alive(&world), 2);
    }
}
