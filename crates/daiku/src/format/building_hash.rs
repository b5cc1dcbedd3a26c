//! A hash of what is built, whatever the history.

use serde::Serialize;

use super::rows::Writer;
use crate::geometry::recipe::Cut;
use crate::grid::Side;
use crate::opening::Anchor;
use crate::piece::{Edit, FreeWall, Piece, Site, Tiles};
use crate::world::World;

fn hash(value: &impl Serialize) -> u128 {
    let mut writer = Writer::default();
    writer.put(value);
    xxhash_rust::xxh3::xxh3_128(&writer.0)
}

/// A piece's site and edit in one spelling, and a free wall's length if that turned it end for end.
fn spelling(piece: &Piece, world: &World) -> (Site, Edit, Option<i32>) {
    match (piece.site, piece.site.slot()) {
        (Site::Wall { side, .. }, Some(slot)) => {
            (Site::Wall { cell: slot.cell, side: Side::along(side.axis(), false) }, piece.edit, None)
        }
        (Site::FreeWall(wall), _) => {
            let (from, to, half) = (wall.from.min(wall.to), wall.from.max(wall.to), wall.half_steps(world.grid()));
            let turned = (from != wall.from).then(|| wall.size()[0]);
            let mirrored =
                |tile| Tiles::number([2 - Tiles::column_and_row(tile, 3)[0], Tiles::column_and_row(tile, 3)[1]], 3);
            let edit = match piece.edit {
                Edit::Tiles(tiles) if turned.is_some() => Edit::tiles(tiles.iter().map(mirrored)),
                edit => edit,
            };
            (Site::FreeWall(FreeWall { from, to, half, ..wall }), edit, turned)
        }
        (site, _) => (site, piece.edit, None),
    }
}

impl World {
    /// A hash that is equal for equal buildings, whatever the order, ids and history that led to them.
    ///
    /// It covers the grid's sizes, and the sites, edits, materials and openings; not health, owners or scenery.
    /// To compare replicas, use [`digest`](Self::digest).
    pub fn building_hash(&self) -> u128 {
        let grid = self.grid();
        let names: Vec<_> = self.settings().materials.iter().map(|material| material.name.to_lowercase()).collect();
        let pieces = self.pieces().map(|(_, piece)| {
            let (site, edit, _) = spelling(piece, self);
            hash(&(0u8, site, edit, &names[usize::from(piece.material.0)]))
        });
        let openings = self.openings().map(|(_, opening)| {
            let mut cut =
                Cut { outline: opening.outline.clone(), at: opening.at, fill: opening.fill, swing: Default::default() };
            let host = match opening.anchor {
                Anchor::Plane { axis, index, .. } => hash(&(axis, index)),
                Anchor::Piece(id) => {
                    let spelt = self.piece(id).map(|piece| spelling(piece, self));
                    if let Some((.., Some(length))) = spelt {
                        (cut.outline, cut.at[0]) = (cut.outline.mapped([[-1, 0], [0, 1]]), length - cut.at[0]);
                    }
                    hash(&spelt.map(|(site, ..)| site))
                }
            };
            // The points where they land, so that it does not matter where the shape had its origin.
            let rings: Vec<Vec<_>> =
                cut.outline.at(cut.at).map(|ring| ring.iter().map(|p| [p.x, p.y]).collect()).collect();
            hash(&(1u8, host, rings, cut.fill))
        });
        pieces.chain(openings).fold(hash(&(grid.steps, grid.half_steps)), u128::wrapping_add)
    }
}
