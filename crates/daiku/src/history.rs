//! Undo and redo.

use std::collections::VecDeque;

use serde::{Deserialize, Serialize};

use crate::refusal::{Refusal, Result};
use crate::world::{Changes, Command, World};

/// One player's steps, to undo and redo. Keep one for each player.
///
/// An undo is an ordinary [`Command`], which [`next_undo`](Self::next_undo) shows: check it, or send it to replicas.
///
/// ```
/// use daiku::{Command, History, Piece, World};
///
/// let (mut world, mut history) = (World::default(), History::default());
/// history.apply(&mut world, Command::Place(Piece::floor([0, 0, 0])))?;
/// history.undo(&mut world)?;
/// assert_eq!(world.piece_count(), 0);
/// history.redo(&mut world)?;
/// assert_eq!(world.piece_count(), 1);
/// # Ok::<(), daiku::Refusal>(())
/// ```
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct History {
    undo: VecDeque<Command>,
    redo: VecDeque<Command>,
    limit: usize,
}

/// Keeps the last 1,000 steps.
impl Default for History {
    fn default() -> Self {
        Self::with_limit(1000)
    }
}

impl History {
    /// A history that forgets all but the last `limit` steps.
    pub fn with_limit(limit: usize) -> Self {
        Self { undo: VecDeque::new(), redo: VecDeque::new(), limit }
    }

    /// Changes how many steps it keeps, and forgets the oldest beyond that.
    pub fn set_limit(&mut self, limit: usize) {
        self.limit = limit;
        for steps in [&mut self.undo, &mut self.redo] {
            steps.drain(..steps.len().saturating_sub(limit));
        }
    }

    /// Applies a command as one step.
    pub fn apply(&mut self, world: &mut World, command: Command) -> Result<Changes> {
        world.apply(command).inspect(|changes| self.record(changes))
    }

    /// Notes a step that has been applied, and forgets what could be redone. A step that changed nothing is none.
    pub fn record(&mut self, changes: &Changes) {
        if !changes.is_empty() {
            self.undo.push_back(changes.inverse());
            self.redo.clear();
            self.set_limit(self.limit);
        }
    }

    /// Takes the last step back. If that is [stale](Refusal::Stale), the step stays until it is
    /// [discarded](Self::discard_undo).
    pub fn undo(&mut self, world: &mut World) -> Result<Changes> {
        retrace(world, &mut self.undo, &mut self.redo, "undo")
    }

    /// Does again the step that was last undone.
    pub fn redo(&mut self, world: &mut World) -> Result<Changes> {
        retrace(world, &mut self.redo, &mut self.undo, "redo")
    }

    /// The command that [`undo`](Self::undo) would apply.
    pub fn next_undo(&self) -> Option<&Command> {
        self.undo.back()
    }

    /// The command that [`redo`](Self::redo) would apply.
    pub fn next_redo(&self) -> Option<&Command> {
        self.redo.back()
    }

    /// Forgets the last step, so that the one before it can be undone.
    pub fn discard_undo(&mut self) {
        self.undo.pop_back();
    }

    /// Forgets the step that would be redone next.
    pub fn discard_redo(&mut self) {
        self.redo.pop_back();
    }

    /// Forgets every step, as is right when another world is loaded.
    pub fn clear(&mut self) {
        *self = Self::with_limit(self.limit);
    }
}

fn retrace(world: &mut World, from: &mut VecDeque<Command>, to: &mut VecDeque<Command>, verb: &str) -> Result<Changes> {
    let command = from.back().ok_or_else(|| Refusal::NotFound(format!("there is nothing to {verb}")))?;
    let changes = world.apply(command.clone())?;
    from.pop_back();
    to.push_back(changes.inverse());
    Ok(changes)
}
