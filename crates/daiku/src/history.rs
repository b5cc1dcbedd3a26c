//! Undo and redo.

use serde::{Deserialize, Deserializer, Serialize, Serializer};

use crate::persistent::{IdMap, Shared};
use crate::policy::Policy;
use crate::refusal::{Refusal, Result};
use crate::world::{Changes, Command, World};

/// One player's steps, to undo and redo. Keep one for each player. A clone takes the same time at any length, so one
/// can be kept beside each [`Checkpoint`](crate::Checkpoint).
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
    undo: Steps,
    redo: Steps,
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
        Self { undo: Steps::default(), redo: Steps::default(), limit }
    }

    /// Changes how many steps it keeps, and forgets the oldest beyond that.
    pub fn set_limit(&mut self, limit: usize) {
        self.limit = limit;
        for steps in [&mut self.undo, &mut self.redo] {
            steps.keep_last(limit);
        }
    }

    /// Applies a command as one step.
    pub fn apply(&mut self, world: &mut World, command: Command) -> Result<Changes> {
        world.apply(command).inspect(|changes| self.record(changes))
    }

    /// Notes a step that has been applied, and forgets what could be redone. A step that changed nothing is none.
    pub fn record(&mut self, changes: &Changes) {
        if changes.has_things() {
            self.undo.push(changes.inverse());
            self.redo = Steps::default();
            self.set_limit(self.limit);
        }
    }

    /// Takes the last step back. If that is [stale](Refusal::Stale), the step stays until it is
    /// [discarded](Self::discard_undo).
    pub fn undo(&mut self, world: &mut World) -> Result<Changes> {
        retrace(&mut self.undo, &mut self.redo, "undo", |command| world.apply_borrowed(command))
    }

    /// As [`undo`](Self::undo), if a policy allows the player that.
    pub fn undo_for(&mut self, world: &mut World, player: u64, policy: &mut (impl Policy + ?Sized)) -> Result<Changes> {
        retrace(&mut self.undo, &mut self.redo, "undo", |command| world.apply_for(player, command, policy))
    }

    /// Does again the step that was last undone.
    pub fn redo(&mut self, world: &mut World) -> Result<Changes> {
        retrace(&mut self.redo, &mut self.undo, "redo", |command| world.apply_borrowed(command))
    }

    /// As [`redo`](Self::redo), if a policy allows the player that.
    pub fn redo_for(&mut self, world: &mut World, player: u64, policy: &mut (impl Policy + ?Sized)) -> Result<Changes> {
        retrace(&mut self.redo, &mut self.undo, "redo", |command| world.apply_for(player, command, policy))
    }

    /// The command that [`undo`](Self::undo) would apply.
    pub fn next_undo(&self) -> Option<&Command> {
        self.undo.last()
    }

    /// The command that [`redo`](Self::redo) would apply.
    pub fn next_redo(&self) -> Option<&Command> {
        self.redo.last()
    }

    /// Forgets the last step, so that the one before it can be undone.
    pub fn discard_undo(&mut self) {
        self.undo.pop();
    }

    /// Forgets the step that would be redone next.
    pub fn discard_redo(&mut self) {
        self.redo.pop();
    }

    /// Forgets every step, as is right when another world is loaded.
    pub fn clear(&mut self) {
        *self = Self::with_limit(self.limit);
    }
}

fn retrace(
    from: &mut Steps,
    to: &mut Steps,
    verb: &str,
    apply: impl FnOnce(&Command) -> Result<Changes>,
) -> Result<Changes> {
    let command = from.last().ok_or_else(|| Refusal::NotFound(format!("there is nothing to {verb}")))?;
    let changes = apply(command)?;
    from.pop();
    to.push(changes.inverse());
    Ok(changes)
}

/// A stack that forgets from the bottom. Its copies share the steps that they have in common.
#[derive(Clone, Default)]
struct Steps {
    /// By a number that rises with each.
    commands: IdMap<Shared<Command>>,
    /// The number that the next will get.
    end: u64,
}

impl Steps {
    fn iter(&self) -> impl ExactSizeIterator<Item = &Command> {
        self.commands.iter().map(|(_, command)| &**command)
    }

    fn last(&self) -> Option<&Command> {
        self.commands.get(self.end.checked_sub(1)?).map(|command| &**command)
    }

    fn push(&mut self, command: Command) {
        self.commands.insert(self.end, Shared::new(command));
        self.end += 1;
    }

    fn pop(&mut self) {
        if self.last().is_some() {
            self.end -= 1;
            self.commands.remove(self.end);
        }
    }

    fn keep_last(&mut self, count: usize) {
        while self.commands.len() > count {
            self.commands.remove(self.end - self.commands.len() as u64);
        }
    }
}

impl PartialEq for Steps {
    fn eq(&self, other: &Self) -> bool {
        self.iter().eq(other.iter())
    }
}

impl std::fmt::Debug for Steps {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_list().entries(self.iter()).finish()
    }
}

impl Serialize for Steps {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(self.iter())
    }
}

impl<'de> Deserialize<'de> for Steps {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let mut steps = Self::default();
        for command in Vec::deserialize(deserializer)? {
            steps.push(command);
        }
        Ok(steps)
    }
}
