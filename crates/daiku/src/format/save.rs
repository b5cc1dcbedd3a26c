//! Saving and loading worlds and blueprints.

use std::path::Path;

use super::envelope::{self, Content};
use super::file;
use super::rows::{Reader, Writer};
use crate::id::{OpeningId, PieceId};
use crate::limits;
use crate::refusal::{Refusal, Result, require};
use crate::world::{Blueprint, World, assemble, blueprint};

/// Reads the whole body. Whatever is wrong in it is corruption, unless it is past a limit.
fn read<T>(content: Content, bytes: &[u8], rows: impl FnOnce(&mut Reader) -> Result<T>) -> Result<T> {
    let mut reader = Reader(envelope::open(content, bytes)?);
    let value = rows(&mut reader).map_err(|refusal| match refusal {
        Refusal::TooLarge(_) => refusal,
        other => Refusal::Corrupt(format!("its content makes no sense: {other}")),
    })?;
    require!(reader.0.is_empty(), Corrupt, "it has {} bytes after its last row", reader.0.len());
    Ok(value)
}

impl World {
    /// The world as a save: its settings, pieces, openings, scenery and ids. Equal worlds give equal bytes.
    pub fn to_bytes(&self) -> Vec<u8> {
        let mut writer = Writer::default();
        writer.settings(self.settings());
        writer.put(&self.next_id());
        writer.pieces(&self.pieces().collect::<Vec<_>>());
        writer.openings(&self.openings().collect::<Vec<_>>());
        writer.scenery(&self.all_scenery().collect::<Vec<_>>());
        envelope::seal(Content::World, &writer.0)
    }

    /// The world in a save. One that is truncated, altered or from a newer release is refused with the cause.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self> {
        read(Content::World, bytes, |reader| {
            let settings = reader.settings()?;
            let next_id = reader.take()?;
            let pieces = reader.pieces()?;
            let openings = reader.openings()?;
            let scenery = reader.scenery()?;
            Self::assemble(assemble::Contents { settings, next_id, pieces, openings, scenery })
        })
    }

    /// Writes a save. It goes to a temporary file that is synced and renamed, so a failure leaves the old one whole.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<()> {
        file::replace(path.as_ref(), &self.to_bytes())
    }

    /// Reads a save.
    pub fn load(path: impl AsRef<Path>) -> Result<Self> {
        Self::from_bytes(&file::read(path.as_ref())?).map_err(|refusal| refusal.within(path.as_ref().display()))
    }

    /// A hash of [`to_bytes`](Self::to_bytes). Replicas that have had the same commands have the same digest.
    pub fn digest(&self) -> u128 {
        xxhash_rust::xxh3::xxh3_128(&self.to_bytes())
    }
}

impl Blueprint {
    /// The blueprint as a file's content.
    pub fn to_bytes(&self) -> Vec<u8> {
        let contents = &self.0;
        let mut writer = Writer::default();
        writer.put(&(contents.steps, contents.size, &contents.materials));
        writer.pieces(&(0..).map(PieceId).zip(&contents.pieces).collect::<Vec<_>>());
        writer.openings(&(0..).map(OpeningId).zip(&contents.openings).collect::<Vec<_>>());
        envelope::seal(Content::Blueprint, &writer.0)
    }

    /// The blueprint in a file's content, checked as a save is.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self> {
        read(Content::Blueprint, bytes, |reader| {
            let (steps, size) = reader.take()?;
            let materials = reader.list("materials", limits::MATERIALS, Reader::take)?;
            let pieces = reader.pieces()?.into_iter().map(|(_, piece)| piece).collect();
            let openings = reader.openings()?.into_iter().map(|(_, opening)| opening).collect();
            blueprint::Contents { steps, size, materials, pieces, openings }.try_into()
        })
    }

    /// Writes it to a file, as safely as [`World::save`] does.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<()> {
        file::replace(path.as_ref(), &self.to_bytes())
    }

    /// Reads it from a file.
    pub fn load(path: impl AsRef<Path>) -> Result<Self> {
        Self::from_bytes(&file::read(path.as_ref())?).map_err(|refusal| refusal.within(path.as_ref().display()))
    }
}
