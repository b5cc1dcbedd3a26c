//! The parts of the public API that cannot be read from the source: what macros make, and the automatic traits.
//!
//! The compiler proves each claim here. The listing in `api/` takes its lines from these calls, so none can be dropped.

use std::fmt::{Debug, Display};
use std::hash::Hash;

use daiku::script::{Attachment, Join, Reply, Runner};
use daiku::*;
use serde::Serialize;
use serde::de::DeserializeOwned;

/// Each type has each trait.
macro_rules! implements {
    ([$($type:ty),+]: $($traits:tt)+) => {
        const _: () = {
            const fn implements<T: $($traits)+>() {}
            $(implements::<$type>();)+
        };
    };
}

/// Each type is a tuple struct whose one field is public, and of this type.
macro_rules! wraps {
    ([$($name:ident),+]: $field:ty) => {
        $(const _: fn($field) -> $name = $name;)+
    };
}

wraps!([PieceId, OpeningId, SceneryId, PlotId]: u64);
implements!([PieceId, OpeningId, SceneryId, PlotId]:
    Clone + Copy + Debug + Display + PartialEq + Eq + PartialOrd + Ord + Hash + Serialize + DeserializeOwned
);

implements!([Vec3]: Into<[f32; 3]> + Into<[f64; 3]>);
#[cfg(feature = "mint")]
implements!([mint::Vector3<f32>, mint::Vector3<f64>, mint::Point3<f32>, mint::Point3<f64>]: From<Vec3> + Into<Vec3>);

implements!([
    Blueprint, Capsule, Change<PieceId, Piece>, Changes, Collider, Command, Door, Edit, ExportOptions, Facing,
    Fallen, Fill, Filter<'static>, Flight, Frame, FreeWall, Geometry, Hinge, History, Hit, Input, Kind, Material,
    MaterialId, Mesh, Opening, OpeningId, Pane, Part, Paste, Patch, Piece, PieceId, PieceRef, PlacedOpening, Pose,
    Query<'static>, Refusal, Rules, Scenery, SceneryId, Settings, Shape, Side, Site, Step, Target, Tiles, Touch,
    Vec3, Walker, WalkerSettings, World, Checkpoint, Refused, Region, Attachment, Join, Excerpt, Reply, Runner, Drawing, FillRule,
    ImportOptions, Plot, PlotId, HeightField, Crowd, WalkerState, Figure, FigureSite, Stairs, Preview, Room,
    RoomChanges, RoomId, Rooms, Portal, Prop, PropSite, Socket, Blast, WhenBroken, Claims, Prices, Proposal<'static>
]: Send + Sync);
