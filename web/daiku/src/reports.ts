import type { Site } from "./commands.js";
import type { RefusalCode } from "./refusal.js";
import type { BodyPart, Facing, Fill, Flight, Hinge, Id, Part, Quaternion, Vec2, Vec3 } from "./values.js";

/** All that a command changed. */
export interface Changes {
  /** Whether the whole world was replaced, so that all of it must be read again. */
  replaced: boolean;
  placed: Id[];
  /** With those that fell. */
  removed: Id[];
  collapsed: Id[];
  /** Pieces that stand still, with other fields. */
  altered: Id[];
  /** Pieces that stand still, with other geometry. A physics engine takes their colliders again. */
  reshaped: Id[];
  /** Pieces that are new or gone, or may look different. */
  redrawn: Id[];
  /** New openings. */
  cut: Id[];
  /** Openings that were cut, removed or altered; and so for plots and scenery. */
  openings: Id[];
  plots: Id[];
  scenery: Id[];
  /** The scenery that did more than move. */
  reshapedScenery: Id[];
  stabilities: { piece: Id; stability: number }[];
  /** The owners of all that was touched. */
  owners: bigint[];
  /** The blocks of cells that were touched, each by its low and high cell. */
  regions: { plot: Id | null; cells: [Vec3, Vec3] }[];
  /** The commands that a batch left out. */
  refused: { index: number; code: RefusalCode }[];
}

/** Something solid. One of the four is set. */
export interface Target {
  piece: Id | null;
  scenery: Id | null;
  body: number | null;
  ground: boolean;
}

export interface Touch extends Target {
  point: Vec3;
  normal: Vec3;
}

export interface Hit extends Touch {
  distance: number;
  opening: Id | null;
  part: Part | null;
  plot: Id | null;
}

interface Shared {
  health: number;
  owner: bigint;
  data: bigint;
  style: number;
  facing: Facing;
  doorOpen: boolean;
  swungBack: boolean;
  plot: Id | null;
}

export interface PieceInfo extends Shared {
  site: Site;
  edit: { tiles: number[] } | { raise: number[] } | { flight: Flight } | null;
  material: string;
  openings: Id[];
  /** That of its tile door. */
  hinge: Hinge | null;
  footing: number;
  paint: Partial<Record<BodyPart, number>>;
  stability: number;
}

export interface OpeningInfo extends Shared {
  at: Vec3;
  outline: Vec2[][];
  fill: Fill;
  hinge: Hinge;
  /** Those that it cuts, and those that it spares. */
  pieces: Id[];
  spared: Id[];
  facet: number | null;
  whenBroken: "wall" | "open";
  breach: boolean;
}

export interface PlotInfo {
  at: Vec3;
  turn: number;
  rotation: Quaternion;
  cell: Vec3;
  thickness: number;
  vehicle: boolean;
  owner: bigint;
  pieces: Id[];
}

export interface Room {
  /** It lasts while the room does. It is not saved, and `roomAt` gives none. */
  id: number | null;
  plot: Id | null;
  /** In square metres, inside the walls' faces. */
  area: number;
  height: number;
  /** Loops of world points at the foot of its walls: the outer one, then one round each thing that stands in it. */
  outline: Vec3[][];
  pieces: Id[];
  /** The share of it that has something overhead. */
  covered: number;
  sealed: boolean;
  portals: { opening: Id | null; piece: Id; open: boolean }[];
}

/** Where a piece would go, and the code that placing it would be refused with. */
export interface Aim {
  target: Site;
  refusal: RefusalCode | null;
}

export interface Stats {
  pieces: number;
  openings: number;
  scenery: number;
  plots: number;
  /** Equal for equal buildings, whatever their history. */
  hash: string;
}
