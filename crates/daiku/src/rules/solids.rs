//! A piece's solid as it would be alone, with its edit and holes: what a prop may not sink into, and a blast strikes.

use super::contact::GAP_WORK;
use super::holes;
use crate::geometry::body::Body;
use crate::geometry::nominal::{self, Corners};
use crate::geometry::recipe::{Joints, Recipe};
use crate::grid::{STEPS, fixed};
use crate::id::{OpeningId, PieceId};
use crate::math::polyhedron::{self, Corner};
use crate::math::{Bounds, Vec3};
use crate::piece::{Edit, Piece, Prop};
use crate::refusal::Result;
use crate::storage::View;

/// How far a prop may sink into a piece, in metres: 2 cm, and what rounding both of them can add.
const ALLOWED_DEPTH: f64 = 0.020_2;

/// A convex part of a piece, in its plot's space.
pub(crate) struct ConvexSolid {
    pub corners: Corners,
    /// Whether it is glass or a door; and in which opening, unless a tile edit made that.
    pub pane: Option<Option<OpeningId>>,
}

pub(crate) fn of(view: &impl View, id: PieceId, piece: &Piece) -> Vec<ConvexSolid> {
    let kit = &view.kit();
    let cuts = holes::cuts_in(view, id, piece);
    view.charge(|| GAP_WORK + holes::point_count(&cuts));
    // A piece that is past the limits is refused at the end of the command.
    if (cuts.is_empty() && piece.edit == Edit::None) || holes::check_limits(piece, &cuts, kit).is_err() {
        return nominal::footed_slabs(piece, kit)
            .into_iter()
            .map(|corners| ConvexSolid { corners, pane: None })
            .collect();
    }
    let openings = view.openings_in(id, piece);
    let body = Body::alone(Recipe::new(piece, kit, Joints::NONE, cuts), kit);
    let mut solids = Vec::new();
    for slab in &body.slabs {
        let axes = piece.site.axes(kit).then(&slab.axes);
        let pane = slab.pane.map(|filling| openings.get(usize::from(filling.cut?)).copied());
        let corners = |part| slab.corners(part).into_iter().map(|corner| axes.point(corner)).collect();
        solids.extend(slab.parts().map(|part| ConvexSolid { corners: corners(part), pane }));
    }
    solids
}

/// Whether two convex solids sink over 2 cm into each other.
pub(crate) fn sink_into(a: &[Vec3], b: &[Vec3]) -> bool {
    let [first, second] = [a, b].map(|corners| Bounds::of(corners.iter().copied()).grown(-ALLOWED_DEPTH / 2.0));
    let rounded =
        |corners: &[Vec3]| -> Vec<Corner> { corners.iter().map(|&p| (p - a[0]).to_array().map(fixed)).collect() };
    first.meets(&second) && polyhedron::sink_deeper_than(&rounded(a), &rounded(b), ALLOWED_DEPTH * STEPS)
}

/// The oldest piece in the way of a prop that may not cross others, among those that count.
pub(crate) fn in_the_way(view: &impl View, piece: &Piece, counts: impl Fn(PieceId) -> bool) -> Result<Option<PieceId>> {
    let kit = &view.kit();
    if kit.prop(&piece.site).is_none_or(Prop::crosses) {
        return Ok(None);
    }
    let parts = nominal::slabs(&piece.site, kit);
    let around = Bounds::of(parts.iter().flatten().copied());
    for (id, other) in view.pieces_where(&|bounds| bounds.meets(&around)).into_iter().filter(|&(id, _)| counts(id)) {
        for solid in of(view, id, other) {
            view.charge(|| parts.len());
            view.check_budget()?;
            if parts.iter().any(|part| sink_into(part, &solid.corners)) {
                return Ok(Some(id));
            }
        }
    }
    Ok(None)
}
