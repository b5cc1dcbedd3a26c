//! The world, the walker and the tools as `wasm-bindgen` classes. `web/daiku` wraps them, and is what programs use.
//!
//! Commands and rare queries go through the script's ops. Rays and ticks take numbers and give rows of numbers, whose
//! layout is in [`rows`]. All else is built as plain JavaScript values.

mod changes;
mod drawing;
mod online;
mod queries;
mod refusal;
mod rows;
mod tools;
mod values;
mod walking;
mod words;
mod world;
