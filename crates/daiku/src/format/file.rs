//! Reading a file within the limit, and replacing one so that a crash cannot spoil it.

use std::fs::{self, File};
use std::io::{self, Read};
use std::path::Path;

use super::temporary::{self, Temporary};
use crate::limits;
use crate::refusal::{Refusal, Result, at_most, require};

pub(crate) fn failed(verb: &str, path: &Path, error: &io::Error) -> Refusal {
    Refusal::Io(format!("cannot {verb} {}: {error}", path.display()))
}

/// Refuses on WebAssembly with no operating system, as in a browser, where `std` fails or traps. Inlined at the
/// top of a function that reads a file, it keeps that file's reader out of such a program.
#[inline(always)]
pub(super) fn require_file_system(verb: &str, path: &Path) -> Result<()> {
    let has_files = !cfg!(all(target_family = "wasm", target_os = "unknown"));
    require!(has_files, Io, "cannot {verb} {}: WebAssembly has no file system here, so use bytes", path.display());
    Ok(())
}

pub(super) fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

pub(crate) fn read(path: &Path) -> Result<Vec<u8>> {
    read_at_most(path, limits::FILE_BYTES)
}

pub(super) fn read_at_most(path: &Path, limit: usize) -> Result<Vec<u8>> {
    require_file_system("read", path)?;
    let failed = |error| failed("read", path, &error);
    let metadata = fs::metadata(path).map_err(failed)?;
    // A pipe or a device might never end.
    require!(metadata.is_file(), Io, "cannot read {}: it is not a file", path.display());
    let size = usize::try_from(metadata.len()).unwrap_or(usize::MAX);
    at_most("bytes in a file", size, limit).map_err(|refusal| refusal.within(path.display()))?;
    let mut bytes = Vec::with_capacity(size);
    let file = File::open(path).map_err(failed)?;
    file.take(limit as u64).read_to_end(&mut bytes).map_err(failed)?;
    Ok(bytes)
}

/// Writes to a temporary file beside the target, syncs it, and renames it over the target.
pub(crate) fn replace(path: &Path, bytes: &[u8]) -> Result<()> {
    replace_with_parts(path, &[bytes])
}

/// As [`replace`], for content that is too large to be copied together first.
pub(super) fn replace_with_parts(path: &Path, parts: &[&[u8]]) -> Result<()> {
    require_file_system("write", path)?;
    at_most("bytes in a file", parts.iter().map(|part| part.len()).sum(), limits::FILE_BYTES)?;
    // Follow a link, so that it is the file that is replaced.
    let target = fs::canonicalize(path).unwrap_or_else(|_| path.to_owned());
    let old = fs::metadata(&target).ok();
    let is_file = target.file_name().is_some() && old.as_ref().is_none_or(fs::Metadata::is_file);
    require!(is_file, Io, "cannot write {:?}: it is not a file", path.display());
    let folder = folder_of(&target);
    // First, since what was abandoned may be what fills the disk.
    temporary::clear_abandoned(folder);
    let write = || {
        let mut temporary = Temporary::create_in(folder)?;
        temporary.write(parts, old.as_ref().map(fs::Metadata::permissions))?;
        temporary.rename_to(&target)
    };
    write().map_err(|error| failed("write", path, &error))?;
    // This makes the rename last too. Not every system can sync a folder, and the file is whole either way.
    let _ = File::open(folder).and_then(|folder| folder.sync_all());
    Ok(())
}
