//! Makes a whole world at once from what a save holds, checking all of it.

use super::World;
use crate::geometry::butt;
use crate::geometry::figures::{Figures, Kit};
use crate::geometry::recipe::{Joints, Recipe};
use crate::grid::Cell;
use crate::id::{OpeningId, PieceId, PlotId, SceneryId};
use crate::opening::{Fill, PlacedOpening};
use crate::piece::{Figure, Piece};
use crate::plot::Plot;
use crate::refusal::{Result, require};
use crate::rules::portions::Neighbourhood;
use crate::rules::{self, duplicates, holes};
use crate::scenery::Scenery;
use crate::settings::Settings;
use crate::storage::{IndexedOpening, Loading, Record, Stored, View};

/// A world's things, each kind by rising id.
pub(crate) struct Contents {
    pub settings: Settings,
    pub next_id: u64,
    pub pieces: Vec<(PieceId, Piece)>,
    pub openings: Vec<(OpeningId, PlacedOpening)>,
    pub scenery: Vec<(SceneryId, Scenery)>,
    pub plots: Vec<(PlotId, Plot)>,
    /// Those that the pieces name.
    pub figures: Vec<Figure>,
}

impl Contents {
    fn check_ids(&self) -> Result<()> {
        let mut ids: Vec<u64> = self.pieces.iter().map(|(id, _)| id.0).collect();
        ids.extend(self.openings.iter().map(|(id, _)| id.0));
        ids.extend(self.scenery.iter().map(|(id, _)| id.0));
        ids.extend(self.plots.iter().map(|(id, _)| id.0));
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
        for (id, plot) in contents.plots {
            loading.add_plot(id, plot.checked(settings)?);
        }
        let mut defined = Figures::default();
        contents.figures.iter().try_for_each(|figure| defined.define(figure))?;

        // Joints depend on neighbours, so every piece first goes in with a stand-in for its body, or with its figure.
        let speck = Piece::free_wall([0.0; 3], [0.001, 0.0, 0.0], 0.001).with_thickness(0.001);
        let stand_in =
            empty.bodies.get(Recipe::new(&speck, &empty.store.own_view().kit(), Joints::NONE, Vec::new()), grid);
        for (id, piece) in &mut contents.pieces {
            let kit = Kit { grid: &{ *loading.store().view(piece.plot)?.grid() }, figures: &defined };
            *piece = piece.checked(settings, &kit)?;
            kit.check_figure(&piece.site)?;
            let body = match piece.site.figure().and_then(|site| defined.get(site.name)) {
                Some(model) => {
                    loading.figures_mut().count(model, 1);
                    empty.bodies.get(Recipe::new(piece, &kit, Joints::NONE, Vec::new()), &kit)
                }
                None => stand_in.clone(),
            };
            loading.add_piece(Record { id: *id, piece: *piece, body })?;
        }
        if settings.rules.unique_free_walls {
            duplicates::check_none(&contents.pieces, loading.store())?;
        }
        for (id, opening) in contents.openings {
            let view = loading.store().view(opening.plot)?;
            opening.check(view.grid(), settings.opening_health)?;
            let is_sound = if opening.door_open { opening.fill == Fill::Door } else { !opening.swung_back };
            let indexed = IndexedOpening::new(opening, view.grid());
            require!(is_sound && view.pieces_cut_by(&indexed).next().is_some(), Invalid, "opening {id} is adrift");
            loading.add_opening(id, indexed);
        }
        for (id, scenery) in contents.scenery {
            loading.add_scenery(id, scenery.checked()?);
        }
        for (id, piece) in &contents.pieces {
            let view = loading.store().view(piece.plot)?;
            let recipe = rules::recipe(&view, *id, piece);
            holes::check_limits(piece, &recipe.cuts, &view.kit())?;
            let body = empty.bodies.get(recipe, view.grid());
            loading.set_body(*id, piece, body);
        }
        for (id, piece) in &contents.pieces {
            let view = loading.store().view(piece.plot)?;
            if let Some(recipe) = with_portion(&view, *id, piece) {
                let body = empty.bodies.get(recipe, view.grid());
                loading.set_body(*id, piece, body);
            }
        }
        Ok(Self { store: loading.finish(), ..empty })
    }
}

/// A piece's recipe with its portion, if it has one. Every piece has been given its joints and openings.
fn with_portion(view: &Stored, id: PieceId, piece: &Piece) -> Option<Recipe> {
    if let Some(slot) = piece.site.slot().filter(|slot| slot.axis().is_some()) {
        let mut reader = view.built.reader();
        let relies = |(vertex, bit): (Cell, u32)| {
            let marks = reader.notches(vertex);
            marks != 0 && butt::reliant(reader.mask(vertex), marks) >> bit & 1 == 1
        };
        if !view.built.has_notches() || !slot.vertices().any(relies) {
            return None;
        }
    }
    let recipe_of = |id| view.built.record(id).map(|record| &record.body.recipe);
    let portion = Neighbourhood { view, recipe_of }.portion(id, piece)?;
    Some(Recipe { portion: Some(portion), ..recipe_of(id)?.clone() })
}
