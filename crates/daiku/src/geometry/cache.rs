//! The cache through which equal pieces share one body.
//!
//! A body lives for as long as a piece, a checkpoint or a game holds it. The cache itself holds only the latest
//! plain ones, so memory follows what stands. Every copy of a world shares the one cache.

use std::collections::VecDeque;
use std::hash::BuildHasher;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError, Weak};

use rustc_hash::{FxBuildHasher, FxHashMap};

use super::blank::Blanks;
use super::body::{Body, Lineage, Traits};
use super::recipe::{Joints, Recipe, Stock};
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
    /// A short cut to the commonest bodies. It is emptied when it has [`RECENT`] of them.
    standard: FxHashMap<StandardKey, Arc<Body>>,
    /// The bodies with no opening. They are few and often needed, and kept apart they stay in the processor's cache.
    plain: Table,
    cut: Table,
    blanks: FxHashMap<(Stock, [i32; 4]), Arc<Blanks>>,
    blanks_swept: usize,
    /// Oldest first.
    recent: VecDeque<Arc<Body>>,
}

/// The whole recipe of a [standard](Recipe::standard_face) wall or floor, so that a body is found with no need to read it.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct StandardKey {
    grid: [i32; 4],
    face_and_zones: u32,
}

impl StandardKey {
    #[inline]
    fn new(face: Option<u8>, joints: &Joints, grid: &Grid) -> Option<Self> {
        let &Joints::Butt(zones) = joints else { return None };
        Some(Self { grid: grid.key(), face_and_zones: zones << 2 | u32::from(face?) })
    }
}

#[derive(Default)]
struct Table {
    /// By the hash of the recipe and the grid. Of two recipes with one hash, the older is just not shared any further.
    bodies: FxHashMap<u64, Weak<Body>>,
    /// How many were alive at the last sweep.
    swept: usize,
}

impl Bodies {
    /// The tables are sound between any two statements, so a panic on another thread does them no harm.
    fn lock(&self) -> MutexGuard<'_, Tables> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// For one who needs several bodies.
    #[inline]
    pub fn open(&self) -> OpenBodies<'_> {
        OpenBodies { bodies: self, tables: None }
    }

    pub fn get(&self, recipe: Recipe, grid: &Grid) -> Arc<Body> {
        self.open().get(recipe, grid)
    }
}

/// The cache, locked from one look-up to the next. Cutting can be slow, and other copies of the world should not wait
/// for it, so it is unlocked while a body is made.
pub(crate) struct OpenBodies<'a> {
    bodies: &'a Bodies,
    tables: Option<MutexGuard<'a, Tables>>,
}

impl OpenBodies<'_> {
    #[inline]
    pub fn get(&mut self, recipe: Recipe, grid: &Grid) -> Arc<Body> {
        self.by_short_cut(StandardKey::new(recipe.standard_face(grid), &recipe.stock.joints, grid), |bodies| {
            let lineage = Lineage::of(&recipe, grid);
            bodies.find(lineage, &recipe, &recipe.stock.joints).unwrap_or_else(|| {
                let traits = Traits::of(&recipe, grid);
                bodies.make(recipe, traits, lineage, None, grid)
            })
        })
    }

    /// The body that differs from one in its joints alone, which are of the same kind.
    #[inline]
    pub fn rejoined(&mut self, old: &Body, joints: Joints, grid: &Grid) -> Arc<Body> {
        self.by_short_cut(StandardKey::new(old.traits.standard_face, &joints, grid), |bodies| {
            bodies.find(old.lineage, &old.recipe, &joints).unwrap_or_else(|| {
                let traits = Traits { zones: joints.zones(), ..old.traits };
                bodies.make(old.recipe.rejoined(joints), traits, old.lineage, Some(old), grid)
            })
        })
    }

    #[inline]
    fn by_short_cut(&mut self, key: Option<StandardKey>, long_way: impl FnOnce(&mut Self) -> Arc<Body>) -> Arc<Body> {
        if let Some(body) = key.and_then(|key| self.tables().standard.get(&key).cloned()) {
            return body;
        }
        let body = long_way(self);
        if let Some(key) = key {
            self.tables().remember_standard(key, &body);
        }
        body
    }

    #[inline]
    fn tables(&mut self) -> &mut Tables {
        self.tables.get_or_insert_with(|| self.bodies.lock())
    }

    /// The body that a recipe has with these joints in place of its own, if it is alive.
    fn find(&mut self, lineage: Lineage, recipe: &Recipe, joints: &Joints) -> Option<Arc<Body>> {
        let hash = hash_with(lineage, joints);
        let body = self.tables().table_for(recipe).bodies.get(&hash)?.upgrade()?;
        let is_it = body.recipe.stock.joints == *joints
            && body.lineage.grid == lineage.grid
            && body.recipe.without_joints() == recipe.without_joints();
        is_it.then_some(body)
    }

    #[inline]
    fn make(
        &mut self,
        recipe: Recipe,
        traits: Traits,
        lineage: Lineage,
        like: Option<&Body>,
        grid: &Grid,
    ) -> Arc<Body> {
        let blanks = self.tables().blanks(&recipe.stock, grid);
        self.tables = None;
        let body = Body::new(recipe, blanks, traits, lineage, like);
        self.tables().remember(&body);
        body
    }
}

#[inline]
fn hash_with(lineage: Lineage, joints: &Joints) -> u64 {
    FxBuildHasher.hash_one((lineage.hash, joints))
}

impl Tables {
    #[inline]
    fn table_for(&mut self, recipe: &Recipe) -> &mut Table {
        if recipe.cuts.is_empty() { &mut self.plain } else { &mut self.cut }
    }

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

    fn remember_standard(&mut self, key: StandardKey, body: &Arc<Body>) {
        if self.standard.len() == RECENT {
            self.standard.clear();
        }
        self.standard.insert(key, body.clone());
    }

    fn remember(&mut self, body: &Arc<Body>) {
        let table = self.table_for(&body.recipe);
        if table.bodies.len() > 2 * table.swept + SLACK {
            table.bodies.retain(|_, body| body.strong_count() > 0);
            table.swept = table.bodies.len();
        }
        table.bodies.insert(hash_with(body.lineage, &body.recipe.stock.joints), Arc::downgrade(body));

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
    use super::*;
    use crate::geometry::form::Form;
    use crate::geometry::recipe::Cuts;
    use crate::grid::Slot;
    use crate::rules::joints;
    use crate::{Command, Edit, Opening, Piece, Shape, Side, World};

    #[test]
    fn the_short_cut_gives_the_body_that_the_recipe_asks_for_on_any_grid() {
        let mut rng = fastrand::Rng::with_seed(2);
        let cache = Bodies::default();
        for _ in 0..3 * RECENT {
            let grid = Grid::new([(); 3].map(|()| f64::from(rng.u8(3..6))), [0.1, 0.2][rng.usize(..2)]);
            let axis = rng.usize(..3);
            let slot = Slot::face([0; 3], axis);
            let wall = Form::Wall { size: grid.face_size(axis), half: grid.half_steps + rng.i32(0..2) };
            let form = if axis == 1 { Form::Floor } else { wall };
            let [first, second] = [(); 2].map(|()| {
                let zones = joints::zones(slot, |vertex| 1 << slot.bit_at(vertex) | 1 << rng.u32(..12));
                Joints::Butt(zones)
            });
            let stock = Stock { form, edit: Edit::None, joints: first };
            let recipe = Recipe { stock, door: None, cuts: Cuts::default(), portion: None, footing: 0 };
            let body = cache.get(recipe.clone(), &grid);
            let rejoined = cache.open().rejoined(&body, second.clone(), &grid);
            for (body, recipe) in [(rejoined, recipe.rejoined(second)), (body, recipe)] {
                assert_eq!((&body.recipe, body.lineage.grid), (&recipe, grid.key()));
                assert_eq!(body.traits, Traits::of(&recipe, &grid));
            }
            assert!(cache.lock().standard.len() <= RECENT);
        }
    }

    #[test]
    fn a_body_that_shares_its_collars_is_as_one_that_is_made_afresh() {
        let mut rng = fastrand::Rng::with_seed(4);
        let mut world = World::default();
        let wall = world.place(Piece::wall([0, 0, 0], Side::NegZ)).unwrap();
        for (shape, u) in [(Shape::circle(0.6), 1.0), (Shape::rect(1.0, 1.0), 3.0), (Shape::arch(1.0, 2.0), 5.0)] {
            world.cut(wall, Opening::new(shape, [u, 2.0, 0.0])).unwrap();
        }
        let grid = world.store.own.grid;
        let mut body = world.store.record(wall).unwrap().body.clone();
        for _ in 0..200 {
            let slot = Slot::face([0; 3], 2);
            let zones = joints::zones(slot, |vertex| 1 << slot.bit_at(vertex) | rng.u32(..1 << 12));
            body = world.bodies().open().rejoined(&body, Joints::Butt(zones), &grid);
            let afresh = Body::alone(body.recipe.clone(), &grid);
            assert_eq!(format!("{:?}", body.slabs), format!("{:?}", afresh.slabs));
        }
    }

    #[test]
    fn only_the_bodies_that_something_holds_stay_alive() {
        let mut world = World::default();
        let wall = world.place(Piece::wall([0, 0, 0], Side::NegZ)).unwrap();
        let alive = |world: &World| {
            let tables = world.bodies().lock();
            tables
                .plain
                .bodies
                .values()
                .chain(tables.cut.bodies.values())
                .filter(|body| body.strong_count() > 0)
                .count()
        };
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
