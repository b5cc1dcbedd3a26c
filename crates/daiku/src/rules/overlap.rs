//! The rule against openings that overlap.
//!
//! Two openings are compared only in a piece that both cut, and building or editing a piece checks no rule. So a world
//! that refuses overlap can still hold some: two that met over an empty slot, where a wall has since been built.

use std::collections::{BTreeMap, BTreeSet};

use super::holes;
use crate::geometry::blank::Hole;
use crate::id::{OpeningId, PieceId};
use crate::piece::Piece;
use crate::refusal::{Refusal, Result};
use crate::shape::loops::Loop;
use crate::shape::region;
use crate::storage::View;

/// An opening, and another that it overlaps.
pub(crate) type Overlap = [OpeningId; 2];

/// Checks the rule for one of a piece's openings.
pub(crate) fn check(view: &impl View, opening: OpeningId, id: PieceId, piece: &Piece) -> Result<()> {
    if view.settings().rules.allow_overlap {
        return Ok(());
    }
    each_in_piece(view, view, (id, piece), |other| other == opening, |[_, with]| Err(Refusal::Overlap { with }))
}

/// Where some openings break the rule against any but each other, in order. The work is charged to `payer`.
pub(crate) fn with_others(view: &impl View, payer: &impl View, openings: &BTreeSet<OpeningId>) -> Result<Vec<Overlap>> {
    if view.settings().rules.allow_overlap {
        return Ok(Vec::new());
    }
    let indexed = openings.iter().filter_map(|&id| view.indexed_opening(id));
    let pieces: BTreeMap<PieceId, &Piece> = indexed.flat_map(|indexed| view.pieces_cut_by(indexed)).collect();
    let mut overlaps = BTreeSet::new();
    for piece in pieces {
        let note = |overlap| {
            overlaps.insert(overlap);
            Ok(())
        };
        each_in_piece(view, payer, piece, |id| openings.contains(&id), note)?;
    }
    Ok(overlaps.into_iter().collect())
}

/// Reports each overlap, in one piece, of an opening that is chosen with one that is not.
fn each_in_piece(
    view: &impl View,
    payer: &impl View,
    (id, piece): (PieceId, &Piece),
    is_chosen: impl Fn(OpeningId) -> bool,
    mut report: impl FnMut(Overlap) -> Result<()>,
) -> Result<()> {
    let blanks = holes::nominal(piece, &view.kit());
    let cuts = holes::cuts_in(view, id, piece);
    let openings = view.openings_in(id, piece);
    let holes = blanks.holes(None, &cuts).filter_map(|hole| Some((*openings.get(usize::from(hole.cut?))?, hole)));
    let holes = holes.filter(|&(id, _)| view.opening(id).is_some_and(|opening| !opening.is_breach));
    let (chosen, others): (Vec<(OpeningId, Hole)>, Vec<_>) = holes.partition(|&(opening, _)| is_chosen(opening));
    for (opening, own) in chosen {
        let rings: Vec<Loop> = own.rings().collect();
        for (with, hole) in &others {
            if hole.seat.facet != own.seat.facet || !hole.bounds().overlaps(&own.bounds()) {
                continue;
            }
            payer.charge(|| own.outline.point_count() + hole.outline.point_count());
            payer.check_budget()?;
            if region::has_substance(&region::intersection(&rings, &hole.rings().collect::<Vec<_>>())) {
                report([opening, *with])?;
            }
        }
    }
    Ok(())
}
