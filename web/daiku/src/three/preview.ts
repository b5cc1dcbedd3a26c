import { BufferAttribute, BufferGeometry, Color, Group, Mesh, MeshBasicMaterial, SRGBColorSpace } from "three";
import type { Preview } from "../toolbox.js";

/** How strongly a preview shows through what hides it. */
const THROUGH = 0.22;

function linear(colors: Float32Array): Float32Array {
  const converted = colors.slice();
  const color = new Color();
  for (let start = 0; start < colors.length; start += 4) {
    const { r, g, b } = color.fromArray(colors, start);
    color.setRGB(r, g, b, SRGBColorSpace).toArray(converted, start);
  }
  return converted;
}

const isSame = (a: ArrayLike<number>, b: ArrayLike<number>): boolean =>
  a.length === b.length && Array.prototype.every.call(a, (value, index) => value === b[index]);

/** Draws a tool's ghosts, lines and tints. Its labels are left to the game's own interface. */
export class PreviewView extends Group {
  readonly #meshes = [true, false].map((depthTest) => {
    const settings = { vertexColors: true, transparent: true, depthWrite: false, toneMapped: false, fog: false };
    const material = new MeshBasicMaterial({ ...settings, depthTest, opacity: depthTest ? 1 : THROUGH });
    const mesh = new Mesh(new BufferGeometry(), material);
    mesh.renderOrder = depthTest ? 1001 : 1000;
    mesh.frustumCulled = false;
    mesh.visible = false;
    return mesh;
  });
  #shown: Preview["mesh"] | undefined;

  constructor() {
    super();
    this.add(...this.#meshes);
  }

  /** Shows a preview, or none. It says whether the picture has changed. */
  show(preview: Preview | null | undefined): boolean {
    const old = this.#shown;
    const next = preview?.mesh.positions.length ? preview.mesh : undefined;
    const parts = ["origin", "positions", "colors"] as const;
    if (old && next ? parts.every((part) => isSame(old[part], next[part])) : old === next) return false;
    this.#shown = next;
    const geometry = new BufferGeometry();
    if (next) {
      geometry.setAttribute("position", new BufferAttribute(next.positions, 3));
      geometry.setAttribute("color", new BufferAttribute(linear(next.colors), 4));
      this.position.fromArray(next.origin);
    }
    for (const mesh of this.#meshes) {
      mesh.geometry.dispose();
      mesh.geometry = geometry;
      mesh.visible = next !== undefined;
    }
    return true;
  }

  override dispose(): void {
    this.show(null);
    for (const mesh of this.#meshes) mesh.material.dispose();
    this.removeFromParent();
  }

  [Symbol.dispose](): void {
    this.dispose();
  }
}
