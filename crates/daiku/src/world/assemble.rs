//! Makes a whole world at once from what a save holds, checking all of it.

use super::World;
use crate::geometry::recipe::{Joints, Recipe};
use crate::id::{OpeningId, PieceId, SceneryId};
use crate::opening::{Fill, PlacedOpening};
use crate::piece::Piece;
use crate::refusal::{Result, require};
use crate::rules::portions::Neighbourhood;
use crate::rules::{self, duplicates, holes};
use crate::scenery::Scenery;
use crate::settings::Settings;
use crate::storage::{IndexedOpening, Loading, Record, Store, View};

/// A world's things, each kind by rising id.
pub(crate) struct Contents {
    pub settings: Settings,
    pub next_id: u64,
    pub pieces: Vec<(PieceId, Piece)>,
    pub openings: Vec<(OpeningId, PlacedOpening)>,
    pub scenery: Vec<(SceneryId, Scenery)>,
}

impl Contents {
    fn check_ids(&self) -> Result<()> {
        let mut ids: Vec<u64> = self.pieces.iter().map(|(id, _)| id.0).collect();
        ids.extend(self.openings.iter().map(|(id, _)| id.0));
        ids.extend(self.scenery.iter().map(|(id, _)| id.0));
        ids.sort();
        ids.push(self.next_id);
        require!(ids.is_sorted_by(|a, b| a < b) && self.next_id < 1 << 63, Invalid, "its ids clash");
        Ok(())
    }
}

impl World {
    pub(crate) fn assemble(mut contents: Contents) -> Result<Self> {
        let empty = Self::new(contents.settings.clone())?;
        contents.check_ids()?;
        let (settings, grid) = (empty.settings(), empty.grid());
        let mut loading = Loading::new(empty.store.clone(), contents.next_id);

        // Joints depend on neighbours, so every piece first goes in with a stand-in for its body.
        let speck = Piece::free_wall([0.0; 3], [0.001, 0.0, 0.0], 0.001).with_thickness(0.001);
        let stand_in = empty.bodies.get(Recipe::new(&speck, grid, Joints::NONE, Vec::new()), grid);
        for (id, piece) in &mut contents.pieces {
            *piece = piece.checked(settings, grid)?;
            loading.add_piece(Record { id: *id, piece: *piece, body: stand_in.clone() })?;
        }
        if settings.rules.unique_free_walls {
            duplicates::check_none(&contents.pieces, grid)?;
        }
        for (id, opening) in contents.openings {
            opening.check(grid, settings.opening_health)?;
            let is_sound = !opening.door_open || opening.fill == Fill::Door;
            let indexed = IndexedOpening::new(opening, grid);
            require!(
                is_sound && loading.view().pieces_cut_by(&indexed).next().is_some(),
                Invalid,
                "opening {id} is adrift"
            );
            loading.add_opening(id, indexed);
        }
        for (id, scenery) in contents.scenery {
            loading.add_scenery(id, scenery.checked()?);
        }
        for (id, piece) in &contents.pieces {
            let recipe = rules::recipe(loading.view(), *id, piece);
            holes::check_limits(piece, &recipe.cuts, grid)?;
            loading.set_body(*id, piece, empty.bodies.get(recipe, grid));
        }
        for (id, piece) in &contents.pieces {
            if let Some(recipe) = with_portion(loading.view(), *id, piece) {
                loading.set_body(*id, piece, empty.bodies.get(recipe, grid));
            }
        }
        Ok(Self { store: loading.finish(), ..empty })
    }
}

/// A piece's recipe with its portion, if it has one. Every piece has been given its joints and openings.
fn with_portion(store: &Store, id: PieceId, piece: &Piece) -> Option<Recipe> {
    if let Some(slot) = piece.site.slot().filter(|slot| slot.axis().is_some()) {
        let mut reader = store.plot.reader();
        if !store.plot.has_notches() || !slot.vertices().any(|(vertex, _)| reader.is_notched(vertex)) {
            return None;
        }
    }
    let recipe_of = |id| store.plot.record(id).map(|record| &record.body.recipe);
    let portion = Neighbourhood { view: store, recipe_of }.portion(id, piece)?;
    Some(Recipe { portion: Some(portion), ..recipe_of(id)?.clone() })
}
