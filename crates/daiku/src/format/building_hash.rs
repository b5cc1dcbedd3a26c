//! A hash of what is built, whatever the history.

use std::collections::BTreeSet;

use super::choices::site;
use super::rows::Writer;
use crate::geometry::figures::Kit;
use crate::geometry::recipe::Cut;
use crate::geometry::{projection, trim};
use crate::grid::{Side, fixed};
use crate::id::{OpeningId, PieceId};
use crate::math::Axes;
use crate::opening::{Anchor, PlacedOpening};
use crate::piece::{Edit, FreeWall, Piece, Site, Tiles};
use crate::plot::Plot;
use crate::shape::Outline;
use crate::shape::loops::Point;
use crate::world::World;

// What starts the bytes of each thing, so that a piece and an opening never hash alike.
const PIECE: u8 = 0;
const OPENING: u8 = 1;
// What starts each part that only some openings have.
const FACET: u8 = 2;
const SPARED: u8 = 3;
// What starts a plot, and each part that only some pieces have.
const PLOT: u8 = 4;
const FOOTING: u8 = 5;
const PROFILE: u8 = 6;

fn hash(write: impl FnOnce(&mut Writer)) -> u128 {
    let mut writer = Writer::default();
    write(&mut writer);
    xxhash_rust::xxh3::xxh3_128(&writer.0)
}

fn write_site(writer: &mut Writer, site: Site, kit: &Kit) {
    match site {
        Site::Wall { cell, side } => {
            writer.put(&(site::WALL, cell));
            writer.choice(side);
        }
        Site::Floor { cell } => writer.put(&(site::FLOOR, cell)),
        Site::Ramp { cell, side } => {
            writer.put(&(site::RAMP, cell));
            writer.choice(side);
        }
        Site::Roof { cell } => writer.put(&(site::ROOF, cell)),
        Site::FreeWall(wall @ FreeWall { from, to, height, half, bulge, rise }) => {
            writer.put(&(site::FREE_WALL, from, to, height, half));
            if !wall.is_rectangle() {
                writer.put(&(PROFILE, bulge, rise));
            }
        }
        Site::Stairs(stairs) => writer.put(&(site::STAIRS, stairs.from, stairs.to, stairs.half, stairs.step_count())),
        Site::Prop(place) => {
            // Its axes are rounded far more than its quaternion is, which turning it may leave a last bit off.
            let Axes { u, v, .. } = place.axes();
            writer.put(&(site::PROP, place.origin, [u, v].map(|axis| axis.to_array().map(fixed)), place.is_mirrored));
            kit.prop(&site).into_iter().for_each(|prop| writer.prop(prop));
        }
        Site::Slab(place) | Site::FreeRoof(place) => {
            let Some(model) = kit.figures.get(place.name) else { return };
            let figure = model.figure.at(place.origin);
            let mut holes: Vec<_> = figure.holes.iter().map(|hole| edges_of(hole, &[])).collect();
            holes.sort_unstable();
            let roofing = figure.roofing.as_ref().map(|roofing| (roofing.pitch, roofing.eaves));
            writer.put(&(site::FIGURE, edges_of(&figure.points, figure.gables()), holes, model.half(kit), roofing));
        }
    }
}

/// The edges of a loop, each with whether it is a gable, in a form that does not depend on its start or its direction.
fn edges_of(ring: &[[i32; 3]], gables: &[u32]) -> Vec<([i32; 3], [i32; 3], bool)> {
    let edge = |index: usize| {
        let (a, b) = (ring[index], ring[(index + 1) % ring.len()]);
        (a.min(b), a.max(b), gables.contains(&(index as u32)))
    };
    let mut edges: Vec<_> = (0..ring.len()).map(edge).collect();
    edges.sort_unstable();
    edges
}

fn kit_of<'w>(piece: &Piece, world: &'w World) -> Kit<'w> {
    Kit {
        grid: world.store.view(piece.plot).map_or(world.grid(), |view| &view.built.grid),
        figures: &world.store.figures,
        props: &world.store.props,
    }
}

fn write_plot(writer: &mut Writer, plot: Option<&Plot>) {
    if let Some(plot) = plot {
        writer.put(&(PLOT, plot.pose.position, plot.pose.rotation, plot.grid().key(), plot.vehicle));
    }
}

/// A piece's site and edit in their canonical form: a wall can be named from either side, or from either end.
struct Canonical {
    site: Site,
    edit: Edit,
    /// A free wall's length, if this form turns it end for end.
    reversed_length: Option<i32>,
}

impl Canonical {
    fn of(piece: &Piece, world: &World) -> Self {
        let mut canonical = Self { site: piece.site, edit: piece.edit, reversed_length: None };
        match (piece.site, piece.site.slot()) {
            (Site::Wall { side, .. }, Some(slot)) => {
                canonical.site = Site::Wall { cell: slot.cell, side: Side::along(side.axis(), false) };
            }
            (Site::FreeWall(wall), _) => {
                let canonical_wall = wall.canonical(&kit_of(piece, world));
                canonical.site = Site::FreeWall(canonical_wall);
                if canonical_wall.from != wall.from {
                    canonical.reversed_length = Some(wall.size()[0]);
                    if let Edit::Tiles(tiles) = piece.edit {
                        canonical.edit = Edit::tiles(tiles.iter().map(mirrored_wall_tile));
                    }
                }
            }
            _ => {}
        }
        canonical
    }
}

fn mirrored_wall_tile(tile: u8) -> u8 {
    let [column, row] = Tiles::column_and_row(tile, 3);
    Tiles::number([2 - column, row], 3)
}

fn piece_hash(piece: &Piece, material: &str, world: &World) -> u128 {
    let Canonical { site, edit, .. } = Canonical::of(piece, world);
    hash(|writer| {
        writer.put(&PIECE);
        write_site(writer, site, &kit_of(piece, world));
        writer.edit(edit);
        writer.put(&material);
        if piece.footing != 0 {
            writer.put(&(FOOTING, piece.footing));
        }
        write_plot(writer, piece.plot().and_then(|id| world.plot(id)));
    })
}

/// The facet that an opening lies in, if that is not the one where a cut at its origin would.
fn unusual_facet(opening: &PlacedOpening, world: &World) -> Option<u8> {
    let is_on_grid = opening.own_pieces().filter_map(|id| world.piece(id)).any(|piece| piece.site.cell().is_some());
    let facet = (opening.tied_facet != 0 && is_on_grid).then(|| world.facet_of(opening))?;
    (facet != world.facet_of(&PlacedOpening { tied_facet: 0, ..opening.clone() })).then_some(facet as u8)
}

/// The points where an outline lands, so that it does not matter where the shape had its origin.
fn landed(outline: &Outline, at: [i32; 2]) -> Vec<Vec<[i32; 2]>> {
    outline.at(at).map(|ring| ring.iter().map(|p| [p.x, p.y]).collect()).collect()
}

/// A hash of a piece, and where an opening of its own lands in it.
fn in_piece(opening: &PlacedOpening, id: PieceId, piece: &Piece, world: &World) -> (u128, Vec<Vec<[i32; 2]>>) {
    let kit = &kit_of(piece, world);
    let Canonical { site, reversed_length, .. } = Canonical::of(piece, world);
    let Cut { outline, at, .. } = projection::cut_in(opening, id, piece, kit);
    let host_hash = hash(|writer| {
        writer.put(&true);
        write_site(writer, site, kit);
        if site.figure().is_some() {
            // Its u and v depend on where its outline starts.
            let axes = projection::opening_axes(opening, id, piece, kit);
            let in_plot = |&point: &Point| axes.point(trim::lift(point, 0.0)).to_array().map(fixed);
            writer.put(&outline.rings().iter().flatten().map(in_plot).collect::<BTreeSet<_>>());
        }
    });
    let rings = match reversed_length {
        _ if site.figure().is_some() => Vec::new(),
        Some(length) => landed(&outline.mapped([[-1, 0], [0, 1]]), [length - at[0], at[1]]),
        None => landed(&outline, at),
    };
    (host_hash, rings)
}

fn opening_hash(id: OpeningId, opening: &PlacedOpening, world: &World) -> u128 {
    let mut hosts: Vec<_> =
        opening.own_pieces().filter_map(|id| Some(in_piece(opening, id, world.piece(id)?, world))).collect();
    hosts.sort_unstable();
    if let Anchor::Plane { axis, index, .. } = opening.anchor {
        hosts.push((hash(|writer| writer.put(&(axis, index))), landed(&opening.outline, opening.at)));
    }
    hash(|writer| {
        writer.put(&OPENING);
        hosts.iter().for_each(|host| writer.put(host));
        writer.choice(opening.fill);
        write_plot(writer, opening.plot().and_then(|id| world.plot(id)));
        if let Some(facet) = unusual_facet(opening, world) {
            writer.put(&(FACET, facet));
        }
        for piece in world.pieces_spared_by(id).into_iter().filter_map(|id| world.piece(id)) {
            writer.put(&SPARED);
            write_site(writer, Canonical::of(piece, world).site, &kit_of(piece, world));
        }
    })
}

impl World {
    /// A hash that is equal for equal buildings, whatever the order, ids and history that led to them.
    ///
    /// It covers the grids' sizes and poses, and the sites, edits, materials and openings; not health, owners, paint, hinges or
    /// scenery.
    /// To compare replicas, use [`digest`](Self::digest).
    pub fn building_hash(&self) -> u128 {
        let grid = self.grid();
        let names: Vec<_> = self.settings().materials.iter().map(|material| material.name.to_lowercase()).collect();
        let pieces = self.pieces().map(|(_, piece)| piece_hash(piece, &names[usize::from(piece.material.0)], self));
        let openings = self.openings().map(|(id, opening)| opening_hash(id, opening, self));
        let grid_hash = hash(|writer| writer.put(&(grid.steps, grid.half_steps)));
        let plots = self.plots().map(|(_, plot)| hash(|writer| write_plot(writer, Some(plot))));
        // A sum does not depend on the order.
        pieces.chain(openings).chain(plots).fold(grid_hash, u128::wrapping_add)
    }
}
