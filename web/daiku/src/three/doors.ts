import { Group, MathUtils, Vector3 } from "three";
import type { Pane } from "../geometry.js";

/** Seconds for a full swing. Much more, and a walker passes through a door that still looks shut. */
const SWING = 0.3;

/** A door's leaf. The world opens and shuts it at once; only the picture takes time. */
export class Leaf extends Group {
  /** What swings, in the piece's space as it is when shut. */
  readonly content = new Group();
  readonly #axis: Vector3;
  readonly #goal: number;
  /** How far it is drawn open, from 0 to 1. */
  #share: number;

  /** `before` is the same leaf as it was last drawn. */
  constructor(pane: Pane, before?: Leaf) {
    super();
    this.#goal = Number(pane.open);
    this.#share = before ? before.#share : this.#goal;
    // One that was swung back must shut from there.
    this.#axis = before && !pane.open ? before.#axis : new Vector3(...pane.axis);
    this.position.fromArray(pane.pivot);
    this.content.position.copy(this.position).negate();
    this.add(this.content);
    this.swing(0);
  }

  get isSwinging(): boolean {
    return this.#share !== this.#goal;
  }

  swing(seconds: number): void {
    const most = seconds / SWING;
    const way = this.#goal - this.#share;
    this.#share = Math.abs(way) <= most ? this.#goal : this.#share + Math.sign(way) * most;
    this.quaternion.setFromAxisAngle(this.#axis, (Math.PI / 2) * MathUtils.smoothstep(this.#share, 0, 1));
  }
}
