//! The real app, less its renderer, played by input events a tick at a time.
//!
//! Most tests run twice: once with keyboard and mouse, and once with nothing but a pad.

mod building;
mod game;
mod houses;
mod looks;
mod moving;
mod openings;
mod saving;
mod scenes;
mod screens;
mod shooting;
mod together;

use game::{Game, on_both_devices};
