//! The sections that add to the rows what version 1 has no field for, as `docs/save-format.md` gives them.

use super::choices::{rule, section};
use super::sections::{SectionWriter, Sections, from_a_newer_release};
use crate::id::{OpeningId, PieceId};
use crate::limits;
use crate::opening::PlacedOpening;
use crate::piece::Piece;
use crate::refusal::{Refusal, Result, require};
use crate::settings::Rules;

/// More rules than any release will have.
const MOST_RULES: usize = 1024;

impl SectionWriter {
    pub fn add_rules(&mut self, rules: &Rules) {
        let all = [(rules.unique_free_walls, rule::UNIQUE_FREE_WALLS), (rules.separate_plots, rule::SEPARATE_PLOTS)];
        let switched_on = all.into_iter().filter_map(|(is_on, number)| is_on.then_some(number));
        self.list(section::RULES, switched_on, |writer, number| writer.put(&number));
    }

    pub fn add_to_pieces(&mut self, pieces: &[(PieceId, &Piece)]) {
        let rehung = pieces.iter().filter(|(_, piece)| piece.hinged_at_high_u);
        let mut last_id = 0;
        self.list(section::HINGES, rehung, |writer, (id, _)| writer.id(id.0, &mut last_id));
        self.add_footings(pieces);
    }

    pub fn add_to_openings(&mut self, openings: &[(OpeningId, &PlacedOpening)]) {
        let tied = openings.iter().filter(|(_, opening)| opening.tied_facet != 0);
        let mut last_id = 0;
        self.list(section::FACETS, tied, |writer, (id, opening)| {
            writer.id(id.0, &mut last_id);
            writer.put(&opening.tied_facet);
        });
        self.add_house_openings(openings);
        self.add_raided_openings(openings);

        let sparing = openings.iter().filter(|(_, opening)| !opening.spared.ids().is_empty());
        let mut last_id = 0;
        self.list(section::SPARED, sparing, |writer, (id, opening)| {
            writer.id(id.0, &mut last_id);
            writer.count(opening.spared.ids().len());
            let mut last_piece = 0;
            for piece in opening.spared.ids() {
                writer.id(piece.0, &mut last_piece);
            }
        });
    }
}

impl Sections<'_> {
    pub fn add_rules(&self, rules: &mut Rules) -> Result<()> {
        for number in self.list(section::RULES, "rules", MOST_RULES, |reader| reader.take())? {
            match number {
                rule::UNIQUE_FREE_WALLS => rules.unique_free_walls = true,
                rule::SEPARATE_PLOTS => rules.separate_plots = true,
                _ => return Err(from_a_newer_release("rule", number)),
            }
        }
        Ok(())
    }

    pub fn add_to_pieces(&self, pieces: &mut [(PieceId, Piece)]) -> Result<()> {
        let mut last_id = 0;
        for id in self.list(section::HINGES, "hinges", limits::PIECES, |reader| reader.id(&mut last_id))? {
            let piece = row_of(pieces, "piece", PieceId(id))?;
            require!(piece.has_door(), Corrupt, "it gives a hinge to piece {id}, which has no door");
            piece.hinged_at_high_u = true;
        }
        self.add_footings(pieces)
    }

    pub fn add_to_openings(&self, openings: &mut [(OpeningId, PlacedOpening)]) -> Result<()> {
        let mut last_id = 0;
        let facets = self.list(section::FACETS, "openings on folds", limits::OPENINGS, |reader| {
            Ok((OpeningId(reader.id(&mut last_id)?), reader.take()?))
        })?;
        for (id, facet) in facets {
            row_of(openings, "opening", id)?.tied_facet = facet;
        }

        let mut last_id = 0;
        let sparing = self.list(section::SPARED, "openings that spare pieces", limits::OPENINGS, |reader| {
            let id = OpeningId(reader.id(&mut last_id)?);
            let mut last_piece = 0;
            let most = limits::SLOTS_UNDER_AN_OPENING;
            let spared = reader.list("spared pieces", most, |reader| reader.id(&mut last_piece).map(PieceId))?;
            Ok((id, spared))
        })?;
        for (id, spared) in sparing {
            row_of(openings, "opening", id)?.spared = spared.into();
        }
        self.add_house_openings(openings)?;
        self.add_raided_openings(openings)
    }
}

/// The thing that a section names, among rows by rising id.
pub(super) fn row_of<'r, Id: Copy + Ord + std::fmt::Display, T>(
    rows: &'r mut [(Id, T)],
    kind: &str,
    id: Id,
) -> Result<&'r mut T> {
    match rows.binary_search_by_key(&id, |&(id, _)| id) {
        Ok(index) => Ok(&mut rows[index].1),
        Err(_) => Err(Refusal::Corrupt(format!("a section names {kind} {id}, which is not in the file"))),
    }
}
