//! A tree of boxes for what does not keep to a slot: free walls, pieces with an open door, and scenery.

use parry3d::partitioning::Bvh;
use rustc_hash::FxHashMap;

use crate::id::Target;
use crate::math::Bounds;
use crate::scenery::{node_bounds, single_precision};

/// It only supplies candidates, in an order that depends on its history: sort them before order can matter.
#[derive(Clone, Debug, Default)]
pub(crate) struct Loose {
    tree: Bvh,
    leaves: FxHashMap<Target, u32>,
    targets: Vec<Target>,
    spare: Vec<u32>,
}

impl Loose {
    pub fn is_empty(&self) -> bool {
        self.leaves.is_empty()
    }

    pub fn insert(&mut self, target: Target, bounds: Bounds) {
        self.remove(target);
        if bounds.is_empty() {
            return;
        }
        let leaf = self.spare.pop().unwrap_or_else(|| {
            self.targets.push(target);
            self.targets.len() as u32 - 1
        });
        self.targets[leaf as usize] = target;
        self.leaves.insert(target, leaf);
        self.tree.insert(single_precision(bounds), leaf);
    }

    pub fn remove(&mut self, target: Target) {
        if let Some(leaf) = self.leaves.remove(&target) {
            self.tree.remove(leaf);
            self.spare.push(leaf);
        }
    }

    pub fn bounds(&self) -> Bounds {
        if self.is_empty() {
            return Bounds::EMPTY;
        }
        let root = self.tree.root_aabb();
        Bounds { lo: root.mins.to_array().into(), hi: root.maxs.to_array().into() }
    }

    /// All whose boxes pass a test, which must also pass any box that holds one of them.
    #[inline]
    pub fn each(&self, test: impl Fn(Bounds) -> bool, mut visit: impl FnMut(Target)) {
        if !self.is_empty() {
            self.tree.leaves(|node| test(node_bounds(node))).for_each(|leaf| visit(self.targets[leaf as usize]));
        }
    }
}
