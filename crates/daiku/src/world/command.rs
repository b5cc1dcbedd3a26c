//! The one way to change a world.

use serde::{Deserialize, Serialize};

use super::{Blast, Paste, Patch};
use crate::id::{OpeningId, PieceId, PlotId, SceneryId};
use crate::limits;
use crate::math::{Pose, Vec3};
use crate::opening::{Fill, Opening};
use crate::piece::{Edit, Figure, Part, Piece, Prop, Site};
use crate::plot::Plot;
use crate::scenery::Scenery;
use crate::settings::MaterialId;
use crate::shape::Shape;

/// A change to a world. It is applied whole or not at all, and gives the same result on every machine.
///
/// Commands can be sent over a network, by [`to_bytes`](Self::to_bytes) or in any `serde` format. Everything in one is
/// checked when it is applied.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Command {
    /// Builds a piece.
    Place(Piece),
    /// Takes a piece away. All that it alone held up falls.
    Remove(PieceRef),
    /// Replaces a piece's edit; [`Edit::None`] resets it.
    Edit {
        /// The piece.
        piece: PieceRef,
        /// Its new edit.
        edit: Edit,
    },
    /// Takes health from a piece. With none left it is removed.
    Damage {
        /// The piece.
        piece: PieceRef,
        /// The health to take.
        amount: f64,
    },
    /// Gives health back to a piece, up to what its material has. With all of it, its breaches close.
    Repair {
        /// The piece.
        piece: PieceRef,
        /// The health to give.
        amount: f64,
    },
    /// Changes what a piece is made of. It keeps its openings, and the same share of its health. What it can
    /// no longer hold up falls, and so may the piece itself.
    SetMaterial {
        /// The piece.
        piece: PieceRef,
        /// Its new material.
        material: MaterialId,
    },
    /// Changes the game's own data and style on a piece.
    Tag {
        /// The piece.
        piece: PieceRef,
        /// Its new data, if any.
        data: Option<u64>,
        /// Its new style, if any.
        style: Option<u32>,
    },
    /// Cuts an opening. In a grid wall or floor it also cuts the same owner's other pieces in that plane.
    Cut {
        /// A piece that the shape touches.
        piece: PieceRef,
        /// What to cut, and where.
        opening: Opening,
    },
    /// Moves an opening within its plane or piece.
    MoveOpening {
        /// The opening.
        opening: OpeningId,
        /// A world point, which is projected to give its new origin.
        at: Vec3,
    },
    /// Gives an opening another shape, size or turn about the same origin.
    ReshapeOpening {
        /// The opening.
        opening: OpeningId,
        /// Its new shape.
        shape: Shape,
        /// How far that is turned, in degrees from u toward v.
        rotate: f64,
    },
    /// Takes an opening away, which restores what it cut.
    RemoveOpening(OpeningId),
    /// Takes health from an opening. With none left it is removed, or [left open](crate::WhenBroken).
    DamageOpening {
        /// The opening.
        opening: OpeningId,
        /// The health to take.
        amount: f64,
    },
    /// Gives health back to an opening, up to [`Settings::opening_health`](crate::Settings::opening_health).
    RepairOpening {
        /// The opening.
        opening: OpeningId,
        /// The health to give.
        amount: f64,
    },
    /// Changes the game's own data and style on an opening.
    TagOpening {
        /// The opening.
        opening: OpeningId,
        /// Its new data, if any.
        data: Option<u64>,
        /// Its new style, if any.
        style: Option<u32>,
    },
    /// Changes what is in an opening. [`Fill::Open`] breaks its glass.
    SetFill {
        /// The opening.
        opening: OpeningId,
        /// Its new fill.
        fill: Fill,
    },
    /// Opens or shuts a door.
    SwingDoor {
        /// The door.
        door: Door,
        /// Whether it should stand open.
        open: bool,
    },
    /// Adds scenery.
    AddScenery(Scenery),
    /// Moves scenery. All that it no longer holds up falls.
    MoveScenery {
        /// The scenery.
        scenery: SceneryId,
        /// Its new pose.
        pose: Pose,
    },
    /// Takes scenery away. All that it alone held up falls.
    RemoveScenery(SceneryId),
    /// Builds all of a blueprint, with new ids.
    Paste(Paste),
    /// Several commands in order, as one step. Each one's collapse happens before the next is applied.
    /// [`World::first_refused`](crate::World::first_refused) says which one gets it refused.
    ///
    /// Groups deeper than [`limits::GROUP_DEPTH`] are refused, even by `serde`.
    Group(#[serde(deserialize_with = "super::nesting::nested")] Vec<Command>),
    /// Takes a step back, with the same ids. [`Changes::inverse`](crate::Changes::inverse) makes these.
    Restore(Patch),
    /// Several commands in order, as one step, less those that are refused: [`Changes::refused`](crate::Changes::refused)
    /// lists them.
    ///
    /// Support is worked out once, at the end, so order does not matter to it. A command whose new or moved piece
    /// nothing holds then is refused. Each command has its ids set aside, refused or not, so that they can be known
    /// beforehand. A group in a batch is taken or left whole, with any batch in it.
    Batch(#[serde(deserialize_with = "super::nesting::nested")] Vec<Command>),
    /// Adds a plot.
    AddPlot(Plot),
    /// Moves a plot, and reshapes nothing. For a vehicle that costs the same at any size. In any other plot, all that
    /// the ground and scenery no longer hold up falls.
    MovePlot {
        /// The plot.
        plot: PlotId,
        /// Its new pose.
        pose: Pose,
    },
    /// Takes a plot away, with all its pieces.
    RemovePlot(PlotId),
    /// Raises or digs a patch of a height field. All that it no longer holds up falls. It costs what it changes.
    SetHeights {
        /// The height field.
        scenery: SceneryId,
        /// The column and row of the patch's first height.
        from: [u32; 2],
        /// How many heights make a row of the patch.
        columns: u32,
        /// The patch's heights, row by row.
        heights: Vec<f32>,
    },
    /// Builds a slab or a free roof.
    PlaceFigure {
        /// Its material, owner, plot and the rest. Start from [`Figure::piece`]: the site is always the figure's.
        piece: Piece,
        /// Its outline.
        figure: Figure,
    },
    /// Builds stairs, and cuts their well in the floors and slabs over them. It removes any that the well leaves nothing
    /// of. After the stairs' own id, it takes [`limits::OPENINGS_IN_A_WELL`] more, however many it needs.
    PlaceWithWell {
        /// The stairs.
        piece: Piece,
        /// How much is kept clear, in metres up from the line through the steps' front edges.
        headroom: f64,
    },
    /// Moves a piece within its plot. It keeps its id and its paint, and its openings keep their u and v in it;
    /// in a ramp, their place seen from above. It must
    /// stand there, and all that it alone held up falls.
    ///
    /// An opening that it shares with other pieces goes with it only if its middle is in this one.
    MovePiece {
        /// The piece.
        piece: PieceRef,
        /// A site of its kind. A free wall can take another length, bulge, height or thickness, and a prop another definition.
        to: Site,
    },
    /// As [`MovePiece`](Self::MovePiece), for a slab or a free roof.
    SetFigure {
        /// The piece.
        piece: PieceRef,
        /// Its new outline.
        figure: Figure,
    },
    /// Drags a corner. Every free wall, slab and free roof that has a corner there follows, and so does all that has one
    /// at the top or the foot of such a wall. An opening in a wall keeps its distance from the end that stays.
    MoveCorner {
        /// The plot in whose space the points are, unless they are on the world's own grid.
        plot: Option<PlotId>,
        /// Where the corner is, to within a millimetre.
        corner: Vec3,
        /// Where it goes.
        to: Vec3,
    },
    /// Paints one part of a piece.
    Paint {
        /// The piece.
        piece: PieceRef,
        /// Its front, back, rim or lining.
        part: Part,
        /// A key by which the game picks a finish, or `None` to strip it.
        style: Option<u32>,
    },
    /// Opens a door away from someone. One that is open stays as it is.
    OpenDoor {
        /// The door.
        door: Door,
        /// Where they stand, in the world.
        from: Vec3,
    },
    /// Gives the world a kind of prop. Its name then stands for it, and pieces of an older one with that name stay as they
    /// are. It is no step of a [`History`](crate::History): only a rollback takes it back.
    Define(Prop),
    /// Damages all in reach at once, and perhaps carves breaches.
    Blast(Blast),
}

impl Command {
    /// [`Command::Cut`], for a piece's id or site.
    pub fn cut(piece: impl Into<PieceRef>, opening: Opening) -> Self {
        Self::Cut { piece: piece.into(), opening }
    }

    /// [`Command::Remove`], for a piece's id or site.
    pub fn remove(piece: impl Into<PieceRef>) -> Self {
        Self::Remove(piece.into())
    }

    /// Replaces a piece's edit.
    pub fn edit(piece: impl Into<PieceRef>, edit: Edit) -> Self {
        Self::Edit { piece: piece.into(), edit }
    }

    /// [`Command::Repair`] of all that a piece has lost, which closes its breaches.
    pub fn repair(piece: impl Into<PieceRef>) -> Self {
        Self::Repair { piece: piece.into(), amount: f64::MAX }
    }

    /// How many ids it takes, when it lies in so many groups. Those nested too deep to be run take none.
    pub(crate) fn ids_taken(&self, depth: usize) -> u64 {
        match self {
            Self::Place(_) | Self::Cut { .. } | Self::AddScenery(_) | Self::AddPlot(_) | Self::PlaceFigure { .. } => 1,
            Self::PlaceWithWell { .. } => 1 + limits::OPENINGS_IN_A_WELL as u64,
            Self::Blast(blast) => blast.ids_taken(),
            Self::Paste(paste) => (paste.blueprint.piece_count() + paste.blueprint.opening_count()) as u64,
            Self::Group(commands) | Self::Batch(commands) if depth < limits::GROUP_DEPTH => {
                commands.iter().map(|command| command.ids_taken(depth + 1)).sum()
            }
            _ => 0,
        }
    }
}

/// A piece, named by its id or by where it stands. An id, a site and a `&Piece` convert with `into()`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[non_exhaustive]
pub enum PieceRef {
    /// The piece with this id.
    Id(PieceId),
    /// The piece of this kind in this site's slot, or the free piece that stands exactly here. So a [`Command::Group`]
    /// can build a wall and cut it before its id is known.
    At(Site),
    /// As [`At`](Self::At), in a plot and not on the world's own grid.
    InPlot(PlotId, Site),
}

impl From<PieceId> for PieceRef {
    fn from(id: PieceId) -> Self {
        Self::Id(id)
    }
}

impl From<Site> for PieceRef {
    fn from(site: Site) -> Self {
        Self::At(site)
    }
}

/// By its site, in its plot.
impl From<&Piece> for PieceRef {
    fn from(piece: &Piece) -> Self {
        piece.plot().map_or(Self::At(piece.site), |plot| Self::InPlot(plot, piece.site))
    }
}

/// A door. [`Hit::door`](crate::Hit::door) names the one that a ray struck.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Door {
    /// The door in an opening.
    Opening(OpeningId),
    /// The door of a wall's tile edit.
    Piece(PieceId),
}
