//! Tests of the public API, in one binary.

mod aiming;
mod blueprints;
mod commands;
mod export;
mod history;
mod joints;
mod model;
mod openings;
mod oracle;
mod queries;
mod saves;
mod scenery;
mod scenes;
mod script;
mod shapes;
mod soak;
mod support;
mod traits;
mod walking;
