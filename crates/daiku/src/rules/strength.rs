//! How far each piece is from the ground, by what its materials can reach.
//!
//! A piece's strain is its cheapest way from the ground, in whole numbers, so it has one value whatever the history.
//! It is kept up by Ramalingam and Reps's method for shortest paths. First the pieces that have lost their way are
//! found, in order of strain. Then Dijkstra's method finds new ways for those, and spreads any that got shorter. Both
//! stop where nothing changes, so an edit costs what it changes.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::collections::hash_map::Entry;

use rustc_hash::{FxHashMap, FxHashSet};

use super::contact::{self, Ids};
use super::{collapse, grounding};
use crate::geometry::nominal;
use crate::id::PieceId;
use crate::math::Vec3;
use crate::refusal::Result;
use crate::storage::{BROKEN, Strain, View};

/// A piece, with what a step onto it or from it depends on.
#[derive(Clone, Copy)]
struct Node {
    id: PieceId,
    middle: Vec3,
    reach: Option<[f64; 2]>,
    bears: bool,
}

impl Node {
    fn of(view: &impl View, id: PieceId) -> Option<Self> {
        let piece = view.piece(id)?;
        let reach = view.settings().materials[usize::from(piece.material.0)].reach;
        Some(Self {
            id,
            middle: nominal::middle(&piece.site, &view.kit()),
            reach,
            bears: view.kit().bears(&piece.site),
        })
    }

    /// Its strain if it is held by a neighbour with another. A step is rounded up, so that one which uses up exactly
    /// what is left breaks.
    fn held_by(&self, holder: &Self, strain: Strain) -> Strain {
        let way = self.middle - holder.middle;
        let share = self.reach.map_or(0.0, |[up, out]| way.y.abs() / up + way.flat().length() / out);
        let step = (share * f64::from(BROKEN)).ceil() as Strain;
        if holder.bears { strain.saturating_add(step).min(BROKEN) } else { BROKEN }
    }
}

/// The new strain of each piece that may have another. One that is [`BROKEN`] falls.
pub(crate) type Strains = FxHashMap<PieceId, Strain>;

/// Brings the strains up to date. The seeds are all the pieces that are new, are of another material, or may have lost
/// a neighbour, or lost or gained the ground. A new piece has no strain yet.
pub(crate) fn settle(view: &impl View, seeds: &[PieceId]) -> Result<Strains> {
    let mut solver = Solver { view, strains: Strains::default(), proven: FxHashSet::default() };
    let mut seeds: Vec<PieceId> = seeds.iter().copied().filter(|&id| view.piece(id).is_some()).collect();
    seeds.sort_unstable();
    seeds.dedup();
    let lost = solver.find_lost(&seeds)?;
    seeds.retain(|id| !solver.strains.contains_key(id));
    solver.find_ways(lost.into_iter().chain(seeds))?;
    Ok(solver.strains)
}

struct Solver<'v, V> {
    view: &'v V,
    strains: Strains,
    /// Pieces that are known to have a way as good as their old one.
    proven: FxHashSet<PieceId>,
}

impl<V: View> Solver<'_, V> {
    fn strain(&self, id: PieceId) -> Strain {
        self.strains.get(&id).copied().or_else(|| self.view.strain(id)).unwrap_or(BROKEN)
    }

    fn is_grounded(&self, id: PieceId) -> bool {
        self.view.piece(id).is_some_and(|piece| grounding::is_grounded(self.view, piece))
    }

    fn neighbours(&self, id: PieceId) -> Ids {
        self.view.piece(id).map(|piece| contact::neighbours(self.view, id, &piece.site)).unwrap_or_default()
    }

    fn nodes(&self, ids: Ids) -> impl Iterator<Item = Node> {
        ids.into_iter().filter_map(|id| Node::of(self.view, id))
    }

    /// Breaks the pieces whose strains no longer follow from the ground, and lists them.
    fn find_lost(&mut self, seeds: &[PieceId]) -> Result<Vec<PieceId>> {
        let mut lost = Vec::new();
        let mut doubted: BinaryHeap<_> = seeds.iter().map(|&id| Reverse((self.strain(id), id))).collect();
        while let Some(Reverse((strain, id))) = doubted.pop() {
            if self.proven.contains(&id) || self.strains.contains_key(&id) {
                continue;
            }
            let cut_off = if strain == BROKEN { vec![id] } else { self.cut_off(id, strain)? };
            self.strains.extend(cut_off.iter().map(|&id| (id, BROKEN)));
            for holder in cut_off.iter().filter(|_| strain < BROKEN).filter_map(|&id| Node::of(self.view, id)) {
                for node in self.nodes(self.neighbours(holder.id)) {
                    let own = self.strain(node.id);
                    if own < BROKEN && node.held_by(&holder, strain) <= own {
                        doubted.push(Reverse((own, node.id)));
                    }
                }
            }
            lost.extend(cut_off);
        }
        Ok(lost)
    }

    /// Looks for what gives a piece its strain, now that all with less are known. If nothing does, it gives the piece.
    ///
    /// Steps onto a material with no reach are free, so pieces of one strain could all name each other. The search
    /// goes on among those, downward first, and if it finds nothing it gives them all.
    fn cut_off(&mut self, start: PieceId, strain: Strain) -> Result<Vec<PieceId>> {
        let mut held: FxHashMap<PieceId, Option<PieceId>> = FxHashMap::from_iter([(start, None)]);
        let mut queue = BinaryHeap::from([Reverse((0, 0, start))]);
        let mut seen = Vec::new();
        while let Some(Reverse((_, hops, id))) = queue.pop() {
            self.view.check_budget()?;
            seen.push(id);
            let mut has_a_way = self.proven.contains(&id) || self.is_grounded(id);
            if !has_a_way && let Some(node) = Node::of(self.view, id) {
                let mut neighbours = self.neighbours(id);
                neighbours.retain(|other| self.strain(*other) <= strain);
                for holder in self.nodes(neighbours).filter(|it| node.held_by(it, self.strain(it.id)) <= strain) {
                    has_a_way = self.strain(holder.id) < strain || self.proven.contains(&holder.id);
                    if has_a_way {
                        break;
                    }
                    if let Entry::Vacant(entry) = held.entry(holder.id) {
                        entry.insert(Some(id));
                        queue.push(Reverse((
                            collapse::height_first(self.view, holder.id, hops + 1),
                            hops + 1,
                            holder.id,
                        )));
                    }
                }
            }
            if has_a_way {
                self.proven.extend(std::iter::successors(Some(id), |id| held[id]));
                return Ok(Vec::new());
            }
        }
        Ok(seen)
    }

    /// Gives some pieces their best ways, and then all that those shorten.
    fn find_ways(&mut self, starts: impl Iterator<Item = PieceId>) -> Result<()> {
        let mut queue = BinaryHeap::new();
        for node in starts.filter_map(|id| Node::of(self.view, id)) {
            self.view.check_budget()?;
            let best = if self.is_grounded(node.id) {
                0
            } else {
                let own = self.strain(node.id);
                let mut holders = self.neighbours(node.id);
                holders.retain(|other| self.strain(*other) < own);
                self.nodes(holders).map(|holder| node.held_by(&holder, self.strain(holder.id))).min().unwrap_or(BROKEN)
            };
            if best < self.strain(node.id) {
                self.strains.insert(node.id, best);
                queue.push(Reverse((best, node.id)));
            }
        }
        while let Some(Reverse((strain, id))) = queue.pop() {
            self.view.check_budget()?;
            let Some(holder) = Node::of(self.view, id).filter(|node| node.bears && self.strain(id) == strain) else {
                continue;
            };
            let mut held = self.neighbours(id);
            held.retain(|other| self.strain(*other) > strain);
            for node in held.into_iter().filter_map(|id| Node::of(self.view, id)) {
                let shorter = node.held_by(&holder, strain);
                if shorter < self.strain(node.id) {
                    self.strains.insert(node.id, shorter);
                    queue.push(Reverse((shorter, node.id)));
                }
            }
        }
        Ok(())
    }
}
