//! Scenery from files.

use std::path::Path;

use super::file;
use crate::refusal::{Refusal, Result};
use crate::scenery::Scenery;

impl Scenery {
    /// Every triangle of a `.glb`, `.gltf` or `.obj` file, as one item of scenery. A glTF file's default scene is
    /// taken, with its nodes' transforms applied. Materials are not read.
    pub fn from_file(path: impl AsRef<Path>) -> Result<Self> {
        let path = path.as_ref();
        let bytes = file::read(path)?;
        let bytes = bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(&bytes);
        let extension = path.extension().and_then(|e| e.to_str()).map(str::to_ascii_lowercase);
        let mesh = match extension.as_deref() {
            #[cfg(feature = "gltf")]
            Some("glb" | "gltf") => super::gltf_scene::read(bytes, path.parent().unwrap_or(Path::new(""))),
            #[cfg(feature = "obj")]
            Some("obj") => super::obj::read(bytes),
            _ => Err(Refusal::Invalid("scenery must be a .glb, .gltf or .obj file, with that feature on".into())),
        };
        let (vertices, triangles) = mesh.map_err(|refusal| refusal.within(path.display()))?;
        Self::new(vertices, triangles).map_err(|refusal| match refusal.within(path.display()) {
            Refusal::Invalid(cause) => Refusal::Corrupt(cause),
            other => other,
        })
    }
}
