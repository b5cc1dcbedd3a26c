// The page's props. Each is a few solids, which are both what it collides as and what it looks like.

import type { Prop, Vec3 } from "daiku";
import { BufferAttribute, Color, Mesh, MeshLambertMaterial, Vector3 } from "three";
import { ConvexGeometry } from "three/addons/geometries/ConvexGeometry.js";
import { mergeGeometries } from "three/addons/utils/BufferGeometryUtils.js";

const [OAK, WALNUT, LINEN, TEAL, CLAY, BRICK] = [0xb98a55, 0x5f422c, 0xf3ecdc, 0x4f7f83, 0xb8623f, 0x9b5a48];
const [LEAF, PALE_LEAF, DARK_LEAF, BLOSSOM] = [0x5c8c3c, 0x78a548, 0x3e6b3c, 0xe58fa8];

interface Solid {
  points: Vec3[];
  color: number;
}

/** To the millimetre, so that it is the same prop in every browser. */
const exact = (point: Vec3): Vec3 => point.map((number) => Math.round(number * 1000) / 1000) as Vec3;

/** By the middle of its foot, and its size. */
function block([x, y, z]: Vec3, [across, up, along]: Vec3, color: number): Solid {
  const corners = [0, 1, 2, 3, 4, 5, 6, 7].map((bits) =>
    exact([x + across * ((bits & 1) - 0.5), y + up * ((bits >> 1) & 1), z + along * ((bits >> 2) - 0.5)]),
  );
  return { points: corners, color };
}

/** Rings about an upright axis, each a height and a radius. */
function turned([x, y, z]: Vec3, rings: [number, number][], color: number): Solid {
  const ring = ([up, radius]: [number, number], level: number): Vec3[] =>
    Array.from({ length: 7 }, (_, side) => {
      const angle = (2 * Math.PI * (side + level / 2)) / 7 + x;
      return exact([x + radius * Math.cos(angle), y + up, z + radius * Math.sin(angle)]);
    });
  return { points: rings.flatMap(ring), color };
}

function ball(foot: Vec3, size: number, color: number): Solid {
  const rings: [number, number][] = [
    [0, 0.22],
    [0.25, 0.5],
    [0.62, 0.48],
    [0.9, 0.2],
  ];
  return turned(
    foot,
    rings.map(([up, radius]) => [up * size, radius * size]),
    color,
  );
}

const legs = (across: number, along: number, up: number): Solid[] =>
  [-across, across].flatMap((x) => [-along, along].map((z) => block([x, 0, z], [0.06, up, 0.06], WALNUT)));

const CATALOGUE = {
  sofa: [
    block([0, 0, 0], [1.7, 0.42, 0.85], TEAL),
    block([0, 0.42, -0.32], [1.7, 0.42, 0.21], TEAL),
    ...[-0.94, 0.94].map((x) => block([x, 0, 0], [0.18, 0.62, 0.85], TEAL)),
    ...[-0.55, 0.55].map((x) => block([x, 0.42, -0.15], [0.4, 0.32, 0.13], LINEN)),
  ],
  "dining table": [
    block([0, 0.7, 0], [1.7, 0.06, 0.9], OAK),
    ...legs(0.75, 0.35, 0.7),
    turned(
      [0, 0.76, 0],
      [
        [0, 0.08],
        [0.1, 0.18],
      ],
      LINEN,
    ),
  ],
  chair: [
    block([0, 0.42, 0], [0.44, 0.05, 0.44], OAK),
    block([0, 0.47, -0.2], [0.44, 0.45, 0.04], OAK),
    ...legs(0.18, 0.18, 0.42),
  ],
  "double bed": [
    block([0, 0, -1.02], [1.7, 1, 0.08], WALNUT),
    block([0, 0, 0], [1.6, 0.45, 1.96], LINEN),
    block([0, 0.15, 0.3], [1.66, 0.35, 1.42], CLAY),
    ...[-0.4, 0.4].map((x) => block([x, 0.45, -0.72], [0.6, 0.12, 0.38], LINEN)),
  ],
  dresser: [
    block([0, 0, 0], [1.4, 0.85, 0.45], WALNUT),
    block([0, 0.85, 0], [1.48, 0.04, 0.5], OAK),
    ...[0.1, 0.48].map((y) => block([0, y, 0.23], [1.26, 0.3, 0.03], OAK)),
    turned(
      [0.45, 0.89, 0],
      [
        [0, 0.06],
        [0.12, 0.1],
        [0.3, 0.04],
      ],
      TEAL,
    ),
  ],
  carpet: [block([0, 0, 0], [2.6, 0.012, 1.9], CLAY), block([0, 0, 0], [2.2, 0.02, 1.5], LINEN)],
  "pot plant": [
    turned(
      [0, 0, 0],
      [
        [0, 0.17],
        [0.36, 0.25],
      ],
      CLAY,
    ),
    ball([0, 0.34, 0], 0.7, LEAF),
  ],
  "rose bush": [
    ball([0, 0, 0], 1, DARK_LEAF),
    ball([0.55, 0, 0.15], 0.7, LEAF),
    ...(
      [
        [0.1, 0.8, 0.2],
        [-0.3, 0.6, 0.32],
        [0.55, 0.52, 0.3],
        [0.2, 0.4, 0.45],
        [-0.25, 0.76, -0.2],
      ] as Vec3[]
    ).map((at) => ball(at, 0.17, BLOSSOM)),
  ],
  tree: [
    turned(
      [0, 0, 0],
      [
        [0, 0.28],
        [2.8, 0.15],
      ],
      WALNUT,
    ),
    ball([0, 2.5, 0], 3.6, LEAF),
    ball([1.2, 2.1, 0.6], 2.3, PALE_LEAF),
    ball([-1.1, 2.2, -0.4], 2.5, PALE_LEAF),
  ],
  cypress: [
    turned(
      [0, 0, 0],
      [
        [0, 0.16],
        [0.7, 0.12],
      ],
      WALNUT,
    ),
    turned(
      [0, 0.6, 0],
      [
        [0, 0.5],
        [1, 0.9],
        [2.8, 0.68],
        [5, 0.05],
      ],
      DARK_LEAF,
    ),
  ],
  "brick chimney": [
    block([0, -0.7, 0], [0.8, 2.3, 0.8], BRICK),
    block([0, 1.6, 0], [0.96, 0.14, 0.96], LINEN),
    turned(
      [0, 1.74, 0],
      [
        [0, 0.2],
        [0.4, 0.15],
      ],
      CLAY,
    ),
  ],
} satisfies Record<string, Solid[]>;

export type FurnitureName = keyof typeof CATALOGUE;

export const PROPS: Prop[] = Object.entries(CATALOGUE).map(([name, solids]) => ({
  name,
  parts: solids.map(({ points }) => ({ hull: points })),
  bears: false,
  crosses: name === "brick chimney",
}));

const BY_VERTEX = new MeshLambertMaterial({ vertexColors: true });

function modelOf(solids: Solid[]): Mesh {
  const parts = solids.map(({ points, color }) => {
    const geometry = new ConvexGeometry(points.map((point) => new Vector3(...point)));
    const rgb = new Color(color).toArray();
    const colors = Float32Array.from(
      { length: 3 * geometry.getAttribute("position").count },
      (_, index) => rgb[index % 3] ?? 0,
    );
    return geometry.setAttribute("color", new BufferAttribute(colors, 3));
  });
  const mesh = new Mesh(mergeGeometries(parts), BY_VERTEX);
  mesh.castShadow = mesh.receiveShadow = true;
  return mesh;
}

export const MODELS = new Map(Object.entries(CATALOGUE).map(([name, solids]) => [name, modelOf(solids)]));
