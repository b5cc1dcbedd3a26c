import type { BodyPart, Id, Kind, Pose, Quaternion, Vec2, Vec3 } from "./values.js";

/** A closed mesh in its piece's own space, with UVs in metres. The arrays are copies, and are the caller's to keep. */
export interface Mesh {
  positions: Float32Array;
  normals: Float32Array;
  uvs: Float32Array;
  indices: Uint32Array;
  /** How many of the indices are those of the front, the back, the rim and the lining, which come in that order. */
  groups: [number, number, number, number];
}

/** Glass, or one leaf of a door, as if it were shut. An open door is turned 90° about `axis` through `pivot`. */
export interface Pane {
  opening: Id | null;
  fill: "glass" | "door";
  mesh: Mesh;
  open: boolean;
  pivot: Vec3;
  axis: Vec3;
}

export interface Geometry {
  /** Equal for pieces whose meshes and colliders are equal. */
  key: bigint;
  pose: Pose;
  /** What to add to the UVs for a texture to run on across neighbours. */
  uvOffset: Vec2;
  mesh: Mesh;
  frames: { opening: Id | null; mesh: Mesh }[];
  panes: Pane[];
}

/** A convex collider in its piece's own space. */
export type Collider =
  { type: "box"; center: Vec3; half: Vec3; rotation: Quaternion } | { type: "hull"; points: Float32Array };

/** All that decides how a piece is drawn, but its triangles. */
export interface Appearance {
  id: Id;
  kind: Kind;
  material: string;
  style: number;
  paint: Record<BodyPart, number | null>;
  /** A prop's name, and whether it is mirrored along its x. */
  prop: string | null;
  mirror: boolean;
  openings: { id: Id; style: number; breach: boolean; pieces: Id[] }[];
  plot: Id | null;
  pose: Pose;
  poseInPlot: Pose;
  /** The low and high corners of a box round it, in its own space. */
  bounds: [Vec3, Vec3];
}

export type TrimKind =
  | "post"
  | "quoins"
  | "studs"
  | "beam"
  | "plinth"
  | "sill"
  | "shutters"
  | "glazing_bars"
  | "handle"
  | "ridge_cap"
  | "steps";

export interface Trim {
  kind: TrimKind;
  mesh: Mesh;
  /** Which of the geometry's panes it is on. It swings with a door. */
  pane: number | null;
}

/** The place for a game's own model in a piece's space, and the width and height that it must fill. Its front is +Z. */
export interface Mount {
  pose: Pose;
  size: Vec2;
}

/** `frames` go with the appearance's openings, and `panes` with the geometry's. One is `null` if another piece carries it. */
export interface Mounts {
  wall: Mount | null;
  frames: (Mount | null)[];
  panes: (Mount | null)[];
}

export interface SceneryMesh {
  positions: Float32Array;
  indices: Uint32Array;
  /** Whether it is a height field. */
  terrain: boolean;
  key: string | null;
}
