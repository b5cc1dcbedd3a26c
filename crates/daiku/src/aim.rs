//! Turns where a builder stands and looks into one site.

use crate::grid::{Cell, Side, Slot, shifted};
use crate::math::Vec3;
use crate::piece::{Kind, Piece, Site};
use crate::refusal::{Refusal, Result};
use crate::world::World;

/// Feet this far below a level, in metres, count as on it.
const HAIR: f64 = 0.25;
/// The sine of 15°. Looking further up than that aims floors and roofs at the level above.
const LOOKING_UP: f64 = 0.258_819_045_102_520_8;
/// Feet this far under a ramp's middle plane, in metres, are beneath the ramp and not on it.
const BENEATH: f64 = 0.3;

impl World {
    /// The cell of a builder whose feet are here. Feet up to 0.25 m below a level count as on it.
    pub fn cell_at(&self, feet: impl Into<Vec3>) -> [i32; 3] {
        let grid = self.grid();
        grid.cell_of(feet.into() + Vec3::Y * (HAIR.min(grid.cell.y / 4.0) + 1e-9))
    }

    /// Where a builder is aiming a piece, in first or third person. There is always exactly one answer; whether it can
    /// be built there is for [`check`](Self::check) to say.
    ///
    /// ```
    /// use daiku::{Kind, Side, Site, World};
    ///
    /// let mut world = World::default();
    /// let site = world.aim(Kind::Wall, [3.0, 0.0, 3.0], [3.0, 1.5, 3.0], [1.0, 0.0, 0.2])?;
    /// assert_eq!(site, Site::Wall { cell: [0, 0, 0], side: Side::PosX });
    /// world.place(site)?;
    /// # Ok::<(), daiku::Refusal>(())
    /// ```
    pub fn aim(&self, kind: Kind, feet: impl Into<Vec3>, eye: impl Into<Vec3>, look: impl Into<Vec3>) -> Result<Site> {
        let (feet, eye) = (feet.into().checked("feet")?, eye.into().checked("eye")?);
        let look =
            look.into().normalized().ok_or_else(|| Refusal::Invalid("look must be finite and not zero".into()))?;
        // Looking straight up or down, the camera's place still tells which way is ahead.
        let heading = look.flat().normalized().or((feet - eye).flat().normalized()).unwrap_or(-Vec3::Z);
        let view = View { world: self, feet, eye, look, cell: self.cell_at(feet), ahead: Side::nearest(heading) };
        Ok(match kind {
            Kind::Wall => view.wall(),
            Kind::Floor => Site::Floor { cell: view.floor() },
            Kind::Roof => Site::Roof { cell: view.floor() },
            Kind::Ramp => Site::Ramp { cell: view.ramp(), side: view.ahead },
            Kind::FreeWall => {
                let size = self.grid().cell;
                let (middle, half) = (feet + heading * (size.x / 2.0), heading.cross(Vec3::Y) * (size.x / 2.0));
                Piece::free_wall(middle - half, middle + half, size.y).site
            }
        })
    }
}

struct View<'w> {
    world: &'w World,
    feet: Vec3,
    eye: Vec3,
    look: Vec3,
    cell: Cell,
    ahead: Side,
}

impl View<'_> {
    fn wall(&self) -> Site {
        let grid = self.world.grid();
        if let Some(side) = self.exit() {
            return Site::Wall { cell: self.cell, side };
        }
        // A camera that is already past the side ahead gets the first one that is ahead of it.
        let (mut cell, axis, seen_from) = (self.cell, self.ahead.axis(), grid.cell_of(self.eye));
        cell[axis] =
            if self.ahead.is_positive() { cell[axis].max(seen_from[axis]) } else { cell[axis].min(seen_from[axis]) };
        Site::Wall { cell, side: self.ahead }
    }

    /// The side by which the view leaves the builder's cell, seen from above, if it passes through it.
    fn exit(&self) -> Option<Side> {
        let grid = self.world.grid();
        let (lo, mut enter, mut leave) = (grid.corner(self.cell) - self.eye, 0.0, None::<(f64, Side)>);
        // The axis ahead goes first, and so wins when the view leaves by a corner.
        for axis in [self.ahead.axis(), 2 - self.ahead.axis()] {
            let (rate, near, far) = (self.look[axis], lo[axis], lo[axis] + grid.cell[axis]);
            if rate.abs() < 1e-9 {
                if near > 0.0 || far < 0.0 {
                    return None;
                }
                continue;
            }
            let (first, last) = if rate > 0.0 { (near / rate, far / rate) } else { (far / rate, near / rate) };
            enter = f64::max(enter, first);
            if leave.is_none_or(|(at, _)| last < at - 1e-9) {
                leave = Some((last, Side::along(axis, rate > 0.0)));
            }
        }
        leave.filter(|&(at, _)| at >= enter).map(|(_, side)| side)
    }

    /// The cell in which the view meets a level.
    fn meets(&self, level: i32) -> Option<Cell> {
        let grid = self.world.grid();
        let distance = (f64::from(level) * grid.cell.y - self.eye.y) / self.look.y;
        let [x, _, z] = grid.cell_of(self.eye + self.look * distance);
        (distance.is_finite() && distance >= 0.0).then_some([x, level, z])
    }

    fn floor(&self) -> Cell {
        let own = shifted(self.cell, 1, (self.look.y > LOOKING_UP + 1e-12).into());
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
        let (grid, axis) = (self.world.grid(), self.ahead.axis());
        let own = self.world.store.plot.record_in(Slot::inside(self.cell)).map(|record| record.piece.site);
        let within = self.feet - grid.corner(self.cell);
        let share = if self.ahead.is_positive() {
            within[axis] / grid.cell[axis]
        } else {
            1.0 - within[axis] / grid.cell[axis]
        };
        own == Some(Site::Ramp { cell: self.cell, side: self.ahead }) && within.y > share * grid.cell.y - BENEATH
    }
}
