import { RawCrowd } from "../wasm/daiku_wasm.js";
import { finite, invalid, object, vec3, whole } from "./checks.js";
import { Handle } from "./init.js";
import { row } from "./rows.js";
import type { Point } from "./values.js";

/** A capsule, or with no `to` a sphere. */
export interface Capsule {
  from: Point;
  to?: Point;
  radius: number;
}

/** @internal */
export function capsuleNumbers(capsule: Capsule): number[] {
  const { from, to = from, radius } = object(capsule, "a capsule");
  if (finite(radius, "radius") < 0) invalid("radius must not be negative");
  return [...vec3(from, "from"), ...vec3(to, "to"), radius];
}

/** Bodies that block walkers and can be shot: capsules under the game's own numbers. */
export class Crowd extends Handle<RawCrowd> {
  constructor() {
    super(() => new RawCrowd());
  }

  /** How many bodies it has. */
  get size(): number {
    return this.raw.size();
  }

  /** Makes a body this one capsule. */
  set(body: number, capsule: Capsule): void {
    this.raw.set(whole(body, "body"), row(...capsuleNumbers(capsule)));
  }

  /** Gives a body one more capsule. */
  add(body: number, capsule: Capsule): void {
    this.raw.add(whole(body, "body"), row(...capsuleNumbers(capsule)));
  }

  delete(body: number): void {
    this.raw.remove(whole(body, "body"));
  }
}
