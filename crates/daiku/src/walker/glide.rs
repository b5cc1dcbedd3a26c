//! Gliding: a level move, which walkable ground lifts and all else bars.

use super::Footing;
use super::motion::{ARRIVED, Moved, PASSES, Planes, barrier};
use super::planes::nearest_in_front;
use super::surroundings::{Contact, Contacts, NORMAL_NOISE, Surroundings};
use crate::math::{Plane, Vec3};

/// How far one pass of a glide may go, as a multiple of the level way that is left. Contacts are taken only that far,
/// so a steeper climb takes several passes.
const GLIDE_REACH: f64 = 1.5;
/// How many of the nearest contacts are tried as ground, alone and in pairs. The work grows with its square. With too
/// few, a walker would snag in a crease of very small triangles.
const MOST_GROUNDS: usize = 8;

/// A height that depends on a level move: `base + slope · move`.
#[derive(Clone, Copy)]
struct Rise {
    base: f64,
    slope: Vec3,
}

impl Rise {
    const NONE: Self = Self { base: 0.0, slope: Vec3::ZERO };

    /// The least rise that keeps the capsule on or over walkable ground.
    #[inline]
    fn over(Plane { normal, offset }: Plane) -> Self {
        Self { base: offset / normal.y, slope: normal.flat() / -normal.y }
    }

    #[inline]
    fn at(&self, level_move: Vec3) -> f64 {
        self.base + self.slope.dot(level_move)
    }

    /// A barrier to level moves that stands for one in space, if the capsule rises like this.
    #[inline]
    fn flatten(&self, Plane { normal, offset }: Plane) -> Option<Plane> {
        let level = normal.flat() + self.slope * normal.y;
        let length = level.length();
        (length > NORMAL_NOISE)
            .then(|| Plane { normal: level / length, offset: (offset - self.base * normal.y) / length })
    }
}

impl Surroundings<'_> {
    /// Moves level by as much of `want` as it can. Walkable ground lifts the capsule and never slows it; all else is a
    /// wall. With a footing, it also follows its ground downhill, and goes up creases.
    #[inline]
    pub fn glide(&self, start: Vec3, want: Vec3, footing: Option<&Footing>) -> Moved {
        let mut moved = Moved { feet: start, ..Moved::default() };
        let mut ground =
            footing.map_or(Rise::NONE, |footing| Rise::over(Plane { normal: footing.normal, offset: 0.0 }));
        // Uphill, the contacts lift it. Following the ground there would carry it over a crest, into the air.
        let own = if ground.at(want) < 0.0 { ground } else { Rise::NONE };
        let mut contacts = Contacts::new();
        for _ in 0..PASSES {
            let rest = (start + want - moved.feet).flat();
            let reach = GLIDE_REACH * rest.length();
            self.contacts(self.axis(moved.feet), reach, &mut contacts);
            let walls = || contacts.iter().filter(|c| !self.is_walkable(c));
            let mut by = self.move_over(own, rest, &contacts);
            if let Some(footing) = footing
                && by.is_some_and(|by| (rest - by).flat().length() >= ARRIVED)
                && walls().any(Contact::faces_up)
            {
                by = self.best_move(&mut ground, rest, &contacts, footing);
            }
            let Some(by) = by else { break };
            let length = by.length();
            let by = if length > reach { by * (reach / length) } else { by };
            moved.feet += by;
            if (rest - by).flat().length() < ARRIVED {
                moved.blockers.clear();
                break;
            }
            moved.note_blockers(walls(), by);
            if length < ARRIVED {
                break;
            }
        }
        moved
    }

    /// The move that comes nearest to a level `want`, for a capsule that rises with this ground or more.
    #[inline(always)]
    fn move_over(&self, ground: Rise, want: Vec3, contacts: &[Contact]) -> Option<Vec3> {
        let lifts = || contacts.iter().filter(|c| self.is_walkable(c)).map(|c| Rise::over(barrier(c)));
        let mut planes = Planes::new();
        for wall in contacts.iter().filter(|c| !self.is_walkable(c)) {
            planes.extend(ground.flatten(barrier(wall)));
            if wall.normal.y < -NORMAL_NOISE {
                // Under a ceiling, it can only go as far as the ground leaves room.
                planes.extend(lifts().filter_map(|lift| lift.flatten(barrier(wall))));
            }
        }
        let level = nearest_in_front(want, &planes)?;
        Some(level + Vec3::Y * lifts().map(|lift| lift.at(level)).fold(ground.at(level), f64::max))
    }

    /// The best move beside a steep face. Such a face leans away, so the room beside it depends on how the ground rises.
    /// The `ground` followed so far is tried, then each walkable contact and crease, and the best is followed next.
    fn best_move(&self, ground: &mut Rise, want: Vec3, contacts: &[Contact], footing: &Footing) -> Option<Vec3> {
        let shortfall = |by: Vec3| (want - by).flat().length();
        let mut best = self.move_over(*ground, want, contacts)?;
        let mut try_ground = |plane: Plane, is_allowed: &dyn Fn() -> bool| {
            let rise = Rise::over(plane);
            if let Some(by) = self.move_over(rise, want, contacts)
                && shortfall(by) < shortfall(best) - ARRIVED
                && is_allowed()
            {
                best = by;
                *ground = Rise { base: 0.0, ..rise };
            }
        };
        let nearest = &contacts[..contacts.len().min(MOST_GROUNDS)];
        for (i, first) in nearest.iter().enumerate() {
            if self.is_walkable(first) {
                try_ground(barrier(first), &|| true);
                continue;
            }
            for second in nearest[..i].iter().filter(|c| !self.is_walkable(c)) {
                if let Some(crease) = self.walkable_crease(barrier(first), barrier(second)) {
                    // It must not ride up between a wall and a kerb that it may not step onto.
                    try_ground(crease, &|| !self.is_high_sill(first, footing) && !self.is_high_sill(second, footing));
                }
            }
        }
        Some(best)
    }
}
