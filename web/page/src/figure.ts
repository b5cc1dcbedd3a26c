import {
  type BufferGeometry,
  CapsuleGeometry,
  CircleGeometry,
  Color,
  ConeGeometry,
  Group,
  Mesh,
  MeshBasicMaterial,
  MeshLambertMaterial,
  SphereGeometry,
} from "three";

function part(geometry: BufferGeometry, color: number, x: number, y: number): Mesh {
  const mesh = new Mesh(geometry, new MeshLambertMaterial({ color }));
  mesh.position.set(x, y, 0);
  mesh.receiveShadow = true;
  return mesh;
}

/** A limb that hangs from its joint. */
const limb = (radius: number, length: number): BufferGeometry =>
  new CapsuleGeometry(radius, length, 3, 8).translate(0, -length / 2, 0);

/** A player. It faces -z. */
export class Figure extends Group {
  readonly #limbs: Mesh[];
  #walked = 0;

  /** `hue` is that of its jacket, in degrees. */
  constructor(hue = 210) {
    super();
    const jacket = new Color(`hsl(${hue}, 48%, 40%)`).getHex();
    this.#limbs = [-1, 1].flatMap((side) => [
      part(limb(0.085, 0.56), 0x3b4656, 0.1 * side, 0.65),
      part(limb(0.06, 0.4), jacket, -0.25 * side, 1.13),
    ]);
    // A real shadow would have the whole shadow map drawn again at every step.
    const shade = new MeshBasicMaterial({ color: 0, transparent: true, opacity: 0.22, depthWrite: false });
    const shadow = new Mesh(new CircleGeometry(0.33, 16).rotateX(-Math.PI / 2).translate(0, 0.03, 0), shade);
    const body = part(new CapsuleGeometry(0.2, 0.3, 4, 12).scale(1, 1, 0.8), jacket, 0, 0.92);
    const head = part(new SphereGeometry(0.15, 12, 8), 0xe6b48c, 0, 1.39);
    this.add(shadow, body, head, part(new ConeGeometry(0.31, 0.17, 14), 0xe0c377, 0, 1.54), ...this.#limbs);
  }

  override dispose(): void {
    for (const { geometry, material } of this.children as Mesh<BufferGeometry, MeshLambertMaterial>[]) {
      geometry.dispose();
      material.dispose();
    }
    this.removeFromParent();
  }

  /** Swings its limbs for a speed in metres a second. */
  stride(speed: number, seconds: number): void {
    this.#walked += speed * seconds;
    const swing = Math.min(speed / 4, 1) * 0.7 * Math.sin(2.6 * this.#walked);
    this.#limbs.forEach((mesh, index) => (mesh.rotation.x = index < 2 ? swing : -swing));
  }
}
