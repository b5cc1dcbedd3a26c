//! Cutting, moving and reshaping openings, and the rules that they must keep.

use super::draft::Draft;
use super::{PieceRef, seating};
use crate::geometry::blank::{Blanks, Hole};
use crate::geometry::recipe::{Cut, Form};
use crate::grid::{fixed, metres};
use crate::id::{OpeningId, PieceId};
use crate::limits;
use crate::math::Vec3;
use crate::opening::{Anchor, Opening, PlacedOpening};
use crate::piece::{Edit, Piece};
use crate::refusal::{Refusal, Result, at_most};
use crate::shape::loops::{self, Loop, Point, Rect};
use crate::shape::{Shape, region};

/// With fewer points than this, outlines cannot cross often enough to be worth counting.
const FEW_POINTS: usize = 128;

impl Draft<'_> {
    pub fn cut(&mut self, piece: PieceRef, opening: &Opening) -> Result<()> {
        let (id, piece) = self.find(piece)?;
        let anchor = match piece.site.slot().and_then(|slot| Some((slot, slot.axis()?))) {
            Some((slot, axis)) if !self.has_own_openings(&piece) => {
                Anchor::Plane { axis: slot.face, index: slot.cell[axis], owner: piece.owner }
            }
            _ => Anchor::Piece(id),
        };
        let at = seating::project(anchor, &piece, self.grid, opening.at.checked("at")?);
        // On a slope, `at` is seen from above, and has no bearing on how the shape's own points round.
        let is_slope = Form::of(&piece.site, self.grid).rect(self.grid).is_none();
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
        };
        let opening = OpeningId(self.new_id());
        self.settle_opening(opening, placed, Some(id))
    }

    pub fn move_opening(&mut self, id: OpeningId, at: Vec3) -> Result<()> {
        let opening = self.find_opening(id)?;
        let (_, piece) = *self.pieces_cut_by(&opening).first().ok_or(Refusal::MissesPiece)?;
        let at = seating::project(opening.anchor, &piece, self.grid, at.checked("at")?).map(fixed);
        self.settle_opening(id, PlacedOpening { at, ..opening }, None)
    }

    pub fn reshape_opening(&mut self, id: OpeningId, shape: &Shape, rotate: f64) -> Result<()> {
        let opening = self.find_opening(id)?;
        let outline = shape.flatten(rotate, opening.at.map(metres))?;
        self.settle_opening(id, PlacedOpening { outline, ..opening }, None)
    }

    /// Puts an opening in place if it touches the named piece, or any if none is named, and keeps the rules.
    fn settle_opening(&mut self, id: OpeningId, opening: PlacedOpening, named: Option<PieceId>) -> Result<()> {
        opening.check(self.grid, self.world.settings.opening_health)?;
        let pieces = self.pieces_cut_by(&opening);
        if !pieces.iter().any(|(id, piece)| named.is_none_or(|named| named == *id) && self.touches(&opening, piece)) {
            return Err(Refusal::MissesPiece);
        }
        self.set_opening(id, Some(opening.clone()));
        self.keep_rules(id, &opening, &pieces)
    }

    /// Checks a new or moved opening against the game's rules and the limits, and lets old ones give way to it.
    pub fn keep_rules(&mut self, id: OpeningId, opening: &PlacedOpening, pieces: &[(PieceId, Piece)]) -> Result<()> {
        let rules = self.world.settings.rules;
        at_most("openings", self.opening_count, limits::OPENINGS)?;
        if !rules.allow_overhang && self.overhangs(opening, pieces) {
            return Err(Refusal::Overhang);
        }
        if let Some(most) = rules.max_openings.filter(|_| rules.replace_oldest) {
            for (piece_id, piece) in pieces {
                let present = self.openings_in(*piece_id, piece);
                let oldest =
                    present.iter().filter(|&&other| other != id).take(present.len().saturating_sub(most as usize));
                oldest.for_each(|&old| self.set_opening(old, None));
            }
        }
        pieces.iter().try_for_each(|(piece_id, piece)| self.check_crowding(id, *piece_id, piece))
    }

    /// Checks that a piece can take an opening beside its others.
    pub fn check_crowding(&self, id: OpeningId, piece_id: PieceId, piece: &Piece) -> Result<()> {
        let (rules, present) = (self.world.settings.rules, self.openings_in(piece_id, piece));
        if rules.max_openings.is_some_and(|most| present.len() > most as usize) {
            return Err(Refusal::Full { piece: piece_id });
        }
        self.check_cuts(piece_id)?;
        if rules.allow_overlap {
            return Ok(());
        }
        let (blanks, cuts) = (self.nominal(piece), self.cuts_in(piece_id, piece));
        let holes: Vec<_> = present.iter().zip(blanks.holes(None, &cuts).filter(|hole| hole.cut.is_some())).collect();
        let Some((_, own)) = holes.iter().find(|(other, _)| **other == id) else { return Ok(()) };
        let rings: Vec<Loop> = own.rings().collect();
        let overlaps = |hole: &Hole| {
            hole.seat.facet == own.seat.facet
                && hole.bounds().overlaps(&own.bounds())
                && region::has_substance(&region::intersection(&rings, &hole.rings().collect::<Vec<_>>()))
        };
        let found = holes.iter().find(|(other, hole)| **other != id && overlaps(hole));
        found.map_or(Ok(()), |&(&with, _)| Err(Refusal::Overlap { with }))
    }

    #[inline]
    pub fn cuts_in(&self, id: PieceId, piece: &Piece) -> Vec<Cut> {
        let ids = self.openings_in(id, piece);
        ids.iter()
            .filter_map(|&id| self.opening(id))
            .map(|opening| seating::cut_in(opening, piece, self.grid))
            .collect()
    }

    /// Checks that a piece's openings are within the limits, and that they and its edit leave something of it.
    #[inline]
    pub fn check_cuts(&self, id: PieceId) -> Result<()> {
        let Some(piece) = self.piece(id) else { return Ok(()) };
        let cuts = self.cuts_in(id, piece);
        if cuts.is_empty() && piece.edit == Edit::None {
            return Ok(());
        }
        check_size(&cuts)?;
        let covered = || cuts.iter().map(|cut| cut.outline.bounds().area()).sum::<i64>();
        if self.plain_rect(piece).is_some_and(|rect| covered() < rect.area() / 2) {
            return Ok(());
        }
        let blanks = self.nominal(piece);
        let remains = |facet: usize| {
            let holes: Vec<_> = blanks.holes(None, &cuts).filter(|hole| hole.seat.facet == facet).collect();
            region::has_substance(&blanks.sheets[facet].cut(&holes))
        };
        if (0..blanks.sheets.len()).any(remains) { Ok(()) } else { Err(Refusal::NothingLeft { piece: id }) }
    }

    fn nominal(&self, piece: &Piece) -> Blanks {
        Blanks::nominal(Form::of(&piece.site, self.grid), piece.edit, self.grid)
    }

    /// The outline of a wall or floor that has no edit.
    fn plain_rect(&self, piece: &Piece) -> Option<Rect> {
        Form::of(&piece.site, self.grid).rect(self.grid).filter(|_| piece.edit == Edit::None)
    }

    /// The outline of the slab that an opening lies in, about the opening's origin.
    fn ground_under(&self, opening: &PlacedOpening, piece: &Piece) -> Vec<Loop> {
        let (blanks, cuts) = (self.nominal(piece), [seating::cut_in(opening, piece, self.grid)]);
        let Some(Hole { seat, .. }) = blanks.holes(None, &cuts).last() else { return Vec::new() };
        let moved = |ring: &Loop| ring.iter().map(|p| Point::new(p.x - seat.at[0], p.y - seat.at[1])).collect();
        blanks.sheets[seat.facet].outline.iter().flatten().map(moved).collect()
    }

    fn touches(&self, opening: &PlacedOpening, piece: &Piece) -> bool {
        let rings = opening.outline.rings();
        match self.plain_rect(piece) {
            Some(rect) => {
                loops::overlaps_rect(rings, &rect.moved(seating::cut_in(opening, piece, self.grid).at.map(|c| -c)))
            }
            None => !region::intersection(rings, &self.ground_under(opening, piece)).is_empty(),
        }
    }

    fn overhangs(&self, opening: &PlacedOpening, pieces: &[(PieceId, Piece)]) -> bool {
        let ground: Vec<Loop> = pieces.iter().flat_map(|(_, piece)| self.ground_under(opening, piece)).collect();
        region::has_substance(&region::difference(opening.outline.rings(), &ground))
    }
}

/// Checks the limits that keep the work on one piece's geometry small.
pub(super) fn check_size(cuts: &[Cut]) -> Result<()> {
    at_most("openings in one piece", cuts.len(), limits::OPENINGS_IN_A_PIECE)?;
    let points = cuts.iter().map(|cut| cut.outline.point_count()).sum();
    at_most("points in one piece's openings", points, limits::POINTS_IN_A_PIECE)?;
    if points <= FEW_POINTS || cuts.len() < 2 {
        return Ok(());
    }
    let rings: Vec<Loop> = cuts.iter().flat_map(|cut| cut.outline.at(cut.at)).collect();
    at_most("crossings among one piece's openings", loops::crossings(&rings, limits::CROSSINGS), limits::CROSSINGS)
}
