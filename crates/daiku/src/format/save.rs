//! Saving and loading worlds and blueprints.

use std::path::Path;

use super::choices::section;
use super::envelope::{self, Content};
use super::rows::Writer;
use super::sections::{SectionWriter, Sections, senseless};
use super::{file, sites};
use crate::id::{OpeningId, PieceId};
use crate::limits;
use crate::piece::Prop;
use crate::refusal::{Result, require};
use crate::scenery::Scenery;
use crate::world::{Blueprint, World, assemble, blueprint};

impl World {
    /// The world as a save: its settings, props, plots, pieces, openings, scenery and ids. Equal worlds give equal bytes.
    pub fn to_bytes(&self) -> Vec<u8> {
        let pieces: Vec<_> = self.pieces().collect();
        let openings: Vec<_> = self.openings().collect();
        let scenery: Vec<_> = self.all_scenery().collect();
        let mut rows = Writer::default();
        rows.settings(self.settings());
        rows.put(&self.next_id());
        rows.pieces(&pieces);
        rows.openings(&openings);
        rows.scenery(&scenery.iter().copied().filter(|(_, scenery)| sites::has_row(scenery)).collect::<Vec<_>>());

        let mut sections = SectionWriter::new(rows);
        sections.add_rules(&self.settings().rules);
        sections.add_to_pieces(&pieces);
        sections.add_to_openings(&openings);
        sections.add_house_pieces(&pieces, |name| Some(&self.store.figures.get(name)?.figure));
        let props: Vec<_> = self.store.props.all().into_iter().map(|model| &model.prop).collect();
        sections.add_props(&props, &pieces);
        sections.add_reaches(&self.settings().materials);
        sections.add_plots(self, &pieces, &openings);
        sections.add_scenery(&scenery);
        sections.list(section::PARTIAL, self.is_partial().then_some(()).into_iter(), |_, ()| {});
        sections.seal(Content::World)
    }

    /// The world in a save. One that is truncated, altered or from a newer release is refused with the cause.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self> {
        Self::from_bytes_with(bytes, |_| None)
    }

    /// As [`from_bytes`](Self::from_bytes), for a save whose scenery is kept out of it under [keys](Scenery::with_key).
    /// `supply` is asked once for each key. If it has nothing, the save is refused as not found.
    ///
    /// What it gives is put where the saved scenery lay, with any heights that had been set. It may differ from what was
    /// saved, as after a game's update; then the [`digest`](Self::digest) does too.
    pub fn from_bytes_with(bytes: &[u8], mut supply: impl FnMut(&str) -> Option<Scenery>) -> Result<Self> {
        Self::from_supplied_bytes(bytes, &mut supply)
    }

    fn from_supplied_bytes(bytes: &[u8], supply: &mut sites::Supply) -> Result<Self> {
        let sections =
            Sections::open(Content::World, bytes, &[section::OF_A_BLUEPRINT, section::OF_A_WORLD_ALONE].concat())?;
        let is_partial = !sections.list(section::PARTIAL, "marks", 1, |_| Ok(()))?.is_empty();
        require!(!is_partial, Corrupt, "it is only the part of a world that a client held");
        let mut contents = sections.rows(|reader| {
            let settings = reader.settings()?;
            let next_id = reader.take()?;
            let pieces = reader.pieces()?;
            let openings = reader.openings()?;
            let scenery = reader.scenery()?;
            Ok(assemble::Contents {
                settings,
                next_id,
                pieces,
                openings,
                scenery,
                plots: Vec::new(),
                figures: Vec::new(),
                props: Vec::new(),
            })
        })?;
        sections.add_rules(&mut contents.settings.rules)?;
        sections.add_to_pieces(&mut contents.pieces)?;
        sections.add_to_openings(&mut contents.openings)?;
        contents.figures = sections.add_house_pieces(&mut contents.pieces)?;
        contents.props = sections.add_props(&mut contents.pieces)?;
        sections.add_reaches(&mut contents.settings.materials)?;
        contents.plots = sections.plots(&mut contents.pieces, &mut contents.openings)?;
        sections.add_scenery(&mut contents.scenery, supply)?;
        Self::assemble(contents).map_err(senseless)
    }

    /// Writes a save. It goes to a temporary file that is synced and renamed, so a failure leaves the old one whole.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<()> {
        require!(!self.is_partial(), Invalid, "this replica holds only a part of its world, and so cannot be saved");
        file::replace(path.as_ref(), &self.to_bytes())
    }

    /// Reads a save.
    pub fn load(path: impl AsRef<Path>) -> Result<Self> {
        Self::load_with(path, |_| None)
    }

    /// Reads a save, as [`from_bytes_with`](Self::from_bytes_with) does.
    pub fn load_with(path: impl AsRef<Path>, supply: impl FnMut(&str) -> Option<Scenery>) -> Result<Self> {
        let path = path.as_ref();
        Self::from_bytes_with(&file::read(path)?, supply).map_err(|refusal| refusal.within(path.display()))
    }

    /// A hash of [`to_bytes`](Self::to_bytes). Replicas that have had the same commands have the same digest.
    pub fn digest(&self) -> u128 {
        xxhash_rust::xxh3::xxh3_128(&self.to_bytes())
    }
}

impl Blueprint {
    /// Whether a file starts as a blueprint does, and not as a save or a script. Its first 16 bytes are enough to tell.
    pub fn has_mark(bytes: &[u8]) -> bool {
        envelope::claims_to_hold(Content::Blueprint, bytes)
    }

    /// The blueprint as a file's content.
    pub fn to_bytes(&self) -> Vec<u8> {
        let contents = &self.0;
        let pieces: Vec<_> = (0..).map(PieceId).zip(&contents.pieces).collect();
        let openings: Vec<_> = (0..).map(OpeningId).zip(&contents.openings).collect();
        let mut rows = Writer::default();
        rows.put(&(contents.steps, contents.size, &contents.materials));
        rows.pieces(&pieces);
        rows.openings(&openings);

        let mut sections = SectionWriter::new(rows);
        sections.add_to_pieces(&pieces);
        sections.add_to_openings(&openings);
        sections.add_house_pieces(&pieces, |name| contents.figures.get(&name));
        sections.add_props(&contents.props.iter().collect::<Vec<_>>(), &pieces);
        sections.seal(Content::Blueprint)
    }

    /// The blueprint in a file's content, checked as a save is.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self> {
        let sections = Sections::open(Content::Blueprint, bytes, section::OF_A_BLUEPRINT)?;
        let (steps, size, materials, mut pieces, mut openings) = sections.rows(|reader| {
            let (steps, size) = reader.take()?;
            let materials = reader.list("materials", limits::MATERIALS, |reader| reader.take())?;
            Ok((steps, size, materials, reader.pieces()?, reader.openings()?))
        })?;
        sections.add_to_pieces(&mut pieces)?;
        sections.add_to_openings(&mut openings)?;
        let figures = blueprint::named::of(sections.add_house_pieces(&mut pieces)?);
        let mut props = sections.add_props(&mut pieces)?;
        props.sort_by_cached_key(Prop::key);
        let pieces = pieces.into_iter().map(|(_, piece)| piece).collect();
        let openings = openings.into_iter().map(|(_, opening)| opening).collect();
        Self::try_from(blueprint::Contents { steps, size, materials, pieces, openings, figures, props })
            .map_err(senseless)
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
