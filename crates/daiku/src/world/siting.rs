//! Commands on what pieces stand in and on: plots and scenery. These alone reach more than one grid.

use rustc_hash::FxHashSet;

use super::run::Run;
use crate::id::{PieceId, PlotId, SceneryId};
use crate::limits;
use crate::math::{Bounds, Pose};
use crate::piece::Piece;
use crate::plot::Plot;
use crate::refusal::{Refusal, Result, at_most, require};
use crate::rules::contact::HOLDING_GAP;
use crate::rules::crossing::Core;
use crate::rules::{collapse, grounding};
use crate::scenery::{Sample, Scenery};
use crate::storage::View;

impl Run<'_> {
    pub fn add_plot(&mut self, plot: Plot) -> Result<()> {
        let id = PlotId(self.draft.new_id());
        self.draft.set_plot(id, Some(plot.checked(self.draft.settings())?));
        at_most("plots", self.draft.plot_count(), limits::PLOTS)
    }

    pub fn move_plot(&mut self, id: PlotId, pose: Pose) -> Result<()> {
        let old = *self.draft.plot(id).ok_or_else(|| Refusal::missing("plot", id))?;
        let new = Plot { pose: pose.checked()?, ..old };
        self.draft.set_plot(id, Some(new));
        if new.vehicle || new == old || !self.draft.settings().support {
            return Ok(());
        }
        self.settle(&self.every_piece_here(), false, Vec::new())
    }

    pub fn remove_plot(&mut self, id: PlotId) -> Result<()> {
        self.draft.enter(id.into())?;
        let pieces = self.every_piece_here();
        self.draft.reserve(pieces.len());
        let mut openings = Vec::new();
        for piece in pieces {
            self.draft.check_budget()?;
            self.drop_noting_openings(piece, &mut openings);
        }
        self.settle(&[], false, openings)?;
        self.draft.set_plot(id, None);
        Ok(())
    }

    /// The pieces of the grid that the draft is in, by id.
    pub fn every_piece_here(&self) -> Vec<PieceId> {
        self.draft.pieces_where(&|_| true).into_iter().map(|(id, _)| id).collect()
    }

    /// Checks, for a piece of the grid that the draft is in, the rule that keeps plots apart.
    #[inline]
    pub fn check_crossing(&mut self, piece: &Piece) -> Result<()> {
        if !self.draft.settings().rules.separate_plots || self.draft.plot_count() == 0 {
            return Ok(());
        }
        let core = Core::of(&self.draft, piece);
        let mut others = self.draft.grids_near(core.bounds()).into_iter().filter(|&key| key != piece.plot);
        let cut = others.find_map(|key| {
            self.draft.switch_to(key);
            core.first_cut(&self.draft)
        });
        self.draft.switch_to(piece.plot);
        cut.map_or(Ok(()), |piece| Err(Refusal::CutsThrough { piece }))
    }

    pub fn find_scenery(&self, id: SceneryId) -> Result<Scenery> {
        self.draft.scenery(id).cloned().ok_or_else(|| Refusal::missing("scenery", id))
    }

    pub fn alter_scenery(
        &mut self,
        id: SceneryId,
        change: impl FnOnce(Scenery) -> Result<Option<Scenery>>,
    ) -> Result<()> {
        let old = self.find_scenery(id)?;
        let resting = self.resting_on(&old, old.bounds())?;
        self.draft.set_scenery(id, change(old)?);
        self.settle_anywhere(resting)
    }

    pub fn set_heights(&mut self, id: SceneryId, from: [u32; 2], columns: u32, heights: &[f32]) -> Result<()> {
        let (count, columns) = (heights.len(), columns as usize);
        let fits = count > 0 && columns > 0 && count.is_multiple_of(columns);
        require!(fits, Invalid, "{count} heights do not make one or more whole rows of {columns}");
        at_most("heights", count, limits::TRIANGLES)?;
        let at =
            |i: usize| [from[0].saturating_add((i % columns) as u32), from[1].saturating_add((i / columns) as u32)];
        let samples: Vec<Sample> = heights.iter().enumerate().map(|(i, &height)| (at(i), height)).collect();
        let resting = self.set_samples(id, &samples)?;
        self.settle_anywhere(resting)
    }

    /// Sets some heights of a height field, and gives the pieces that rested on it there.
    pub fn set_samples(&mut self, id: SceneryId, samples: &[Sample]) -> Result<Vec<PieceId>> {
        self.draft.charge(|| samples.len());
        self.draft.check_budget()?;
        let old = self.find_scenery(id)?;
        let new = old.clone().with_samples(samples)?;
        let Some(field) = old.heights().filter(|_| !samples.is_empty()) else { return Ok(Vec::new()) };
        let resting = self.resting_on(&old, old.solid_bounds(field.bounds_round(samples)))?;
        self.draft.set_scenery(id, Some(new));
        Ok(resting)
    }

    /// The pieces of any grid that rest on an item of scenery, within a box.
    pub fn resting_on(&mut self, scenery: &Scenery, within: Bounds) -> Result<Vec<PieceId>> {
        let mut ids = Vec::new();
        if scenery.supports && self.draft.settings().support {
            let within = within.grown(HOLDING_GAP);
            for key in self.draft.grids_near(within) {
                self.draft.switch_to(key);
                ids.extend(grounding::resting_on(&self.draft, scenery, within)?);
            }
        }
        Ok(ids)
    }

    /// Goes to each grid that some of these pieces are in, and does something with those, which keep their order.
    fn in_each_home(
        &mut self,
        mut ids: Vec<PieceId>,
        mut act: impl FnMut(&mut Self, &[PieceId]) -> Result<()>,
    ) -> Result<()> {
        ids.sort_by_cached_key(|id| self.draft.home(id.0));
        let mut rest = &ids[..];
        while let Some(first) = rest.first() {
            let home = self.draft.home(first.0);
            let (together, others) = rest.split_at(rest.partition_point(|id| self.draft.home(id.0) == home));
            self.draft.switch_to(home);
            act(self, together)?;
            rest = others;
        }
        Ok(())
    }

    /// As [`settle`](Self::settle), for pieces of any grids.
    pub fn settle_anywhere(&mut self, weakened: Vec<PieceId>) -> Result<()> {
        self.in_each_home(weakened, |run, weakened| run.settle(weakened, false, Vec::new()))
    }

    /// As [`collapse::unheld`], for pieces of any grids.
    pub fn unheld_anywhere(&mut self, seeds: Vec<PieceId>) -> Result<FxHashSet<PieceId>> {
        let mut unheld = FxHashSet::default();
        self.in_each_home(seeds, |run, seeds| {
            unheld.extend(collapse::unheld(&run.draft, seeds, false)?);
            Ok(())
        })?;
        Ok(unheld)
    }
}
