//! The worlds that are open here, each with a thread that keeps it.

use std::collections::HashMap;
use std::sync::atomic::{AtomicBool, AtomicUsize};
use std::sync::mpsc::{Receiver, Sender, channel};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::thread::JoinHandle;

use daiku::{Refusal, Result};
use daiku_net::Hello;
use tokio::sync::{mpsc, oneshot};

use crate::config::Config;
use crate::identity::Identity;
use crate::metrics::Metrics;

/// The world of an address that has no path.
pub const DEFAULT_WORLD: &str = "main";

/// The way from a world to one connection. Dropping it closes that, once what was sent has had a moment to go.
pub struct Mailbox {
    pub frames: mpsc::UnboundedSender<Vec<u8>>,
    /// The bytes that have been posted and not yet sent.
    pub backlog: Arc<AtomicUsize>,
    pub _is_open: oneshot::Sender<()>,
}

/// What a world's thread is told. Connections go by their numbers.
pub enum Letter {
    /// Asks only whether it could be opened.
    Knock(Sender<Result<()>>),
    Join {
        connection: u64,
        hello: Box<Hello>,
        identity: Identity,
        mailbox: Mailbox,
    },
    Frame(u64, Vec<u8>),
    Left(u64),
}

/// What the thread of a named world runs.
type Keep = dyn Fn(&Host, &str, &Receiver<Letter>) + Send + Sync;

/// All that connections and worlds share.
pub struct Host {
    pub config: Config,
    /// The address that other servers send clients to.
    pub own_address: String,
    pub metrics: Metrics,
    pub is_stopping: AtomicBool,
    pub keep: Box<Keep>,
    pub open: Mutex<Open>,
}

#[derive(Default)]
pub struct Open {
    pub doors: HashMap<String, Sender<Letter>>,
    pub threads: Vec<JoinHandle<()>>,
}

impl Host {
    pub fn open(&self) -> MutexGuard<'_, Open> {
        self.open.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Gives a world a first letter, opening it if need be, and returns the way to send it more.
    pub fn call_on(self: &Arc<Self>, name: &str, letter: Letter) -> Result<Sender<Letter>> {
        // A world closes its door under this lock, and reads what is left, so no first letter is lost.
        let mut open = self.open();
        let letter = match open.doors.get(name) {
            Some(door) => match door.send(letter) {
                Ok(()) => return Ok(door.clone()),
                // Its thread has panicked, in a game's own code. The store has all that was acknowledged.
                Err(unsent) => unsent.0,
            },
            None => letter,
        };
        let (door, letters) = channel();
        let _ = door.send(letter);
        let (host, world) = (self.clone(), name.to_owned());
        let thread = std::thread::Builder::new()
            .name(format!("world {name}"))
            .spawn(move || (host.keep)(&host, &world, &letters));
        open.threads.retain(|thread| !thread.is_finished());
        open.threads.push(thread.map_err(|why| Refusal::Io(format!("the world cannot be opened: {why}")))?);
        open.doors.insert(name.into(), door.clone());
        Ok(door)
    }
}
