use serde::{Deserialize, Serialize};

use crate::grid::{Grid, STEPS, Side, Slot, WHOLE_STEP, fixed, metres};
use crate::limits;
use crate::math::{Axes, Vec3};
use crate::refusal::{Result, in_range, require};

/// The kinds of piece.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Kind {
    /// On a side of a cell.
    Wall,
    /// On the bottom of a cell.
    Floor,
    /// Across a cell, from a bottom edge to the opposite top edge.
    Ramp,
    /// A pyramid over the bottom of a cell.
    Roof,
    /// A wall off the grid.
    FreeWall,
}

impl Kind {
    /// Its name in scripts and exports, such as `"free_wall"`.
    pub fn name(self) -> &'static str {
        ["wall", "floor", "ramp", "roof", "free_wall"][self as usize]
    }
}

/// What kind a piece is, and where it stands.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Site {
    /// A wall. The two cells that share a face share its slot.
    Wall {
        /// Either of the cells beside it.
        cell: [i32; 3],
        /// The side of that cell on which it stands.
        side: Side,
    },
    /// A floor.
    Floor {
        /// The cell above it.
        cell: [i32; 3],
    },
    /// A ramp. It shares its slot with a roof.
    Ramp {
        /// The cell that it crosses.
        cell: [i32; 3],
        /// The side toward which it rises.
        side: Side,
    },
    /// A roof. It shares its slot with a ramp.
    Roof {
        /// The cell on whose bottom it stands.
        cell: [i32; 3],
    },
    /// A wall off the grid. It takes no slot, and may cross other pieces.
    FreeWall(FreeWall),
}

impl Site {
    /// The kind of piece that stands here.
    pub fn kind(&self) -> Kind {
        match self {
            Self::Wall { .. } => Kind::Wall,
            Self::Floor { .. } => Kind::Floor,
            Self::Ramp { .. } => Kind::Ramp,
            Self::Roof { .. } => Kind::Roof,
            Self::FreeWall(_) => Kind::FreeWall,
        }
    }

    /// Its cell, unless it is a free wall.
    pub fn cell(&self) -> Option<[i32; 3]> {
        match *self {
            Self::Wall { cell, .. } | Self::Floor { cell } | Self::Ramp { cell, .. } | Self::Roof { cell } => {
                Some(cell)
            }
            Self::FreeWall(_) => None,
        }
    }

    #[inline]
    pub(crate) fn slot(&self) -> Option<Slot> {
        match *self {
            Self::Wall { cell, side } => Some(Slot::wall(cell, side)),
            Self::Floor { cell } => Some(Slot::face(cell, 1)),
            Self::Ramp { cell, .. } | Self::Roof { cell } => Some(Slot::inside(cell)),
            Self::FreeWall(_) => None,
        }
    }

    /// The piece's local space. A wall has x along u and y up; the others are not turned.
    #[inline(always)]
    pub(crate) fn axes(&self, grid: &Grid) -> Axes {
        match *self {
            Self::Wall { cell, side } => {
                let origin = grid.corner(Slot::wall(cell, side).cell);
                let (u, w) = if side.axis() == 0 { (Vec3::Z, Vec3::new(-1.0, 0.0, 0.0)) } else { (Vec3::X, Vec3::Z) };
                Axes { origin, u, v: Vec3::Y, w }
            }
            Self::Floor { cell } | Self::Ramp { cell, .. } | Self::Roof { cell } => {
                Axes { origin: grid.corner(cell), ..Axes::IDENTITY }
            }
            Self::FreeWall(wall) => {
                Axes::new(wall.start(), (wall.end() - wall.start()).normalized().unwrap_or(Vec3::X), Vec3::Y)
            }
        }
    }

    /// Whether [`Facing::Positive`](super::Facing) is against the piece's local z: so it is for a wall that looks along x.
    pub(crate) fn is_reversed(&self) -> bool {
        matches!(self, Self::Wall { side, .. } if side.axis() == 0)
    }

    pub(crate) fn check(&self, grid: &Grid) -> Result<()> {
        if let Self::FreeWall(wall) = self {
            return wall.check();
        }
        let cell = self.slot().map_or([0; 3], |slot| slot.cell);
        let extent = limits::EXTENT;
        require!(grid.corner(cell).largest() <= extent, TooLarge, "the cell is more than {extent} m from the origin");
        Ok(())
    }
}

/// Where a free wall stands. Make one with [`Piece::free_wall`](crate::Piece::free_wall).
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct FreeWall {
    pub(crate) from: [i32; 3],
    pub(crate) to: [i32; 3],
    pub(crate) height: i32,
    /// Half its thickness, or 0 for the world's.
    pub(crate) half: i32,
}

/// Stands for a number that was not finite, until the piece is checked.
pub(super) const NOT_FINITE: i32 = i32::MIN;

pub(super) fn encode(metres: f64) -> i32 {
    if metres.is_finite() { fixed(metres).max(NOT_FINITE + 1) } else { NOT_FINITE }
}

impl FreeWall {
    pub(super) fn new(from: Vec3, to: Vec3, height: f64) -> Self {
        Self { from: from.to_array().map(encode), to: to.to_array().map(encode), height: encode(height), half: 0 }
    }

    pub(super) fn set_thickness(&mut self, thickness: f64) {
        // A thickness that rounds to nothing must be refused, not taken for the world's.
        self.half = Some(encode(thickness / 2.0)).filter(|&half| half != 0).unwrap_or(-1);
    }

    /// The end of its foot where u is 0.
    pub fn start(&self) -> Vec3 {
        self.from.map(metres).into()
    }

    /// The other end of its foot.
    pub fn end(&self) -> Vec3 {
        self.to.map(metres).into()
    }

    /// How high it is.
    pub fn height(&self) -> f64 {
        metres(self.height)
    }

    /// How thick it is, if it does not have the world's thickness.
    pub fn thickness(&self) -> Option<f64> {
        (self.half != 0).then(|| 2.0 * metres(self.half))
    }

    /// Its length and height in fixed point. The length is rounded up, so that walls in a row leave no crack.
    pub(crate) fn size(&self) -> [i32; 2] {
        [((self.end() - self.start()).length() * STEPS - WHOLE_STEP).ceil() as i32, self.height]
    }

    pub(crate) fn half_steps(&self, grid: &Grid) -> i32 {
        if self.half == 0 { grid.half_steps } else { self.half }
    }

    /// The same wall in its one spelling: run from its lesser end, and with its thickness given.
    pub(crate) fn canonical(&self, grid: &Grid) -> Self {
        Self { from: self.from.min(self.to), to: self.from.max(self.to), half: self.half_steps(grid), ..*self }
    }

    fn check(&self) -> Result<()> {
        let mut numbers = self.from.iter().chain(&self.to).chain([&self.height, &self.half]);
        require!(
            numbers.all(|&n| n != NOT_FINITE),
            Invalid,
            "a free wall's from, to, height and thickness must be finite"
        );
        let (start, end) = (self.start().checked("from")?, self.end().checked("to")?);
        require!(start.y == end.y, Invalid, "from and to must be at the same height, not {} and {}", start.y, end.y);
        in_range("the free wall's length", (end - start).length(), 0.001, limits::SIZE)?;
        in_range("height", self.height(), 0.001, limits::SIZE)?;
        require!(self.half == 0 || self.half >= 5, Invalid, "thickness must be at least 0.001");
        in_range("thickness", self.thickness().unwrap_or(0.0), 0.0, limits::SIZE)
    }
}
