//! The site that a builder's view points to, whatever the land. Everything here is in the grid's own space.

use crate::grid::{Cell, Grid, Side, Slot, shifted};
use crate::math::Vec3;
use crate::piece::{Kind, Piece, Site};
use crate::refusal::{Refusal, Result};
use crate::storage::{Stored, View};

/// Feet this far below a level, in metres, count as on it.
const HAIR: f64 = 0.25;
/// The sine of 15°. Looking further up than that aims floors and roofs at the level above.
const LOOKING_UP: f64 = 0.258_819_045_102_520_8;
/// Feet this far under a ramp's middle plane, in metres, are beneath the ramp and not on it.
const BENEATH: f64 = 0.3;
/// Lengths in metres, and parts of a unit direction, that differ by less than this are equal. Without it, rounding error
/// would decide where a builder aims who stands exactly on a line, or looks exactly through a corner.
const TIE: f64 = 1e-9;
/// Likewise for a builder who looks exactly 15° up.
const TIED_SINE: f64 = 1e-12;
/// Aimed stairs climb one storey. They start this far ahead of the builder, and are this wide, in metres.
const STAIRS_AHEAD: f64 = 1.0;
const STAIRS_WIDTH: f64 = 1.2;
/// How far they run on the level for each metre that they rise.
const STAIRS_GOING: f64 = 1.5;

/// See [`World::cell_at`](crate::World::cell_at).
pub(super) fn cell_at(grid: &Grid, feet: Vec3) -> Cell {
    grid.cell_of(feet + Vec3::Y * (HAIR.min(grid.cell.y / 4.0) + TIE))
}

pub(super) struct Sight<'w> {
    pub view: Stored<'w>,
    pub feet: Vec3,
    pub eye: Vec3,
    pub look: Vec3,
    /// The level direction ahead.
    pub heading: Vec3,
    pub cell: Cell,
    ahead: Side,
}

impl<'w> Sight<'w> {
    /// From the builder's feet, eye and look, in the world.
    pub fn new(view: Stored<'w>, [feet, eye, look]: [Vec3; 3]) -> Result<Self> {
        let feet = view.placement.local(feet.checked("feet")?);
        let eye = view.placement.local(eye.checked("eye")?);
        let look = look.normalized().ok_or_else(|| Refusal::Invalid("look must be finite and not zero".into()))?;
        let look = view.placement.local_vector(look);
        // Looking straight up or down, the camera's place still tells which way is ahead.
        let heading = look.flat().normalized().or((feet - eye).flat().normalized()).unwrap_or(-Vec3::Z);
        Ok(Self { view, feet, eye, look, heading, cell: cell_at(view.grid(), feet), ahead: Side::nearest(heading) })
    }

    pub fn piece(&self, kind: Kind) -> Result<Piece> {
        let site = match kind {
            Kind::Wall => self.wall(),
            Kind::Floor => Site::Floor { cell: self.floor() },
            Kind::Roof => Site::Roof { cell: self.floor() },
            Kind::Ramp => Site::Ramp { cell: self.ramp(), side: self.ahead },
            Kind::FreeWall => {
                let size = self.view.grid().cell;
                let middle = self.feet + self.heading * (size.x / 2.0);
                let half = self.heading.cross(Vec3::Y) * (size.x / 2.0);
                Piece::free_wall(middle - half, middle + half, size.y).site
            }
            Kind::Stairs => {
                let size = self.view.grid().cell;
                let foot = self.feet + self.heading * STAIRS_AHEAD;
                Piece::stairs(foot, foot + self.heading * (STAIRS_GOING * size.y) + Vec3::Y * size.y, STAIRS_WIDTH).site
            }
            Kind::Prop => return Err(Refusal::Invalid("a prop is not aimed, but snapped".into())),
            Kind::Slab | Kind::FreeRoof => {
                return Err(Refusal::Invalid(format!(
                    "a {} is not aimed: give it an outline, such as a room's",
                    kind.name()
                )));
            }
        };
        Ok(Piece { plot: self.view.key, ..Piece::new(site) })
    }

    fn wall(&self) -> Site {
        let grid = self.view.grid();
        if let Some(side) = self.exit() {
            return Site::Wall { cell: self.cell, side };
        }
        // A camera that is already past the side ahead gets the first one that is ahead of it.
        let mut cell = self.cell;
        let axis = self.ahead.axis();
        let seen_from = grid.cell_of(self.eye);
        cell[axis] =
            if self.ahead.is_positive() { cell[axis].max(seen_from[axis]) } else { cell[axis].min(seen_from[axis]) };
        Site::Wall { cell, side: self.ahead }
    }

    /// The side by which the view leaves the builder's cell, seen from above, if it passes through it.
    fn exit(&self) -> Option<Side> {
        let grid = self.view.grid();
        let lo = grid.corner(self.cell) - self.eye;
        let mut enter = 0.0;
        let mut leave: Option<(f64, Side)> = None;
        // The axis ahead goes first, and so wins when the view leaves by a corner.
        for axis in [self.ahead.axis(), 2 - self.ahead.axis()] {
            let rate = self.look[axis];
            let (near, far) = (lo[axis], lo[axis] + grid.cell[axis]);
            if rate.abs() < TIE {
                if near > 0.0 || far < 0.0 {
                    return None;
                }
                continue;
            }
            let (first, last) = if rate > 0.0 { (near / rate, far / rate) } else { (far / rate, near / rate) };
            enter = f64::max(enter, first);
            if leave.is_none_or(|(at, _)| last < at - TIE) {
                leave = Some((last, Side::along(axis, rate > 0.0)));
            }
        }
        leave.filter(|&(at, _)| at >= enter).map(|(_, side)| side)
    }

    /// The cell in which the view meets a level.
    fn meets(&self, level: i32) -> Option<Cell> {
        let grid = self.view.grid();
        let distance = (f64::from(level) * grid.cell.y - self.eye.y) / self.look.y;
        let [x, _, z] = grid.cell_of(self.eye + self.look * distance);
        (distance.is_finite() && distance >= 0.0).then_some([x, level, z])
    }

    fn floor(&self) -> Cell {
        let own = shifted(self.cell, 1, (self.look.y > LOOKING_UP + TIED_SINE).into());
        self.meets(own[1])
            .map_or(self.ahead.next_cell(own), |met| [0, 1, 2].map(|a| met[a].clamp(own[a] - 1, own[a] + 1)))
    }

    fn ramp(&self) -> Cell {
        if self.is_climbing() {
            shifted(self.ahead.next_cell(self.cell), 1, 1)
        } else if self.look.y < 0.0 && self.meets(self.cell[1]) == Some(self.cell) {
            self.cell
        } else {
            self.ahead.next_cell(self.cell)
        }
    }

    /// Whether the builder is on, or jumping over, a ramp that rises ahead.
    fn is_climbing(&self) -> bool {
        let grid = self.view.grid();
        let axis = self.ahead.axis();
        let own = self.view.built.record_in(Slot::inside(self.cell)).map(|record| record.piece.site);
        let within = self.feet - grid.corner(self.cell);
        let share = if self.ahead.is_positive() {
            within[axis] / grid.cell[axis]
        } else {
            1.0 - within[axis] / grid.cell[axis]
        };
        own == Some(Site::Ramp { cell: self.cell, side: self.ahead }) && within.y > share * grid.cell.y - BENEATH
    }
}
