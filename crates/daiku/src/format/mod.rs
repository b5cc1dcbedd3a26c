//! Files: saves and blueprints, commands for the network, scenery coming in, and glTF going out.

mod additions;
mod building_hash;
mod choices;
mod command;
mod envelope;
#[cfg(feature = "gltf")]
mod export;
pub(crate) mod file;
#[cfg(feature = "gltf")]
mod gltf_scene;
#[cfg(any(feature = "gltf", feature = "obj"))]
mod import;
#[cfg(feature = "obj")]
mod obj;
mod rows;
mod save;
mod sections;

#[cfg(feature = "script")]
pub(crate) use envelope::is_ours;
#[cfg(feature = "gltf")]
pub use export::ExportOptions;
