//! Looking things up in a world.

use std::sync::Arc;

use super::run::Run;
use super::{Command, World};
use crate::geometry::blank::Hole;
use crate::geometry::body::Body;
use crate::geometry::figures::{Figures, Kit};
use crate::geometry::form::Form;
use crate::geometry::recipe::{Joints, Recipe};
use crate::geometry::{Geometry, projection};
use crate::grid::{Grid, fixed, metres};
use crate::id::{OpeningId, PieceId, PlotId, SceneryId};
use crate::math::{Axes, Pose, Vec3, floor};
use crate::opening::{Anchor, PlacedOpening};
use crate::piece::{Figure, Kind, Piece, Prop, Site, Tiles};
use crate::plot::Plot;
use crate::refusal::{Refusal, Result};
use crate::rules::{self, holes};
use crate::scenery::Scenery;
use crate::settings::Settings;
use crate::shape::loops;
use crate::storage::{Draft, Record, View, stability};

impl World {
    /// The settings that it was made with, with sizes rounded to 0.1 mm.
    pub fn settings(&self) -> &Settings {
        &self.store.settings
    }

    pub(crate) fn grid(&self) -> &Grid {
        &self.store.own.grid
    }

    /// The number that the next new piece, opening, plot or scenery will get. Each takes one, in the order of the commands,
    /// so a [`Command::Group`](crate::Command::Group) can name what it makes.
    pub fn next_id(&self) -> u64 {
        self.store.next_id
    }

    /// A piece, if it stands.
    pub fn piece(&self, id: PieceId) -> Option<&Piece> {
        self.store.record(id).map(|record| &record.piece)
    }

    /// The piece of any kind in a site's slot, or the free piece that stands exactly there.
    pub fn piece_at(&self, site: Site) -> Option<PieceId> {
        self.piece_in(None, site)
    }

    /// As [`piece_at`](Self::piece_at), in a plot.
    pub fn piece_in(&self, plot: impl Into<Option<PlotId>>, site: Site) -> Option<PieceId> {
        let view = self.store.view(plot.into().into()).ok()?;
        site.check(view.grid()).ok()?;
        view.piece_at(site).map(|(id, _)| id)
    }

    /// A plot, if it exists.
    pub fn plot(&self, id: PlotId) -> Option<&Plot> {
        self.store.plots.get(id).map(|placed| &placed.plot)
    }

    /// Every plot, by id.
    pub fn plots(&self) -> impl ExactSizeIterator<Item = (PlotId, &Plot)> {
        self.store.plots.iter().map(|placed| (placed.id, &placed.plot))
    }

    /// The pieces in a plot, or with `None` on the world's own grid, by id.
    pub fn pieces_of(&self, plot: impl Into<Option<PlotId>>) -> impl Iterator<Item = (PieceId, &Piece)> {
        let built = self.store.view(plot.into().into()).ok().map(|view| view.built);
        built.into_iter().flat_map(|built| built.records()).map(|record| (record.id, &record.piece))
    }

    /// Every piece, by id.
    pub fn pieces(&self) -> impl ExactSizeIterator<Item = (PieceId, &Piece)> {
        self.store.records().map(|record| (record.id, &record.piece))
    }

    /// How many pieces stand.
    pub fn piece_count(&self) -> usize {
        self.store.piece_count()
    }

    /// The health that a piece has left.
    pub fn health(&self, id: PieceId) -> Option<f64> {
        let piece = self.piece(id)?;
        Some(self.settings().full_health(piece.material).ok()? - piece.damage)
    }

    /// The outline of a slab or a free roof, in its plot's space.
    pub fn figure(&self, id: PieceId) -> Option<Figure> {
        self.store.figures.figure(&self.piece(id)?.site)
    }

    /// How firmly a piece stands: 1 on the ground, and less by each step of its cheapest way from there, as far as its
    /// materials have a [reach](crate::Material::reach). At 0 it would fall.
    pub fn stability(&self, id: PieceId) -> Option<f64> {
        self.piece(id).map(|_| self.store.strains.get(id.0).map_or(1.0, |&strain| stability(strain)))
    }

    /// The stability that a piece would have, for colouring a ghost: 0 if it is too weak, or nothing would hold it up.
    /// For any other command, see [`Changes::stabilities`](crate::Changes::stabilities).
    pub fn stability_if_placed(&self, piece: &Piece) -> Result<f64> {
        let id = PieceId(self.next_id());
        match self.check(&Command::Place(*piece)) {
            Ok(changes) => Ok(changes.stabilities().find(|&(other, _)| other == id).map_or(1.0, |(_, it)| it)),
            Err(Refusal::TooWeak | Refusal::Unsupported) => Ok(0.0),
            Err(refusal) => Err(refusal),
        }
    }

    /// The kind of prop that a name stands for.
    pub fn prop(&self, name: &str) -> Option<&Prop> {
        self.store.props.named(name).map(|model| &model.prop)
    }

    /// The kinds of prop that names stand for, by name.
    pub fn props(&self) -> impl Iterator<Item = &Prop> {
        let props = &self.store.props;
        props.all().into_iter().filter(|model| props.is_current(model)).map(|model| &model.prop)
    }

    /// The definition of a piece, if it is a prop.
    pub fn prop_of(&self, piece: &Piece) -> Option<&Prop> {
        self.store.props.get(piece.site.prop()?.key).map(|model| &model.prop)
    }

    /// A piece's mesh and colliders.
    pub fn geometry(&self, id: PieceId) -> Option<Geometry> {
        let view = self.store.home(id.0);
        let Record { body, piece, .. } = view.built.record(id)?;
        let openings = if body.recipe.cuts.is_empty() { Default::default() } else { view.openings_in(id, piece) };
        Some(Geometry::new(body.clone(), piece, view.grid(), *view.placement, &openings))
    }

    /// The geometry that a piece would have if it stood alone, for drawing a ghost. It need not be placeable.
    pub fn preview(&self, piece: &Piece) -> Result<Geometry> {
        self.preview_with(piece, &self.store.figures)
    }

    /// As [`preview`](Self::preview), for a slab or a free roof. The piece gives its plot and its facing.
    pub fn preview_figure(&self, piece: &Piece, figure: &Figure) -> Result<Geometry> {
        let mut figures = self.store.figures.clone();
        figures.define(figure)?;
        self.preview_with(&Piece { site: figure.site(), ..*piece }, &figures)
    }

    fn preview_with(&self, piece: &Piece, figures: &Figures) -> Result<Geometry> {
        let view = self.store.view(piece.plot)?;
        let kit = &Kit { figures, ..view.kit() };
        let checked = piece.checked(self.settings(), kit)?;
        kit.check_known(&piece.site)?;
        let body = Body::alone(Recipe::new(&checked, kit, Joints::NONE, Vec::new()), kit);
        Ok(Geometry::new(body, piece, kit, *view.placement, &[]))
    }

    /// The body that a piece would get here, with its joints and the openings that reach its slot; and where
    /// that would lie in the world.
    pub(crate) fn body_if_placed(&self, piece: &Piece, figure: Option<&Figure>) -> Option<(Arc<Body>, Axes)> {
        let id = PieceId(self.next_id());
        let mut run = Run::new(Draft::new(&self.store, None));
        run.draft.enter(piece.plot).ok()?;
        figure.map(|figure| run.define(figure)).transpose().ok()?;
        run.admit(id, *piece).ok()?;
        holes::check_piece(&run.draft, id).ok()?;
        let draft = &run.draft;
        let body = Body::alone(rules::recipe(draft, id, draft.piece(id)?), draft.grid());
        Some((body, draft.placement().then(piece.site.axes(draft.grid()))))
    }

    /// An opening, if it exists.
    pub fn opening(&self, id: OpeningId) -> Option<&PlacedOpening> {
        self.store.home(id.0).built.openings().get(id.0).map(|indexed| &indexed.opening)
    }

    /// Every opening, by id.
    pub fn openings(&self) -> impl ExactSizeIterator<Item = (OpeningId, &PlacedOpening)> {
        self.store.openings().map(|(id, indexed)| (id, &indexed.opening))
    }

    /// How many openings there are.
    pub fn opening_count(&self) -> usize {
        self.store.opening_count()
    }

    /// Where an opening's origin is, in the middle of the slab, with local x along u and y along v.
    pub fn opening_pose(&self, id: OpeningId) -> Option<Pose> {
        let view = self.store.home(id.0);
        let (piece_id, piece) = holes::piece_under(&view, id)?;
        Some(view.placement.then(projection::opening_axes(view.opening(id)?, piece_id, piece, &view.kit())).pose())
    }

    /// The openings that cut a piece, oldest first.
    pub fn openings_in(&self, id: PieceId) -> Vec<OpeningId> {
        self.piece(id).map(|piece| self.store.home(id.0).openings_in(id, piece).to_vec()).unwrap_or_default()
    }

    /// The pieces that an opening cuts.
    pub fn pieces_cut_by(&self, id: OpeningId) -> Vec<PieceId> {
        let view = self.store.home(id.0);
        view.indexed_opening(id).into_iter().flat_map(|indexed| view.pieces_cut_by(indexed)).map(|(id, _)| id).collect()
    }

    /// The pieces that a pasted opening reaches, and would cut if it had been cut there.
    pub(crate) fn pieces_spared_by(&self, id: OpeningId) -> Vec<PieceId> {
        let Some(opening) = self.opening(id).filter(|opening| !opening.spared.ids().is_empty()) else {
            return Vec::new();
        };
        let view = self.store.home(id.0);
        let reached = opening.slots(view.grid()).into_iter().filter_map(|slot| view.piece_in(slot));
        reached.map(|(id, _)| id).filter(|&id| opening.spared.contains(id)).collect()
    }

    /// Which facet of its ramp or roof an opening lies in; 0 in any other piece.
    pub(crate) fn facet_of(&self, opening: &PlacedOpening) -> usize {
        let Anchor::Piece(host) = opening.anchor else { return 0 };
        let view = self.store.home(host.0);
        view.piece(host)
            .map_or(0, |piece| projection::seat_at(opening.at, opening.tied_facet, piece, &view.kit()).facet)
    }

    /// The newest of a piece's openings whose shape holds a world point, projected onto the piece.
    pub fn opening_at(&self, id: PieceId, point: impl Into<Vec3>) -> Option<OpeningId> {
        let view = self.store.home(id.0);
        let Record { body, piece, .. } = view.built.record(id)?;
        let (at, tied_facet) = self.projected(id, point.into())?;
        let seat = projection::seat_at(at, tied_facet, piece, &view.kit());
        let holds = |hole: &Hole| {
            let from_origin = [0, 1].map(|axis| f64::from(seat.at[axis]) - f64::from(hole.seat.at[axis]));
            hole.seat.facet == seat.facet && loops::contains(hole.outline.rings(), from_origin)
        };
        let newest = body.holes().filter(holds).filter_map(|hole| hole.cut).max()?;
        view.openings_in(id, piece).get(usize::from(newest)).copied()
    }

    /// The origin and the tied facet of a shape that is cut in a piece at a world point.
    fn projected(&self, id: PieceId, point: Vec3) -> Option<([i32; 2], u16)> {
        let view = self.store.home(id.0);
        let local = view.placement.local(point.checked("the point").ok()?);
        let (at, tied_facet) = projection::project(
            Anchor::Piece(id),
            view.piece(id).filter(|piece| piece.site.prop().is_none())?,
            &view.kit(),
            local,
        );
        Some((at.map(fixed), tied_facet))
    }

    /// Where a shape cut at a world point would have its origin, with local x along u and y along v.
    pub fn surface(&self, id: PieceId, point: impl Into<Vec3>) -> Option<Pose> {
        let view = self.store.home(id.0);
        let (at, tied_facet) = self.projected(id, point.into())?;
        Some(view.placement.then(projection::shape_axes(at, tied_facet, view.piece(id)?, &view.kit())).pose())
    }

    /// The tile of a wall, floor or roof that a world point lies over. A roof's tiles stand for its corners.
    pub fn tile_at(&self, id: PieceId, point: impl Into<Vec3>) -> Option<u8> {
        let (axes, tile, side) = self.tiling(id)?;
        let local = axes.local(point.into());
        let column_and_row = [floor(local.x / tile[0]), floor(local.y / tile[1])];
        (local.is_finite() && column_and_row.iter().all(|c| (0..side.into()).contains(c)))
            .then(|| Tiles::number(column_and_row, side))
    }

    /// The corners of a tile in the world, in the middle of the slab, or for a roof on the bottom of its cell.
    pub fn tile_corners(&self, id: PieceId, tile: u8) -> Option<[Vec3; 4]> {
        let (axes, size, side) = self.tiling(id).filter(|&(.., side)| (1..=side * side).contains(&tile))?;
        let [u, v] = Tiles::column_and_row(tile, side).map(f64::from);
        let corner = |[du, dv]: [f64; 2]| axes.point(Vec3::new((u + du) * size[0], (v + dv) * size[1], 0.0));
        Some([[0.0, 0.0], [1.0, 0.0], [1.0, 1.0], [0.0, 1.0]].map(corner))
    }

    /// The axes of a piece's tiles, the size of one, and how many there are along each side.
    fn tiling(&self, id: PieceId) -> Option<(Axes, [f64; 2], u8)> {
        let piece = self.piece(id)?;
        let view = self.store.home(id.0);
        let kit = &view.kit();
        let (form, side) = match piece.site.kind() {
            Kind::Ramp | Kind::Slab | Kind::FreeRoof | Kind::Stairs | Kind::Prop => return None,
            Kind::Floor | Kind::Roof => (Form::Floor, 2),
            Kind::Wall | Kind::FreeWall => (Form::of(&piece.site, kit), 3),
        };
        let size = form.rect(kit)?.hi.map(|steps| metres(steps) / f64::from(side));
        Some((view.placement.then(projection::anchor_axes(Anchor::Piece(id), 0, piece, kit)), size, side))
    }

    /// An item of scenery, if it exists.
    pub fn scenery(&self, id: SceneryId) -> Option<&Scenery> {
        self.store.scenery.get(id)
    }

    /// The first item of scenery that has a [key](Scenery::with_key).
    pub fn keyed_scenery(&self, key: &str) -> Option<(SceneryId, &Scenery)> {
        self.all_scenery().find(|(_, scenery)| scenery.key() == Some(key))
    }

    /// All scenery, by id.
    pub fn all_scenery(&self) -> impl ExactSizeIterator<Item = (SceneryId, &Scenery)> {
        self.store.scenery.items().iter().map(|(id, scenery)| (SceneryId(id), scenery))
    }
}
