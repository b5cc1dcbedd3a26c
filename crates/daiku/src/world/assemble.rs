//! Makes a whole world at once from what a save holds, checking all of it.

use std::collections::BTreeMap;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::{Command, World};
use crate::geometry::body::Body;
use crate::geometry::cache::Bodies;
use crate::geometry::catalogue::Naming;
use crate::geometry::figures::{Figures, Kit};
use crate::geometry::recipe::{Joints, Recipe};
use crate::geometry::scope;
use crate::grid::Cell;
use crate::id::{OpeningId, PieceId, PlotId, PlotKey, SceneryId};
use crate::opening::PlacedOpening;
use crate::piece::{Edit, Figure, Piece, Prop};
use crate::plot::Plot;
use crate::refusal::{Refusal, Result, require};
use crate::rules::portions::Neighbourhood;
use crate::rules::{self, duplicates, holes, joints, strength};
use crate::scenery::Scenery;
use crate::settings::{Material, Settings};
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
    /// A name stands for the last that has it.
    pub props: Vec<Prop>,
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
    /// The same world with other materials, numbered as before: to turn [strength](Material::reach) on or off. Each piece
    /// keeps its share of its health, and what can no longer stand is left out. It costs what loading does.
    pub fn with_materials(&self, materials: Vec<Material>) -> Result<Self> {
        let settings = Settings { materials, ..self.settings().clone() }.checked()?;
        let rehealed = |(id, piece): (PieceId, &Piece)| {
            let (old, new) = (self.settings().full_health(piece.material)?, settings.full_health(piece.material)?);
            Ok((id, piece.rehealed(old, new)))
        };
        let mut world = Self::assemble(Contents {
            pieces: self.pieces().map(rehealed).collect::<Result<_>>()?,
            settings,
            next_id: self.next_id(),
            openings: self.openings().map(|(id, opening)| (id, opening.clone())).collect(),
            scenery: self.all_scenery().map(|(id, scenery)| (id, scenery.clone())).collect(),
            plots: self.plots().map(|(id, plot)| (id, *plot)).collect(),
            figures: self.pieces().filter_map(|(id, _)| self.figure(id)).collect(),
            props: self.store.props.all().into_iter().map(|model| model.prop.clone()).collect(),
        })?;
        let broken = world.pieces().filter(|&(id, _)| world.stability(id) == Some(0.0));
        world.apply(Command::Batch(broken.map(|(id, _)| Command::remove(id)).collect()))?;
        Ok(Self { budget: self.budget, is_partial: self.is_partial, ..world })
    }

    pub(crate) fn assemble(mut contents: Contents) -> Result<Self> {
        let mut empty = Self::new(contents.settings.clone())?;
        contents.props.iter().try_for_each(|prop| empty.store.props.define(prop, Naming::Replaces))?;
        contents.check_ids()?;
        let (settings, grid) = (empty.settings(), empty.grid());
        let mut loading = Loading::new(empty.store.clone(), contents.next_id);
        for (id, plot) in contents.plots {
            loading.add_plot(id, plot.checked(settings)?);
        }
        let mut defined = Figures::default();
        contents.figures.iter().try_for_each(|figure| defined.define(figure))?;

        for place in 0..contents.pieces.len() {
            let piece = &mut contents.pieces[place].1;
            let kit = Kit {
                grid: &loading.store().view(piece.plot)?.built.grid,
                figures: &defined,
                props: &empty.store.props,
            };
            *piece = piece.checked(settings, &kit)?;
            kit.check_known(&piece.site)?;
            let (plot, slot) = (piece.plot, piece.site.slot());
            if slot.is_some_and(|slot| !loading.take_slot(plot, slot)) {
                let holder = contents.pieces.iter().find(|(_, other)| other.plot == plot && other.site.slot() == slot);
                return Err(Refusal::Occupied { by: holder.unwrap_or(&contents.pieces[place]).0 });
            }
        }

        // A wall or floor with no edit or opening has its joints from the masks alone. Any other piece first goes in with a
        // stand-in for its body, or with its figure, and is finished once its neighbours and openings are there.
        let speck = Piece::free_wall([0.0; 3], [0.001, 0.0, 0.0], 0.001).with_thickness(0.001);
        let stand_in =
            empty.bodies.get(Recipe::new(&speck, &empty.store.own_view().kit(), Joints::NONE, Vec::new()), grid);
        let mut unfinished = Vec::new();
        let mut plain_bodies = PlainBodies::default();
        for &(id, ref piece) in &contents.pieces {
            if let Some(model) = piece.site.figure().and_then(|site| defined.get(site.name)) {
                loading.figures_mut().count(model, 1);
            }
            let view = loading.store().view(piece.plot)?;
            let body = plain_bodies.get(&view, piece, &empty.bodies).unwrap_or_else(|| {
                unfinished.push(id);
                let kit = Kit { grid: view.grid(), figures: &defined, props: &empty.store.props };
                if piece.site.figure().is_some() || piece.site.prop().is_some() {
                    empty.bodies.get(Recipe::new(piece, &kit, Joints::NONE, Vec::new()), &kit)
                } else {
                    stand_in.clone()
                }
            });
            loading.add_piece(Record { id, piece: *piece, body });
        }
        if settings.rules.unique_free_walls {
            duplicates::check_none(&contents.pieces, loading.store())?;
        }
        for (id, opening) in contents.openings {
            let view = loading.store().view(opening.plot)?;
            opening.check(view.grid(), settings.opening_health)?;
            opening.check_swing(id)?;
            let indexed = IndexedOpening::new(opening, view.grid());
            let count = unfinished.len();
            unfinished.extend(view.pieces_cut_by(&indexed).map(|(id, _)| id));
            require!(unfinished.len() > count, Invalid, "opening {id} is adrift");
            loading.add_opening(id, indexed);
        }
        for (id, scenery) in contents.scenery {
            loading.add_scenery(id, scenery.checked()?);
        }
        unfinished.sort();
        for (id, piece) in contents.pieces.iter().filter(|(id, _)| unfinished.binary_search(id).is_ok()) {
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
        if empty.store.has_strength {
            let mut grids: BTreeMap<PlotKey, Vec<PieceId>> = BTreeMap::new();
            for (id, piece) in &contents.pieces {
                grids.entry(piece.plot).or_default().push(*id);
            }
            for (key, ids) in grids {
                let strains = strength::settle(&loading.store().view(key)?, &ids)?;
                loading.add_strains(ids.iter().filter_map(|id| Some((*id, *strains.get(id)?))));
            }
        }
        Ok(Self { store: loading.finish(), ..empty })
    }
}

/// The bodies of walls and floors that have nothing but their joints, which most have.
#[derive(Default)]
struct PlainBodies(FxHashMap<([i32; 4], u8, u32), Arc<Body>>);

impl PlainBodies {
    /// That of a piece, as far as the masks tell, if it is such a wall or floor.
    #[inline]
    fn get(&mut self, view: &Stored, piece: &Piece, bodies: &Bodies) -> Option<Arc<Body>> {
        let is_plain = piece.edit == Edit::None && piece.footing == 0;
        let slot = piece.site.slot().filter(|slot| is_plain && slot.axis().is_some())?;
        let mut reader = view.built.reader();
        let zones = joints::zones(slot, |vertex| reader.mask(vertex));
        let make = || bodies.get(Recipe::new(piece, &view.kit(), Joints::Butt(zones), Vec::new()), view.grid());
        Some(self.0.entry((view.grid().key(), slot.face, zones)).or_insert_with(make).clone())
    }
}

/// A piece's recipe with its portion, if it has one. Every piece has been given its joints and openings.
fn with_portion(view: &Stored, id: PieceId, piece: &Piece) -> Option<Recipe> {
    if let Some(slot) = piece.site.slot().filter(|slot| slot.axis().is_some()) {
        let mut reader = view.built.reader();
        let relies = |(vertex, bit): (Cell, u32)| {
            let (mask, marks) = reader.mask_and_notches(vertex);
            marks != 0 && scope::reliant(mask, marks) >> bit & 1 == 1
        };
        if !view.built.has_notches() || !slot.vertices().any(relies) {
            return None;
        }
    }
    let recipe_of = |id| view.built.record(id).map(|record| &record.body.recipe);
    let portion = Neighbourhood { view, recipe_of }.portion(id, piece)?;
    Some(Recipe { portion: Some(portion), ..recipe_of(id)?.clone() })
}
