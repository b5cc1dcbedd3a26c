//! `daiku serve` and its scripts, as real processes on loopback.

mod alone;
mod processes;
#[cfg(unix)]
mod shared;
