// What each material, paint and prop looks like.

import type { Appearance, Color as Rgb, TrimKind } from "daiku";
import type { Looks, Surface } from "daiku/three";
import { Color, type Material, MeshLambertMaterial, MeshPhongMaterial, type Texture } from "three";
import { MODELS } from "./furniture.js";
import * as textures from "./textures.js";

const PAINTS: [string, Rgb][] = [
  ["white", [244, 241, 234]],
  ["cream", [240, 224, 188]],
  ["sage", [166, 186, 156]],
  ["sky", [160, 190, 210]],
  ["terracotta", [198, 116, 88]],
  ["ochre", [222, 178, 96]],
  ["rose", [222, 170, 164]],
  ["slate", [96, 108, 122]],
];
export const SWATCHES = PAINTS.map(([name, color], style) => ({ name, color, style }));
// The styles of pieces have the sandbox's numbers, since the two may draw one world.
const PLASTERED = 1;
export const SHINGLES = 2;
/** Plaster with no posts or beams. */
export const BARE = 4;
export const SLATES = 6;
/** Its own material, with no posts or beams. */
export const UNTRIMMED = 8;

const OF_ALL: TrimKind[] = ["sill", "glazing_bars", "handle", "ridge_cap", "steps"];
const TRIM = new Map<string, TrimKind[]>([
  ["plaster", [...OF_ALL, "post", "beam", "plinth", "shutters"]],
  ["timbered", [...OF_ALL, "post", "beam", "plinth", "shutters", "studs"]],
  ["wood", [...OF_ALL, "post", "beam", "plinth"]],
  ["stone", [...OF_ALL, "quoins", "plinth"]],
  ["brick", [...OF_ALL, "quoins", "plinth"]],
]);

const matte = (color: Color | number, map: Texture | null = null): Material => new MeshLambertMaterial({ color, map });

export function finishes(): Looks {
  const [plaster, planks] = [textures.plaster(), textures.planks()];
  const paints = PAINTS.map(([, color]) => matte(new Color(`rgb(${color.join()})`), plaster));
  const [cream, dressed, timber] = [0xf6ead0, 0xe2d9c4, 0x664730].map((color) => matte(color, plaster)) as [
    Material,
    Material,
    Material,
  ];
  const [wood, stone] = [matte(0xffffff, planks), matte(0xffffff, textures.masonry([38, 16, 70], 7, 4, 0.28))];
  const bodies = new Map([
    ["wood", wood],
    ["stone", stone],
    ["brick", matte(0xffffff, textures.masonry([14, 44, 48], 20, 7, 0))],
    ["metal", matte(0x8d99a5, plaster)],
  ]);
  const [clay, slate] = [
    { face: matte(0xffffff, textures.tiles([14, 52, 49])), ridge: matte(0x9e4c33) },
    { face: matte(0xffffff, textures.tiles([212, 17, 44])), ridge: matte(0x47525f) },
  ];
  const byRole: Partial<Record<Surface["role"], Material>> = {
    glass: new MeshPhongMaterial({
      color: 0x6f9cb8,
      shininess: 120,
      transparent: true,
      opacity: 0.36,
      depthWrite: false,
    }),
    door: matte(0x3f7076, plaster),
    shutters: matte(0x4f8480, plaster),
    glazing_bars: matte(0xf4efe2),
    handle: matte(0xd9b45a),
    plinth: stone,
    quoins: dressed,
  };

  const bodyOf = ({ role, piece, paint }: Surface): Material => {
    const painted = paint === null ? undefined : paints[paint % paints.length];
    if (painted) return painted;
    if (piece.style === PLASTERED || piece.style === BARE) return cream;
    if (piece.kind !== "roof" && piece.kind !== "free_roof") return bodies.get(piece.material) ?? cream;
    return role === "front" ? roofingOf(piece).face : wood;
  };
  const roofingOf = (piece: Appearance): typeof clay =>
    piece.style === SLATES || piece.material === "stone" ? slate : clay;

  return {
    material(surface) {
      const { role, piece } = surface;
      if (role === "front" || role === "back" || role === "rim" || role === "lining") return bodyOf(surface);
      if (role === "ridge_cap") return roofingOf(piece).ridge;
      return byRole[role] ?? (piece.material === "stone" || piece.material === "brick" ? dressed : timber);
    },
    trim: (piece) =>
      piece.style === BARE || piece.style === UNTRIMMED ? OF_ALL : (TRIM.get(piece.material) ?? OF_ALL),
    model(role, piece) {
      const object = role === "prop" ? MODELS.get(piece.prop ?? "") : undefined;
      return object && { object };
    },
  };
}
