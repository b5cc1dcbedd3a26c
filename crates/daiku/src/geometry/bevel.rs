//! Bevelled joints: ramps and roofs against the grid and against themselves.
//!
//! A bevelled edge is drawn out past the joint and then trimmed back by planes.
//!
//! Seen along the level edge on which a slope ends, with its head there. For its foot, turn the picture upside down.
//!
//! ```text
//!      SLOPE_STACKED   OUTER_WALL   SLOPE_ONWARD         the slope may go this far past the edge,
//!                   \      |      /                      in half thicknesses:      out   over
//!                     \    |    /                        inner wall and floor       -1    -1
//!                       \  |  /                          inner wall                 -1     2
//!      INNER_FLOOR ------- + ------- OUTER_FLOOR         inner floor                 1    -1
//!                       /  |  \            ^ over        outer wall and floor: head -1     2
//!                     /    |    \          |                                   foot  1    -1
//!                   /      |      \        +--> out      outer wall                  1     0
//!          this slope  INNER_WALL   SLOPE_BESIDE         outer floor                 0     1
//! ```

use smallvec::SmallVec;

use super::facet::{self, DRAWN_OUT, Facet};
use super::form::Form;
use super::polytope::Polytope;
use super::recipe::{Joints, Stock};
use super::shard::Shard;
use crate::grid::{Grid, Side};
use crate::math::{Axes, Plane, Vec3};
use crate::piece::{Edit, Flight, Tiles};
use crate::shape::loops::Rect;

// What stands round a level edge of a ramp's or roof's cell. "Inner" pieces are faces of that cell.
pub(crate) const INNER_FLOOR: u8 = 1;
pub(crate) const OUTER_FLOOR: u8 = 2;
pub(crate) const INNER_WALL: u8 = 4;
pub(crate) const OUTER_WALL: u8 = 8;
/// A ramp or roof in the next cell ends on the same edge: a ridge or a valley.
pub(crate) const SLOPE_BESIDE: u8 = 16;
/// A ramp or roof in the cell above or below ends on the same edge: a switchback.
pub(crate) const SLOPE_STACKED: u8 = 32;
/// A ramp or roof goes on from the same edge in the same plane: a flight.
pub(crate) const SLOPE_ONWARD: u8 = 64;

/// How far a ramp or roof may reach out of its cell, in half thicknesses. The cell index relies on it.
pub(crate) const OVERSHOOT: f64 = 2.0;

/// Corners and directions that differ by less than this are the same. They come from exact fractions of a cell, so it
/// need only cover rounding error.
const SAME: f64 = 1e-9;

/// The number of a level edge of a cell: 0 to 3 at the bottom, and 4 to 7 at the top.
pub(crate) fn edge(side: Side, top: bool) -> usize {
    side as usize + 4 * usize::from(top)
}

/// The level edges of its cell on which a ramp or roof ends, a bit for each.
pub(crate) fn ends(form: &Form, edit: Edit) -> u8 {
    if let &Form::Ramp(side) = form {
        let right = Side::nearest(side.direction().cross(Vec3::Y));
        let head = match edit {
            Edit::Flight(Flight::LLeft) => right.opposite(),
            Edit::Flight(Flight::LRight) => right,
            Edit::Flight(Flight::ULeft | Flight::URight) => side.opposite(),
            _ => side,
        };
        return 1 << edge(side.opposite(), false) | 1 << edge(head, true);
    }
    let raised = if let Edit::Raised(corners) = edit { corners } else { Tiles::default() };
    let is_eave = |side: &Side| {
        raised.iter().all(|corner| Tiles::column_and_row(corner, 2)[side.axis() / 2] != i32::from(side.is_positive()))
    };
    Side::ALL.into_iter().filter(is_eave).fold(0, |all, side| all | 1 << edge(side, false))
}

/// How far each edge of a facet is drawn out, and the planes, in the piece's space, that trim it.
#[derive(Default)]
pub(super) struct Bevels {
    pub margins: SmallVec<[f64; 4]>,
    pub planes: Vec<Plane>,
}

/// The bevels of one facet of a ramp or roof.
pub(super) fn of_slope(facets: &[Facet], index: usize, around: [u8; 8], grid: &Grid) -> Bevels {
    let facet = &facets[index];
    let mut bevels = Bevels::default();
    let same = |a: Vec3, b: Vec3| (a - b).largest() < SAME;
    for (p, q) in facet.edges() {
        let before = bevels.planes.len();
        let shares_edge = |&(a, b): &(Vec3, Vec3)| (same(a, p) && same(b, q)) || (same(a, q) && same(b, p));
        let mut others = facets.iter().enumerate().filter(|&(i, _)| i != index);
        let on_side = |side: &Side| {
            let wall = if side.is_positive() { grid.cell[side.axis()] } else { 0.0 };
            [p, q].iter().all(|end| (end[side.axis()] - wall).abs() < SAME)
        };
        if let Some((other, shared)) = others.find_map(|(_, f)| Some((f, f.edges().find(shares_edge)?))) {
            if other.axes.w.cross(facet.axes.w).length() > SAME {
                let between = facet.outward((p, q)) - other.outward(shared);
                bevels.planes.extend(between.normalized().map(|normal| Plane::through(p, normal)));
            }
        } else if let Some(side) = Side::ALL.into_iter().find(on_side) {
            let level = |y: f64| (p.y - y).abs() < SAME && (q.y - y).abs() < SAME;
            if let Some(top) = [false, true].into_iter().find(|&top| level(if top { grid.cell.y } else { 0.0 })) {
                let outward = side.direction();
                let upward = if top { Vec3::Y } else { -Vec3::Y };
                let mut trim = |normal: Vec3, halves: f64| {
                    bevels.planes.push(Plane::through(p + normal * (halves * grid.half), normal));
                };
                match around[edge(side, top)] {
                    0 => {}
                    // A flight runs on unbroken, and a third slope butts against it.
                    met if [0, SLOPE_BESIDE, SLOPE_STACKED].contains(&(met ^ SLOPE_ONWARD)) => {}
                    met if met == SLOPE_BESIDE | SLOPE_STACKED => {
                        trim(outward * facet.axes.w.flat().length() + upward * facet.axes.w.y.abs(), -1.0);
                    }
                    met => {
                        let [out, over] = reach(met, top);
                        trim(outward, out);
                        trim(upward, over);
                    }
                }
            } else if facet.axes.w.dot(side.direction()).abs() > SAME {
                // A plumb cut, so that two roofs side by side make a clean ridge.
                bevels.planes.push(Plane::through(p, side.direction()));
            }
        }
        bevels.margins.push(if bevels.planes.len() > before { DRAWN_OUT * grid.half } else { 0.0 });
    }
    if facets.len() == 4 && facet.corners.len() == 3 {
        // In a cell that is not square, opposite faces of a pyramid meet along a short ridge.
        let uphill = facet.axes.v.flat().normalized();
        bevels.planes.extend(uphill.map(|normal| Plane::through(grid.cell * 0.5, normal)));
    }
    bevels
}

/// How far past a level edge a slope may go, outward and then up or down, in half thicknesses.
fn reach(around: u8, top: bool) -> [f64; 2] {
    let has = |what: u8| around & what != 0;
    let [mut out, mut over] = match (has(INNER_WALL), has(INNER_FLOOR), has(OUTER_WALL), has(OUTER_FLOOR)) {
        (true, true, ..) => [-1.0, -1.0],
        (true, false, ..) => [-1.0, OVERSHOOT],
        (false, true, ..) => [1.0, -1.0],
        // The bar along the edge is full: a slope's head butts against it, and its foot stands on it.
        (.., true, true) if top => [-1.0, OVERSHOOT],
        (.., true, true) => [1.0, -1.0],
        (.., true, false) => [1.0, 0.0],
        (.., false, true) => [0.0, 1.0],
        (.., false, false) => [OVERSHOOT; 2],
    };
    if has(SLOPE_BESIDE) {
        out = out.min(0.0);
    }
    if has(SLOPE_STACKED) {
        over = over.min(0.0);
    }
    [out, over]
}

/// What stands round the foot of a ramp. Its toe depends on no other joint.
#[inline]
pub(crate) fn round_foot(side: Side, joints: &Joints) -> u8 {
    if let Joints::Bevel(around) = joints { around[edge(side.opposite(), false)] } else { 0 }
}

/// Whether a ramp's foot is cut off short of where its top would come down to the floor: by a floor ahead of it, or by a
/// wall that stands on that edge.
#[inline]
pub(crate) fn has_toe(side: Side, joints: &Joints) -> bool {
    let met = round_foot(side, joints);
    met & INNER_WALL != 0 || (met & (INNER_FLOOR | OUTER_FLOOR | OUTER_WALL | SLOPE_BESIDE) == OUTER_FLOOR)
}

/// The wedge that carries a ramp's top on down to the floor, so that its foot has no lip; and the space that it is given
/// in, which is that of the ramp's first facet.
///
/// ```text
///                   ../
///         toe   ../   /
///    ________ /_|   /
///     floor     | /
/// ```
pub(crate) fn toe(stock: &Stock, grid: &Grid) -> Option<(Axes, Polytope)> {
    let Form::Ramp(side) = stock.form else { return None };
    if !has_toe(side, &stock.joints) {
        return None;
    }
    let met = round_foot(side, &stock.joints);
    let facet = facet::facets(&stock.form, stock.edit, grid).swap_remove(0);
    let is_foot = |(p, q): (Vec3, Vec3)| p.y.abs() < SAME && q.y.abs() < SAME;
    let (on_edge, _) = facet.edges().find(|&edge| is_foot(edge))?;
    let margin = |edge| if is_foot(edge) { DRAWN_OUT * grid.half } else { 0.0 };
    let outline = facet.outline(&facet.edges().map(margin).collect::<SmallVec<[f64; 4]>>());

    let outward = -side.direction();
    let [cut_off, _] = reach(met, false);
    let limit = if met & SLOPE_BESIDE == 0 { 1.0 } else { 0.0 };
    let floor = if met & (INNER_FLOOR | OUTER_FLOOR) == 0 { 0.0 } else { 1.0 };
    let planes = [(-outward, -cut_off), (outward, limit), (-Vec3::Y, -floor)]
        .map(|(normal, halves)| Plane::through(on_edge + normal * (halves * grid.half), normal).seen_from(&facet.axes));
    Some((facet.axes, Polytope::of(&Shard::through(Rect::around(&outline), grid.half_steps))?.behind(&planes)?))
}
