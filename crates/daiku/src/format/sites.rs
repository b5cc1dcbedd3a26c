//! The sections for plots, footings, and the scenery that version 1 has no row for, as `docs/save-format.md` gives them.

use std::collections::BTreeMap;

use super::additions::row_of;
use super::choices::section;
use super::rows::{Reader, Writer};
use super::sections::{SectionWriter, Sections};
use crate::id::{OpeningId, PieceId, PlotId, SceneryId};
use crate::limits;
use crate::math::Pose;
use crate::opening::PlacedOpening;
use crate::piece::Piece;
use crate::plot::Plot;
use crate::refusal::{Refusal, Result};
use crate::scenery::{Sample, Scenery};
use crate::world::World;

/// Gives the scenery that is kept out of a save under a key.
pub(super) type Supply<'a> = dyn FnMut(&str) -> Option<Scenery> + 'a;

/// Whether scenery is written in the rows of version 1.
pub(super) fn has_row(scenery: &Scenery) -> bool {
    scenery.key().is_none() && scenery.heights().is_none()
}

impl Writer {
    fn placing(&mut self, id: SceneryId, scenery: &Scenery, last_id: &mut u64) {
        self.id(id.0, last_id);
        self.put(&(scenery.pose.position, scenery.pose.rotation, scenery.supports));
    }
}

/// Where scenery lies, and whether it holds buildings up.
struct Placing {
    id: SceneryId,
    pose: Pose,
    supports: bool,
}

impl Placing {
    fn read(reader: &mut Reader, last_id: &mut u64) -> Result<Self> {
        let id = SceneryId(reader.id(last_id)?);
        let (position, rotation, supports) = reader.take()?;
        Ok(Self { id, pose: Pose { position, rotation }, supports })
    }

    fn of(self, scenery: Scenery) -> (SceneryId, Scenery) {
        (self.id, scenery.with_pose(self.pose).with_support(self.supports))
    }
}

impl SectionWriter {
    pub fn add_plots(&mut self, world: &World, pieces: &[(PieceId, &Piece)], openings: &[(OpeningId, &PlacedOpening)]) {
        let mut members: BTreeMap<PlotId, [Vec<u64>; 2]> = BTreeMap::new();
        let pieces = pieces.iter().map(|(id, piece)| (piece.plot(), 0, id.0));
        for (plot, kind, id) in pieces.chain(openings.iter().map(|(id, opening)| (opening.plot(), 1, id.0))) {
            if let Some(plot) = plot {
                members.entry(plot).or_default()[kind].push(id);
            }
        }
        let mut last_id = 0;
        self.list(section::PLOTS, world.plots(), |writer, (id, plot)| {
            let grid = plot.grid();
            writer.id(id.0, &mut last_id);
            writer.put(&(plot.pose.position, plot.pose.rotation, grid.cell, 2.0 * grid.half, plot.vehicle, plot.owner));
            for ids in members.remove(&id).unwrap_or_default() {
                writer.count(ids.len());
                let mut last_member = 0;
                for member in ids {
                    writer.id(member, &mut last_member);
                }
            }
        });
    }

    pub fn add_footings(&mut self, pieces: &[(PieceId, &Piece)]) {
        let mut last_id = 0;
        self.list(section::FOOTINGS, pieces.iter().filter(|(_, piece)| piece.footing != 0), |writer, (id, piece)| {
            writer.id(id.0, &mut last_id);
            writer.put(&piece.footing);
        });
    }

    pub fn add_scenery(&mut self, all: &[(SceneryId, &Scenery)]) {
        let unkeyed = all.iter().filter(|(_, scenery)| scenery.key().is_none());
        let fields = unkeyed.filter_map(|&(id, scenery)| Some((id, scenery, scenery.heights()?)));
        let mut last_id = 0;
        self.list(section::HEIGHT_FIELDS, fields, |writer, (id, scenery, field)| {
            writer.placing(id, scenery, &mut last_id);
            writer.put(&(field.columns() as u32, field.spacing(), field.all().collect::<Vec<f32>>()));
        });

        let keyed = all.iter().filter_map(|&(id, scenery)| Some((id, scenery, scenery.key()?)));
        let mut last_id = 0;
        self.list(section::KEYED, keyed, |writer, (id, scenery, key)| {
            writer.placing(id, scenery, &mut last_id);
            writer.put(&(key, scenery.fingerprint(), scenery.samples_set_since_supplied()));
        });

        let mut last_id = 0;
        let carrying = all.iter().filter(|(_, scenery)| scenery.carries);
        self.list(section::CARRYING, carrying, |writer, (id, _)| writer.id(id.0, &mut last_id));
    }
}

impl Sections<'_> {
    /// Reads the plots, and puts their pieces and openings in them.
    pub fn plots(
        &self,
        pieces: &mut [(PieceId, Piece)],
        openings: &mut [(OpeningId, PlacedOpening)],
    ) -> Result<Vec<(PlotId, Plot)>> {
        let mut last_id = 0;
        self.list(section::PLOTS, "plots", limits::PLOTS, |reader| {
            let id = PlotId(reader.id(&mut last_id)?);
            let (position, rotation, cell, thickness, vehicle, owner) = reader.take()?;
            let mut last_piece = 0;
            reader.list("pieces", limits::PIECES, |reader| {
                row_of(pieces, "piece", PieceId(reader.id(&mut last_piece)?)).map(|piece| piece.plot = id.into())
            })?;
            let mut last_opening = 0;
            reader.list("openings", limits::OPENINGS, |reader| {
                row_of(openings, "opening", OpeningId(reader.id(&mut last_opening)?)).map(|it| it.plot = id.into())
            })?;
            let pose = Pose { position, rotation };
            Ok((id, Plot { pose, cell: Some(cell), thickness: Some(thickness), vehicle, owner }))
        })
    }

    pub fn add_footings(&self, pieces: &mut [(PieceId, Piece)]) -> Result<()> {
        let mut last_id = 0;
        let footings = self.list(section::FOOTINGS, "footings", limits::PIECES, |reader| {
            let piece = row_of(pieces, "piece", PieceId(reader.id(&mut last_id)?))?;
            piece.footing = reader.take()?;
            Ok(())
        });
        footings.map(drop)
    }

    /// Adds the scenery that has no row, and keeps all of it by rising id.
    pub fn add_scenery(&self, all: &mut Vec<(SceneryId, Scenery)>, supply: &mut Supply) -> Result<()> {
        let mut last_id = 0;
        all.extend(self.list(section::HEIGHT_FIELDS, "height fields", usize::MAX, |reader| {
            let placing = Placing::read(reader, &mut last_id)?;
            let (columns, spacing): (u32, f64) = reader.take()?;
            let heights = reader.list("heights", 2 * limits::TRIANGLES, Reader::take)?;
            Ok(placing.of(Scenery::height_field(&heights, columns as usize, spacing)?))
        })?);

        let mut last_id = 0;
        let keyed = self.list(section::KEYED, "items of scenery", usize::MAX, |reader| {
            let placing = Placing::read(reader, &mut last_id)?;
            let (key, _fingerprint): (String, u64) = reader.take()?;
            let samples: Vec<Sample> = reader.list("heights", 2 * limits::TRIANGLES, Reader::take)?;
            Ok((placing, key, samples))
        })?;
        let mut supplied: BTreeMap<String, Scenery> = BTreeMap::new();
        for (placing, key, samples) in keyed {
            let lacking = || Refusal::NotFound(format!("it needs the game to supply the scenery with the key {key:?}"));
            let scenery = supplied.get(&key).cloned().or_else(|| Some(supply(&key)?.as_supplied().with_key(&key)));
            let scenery = scenery.ok_or_else(lacking)?;
            let changed = scenery.clone().with_samples(&samples);
            all.push(
                placing.of(changed.map_err(|refusal| refusal.within(format!("the scenery with the key {key:?}")))?),
            );
            supplied.insert(key, scenery);
        }

        all.sort_by_key(|&(id, _)| id);
        let mut last_id = 0;
        for id in self.list(section::CARRYING, "items of scenery", usize::MAX, |reader| reader.id(&mut last_id))? {
            row_of(all, "scenery", SceneryId(id))?.carries = true;
        }
        Ok(())
    }
}
