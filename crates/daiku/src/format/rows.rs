//! The rows of a save's body, version 1, as `docs/save-format.md` gives them.
//!
//! They are spelt out here field by field, so that a field added to a public type cannot change the format.

use std::collections::hash_map::Entry;
use std::hash::Hash;

use rustc_hash::FxHashMap;
use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::grid::Side;
use crate::id::{OpeningId, PieceId, SceneryId};
use crate::limits;
use crate::math::{Pose, Vec3};
use crate::opening::PlacedOpening;
use crate::piece::{Edit, Facing, FreeWall, Piece, Site};
use crate::refusal::{Refusal, Result, at_most, require};
use crate::scenery::Scenery;
use crate::settings::{Material, MaterialId, Rules, Settings};
use crate::shape::Outline;

// A piece's tag: its kind and side, and which of its rarer fields follow.
const FLOOR: u8 = 4;
const RAMP: u8 = 5;
const ROOF: u8 = 9;
const FREE_WALL: u8 = 10;
const HAS_DATA: u8 = 16;
const HAS_DAMAGE: u8 = 32;

/// What many pieces have in common, and so is listed once.
type Look = (Edit, u16, u64, u32, Facing, bool);

/// The distinct values in the order that they first come, and each value's place among them.
fn palette<T: Clone + Eq + Hash>(values: impl Iterator<Item = T>) -> (Vec<T>, Vec<u32>) {
    let (mut distinct, mut known) = (Vec::new(), FxHashMap::default());
    let place = |value: T| match known.entry(value) {
        Entry::Occupied(entry) => *entry.get(),
        Entry::Vacant(entry) => {
            distinct.push(entry.key().clone());
            *entry.insert(distinct.len() as u32 - 1)
        }
    };
    let places = values.map(place).collect();
    (distinct, places)
}

#[derive(Default)]
pub(super) struct Writer(pub Vec<u8>);

impl Writer {
    pub fn put(&mut self, value: &impl Serialize) {
        // Only a sequence of unknown length could fail, and there is none.
        self.0 = postcard::to_extend(value, std::mem::take(&mut self.0)).unwrap_or_default();
    }

    /// Writes an id as its step from the last one.
    fn id(&mut self, id: u64, last: &mut u64) {
        self.put(&(id - std::mem::replace(last, id)));
    }

    pub fn settings(&mut self, settings: &Settings) {
        let Settings { cell, thickness, ground, support, materials, opening_health, rules } = settings;
        let Rules { allow_overhang, allow_overlap, confine, max_openings, replace_oldest } = rules;
        self.put(&(cell, thickness, ground, support, opening_health));
        self.put(&(allow_overhang, allow_overlap, confine, max_openings, replace_oldest));
        self.put(&materials.iter().map(|Material { name, health }| (name, health)).collect::<Vec<_>>());
    }

    pub fn pieces(&mut self, pieces: &[(PieceId, &Piece)]) {
        let look = |(_, p): &(_, &Piece)| -> Look { (p.edit, p.material.0, p.owner, p.style, p.facing, p.door_open) };
        let (looks, places) = palette(pieces.iter().map(look));
        self.put(&(looks, pieces.len() as u64));
        let (mut last_id, mut last_cell) = (0, [0; 3]);
        for (&(id, piece), look) in pieces.iter().zip(places) {
            let kind = match piece.site {
                Site::Wall { side, .. } => side as u8,
                Site::Floor { .. } => FLOOR,
                Site::Ramp { side, .. } => RAMP + side as u8,
                Site::Roof { .. } => ROOF,
                Site::FreeWall(_) => FREE_WALL,
            };
            let (data, damage) = (Some(piece.data).filter(|&d| d != 0), Some(piece.damage).filter(|&d| d != 0.0));
            self.id(id.0, &mut last_id);
            self.put(&(kind | data.map_or(0, |_| HAS_DATA) | damage.map_or(0, |_| HAS_DAMAGE), look));
            if let Site::FreeWall(FreeWall { from, to, height, half }) = piece.site {
                self.put(&(from, to[0] - from[0], to[2] - from[2], height, half));
            } else if let Some(cell) = piece.site.cell() {
                self.put(&[0, 1, 2].map(|a| cell[a] - last_cell[a]));
                last_cell = cell;
            }
            data.iter().for_each(|data| self.put(data));
            damage.iter().for_each(|damage| self.put(damage));
        }
    }

    pub fn openings(&mut self, openings: &[(OpeningId, &PlacedOpening)]) {
        let (outlines, places) = palette(openings.iter().map(|(_, opening)| opening.outline.clone()));
        self.put(&(outlines, openings.len() as u64));
        let mut last_id = 0;
        for (&(id, o), outline) in openings.iter().zip(places) {
            self.id(id.0, &mut last_id);
            self.put(&(o.anchor, o.at, outline, o.fill, o.door_open, o.facing, o.hinge));
            self.put(&(o.owner, o.data, o.style, Some(o.damage).filter(|&damage| damage != 0.0)));
        }
    }

    pub fn scenery(&mut self, all: &[(SceneryId, &Scenery)]) {
        self.put(&(all.len() as u64));
        let mut last_id = 0;
        for &(id, scenery) in all {
            let is_single = scenery.vertices().iter().all(|&v| Vec3::from(v.to_f32()) == v);
            self.id(id.0, &mut last_id);
            self.put(&(scenery.pose.position, scenery.pose.rotation, scenery.supports, is_single));
            self.put(&(scenery.vertices().len() as u64));
            scenery.vertices().iter().for_each(|v| if is_single { self.put(&v.to_f32()) } else { self.put(v) });
            self.put(&scenery.triangles());
        }
    }
}

pub(super) struct Reader<'a>(pub &'a [u8]);

impl Reader<'_> {
    pub fn take<T: DeserializeOwned>(&mut self) -> Result<T> {
        let (value, rest) =
            postcard::take_from_bytes(self.0).map_err(|_| Refusal::Corrupt("a row cannot be read".into()))?;
        self.0 = rest;
        Ok(value)
    }

    /// Reads a count, and that many rows. Memory is only taken for rows that are really there.
    pub fn list<T>(&mut self, name: &str, limit: usize, mut row: impl FnMut(&mut Self) -> Result<T>) -> Result<Vec<T>> {
        let count = usize::try_from(self.take::<u64>()?).unwrap_or(usize::MAX);
        at_most(name, count, limit)?;
        (0..count).map(|_| row(self)).collect()
    }

    fn id(&mut self, last: &mut u64) -> Result<u64> {
        *last = last.saturating_add(self.take()?);
        Ok(*last)
    }

    pub fn settings(&mut self) -> Result<Settings> {
        let (cell, thickness, ground, support, opening_health) = self.take()?;
        let (allow_overhang, allow_overlap, confine, max_openings, replace_oldest) = self.take()?;
        let material = |reader: &mut Self| reader.take().map(|(name, health)| Material { name, health });
        let materials = self.list("materials", limits::MATERIALS, material)?;
        let rules = Rules { allow_overhang, allow_overlap, confine, max_openings, replace_oldest };
        Ok(Settings { cell, thickness, ground, support, materials, opening_health, rules })
    }

    pub fn pieces(&mut self) -> Result<Vec<(PieceId, Piece)>> {
        let looks: Vec<Look> = self.list("looks", limits::PIECES, Self::take)?;
        let (mut last_id, mut cell) = (0, [0i32; 3]);
        self.list("pieces", limits::PIECES, |reader| {
            let (id, (tag, look)) = (reader.id(&mut last_id)?, reader.take::<(u8, u32)>()?);
            let kind = tag & !(HAS_DATA | HAS_DAMAGE);
            require!(kind <= FREE_WALL, Corrupt, "piece {id} is of no known kind");
            if kind != FREE_WALL {
                let step: [i32; 3] = reader.take()?;
                cell = [0, 1, 2].map(|a| cell[a].saturating_add(step[a]));
            }
            let site = match kind {
                0..FLOOR => Site::Wall { cell, side: Side::ALL[usize::from(kind)] },
                FLOOR => Site::Floor { cell },
                RAMP..ROOF => Site::Ramp { cell, side: Side::ALL[usize::from(kind - RAMP)] },
                ROOF => Site::Roof { cell },
                _ => {
                    let (from, dx, dz, height, half): ([i32; 3], _, _, _, _) = reader.take()?;
                    let to = [from[0].saturating_add(dx), from[1], from[2].saturating_add(dz)];
                    Site::FreeWall(FreeWall { from, to, height, half })
                }
            };
            let &(edit, material, owner, style, facing, door_open) = listed(&looks, look)?;
            let data = if tag & HAS_DATA == 0 { 0 } else { reader.take()? };
            let damage = if tag & HAS_DAMAGE == 0 { 0.0 } else { reader.take()? };
            Ok((
                PieceId(id),
                Piece { site, edit, material: MaterialId(material), owner, data, style, facing, damage, door_open },
            ))
        })
    }

    pub fn openings(&mut self) -> Result<Vec<(OpeningId, PlacedOpening)>> {
        let outlines = self.list("outlines", limits::OPENINGS, |reader| {
            let mut left = limits::POINTS_IN_A_SHAPE;
            let ring = |reader: &mut Self| {
                reader.list("points", left, Self::take).inspect(|ring: &Vec<[i32; 2]>| left -= ring.len())
            };
            Outline::try_from(reader.list("loops", limits::POINTS_IN_A_SHAPE, ring)?)
        })?;
        let mut last_id = 0;
        self.list("openings", limits::OPENINGS, |reader| {
            let id = OpeningId(reader.id(&mut last_id)?);
            let (anchor, at, outline, fill, door_open, facing, hinge) = reader.take()?;
            let (owner, data, style, damage): (_, _, _, Option<f64>) = reader.take()?;
            let (outline, damage) = (listed(&outlines, outline)?.clone(), damage.unwrap_or(0.0) + 0.0);
            Ok((id, PlacedOpening { anchor, at, outline, fill, door_open, damage, owner, data, style, facing, hinge }))
        })
    }

    pub fn scenery(&mut self) -> Result<Vec<(SceneryId, Scenery)>> {
        let mut last_id = 0;
        self.list("items of scenery", usize::MAX, |reader| {
            let id = SceneryId(reader.id(&mut last_id)?);
            let (position, rotation, supports, is_single): (Vec3, _, _, bool) = reader.take()?;
            let vertex =
                |reader: &mut Self| if is_single { reader.take::<[f32; 3]>().map(Vec3::from) } else { reader.take() };
            let vertices = reader.list("vertices", limits::TRIANGLES, vertex)?;
            let scenery = Scenery::new(vertices, reader.list("triangles", limits::TRIANGLES, Self::take)?)?;
            Ok((id, scenery.with_pose(Pose::new(position, rotation)).with_support(supports)))
        })
    }
}

fn listed<T>(palette: &[T], place: u32) -> Result<&T> {
    palette.get(place as usize).ok_or_else(|| Refusal::Corrupt("a row names something that is not listed".into()))
}
