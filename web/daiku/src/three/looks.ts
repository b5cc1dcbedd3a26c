import { DoubleSide, type Material, MeshStandardMaterial, type Object3D } from "three";
import type { Appearance, SceneryMesh, TrimKind } from "../geometry.js";
import type { Id, Part, Vec2 } from "../values.js";

/** Some triangles of a piece that need a material. */
export interface Surface {
  role: Part | "frame" | TrimKind;
  piece: Appearance;
  /** The style of the paint on it. */
  paint: number | null;
  /** Its opening's style, if it belongs to one; or else its piece's. */
  style: number;
}

export type ModelRole = "prop" | "wall" | "frame" | "glass" | "door";

/**
 * A game's own model, with its front toward +Z. A wall's origin is the middle of its foot, a prop's is its own, and any
 * other's is its middle. It is cloned for each use, and stays the game's to dispose of.
 */
export interface Model {
  object: Object3D;
  /** Its width and height. With these it is stretched to fit its wall or its opening. */
  size?: Vec2;
}

/** How a game wants its buildings to look. Where a method is missing or gives `undefined`, they are drawn plainly. */
export interface Looks {
  /** `null` hides the surface. Surfaces that get the same object are merged. UVs are in metres. */
  material?(surface: Surface): Material | null | undefined;
  trim?(piece: Appearance): readonly TrimKind[] | undefined;
  /** A wall's openings are cut out of its model by a shader. */
  model?(role: ModelRole, piece: Appearance, style: number): Model | undefined;
  /** `null` hides it, for a game that draws its own. */
  scenery?(id: Id, mesh: SceneryMesh): Material | null | undefined;
}

const COLORS = new Map([
  ["wood", 0xb98d5a],
  ["stone", 0xa5a29b],
  ["metal", 0x7f8b96],
  ["door", 0x7a4a2b],
  ["handle", 0x2a2a2e],
  ["trim", 0x5e4630],
  ["terrain", 0x7fa35a],
]);
const PARTS: readonly string[] = ["front", "back", "rim", "lining"];

/** The materials for all that a game has not chosen. */
export class PlainMaterials {
  readonly #made = new Map<string, Material>();

  ofSurface({ role, piece }: Surface): Material {
    if (role === "glass") {
      return this.#named("glass pane", {
        color: 0xbfe0ee,
        transparent: true,
        opacity: 0.3,
        roughness: 0.1,
        depthWrite: false,
      });
    }
    const name = PARTS.includes(role) ? piece.material : role === "door" || role === "handle" ? role : "trim";
    return this.#named(name, { color: COLORS.get(name) ?? 0xc9c2b4 });
  }

  ofScenery({ terrain }: SceneryMesh): Material {
    if (terrain) return this.#named("terrain", { color: COLORS.get("terrain") });
    return this.#named("any scenery", { color: 0xc4bfb4, flatShading: true, side: DoubleSide });
  }

  #named(name: string, settings: ConstructorParameters<typeof MeshStandardMaterial>[0]): Material {
    const material = this.#made.get(name) ?? new MeshStandardMaterial({ name, roughness: 0.9, ...settings });
    this.#made.set(name, material);
    return material;
  }

  dispose(): void {
    for (const material of this.#made.values()) material.dispose();
    this.#made.clear();
  }
}
