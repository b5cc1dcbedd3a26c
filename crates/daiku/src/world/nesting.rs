//! Limits how deep commands nest while they are read, in any `serde` format.
//!
//! Reading recurses once for each level, so a few kilobytes of groups could overflow the stack before a world saw them.
//! A derived `Deserialize` passes nothing down, so the depth is kept for each thread.

use std::cell::Cell;
use std::fmt;

use serde::de::{Deserializer, Error, SeqAccess, Visitor};

use super::Command;
use crate::limits;
use crate::refusal::{Refusal, Result, at_most};

thread_local! {
    /// How many lists of commands this thread is in the middle of reading.
    static DEPTH: Cell<usize> = const { Cell::new(0) };
    /// Why this thread last refused to go deeper.
    static REFUSAL: Cell<Option<Refusal>> = const { Cell::new(None) };
}

/// Counts as one level until it is dropped, however the reading ends.
struct Level;

impl Level {
    fn enter() -> Result<Self> {
        let depth = DEPTH.get() + 1;
        at_most("levels of groups", depth, limits::GROUP_DEPTH)?;
        DEPTH.set(depth);
        Ok(Self)
    }
}

impl Drop for Level {
    fn drop(&mut self) {
        DEPTH.set(DEPTH.get() - 1);
    }
}

/// Reads the commands inside another, as `#[serde(deserialize_with = "nested")]`. Every variant that holds commands
/// must use it. The form is that of any `Vec`.
pub(super) fn nested<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Vec<Command>, D::Error> {
    match Level::enter() {
        Ok(_level) => deserializer.deserialize_seq(Commands),
        Err(refusal) => {
            let error = D::Error::custom(&refusal);
            REFUSAL.set(Some(refusal));
            Err(error)
        }
    }
}

/// Runs a reader, and refuses if it met commands that nest too deep. It is for formats whose errors carry no message.
pub(crate) fn refusing_depth<T>(read: impl FnOnce() -> T) -> Result<T> {
    REFUSAL.set(None);
    let outcome = read();
    match REFUSAL.take() {
        Some(refusal) => Err(refusal),
        None => Ok(outcome),
    }
}

struct Commands;

impl<'de> Visitor<'de> for Commands {
    type Value = Vec<Command>;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("a sequence")
    }

    /// It takes no memory on the word of a count, since every level could claim the same bytes.
    fn visit_seq<A: SeqAccess<'de>>(self, mut list: A) -> Result<Vec<Command>, A::Error> {
        let mut commands = Vec::new();
        while let Some(command) = list.next_element()? {
            commands.push(command);
        }
        commands.shrink_to_fit();
        Ok(commands)
    }
}
