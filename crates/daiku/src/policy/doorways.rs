//! The way through a door, which others may not build in.

use crate::geometry::blank::Hole;
use crate::geometry::nominal::Corners;
use crate::geometry::trim::lift;
use crate::grid::{fixed, metres};
use crate::id::PieceId;
use crate::math::{Axes, Bounds, Vec3};
use crate::opening::Fill;
use crate::piece::Kind;
use crate::rules::solids::sink_into;
use crate::storage::Record;
use crate::world::World;

/// How far a way is drawn in from its door's edges, beyond half a thickness, in metres. With less, the floor in front
/// of a door and the wall beside it would count as in the way.
const INSET: f64 = 0.05;

/// The oldest piece, among those whose owners count, with a door whose way some convex solids in the world are in. The
/// way runs `depth` metres to either side.
pub(super) fn first_blocked(
    world: &World,
    solids: &[Corners],
    depth: f64,
    counts: impl Fn(u64) -> bool,
) -> Option<PieceId> {
    let depth = Some(depth.min(crate::limits::SIZE)).filter(|&depth| depth > 0.0)?;
    let mut blocked = Vec::new();
    world.each_record_near(Bounds::of(solids.iter().flatten().copied()).grown(depth), |record, axes| {
        let mut doors = record.body.holes().filter(|hole| hole.fill == Fill::Door && counts(record.piece.owner));
        let is_blocked = |hole: Hole| {
            let way = way(record, axes, &hole, depth);
            solids.iter().any(|solid| sink_into(&way, solid))
        };
        if doors.any(is_blocked) {
            blocked.push(record.id);
        }
    });
    blocked.into_iter().min()
}

fn way(record: &Record, axes: &Axes, door: &Hole, depth: f64) -> Vec<Vec3> {
    let blanks = &record.body.blanks;
    let mut rect = door.bounds();
    if matches!(record.piece.site.kind(), Kind::Wall | Kind::FreeWall) {
        // A hole may run on below the foot of its wall.
        rect.lo[1] = rect.lo[1].max(0);
    }
    let narrowest = (rect.hi[0] - rect.lo[0]).min(rect.hi[1] - rect.lo[1]);
    let rect = rect.grown(-fixed(blanks.half + INSET).min(narrowest / 4));
    let (face, start) = match &blanks.bend {
        Some(bend) => {
            let middle = metres(rect.lo[0].midpoint(rect.hi[0]));
            (bend.curve.at(middle), Vec3::X * middle)
        }
        None => (blanks.facets[door.seat.facet].axes, Vec3::ZERO),
    };
    let corners = rect.corners().into_iter().flat_map(|corner| [-depth, depth].map(|w| lift(corner, w)));
    corners.map(|corner| axes.point(face.point(corner - start))).collect()
}
