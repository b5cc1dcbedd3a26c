//! Posts, beams, sills, ridge caps and the like, made from a building itself. Trim is only drawn: nothing collides with it.
//!
//! ```
//! use daiku::{Piece, Side, World};
//! use daiku_tools::trim::{self, TrimKind};
//!
//! let mut world = World::default();
//! let wall = world.place(Piece::wall([0, 0, 0], Side::NegZ))?;
//! for trim in trim::of(&world, wall, &[TrimKind::Post, TrimKind::Beam]) {
//!     assert!(!trim.mesh.indices.is_empty()); // draw it at the wall's pose
//! }
//! # Ok::<(), daiku::Refusal>(())
//! ```

mod bars;
mod panes;
mod slopes;
mod walls;

use daiku::{Changes, Kind, Mesh, OpeningId, PieceId, World};

use bars::Bars;
use walls::Wall;

/// The kinds of trim. A game chooses those that suit each material.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum TrimKind {
    /// A post where walls turn a corner, or one ends.
    Post,
    /// Long and short stones in those places.
    Quoins,
    /// Uprights and braces along a wall, between its holes, as in a half-timbered house.
    Studs,
    /// A beam along the top of a wall.
    Beam,
    /// A thicker course along the foot of a wall that stands on the ground.
    Plinth,
    /// A ledge under each window that has a level foot.
    Sill,
    /// Shutters beside each window that has upright sides, where there is room.
    Shutters,
    /// Bars across glass, clipped to its shape.
    GlazingBars,
    /// A handle on each side of a door.
    Handle,
    /// Caps on the ridges and hips of a roof, and a finial on a cone.
    RidgeCap,
    /// Treads on a ramp.
    Steps,
}

impl TrimKind {
    /// Every kind.
    pub const ALL: &[Self] = {
        use TrimKind::*;
        &[Post, Quoins, Studs, Beam, Plinth, Sill, Shutters, GlazingBars, Handle, RidgeCap, Steps]
    };
}

/// All the trim of one kind on a piece, or on one of its panes.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Trim {
    /// What it is.
    pub kind: TrimKind,
    /// Its triangles, in the piece's own space, with UVs in metres along its grain.
    pub mesh: Mesh,
    /// Which of [`Geometry::panes`](daiku::Geometry::panes) it is on, if any. It swings with a door.
    pub pane: Option<usize>,
    /// That pane's opening.
    pub opening: Option<OpeningId>,
}

/// A piece's trim of some kinds. Those that do not suit it give nothing. It keeps clear of holes.
pub fn of(world: &World, id: PieceId, kinds: &[TrimKind]) -> Vec<Trim> {
    let Some((piece, geometry)) = world.piece(id).zip(world.geometry(id)).filter(|_| !kinds.is_empty()) else {
        return Vec::new();
    };
    let wall = Wall::of(world, id, piece, &geometry);
    let mut all = Vec::new();
    let mut add = |kind, bars: Bars, pane, opening| {
        all.extend(bars.finish().map(|mesh| Trim { kind, mesh, pane, opening }));
    };
    for &kind in kinds {
        let mut bars = Bars::default();
        match (kind, &wall, piece.site.kind()) {
            (TrimKind::GlazingBars | TrimKind::Handle, ..)
                if world.openings_in(id).is_empty() && piece.door_hinge().is_none() => {}
            (TrimKind::GlazingBars | TrimKind::Handle, ..) => {
                for (index, pane) in geometry.panes().iter().enumerate() {
                    add(kind, panes::trim(world, &geometry, pane, kind), Some(index), pane.opening);
                }
            }
            (_, Some(wall), _) => wall.add(kind, &mut bars),
            (TrimKind::RidgeCap, _, Kind::Roof | Kind::FreeRoof) => slopes::add_ridge_caps(&geometry.mesh(), &mut bars),
            (TrimKind::Steps, _, Kind::Ramp) => slopes::add_steps(&geometry.mesh(), &mut bars),
            _ => {}
        }
        add(kind, bars, None, None);
    }
    all
}

/// The pieces whose trim some changes may have altered, besides those that they change or reshape: the walls that end
/// where a changed one does. `world` is as they left it.
pub fn also_changed(world: &World, changes: &Changes) -> Vec<PieceId> {
    let moved =
        changes.pieces().iter().filter(|change| change.before.map(|it| it.site) != change.after.map(|it| it.site));
    let pieces = moved.flat_map(|change| change.before.iter().chain(&change.after));
    let mut ids: Vec<PieceId> = pieces.flat_map(|piece| walls::meeting(world, piece)).collect();
    ids.sort_unstable();
    ids.dedup();
    ids
}
