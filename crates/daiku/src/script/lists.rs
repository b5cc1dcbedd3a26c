//! The ops that hold other ops: `group` and `batch`.

use serde_json::{Value, json};

use super::Runner;
use super::fields::Fields;
use super::ops::{self, Action, Position};
use crate::{Changes, Command, Refusal, Result};

/// What was wrong with the ops inside the present line. Each index is that of an op in the outermost list.
#[derive(Clone, Debug, Default)]
pub(super) struct Faults {
    /// The op that got a group refused.
    pub culprit: Option<usize>,
    /// The ops of a batch that could not be made into commands, with their codes.
    unread: Vec<(usize, &'static str)>,
}

impl Faults {
    /// All that batches left out, by rising index.
    pub fn refused(&self, changes: &Changes) -> Vec<Value> {
        let mut refused = self.unread.clone();
        refused.extend(changes.refused().iter().map(|refused| (refused.index, refused.refusal.code())));
        refused.sort_by_key(|&(index, _)| index);
        refused.into_iter().map(|(index, error)| json!({ "index": index, "error": error })).collect()
    }
}

impl Runner {
    pub(super) fn group(&mut self, fields: &mut Fields, position: Position) -> Result<Command> {
        let mut commands = Vec::new();
        let mut next = position.inside();
        for (index, inner) in fields.take_objects("ops")?.enumerate() {
            make_room(&mut commands);
            match self.inner_command(inner, index, &mut next) {
                Ok(command) => commands.push(command),
                Err(refusal) => {
                    self.faults.culprit = Some(index);
                    return Err(refusal.within(format!("op {}", index + 1)));
                }
            }
        }
        Ok(Command::Group(commands))
    }

    pub(super) fn batch(&mut self, fields: &mut Fields, position: Position) -> Result<Command> {
        let mut commands = Vec::new();
        let mut next = position.inside();
        for (index, inner) in fields.take_objects("ops")?.enumerate() {
            make_room(&mut commands);
            let (labels, unread) = (self.labels.pending_count(), self.faults.unread.len());
            let intents = self.intents.mark();
            commands.push(self.inner_command(inner, index, &mut next).unwrap_or_else(|refusal| {
                self.intents.rewind(intents);
                self.labels.truncate_pending(labels);
                self.faults.culprit = None;
                self.faults.unread.truncate(unread);
                self.faults.unread.push((index, refusal.code()));
                // A command that does nothing keeps the indices of the others.
                Command::Batch(Vec::new())
            }));
        }
        Ok(Command::Batch(commands))
    }

    /// Notes which op inside a refused command is to blame, if any.
    pub(super) fn blame(&mut self, command: &Command) {
        self.faults.culprit = self.world.first_refused(command).map(|refused| refused.index);
    }

    /// The command of an op that is inside another. The position goes on past it, unless it is refused.
    fn inner_command(&mut self, mut fields: Fields, index: usize, position: &mut Position) -> Result<Command> {
        let (name, action) = ops::find(&mut fields)?;
        let Action::Command(build) = action else {
            return Err(Refusal::Invalid(format!("{name} does not change the world, so it cannot be in a group")));
        };
        let first_unread = self.faults.unread.len();
        let command = build(self, &mut fields, *position)?;
        fields.finish()?;
        position.pass(&command);
        for (inner_index, _) in &mut self.faults.unread[first_unread..] {
            *inner_index = index;
        }
        Ok(command)
    }
}

/// Grows a full list by a quarter. A command is several times the size of its text, so doubling would let a long line take
/// too much memory.
fn make_room(commands: &mut Vec<Command>) {
    if commands.len() == commands.capacity() {
        commands.reserve_exact(commands.len() / 4 + 4);
    }
}
