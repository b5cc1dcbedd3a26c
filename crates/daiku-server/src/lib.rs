//! [Daiku](daiku)'s ready server, as a library: WebSocket, tokens, and worlds kept in SQLite or PostgreSQL. `daiku serve` is
//! this with the [`Commons`]; a game gives its own [`Game`].
//!
//! ```
//! use daiku_server::{Commons, Config, Storage};
//!
//! # let folder = tempfile::tempdir().unwrap();
//! let mut config = Config::new(Storage::Folder(folder.path().into()));
//! config.listen.set_port(0);
//! let server = daiku_server::start(config, Commons::default())?;
//! println!("join {}", server.url());
//! drop(server); // it tells its clients, and writes a snapshot
//! # Ok::<(), daiku::Refusal>(())
//! ```

#![forbid(unsafe_code)]
#![deny(missing_docs)]

mod config;
mod connection;
mod game;
mod identity;
mod keeper;
mod listener;
mod metrics;
mod store;
mod worlds;

pub use config::{Config, Limits, Storage};
pub use game::{Commons, Game};
pub use identity::player_of;
pub use listener::{Running, start};
pub use store::read_world;
pub use worlds::DEFAULT_WORLD;

/// The manual's programs, run as tests.
#[cfg(doctest)]
#[doc = include_str!("../../../docs/online.md")]
struct Manual;
