//! Reads from a piece's neighbours how it should meet them.

use super::contact::level_edge;
use super::draft::Draft;
use crate::geometry::recipe::{Form, Joints, Recipe};
use crate::geometry::{bevel, butt};
use crate::grid::{Cell, Side, Slot, bits, shifted};
use crate::id::PieceId;
use crate::math::{Bounds, Vec3};
use crate::piece::{FreeWall, Piece, Site};

/// Free walls whose ends are this near, in metres, are mitred.
const JOIN: f64 = 0.001_05;

impl Draft<'_> {
    #[inline]
    pub fn recipe(&self, id: PieceId, piece: &Piece) -> Recipe {
        Recipe::new(piece, self.grid, self.joints(id, piece), self.cuts_in(id, piece))
    }

    #[inline]
    pub fn joints(&self, id: PieceId, piece: &Piece) -> Joints {
        match (piece.site, piece.site.slot()) {
            (Site::FreeWall(wall), _) => self.mitres(id, &piece.site, wall),
            (_, Some(slot)) if slot.axis().is_some() => {
                let shares = slot.vertices().map(|(vertex, bit)| butt::shares(self.mask(vertex))[bit as usize]);
                Joints::Butt(butt::in_plane(slot, shares.fold(butt::MIDDLE, |all, share| all | share)))
            }
            (site, _) => self.bevels(site.cell().unwrap_or_default(), piece),
        }
    }

    fn ends(&self, piece: &Piece) -> u8 {
        bevel::ends(Form::of(&piece.site, self.grid), piece.edit)
    }

    fn bevels(&self, cell: Cell, piece: &Piece) -> Joints {
        let mut around = [0; 8];
        for end in bits(self.ends(piece).into()) {
            let (side, top) = (Side::ALL[end as usize % 4], end >= 4);
            let (level, stacked) = (shifted(cell, 1, top.into()), shifted(cell, 1, if top { 1 } else { -1 }));
            let (vertex, _) = level_edge(cell, side, top);
            let mask = self.mask(vertex);
            let taken = |slot: Slot| bits(mask).any(|bit| Slot::at_vertex(vertex, bit) == slot);
            let ends_here = |cell: Cell, side: Side, top: bool| {
                let slope = Some(Slot::inside(cell)).filter(|&slot| taken(slot)).and_then(|slot| self.piece_in(slot));
                slope.is_some_and(|(_, other)| self.ends(other) >> bevel::edge(side, top) & 1 == 1)
            };
            let found = [
                (bevel::INNER_FLOOR, taken(Slot::face(level, 1))),
                (bevel::OUTER_FLOOR, taken(Slot::face(side.step(level), 1))),
                (bevel::INNER_WALL, taken(Slot::wall(cell, side))),
                (bevel::OUTER_WALL, taken(Slot::wall(stacked, side))),
                (bevel::SLOPE_BESIDE, ends_here(side.step(cell), side.opposite(), top)),
                (bevel::SLOPE_STACKED, ends_here(stacked, side, !top)),
                (bevel::SLOPE_ONWARD, ends_here(side.step(stacked), side.opposite(), !top)),
            ];
            around[end as usize] = found.into_iter().filter(|found| found.1).fold(0, |all, found| all | found.0);
        }
        Joints::Bevel(around)
    }

    fn mitres(&self, id: PieceId, site: &Site, wall: FreeWall) -> Joints {
        let axes = site.axes(self.grid);
        let at_end = |(end, inward): (Vec3, f64)| {
            let near = self.free_walls_near(Bounds::of([end, end + Vec3::Y * wall.height()]).grown(JOIN));
            let others = near.iter().filter(|&&other| other != id).filter_map(|&other| match self.piece(other)?.site {
                Site::FreeWall(other) => Some(other),
                _ => None,
            });
            let alongside = |other: &FreeWall| {
                other.from[1] < wall.from[1] + wall.height && wall.from[1] < other.from[1] + other.height
            };
            let leaving =
                others.filter(alongside).flat_map(|other| [(other.start(), other.end()), (other.end(), other.start())]);
            let met = leaving.filter(|(near, _)| (*near - end).flat().length() <= JOIN);
            let directions = met.filter_map(|(near, far)| axes.local_vector(far - near).normalized());
            // A number that grows with the angle from this wall round to the other.
            let round = |d: &Vec3| if d.z >= 0.0 { -d.x * inward } else { 2.0 + d.x * inward };
            let mut directions: Vec<_> = directions.filter(|d| d.x * inward < 0.9999).collect();
            directions.sort_by(|a, b| round(a).total_cmp(&round(b)));
            [directions.first(), directions.last()].map(|d| d.map_or([0; 2], |d| [d.x, d.z].map(|c| (c * 1e6) as i32)))
        };
        let ends = [(wall.start(), 1.0), (wall.end(), -1.0)].map(at_end);
        if ends == [[[0; 2]; 2]; 2] { Joints::NONE } else { Joints::Mitre(Box::new(ends)) }
    }
}
