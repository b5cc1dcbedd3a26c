//! The Bevy plugin for [Daiku](daiku), the building system for games.
//!
//! Add [`DaikuPlugin`] and spawn a [`Building`]. Change it, and the meshes and colliders follow. Everything else is
//! opted into by adding a component:
//!
//! | component | on | what it does | driven by |
//! |---|---|---|---|
//! | [`Walker`] | the player | walks, jumps and crouches at a fixed step | [`WalkInput`] |
//! | [`WalkerBody`] | the player | blocks other walkers that have one, and can be shot | |
//! | [`Builder`] | the player | aims, shows a ghost, and builds | [`BuildInput`], [`Gaze`] |
//! | [`BuildTools`] | the player | holds every tool: rooms, towers, windows, stairs, paint | [`ToolButtons`], [`Gaze`] |
//! | [`FollowCamera`] | the camera | orbits, zooms, and stays out of walls | [`LookInput`] |
//! | [`DefaultControls`] | the player | fills in those inputs from keyboard and mouse | |
//! | [`BuildingRooms`] | the building | keeps its rooms in step | |
//! | [`BuildPolicy`] | the building | says who may do what | |
//! | `Effects` | the building | lets pieces grow in and tumble | |
//! | `AvianColliders` | the building | keeps Avian colliders in step | |
//! | `Online` | the building | makes it a replica of a server's world | |
//! | `OnlineWalker` | the player | walks on that server | [`WalkInput`] |
//!
//! The `Looks` resource holds the game's own materials and models.
//!
//! | feature | default | what it adds |
//! |---|---|---|
//! | `render` | on | meshes, `Looks`, `Effects` and the cut-out material; turn it off for a server |
//! | `labels` | off | the words of a [`Preview`], as Bevy UI |
//! | `avian` | off | `AvianColliders` |
//! | `online` | off | `Online`, which makes a building a replica of a server's world |

#![deny(missing_docs)]
#![forbid(unsafe_code)]
#![allow(clippy::type_complexity, reason = "Bevy's queries are long by nature")]

#[cfg(feature = "avian")]
mod avian;
mod builder;
mod building;
mod camera;
mod controls;
mod convert;
#[cfg(feature = "render")]
mod draw;
mod gaze;
mod messages;
#[cfg(feature = "online")]
mod online;
mod plots;
mod plugin;
mod policy;
mod requests;
mod rooms;
mod schedule;
#[cfg(any(feature = "render", feature = "avian"))]
mod stale;
#[cfg(any(feature = "render", feature = "avian"))]
mod terrain;
mod tools;
mod walker;

#[cfg(feature = "online")]
pub use daiku_net;
pub use {daiku, daiku_tools};

#[cfg(feature = "avian")]
pub use avian::{AvianColliders, ColliderOfBuilding};
pub use builder::{Aim, BuildInput, BuildOn, Builder, Ghost};
pub use building::{Bodies, BuildHistory, Building, InBuilding};
pub use camera::{FollowCamera, LookInput};
pub use controls::DefaultControls;
pub use convert::{ToBevy, ToDaiku};
#[cfg(feature = "labels")]
pub use draw::PreviewLabel;
#[cfg(feature = "render")]
pub use draw::{Arriving, CutOut, CutOutMaterial, Debris, DrawStats, Effects, Finish, Look, Looks, Model, Paint};
pub use gaze::Gaze;
pub use messages::{BuildingChanged, BuildingReplaced, Refused, Request};
#[cfg(feature = "online")]
pub use online::{Online, OnlineEvent, OnlineWalker, RemotePlayer};
pub use plots::{PlotEntities, PlotOfBuilding};
pub use plugin::DaikuPlugin;
pub use policy::BuildPolicy;
pub use rooms::{BuildingRooms, RoomsChanged};
pub use schedule::DaikuSystems;
pub use tools::{BuildTools, Preview, ToolButtons};
pub use walker::{Landed, WalkInput, Walker, WalkerBody};

/// The whole plugin, and those of Daiku's names that do not clash with Bevy's.
pub mod prelude {
    pub use daiku::{
        self, Changes, Edit, Facing, Figure, Fill, Kind, MaterialId, Opening, OpeningId, Piece, PieceId, Plot, PlotId,
        Prop, Refusal, Shape, Side, Site, WalkerSettings,
    };

    pub use daiku_tools::{self, Tool, trim::TrimKind};

    pub use crate::{
        Aim, Bodies, BuildHistory, BuildInput, BuildOn, BuildPolicy, BuildTools, Builder, Building, BuildingChanged,
        BuildingReplaced, BuildingRooms, DaikuPlugin, DaikuSystems, DefaultControls, FollowCamera, Gaze, Ghost,
        InBuilding, Landed, LookInput, PlotEntities, PlotOfBuilding, Preview, Refused, Request, RoomsChanged, ToBevy,
        ToDaiku, ToolButtons, WalkInput, Walker, WalkerBody,
    };
    #[cfg(feature = "render")]
    pub use crate::{Arriving, CutOut, CutOutMaterial, Debris, DrawStats, Effects, Finish, Look, Looks, Model, Paint};
    #[cfg(feature = "avian")]
    pub use crate::{AvianColliders, ColliderOfBuilding};
    #[cfg(feature = "online")]
    pub use crate::{Online, OnlineEvent, OnlineWalker, RemotePlayer};
}

#[cfg(all(doctest, feature = "render"))]
#[doc = include_str!("../../../docs/bevy.md")]
struct Manual;
