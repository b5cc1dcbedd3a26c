//! Shares out what level slabs overlap, with each other and with floors on the grid.
//!
//! Two would flicker where their tops or their undersides lie in one plane. There a slab yields, wherever the other is
//! solid, to a floor, to a thicker slab, or to an equal one that is smaller or else older. So an inlay shows. It never
//! yields to one that would not fill all of its thickness.

use std::cell::Cell;
use std::cmp::Reverse;

use crate::geometry::figures::Kit;
use crate::geometry::recipe::{Portion, Recipe};
use crate::geometry::{nominal, stake};
use crate::grid::fixed;
use crate::id::PieceId;
use crate::math::Bounds;
use crate::piece::{Piece, Site};
use crate::shape::loops::{self, Loop, Point};
use crate::shape::{Outline, region};
use crate::storage::View;

/// A slab that would have to yield to more than this many slabs is crowded, and overlaps them.
const MOST_SLABS: usize = 64;
/// The same, for floors on the grid.
const MOST_FLOORS: usize = 4096;
/// Boxes that overlap by less than this, in metres, only touch.
const TOUCHING: f64 = 0.000_15;

/// Where a level slab or a floor is.
pub(crate) struct Level {
    /// Its underside and its top, in fixed point.
    depth: [i32; 2],
    /// The x and z of its origin, in fixed point.
    origin: [i32; 2],
    pub bounds: Bounds,
    rank: (bool, i32, Reverse<i64>, Reverse<PieceId>),
}

impl Level {
    pub fn of(id: PieceId, site: &Site, kit: &Kit) -> Option<Self> {
        let origin = site.axes(kit).origin;
        let (half, area, bounds) = match site {
            Site::Floor { .. } => (kit.half_steps, 0, nominal::bounds(site, kit).grown(kit.half)),
            Site::Slab(slab) => {
                let model = kit.figures.get(slab.name)?;
                let area = model.level_face()?.outline.iter().flatten().map(|ring| loops::double_area(ring)).sum();
                (model.half(kit), area, model.bounds.placed(&site.axes(kit)).grown(TOUCHING / 4.0))
            }
            _ => return None,
        };
        let [x, y, z] = origin.to_array().map(fixed);
        let rank = (site.cell().is_some(), half, Reverse(area), Reverse(id));
        Some(Self { depth: [y - half, y + half], origin: [x, z], bounds, rank })
    }

    pub fn yields_to(&self, other: &Self) -> bool {
        let ([low, high], [others_low, others_high]) = (self.depth, other.depth);
        let overlaps = |axis: usize| {
            self.bounds.lo[axis].max(other.bounds.lo[axis]) + TOUCHING < self.bounds.hi[axis].min(other.bounds.hi[axis])
        };
        let shares_a_face = (low == others_low && high <= others_high) || (high == others_high && low >= others_low);
        other.rank > self.rank && shares_a_face && overlaps(0) && overlaps(2)
    }
}

/// What a slab leaves to others, if anything.
pub(super) fn portion<'a>(
    view: &impl View,
    id: PieceId,
    piece: &Piece,
    recipe_of: impl Fn(PieceId) -> Option<&'a Recipe>,
) -> Option<Portion> {
    let kit = &view.kit();
    let own = Level::of(id, &piece.site, kit)?;
    let mut rivals: Vec<(PieceId, [i32; 2])> = Vec::new();
    let mut slabs = 0;
    let is_crowded = Cell::new(false);
    view.each_piece_where(&|bounds| !is_crowded.get() && bounds.meets(&own.bounds), &mut |other, piece| {
        let Some(rival) = Level::of(other, &piece.site, kit).filter(|rival| own.yields_to(rival)) else { return };
        if let Err(position) = rivals.binary_search_by_key(&other, |&(id, _)| id) {
            rivals.insert(position, (other, rival.origin));
            slabs += usize::from(piece.site.cell().is_none());
            is_crowded.set(slabs > MOST_SLABS || rivals.len() - slabs > MOST_FLOORS);
        }
    });
    if is_crowded.get() {
        view.charge(|| MOST_SLABS);
        return Some(Portion { is_crowded: true, ..Portion::default() });
    }

    let outline = &kit.figures.get(piece.site.figure()?.name)?.level_face()?.outline;
    let mut taken: Vec<Loop> = Vec::new();
    for (other, origin) in rivals {
        let [x, z] = [0, 1].map(|axis| origin[axis] - own.origin[axis]);
        let filled = stake::filled_outline(recipe_of(other)?, kit);
        let moved: Vec<Loop> =
            filled.iter().flatten().map(|ring| ring.iter().map(|p| Point::new(p.x + x, p.y + z)).collect()).collect();
        view.charge(|| moved.iter().chain(outline.iter().flatten()).map(Vec::len).sum());
        if region::has_substance(&region::intersection(&moved, outline.iter().flatten())) {
            taken.extend(moved);
        }
    }
    (!taken.is_empty())
        .then(|| Portion { ceded: Some(Outline::new(region::union(&taken).concat())), ..Portion::default() })
}
