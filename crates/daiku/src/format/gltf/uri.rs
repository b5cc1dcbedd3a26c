//! The bytes that a buffer's URI stands for: its own, or those of a file that the model is allowed to name.

use std::path::{Component, Path, PathBuf};

use super::corrupt;
use crate::format::file;
use crate::refusal::{Refusal, Result, require};

/// Where a model's other files are.
#[derive(Clone, Copy)]
pub(in crate::format) struct Folder<'a> {
    pub path: &'a Path,
    pub may_leave: bool,
}

pub(super) fn fetch(uri: &str, folder: Option<Folder>) -> Result<Vec<u8>> {
    if let Ok(data) = data_url::DataUrl::process(uri) {
        let (bytes, _) = data.decode_to_vec().map_err(|_| corrupt("a buffer's base64 is damaged"))?;
        return Ok(bytes);
    }
    require!(!uri.contains("://"), Invalid, "its buffer is at {uri:.200}: only a path from the model's folder is read");
    let Some(folder) = folder else {
        return Err(Refusal::Invalid(format!(
            "its buffer is another file, {uri:.200}: use a .glb, or load it by path"
        )));
    };
    // Exporters on Windows write backslashes.
    let name = percent_encoding::percent_decode_str(uri).decode_utf8_lossy().replace('\\', "/");
    let path = if folder.may_leave { folder.path.join(name) } else { confined(&name, folder.path)? };
    file::read(&path)
}

/// The real path of a file, if it is within the folder.
fn confined(name: &str, folder: &Path) -> Result<PathBuf> {
    let outside = || {
        let advice = "move it there, or allow that with outside_files";
        Refusal::Invalid(format!("its buffer {name:.200} is outside the model's folder: {advice}"))
    };
    // The name alone is judged first, so that a refusal does not tell which files exist elsewhere.
    let mut within = PathBuf::new();
    for component in Path::new(name).components() {
        match component {
            Component::Normal(part) => within.push(part),
            Component::CurDir => {}
            Component::ParentDir if within.pop() => {}
            _ => return Err(outside()),
        }
    }
    let real = |path: &Path| path.canonicalize().map_err(|error| file::failed("read", path, &error));
    let path = real(&folder.join(within))?;
    if path.starts_with(real(folder)?) { Ok(path) } else { Err(outside()) }
}
