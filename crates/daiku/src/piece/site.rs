use serde::{Deserialize, Serialize};

use super::{FigureSite, FreeWall, PropSite, Stairs};
use crate::grid::{Grid, Side, Slot};
use crate::limits;
use crate::math::{Axes, Vec3};
use crate::refusal::{Result, require};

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
    /// A flat outline of any shape, at any slope.
    Slab,
    /// A roof over any outline.
    FreeRoof,
    /// A straight flight of steps.
    Stairs,
    /// One of the game's own kinds.
    Prop,
}

impl Kind {
    /// Each with its name, in order.
    pub(crate) const NAMED: [(&str, Self); 9] = [
        ("wall", Self::Wall),
        ("floor", Self::Floor),
        ("ramp", Self::Ramp),
        ("roof", Self::Roof),
        ("free_wall", Self::FreeWall),
        ("slab", Self::Slab),
        ("free_roof", Self::FreeRoof),
        ("stairs", Self::Stairs),
        ("prop", Self::Prop),
    ];

    /// Its name in scripts and exports, such as `"free_wall"`.
    pub fn name(self) -> &'static str {
        Self::NAMED[self as usize].0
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
    /// A slab, made from a [`Figure`](crate::Figure). Like all that follow, it takes no slot.
    Slab(FigureSite),
    /// A roof off the grid, made from a [`Figure`](crate::Figure).
    FreeRoof(FigureSite),
    /// Stairs.
    Stairs(Stairs),
    /// A [`Prop`](crate::Prop).
    Prop(PropSite),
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
            Self::Slab(_) => Kind::Slab,
            Self::FreeRoof(_) => Kind::FreeRoof,
            Self::Stairs(_) => Kind::Stairs,
            Self::Prop(_) => Kind::Prop,
        }
    }

    /// Its cell, unless it is off the grid.
    pub fn cell(&self) -> Option<[i32; 3]> {
        match *self {
            Self::Wall { cell, .. } | Self::Floor { cell } | Self::Ramp { cell, .. } | Self::Roof { cell } => {
                Some(cell)
            }
            Self::FreeWall(_) | Self::Slab(_) | Self::FreeRoof(_) | Self::Stairs(_) | Self::Prop(_) => None,
        }
    }

    #[inline]
    pub(crate) fn slot(&self) -> Option<Slot> {
        match *self {
            Self::Wall { cell, side } => Some(Slot::wall(cell, side)),
            Self::Floor { cell } => Some(Slot::face(cell, 1)),
            Self::Ramp { cell, .. } | Self::Roof { cell } => Some(Slot::inside(cell)),
            Self::FreeWall(_) | Self::Slab(_) | Self::FreeRoof(_) | Self::Stairs(_) | Self::Prop(_) => None,
        }
    }

    #[inline]
    pub(crate) fn figure(&self) -> Option<&FigureSite> {
        if let Self::Slab(site) | Self::FreeRoof(site) = self { Some(site) } else { None }
    }

    #[inline]
    pub(crate) fn prop(&self) -> Option<&PropSite> {
        if let Self::Prop(site) = self { Some(site) } else { None }
    }

    /// Where a piece off the grid starts, in fixed point.
    pub(crate) fn free_origin(&self) -> Option<[i32; 3]> {
        match self {
            Self::FreeWall(FreeWall { from, .. }) | Self::Stairs(Stairs { from, .. }) => Some(*from),
            Self::Prop(site) => Some(site.origin),
            site => site.figure().map(|site| site.origin),
        }
    }

    /// The piece's local space. A wall or stairs have x toward their other end and y up, and a prop has its pose.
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
            Self::Slab(site) | Self::FreeRoof(site) => Axes { origin: site.origin(), ..Axes::IDENTITY },
            Self::Prop(site) => site.axes(),
            Self::Stairs(stairs) => {
                let ahead = (stairs.head() - stairs.foot()).flat().normalized();
                Axes::new(stairs.foot(), ahead.unwrap_or(Vec3::X), Vec3::Y)
            }
        }
    }

    /// Whether [`Facing::Positive`](super::Facing) is against the piece's local z: so it is for a wall that looks along x.
    pub(crate) fn is_reversed(&self) -> bool {
        matches!(self, Self::Wall { side, .. } if side.axis() == 0)
    }

    pub(crate) fn check(&self, grid: &Grid) -> Result<()> {
        match self {
            Self::FreeWall(wall) => return wall.check(grid),
            Self::Stairs(stairs) => return stairs.check(),
            Self::Prop(site) => return site.check(),
            Self::Slab(site) | Self::FreeRoof(site) => return site.origin().checked("the first point").map(drop),
            _ => {}
        }
        let cell = self.slot().map_or([0; 3], |slot| slot.cell);
        let extent = limits::EXTENT;
        require!(grid.corner(cell).largest() <= extent, TooLarge, "the cell is more than {extent} m from the origin");
        Ok(())
    }
}
