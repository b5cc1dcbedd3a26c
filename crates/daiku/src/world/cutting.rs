//! Cutting, moving and reshaping openings.

use smallvec::SmallVec;

use super::command::PieceRef;
use super::run::Run;
use crate::geometry::projection;
use crate::geometry::recipe::Form;
use crate::grid::{fixed, metres};
use crate::id::{OpeningId, PieceId};
use crate::limits;
use crate::math::Vec3;
use crate::opening::{Anchor, Opening, PlacedOpening, Spared};
use crate::piece::Piece;
use crate::refusal::{Refusal, Result, at_most};
use crate::rules::{holes, overlap};
use crate::shape::Shape;
use crate::storage::{IndexedOpening, View};

/// The pieces that an opening cuts.
pub(super) type CutPieces = SmallVec<[(PieceId, Piece); 2]>;

impl Run<'_> {
    pub fn cut(&mut self, piece: PieceRef, opening: &Opening) -> Result<()> {
        let (id, piece) = self.find(piece)?;
        let grid = self.draft.grid();
        let anchor = match piece.site.slot().and_then(|slot| Some((slot, slot.axis()?))) {
            Some((slot, axis)) if !self.draft.has_own_openings(&piece) => {
                Anchor::Plane { axis: slot.face, index: slot.cell[axis], owner: piece.owner }
            }
            _ => Anchor::Piece(id),
        };
        let at = projection::project(anchor, &piece, grid, self.local(opening.at)?);
        // On a slope, `at` is seen from above, and has no bearing on how the shape's own points round.
        let is_slope = Form::of(&piece.site, grid).rect(grid).is_none();
        let placed = PlacedOpening {
            anchor,
            at: at.map(fixed),
            outline: opening.shape.flatten(opening.rotate, if is_slope { [0.0; 2] } else { at })?,
            fill: opening.fill,
            door_open: false,
            damage: 0.0,
            owner: opening.owner.unwrap_or(piece.owner),
            data: opening.data,
            style: opening.style,
            facing: opening.facing.unwrap_or(piece.facing),
            hinge: opening.hinge,
            tied_facet: 0,
            spared: Spared::default(),
            plot: piece.plot,
        };
        let opening = OpeningId(self.draft.new_id());
        self.cut_if_touching(opening, placed, Some(id))
    }

    /// A world point, in the space of the grid that the draft is in.
    fn local(&self, at: Vec3) -> Result<Vec3> {
        Ok(self.draft.placement().local(at.checked("at")?))
    }

    /// A pasted opening goes on sparing its neighbours until it is moved onto one: its middle, or all that would be left.
    pub fn move_opening(&mut self, id: OpeningId, at: Vec3) -> Result<()> {
        let indexed = self.find_opening(id)?;
        let (_, piece) = self.draft.pieces_cut_by(indexed).next().ok_or(Refusal::MissesPiece)?;
        let at = projection::project(indexed.opening.anchor, piece, self.draft.grid(), self.local(at)?).map(fixed);
        let moved = PlacedOpening { at, ..indexed.opening.clone() };
        if !moved.spared.ids().is_empty() && !self.enters_spared(&indexed.opening, &moved) {
            match self.cut_if_touching(id, moved.clone(), None) {
                Err(Refusal::MissesPiece) => {}
                outcome => return outcome,
            }
        }
        self.cut_if_touching(id, PlacedOpening { spared: Spared::default(), ..moved }, None)
    }

    /// Whether a move takes an opening's middle into a piece that it spares.
    fn enters_spared(&self, before: &PlacedOpening, after: &PlacedOpening) -> bool {
        let [from, to] = [before, after].map(|opening| opening.middle_slot(self.draft.grid()));
        from != to && to.and_then(|slot| self.draft.piece_in(slot)).is_some_and(|(id, _)| after.spared.contains(id))
    }

    pub fn reshape_opening(&mut self, id: OpeningId, shape: &Shape, rotate: f64) -> Result<()> {
        let opening = self.find_opening(id)?.opening.clone();
        let outline = shape.flatten(rotate, opening.at.map(metres))?;
        self.cut_if_touching(id, PlacedOpening { outline, ..opening }, None)
    }

    /// Checks an opening that has been cut or moved, and finds its hosts.
    pub fn index_opening(&self, opening: PlacedOpening) -> Result<IndexedOpening> {
        opening.check(self.draft.grid(), self.draft.settings().opening_health)?;
        self.draft.charge(|| opening.outline.point_count());
        self.draft.check_budget()?;
        Ok(IndexedOpening::new(opening, self.draft.grid()))
    }

    pub fn cut_pieces(&self, indexed: &IndexedOpening) -> CutPieces {
        self.draft.pieces_cut_by(indexed).map(|(id, piece)| (id, *piece)).collect()
    }

    /// Puts an opening in if it touches the named piece, or any if none is named.
    fn cut_if_touching(&mut self, id: OpeningId, opening: PlacedOpening, named: Option<PieceId>) -> Result<()> {
        let indexed = self.index_opening(opening)?;
        let pieces = self.cut_pieces(&indexed);
        let mut candidates = pieces.iter().filter(|(id, _)| named.is_none_or(|named| named == *id));
        if !candidates.any(|(_, piece)| holes::touches(&indexed.opening, piece, self.draft.grid())) {
            return Err(Refusal::MissesPiece);
        }
        self.cut_by_the_rules(id, indexed, &pieces, OpeningId(0))
    }

    /// Puts an opening in if it keeps the game's rules and the limits. If the rules have old ones give way to it, those
    /// before `first_replaceable` neither do so nor count.
    pub fn cut_by_the_rules(
        &mut self,
        id: OpeningId,
        indexed: IndexedOpening,
        pieces: &CutPieces,
        first_replaceable: OpeningId,
    ) -> Result<()> {
        let rules = self.draft.settings().rules;
        if !rules.allow_overhang && holes::overhangs(&indexed.opening, pieces, self.draft.grid()) {
            return Err(Refusal::Overhang);
        }
        self.draft.set_opening(id, Some(indexed));
        at_most("openings", self.draft.opening_count(), limits::OPENINGS)?;
        if let Some(most) = rules.max_openings.filter(|_| rules.replace_oldest) {
            for (piece_id, piece) in pieces {
                let mut present = self.draft.openings_in(*piece_id, piece);
                present.retain(|other| *other >= first_replaceable);
                let too_many = present.len().saturating_sub(most as usize);
                for &oldest in present.iter().filter(|&&other| other != id).take(too_many) {
                    self.draft.set_opening(oldest, None);
                }
            }
        }
        for (piece_id, piece) in pieces {
            if !rules.replace_oldest {
                holes::check_cap(&self.draft, *piece_id, piece)?;
            }
            self.check_holes(*piece_id)?;
            overlap::check(&self.draft, id, *piece_id, piece)?;
        }
        Ok(())
    }
}
