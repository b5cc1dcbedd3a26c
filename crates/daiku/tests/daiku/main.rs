//! Tests of the public API, in one binary.

mod aiming;
mod batches;
mod blueprints;
mod commands;
mod cost;
mod export;
mod history;
mod joints;
mod model;
mod openings;
mod oracle;
mod pasting_beside;
mod queries;
mod rollback;
mod saves;
mod scenery;
mod scenes;
mod script;
mod shapes;
mod soak;
mod support;
mod traits;
mod undo;
mod walking;
