//! Which extensions a file may require. Any other might move its triangles, so it is refused by name.

use crate::refusal::{Refusal, Result};

/// Those that are read.
const READ: [&str; 5] = [
    "EXT_mesh_gpu_instancing",
    "EXT_meshopt_compression",
    "KHR_mesh_quantization",
    "KHR_meshopt_compression",
    "KHR_node_visibility",
];
pub(super) const DRACO: &str = "KHR_draco_mesh_compression";

/// The vendors in Khronos's registry whose names for extensions say what they are about.
const VENDORS: [&str; 6] = ["ADOBE", "EXT", "KHR", "MSFT", "NV", "OMI"];
/// How the names start, after such a vendor's prefix, of those that leave triangles where they are.
const HARMLESS: [&str; 17] = [
    "animation_pointer",
    "audio",
    "blend",
    "image",
    "interactivity",
    "lights",
    "material",
    "materials",
    "node_hoverability",
    "node_selectability",
    "packing",
    "physics",
    "technique",
    "techniques",
    "texture",
    "textures",
    "xmp",
];

pub(super) fn require_understood(required: &[String]) -> Result<()> {
    match required.iter().find(|name| !is_understood(name)) {
        Some(name) => Err(not_understood(name)),
        None => Ok(()),
    }
}

pub(super) fn not_understood(name: &str) -> Refusal {
    Refusal::Corrupt(if name == DRACO {
        format!("its meshes are compressed with Draco ({name}): export it without that")
    } else {
        format!("it requires the extension {name:.80}, which cannot be read: export it without that")
    })
}

fn is_understood(name: &str) -> bool {
    let (vendor, subject) = name.split_once('_').unwrap_or_default();
    let starts_with = |words| subject.strip_prefix(words).is_some_and(|rest| rest.is_empty() || rest.starts_with('_'));
    READ.contains(&name) || (VENDORS.contains(&vendor) && HARMLESS.into_iter().any(starts_with))
}
