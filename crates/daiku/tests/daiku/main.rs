//! Tests of the public API, in one binary.

mod aiming;
mod batches;
mod blueprints;
mod commands;
mod cost;
mod drawings;
mod export;
mod gltf;
mod history;
mod joints;
mod model;
mod obj;
mod openings;
mod oracle;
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
mod walking;
