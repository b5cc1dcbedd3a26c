//! Reads from a piece's neighbours how it should meet them.

use super::contact::level_edge;
use crate::geometry::recipe::{Form, Joints};
use crate::geometry::{bevel, butt};
use crate::grid::{Cell, Grid, Side, Slot, bits, shifted};
use crate::id::PieceId;
use crate::math::{Axes, Bounds, Vec3};
use crate::piece::{FreeWall, Piece, Site};
use crate::storage::{Record, View};

/// Free walls whose ends are this near, in metres, are mitred.
const JOIN: f64 = 0.001_05;
/// The cosine of the angle under which one wall lies along another, and is not mitred to it.
const ALONG: f64 = 0.9999;
/// Directions are kept in this many parts of a unit.
const PARTS: f64 = 1e6;

#[inline]
pub(crate) fn of(view: &impl View, id: PieceId, piece: &Piece) -> Joints {
    match (&piece.site, piece.site.slot()) {
        (Site::FreeWall(wall), _) => mitres(view, id, wall),
        (_, Some(slot)) if slot.axis().is_some() => {
            let shares = slot.vertices().map(|(vertex, bit)| butt::shares(view.mask(vertex))[bit as usize]);
            Joints::Butt(butt::in_plane(slot, shares.fold(butt::MIDDLE, |all, share| all | share)))
        }
        (site, _) => bevels(view, site.cell().unwrap_or_default(), piece),
    }
}

fn bevels(view: &impl View, cell: Cell, piece: &Piece) -> Joints {
    let ends = |piece: &Piece| bevel::ends(Form::of(&piece.site, view.grid()), piece.edit);
    let mut around = [0; 8];
    for end in bits(ends(piece).into()) {
        let side = Side::ALL[end as usize % 4];
        let top = end >= 4;
        let level = shifted(cell, 1, top.into());
        let stacked = shifted(cell, 1, if top { 1 } else { -1 });
        let (vertex, _) = level_edge(cell, side, top);
        let mask = view.mask(vertex);
        let taken = |slot: Slot| bits(mask).any(|bit| Slot::at_vertex(vertex, bit) == slot);
        let ends_here = |cell: Cell, side: Side, top: bool| {
            let slope = Some(Slot::inside(cell)).filter(|&slot| taken(slot)).and_then(|slot| view.piece_in(slot));
            slope.is_some_and(|(_, other)| ends(other) >> bevel::edge(side, top) & 1 == 1)
        };
        let found = [
            (bevel::INNER_FLOOR, taken(Slot::face(level, 1))),
            (bevel::OUTER_FLOOR, taken(Slot::face(side.next_cell(level), 1))),
            (bevel::INNER_WALL, taken(Slot::wall(cell, side))),
            (bevel::OUTER_WALL, taken(Slot::wall(stacked, side))),
            (bevel::SLOPE_BESIDE, ends_here(side.next_cell(cell), side.opposite(), top)),
            (bevel::SLOPE_STACKED, ends_here(stacked, side, !top)),
            (bevel::SLOPE_ONWARD, ends_here(side.next_cell(stacked), side.opposite(), !top)),
        ];
        around[end as usize] = found.into_iter().filter(|found| found.1).fold(0, |all, found| all | found.0);
    }
    Joints::Bevel(around)
}

/// A box round one end of a free wall, which any wall that is mitred to it there meets.
pub(crate) fn upright_at(wall: &FreeWall, end: Vec3) -> Bounds {
    Bounds::of([end, end + Vec3::Y * wall.height()]).grown(JOIN)
}

/// One end of a free wall.
struct End<'w> {
    wall: &'w FreeWall,
    axes: Axes,
    at: Vec3,
    /// 1 if the wall runs from here toward its +x, and else −1.
    inward: f64,
}

impl<'w> End<'w> {
    fn both(wall: &'w FreeWall, grid: &Grid) -> [Self; 2] {
        let axes = Site::FreeWall(*wall).axes(grid);
        [(wall.start(), 1.0), (wall.end(), -1.0)].map(|(at, inward)| Self { wall, axes, at, inward })
    }

    /// The directions, in this wall's space, in which another leaves this end.
    fn directions_of(&self, other: &FreeWall) -> impl Iterator<Item = Vec3> {
        let own = self.wall;
        let is_alongside = other.from[1] < own.from[1] + own.height && own.from[1] < other.from[1] + other.height;
        let runs = [(other.start(), other.end()), (other.end(), other.start())].into_iter();
        runs.filter(move |(near, _)| is_alongside && (*near - self.at).flat().length() <= JOIN)
            .filter_map(|(near, far)| self.axes.local_vector(far - near).normalized())
            .filter(|direction| direction.x * self.inward < ALONG)
    }

    /// A pseudo-angle: a number that grows with the angle from this wall round to a direction.
    fn angle_to(&self, direction: Vec3) -> f64 {
        if direction.z >= 0.0 { -direction.x * self.inward } else { 2.0 + direction.x * self.inward }
    }
}

fn in_parts(direction: Vec3) -> [i32; 2] {
    [direction.x, direction.z].map(|c| (c * PARTS) as i32)
}

fn mitres(view: &impl View, id: PieceId, wall: &FreeWall) -> Joints {
    let hands = End::both(wall, view.grid()).map(|end| {
        let upright = upright_at(wall, end.at);
        let mut directions = Vec::new();
        for (other, piece) in view.free_pieces_where(&|bounds| bounds.meets(&upright)) {
            if let Site::FreeWall(wall) = &piece.site
                && other != id
            {
                directions.extend(end.directions_of(wall));
            }
        }
        let by_angle = |a: &&Vec3, b: &&Vec3| end.angle_to(**a).total_cmp(&end.angle_to(**b));
        [directions.iter().min_by(by_angle), directions.iter().max_by(by_angle)]
            .map(|hand| hand.map_or([0; 2], |&d| in_parts(d)))
    });
    if hands == [[[0; 2]; 2]; 2] { Joints::NONE } else { Joints::Mitre(Box::new(hands)) }
}

/// Whether a piece's mitres may change as a free wall arrives or leaves. They go by the nearest wall on either hand, so
/// one that lies between those changes nothing, however many share the end.
pub(crate) fn mitres_may_change(record: &Record, other: &FreeWall, is_arriving: bool, grid: &Grid) -> bool {
    let Site::FreeWall(wall) = &record.piece.site else { return false };
    let hands = if let Joints::Mitre(hands) = &record.body.recipe.stock.joints { **hands } else { [[[0; 2]; 2]; 2] };
    End::both(wall, grid).iter().zip(hands).any(|(end, hands)| {
        let [first, last] = hands.map(|[x, z]| end.angle_to(Vec3::new(x.into(), 0.0, z.into()) / PARTS));
        end.directions_of(other).any(|direction| {
            let is_between = (first + 2.0 / PARTS..last - 2.0 / PARTS).contains(&end.angle_to(direction));
            !(is_between || (is_arriving && hands.contains(&in_parts(direction))))
        })
    })
}
