//! Building a blueprint.

use serde::{Deserialize, Serialize};

use super::blueprint::Blueprint;
use super::motion::Motion;
use super::run::Run;
use crate::geometry::projection;
use crate::grid::{Grid, metres};
use crate::id::{OpeningId, PieceId};
use crate::opening::{Anchor, PlacedOpening};
use crate::piece::Piece;
use crate::refusal::{Refusal, Result, require};
use crate::rules::collapse;
use crate::storage::{IndexedOpening, View};

/// A blueprint, and where and how to build it: the content of [`Command::Paste`](crate::Command::Paste).
///
/// ```
/// use daiku::{Command, Paste, Piece, Side, World};
///
/// let mut world = World::default();
/// world.place(Piece::wall([0, 0, 0], Side::NegZ))?;
/// world.place(Piece::floor([0, 1, 0]))?;
///
/// let porch = world.copy([0, 0, 0], [0, 0, 0])?;
/// world.apply(Command::Paste(Paste::new(porch, [5, 0, 5]).with_turns(1)))?;
/// assert_eq!(world.piece_count(), 4);
/// # Ok::<(), daiku::Refusal>(())
/// ```
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Paste {
    /// What to build.
    pub blueprint: Blueprint,
    /// Where the lowest cell of its region goes, once it is mirrored and turned.
    pub cell: [i32; 3],
    /// Quarter turns, counter-clockwise seen from above.
    pub turns: u8,
    /// Whether it is mirrored along x before it is turned.
    pub mirror: bool,
    /// The owner of all that is built; by default each thing keeps the owner that it was copied with.
    pub owner: Option<u64>,
    /// Whether a piece whose slot is taken is left out, as the shared wall is when a room is pasted beside itself.
    /// By default the whole paste is refused.
    pub skip_occupied: bool,
}

impl Paste {
    /// A blueprint as it was copied, with its lowest cell here.
    pub fn new(blueprint: Blueprint, cell: [i32; 3]) -> Self {
        Self { blueprint, cell, turns: 0, mirror: false, owner: None, skip_occupied: false }
    }

    /// Sets [`turns`](Self::turns).
    #[must_use]
    pub fn with_turns(self, turns: u8) -> Self {
        Self { turns, ..self }
    }

    /// Sets [`mirror`](Self::mirror).
    #[must_use]
    pub fn with_mirror(self, mirror: bool) -> Self {
        Self { mirror, ..self }
    }

    /// Sets [`owner`](Self::owner).
    #[must_use]
    pub fn with_owner(self, owner: u64) -> Self {
        Self { owner: Some(owner), ..self }
    }

    /// Sets [`skip_occupied`](Self::skip_occupied).
    #[must_use]
    pub fn with_skip_occupied(self, skip_occupied: bool) -> Self {
        Self { skip_occupied, ..self }
    }

    /// The pieces where they would stand, for drawing a ghost.
    pub fn pieces(&self) -> Result<Vec<Piece>> {
        let motion = self.motion()?;
        let placed = |piece: &Piece| Piece { owner: self.owner.unwrap_or(piece.owner), ..motion.piece(piece) };
        Ok(self.blueprint.0.pieces.iter().map(placed).collect())
    }

    fn motion(&self) -> Result<Motion> {
        let grid = Grid::new(self.blueprint.0.steps.map(metres), 0.0);
        let fits = self.turns.is_multiple_of(2) || grid.steps[0] == grid.steps[2];
        require!(fits, Invalid, "a quarter turn needs cells that are as long as they are wide");
        let to = grid.corner(self.cell).checked("the cell")?;
        Ok(Motion::new(grid, self.turns, self.mirror, grid.corner(self.blueprint.size()), to))
    }
}

impl Run<'_> {
    /// Each of the blueprint's things takes an id, built or left out, so that the ids can be known beforehand.
    pub(super) fn paste(&mut self, paste: &Paste) -> Result<()> {
        let contents = &*paste.blueprint.0;
        let settings = &*self.draft.store.settings;
        let (cell, own) = (contents.steps.map(metres), settings.cell);
        require!(cell == own, Invalid, "the blueprint is for cells of {cell:?}, not {own:?}");
        self.draft.charge(|| contents.pieces.len() + contents.openings.len() + settings.materials.len() / 4);
        self.draft.check_budget()?;
        let materials = settings.materials_named(&contents.materials);
        let mut ids = Vec::with_capacity(contents.pieces.len());
        for piece in paste.pieces()? {
            let index = usize::from(piece.material.0);
            let lacking = || Refusal::Invalid(format!("the world has no material {:?}", contents.materials[index]));
            let material = materials[index].ok_or_else(lacking)?;
            let id = PieceId(self.draft.new_id());
            match self.admit(id, Piece { material, ..piece }) {
                Err(Refusal::Occupied { .. }) if paste.skip_occupied => {}
                admitted => admitted?,
            }
            ids.push(id);
        }
        if let Some(unsettled) = &mut self.unsettled {
            unsettled.extend(&ids);
        } else if settings.support && !collapse::unheld(&self.draft, &ids, false)?.is_empty() {
            return Err(Refusal::Unsupported);
        }
        let motion = paste.motion()?;
        for opening in &contents.openings {
            let host = if let Anchor::Piece(index) = opening.anchor { index.0 as usize } else { 0 };
            let mut opening = motion.opening(opening, &contents.pieces[host], ids[host]);
            opening.owner = paste.owner.unwrap_or(opening.owner);
            if let Anchor::Plane { owner, .. } = &mut opening.anchor {
                *owner = paste.owner.unwrap_or(*owner);
            }
            self.paste_opening(opening, ids[0])?;
        }
        ids.into_iter().try_for_each(|id| self.check_holes(id))
    }

    /// Adds an opening if it cuts a new piece, anchored as this world's rules have it, whatever the copied world's did.
    fn paste_opening(&mut self, mut opening: PlacedOpening, first_new: PieceId) -> Result<()> {
        let id = OpeningId(self.draft.new_id());
        let grid = self.draft.store.grid();
        if let Anchor::Piece(host) = opening.anchor
            && let Some(host) = self.draft.piece(host).filter(|host| !self.draft.has_own_openings(host))
            && let Some(slot) = host.site.slot()
        {
            let axis = usize::from(slot.face);
            opening.anchor = Anchor::Plane { axis: slot.face, index: slot.cell[axis], owner: host.owner };
            opening.at = [0, 1].map(|a| opening.at[a] + grid.face_corner(slot.cell, axis)[a]);
        }
        let mut indexed = self.index_opening(opening)?;
        let mut pieces = self.cut_pieces(&indexed);
        let Some(&(host, piece)) = pieces.iter().find(|(id, _)| *id >= first_new) else { return Ok(()) };
        if self.draft.settings().rules.confine {
            let at = projection::cut_in(&indexed.opening, &piece, grid).at;
            indexed = IndexedOpening::new(PlacedOpening { at, anchor: Anchor::Piece(host), ..indexed.opening }, grid);
            pieces.retain(|(id, _)| *id == host);
        }
        self.cut_by_the_rules(id, indexed, &pieces)
    }
}
