//! The rows of a save, which are all of version 1 and the first section of version 2, as `docs/save-format.md` gives them.
//!
//! They are spelt out here field by field, so that a field added to a public type cannot change the format.

use std::collections::hash_map::Entry;
use std::hash::Hash;

use rustc_hash::FxHashMap;
use serde::Serialize;
use serde::de::DeserializeOwned;

use super::choices::{Choice, anchor, edit, tag};
use crate::id::{OpeningId, PieceId, SceneryId};
use crate::limits;
use crate::math::{Pose, Vec3, without_negative_zero};
use crate::opening::{Anchor, PlacedOpening};
use crate::piece::{Edit, Facing, FigureSite, FreeWall, Piece, PropSite, Site, Stairs};
use crate::refusal::{Refusal, Result, at_most, require};
use crate::scenery::Scenery;
use crate::settings::{Material, MaterialId, Rules, Settings};
use crate::shape::Outline;

/// The fields that many pieces have in common, and so are listed once. The manual calls them a look.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct SharedFields {
    edit: Edit,
    material: MaterialId,
    owner: u64,
    style: u32,
    facing: Facing,
    door_open: bool,
}

impl SharedFields {
    fn of(piece: &Piece) -> Self {
        let &Piece { edit, material, owner, style, facing, door_open, .. } = piece;
        Self { edit, material, owner, style, facing, door_open }
    }
}

/// Dictionary encoding: the distinct values in the order that they first come, and each value's index among them.
fn palette<T: Clone + Eq + Hash>(values: impl Iterator<Item = T>) -> (Vec<T>, Vec<u32>) {
    let mut distinct = Vec::new();
    let mut known = FxHashMap::default();
    let index_of = |value: T| match known.entry(value) {
        Entry::Occupied(entry) => *entry.get(),
        Entry::Vacant(entry) => {
            distinct.push(entry.key().clone());
            *entry.insert(distinct.len() as u32 - 1)
        }
    };
    let indices = values.map(index_of).collect();
    (distinct, indices)
}

fn tag_of(piece: &Piece) -> u8 {
    let mut tag = match piece.site {
        Site::Wall { side, .. } => tag::WALL + side.number(),
        Site::Floor { .. } => tag::FLOOR,
        Site::Ramp { side, .. } => tag::RAMP + side.number(),
        Site::Roof { .. } => tag::ROOF,
        Site::FreeWall(_) => tag::FREE_WALL,
        Site::Slab(_) => tag::SLAB,
        Site::FreeRoof(_) => tag::FREE_ROOF,
        Site::Stairs(_) => tag::STAIRS,
        Site::Prop(_) => tag::PROP,
    };
    if piece.data != 0 {
        tag |= tag::HAS_DATA;
    }
    if piece.damage != 0.0 {
        tag |= tag::HAS_DAMAGE;
    }
    tag
}

#[derive(Default)]
pub(super) struct Writer(pub Vec<u8>);

impl Writer {
    pub fn put(&mut self, value: &impl Serialize) {
        // Only a sequence of unknown length could fail, and there is none.
        self.0 = postcard::to_extend(value, std::mem::take(&mut self.0)).unwrap_or_default();
    }

    pub fn choice(&mut self, choice: impl Choice) {
        self.put(&u32::from(choice.number()));
    }

    pub fn count(&mut self, count: usize) {
        self.put(&(count as u64));
    }

    /// Writes an id as its difference from the last one.
    pub fn id(&mut self, id: u64, last: &mut u64) {
        self.put(&(id - *last));
        *last = id;
    }

    pub fn edit(&mut self, edit: Edit) {
        match edit {
            Edit::None => self.put(&edit::NONE),
            Edit::Tiles(tiles) => self.put(&(edit::TILES, tiles)),
            Edit::Flight(flight) => {
                self.put(&edit::FLIGHT);
                self.choice(flight);
            }
            Edit::Raised(corners) => self.put(&(edit::RAISED, corners)),
        }
    }

    fn anchor(&mut self, opening: &PlacedOpening) {
        match opening.anchor {
            Anchor::Plane { axis, index, owner } => self.put(&(anchor::PLANE, axis, index, owner)),
            // A chain is in a section.
            Anchor::Piece(_) | Anchor::Chain => {
                self.put(&(anchor::PIECE, opening.own_pieces().next().map_or(0, |id| id.0)))
            }
        }
    }

    fn shared_fields(&mut self, shared: SharedFields) {
        self.edit(shared.edit);
        self.put(&(shared.material.0, shared.owner, shared.style));
        self.choice(shared.facing);
        self.put(&shared.door_open);
    }

    pub fn settings(&mut self, settings: &Settings) {
        let Settings { cell, thickness, ground, support, materials, opening_health, rules } = settings;
        let Rules { allow_overhang, allow_overlap, confine, max_openings, replace_oldest, .. } = rules;
        self.put(&(cell, thickness, ground, support, opening_health));
        self.put(&(allow_overhang, allow_overlap, confine, max_openings, replace_oldest));
        self.put(&materials.iter().map(|Material { name, health, .. }| (name, health)).collect::<Vec<_>>());
    }

    pub fn pieces(&mut self, pieces: &[(PieceId, &Piece)]) {
        let (distinct, indices) = palette(pieces.iter().map(|(_, piece)| SharedFields::of(piece)));
        self.count(distinct.len());
        for shared in distinct {
            self.shared_fields(shared);
        }
        self.count(pieces.len());
        let mut last_id = 0;
        let mut last_cell = [0; 3];
        for (&(id, piece), shared_index) in pieces.iter().zip(indices) {
            let tag = tag_of(piece);
            self.id(id.0, &mut last_id);
            self.put(&(tag, shared_index));
            if let Site::FreeWall(FreeWall { from, to, height, half, .. }) = piece.site {
                self.put(&(from, to[0] - from[0], to[2] - from[2], height, half));
            } else if let Some(origin) = piece.site.free_origin() {
                self.put(&origin);
            } else if let Some(cell) = piece.site.cell() {
                self.put(&[0, 1, 2].map(|axis| cell[axis] - last_cell[axis]));
                last_cell = cell;
            }
            if tag & tag::HAS_DATA != 0 {
                self.put(&piece.data);
            }
            if tag & tag::HAS_DAMAGE != 0 {
                self.put(&piece.damage);
            }
        }
    }

    pub fn openings(&mut self, openings: &[(OpeningId, &PlacedOpening)]) {
        let (outlines, indices) = palette(openings.iter().map(|(_, opening)| opening.outline.clone()));
        self.put(&outlines);
        self.count(openings.len());
        let mut last_id = 0;
        for (&(id, opening), outline_index) in openings.iter().zip(indices) {
            self.id(id.0, &mut last_id);
            self.anchor(opening);
            self.put(&(opening.at, outline_index));
            self.choice(opening.fill);
            self.put(&opening.door_open);
            self.choice(opening.facing);
            self.choice(opening.hinge);
            let damage = (opening.damage != 0.0).then_some(opening.damage);
            self.put(&(opening.owner, opening.data, opening.style, damage));
        }
    }

    pub fn scenery(&mut self, all: &[(SceneryId, &Scenery)]) {
        self.count(all.len());
        let mut last_id = 0;
        for &(id, scenery) in all {
            let is_single = scenery.vertices().iter().all(|&v| Vec3::from(v.to_f32()) == v);
            self.id(id.0, &mut last_id);
            self.put(&(scenery.pose.position, scenery.pose.rotation, scenery.supports, is_single));
            self.count(scenery.vertices().len());
            for vertex in scenery.vertices() {
                if is_single { self.put(&vertex.to_f32()) } else { self.put(vertex) }
            }
            self.put(&scenery.triangles());
        }
    }
}

fn unreadable() -> Refusal {
    Refusal::Corrupt("a row cannot be read".into())
}

fn numbered<T: Choice>(number: impl Into<u32>) -> Result<T> {
    T::from_number(number.into()).ok_or_else(unreadable)
}

pub(super) struct Reader<'a>(pub &'a [u8]);

impl<'a> Reader<'a> {
    /// Reads a length, and that many bytes.
    pub fn bytes(&mut self) -> Result<&'a [u8]> {
        let length = usize::try_from(self.take::<u64>()?).unwrap_or(usize::MAX);
        let (bytes, rest) = self.0.split_at_checked(length).ok_or_else(unreadable)?;
        self.0 = rest;
        Ok(bytes)
    }

    pub fn take<T: DeserializeOwned>(&mut self) -> Result<T> {
        let (value, rest) = postcard::take_from_bytes(self.0).map_err(|_| unreadable())?;
        self.0 = rest;
        Ok(value)
    }

    /// Reads a count, and that many rows. Memory is only taken for rows that are really there.
    pub fn list<T>(&mut self, name: &str, limit: usize, mut row: impl FnMut(&mut Self) -> Result<T>) -> Result<Vec<T>> {
        let count = usize::try_from(self.take::<u64>()?).unwrap_or(usize::MAX);
        at_most(name, count, limit)?;
        (0..count).map(|_| row(self)).collect()
    }

    fn choice<T: Choice>(&mut self) -> Result<T> {
        numbered(self.take::<u32>()?)
    }

    fn edit(&mut self) -> Result<Edit> {
        Ok(match self.take()? {
            edit::NONE => Edit::None,
            edit::TILES => Edit::Tiles(self.take()?),
            edit::FLIGHT => Edit::Flight(self.choice()?),
            edit::RAISED => Edit::Raised(self.take()?),
            _ => return Err(unreadable()),
        })
    }

    fn anchor(&mut self) -> Result<Anchor> {
        Ok(match self.take()? {
            anchor::PLANE => {
                let (axis, index, owner) = self.take()?;
                Anchor::Plane { axis, index, owner }
            }
            anchor::PIECE => Anchor::Piece(PieceId(self.take()?)),
            _ => return Err(unreadable()),
        })
    }

    fn shared_fields(&mut self) -> Result<SharedFields> {
        let edit = self.edit()?;
        let (material, owner, style) = self.take()?;
        let facing = self.choice()?;
        let door_open = self.take()?;
        Ok(SharedFields { edit, material: MaterialId(material), owner, style, facing, door_open })
    }

    pub fn id(&mut self, last: &mut u64) -> Result<u64> {
        *last = last.saturating_add(self.take()?);
        Ok(*last)
    }

    pub fn settings(&mut self) -> Result<Settings> {
        let (cell, thickness, ground, support, opening_health) = self.take()?;
        let (allow_overhang, allow_overlap, confine, max_openings, replace_oldest) = self.take()?;
        let material = |reader: &mut Self| reader.take().map(|(name, health): (String, _)| Material::new(name, health));
        let materials = self.list("materials", limits::MATERIALS, material)?;
        let rules = Rules { allow_overhang, allow_overlap, confine, max_openings, replace_oldest, ..Rules::default() };
        Ok(Settings { cell, thickness, ground, support, materials, opening_health, rules })
    }

    /// The site of a piece whose tag gives this kind.
    fn site(&mut self, kind: u8, last_cell: &mut [i32; 3]) -> Result<Site> {
        if kind == tag::FREE_WALL {
            let (from, run_x, run_z, height, half): ([i32; 3], _, _, _, _) = self.take()?;
            let to = [from[0].saturating_add(run_x), from[1], from[2].saturating_add(run_z)];
            return Ok(Site::FreeWall(FreeWall { from, to, height, half, bulge: 0, rise: 0 }));
        }
        if kind > tag::FREE_WALL {
            // Sections have the rest, and a piece that is in none is refused.
            let origin = self.take()?;
            let unnamed = FigureSite { origin, name: [0; 4] };
            return Ok(match kind {
                tag::SLAB => Site::Slab(unnamed),
                tag::FREE_ROOF => Site::FreeRoof(unnamed),
                tag::PROP => Site::Prop(PropSite { origin, rotation: [0; 4], key: [0; 2], is_mirrored: false }),
                _ => Site::Stairs(Stairs { from: origin, to: origin, half: 0, riser: 0 }),
            });
        }
        let difference: [i32; 3] = self.take()?;
        let cell = [0, 1, 2].map(|axis| last_cell[axis].saturating_add(difference[axis]));
        *last_cell = cell;
        Ok(match kind {
            tag::WALL..tag::FLOOR => Site::Wall { cell, side: numbered(kind - tag::WALL)? },
            tag::FLOOR => Site::Floor { cell },
            tag::RAMP..tag::ROOF => Site::Ramp { cell, side: numbered(kind - tag::RAMP)? },
            tag::ROOF => Site::Roof { cell },
            _ => return Err(unreadable()),
        })
    }

    pub fn pieces(&mut self) -> Result<Vec<(PieceId, Piece)>> {
        let distinct = self.list("looks", limits::PIECES, Self::shared_fields)?;
        let mut last_id = 0;
        let mut last_cell = [0; 3];
        self.list("pieces", limits::PIECES, |reader| {
            let id = PieceId(reader.id(&mut last_id)?);
            let (tag, shared_index): (u8, u32) = reader.take()?;
            let kind = tag & !(tag::HAS_DATA | tag::HAS_DAMAGE);
            require!(kind <= tag::PROP, Corrupt, "piece {id} is of no known kind");
            let site = reader.site(kind, &mut last_cell)?;
            let &SharedFields { edit, material, owner, style, facing, door_open } = listed(&distinct, shared_index)?;
            let data = if tag & tag::HAS_DATA == 0 { 0 } else { reader.take()? };
            let damage = if tag & tag::HAS_DAMAGE == 0 { 0.0 } else { reader.take()? };
            Ok((id, Piece { edit, material, owner, data, style, facing, damage, door_open, ..Piece::new(site) }))
        })
    }

    fn outline(&mut self) -> Result<Outline> {
        let mut points_left = limits::POINTS_IN_A_SHAPE;
        let rings = self.list("loops", limits::POINTS_IN_A_SHAPE, |reader| {
            let ring: Vec<[i32; 2]> = reader.list("points", points_left, Self::take)?;
            points_left -= ring.len();
            Ok(ring)
        })?;
        Outline::try_from(rings)
    }

    pub fn openings(&mut self) -> Result<Vec<(OpeningId, PlacedOpening)>> {
        let outlines = self.list("outlines", limits::OPENINGS, Self::outline)?;
        let mut last_id = 0;
        self.list("openings", limits::OPENINGS, |reader| {
            let id = OpeningId(reader.id(&mut last_id)?);
            let anchor = reader.anchor()?;
            let (at, outline_index) = reader.take()?;
            let fill = reader.choice()?;
            let door_open = reader.take()?;
            let facing = reader.choice()?;
            let hinge = reader.choice()?;
            let (owner, data, style, damage): (_, _, _, Option<f64>) = reader.take()?;
            let outline = listed(&outlines, outline_index)?.clone();
            let damage = without_negative_zero(damage.unwrap_or(0.0));
            let plain = PlacedOpening::plain(anchor, at, outline);
            let opening = PlacedOpening { fill, door_open, damage, owner, data, style, facing, hinge, ..plain };
            Ok((id, opening))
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
            let triangles = reader.list("triangles", limits::TRIANGLES, Self::take)?;
            let scenery = Scenery::new(vertices, triangles)?;
            Ok((id, scenery.with_pose(Pose::new(position, rotation)).with_support(supports)))
        })
    }
}

fn listed<T>(palette: &[T], index: u32) -> Result<&T> {
    palette.get(index as usize).ok_or_else(|| Refusal::Corrupt("a row names something that is not listed".into()))
}
