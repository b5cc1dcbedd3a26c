//! The world, and how commands change it.

pub(crate) mod assemble;
mod blast;
mod blasting;
pub(crate) mod blueprint;
mod change;
mod changes;
mod checkpoint;
mod command;
mod cutting;
mod doors;
mod excerpt;
mod health;
mod lists;
mod mirroring;
mod moving;
pub(crate) mod nesting;
mod paste;
mod pasting;
mod patch;
mod plan;
mod preview;
mod read;
mod region;
mod restore;
mod rewriting;
mod run;
mod siting;
mod stirring;
mod support;
mod transform;
mod wells;

pub use blast::Blast;
pub use blueprint::Blueprint;
pub use change::Change;
pub use changes::{Changes, Fallen, Refused};
pub use checkpoint::Checkpoint;
pub use command::{Command, Door, PieceRef};
pub use excerpt::Excerpt;
pub use paste::Paste;
pub use patch::Patch;
pub use preview::Preview;
pub use region::Region;

use crate::geometry::cache::Bodies;
use crate::id::{OpeningId, PieceId, PlotId, SceneryId};
use crate::math::Pose;
use crate::opening::Opening;
use crate::piece::{Figure, Piece, Prop};
use crate::plot::Plot;
use crate::refusal::Result;
use crate::scenery::Scenery;
use crate::settings::Settings;
use crate::storage::{Delta, Draft, Store};
use plan::Plans;
use run::Run;

/// All that has been built, with its scenery. It is `Send + Sync`, and queries and walkers need only `&World`.
///
/// Only [`apply`](Self::apply), [`rollback`](Self::rollback) and [`mirror`](Self::mirror) change it;
/// [`place`](Self::place), [`cut`](Self::cut)
/// and the like build the [`Command`] for you. A clone takes the same time at any size, and shares all that neither
/// has changed since.
#[derive(Clone)]
pub struct World {
    pub(crate) store: Store,
    bodies: Bodies,
    budget: Option<u64>,
    is_partial: bool,
}

impl Default for World {
    fn default() -> Self {
        Self::empty(Settings::default())
    }
}

impl World {
    /// An empty world, if the settings make sense.
    pub fn new(settings: Settings) -> Result<Self> {
        settings.checked().map(Self::empty)
    }

    fn empty(settings: Settings) -> Self {
        Self { store: Store::new(settings), bodies: Bodies::default(), budget: None, is_partial: false }
    }

    /// Applies a command whole, or refuses it and changes nothing. Queries see the result at once.
    pub fn apply(&mut self, command: Command) -> Result<Changes> {
        self.apply_borrowed(&command)
    }

    pub(crate) fn apply_borrowed(&mut self, command: &Command) -> Result<Changes> {
        let mut changes = Changes::default();
        self.apply_into(command, &mut changes)?;
        Ok(changes)
    }

    /// Fills in empty changes, which are large enough to be slow to move.
    fn apply_into(&mut self, command: &Command, changes: &mut Changes) -> Result<()> {
        self.commit(self.budget, changes, |run| run.run(command, 0))
    }

    /// Does something to a draft, and makes the world what that leaves.
    #[inline]
    fn commit(
        &mut self,
        budget: Option<u64>,
        changes: &mut Changes,
        act: impl FnOnce(&mut Run) -> Result<()>,
    ) -> Result<()> {
        let mut delta = Delta::default();
        self.draft(act, budget, changes, |plan, draft, changes| {
            plan.fill(&mut delta, draft, changes, &self.bodies);
        })?;
        self.store.exchange(&mut delta);
        Ok(())
    }

    /// Gives the changes or the refusal that [`apply`](Self::apply) would, and applies nothing.
    ///
    /// ```
    /// use daiku::{Command, Piece, Refusal, World};
    ///
    /// let world = World::default();
    /// assert_eq!(world.check(&Command::Place(Piece::floor([0, 3, 0]))), Err(Refusal::Unsupported));
    /// ```
    pub fn check(&self, command: &Command) -> Result<Changes> {
        let mut changes = Changes::default();
        self.draft(|run| run.run(command, 0), self.budget, &mut changes, |_, _, _| ())?;
        Ok(changes)
    }

    /// Does something to a draft, fills in its changes, and lends out the plan and the draft.
    #[inline]
    fn draft<T>(
        &self,
        act: impl FnOnce(&mut Run) -> Result<()>,
        budget: Option<u64>,
        changes: &mut Changes,
        finish: impl for<'s> FnOnce(&mut Plans<'s>, &mut Draft<'s>, &Changes) -> T,
    ) -> Result<T> {
        let mut run = Run::new(Draft::new(&self.store, budget));
        let outcome = act(&mut run);
        // What was put off came first, and so is the refusal to give.
        run.check_crowded()?;
        outcome?;
        let mut plan = Plans::default();
        plan.work_out(&mut run.draft, changes)?;
        changes.collapsed = run.take_fallen(changes);
        changes.refused = std::mem::take(&mut run.refused);
        Ok(finish(&mut plan, &mut run.draft, changes))
    }

    #[cfg(test)]
    pub(crate) fn bodies(&self) -> &Bodies {
        &self.bodies
    }

    /// The most work that one command may take, if there is such a limit. There is none at first.
    pub fn budget(&self) -> Option<u64> {
        self.budget
    }

    /// Limits the [`work`](Self::work) of each command, so that no player can stall a server. A command stops soon
    /// after it passes the budget, and is refused as [`TooLarge`](crate::Refusal::TooLarge).
    ///
    /// The budget is this program's, and is not saved. Give replicas none, so that they take all that the server did.
    pub fn set_budget(&mut self, budget: Option<u64>) {
        self.budget = budget;
    }

    /// The work that a command would take, whatever the budget: about one for each piece, slot and point of an outline
    /// that it handles. Equal worlds give the same count on every machine, but releases may differ.
    pub fn work(&self, command: &Command) -> Result<u64> {
        self.draft(|run| run.run(command, 0), Some(u64::MAX), &mut Changes::default(), |_, draft, _| draft.work())
    }

    /// Applies a command that makes one thing, and gives that thing's number.
    fn make(&mut self, command: Command) -> Result<u64> {
        let id = self.next_id();
        self.apply_into(&command, &mut Changes::default()).map(|()| id)
    }

    /// Builds a piece: [`Command::Place`].
    pub fn place(&mut self, piece: impl Into<Piece>) -> Result<PieceId> {
        self.make(Command::Place(piece.into())).map(PieceId)
    }

    /// Builds a slab or a free roof of the first material: [`Command::PlaceFigure`].
    pub fn place_figure(&mut self, figure: Figure) -> Result<PieceId> {
        self.make(Command::PlaceFigure { piece: figure.piece(), figure }).map(PieceId)
    }

    /// Gives the world a kind of prop: [`Command::Define`].
    pub fn define(&mut self, prop: Prop) -> Result<()> {
        self.apply(Command::Define(prop)).map(drop)
    }

    /// Cuts an opening: [`Command::Cut`].
    pub fn cut(&mut self, piece: impl Into<PieceRef>, opening: Opening) -> Result<OpeningId> {
        self.make(Command::cut(piece, opening)).map(OpeningId)
    }

    /// Takes a piece away, with all that it alone held up: [`Command::Remove`].
    pub fn remove(&mut self, piece: impl Into<PieceRef>) -> Result<Changes> {
        self.apply(Command::remove(piece))
    }

    /// Adds a plot: [`Command::AddPlot`].
    pub fn add_plot(&mut self, plot: Plot) -> Result<PlotId> {
        self.make(Command::AddPlot(plot)).map(PlotId)
    }

    /// Moves a plot: [`Command::MovePlot`].
    pub fn move_plot(&mut self, plot: PlotId, pose: Pose) -> Result<Changes> {
        self.apply(Command::MovePlot { plot, pose })
    }

    /// Adds scenery: [`Command::AddScenery`].
    pub fn add_scenery(&mut self, scenery: Scenery) -> Result<SceneryId> {
        self.make(Command::AddScenery(scenery)).map(SceneryId)
    }
}

impl std::fmt::Debug for World {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let [pieces, openings, scenery] = [self.piece_count(), self.opening_count(), self.all_scenery().len()];
        write!(f, "World {{ {pieces} pieces, {openings} openings, {scenery} of scenery }}")
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Shape, Side};

    #[test]
    fn a_figure_is_kept_for_as_long_as_a_piece_has_it() {
        let mut world = World::default();
        let tile = |x: f64| Figure::slab([[x, 0.0, 0.0], [x + 1.0, 0.0, 0.0], [x, 0.0, 1.0]]);
        let [first, second] = [0.0, 5.0].map(|x| world.place_figure(tile(x)).unwrap());
        world.remove(first).unwrap();
        assert_eq!(world.figure(second), Some(tile(5.0)));
        let changes = world.remove(second).unwrap();
        assert!(world.store.figures.is_empty());
        world.apply(changes.inverse()).unwrap();
        assert_eq!(world.figure(second), Some(tile(5.0)));
    }

    #[test]
    fn a_second_exchange_undoes_the_first() {
        let mut world = World::default();
        let post = world.place(Piece::wall([0, 0, 0], Side::NegZ)).unwrap();
        let commands = [
            Command::Place(Piece::floor([0, 1, 0])),
            Command::Place(Piece::wall([0, 1, 0], Side::NegZ)),
            Command::cut(post, Opening::new(Shape::circle(1.0), [3.0, 4.0, 0.0])),
            Command::Place(Piece::free_wall([0.0; 3], [-2.0, 0.0, 3.0], 2.0)),
            Command::remove(post),
            Command::Group(vec![
                Command::AddPlot(Plot::default()),
                Command::Place(Piece::floor([0, 0, 0]).with_plot(PlotId(6))),
            ]),
            Command::MovePlot { plot: PlotId(6), pose: Pose::at([9.0, 0.0, 0.0]) },
            Command::RemovePlot(PlotId(6)),
        ];
        let state = |world: &World| {
            let keys: Vec<u64> = world.pieces().map(|(id, _)| world.geometry(id).unwrap().key()).collect();
            (world.digest(), keys, world.store.own.has_notches())
        };
        for command in commands {
            let mut delta = Delta::default();
            let filled = world.draft(
                |run| run.run(&command, 0),
                None,
                &mut Changes::default(),
                |plan, draft, changes| {
                    plan.fill(&mut delta, draft, changes, &world.bodies);
                },
            );
            filled.unwrap();
            let before = state(&world);
            let [after, undone, redone] = [(); 3].map(|()| {
                world.store.exchange(&mut delta);
                state(&world)
            });
            assert_ne!(after, before);
            assert_eq!((undone, redone), (before, after));
        }
    }
}
