//! Finds what falls when a support goes.
//!
//! A best-first search spreads from each piece that lost a neighbour, and searches that meet become one, by union-find.
//! A search ends when it finds a foundation, or runs out: then all that it saw falls. So the cost follows what falls, or
//! the way to the nearest support, and not the size of the world.

use std::cmp::Reverse;
use std::collections::hash_map::Entry;
use std::collections::{BinaryHeap, VecDeque};

use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};

use super::contact::{self, Ids};
use super::grounding;
use crate::id::PieceId;
use crate::refusal::Result;
use crate::storage::View;

/// Hops for which searches spread evenly, to meet each other round the gap, before they head for the ground.
const LOCAL_HOPS: i64 = 2;
/// How many hops a search would rather make than stay one level higher.
const HOPS_TO_A_LEVEL: f64 = 3.0;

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

    fn falls(&self) -> bool {
        !self.stands && self.pending == 0
    }
}

/// The "find" of union-find, with path halving.
fn root(searches: &mut [Search], mut index: usize) -> usize {
    while searches[index].parent != index {
        searches[index].parent = searches[searches[index].parent].parent;
        index = searches[index].parent;
    }
    index
}

/// The pieces, from the seeds on, that have no way to a foundation through pieces that bear.
///
/// With `one_stands`, the caller knows that some seed that bears stands, so the last search left need not be finished.
pub(crate) fn unheld(view: &impl View, seeds: &[PieceId], one_stands: bool) -> Result<FxHashSet<PieceId>> {
    let (bearing, mut borne): (Ids, Ids) = seeds.iter().copied().partition(|&id| contact::bears(view, id));
    let holders =
        |id: PieceId| view.piece(id).map(|piece| contact::neighbours(view, id, &piece.site)).unwrap_or_default();
    let mut falling = unheld_frame(view, &bearing, one_stands)?;
    if !view.kit().props.is_empty() {
        borne.extend(falling.iter().flat_map(|&id| holders(id)).filter(|&id| !contact::bears(view, id)));
        borne.sort_unstable();
        borne.dedup();
        for (id, piece) in borne.into_iter().filter_map(|id| Some((id, view.piece(id)?))) {
            view.check_budget()?;
            if !grounding::is_grounded(view, piece) && holders(id).iter().all(|holder| falling.contains(holder)) {
                falling.insert(id);
            }
        }
    }
    Ok(falling)
}

/// As [`unheld`], among the pieces that bear.
fn unheld_frame(view: &impl View, seeds: &[PieceId], mut one_stands: bool) -> Result<FxHashSet<PieceId>> {
    if seeds.is_empty() {
        return Ok(FxHashSet::default());
    }
    // There is room for the pieces round one gap.
    let mut searches = Vec::with_capacity(seeds.len());
    let mut found_by = FxHashMap::with_capacity_and_hasher(seeds.len() + 64, FxBuildHasher);
    let mut queue = BinaryHeap::with_capacity(seeds.len() + 64);
    for &seed in seeds.iter().filter(|&&seed| view.piece(seed).is_some()) {
        if let Entry::Vacant(entry) = found_by.entry(seed) {
            entry.insert(searches.len());
            searches.push(Search { parent: searches.len(), pending: 1, stands: false });
            queue.push(Reverse((i64::MIN, 0, seed)));
        }
    }
    let mut open = searches.len();
    let mut any_fell = false;
    while open > usize::from(one_stands)
        && let Some(Reverse((_, hops, id))) = queue.pop()
    {
        view.check_budget()?;
        let own = root(&mut searches, found_by[&id]);
        let Some(piece) = view.piece(id).filter(|_| searches[own].is_open()) else { continue };
        searches[own].stands = grounding::is_grounded(view, piece);
        let neighbours = if searches[own].stands {
            Default::default()
        } else {
            let is_news = |other| found_by.get(&other).is_none_or(|&search| root(&mut searches, search) != own);
            contact::neighbours_among(view, id, &piece.site, is_news)
        };
        for next in neighbours.into_iter().filter(|&next| contact::bears(view, next)) {
            let other = match found_by.entry(next) {
                Entry::Occupied(entry) => root(&mut searches, *entry.get()),
                Entry::Vacant(entry) => {
                    entry.insert(own);
                    searches[own].pending += 1;
                    queue.push(Reverse((priority(view, next, hops + 1), hops + 1, next)));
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
        any_fell |= searches[own].falls();
    }
    if !any_fell {
        return Ok(FxHashSet::default());
    }
    let falls = |&(_, search): &(PieceId, usize)| {
        let search = root(&mut searches, search);
        searches[search].falls()
    };
    Ok(found_by.into_iter().filter(falls).map(|(id, _)| id).collect())
}

/// Lower goes first: the nearest pieces, and after them those that lead down.
fn priority(view: &impl View, id: PieceId, hops: i64) -> i64 {
    if hops <= LOCAL_HOPS {
        return i64::MIN + hops;
    }
    height_first(view, id, hops)
}

/// Lower goes first: the pieces that lead down.
pub(super) fn height_first(view: &impl View, id: PieceId, hops: i64) -> i64 {
    let foot = view.piece(id).map_or(0.0, |piece| piece.site.axes(view.grid()).origin.y);
    hops + (HOPS_TO_A_LEVEL * foot / view.grid().cell.y) as i64
}

/// The falling pieces by breadth-first search from the weakened, each with how many pieces away it is, from 1. The way
/// may lead through strained pieces. All that it passes is taken out of the sets.
pub(crate) fn nearest_first(
    view: &impl View,
    weakened: &[PieceId],
    falling: &mut FxHashSet<PieceId>,
    strained: &mut FxHashSet<PieceId>,
) -> Vec<(PieceId, u32)> {
    let mut order = Vec::new();
    let mut queue = VecDeque::new();
    let mut reached: Ids = weakened.into();
    let mut distance = 1;
    loop {
        for id in reached {
            if falling.remove(&id) {
                order.push((id, distance));
            } else if !strained.remove(&id) {
                continue;
            }
            queue.push_back((id, distance));
        }
        let Some((id, gone)) = queue.pop_front().filter(|_| !falling.is_empty()) else { return order };
        let is_wanted = |other| falling.contains(&other) || strained.contains(&other);
        reached =
            view.piece(id).map(|piece| contact::neighbours_among(view, id, &piece.site, is_wanted)).unwrap_or_default();
        distance = gone + 1;
    }
}
