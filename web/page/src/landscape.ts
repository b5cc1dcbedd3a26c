// All that is drawn round the building, and is no part of the world.

import {
  BackSide,
  BufferAttribute,
  Color,
  Group,
  IcosahedronGeometry,
  InstancedMesh,
  MathUtils,
  Matrix4,
  Mesh,
  MeshBasicMaterial,
  MeshLambertMaterial,
  PlaneGeometry,
  Quaternion,
  SphereGeometry,
  Vector3,
} from "three";
import { grass } from "./textures.js";

export const HORIZON = new Color(0xdfe9ec);
const ZENITH = new Color(0x6fa8dc);
/** How far the eye sees, in metres. */
export const FAR = 700;
/** The lawn follows the eye in steps of its texture's size, so that it seems to stay still. */
const LAWN_STEP = 9;

function sky(): Mesh {
  const geometry = new SphereGeometry(0.9 * FAR, 16, 24);
  const points = geometry.getAttribute("position");
  const colors = new Float32Array(3 * points.count);
  for (let index = 0; index < points.count; index++) {
    const height = Math.max(0, points.getY(index) / (0.9 * FAR));
    HORIZON.clone()
      .lerp(ZENITH, Math.min(1, 1.7 * height ** 0.7))
      .toArray(colors, 3 * index);
  }
  geometry.setAttribute("color", new BufferAttribute(colors, 3));
  const mesh = new Mesh(
    geometry,
    new MeshBasicMaterial({ vertexColors: true, side: BackSide, fog: false, toneMapped: false }),
  );
  // After all else that is opaque, so that it is shaded only where it shows.
  mesh.renderOrder = 2;
  return mesh;
}

function hills(): Mesh {
  const count = 26;
  const mesh = new InstancedMesh(
    new IcosahedronGeometry(1, 2),
    new MeshLambertMaterial({ color: 0x5f8a52, flatShading: true }),
    count,
  );
  const random = MathUtils.seededRandom;
  random(3);
  for (let index = 0; index < count; index++) {
    const place = new Vector3().setFromCylindricalCoords(230 + 90 * random(), (2 * Math.PI * index) / count, -6);
    const size = new Vector3(55 + 40 * random(), 16 + 22 * random(), 55 + 30 * random());
    mesh.setMatrixAt(index, new Matrix4().compose(place, new Quaternion(), size));
  }
  return mesh;
}

export class Landscape extends Group {
  readonly #sky = sky();
  readonly #hills = hills();
  readonly #lawn: Mesh;

  constructor() {
    super();
    const side = 140 * LAWN_STEP;
    const map = grass();
    map.repeat.multiplyScalar(side);
    this.#lawn = new Mesh(
      new PlaneGeometry(side, side, 20, 20).rotateX(-Math.PI / 2),
      new MeshLambertMaterial({ map }),
    );
    this.#lawn.receiveShadow = true;
    this.#lawn.renderOrder = 1;
    this.add(this.#sky, this.#hills, this.#lawn);
  }

  /** `ground` is the height of the world's ground, if it has one. */
  follow(eye: Vector3, ground: number | null): void {
    this.#sky.position.copy(eye);
    this.#hills.position.set(eye.x, ground ?? 0, eye.z);
    // A little low, since a model's own floor often lies just on the ground.
    this.#lawn.position
      .copy(eye)
      .divideScalar(LAWN_STEP)
      .round()
      .multiplyScalar(LAWN_STEP)
      .setY((ground ?? 0) - 0.01);
    this.#hills.visible = this.#lawn.visible = ground !== null;
  }
}
