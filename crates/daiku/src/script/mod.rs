//! The build script: one JSON op a line in, one JSON reply a line out. `docs/script.md` lists the ops.
//!
//! ```
//! let world = daiku::script::build(br#"
//!     {"op":"place","kind":"wall","cell":[0,0,0],"side":"-z","as":"front"}
//!     {"op":"cut","piece":"front","at":[3,2,0],"shape":{"circle":0.8},"fill":"glass"}
//! "#)?;
//! assert_eq!(world.opening_count(), 1);
//! # Ok::<(), daiku::Refusal>(())
//! ```
//!
//! A script can read any file that the program can, and one that a [`Runner`] runs can write any too.

mod asking;
mod building;
mod fields;
mod keeping;
mod lines;
mod names;
mod ops;
mod values;
mod walking;

use std::collections::BTreeMap;
use std::io::{self, BufRead};
use std::path::Path;

use serde_json::Value;

use crate::format::{self, file};
use crate::{Blueprint, History, Refusal, Result, Walker, World};
use fields::Fields;
use lines::{Line, Lines};
use ops::Action;

/// The steps that each player's history keeps, unless `world` says otherwise.
const HISTORY: usize = 100_000;

/// The fields of a successful reply, in order.
type Answer = Vec<(&'static str, Value)>;

/// The world that a script builds. The first line that is refused is the error. Ops that write files are skipped.
pub fn build(script: &[u8]) -> Result<World> {
    let (mut runner, mut first) = (Runner { writes: false, ..Runner::default() }, None);
    // Stopping is the only way that this can fail, since reading from memory cannot.
    let _ = runner.run_whole(script, |reply| {
        first =
            reply.answer.as_ref().err().map(|refusal| match refusal.clone().within(format!("line {}", reply.line)) {
                unplaced if unplaced == *refusal => Refusal::Invalid(format!("line {}: {refusal}", reply.line)),
                placed => placed,
            });
        if first.is_some() { Err(io::ErrorKind::Other.into()) } else { Ok(()) }
    });
    first.map_or(Ok(runner.world), Err)
}

/// The world in a file that is either a save, or a script to [`build`].
pub fn open(path: impl AsRef<Path>) -> Result<World> {
    let bytes = file::read(path.as_ref())?;
    let is_save = format::is_ours(&bytes) || path.as_ref().extension().is_some_and(|e| e.eq_ignore_ascii_case("daiku"));
    if is_save { World::from_bytes(&bytes) } else { build(&bytes) }
        .map_err(|refusal| refusal.within(path.as_ref().display()))
}

/// What one op gave. It prints as its line of JSON.
#[derive(Clone, Debug)]
pub struct Reply {
    line: u64,
    answer: Result<Answer>,
}

impl Reply {
    /// The number of the op's line, from 1.
    pub fn line(&self) -> u64 {
        self.line
    }

    /// Why the op was refused, if it was.
    pub fn refusal(&self) -> Option<&Refusal> {
        self.answer.as_ref().err()
    }
}

impl std::fmt::Display for Reply {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match &self.answer {
            Ok(answer) => {
                f.write_str(r#"{"ok":true"#)?;
                answer.iter().try_for_each(|(name, value)| write!(f, r#","{name}":{value}"#))?;
                f.write_str("}")
            }
            Err(refusal) => {
                let (code, message) = (refusal.code(), Value::from(refusal.to_string()));
                write!(f, r#"{{"ok":false,"error":"{code}","message":{message},"line":{}}}"#, self.line)
            }
        }
    }
}

/// Runs scripts, and keeps their world, labels, walkers and histories from one to the next.
#[derive(Clone, Debug)]
pub struct Runner {
    world: World,
    labels: names::Labels,
    walkers: BTreeMap<u64, Walker>,
    blueprints: BTreeMap<u64, Blueprint>,
    histories: BTreeMap<u64, History>,
    new_history: History,
    writes: bool,
}

/// Starts in an empty world with the default settings.
impl Default for Runner {
    fn default() -> Self {
        Self::new(World::default())
    }
}

impl Runner {
    /// Starts in a given world.
    pub fn new(world: World) -> Self {
        let (labels, walkers, blueprints, histories) = Default::default();
        Self { world, labels, walkers, blueprints, histories, new_history: History::with_limit(HISTORY), writes: true }
    }

    /// The world as the ops so far have left it.
    pub fn world(&self) -> &World {
        &self.world
    }

    /// Gives up the world.
    pub fn into_world(self) -> World {
        self.world
    }

    /// Runs a stream, and hands over each reply before it reads further, so that the sender can wait for it.
    ///
    /// It goes on after a refusal, and fails only if reading or `reply` does.
    pub fn run(&mut self, input: impl BufRead, mut reply: impl FnMut(&Reply) -> io::Result<()>) -> io::Result<()> {
        let mut lines = Lines::new(input);
        while let Some(line) = lines.next()? {
            reply(&self.line(line))?;
        }
        Ok(())
    }

    /// As [`run`](Self::run), for a whole file. Since it may read ahead, it also takes a file that is one JSON array of
    /// ops, or has ops that are spread over several lines.
    pub fn run_whole(
        &mut self,
        input: impl BufRead,
        mut reply: impl FnMut(&Reply) -> io::Result<()>,
    ) -> io::Result<()> {
        let (mut lines, mut held) = (Lines::new(input), Vec::new());
        while let Some(line) = lines.next()? {
            if held.is_empty() && !line.1.as_deref().is_ok_and(lines::opens_other_layout) {
                reply(&self.line(line))?;
            } else {
                held.push(line);
            }
        }
        lines::relaid(&held).unwrap_or(held).into_iter().try_for_each(|line| reply(&self.line(line)))
    }

    fn line(&mut self, (line, text): Line) -> Reply {
        let answer = text.and_then(|text| {
            let mut fields = Fields::parse(&text)?;
            match ops::find(&mut fields)?.1 {
                Action::Other(run) => run(self, &mut fields),
                Action::Command(build) => {
                    let command = build(self, &mut fields, &mut self.world.next_id())?;
                    self.perform(command, &mut fields)
                }
            }
        });
        self.labels.end_line(answer.is_ok());
        Reply { line, answer }
    }
}
