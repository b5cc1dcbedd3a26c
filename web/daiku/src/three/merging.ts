import { BufferAttribute, BufferGeometry, type Material, Mesh, type Object3D, Quaternion, Vector3 } from "three";
import type { Mesh as PieceMesh } from "../geometry.js";
import type { Pose, Vec2 } from "../values.js";

/** Some of a mesh's triangles in one material, and where they go. */
export interface Layer {
  material: Material;
  mesh: PieceMesh;
  indices: Uint32Array;
  pose: Pose;
  uvOffset: Vec2;
}

export const IDENTITY: Pose = { position: [0, 0, 0], rotation: [0, 0, 0, 1] };

export function putAt<T extends Object3D>(object: T, pose: Pose): T {
  object.position.fromArray(pose.position);
  object.quaternion.fromArray(pose.rotation);
  return object;
}

/** The first vertex that a layer uses, and how many follow up to its last. */
function vertexRange({ indices }: Layer): [first: number, count: number] {
  let low = Infinity;
  let high = -1;
  for (const index of indices) {
    low = Math.min(low, index);
    high = Math.max(high, index);
  }
  return high < 0 ? [0, 0] : [low, high - low + 1];
}

function mergeGeometry(layers: Layer[], origin: Vector3): BufferGeometry {
  const ranged = layers.map((layer) => ({ layer, range: vertexRange(layer) }));
  const vertexCount = ranged.reduce((sum, { range }) => sum + range[1], 0);
  const positions = new Float32Array(3 * vertexCount);
  const normals = new Float32Array(3 * vertexCount);
  const uvs = new Float32Array(2 * vertexCount);
  const indices = new Uint32Array(layers.reduce((sum, layer) => sum + layer.indices.length, 0));
  const [vector, shift, turn] = [new Vector3(), new Vector3(), new Quaternion()];
  let vertex = 0;
  let index = 0;
  for (const {
    layer,
    range: [first, count],
  } of ranged) {
    const { mesh, pose, uvOffset } = layer;
    shift.fromArray(pose.position).sub(origin);
    turn.fromArray(pose.rotation);
    for (const own of layer.indices) indices[index++] = own - first + vertex;
    for (let own = first; own < first + count; own++, vertex++) {
      vector
        .fromArray(mesh.positions, 3 * own)
        .applyQuaternion(turn)
        .add(shift)
        .toArray(positions, 3 * vertex);
      vector
        .fromArray(mesh.normals, 3 * own)
        .applyQuaternion(turn)
        .toArray(normals, 3 * vertex);
      uvs[2 * vertex] = (mesh.uvs[2 * own] ?? 0) + uvOffset[0];
      uvs[2 * vertex + 1] = (mesh.uvs[2 * own + 1] ?? 0) + uvOffset[1];
    }
  }
  return new BufferGeometry()
    .setAttribute("position", new BufferAttribute(positions, 3))
    .setAttribute("normal", new BufferAttribute(normals, 3))
    .setAttribute("uv", new BufferAttribute(uvs, 2))
    .setIndex(new BufferAttribute(indices, 1));
}

/** One mesh for each material. Vertices are measured from `origin`, so that they stay exact far out. */
export function merge(layers: Iterable<Layer>, origin = new Vector3()): Mesh[] {
  const byMaterial = new Map<Material, Layer[]>();
  for (const layer of layers) {
    const same = byMaterial.get(layer.material) ?? [];
    same.push(layer);
    byMaterial.set(layer.material, same);
  }
  return Array.from(byMaterial, ([material, same]) => {
    const mesh = new Mesh(mergeGeometry(same, origin), material);
    mesh.position.copy(origin);
    mesh.castShadow = !material.transparent;
    mesh.receiveShadow = true;
    return mesh;
  });
}

/** Takes away meshes that `merge` made. */
export function discard(meshes: readonly Mesh[]): void {
  for (const mesh of meshes) mesh.removeFromParent().geometry.dispose();
}
