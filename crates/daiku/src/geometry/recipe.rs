//! All that a piece's geometry depends on. Pieces with equal recipes share one body.

use std::hash::{Hash, Hasher};
use std::ops::Deref;
use std::sync::Arc;

use super::figures::Kit;
use super::form::Form;
use super::mitre::Claim;
use super::shard::Shard;
use super::{butt, tiles};
use crate::grid::Grid;
use crate::math::Bounds;
use crate::opening::Fill;
use crate::piece::{Edit, Hinge, Piece};
use crate::shape::Outline;
use crate::shape::loops::Rect;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Recipe {
    pub stock: Stock,
    /// How the door of a tile edit hangs, if there is one.
    pub door: Option<Swing>,
    /// Its openings, in the order of their ids.
    pub cuts: Cuts,
    /// What it gets where it overlaps its neighbours, unless that is just what its joints give it.
    pub portion: Option<Arc<Portion>>,
    /// How much thicker a floor is, downward, in fixed point.
    pub footing: i32,
}

impl Recipe {
    #[inline]
    pub fn new(piece: &Piece, kit: &Kit, joints: Joints, cuts: Vec<Cut>) -> Self {
        let swing =
            |hinge| Swing { open: piece.door_open, hinge, backward: super::is_backward(piece) != piece.swung_back };
        let door = piece.door_hinge().map(swing);
        Self {
            stock: Stock { form: Form::of(&piece.site, kit), edit: piece.edit, joints },
            door,
            cuts: Cuts((!cuts.is_empty()).then(|| cuts.into())),
            portion: None,
            footing: piece.footing,
        }
    }

    /// The same, with other joints.
    pub fn rejoined(&self, joints: Joints) -> Self {
        let Self { stock, cuts, portion, .. } = self;
        let stock = Stock { joints, form: stock.form.clone(), edit: stock.edit };
        Self { stock, cuts: cuts.clone(), portion: portion.clone(), ..*self }
    }

    /// All of it but its joints, to compare or to hash.
    #[inline]
    pub fn without_joints(&self) -> (&Form, &Edit, &Option<Swing>, &Cuts, &Option<Arc<Portion>>, &i32) {
        let Self { stock: Stock { form, edit, joints: _ }, door, cuts, portion, footing } = self;
        (form, edit, door, cuts, portion, footing)
    }

    /// If it is a wall or floor of a slot's size that has nothing but its butt joints, the first axis across which
    /// slots have that size.
    #[inline]
    pub fn standard_face(&self, grid: &Grid) -> Option<u8> {
        let Self { stock: Stock { form, edit, joints }, door, cuts, portion, footing } = self;
        let is_whole = *edit == Edit::None && door.is_none() && cuts.is_empty();
        if !is_whole || portion.is_some() || *footing != 0 || !matches!(joints, Joints::Butt(_)) {
            return None;
        }
        match *form {
            Form::Floor => Some(1),
            Form::Wall { size, half } if half == grid.half_steps => {
                [0, 2].into_iter().find(|&axis| size == grid.face_size(axis.into()))
            }
            _ => None,
        }
    }

    /// A rectangle round each hole that an edit or an opening makes in a wall or floor.
    pub fn hole_bounds(&self, grid: &Grid) -> impl Iterator<Item = Rect> {
        self.edit_bounds(grid).chain(self.cuts.iter().map(Cut::bounds))
    }

    fn edit_bounds(&self, grid: &Grid) -> impl Iterator<Item = Rect> + use<> {
        tiles::cutters(&self.stock.form, self.stock.edit, grid).into_loops().map(|ring| Rect::around(&ring))
    }

    /// A rectangle round each hole that its edit makes, and whether that is open: all are but a shut door.
    pub fn edited_holes(&self, grid: &Grid) -> Vec<(Rect, bool)> {
        let mut cutters = tiles::cutters(&self.stock.form, self.stock.edit, grid);
        let door = cutters.door.take().map(|ring| (Rect::around(&ring), self.door.is_some_and(|door| door.open)));
        cutters.into_loops().map(|ring| (Rect::around(&ring), true)).chain(door).collect()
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
        let reach = |zones, hole: Rect| zones | butt::reached(&hole, rect.hi, grid.half_steps);
        let of_cuts = self.cuts.iter().map(Cut::bounds).fold(0, reach);
        if self.stock.edit == Edit::None { of_cuts } else { self.edit_bounds(grid).fold(of_cuts, reach) }
    }

    /// The zones of a wall or floor that its glass and doors may reach.
    pub fn paned_zones(&self, grid: &Grid) -> u32 {
        let Some(rect) = self.stock.form.rect(grid) else { return 0 };
        let tile_door = self.door.and_then(|_| tiles::cutters(&self.stock.form, self.stock.edit, grid).door);
        let filled = self.cuts.iter().filter(|cut| cut.fill != Fill::Open).map(Cut::bounds);
        let panes = filled.chain(tile_door.map(|ring| Rect::around(&ring)));
        panes.fold(0, |zones, pane| zones | butt::reached(&pane, rect.hi, grid.half_steps))
    }
}

/// What a piece gets once overlaps are shared out, in its first facet's space. Its own holes are yet to be cut from it.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct Portion {
    pub shards: Vec<Shard>,
    /// Whether these are all that it gets. If not, they are added to what its joints give it.
    pub replaces_claim: bool,
    /// Whether it meets too many others to yield to them.
    pub is_crowded: bool,
    /// In a curved wall, the segments that get only their shards, in order.
    pub replaced: Vec<u16>,
    /// In a level slab, what it leaves to others.
    pub ceded: Option<Outline>,
    /// In a wall or floor on the grid, what its glass and doors may cover, unless that is its claim.
    pub pane_outline: Option<Outline>,
}

/// A piece before any hole is cut in it.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Stock {
    pub form: Form,
    pub edit: Edit,
    pub joints: Joints,
}

impl Stock {
    /// A box round what a free wall claims, in the piece's space.
    pub fn claimed_bounds(&self) -> Bounds {
        let Joints::Mitre(claim) = &self.joints else { return Bounds::EMPTY };
        let Some(bend) = self.form.bend() else { return claim.bounds() };
        claim
            .shards
            .iter()
            .map(|shard| shard.bounds().placed(&bend.axes(shard.segment.into())))
            .fold(Bounds::EMPTY, Bounds::union)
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

    /// The zones that it fills, which are none unless it is a butt.
    #[inline]
    pub fn zones(&self) -> u32 {
        if let &Self::Butt(zones) = self { zones } else { 0 }
    }

    /// See [`butt::notches`]. Only walls and floors on the grid have any that matter.
    #[inline]
    pub fn notches(&self, holed_zones: u32) -> u32 {
        butt::notches(self.zones(), holed_zones)
    }
}

/// A piece's openings. Its bodies pass them on as its joints change, so a clone costs O(1).
#[derive(Clone, Debug, Default, Eq)]
pub(crate) struct Cuts(Option<Arc<[Cut]>>);

impl Deref for Cuts {
    type Target = [Cut];

    #[inline]
    fn deref(&self) -> &[Cut] {
        self.0.as_deref().unwrap_or_default()
    }
}

impl PartialEq for Cuts {
    #[inline]
    fn eq(&self, other: &Self) -> bool {
        match (&self.0, &other.0) {
            (Some(own), Some(others)) => Arc::ptr_eq(own, others) || own == others,
            (own, others) => own.is_none() && others.is_none(),
        }
    }
}

impl Hash for Cuts {
    #[inline]
    fn hash<H: Hasher>(&self, state: &mut H) {
        self[..].hash(state);
    }
}

/// An opening as one piece sees it.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Cut {
    pub outline: Outline,
    /// Its origin: in u and v, or in a ramp or roof the local x and z.
    pub at: [i32; 2],
    /// See [`PlacedOpening::tied_facet`](crate::opening::PlacedOpening::tied_facet).
    pub tied_facet: u16,
    pub fill: Fill,
    /// A breach has no frame.
    pub is_breach: bool,
    pub swing: Swing,
    /// See [`Link::jambs`](crate::opening::Link::jambs).
    pub jambs: Option<[[i32; 2]; 2]>,
    /// What it covers of a free roof's other facets, in the u and v of each.
    pub spills: Vec<(u16, Outline)>,
}

impl Cut {
    pub fn point_count(&self) -> usize {
        self.outline.point_count() * (1 + self.spills.len())
    }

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
