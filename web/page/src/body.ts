// The player's body: alone, or on a server.

import { type Input, type Session, type Stance, Walker, type World } from "daiku";
import { Vector3 } from "three";
import { entrance } from "./entrance.js";

/** One who has fallen this far, in metres, has fallen off the world. */
const ABYSS = 200;

export interface Body {
  /** As it is drawn in this frame. */
  readonly stance: Pick<Stance, "feet" | "eye" | "velocity" | "height">;
  /** Moves it, and gives its heading then, in degrees. A vehicle turns it, and so does a new start. */
  move(input: Input, heading: number, seconds: number): number;
}

export class LoneBody implements Body {
  readonly stance = new Walker([0, 0, 0]);
  /** The height at which the visit began, unless it has yet to. */
  #startHeight: number | undefined;

  /** `near` is the point that a visit starts near. */
  constructor(
    readonly world: World,
    readonly near: Vector3,
  ) {
    world.onChange(({ replaced }) => {
      if (replaced) this.#startHeight = undefined;
    });
  }

  move(input: Input, heading: number, seconds: number): number {
    if (this.#startHeight !== undefined && this.stance.feet[1] > this.#startHeight - ABYSS) {
      return heading + this.stance.step(this.world, input, seconds).turned;
    }
    const { feet, facing } = entrance(this.world, this.near);
    this.#startHeight = feet.y;
    this.stance.teleport(feet);
    return (Math.atan2(-facing.x, -facing.z) * 180) / Math.PI;
  }
}

/** It steps at the server's rate, and is drawn between its last two steps. */
export class SharedBody implements Body {
  stance: Body["stance"] = { feet: [0, 0, 0], eye: [0, 1.5, 0], velocity: [0, 0, 0], height: 1.6 };
  #ticksOwed = 0;
  #lastFeet: Vector3 | undefined;
  #wantsJump = false;

  constructor(readonly session: Session) {}

  move(input: Input, heading: number, seconds: number): number {
    const { session } = this;
    session.enter();
    this.#wantsJump ||= input.jump ?? false;
    let turned = 0;
    for (this.#ticksOwed += seconds * session.tickRate; this.#ticksOwed >= 1; this.#ticksOwed--) {
      const before = session.walker?.feet;
      this.#lastFeet = before && new Vector3(...before);
      turned += session.step({ ...input, jump: this.#wantsJump }, heading)?.turned ?? 0;
      this.#wantsJump = false;
    }
    const { walker } = session;
    if (walker) {
      const feet = new Vector3(...walker.feet);
      const lag = new Vector3().subVectors(this.#lastFeet ?? feet, feet).multiplyScalar(1 - this.#ticksOwed);
      this.stance = { ...walker, feet: feet.add(lag).toArray(), eye: lag.add(new Vector3(...walker.eye)).toArray() };
    }
    return heading + turned;
  }
}
