//! The world as a component, and the players' histories of it.

use std::{
    ops::Deref,
    sync::atomic::{AtomicU64, Ordering},
};

use bevy::{ecs::system::SystemParam, prelude::*};
use daiku::{Changes, Checkpoint, Command, History, Opening, OpeningId, Piece, PieceId, Plot, PlotId, Pose, Refusal};

/// A [`daiku::World`] in the scene. Read it through `Deref`, and change it through the methods here or a
/// [`Request`](crate::Request), so that the plugin sees every change.
///
/// Leave its `Transform` at the identity: walkers, cameras and colliders work in the world's own coordinates.
#[derive(Component, Reflect)]
#[reflect(opaque, Component, Default, Clone)]
#[require(Transform, Bodies)]
#[cfg_attr(feature = "render", require(Visibility))]
pub struct Building {
    world: daiku::World,
    era: Era,
    /// What has happened since the last messages were written.
    pub(crate) unpublished: Vec<Unpublished>,
}

/// What will become a [`BuildingChanged`](crate::BuildingChanged).
pub(crate) struct Unpublished {
    pub(crate) player: Option<Entity>,
    pub(crate) changes: Changes,
    pub(crate) is_rollback: bool,
}

/// Tells one world from the one that replaced it, whose ids mean other things.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) struct Era(u64);

impl Building {
    /// A building that starts as `world`.
    pub fn new(world: daiku::World) -> Self {
        static ERAS: AtomicU64 = AtomicU64::new(0);
        Self { world, era: Era(ERAS.fetch_add(1, Ordering::Relaxed)), unpublished: Vec::new() }
    }

    /// Swaps the whole world for another, as after loading a save. The players' histories of the old one are emptied.
    pub fn replace(&mut self, world: daiku::World) {
        *self = Self::new(world);
    }

    /// Applies a command whole, or refuses it and changes nothing.
    pub fn apply(&mut self, command: Command) -> Result<Changes, Refusal> {
        self.change(|world| world.apply(command))
    }

    /// Applies a command that makes one thing, and gives that thing's number.
    fn make(&mut self, command: Command) -> Result<u64, Refusal> {
        let id = self.next_id();
        self.apply(command).map(|_| id)
    }

    /// Places a piece.
    pub fn place(&mut self, piece: Piece) -> Result<PieceId, Refusal> {
        self.make(Command::Place(piece)).map(PieceId)
    }

    /// Builds a slab or a free roof, as [`daiku::World::place_figure`] does.
    pub fn place_figure(&mut self, figure: daiku::Figure) -> Result<PieceId, Refusal> {
        self.make(Command::PlaceFigure { piece: figure.piece(), figure }).map(PieceId)
    }

    /// Gives the world a kind of prop.
    pub fn define(&mut self, prop: daiku::Prop) -> Result<(), Refusal> {
        self.apply(Command::Define(prop)).map(drop)
    }

    /// Cuts an opening in a piece.
    pub fn cut(&mut self, piece: PieceId, opening: Opening) -> Result<OpeningId, Refusal> {
        self.make(Command::cut(piece, opening)).map(OpeningId)
    }

    /// Adds a plot.
    pub fn add_plot(&mut self, plot: Plot) -> Result<PlotId, Refusal> {
        self.make(Command::AddPlot(plot)).map(PlotId)
    }

    /// Moves a plot. Move a vehicle in `FixedUpdate`, before [`DaikuSystems::Walk`](crate::DaikuSystems::Walk), so that
    /// it is drawn in step with its riders.
    pub fn move_plot(&mut self, plot: PlotId, pose: Pose) -> Result<Changes, Refusal> {
        self.apply(Command::MovePlot { plot, pose })
    }

    /// Applies a command so that the player whose `history` it is can undo it.
    pub fn apply_recorded(&mut self, history: &mut BuildHistory, command: Command) -> Result<Changes, Refusal> {
        let history = history.of(self.era);
        self.change(|world| history.apply(world, command))
    }

    /// Undoes the last command in `history`.
    pub fn undo(&mut self, history: &mut BuildHistory) -> Result<Changes, Refusal> {
        let history = history.of(self.era);
        self.change(|world| history.undo(world))
    }

    /// Does again what was last undone in `history`.
    pub fn redo(&mut self, history: &mut BuildHistory) -> Result<Changes, Refusal> {
        let history = history.of(self.era);
        self.change(|world| history.redo(world))
    }

    /// Makes the world exactly what it was at a [`checkpoint`](daiku::World::checkpoint), and gives all that differs.
    /// Only that is drawn again and given new colliders, and it plays no effects.
    ///
    /// The players' histories are left alone: clone each [`BuildHistory`] with the checkpoint, and put it back.
    /// A checkpoint of a world with other settings [replaces](Self::replace) this one.
    pub fn rollback(&mut self, checkpoint: &Checkpoint) -> Changes {
        let has_same_settings = self.world.settings() == checkpoint.settings();
        let changes = self.world.rollback(checkpoint);
        if has_same_settings {
            self.unpublished.push(Unpublished { player: None, changes: changes.clone(), is_rollback: true });
        } else {
            // The ground, the grid and the frames may all differ, and `Changes` does not tell of those.
            self.replace(self.world.clone());
        }
        changes
    }

    #[cfg(feature = "online")]
    pub(crate) fn world_mut(&mut self) -> &mut daiku::World {
        &mut self.world
    }

    pub(crate) fn era(&self) -> Era {
        self.era
    }

    pub(crate) fn change(
        &mut self,
        act: impl FnOnce(&mut daiku::World) -> Result<Changes, Refusal>,
    ) -> Result<Changes, Refusal> {
        let changes = act(&mut self.world)?;
        self.unpublished.push(Unpublished { player: None, changes: changes.clone(), is_rollback: false });
        Ok(changes)
    }
}

impl Default for Building {
    fn default() -> Self {
        Self::new(daiku::World::default())
    }
}

/// A clone is a new building: putting it back later replaces the world. [`Building::rollback`] redraws far less.
impl Clone for Building {
    fn clone(&self) -> Self {
        Self::new(self.world.clone())
    }
}

impl Deref for Building {
    type Target = daiku::World;
    fn deref(&self) -> &daiku::World {
        &self.world
    }
}

/// On a [`Building`]: the bodies of its walkers that have a [`WalkerBody`](crate::WalkerBody), as of their last step.
///
/// Shoot at them with [`among`](daiku::World::among). Each is numbered by its entity's `to_bits`.
#[derive(Component, Debug, Default, Deref)]
pub struct Bodies(pub(crate) daiku::Crowd);

/// One player's undo and redo. It is emptied when the building that it is of is replaced, or when it is used with another.
#[derive(Component, Default, Clone, Deref, DerefMut, Reflect)]
#[reflect(opaque, Component, Default, Clone)]
pub struct BuildHistory {
    #[deref]
    history: History,
    pub(crate) era: Option<Era>,
}

impl BuildHistory {
    pub(crate) fn of(&mut self, era: Era) -> &mut History {
        if self.era.is_some_and(|last| last != era) {
            self.history.clear();
        }
        self.era = Some(era);
        &mut self.history
    }
}

impl From<History> for BuildHistory {
    fn from(history: History) -> Self {
        Self { history, era: None }
    }
}

/// Says which [`Building`] a walker, builder, camera or ghost is in. Leave it out when there is only one.
///
/// A camera without one uses its target's.
#[derive(Component, Debug, Clone, Copy, PartialEq, Eq, Reflect)]
#[reflect(Component, Debug, Clone, PartialEq)]
pub struct InBuilding(#[entities] pub Entity);

/// Finds the building that an entity is in.
#[derive(SystemParam)]
pub(crate) struct BuildingLookup<'w, 's> {
    buildings: Query<'w, 's, Entity, With<Building>>,
    chosen: Query<'w, 's, &'static InBuilding>,
}

impl BuildingLookup<'_, '_> {
    /// The building named by the first of `entities` that names one, or else the only building.
    pub(crate) fn of(&self, entities: &[Entity]) -> Option<Entity> {
        if let Some(chosen) = self.chosen.iter_many(entities).next() {
            return Some(chosen.0);
        }
        if self.buildings.iter().len() > 1 {
            warn_once!("there are several `Building`s, so {entities:?} needs an `InBuilding` to say which it is in");
        }
        self.buildings.single().ok()
    }
}
