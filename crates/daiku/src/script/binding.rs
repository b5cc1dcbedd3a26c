//! What a binding to another language needs of a [`Runner`]: one op at a time, with no files and no lines.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::fields::{self, Fields};
use super::ops::{self, Action, Position};
use super::{Reply, Runner};
use crate::refusal::at_most;
use crate::{Changes, Command, History, Policy, Refusal, Result, Scenery, limits};

/// What an op's `file` can name in place of a path.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum Attachment {
    /// A save for `load`, or a blueprint for `paste`.
    Bytes(Vec<u8>),
    /// A model for `scenery` or `define`.
    Scenery(Scenery),
}

fn within_limit(op: &str) -> Result<&str> {
    at_most("bytes in an op", op.len(), limits::LINE_BYTES).map(|()| op.trim())
}

impl Runner {
    /// Runs one op, as line 1. Its `file`s may name attachments.
    ///
    /// ```
    /// let mut runner = daiku::script::Runner::default();
    /// let reply = runner.call(r#"{"op":"place","kind":"floor","cell":[0,0,0]}"#, Default::default());
    /// assert_eq!(reply.to_string(), r#"{"ok":true,"piece":1}"#);
    /// assert_eq!(reply.changes().map(|changes| changes.placed().count()), Some(1));
    /// ```
    pub fn call(&mut self, op: &str, attachments: BTreeMap<String, Attachment>) -> Reply {
        self.attachments = attachments;
        self.run_line((1, within_limit(op).map(str::to_owned)))
    }

    /// The command that an op stands for in the world as it is. Nothing is applied, and no label is given.
    pub fn command(&mut self, op: &str, attachments: BTreeMap<String, Attachment>) -> Result<Command> {
        self.attachments = attachments;
        let command = within_limit(op).and_then(|op| self.read_command(op));
        self.end_line(false);
        command
    }

    fn read_command(&mut self, op: &str) -> Result<Command> {
        let document = fields::parse_line(op)?;
        let mut fields = Fields::of_line(&document)?;
        let (name, action) = ops::find(&mut fields)?;
        let Action::Command(build) = action else {
            return Err(Refusal::Invalid(format!("{name} does not change the world, so it is no command")));
        };
        let command = build(self, &mut fields, Position::first_in(&self.world))?;
        fields.finish().map(|()| command)
    }

    /// Applies a ready command as an op would: a `player` is put to the policy, and a step goes into their history, or
    /// else into that of player 0.
    pub fn apply(&mut self, command: &Command, player: Option<u64>, is_step: bool) -> Result<Changes> {
        let changes = match player.filter(|_| self.has_policy()) {
            Some(player) => self.world.apply_for(player, command, Arc::make_mut(&mut self.policy)),
            None => self.world.apply_borrowed(command),
        }?;
        if is_step {
            self.histories.record(player.unwrap_or(0), &changes);
        }
        Ok(changes)
    }

    fn has_policy(&self) -> bool {
        !matches!(*self.policy, (None, None))
    }

    /// The policy that the ops have set, if any.
    pub fn policy(&self) -> Option<&dyn Policy> {
        self.has_policy().then_some(&*self.policy)
    }

    /// A player's history, if they have done anything.
    pub fn history(&self, player: u64) -> Option<&History> {
        self.histories.get(player)
    }

    /// Becomes what a clone of it is: its world, histories, policy and all. Unlike the script's own checkpoints, a clone
    /// can be dropped.
    pub fn roll_back_to(&mut self, clone: &Self) -> Changes {
        let changes = self.world.rollback(&clone.world.checkpoint());
        *self = Self { world: self.world.clone(), ..clone.clone() };
        changes
    }
}
