//! All that a piece's geometry depends on. Pieces with equal recipes share one body.

use std::sync::Arc;

use super::mitre::Claim;
use super::shard::Shard;
use super::{butt, tiles};
use crate::grid::{Grid, Side};
use crate::opening::{Fill, Hinge};
use crate::piece::{Edit, Piece, Site};
use crate::shape::Outline;
use crate::shape::loops::Rect;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Recipe {
    pub stock: Stock,
    /// How the door of a tile edit hangs, if there is one.
    pub door: Option<Swing>,
    /// Its openings, in the order of their ids.
    pub cuts: Vec<Cut>,
    /// What it gets where it overlaps its neighbours, unless that is just what its joints give it.
    pub portion: Option<Arc<Portion>>,
    /// How much thicker a floor is, downward, in fixed point.
    pub footing: i32,
}

impl Recipe {
    pub fn new(piece: &Piece, grid: &Grid, joints: Joints, cuts: Vec<Cut>) -> Self {
        let swing = |hinge| Swing { open: piece.door_open, hinge, backward: super::is_backward(piece) };
        let door = piece.door_hinge().map(swing);
        Self {
            stock: Stock { form: Form::of(&piece.site, grid), edit: piece.edit, joints },
            door,
            cuts,
            portion: None,
            footing: piece.footing,
        }
    }

    /// A rectangle round each hole that an edit or an opening makes in a wall or floor.
    pub fn hole_bounds(&self, grid: &Grid) -> impl Iterator<Item = Rect> {
        let edited = tiles::cutters(self.stock.form, self.stock.edit, grid).into_loops();
        edited.map(|ring| Rect::around(&ring)).chain(self.cuts.iter().map(Cut::bounds))
    }

    /// See [`Joints::notches`].
    pub fn notches(&self, grid: &Grid) -> u32 {
        self.stock.joints.notches(self.holed_zones(grid))
    }

    /// The zones of a wall or floor that its holes may reach. See [`butt`].
    #[inline]
    pub fn holed_zones(&self, grid: &Grid) -> u32 {
        let is_plain = self.cuts.is_empty() && self.stock.edit == Edit::None;
        let Some(rect) = self.stock.form.rect(grid).filter(|_| !is_plain) else { return 0 };
        self.hole_bounds(grid).fold(0, |zones, hole| zones | butt::reached(&hole, rect.hi, grid.half_steps))
    }
}

/// What a piece gets once overlaps are shared out, in its first facet's space. Its own holes are yet to be cut from it.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Portion {
    pub shards: Vec<Shard>,
    /// Whether these are all that it gets. If not, they are added to what its joints give it.
    pub replaces_claim: bool,
    /// Whether it meets too many others to yield to them.
    pub is_crowded: bool,
}

/// A piece before any hole is cut in it.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Stock {
    pub form: Form,
    pub edit: Edit,
    pub joints: Joints,
}

/// A site without its place.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Form {
    /// A wall, on the grid or off it, with its size and half its thickness in fixed point.
    Wall {
        size: [i32; 2],
        half: i32,
    },
    Floor,
    Ramp(Side),
    Roof,
}

impl Form {
    pub fn of(site: &Site, grid: &Grid) -> Self {
        match *site {
            Site::Wall { side, .. } => Self::Wall { size: grid.face_size(side.axis()), half: grid.half_steps },
            Site::FreeWall(wall) => Self::Wall { size: wall.size(), half: wall.half_steps(grid) },
            Site::Floor { .. } => Self::Floor,
            Site::Ramp { side, .. } => Self::Ramp(side),
            Site::Roof { .. } => Self::Roof,
        }
    }

    /// The rectangle of a wall or floor.
    pub fn rect(self, grid: &Grid) -> Option<Rect> {
        match self {
            Self::Wall { size, .. } => Some(Rect::sized(size)),
            Self::Floor => Some(Rect::sized(grid.face_size(1))),
            Self::Ramp(_) | Self::Roof => None,
        }
    }

    /// Half its thickness, in fixed point.
    pub fn half(self, grid: &Grid) -> i32 {
        if let Self::Wall { half, .. } = self { half } else { grid.half_steps }
    }
}

/// How a piece meets its neighbours.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Joints {
    /// A wall or floor on the grid: which zones of its plane it fills. See [`butt`].
    Butt(u32),
    /// A ramp or roof: what stands round each level edge of its cell. See [`super::bevel`].
    Bevel([u8; 8]),
    /// A free wall that joins another, or lies inside one. See [`super::mitre`].
    Mitre(Arc<Claim>),
}

impl Joints {
    /// Those of a piece that stands alone.
    pub const NONE: Self = Self::Butt(butt::ALONE);

    /// See [`butt::notches`]. Only walls and floors on the grid have any that matter.
    #[inline]
    pub fn notches(&self, holed_zones: u32) -> u32 {
        if let &Self::Butt(zones) = self { butt::notches(zones, holed_zones) } else { 0 }
    }
}

/// An opening as one piece sees it.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Cut {
    pub outline: Outline,
    /// Its origin: in u and v, or in a ramp or roof the local x and z.
    pub at: [i32; 2],
    /// The facet that it lies in, if its origin is as near to that as to any.
    pub tied_facet: u8,
    pub fill: Fill,
    pub swing: Swing,
}

impl Cut {
    /// A rectangle round it, in a wall or floor.
    pub fn bounds(&self) -> Rect {
        self.outline.bounds().moved(self.at)
    }
}

/// How a door hangs.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct Swing {
    pub open: bool,
    pub hinge: Hinge,
    /// Whether it opens against the slab's upper side, which in a wall is local +z.
    pub backward: bool,
}
