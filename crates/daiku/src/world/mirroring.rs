//! Taking on another world's results.

use std::collections::BTreeSet;

use super::World;
use super::changes::Changes;
use super::excerpt::{Excerpt, SceneryNews};
use super::run::Run;
use crate::geometry::catalogue::Naming;
use crate::id::{OpeningId, PieceId, PlotId, PlotKey, SceneryId};
use crate::limits;
use crate::opening::PlacedOpening;
use crate::piece::{Edit, Piece};
use crate::plot::Plot;
use crate::refusal::{Refusal, Result, at_most, require};
use crate::rules::{self, holes};
use crate::storage::{BROKEN, View};

impl World {
    /// Makes the things of an excerpt as it has them, whole or not at all. Nothing falls, and no rule or budget is
    /// asked. A piece whose slot is needed is dropped, and so is an opening that is left with no piece.
    ///
    /// The excerpt need not be trusted: what a save could not hold is refused.
    pub fn mirror(&mut self, excerpt: &Excerpt) -> Result<Changes> {
        let mut changes = Changes::default();
        self.commit(None, &mut changes, |run| run.mirror(excerpt))?;
        Ok(changes)
    }

    /// Whether it is a replica that holds only a part of its world.
    pub fn is_partial(&self) -> bool {
        self.is_partial
    }

    /// Marks it as a part of a world, or as whole. A part cannot be [saved](Self::save), and its
    /// [bytes](Self::to_bytes) cannot be opened.
    pub fn set_partial(&mut self, is_partial: bool) {
        self.is_partial = is_partial;
    }
}

impl Changes {
    /// Marks as collapsed those of its removed pieces that fell in other changes. A predicting client learns of a fall
    /// from the server's results, and gets its own changes from a [rollback](World::rollback).
    pub fn take_falls_from(&mut self, other: &Self) {
        if !other.collapsed.is_empty() {
            let mut unmarked: BTreeSet<PieceId> = self.removed().collect();
            for fallen in &self.collapsed {
                unmarked.remove(&fallen.piece);
            }
            self.collapsed.extend(other.collapsed.iter().filter(|fallen| unmarked.remove(&fallen.piece)));
        }
    }
}

/// What is left to do once all of an excerpt is in.
#[derive(Default)]
struct LooseEnds {
    /// Openings that may have no piece.
    openings: Vec<OpeningId>,
    /// Pieces that may have more holes than they can take.
    pieces: BTreeSet<PieceId>,
}

impl Run<'_> {
    fn mirror(&mut self, excerpt: &Excerpt) -> Result<()> {
        require!(excerpt.next_id < 1 << 63, Invalid, "its id counter is too high");
        self.draft.next_id = self.draft.next_id.max(excerpt.next_id);
        for (prop, is_named) in &excerpt.props {
            self.draft.define_prop(prop, if *is_named { Naming::Replaces } else { Naming::IfFree })?;
        }
        for figure in &excerpt.figures {
            self.define(figure)?;
        }
        for (id, news) in &excerpt.scenery {
            self.mirror_scenery(*id, news)?;
        }
        for &(id, plot) in &excerpt.plots {
            self.mirror_plot(id, plot)?;
        }

        let mut ends = LooseEnds::default();
        for &id in &excerpt.gone {
            self.drop_built(id, &mut ends);
            if self.draft.scenery(SceneryId(id)).is_some() {
                self.draft.set_scenery(SceneryId(id), None);
            }
        }
        self.mirror_pieces(&excerpt.pieces, &mut ends)?;
        for &(id, strain) in &excerpt.strains {
            require!(strain <= BROKEN, Invalid, "piece {id} has a stability under 0");
            if self.draft.store.has_strength && self.draft.piece_anywhere(id).is_some() {
                self.draft.set_strain(id, Some(strain));
            }
        }
        for (id, opening) in &excerpt.openings {
            self.mirror_opening(*id, opening, &mut ends)?;
        }
        self.tie_up(ends)?;
        for &id in &excerpt.gone {
            if self.draft.plot(PlotId(id)).is_some() {
                self.remove_plot(PlotId(id))?;
            }
        }
        self.fallen.extend(excerpt.fallen());
        self.refused.extend(excerpt.refused());
        Ok(())
    }

    /// Checks that an id has been given out, and that no thing of another kind has it or has had it in this draft.
    fn check_id(&self, id: u64, kind: &str) -> Result<()> {
        let (draft, store) = (&self.draft, self.draft.store);
        let holders = [
            ("piece", draft.piece_anywhere(PieceId(id)).is_some() || store.record(PieceId(id)).is_some()),
            (
                "opening",
                draft.opening_anywhere(OpeningId(id)).is_some() || store.home(id).opening(OpeningId(id)).is_some(),
            ),
            ("plot", draft.plot(PlotId(id)).is_some()),
            ("scenery", draft.scenery(SceneryId(id)).is_some()),
        ];
        let is_free = holders.into_iter().all(|(holder, has_it)| holder == kind || !has_it);
        require!(is_free && id < draft.next_id, Invalid, "{kind} {id} has an id that it cannot have");
        Ok(())
    }

    fn enter_with(&mut self, id: u64, key: PlotKey) -> Result<()> {
        require!(!self.draft.belongs_outside(id, key), Invalid, "{id} cannot go from one plot to another");
        self.draft.enter(key)
    }

    fn mirror_scenery(&mut self, id: SceneryId, news: &SceneryNews) -> Result<()> {
        self.check_id(id.0, "scenery")?;
        let scenery = match news {
            SceneryNews::Whole(scenery) => scenery.clone(),
            SceneryNews::Moved(pose) => self.find_scenery(id)?.with_pose(*pose),
            SceneryNews::Heights(samples) => self.find_scenery(id)?.with_samples(samples)?,
        };
        self.draft.set_scenery(id, Some(scenery.checked()?));
        Ok(())
    }

    fn mirror_plot(&mut self, id: PlotId, plot: Plot) -> Result<()> {
        self.check_id(id.0, "plot")?;
        require!(id.0 != 0, Invalid, "no plot can have the id 0");
        let plot = plot.checked(self.draft.settings())?;
        let grid = self.draft.plot(id).map(Plot::grid);
        require!(grid.is_none_or(|grid| grid == plot.grid()), Invalid, "plot {id} has other cells");
        self.draft.set_plot(id, Some(plot));
        at_most("plots", self.draft.plot_count(), limits::PLOTS)
    }

    /// Drops a piece or an opening, if one has the id.
    fn drop_built(&mut self, id: u64, ends: &mut LooseEnds) {
        self.draft.switch_to(self.draft.home(id));
        self.drop_noting_openings(PieceId(id), &mut ends.openings);
        if self.draft.opening(OpeningId(id)).is_some() {
            self.draft.set_opening(OpeningId(id), None);
        }
    }

    fn mirror_pieces(&mut self, pieces: &[(PieceId, Piece)], ends: &mut LooseEnds) -> Result<()> {
        let mut ids: Vec<PieceId> = pieces.iter().map(|&(id, _)| id).collect();
        ids.sort_unstable();
        require!(ids.is_sorted_by(|a, b| a < b), Invalid, "it names one piece twice");
        // All leave before any arrives, since one may take another's slot.
        let mut arriving = Vec::new();
        for &(id, piece) in pieces {
            self.check_id(id.0, "piece")?;
            self.enter_with(id.0, piece.plot)?;
            let piece = piece.checked(self.draft.settings(), self.draft.grid())?;
            if self.draft.piece(id).is_some_and(|old| old.stands_as(&piece) && old.owner == piece.owner) {
                self.draft.alter_piece(id, piece);
            } else {
                self.drop_noting_openings(id, &mut ends.openings);
                arriving.push((id, piece));
            }
            ends.pieces.insert(id);
        }
        for (id, piece) in arriving {
            self.draft.enter(piece.plot)?;
            if let Err(refusal) = self.admit(id, piece) {
                let Refusal::Occupied { by } = refusal else { return Err(refusal) };
                self.drop_noting_openings(by, &mut ends.openings);
                self.admit(id, piece)?;
            }
            if self.draft.store.has_strength {
                self.draft.set_strain(id, Some(0));
            }
        }
        Ok(())
    }

    fn mirror_opening(&mut self, id: OpeningId, opening: &PlacedOpening, ends: &mut LooseEnds) -> Result<()> {
        self.check_id(id.0, "opening")?;
        self.enter_with(id.0, opening.plot)?;
        if self.draft.opening(id) == Some(opening) {
            return Ok(());
        }
        opening.check_swing(id)?;
        let indexed = self.index_opening(opening.clone())?;
        ends.pieces.extend(self.draft.pieces_cut_by(&indexed).map(|(id, _)| id));
        ends.openings.push(id);
        self.draft.set_opening(id, Some(indexed));
        at_most("openings", self.draft.opening_count(), limits::OPENINGS)
    }

    fn tie_up(&mut self, ends: LooseEnds) -> Result<()> {
        for id in ends.openings {
            self.draft.switch_to(self.draft.home(id.0));
            if self.draft.is_adrift(id) {
                self.draft.set_opening(id, None);
            }
        }
        for id in ends.pieces {
            self.draft.switch_to(self.draft.home(id.0));
            if let Some(piece) = self.draft.piece(id)
                && (piece.edit != Edit::None || !self.draft.openings_in(id, piece).is_empty())
            {
                holes::check_limits(piece, &rules::recipe(&self.draft, id, piece).cuts, &self.draft.kit())?;
            }
        }
        Ok(())
    }
}
