// Cuts a wall's openings out of a model that cannot be meshed again, by discarding fragments.

import {
  Box2,
  DataTexture,
  DoubleSide,
  FloatType,
  type Material,
  Mesh,
  MeshDepthMaterial,
  MeshDistanceMaterial,
  type Object3D,
  Vector2,
  Vector4,
} from "three";
import type { Vec2 } from "../values.js";

/** Edges in a row of the texture. Every WebGL 2 allows this many. */
const WIDTH = 1024;

const VERTEX = /* glsl */ `
uniform mat4 daikuWallFromMesh;
varying vec2 daikuOnWall;
void main() {
  daikuOnWall = (daikuWallFromMesh * vec4(position, 1.0)).xy;`;

// The even-odd rule: a point is in a hole if a line from it toward +u crosses an odd number of edges. It is first raised by
// 0.1 mm, so that a hole that starts at the foot takes the model's underside with it.
const FRAGMENT = /* glsl */ `
uniform highp sampler2D daikuEdges;
uniform int daikuEdgeCount;
uniform vec4 daikuBounds;
varying vec2 daikuOnWall;
bool daikuIsInHole(vec2 at) {
  if (any(lessThan(at, daikuBounds.xy)) || any(greaterThan(at, daikuBounds.zw))) return false;
  bool inside = false;
  for (int index = 0; index < daikuEdgeCount; index++) {
    vec4 edge = texelFetch(daikuEdges, ivec2(index % ${WIDTH}, index / ${WIDTH}), 0);
    if ((edge.y > at.y) != (edge.w > at.y) && at.x < mix(edge.x, edge.z, (at.y - edge.y) / (edge.w - edge.y))) inside = !inside;
  }
  return inside;
}
void main() {
  if (daikuIsInHole(daikuOnWall + vec2(0.0, 0.0001))) discard;`;

const MAIN = /void\s+main\s*\(\s*\)\s*{/;

function edgeTexture(edges: number[][]): DataTexture {
  const [width, height] = [Math.min(edges.length, WIDTH), Math.ceil(edges.length / WIDTH)];
  const texels = new Float32Array(4 * width * height);
  texels.set(edges.flat());
  const texture = new DataTexture(texels, width, height, undefined, FloatType);
  texture.needsUpdate = true;
  return texture;
}

/** Gives a model, which stands in its wall's space and has no parent yet, materials of its own. They are returned. */
export function cutOut(model: Object3D, holes: Vec2[][]): { dispose(): void }[] {
  const edges = holes.flatMap((ring) =>
    ring.map((from, index) => [...from, ...(ring[(index + 1) % ring.length] ?? from)]),
  );
  if (edges.length === 0) return [];
  const { min, max } = new Box2().setFromPoints(holes.flat().map((point) => new Vector2(...point)));
  const texture = edgeTexture(edges);
  const made: { dispose(): void }[] = [texture];

  model.updateMatrixWorld(true);
  model.traverse((mesh) => {
    if (!(mesh instanceof Mesh)) return;
    const uniforms = {
      daikuWallFromMesh: { value: mesh.matrixWorld.clone() },
      daikuEdges: { value: texture },
      daikuEdgeCount: { value: edges.length },
      daikuBounds: { value: new Vector4(min.x, min.y, max.x, max.y) },
    };
    const cut = (original: Material): Material => {
      const material = original.clone();
      // A cut lays the model's inside open. With those faces culled, light would leak in round the lining.
      material.side = DoubleSide;
      material.onBeforeCompile = (shader, renderer) => {
        original.onBeforeCompile(shader, renderer);
        Object.assign(shader.uniforms, uniforms);
        shader.vertexShader = shader.vertexShader.replace(MAIN, VERTEX);
        shader.fragmentShader = shader.fragmentShader.replace(MAIN, FRAGMENT);
      };
      material.customProgramCacheKey = () => `daiku cut-out ${original.customProgramCacheKey()}`;
      made.push(material);
      return material;
    };
    mesh.material = Array.isArray(mesh.material) ? mesh.material.map(cut) : cut(mesh.material);
    mesh.customDepthMaterial = cut(mesh.customDepthMaterial ?? new MeshDepthMaterial());
    mesh.customDistanceMaterial = cut(mesh.customDistanceMaterial ?? new MeshDistanceMaterial());
  });
  return made;
}
