//! Copying a region, and building it again elsewhere.

use std::collections::BTreeSet;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::World;
use super::draft::Draft;
use super::motion::Motion;
use crate::grid::{Cell, Grid, metres};
use crate::id::{OpeningId, PieceId};
use crate::limits;
use crate::math::{Bounds, Vec3};
use crate::opening::{Anchor, PlacedOpening};
use crate::piece::{Piece, Site};
use crate::refusal::{Refusal, Result, at_most, require};
use crate::space::Near;

/// A copy of a region, with its edits and openings, undamaged and with its doors shut. Cloning is cheap.
///
/// ```
/// use daiku::{Command, Piece, Side, World};
///
/// let mut world = World::default();
/// world.place(Piece::wall([0, 0, 0], Side::NegZ))?;
/// world.place(Piece::floor([0, 1, 0]))?;
///
/// let blueprint = world.copy([0, 0, 0], [0, 0, 0])?;
/// world.apply(Command::Paste { blueprint, cell: [5, 0, 5], turns: 1, mirror: false, owner: None })?;
/// assert_eq!(world.piece_count(), 4);
/// # Ok::<(), daiku::Refusal>(())
/// ```
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "Contents", into = "Contents")]
pub struct Blueprint(pub(crate) Arc<Contents>);

/// All places are relative to the region's low corner.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Contents {
    /// The size of a cell, in fixed point.
    pub steps: [i32; 3],
    pub size: [i32; 3],
    /// The names that the pieces' material numbers stand for.
    pub materials: Vec<String>,
    pub pieces: Vec<Piece>,
    /// One that belongs to a piece names it by its place in `pieces`.
    pub openings: Vec<PlacedOpening>,
}

impl From<Blueprint> for Contents {
    fn from(blueprint: Blueprint) -> Self {
        Arc::unwrap_or_clone(blueprint.0)
    }
}

impl TryFrom<Contents> for Blueprint {
    type Error = Refusal;

    fn try_from(contents: Contents) -> Result<Self> {
        let Contents { steps, size, materials, pieces, openings } = &contents;
        let is_side = |&side: &i32| (0.1..=limits::SIZE).contains(&metres(side));
        require!(
            steps.iter().all(is_side) && size.iter().all(|&n| n > 0),
            Invalid,
            "the blueprint's size makes no sense"
        );
        require!(!pieces.is_empty(), NotFound, "the region holds no piece");
        at_most("pieces", pieces.len(), limits::PIECES)?;
        let grid = Grid::new(steps.map(metres), 0.0);
        grid.corner(*size).checked("the region's far corner")?;
        for piece in pieces {
            piece.site.check(&grid).and(piece.edit.checked(piece.site.kind()))?;
            require!(usize::from(piece.material.0) < materials.len(), Invalid, "a piece's material has no name");
        }
        for opening in openings {
            opening.check(&grid, f64::MIN_POSITIVE)?;
            let is_adrift = matches!(opening.anchor, Anchor::Piece(id) if id.0 >= pieces.len() as u64);
            require!(!is_adrift && !opening.door_open, Invalid, "an opening has no piece, or its door is open");
        }
        Ok(Self(Arc::new(contents)))
    }
}

impl Blueprint {
    /// The size of its region, in cells.
    pub fn size(&self) -> [i32; 3] {
        self.0.size
    }

    /// How many pieces it has.
    pub fn piece_count(&self) -> usize {
        self.0.pieces.len()
    }

    /// How many openings it has.
    pub fn opening_count(&self) -> usize {
        self.0.openings.len()
    }

    /// Its pieces where [`Command::Paste`](crate::Command::Paste) would put them, for drawing a ghost.
    pub fn pieces_at(&self, cell: [i32; 3], turns: u8, mirror: bool) -> Result<Vec<Piece>> {
        let motion = self.motion((cell, turns, mirror))?;
        Ok(self.0.pieces.iter().map(|piece| motion.piece(piece)).collect())
    }

    fn motion(&self, (cell, turns, mirror): (Cell, u8, bool)) -> Result<Motion> {
        let grid = Grid::new(self.0.steps.map(metres), 0.0);
        let fits = turns % 2 == 0 || grid.steps[0] == grid.steps[2];
        require!(fits, Invalid, "a quarter turn needs cells that are as long as they are wide");
        let to = grid.corner(cell).checked("the cell")?;
        Ok(Motion::new(grid, turns, mirror, grid.corner(self.0.size), to))
    }
}

impl World {
    /// Copies the cells between two corner cells, both included, with the walls round them and the floors on top.
    /// A free wall is copied if all of its foot is in the region.
    pub fn copy(&self, from: [i32; 3], to: [i32; 3]) -> Result<Blueprint> {
        let grid = self.space.grid;
        grid.corner(from).checked("from").and(grid.corner(to).checked("to"))?;
        let (lo, hi) = ([0, 1, 2].map(|a| from[a].min(to[a])), [0, 1, 2].map(|a| from[a].max(to[a]) + 1));
        let region = Bounds { lo: grid.corner(lo), hi: grid.corner(hi) };
        let holds = |p: Vec3| region.grown(1e-6).meets(&Bounds::of([p])) && p.y < region.hi.y - 1e-6;
        let is_inside = |site: &Site| match (site, site.slot()) {
            (Site::FreeWall(wall), _) => holds(wall.start()) && holds(wall.end()),
            (_, slot) => slot
                .is_some_and(|s| (0..3).all(|a| (lo[a]..hi[a] + i32::from(s.axis() == Some(a))).contains(&s.cell[a]))),
        };
        let mut near = Near::default();
        self.space.near(region, &mut near);
        near.records.retain(|record| is_inside(&record.piece.site));

        let motion = Motion::new(grid, 0, false, Vec3::ZERO, -region.lo);
        let (draft, mut seen, mut openings) = (Draft::new(self), BTreeSet::new(), Vec::new());
        for (record, place) in near.records.iter().zip(0..) {
            for id in draft.openings_in(record.id, &record.piece).into_iter().filter(|&id| seen.insert(id)) {
                let opening = motion.opening(&draft.find_opening(id)?, &record.piece, PieceId(place));
                openings.push((id, PlacedOpening { damage: 0.0, door_open: false, ..opening }));
            }
        }
        openings.sort_by_key(|&(id, _)| id);
        Blueprint::try_from(Contents {
            steps: grid.steps,
            size: [0, 1, 2].map(|a| hi[a] - lo[a]),
            materials: self.settings.materials.iter().map(|material| material.name.clone()).collect(),
            pieces: near
                .records
                .iter()
                .map(|r| Piece { damage: 0.0, door_open: false, ..motion.piece(&r.piece) })
                .collect(),
            openings: openings.into_iter().map(|(_, opening)| opening).collect(),
        })
    }
}

impl Draft<'_> {
    pub(super) fn paste(&mut self, blueprint: &Blueprint, placing: (Cell, u8, bool), owner: Option<u64>) -> Result<()> {
        let (contents, settings) = (&*blueprint.0, &self.world.settings);
        let cell = contents.steps.map(metres);
        require!(
            contents.steps == self.grid.steps,
            Invalid,
            "the blueprint is for cells of {cell:?}, not {:?}",
            settings.cell
        );
        let motion = blueprint.motion(placing)?;
        let materials: Vec<_> = contents.materials.iter().map(|name| settings.material(name)).collect();
        let mut ids = Vec::with_capacity(contents.pieces.len());
        for piece in &contents.pieces {
            let index = usize::from(piece.material.0);
            let lacking = || Refusal::Invalid(format!("the world has no material {:?}", contents.materials[index]));
            let (id, material) = (PieceId(self.new_id()), materials[index].ok_or_else(lacking)?);
            self.admit(id, Piece { material, owner: owner.unwrap_or(piece.owner), ..motion.piece(piece) })?;
            ids.push(id);
        }
        if settings.support && !self.unheld(&ids, false).is_empty() {
            return Err(Refusal::Unsupported);
        }
        for opening in &contents.openings {
            let place = if let Anchor::Piece(place) = opening.anchor { place.0 as usize } else { 0 };
            let mut opening = motion.opening(opening, &contents.pieces[place], ids[place]);
            opening.owner = owner.unwrap_or(opening.owner);
            if let Anchor::Plane { owner: of_plane, .. } = &mut opening.anchor {
                *of_plane = owner.unwrap_or(*of_plane);
            }
            opening.check(self.grid, settings.opening_health)?;
            let mut pieces = self.pieces_cut_by(&opening);
            let &(first, piece) = pieces.iter().find(|(id, _)| *id >= ids[0]).ok_or(Refusal::MissesPiece)?;
            if settings.rules.confine {
                (opening.at, opening.anchor) =
                    (super::seating::cut_in(&opening, &piece, self.grid).at, Anchor::Piece(first));
                pieces.retain(|(id, _)| *id == first);
            }
            let id = OpeningId(self.new_id());
            self.set_opening(id, Some(opening.clone()));
            self.keep_rules(id, &opening, &pieces)?;
        }
        ids.into_iter().try_for_each(|id| self.check_cuts(id))
    }
}
