//! The world, and how commands change it.

pub(crate) mod assemble;
pub(crate) mod blueprint;
mod changes;
mod collapse;
mod command;
mod commit;
mod contact;
mod cutting;
mod draft;
mod joints;
mod motion;
pub(crate) mod nesting;
mod overlay;
mod paste;
mod patch;
mod read;
mod run;
mod seating;

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

pub use blueprint::Blueprint;
pub use changes::{Change, Changes, Fallen};
pub use command::{Command, Door, PieceRef};
pub use paste::Paste;
pub use patch::Patch;

use crate::geometry::body::Bodies;
use crate::grid::{Grid, Slot};
use crate::id::{OpeningId, PieceId, SceneryId};
use crate::opening::{Anchor, Opening, PlacedOpening};
use crate::piece::Piece;
use crate::refusal::Result;
use crate::scenery::Scenery;
use crate::settings::Settings;
use crate::space::Space;
use commit::Plan;
use draft::Draft;

/// All that has been built, with its scenery. It is `Send + Sync`, and queries and walkers need only `&World`.
///
/// Only [`apply`](Self::apply) changes it; [`place`](Self::place), [`cut`](Self::cut) and the like build the
/// [`Command`] for you.
#[derive(Clone)]
pub struct World {
    pub(crate) settings: Settings,
    pub(crate) space: Space,
    pub(crate) next_id: u64,
    openings: BTreeMap<OpeningId, PlacedOpening>,
    /// The openings that reach each slot or belong to each piece, oldest first.
    hosts: FxHashMap<Host, Hosted>,
    bodies: Bodies,
}

/// Where openings are filed. A slot keeps its openings while it is empty, for the piece that may be built there.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
enum Host {
    Slot(Slot),
    Piece(PieceId),
}

pub(crate) type Hosted = SmallVec<[OpeningId; 8]>;

impl Host {
    fn all(opening: &PlacedOpening, grid: &Grid) -> impl Iterator<Item = Self> + use<> {
        let piece = if let Anchor::Piece(id) = opening.anchor { Some(Self::Piece(id)) } else { None };
        opening.slots(grid).into_iter().map(Self::Slot).chain(piece)
    }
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
        let space = Space::new(Grid::new(settings.cell, settings.thickness));
        Self {
            settings,
            space,
            next_id: 1,
            openings: BTreeMap::new(),
            hosts: FxHashMap::default(),
            bodies: Bodies::default(),
        }
    }

    /// Applies a command whole, or refuses it and changes nothing. Queries see the result at once.
    pub fn apply(&mut self, command: Command) -> Result<Changes> {
        let mut plan = Plan::default();
        self.plan(&command, &mut plan)?;
        self.commit(&mut plan);
        Ok(plan.changes)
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
        let mut plan = Plan::default();
        self.plan(command, &mut plan)?;
        Ok(plan.changes)
    }

    fn plan(&self, command: &Command, plan: &mut Plan) -> Result<()> {
        let mut draft = Draft::new(self);
        draft.run(command, 0)?;
        draft.finish(plan);
        Ok(())
    }

    /// Applies a command that makes one thing, and gives that thing's number.
    fn make(&mut self, command: Command) -> Result<u64> {
        let id = self.next_id;
        self.apply(command).map(|_| id)
    }

    /// Builds a piece: [`Command::Place`].
    pub fn place(&mut self, piece: impl Into<Piece>) -> Result<PieceId> {
        self.make(Command::Place(piece.into())).map(PieceId)
    }

    /// Cuts an opening: [`Command::Cut`].
    pub fn cut(&mut self, piece: impl Into<PieceRef>, opening: Opening) -> Result<OpeningId> {
        self.make(Command::cut(piece, opening)).map(OpeningId)
    }

    /// Takes a piece away, with all that it alone held up: [`Command::Remove`].
    pub fn remove(&mut self, piece: impl Into<PieceRef>) -> Result<Changes> {
        self.apply(Command::remove(piece))
    }

    /// Adds scenery: [`Command::AddScenery`].
    pub fn add_scenery(&mut self, scenery: Scenery) -> Result<SceneryId> {
        self.make(Command::AddScenery(scenery)).map(SceneryId)
    }
}

impl std::fmt::Debug for World {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let (pieces, openings, scenery) = (self.piece_count(), self.opening_count(), self.space.scenery.len());
        write!(f, "World {{ {pieces} pieces, {openings} openings, {scenery} of scenery }}")
    }
}
