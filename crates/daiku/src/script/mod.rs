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

mod binding;
mod building;
mod fields;
mod files;
mod history;
mod houses;
mod inspection;
mod intents;
mod json;
mod labels;
mod lines;
mod lists;
mod new_world;
mod online;
mod ops;
mod placing;
mod queries;
mod sites;
mod spelling;
mod survival;
mod values;
mod walking;

use std::collections::BTreeMap;
use std::io::{self, BufRead};
use std::path::Path;
use std::sync::Arc;

use serde_json::Value;

use crate::format::{self, file};
use crate::{Blueprint, Changes, Claims, Prices, Refusal, Result, Walker, World};
pub use binding::Attachment;
use fields::Fields;
use history::{Histories, Moment};
use labels::Labels;
use lines::{Joined, Line, Lines};
use lists::Faults;
use online::Connection;
pub use online::{Join, Remote};
use ops::{Action, Position};

/// The steps that each player's history keeps, unless `world` says otherwise.
const HISTORY: usize = 100_000;

/// The policy that a script has set.
type Rulebook = (Option<Claims>, Option<Prices>);

/// The fields of a successful reply, in order.
type Answer = Vec<(&'static str, Value)>;

/// The world that a script builds. The first line that is refused is the error. Ops that write files are skipped.
pub fn build(script: &[u8]) -> Result<World> {
    let mut runner = Runner { writes: false, ..Runner::default() };
    let mut first_refusal = None;
    // Stopping is the only way that this can fail, since reading from memory cannot.
    let _ = runner.run_whole(script, |reply| {
        let Some(refusal) = reply.refusal() else { return Ok(()) };
        first_refusal = Some(on_line(refusal, reply.line));
        Err(io::ErrorKind::Other.into())
    });
    match first_refusal {
        Some(refusal) => Err(refusal),
        None => Ok(runner.world),
    }
}

/// A refusal that names its line. One of a kind that carries no text of its own becomes [`Refusal::Invalid`].
fn on_line(refusal: &Refusal, line: u64) -> Refusal {
    let with_line = refusal.clone().within(format!("line {line}"));
    if with_line == *refusal { Refusal::Invalid(format!("line {line}: {refusal}")) } else { with_line }
}

/// The world in a file that is either a save, or a script to [`build`].
pub fn open(path: impl AsRef<Path>) -> Result<World> {
    let path = path.as_ref();
    let bytes = file::read(path)?;
    let is_save = format::is_ours(&bytes) || path.extension().is_some_and(|e| e.eq_ignore_ascii_case("daiku"));
    let world = if is_save { World::from_bytes(&bytes) } else { build(&bytes) };
    world.map_err(|refusal| refusal.within(path.display()))
}

/// What one op gave. It prints as its line of JSON.
#[derive(Clone, Debug)]
pub struct Reply {
    line: u64,
    answer: Result<Answer>,
    /// Which op inside it got it refused.
    index: Option<usize>,
    changes: Option<Changes>,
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

    /// What the op changed, or with `check` would change. `world` and `load` replace the whole world, and give none.
    pub fn changes(&self) -> Option<&Changes> {
        self.changes.as_ref()
    }
}

impl std::fmt::Display for Reply {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match &self.answer {
            Ok(answer) => {
                f.write_str(r#"{"ok":true"#)?;
                for (name, value) in answer {
                    write!(f, r#","{name}":{value}"#)?;
                }
                f.write_str("}")
            }
            Err(refusal) => {
                let code = refusal.code();
                let message = Value::from(refusal.to_string());
                write!(f, r#"{{"ok":false,"error":"{code}","message":{message},"line":{}"#, self.line)?;
                if let Some(index) = self.index {
                    write!(f, r#","index":{index}"#)?;
                }
                f.write_str("}")
            }
        }
    }
}

/// Runs scripts, and keeps their world, labels, walkers, histories and checkpoints from one to the next.
#[derive(Clone)]
pub struct Runner {
    world: World,
    labels: Labels,
    walkers: BTreeMap<u64, Walker>,
    blueprints: BTreeMap<u64, Blueprint>,
    checkpoints: BTreeMap<u64, Moment>,
    histories: Histories,
    faults: Faults,
    intents: intents::Intents,
    /// What the present line's `file`s may name.
    attachments: BTreeMap<String, Attachment>,
    /// What the present line has changed.
    changes: Option<Changes>,
    /// What the ops that name a `player` are put to.
    policy: Arc<Rulebook>,
    connection: Connection,
    writes: bool,
}

impl std::fmt::Debug for Runner {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Runner").field("world", &self.world).finish_non_exhaustive()
    }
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
        Self {
            world,
            labels: Labels::default(),
            walkers: BTreeMap::new(),
            blueprints: BTreeMap::new(),
            checkpoints: BTreeMap::new(),
            histories: Histories::with_limit(HISTORY),
            faults: Faults::default(),
            intents: intents::Intents::default(),
            attachments: BTreeMap::new(),
            changes: None,
            policy: Arc::default(),
            connection: Connection::default(),
            writes: true,
        }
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
            reply(&self.run_line(line))?;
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
        let mut lines = Lines::new(input);
        let mut held = Vec::new();
        while let Some(line) = lines.next()? {
            if held.is_empty() && !line.1.as_deref().is_ok_and(lines::opens_other_layout) {
                reply(&self.run_line(line))?;
            } else {
                held.push(line);
            }
        }
        match Joined::new(&held) {
            Some(joined) => {
                drop(held);
                joined.objects().try_for_each(|line| reply(&self.run_line(line)))
            }
            None => held.into_iter().try_for_each(|line| reply(&self.run_line(line))),
        }
    }

    fn run_line(&mut self, (line, text): Line) -> Reply {
        let answer = text.and_then(|text| self.run_op(&text));
        let (index, changes) = (self.faults.culprit, self.changes.take());
        self.end_line(answer.is_ok());
        Reply { line, answer, index, changes }
    }

    fn end_line(&mut self, succeeded: bool) {
        self.labels.end_line(succeeded);
        self.intents = intents::Intents::default();
        self.attachments.clear();
        self.faults = Faults::default();
    }

    /// The answer about some changes, which the reply then carries too.
    fn tell(&mut self, changes: Changes, answer: impl FnOnce(&Changes) -> Answer) -> Result<Answer> {
        Ok(answer(self.changes.insert(changes)))
    }

    fn run_op(&mut self, text: &str) -> Result<Answer> {
        self.catch_up();
        let document = fields::parse_line(text)?;
        let mut fields = Fields::of_line(&document)?;
        let (_, action) = ops::find(&mut fields)?;
        match action {
            Action::Other(run) => run(self, &mut fields),
            Action::Command(build) => {
                let command = build(self, &mut fields, Position::first_in(&self.world))?;
                self.perform(command, &mut fields)
            }
        }
    }
}
