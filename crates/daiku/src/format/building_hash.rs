//! A hash of what is built, whatever the history.

use super::choices::site;
use super::rows::Writer;
use crate::grid::Side;
use crate::id::OpeningId;
use crate::opening::{Anchor, PlacedOpening};
use crate::piece::{Edit, FreeWall, Piece, Site, Tiles};
use crate::plot::Plot;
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

fn hash(write: impl FnOnce(&mut Writer)) -> u128 {
    let mut writer = Writer::default();
    write(&mut writer);
    xxhash_rust::xxh3::xxh3_128(&writer.0)
}

fn write_site(writer: &mut Writer, site: Site) {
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
        Site::FreeWall(FreeWall { from, to, height, half }) => writer.put(&(site::FREE_WALL, from, to, height, half)),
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
                let canonical_wall =
                    wall.canonical(world.store.view(piece.plot).map_or(world.grid(), |view| &view.built.grid));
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
        write_site(writer, site);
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
    let facet = (opening.tied_facet != 0).then(|| world.facet_of(opening))?;
    (facet != world.facet_of(&PlacedOpening { tied_facet: 0, ..opening.clone() })).then_some(facet)
}

fn opening_hash(id: OpeningId, opening: &PlacedOpening, world: &World) -> u128 {
    let mut outline = opening.outline.clone();
    let mut at = opening.at;
    let host_hash = match opening.anchor {
        Anchor::Plane { axis, index, .. } => hash(|writer| writer.put(&(axis, index))),
        Anchor::Piece(id) => {
            let host = world.piece(id).map(|piece| Canonical::of(piece, world));
            if let Some(Canonical { reversed_length: Some(length), .. }) = host {
                outline = outline.mapped([[-1, 0], [0, 1]]);
                at[0] = length - at[0];
            }
            hash(|writer| {
                writer.put(&host.is_some());
                if let Some(host) = host {
                    write_site(writer, host.site);
                }
            })
        }
    };
    // The points where they land, so that it does not matter where the shape had its origin.
    let rings: Vec<Vec<_>> = outline.at(at).map(|ring| ring.iter().map(|p| [p.x, p.y]).collect()).collect();
    hash(|writer| {
        writer.put(&(OPENING, host_hash, rings));
        writer.choice(opening.fill);
        write_plot(writer, opening.plot().and_then(|id| world.plot(id)));
        if let Some(facet) = unusual_facet(opening, world) {
            writer.put(&(FACET, facet));
        }
        for piece in world.pieces_spared_by(id).into_iter().filter_map(|id| world.piece(id)) {
            writer.put(&SPARED);
            write_site(writer, Canonical::of(piece, world).site);
        }
    })
}

impl World {
    /// A hash that is equal for equal buildings, whatever the order, ids and history that led to them.
    ///
    /// It covers the grids' sizes and poses, and the sites, edits, materials and openings; not health, owners, hinges or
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
