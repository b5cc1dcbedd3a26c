import { Group, type Mesh, Vector3 } from "three";
import { discard, merge } from "./merging.js";
import type { DrawnPiece } from "./piece.js";

/** The side of a chunk, in metres. A larger one takes fewer draw calls, and longer to merge again. */
const SIDE = 24;

/** The pieces of one part of a plot, drawn as one mesh for each material. */
export class Chunk extends Group {
  readonly pieces = new Set<DrawnPiece>();
  #meshes: Mesh[] = [];

  constructor(readonly key: string) {
    super();
  }

  static keyOf({ piece, middle }: DrawnPiece): string {
    // A basement and the storeys over it stay together.
    return [
      piece.plot,
      Math.floor(middle.x / SIDE),
      Math.round(middle.y / SIDE / 2),
      Math.floor(middle.z / SIDE),
    ].join();
  }

  /** Merges the pieces whose fittings are visible. */
  merge(): void {
    discard(this.#meshes);
    const shown = Array.from(this.pieces).filter((piece) => piece.fittings.visible);
    this.#meshes = merge(
      shown.flatMap((piece) => piece.layers),
      shown[0]?.middle ?? new Vector3(),
    );
    for (const mesh of this.#meshes) this.add(mesh);
  }
}
