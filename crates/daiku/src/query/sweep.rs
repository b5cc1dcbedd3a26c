use super::{Capsule, FURTHEST, Hit, Query};
use crate::id::Target;
use crate::math::{Bounds, Vec3};
use crate::space::solid::{Nearest, Solid, SolidKind, Solids};

/// The most stretches into which a sweep is split, each with its own search for what is near.
const MOST_STRETCHES: f64 = 4096.0;
/// A thinner shape is given this radius, in metres: at no distance, a contact would have no normal.
const THINNEST: f64 = 1e-6;

impl<'a> Query<'a> {
    /// See [`World::sweep`](crate::World::sweep).
    pub fn sweep(&self, shape: Capsule, dir: impl Into<Vec3>, max: f64) -> Option<Hit> {
        let dir = dir.into().normalized().filter(|_| shape.makes_sense() && max >= 0.0)?;
        let (space, own) = (&self.world.space, shape.bounds().grown(THINNEST));
        let mut best = None;
        let ground = self.ground().map(|height| Solid { target: Target::Ground, kind: SolidKind::Ground(height) });
        let mut max = strike(ground.as_slice(), shape, dir, max.min(FURTHEST), &mut best);

        let all = space.bounds();
        let reachable = Bounds { lo: all.lo - own.hi, hi: all.hi - own.lo };
        if let Some((mut start, end)) =
            Some(reachable).filter(|_| !all.is_empty()).and_then(|b| b.span(Vec3::ZERO, dir, max))
        {
            let stretch =
                space.grid.cell.largest().max((own.hi - own.lo).largest()).max((end - start) / MOST_STRETCHES);
            let mut solids = Solids::new();
            while start <= end.min(max) {
                let moved = Bounds::of([dir * start, dir * (start + stretch).min(max)]);
                solids.clear();
                self.gather(Bounds { lo: own.lo + moved.lo, hi: own.hi + moved.hi }, &mut solids);
                max = strike(&solids, shape, dir, max, &mut best);
                start += stretch;
            }
        }
        best.map(|struck| self.describe(struck, dir))
    }

    /// See [`World::overlap`](crate::World::overlap).
    pub fn overlap(&self, shape: Capsule) -> Vec<Target> {
        let mut solids = Solids::new();
        if shape.makes_sense() {
            self.gather(shape.bounds(), &mut solids);
        }
        overlapped(&solids, shape)
    }

    /// See [`World::boom`](crate::World::boom).
    pub fn boom(&self, pivot: impl Into<Vec3>, eye: impl Into<Vec3>, radius: f64) -> Vec3 {
        let (pivot, eye) = (pivot.into(), eye.into());
        let (arm, length) = (eye - pivot, (eye - pivot).length());
        self.sweep(Capsule::sphere(pivot, radius), arm, length).map_or(eye, |hit| pivot + arm * (hit.distance / length))
    }

    pub(crate) fn describe(&self, (distance, nearest, solid): Struck, dir: Vec3) -> Hit {
        let normal = if nearest.normal == Vec3::ZERO { -dir } else { nearest.normal } + Vec3::ZERO;
        let mut hit = Hit { distance, point: nearest.point, normal, target: solid.target, opening: None, part: None };
        let record = solid.target.piece().and_then(|id| self.world.space.record(id));
        if let (Some(record), SolidKind::Part { axes, slab, .. }) = (record, solid.kind) {
            self.name_part(&mut hit, record, slab, [axes.local(nearest.point), axes.local_vector(nearest.normal)]);
        }
        hit
    }
}

type Struck<'a> = (f64, Nearest, Solid<'a>);

/// Keeps the first of the solids that the shape strikes, if it comes before `best`, and gives the reach that is left.
pub(crate) fn strike<'a>(
    solids: &[Solid<'a>],
    shape: Capsule,
    dir: Vec3,
    mut max: f64,
    best: &mut Option<Struck<'a>>,
) -> f64 {
    for solid in solids {
        let hit = solid.sweep([shape.a, shape.b], shape.radius.max(THINNEST), dir, max);
        if let Some((distance, nearest)) = hit.filter(|hit| best.is_none() || hit.0 < max) {
            (max, *best) = (distance, Some((distance, nearest, *solid)));
        }
    }
    max
}

/// What the shape sinks into by more than rounding error, or has its axis in.
pub(crate) fn overlapped(solids: &[Solid], shape: Capsule) -> Vec<Target> {
    let overlaps = |solid: &&Solid| solid.nearest(shape.a, shape.b).distance <= (shape.radius - THINNEST).max(0.0);
    let mut targets: Vec<_> = solids.iter().filter(overlaps).map(|solid| solid.target).collect();
    targets.sort_unstable();
    targets.dedup();
    targets
}
