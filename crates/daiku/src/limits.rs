//! The limits on sizes and counts. Past one, a command or a file is refused with [`Refusal::TooLarge`] before memory is
//! taken for it. Later releases may raise a limit, and never lower one.
//!
//! [`Refusal::TooLarge`]: crate::Refusal::TooLarge

/// How far anything may be from the origin along each axis, in metres.
pub const EXTENT: f64 = 100_000.0;
/// The longest side of a cell, a free piece, a footing or a shape, in metres.
pub const SIZE: f64 = 1_000.0;
/// Pieces in a world or a blueprint.
pub const PIECES: usize = 16_000_000;
/// Openings in a world or a blueprint.
pub const OPENINGS: usize = 4_000_000;
/// Openings that cut one piece.
pub const OPENINGS_IN_A_PIECE: usize = 1_024;
/// Points in one shape, once its curves are flattened; or in a slab, with its holes.
pub const POINTS_IN_A_SHAPE: usize = 4_096;
/// Points in all the openings that cut one piece.
pub const POINTS_IN_A_PIECE: usize = 32_768;
/// Places where outlines cross, within one shape or among the openings of one piece.
pub const CROSSINGS: usize = 16_384;
/// Grid slots under the bounding box of one opening.
pub const SLOTS_UNDER_AN_OPENING: usize = 4_096;
/// Free walls that one opening runs across.
pub const WALLS_UNDER_AN_OPENING: usize = 256;
/// Corners in the outline of a free roof.
pub const CORNERS_OF_A_ROOF: usize = 512;
/// Steps in one flight of stairs.
pub const STEPS_IN_STAIRS: usize = 1_000;
/// How far stairs may rise for each metre of their run. Rounding would carry a corner of steeper ones through their
/// underside.
pub const RISE_OF_STAIRS: f64 = 1_000.0;
/// Openings in one stairwell: one for each slab, and for each level of each owner's floors.
pub const OPENINGS_IN_A_WELL: usize = 32;
/// How wide a room may be, in metres. A space that is much wider is out of doors.
pub const ROOM: f64 = 256.0;
/// Definitions of props in a world or a blueprint, those that have lost their names to later ones included.
pub const PROPS: usize = 16_384;
/// Convex parts of one prop.
pub const PARTS_OF_A_PROP: usize = 64;
/// Points in one part of a prop.
pub const POINTS_IN_A_PART: usize = 64;
/// Triangles in a mesh from which a prop's parts are made.
pub const TRIANGLES_IN_A_PROP: usize = 100_000;
/// Sockets of one prop.
pub const SOCKETS_OF_A_PROP: usize = 64;
/// Tags that one socket accepts.
pub const TAGS_OF_A_SOCKET: usize = 16;
/// Bytes in the name of a prop, or in a socket's tag.
pub const NAME_BYTES: usize = 256;
/// Points in the breach of one flat face. One that would have more is made a little larger, and simpler.
pub const POINTS_IN_A_BREACH: usize = 512;
/// New breaches that one blast carves.
pub const BREACHES_IN_A_BLAST: usize = 65_536;
/// Materials in a world.
pub const MATERIALS: usize = 4_096;
/// The health of a material or an opening. Past it, single points of damage would be lost to rounding.
pub const HEALTH: f64 = 1e15;
/// Triangles, and vertices, in one item of scenery.
pub const TRIANGLES: usize = 16_000_000;
/// Plots in a world.
pub const PLOTS: usize = 1_000_000;
/// Bytes in the key of an item of scenery.
pub const KEY_BYTES: usize = 1_024;
/// How deep groups and batches of commands may nest.
pub const GROUP_DEPTH: usize = 32;
/// How often a batch may start again because leaving out unsupported commands left others unsupported. Each round after
/// the second takes a group or a paste with some pieces that are held and some that are not.
pub const BATCH_ROUNDS: usize = 32;
/// Bytes in a command that [`Command::from_bytes`](crate::Command::from_bytes) reads.
pub const COMMAND_BYTES: usize = 16 << 20;
/// A walker's radius, step and comfort, and half its height, in metres.
pub const WALKER_SIZE: f64 = 100.0;
/// The longest time step of a walker, in seconds.
pub const TIME_STEP: f64 = 10.0;
/// The highest speed of a walker, in metres a second.
pub const SPEED: f64 = 10_000.0;
/// Ticks in one `walk` of a script.
pub const TICKS: u64 = 1_000_000;
/// Metres that one `walk` of a script may ask for.
pub const WALK_DISTANCE: f64 = 1_000_000.0;
/// Seconds that one `walk` of a script may last.
pub const WALK_TIME: f64 = 20_000.0;
/// Bytes in one line of a script.
pub const LINE_BYTES: usize = 64 << 20;
/// Bytes of SVG path data.
pub const SVG_BYTES: usize = 1 << 20;
/// The largest number in SVG path data. An arc is split by its radius, and one of 1e60 would take all memory.
pub const SVG_NUMBER: f64 = 1e7;
/// The largest radius, length or end of an arc in a drawing.
pub const DRAWING_NUMBER: f64 = 1e10;
/// Bytes in an SVG drawing, and in what its XML entities stand for.
pub const DRAWING_BYTES: usize = 16 << 20;
/// How deep a drawing's elements may nest, counting those that `use`, clip paths, masks and markers bring in.
pub const DRAWING_DEPTH: usize = 64;
/// Elements in a drawing, each counted as often as it is used. Long paths and style sheets count as more.
pub const DRAWING_ELEMENTS: usize = 100_000;
/// Points in all that a drawing paints, once its strokes are outlined and its curves flattened.
pub const POINTS_IN_A_DRAWING: usize = 1_000_000;
/// Places where outlines cross in a drawing, or within the faces of an OBJ file.
pub const CROSSINGS_IN_A_FILE: usize = 262_144;
/// Objects and lists in the JSON of a glTF file.
pub const GLTF_OBJECTS: usize = 8_000_000;
/// Bytes in a save, a blueprint, a scenery file or an export.
pub const FILE_BYTES: usize = 1 << 30;
