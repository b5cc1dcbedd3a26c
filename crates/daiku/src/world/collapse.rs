//! Finds what falls when a support goes.
//!
//! A search spreads from each piece that lost a neighbour, and searches that meet become one. A search ends when it
//! finds a foundation, or runs out: then all that it saw falls. So the cost follows what falls, or the way to the
//! nearest support, and not the size of the world.

use std::cmp::Reverse;
use std::collections::hash_map::Entry;
use std::collections::{BinaryHeap, VecDeque};

use rustc_hash::{FxHashMap, FxHashSet};

use super::Fallen;
use super::draft::Draft;
use crate::id::{OpeningId, PieceId};

/// Steps for which searches spread evenly, to meet each other round the gap, before they head for the ground.
const LOCAL_STEPS: i64 = 2;

#[derive(Clone, Copy)]
struct Search {
    /// The search that it became part of, or itself.
    parent: usize,
    /// Its pieces that are still to be looked at.
    pending: usize,
    stands: bool,
}

impl Search {
    fn is_open(&self) -> bool {
        !self.stands && self.pending > 0
    }
}

fn root(searches: &mut [Search], mut index: usize) -> usize {
    while searches[index].parent != index {
        searches[index].parent = searches[searches[index].parent].parent;
        index = searches[index].parent;
    }
    index
}

impl Draft<'_> {
    /// Removes a piece, and all that it alone held up.
    pub fn remove(&mut self, id: PieceId) {
        let Some(site) = self.piece(id).map(|piece| piece.site) else { return };
        if self.world.settings.support {
            // A piece with no foundation of its own was held by a neighbour, so one of those is sure to stand.
            self.collapse(Some(id), &self.neighbours(id, &site), !self.is_founded(&site));
        } else {
            self.collapse(Some(id), &[], false);
        }
    }

    /// Drops a piece, then those of the weakened that nothing holds, then the openings that are left with no piece.
    pub fn collapse(&mut self, removed: Option<PieceId>, weakened: &[PieceId], one_stands: bool) {
        let mut openings = Vec::new();
        removed.into_iter().for_each(|id| self.drop_noting_openings(id, &mut openings));
        let mut falling = self.unheld(weakened, one_stands);
        let first = weakened.iter().filter(|id| falling.remove(id));
        let mut queue: VecDeque<_> = first.map(|&piece| Fallen { piece, distance: 1 }).collect();
        while let Some(fallen @ Fallen { piece, distance }) = queue.pop_front() {
            let next = self.piece(piece).map(|found| self.neighbours(piece, &found.site)).unwrap_or_default();
            queue.extend(
                next.into_iter().filter(|id| falling.remove(id)).map(|piece| Fallen { piece, distance: distance + 1 }),
            );
            self.drop_noting_openings(piece, &mut openings);
            self.fallen.push(fallen);
        }
        openings.sort_unstable();
        openings.dedup();
        for id in openings {
            if self.opening(id).is_some_and(|opening| self.pieces_cut_by(opening).is_empty()) {
                self.set_opening(id, None);
            }
        }
    }

    pub fn drop_noting_openings(&mut self, id: PieceId, openings: &mut Vec<OpeningId>) {
        openings.extend(self.piece(id).map(|piece| self.openings_in(id, piece)).unwrap_or_default());
        self.drop_piece(id);
    }

    /// All the pieces that are joined to the seeds and have no foundation among them.
    ///
    /// With `one_stands`, the caller knows that some seed stands, so the last search left need not be finished.
    pub fn unheld(&self, seeds: &[PieceId], mut one_stands: bool) -> FxHashSet<PieceId> {
        let (mut searches, mut found_by, mut queue) = (Vec::new(), FxHashMap::default(), BinaryHeap::new());
        for &seed in seeds.iter().filter(|&&seed| self.piece(seed).is_some()) {
            if let Entry::Vacant(entry) = found_by.entry(seed) {
                searches.push(Search { parent: *entry.insert(searches.len()), pending: 1, stands: false });
                queue.push(Reverse((i64::MIN, 0, seed)));
            }
        }
        let (mut open, mut any_fell) = (searches.len(), false);
        while open > usize::from(one_stands)
            && let Some(Reverse((_, steps, id))) = queue.pop()
        {
            let own = root(&mut searches, found_by[&id]);
            let Some(site) = self.piece(id).map(|piece| piece.site).filter(|_| searches[own].is_open()) else {
                continue;
            };
            searches[own].stands = self.is_founded(&site);
            for next in if searches[own].stands { Default::default() } else { self.neighbours(id, &site) } {
                let other = match found_by.entry(next) {
                    Entry::Occupied(entry) => root(&mut searches, *entry.get()),
                    Entry::Vacant(entry) => {
                        searches[*entry.insert(own)].pending += 1;
                        queue.push(Reverse((self.priority(next, steps + 1), steps + 1, next)));
                        continue;
                    }
                };
                if other != own {
                    open -= usize::from(searches[other].is_open());
                    searches[own].stands |= searches[other].stands;
                    searches[own].pending += searches[other].pending;
                    searches[other].parent = own;
                }
            }
            searches[own].pending -= 1;
            open -= usize::from(!searches[own].is_open());
            one_stands &= !searches[own].stands;
            any_fell |= !searches[own].stands && searches[own].pending == 0;
        }
        let mut falls = |search: usize| {
            let search = root(&mut searches, search);
            !searches[search].stands && searches[search].pending == 0
        };
        found_by.into_iter().take_while(|_| any_fell).filter(|&(_, search)| falls(search)).map(|(id, _)| id).collect()
    }

    /// Lower goes first: the nearest pieces, and after them those that lead down.
    fn priority(&self, id: PieceId, steps: i64) -> i64 {
        if steps <= LOCAL_STEPS {
            return i64::MIN + steps;
        }
        let foot = self.piece(id).map_or(0.0, |piece| piece.site.axes(self.grid).origin.y);
        steps + (3.0 * foot / self.grid.cell.y) as i64
    }
}
