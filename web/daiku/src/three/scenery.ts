import { BufferAttribute, BufferGeometry, Mesh } from "three";
import type { Id } from "../values.js";
import type { Sources } from "./piece.js";

/** An item of scenery in its own space, unless it is gone or hidden. */
export function drawScenery({ world, looks, plain }: Sources, id: Id): Mesh | undefined {
  const triangles = world.sceneryMesh(id);
  const material = triangles && looks.scenery?.(id, triangles);
  if (!triangles || material === null) return undefined;
  const { positions, indices } = triangles;
  const geometry = new BufferGeometry()
    .setAttribute("position", new BufferAttribute(positions, 3))
    // Its x and z, so that a texture lies on terrain in metres, as on all else.
    .setAttribute(
      "uv",
      new BufferAttribute(
        positions.filter((_, index) => index % 3 !== 1),
        2,
      ),
    )
    .setIndex(new BufferAttribute(indices, 1));
  geometry.computeVertexNormals();
  const mesh = new Mesh(geometry, material ?? plain.ofScenery(triangles));
  mesh.castShadow = mesh.receiveShadow = true;
  mesh.userData.scenery = id;
  return mesh;
}
