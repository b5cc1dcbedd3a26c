//! The folder that holds saves, exports and settings.

use std::fs;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use bevy_daiku::daiku;

/// A file, its length, and when it was changed.
type Stamp = (PathBuf, u64, SystemTime);

pub struct Store {
    pub folder: PathBuf,
    /// The save written last, as it was left. While it is still so, it need not be read to know that it can be.
    last_written: Option<Stamp>,
}

impl Store {
    /// The given folder, or the platform's folder for this game's data.
    pub fn new(folder: Option<PathBuf>) -> Result<Self, String> {
        let platform = || Some(directories::ProjectDirs::from("", "", "daiku-sandbox")?.data_dir().to_path_buf());
        let folder = folder.or_else(platform).ok_or("there is no home folder to keep saves in: pass --data FOLDER")?;
        Ok(Self { folder, last_written: None })
    }

    /// Where the file of this name goes. The folder is made if need be.
    pub fn path(&self, name: &str) -> Result<PathBuf, String> {
        fs::create_dir_all(&self.folder).map_err(|why| format!("cannot make {}: {why}", self.folder.display()))?;
        Ok(self.folder.join(name))
    }

    /// The save of this name, or `None` if there has never been one.
    pub fn read(&self, name: &str) -> Result<Option<daiku::World>, String> {
        let path = self.folder.join(format!("{name}.daiku"));
        let load = || daiku::World::load(&path).map_err(|why| format!("cannot read {name}.daiku: {why}"));
        path.exists().then(load).transpose()
    }

    /// Saves a world. A file of that name which cannot be read is kept under another, in case it can be rescued.
    pub fn write(&mut self, name: &str, world: &daiku::World) -> Result<PathBuf, String> {
        let path = self.path(&format!("{name}.daiku"))?;
        let ours = self.last_written.is_some() && self.last_written == stamp(&path);
        if !ours && self.read(name).is_err() {
            set_aside(&path)?;
        }
        world.save(&path).map_err(|why| format!("cannot save {name}.daiku: {why}"))?;
        self.last_written = stamp(&path);
        Ok(path)
    }
}

fn stamp(path: &Path) -> Option<Stamp> {
    let facts = fs::metadata(path).ok()?;
    Some((path.into(), facts.len(), facts.modified().ok()?))
}

fn set_aside(path: &Path) -> Result<(), String> {
    let mut names = (1..).map(|number| path.with_extension(format!("unreadable-{number}.daiku")));
    let free = names.find(|name| !name.exists()).unwrap_or_default();
    fs::rename(path, free).map_err(|why| format!("{} cannot be read or moved, so it is left: {why}", path.display()))
}
