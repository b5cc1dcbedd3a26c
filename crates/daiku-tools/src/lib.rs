//! Building tools for [Daiku](daiku), with no engine. Each takes a pointer's ray and buttons, and gives a preview and
//! commands. None changes the world itself.
//!
//! ```
//! use daiku::World;
//! use daiku_tools::{Tool, ToolInput, Toolbox};
//!
//! let (mut world, mut toolbox) = (World::default(), Toolbox::default());
//! toolbox.select(Tool::Room);
//! // A cursor, seen from above, is dragged from one corner to the other and let go.
//! for (x, z, is_held) in [(0.0, 0.0, true), (8.0, 5.0, true), (8.0, 5.0, false)] {
//!     let input = ToolInput::cursor([x, 20.0, z], [0.0, -1.0, 0.0]).holding(is_held);
//!     for order in toolbox.update(&world, &input).orders {
//!         world.apply(order.command)?;
//!     }
//! }
//! assert!(world.room_at([1.0, 1.0, 1.0]).is_some());
//! # Ok::<(), daiku::Refusal>(())
//! ```
//!
//! | To | Start at |
//! |---|---|
//! | give a player the tools | [`Toolbox`], [`Tool`], [`ToolInput`], [`Choices`] |
//! | show what a tool would do | [`ToolPreview`] |
//! | open the door ahead | [`door_ahead`] |
//! | draw a world, with your own models | [`pieces_to_redraw`], [`Mount`] |
//! | dress a building with posts, beams, sills and ridge caps | [`trim`] |

#![forbid(unsafe_code)]
#![deny(missing_docs)]

mod bench;
mod choices;
mod doors;
mod edges;
mod input;
mod mounts;
mod outlines;
mod preview;
mod redrawing;
mod space;
mod stencil;
mod toolbox;
mod tools;
mod triangles;
pub mod trim;

pub use bench::{Order, Outcome};
pub use choices::{Choices, Swatch};
pub use doors::{DoorAhead, door_ahead};
pub use input::{Button, ToolInput};
pub use mounts::Mount;
pub use preview::{GhostPiece, Label, Tone, ToolPreview, Variant};
pub use redrawing::pieces_to_redraw;
pub use stencil::Stencil;
pub use toolbox::{Tool, Toolbox};
pub use triangles::PreviewMesh;

/// The manual's programs, run as tests.
#[cfg(doctest)]
#[doc = include_str!("../../../docs/tools.md")]
struct Manual;
