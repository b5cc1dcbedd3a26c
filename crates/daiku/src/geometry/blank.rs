//! A piece's slabs with their joints and edits, ready for holes.

use smallvec::SmallVec;

use super::facet::{self, Facet};
use super::form::Form;
use super::free::{Bend, Sector};
use super::recipe::{Cut, Joints, Recipe, Stock, Swing};
use super::shard::Shard;
use super::{bevel, boxes, butt, tiles};
use crate::grid::{Grid, fixed, metres};
use crate::math::Plane;
use crate::opening::Fill;
use crate::piece::Edit;
use crate::shape::Outline;
use crate::shape::loops::{self, Loop, Rect};
use crate::shape::region::{self, Region};

/// No frame reaches further than this from its hole, in metres.
pub(super) const FRAME_REACH: f64 = 0.2;
/// A point this near the outline, in steps, is on the rim. It is less than a lining's tolerance, so that a lining that
/// ends at the rim keeps its name to the last.
const ON_RIM: f64 = 1.5;
/// While the holes that reach out of a piece have up to this many points, they are used whole, and nothing is rounded.
const POINTS_USED_WHOLE: usize = 256;

/// All the slabs of a piece, before holes. Pieces of equal [`Stock`] share them.
#[derive(Debug)]
pub(crate) struct Blanks {
    pub form: Form,
    pub facets: facet::Facets,
    /// One for each facet.
    pub per_facet: Vec<Blank>,
    /// Half the thickness, in metres.
    pub half: f64,
    /// The windows and the door of a tile edit.
    tile_holes: Vec<(Outline, Fill)>,
    /// What a tile edit takes off the outline.
    trims: Vec<Loop>,
    /// How it is bent, if it is a curved wall. Its one facet is then that wall unrolled.
    pub bend: Option<Bend>,
    /// If there are any, its slabs are these, and not its facets.
    pub sectors: Vec<Sector>,
}

#[derive(Clone, Debug)]
pub(crate) struct Blank {
    pub outline: Region,
    /// A rectangle that is all solid. A hole inside it needs no boolean.
    pub inner: Option<Rect>,
    /// What lies outside this has no bearing on the piece, whatever its joints.
    reach: Rect,
    /// Its edges, if they are all square.
    square: Option<boxes::Square>,
    /// What lies in front of any of these, in the facet's own space, is trimmed off.
    pub planes: Box<[Plane]>,
}

/// A framed hole in one slab.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Hole<'a> {
    pub outline: &'a Outline,
    pub seat: facet::Seat,
    pub fill: Fill,
    pub swing: Swing,
    /// Its index among the piece's openings, unless a tile edit made it.
    pub cut: Option<u16>,
    /// See [`Cut::jambs`].
    pub jambs: Option<[[i32; 2]; 2]>,
}

impl Hole<'_> {
    pub fn rings(&self) -> impl Iterator<Item = Loop> + '_ {
        self.outline.at(self.seat.at)
    }

    pub fn bounds(&self) -> Rect {
        self.outline.bounds().moved(self.seat.at)
    }
}

impl Blanks {
    pub fn new(stock: &Stock, grid: &Grid) -> Self {
        let bend = stock.form.bend();
        let sectors = match &stock.form {
            Form::Figure(model, half) => model.sectors(*half),
            _ => bend.as_ref().map(Bend::sectors).unwrap_or_default(),
        };
        Self { bend, sectors, ..Self::of_facets(stock, grid) }
    }

    fn of_facets(stock: &Stock, grid: &Grid) -> Self {
        let facets = facet::facets(&stock.form, stock.edit, grid);
        let half = metres(stock.form.half(grid));
        let cutters = tiles::cutters(&stock.form, stock.edit, grid);
        let blank = |index: usize| {
            let facet = &facets[index];
            let (rects, planes): (Vec<Rect>, Vec<Plane>) = match (&stock.joints, stock.form.rect(grid)) {
                (&Joints::Butt(zones), Some(rect)) if zones != butt::ALONE => {
                    (butt::rectangles(zones, rect.hi, grid.half_steps).collect(), Vec::new())
                }
                (Joints::Mitre(claim), _)
                    if !stock.form.is_curved()
                        && let Some(slab) = claim.as_slab(stock.form.half(grid)) =>
                {
                    (vec![slab.rect], slab.trims().collect())
                }
                (_, Some(rect)) => (vec![rect], Vec::new()),
                _ if let Some(region) = &facet.region => return Blank::of_region(facet, half, region),
                (joints, None) => {
                    let around = if let &Joints::Bevel(around) = joints { around } else { [0; 8] };
                    let bevels = bevel::of_slope(&facets, index, around, grid);
                    let planes = bevels.planes.iter().map(|plane| plane.seen_from(&facet.axes)).collect();
                    return Blank::new(facet, half, vec![facet.outline(&bevels.margins)], &[], planes);
                }
            };
            let rings = rects.iter().map(|rect| rect.corners().to_vec()).collect();
            Blank::new(facet, half, rings, &cutters.trims, planes)
        };
        let per_facet = (0..facets.len()).map(blank).collect();
        let windows = cutters.windows.into_iter().map(|ring| (ring, Fill::Open));
        let framed = windows.chain(cutters.door.map(|ring| (ring, Fill::Door)));
        let tile_holes = framed.map(|(ring, fill)| (Outline::new(vec![ring]), fill)).collect();
        Self {
            form: stock.form.clone(),
            facets,
            per_facet,
            half,
            tile_holes,
            trims: cutters.trims,
            bend: None,
            sectors: Vec::new(),
        }
    }

    /// The bare facets with their edit, as the rules see a piece: with no joints, not even between its own facets.
    pub fn nominal(form: Form, edit: Edit, grid: &Grid) -> Self {
        let mut blanks = Self::of_facets(&Stock { form, edit, joints: Joints::NONE }, grid);
        if blanks.form.is_slope() {
            blanks.per_facet = (0..blanks.facets.len()).map(|facet| blanks.bare(facet)).collect();
        }
        blanks
    }

    /// A facet with its edit, and no joint.
    pub fn bare(&self, facet: usize) -> Blank {
        let facet = &self.facets[facet];
        match &facet.region {
            Some(region) => Blank::of_region(facet, self.half, region),
            None => Blank::new(facet, self.half, vec![facet.outline(&[0.0; 4])], &self.trims, Vec::new()),
        }
    }

    /// The first facet, less what it leaves to others.
    pub fn without(&self, ceded: &Outline) -> Blank {
        let kept = region::difference(self.per_facet[0].outline.iter().flatten(), ceded.rings());
        let kept: Region =
            kept.into_iter().filter(|island| region::has_substance(std::slice::from_ref(island))).collect();
        Blank::of_region(&self.facets[0], self.half, &kept)
    }

    /// The first facet with its edit, and another outline than its joints give it.
    pub fn outlined(&self, outline: &Outline) -> Blank {
        Blank::new(&self.facets[0], self.half, outline.rings().to_vec(), &self.trims, Vec::new())
    }

    /// The first facet with its edit, as far as it lies in a shard.
    pub fn within(&self, shard: &Shard) -> Blank {
        self.in_rect(0, shard.rect, shard.trims().collect())
    }

    /// A facet with its edit, as far as it lies in a rectangle and behind some planes.
    pub fn in_rect(&self, facet: usize, rect: Rect, planes: Vec<Plane>) -> Blank {
        let blank = Blank::new(&self.facets[facet], self.half, vec![rect.corners().to_vec()], &self.trims, planes);
        Blank { reach: rect.grown(fixed(FRAME_REACH)), ..blank }
    }

    /// The holes in one facet.
    #[inline]
    pub fn holes_in<'a>(&'a self, facet: usize, recipe: &'a Recipe) -> SmallVec<[Hole<'a>; 4]> {
        let mut holes = SmallVec::new();
        self.holes(recipe.door, &recipe.cuts).filter(|hole| hole.seat.facet == facet).for_each(|hole| holes.push(hole));
        holes
    }

    /// Each facet's blank, with its holes.
    pub fn each_with_holes<'a>(&'a self, cuts: &'a [Cut]) -> impl Iterator<Item = (&'a Blank, Vec<Hole<'a>>)> {
        let holes = move |facet| self.holes(None, cuts).filter(|hole| hole.seat.facet == facet).collect();
        self.per_facet.iter().enumerate().map(move |(facet, blank)| (blank, holes(facet)))
    }

    /// The holes of the tile edit, then those of the openings, then what those cover of other facets.
    pub fn holes<'a>(&'a self, door: Option<Swing>, cuts: &'a [Cut]) -> impl Iterator<Item = Hole<'a>> + 'a {
        let seat = facet::Seat { facet: 0, at: [0; 2] };
        let swing = door.unwrap_or_default();
        let tiled = self.tile_holes.iter().map(move |(outline, fill)| Hole {
            outline,
            seat,
            fill: *fill,
            swing,
            cut: None,
            jambs: None,
        });
        let of_cut = |(cut, index): (&'a Cut, u16)| Hole {
            outline: &cut.outline,
            seat: facet::seat(&self.form, &self.facets, cut.at, cut.tied_facet),
            fill: cut.fill,
            swing: cut.swing,
            cut: Some(index),
            jambs: cut.jambs,
        };
        let spilt = cuts.iter().zip(0..).flat_map(move |(cut, index)| {
            let seat = |facet: u16| facet::Seat { facet: facet.into(), at: [0; 2] };
            cut.spills.iter().map(move |(facet, outline)| Hole { outline, seat: seat(*facet), ..of_cut((cut, index)) })
        });
        tiled.chain(cuts.iter().zip(0..).map(of_cut)).chain(spilt)
    }
}

impl Blank {
    fn new(facet: &Facet, half: f64, rings: Vec<Loop>, trims: &[Loop], planes: Vec<Plane>) -> Self {
        let around = Rect::around(rings.iter().flatten());
        let mut outline = if rings.len() == 1 { vec![rings] } else { region::union(&rings) };
        if !trims.is_empty() {
            outline = region::difference(outline.iter().flatten(), region::union(trims).iter().flatten());
        }
        Self::with_outline(facet, half, outline, &around.corners(), planes)
    }

    fn of_region(facet: &Facet, half: f64, region: &Region) -> Self {
        Self::with_outline(facet, half, region.clone(), &[], Vec::new())
    }

    /// Its joints reach no further than the points of `joined`, or a bevel.
    fn with_outline(facet: &Facet, half: f64, outline: Region, joined: &[loops::Point], planes: Vec<Plane>) -> Self {
        let drawn_out = facet.outline(&[facet::DRAWN_OUT * half; 4]);
        let reach = Rect::around(joined.iter().chain(&drawn_out)).grown(fixed(FRAME_REACH));
        let square = boxes::Square::new(&outline);
        let inner = square.as_ref().and_then(|s| s.rects.iter().copied().max_by_key(Rect::area));
        Self { outline, inner, reach, square, planes: planes.into() }
    }

    /// Whether a point on a side, in steps, is on the rim, and not on the lining of a hole.
    pub fn is_rim(&self, [u, v]: [f64; 2]) -> bool {
        let inside = |a: usize, c: f64, r: Rect| f64::from(r.lo[a] + 2) < c && c < f64::from(r.hi[a] - 2);
        match &self.square {
            _ if self.inner.is_some_and(|r| inside(0, u, r) && inside(1, v, r)) => false,
            Some(square) => square.is_near([u, v], ON_RIM),
            None => loops::is_near(self.outline.iter().flatten(), [u, v], ON_RIM),
        }
    }

    /// The usual case needs no boolean: each hole is a rectangle, or is convex with its box clear of all else.
    /// This gives the rectangles that are left round the holes' boxes.
    pub(super) fn boxes_round(&self, holes: &[Hole]) -> Option<boxes::Rects> {
        let boxes: boxes::Rects = holes.iter().map(Hole::bounds).collect();
        let is_alone = |i: usize| {
            self.inner.is_some_and(|inner| inner.grown(1).surrounds(&boxes[i]))
                && (0..boxes.len()).all(|j| j == i || !boxes[j].overlaps(&boxes[i]))
        };
        let is_simple = |(i, hole): (usize, &Hole)| hole.outline.is_rect() || (hole.outline.is_convex() && is_alone(i));
        Some(self.square.as_ref().filter(|_| holes.iter().enumerate().all(is_simple))?.split(&boxes))
    }

    /// The outline less the holes.
    pub fn cut(&self, holes: &[Hole]) -> Region {
        self.cut_apart(holes).unwrap_or_else(|| self.cut_by_boolean(holes))
    }

    /// Simple holes that keep clear of the edge and of each other are just more loops.
    pub(super) fn cut_apart(&self, holes: &[Hole]) -> Option<Region> {
        let boxes: boxes::Rects = holes.iter().map(Hole::bounds).collect();
        let is_apart = |(i, hole): (usize, &Hole)| {
            let grown = boxes[i].grown(1);
            self.inner.is_some_and(|inner| inner.surrounds(&boxes[i]))
                && hole.outline.is_simple()
                && boxes[..i].iter().all(|other| !other.overlaps(&grown))
        };
        match &self.outline[..] {
            _ if holes.is_empty() => Some(self.outline.clone()),
            [island] if holes.iter().enumerate().all(is_apart) => {
                // A simple hole is one loop.
                let mut rings = Vec::with_capacity(island.len() + holes.len());
                rings.extend_from_slice(island);
                for ring in holes.iter().flat_map(Hole::rings) {
                    rings.push(loops::reversed(ring));
                }
                Some(vec![rings])
            }
            _ => None,
        }
    }

    pub(super) fn cut_by_boolean(&self, holes: &[Hole]) -> Region {
        region::difference(self.outline.iter().flatten(), self.rings_in_reach(holes).iter().flatten())
    }

    /// The loops of each hole, without what lies too far away to matter. So a shape over many pieces costs each of
    /// them only its own share.
    pub fn rings_in_reach(&self, holes: &[Hole]) -> Vec<Vec<Loop>> {
        let reaches_out = |hole: &&Hole| !self.reach.surrounds(&hole.bounds());
        let points: usize = holes.iter().filter(reaches_out).map(|hole| hole.outline.point_count()).sum();
        let rings = |hole: &Hole| {
            if points > POINTS_USED_WHOLE && reaches_out(&hole) {
                hole.outline.within(hole.seat.at, &self.reach)
            } else {
                hole.rings().collect()
            }
        };
        holes.iter().map(rings).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Shape;

    #[test]
    fn holes_that_skip_the_boolean_give_what_it_would() {
        let (grid, mut rng) = (Grid::new([6.0, 4.0, 6.0], 0.2), fastrand::Rng::with_seed(3));
        let blanks = Blanks::nominal(Form::Floor, Edit::None, &grid);
        let mut skipped = 0;
        for _ in 0..500 {
            let cut = |_| {
                let dart = Shape::polygon([[0.0, 0.0], [0.5, -0.5], [0.0, 1.0], [-0.5, -0.5]]);
                let shape = rng.choice([Shape::circle(0.5), Shape::rect(1.0, 2.0), dart]).unwrap();
                let outline = shape.flatten(f64::from(rng.u8(0..4)) * 30.0, [0.0; 2]).unwrap();
                let at = [(); 2].map(|()| rng.i32(0..13) * 5000);
                Cut {
                    outline,
                    at,
                    tied_facet: 0,
                    fill: Fill::Open,
                    is_breach: false,
                    swing: Swing::default(),
                    jambs: None,
                    spills: Vec::new(),
                }
            };
            let cuts: Vec<_> = (0..2).map(cut).collect();
            let holes: Vec<_> = blanks.holes(None, &cuts).collect();
            if let Some(quick) = blanks.per_facet[0].cut_apart(&holes) {
                skipped += 1;
                let [quick, slow] =
                    [quick, blanks.per_facet[0].cut_by_boolean(&holes)].map(|r| Outline::new(r.concat()));
                assert_eq!(quick, slow);
            }
        }
        assert!(skipped > 50, "{skipped}");
    }
}
