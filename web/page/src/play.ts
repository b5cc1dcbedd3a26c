import type { Button, DoorAhead } from "daiku";
import { Euler, MathUtils, Vector2, Vector3 } from "three";
import { type Body, LoneBody, SharedBody } from "./body.js";
import { byId, keyCap, notify, refill, setText } from "./dom.js";
import { Figure } from "./figure.js";
import { type Label, squareMetres } from "./labels.js";
import { axis, type Mode, type Shared } from "./mode.js";
import type { Pad, PadButton } from "./pad.js";
import { touchStick } from "./stick.js";
import { PLAY_TOOLS } from "./toolset.js";

/** In metres a second. */
const [WALK, RUN] = [3.6, 6.5];
/** Radians for a pixel of the mouse or a finger, and in a second of a stick or a key. */
const [PER_PIXEL, PER_SECOND] = [0.003, 2.4];
/** Where the camera hangs in third person, from the head. */
const BOOM = new Vector3(0.55, 0.25, 3.4);
/** With the camera nearer to the head than this, in metres, the figure would fill the view. */
const TOO_NEAR = 0.8;
/** A finger that moves less than this, in pixels, has tapped. */
const TAP = 10;
const TOOL_BUTTONS: [PadButton, Button][] = [
  ["leftTrigger", "cancel"],
  ["north", "variant"],
  ["up", "grow"],
  ["down", "shrink"],
  ["right", "fill"],
  ["left", "turn"],
];

/** Walking through the building, and building on the grid by aiming. */
export class Play implements Mode {
  readonly #body: Body;
  readonly #figure = new Figure();
  readonly #gaze = new Euler(0, 0, 0, "YXZ");
  readonly #stick = touchStick();
  #hasPlayed = false;
  #hasLockedPointer = false;
  #isThirdPerson = true;
  #wantsJump = false;
  #door: DoorAhead | null = null;
  /** The feet and the heading for which the door and the room were found, unless the world has changed since. */
  #surveyed: string | undefined;
  /** A pointer that turns the view by dragging, and how far it has gone. */
  #drag: { id: number; at: Vector2; distance: number } | undefined;

  /** `near` is the point that a first visit starts near. */
  constructor(
    readonly shared: Shared,
    near: Vector3,
  ) {
    this.#body = shared.session ? new SharedBody(shared.session) : new LoneBody(shared.world, near);
    shared.world.onChange(() => (this.#surveyed = undefined));
    byId("door").addEventListener("click", () => this.keyDown("KeyE"));
    byId("jump").addEventListener("click", () => this.keyDown("Space"));
    byId("person").addEventListener("click", () => this.keyDown("KeyV"));
  }

  enter(left: AbortSignal): void {
    const { stage, workbench } = this.shared;
    const { canvas, camera } = stage;
    stage.scene.add(this.#figure);
    if (!this.#hasPlayed && !matchMedia("(pointer: coarse)").matches)
      notify("W A S D walk. Click to look round with the mouse, and Esc frees it.");
    this.#hasPlayed = true;
    workbench.pointer = () => ({
      feet: this.#body.stance.feet,
      eye: camera.position,
      look: camera.getWorldDirection(new Vector3()),
    });
    workbench.onTake = () => {};
    workbench.offer(PLAY_TOOLS);

    const options = { signal: left };
    canvas.addEventListener("pointerdown", (event) => this.#down(event), options);
    canvas.addEventListener("pointermove", (event) => this.#move(event), options);
    canvas.addEventListener("pointerup", (event) => this.#up(event), options);
    canvas.addEventListener("pointercancel", () => (this.#drag = undefined), options);
    left.addEventListener("abort", () => {
      this.#figure.removeFromParent();
      if (document.pointerLockElement) document.exitPointerLock();
    });
  }

  keyDown(code: string): void {
    const { workbench } = this.shared;
    if (code === "Space") this.#wantsJump = true;
    if (code === "KeyV") this.#isThirdPerson = !this.#isThirdPerson;
    if (code === "KeyE" && this.#door) workbench.apply(this.#door.command);
    if (code === "Enter") workbench.press("use");
  }

  labels(): Label[] {
    return [];
  }

  frame(seconds: number, keys: ReadonlySet<string>, pad: Pad): void {
    this.#readButtons(pad);
    const turn = new Vector2(axis(keys, "ArrowRight", "ArrowLeft"), axis(keys, "ArrowDown", "ArrowUp")).add(pad.look);
    this.#turn(turn.multiplyScalar(PER_SECOND * seconds));

    const way = new Vector2(axis(keys, "KeyD", "KeyA"), axis(keys, "KeyS", "KeyW"))
      .add(pad.walk)
      .add(this.#stick)
      .clampLength(0, 1);
    const speed = keys.has("ShiftLeft") || keys.has("ShiftRight") || pad.isDown("leftStick") ? RUN : WALK;
    const velocity = new Vector3(way.x, 0, way.y).applyAxisAngle(this.#figure.up, this.#gaze.y).multiplyScalar(speed);
    const input = { velocity, jump: this.#wantsJump, crouch: keys.has("KeyC") || pad.isDown("east") };
    const heading = MathUtils.radToDeg(this.#gaze.y);
    const turned = this.#body.move(input, heading, seconds) - heading;
    this.#gaze.y += MathUtils.degToRad(turned);
    this.#wantsJump = false;
    this.#pose(seconds);
    this.#survey();
  }

  #readButtons(pad: Pad): void {
    const { workbench } = this.shared;
    if (pad.wasPressed("south")) this.keyDown("Space");
    if (pad.wasPressed("west")) this.keyDown("KeyE");
    if (pad.wasPressed("rightStick")) this.keyDown("KeyV");
    if (pad.wasPressed("rightBumper")) workbench.takeNext(1);
    if (pad.wasPressed("leftBumper")) workbench.takeNext(-1);
    if (pad.wasPressed("rightTrigger") || pad.wasReleased("rightTrigger")) workbench.hold(pad.isDown("rightTrigger"));
    for (const [padButton, button] of TOOL_BUTTONS) if (pad.wasPressed(padButton)) workbench.press(button);
  }

  #turn({ x, y }: Vector2): void {
    this.#gaze.y -= x;
    this.#gaze.x = MathUtils.clamp(this.#gaze.x - y, -1.5, 1.5);
  }

  /** Puts the camera and the figure where the walker is. */
  #pose(seconds: number): void {
    const { stage, world } = this.shared;
    const { feet, height, velocity } = this.#body.stance;
    const head = new Vector3(...this.#body.stance.eye);
    const eye = this.#isThirdPerson ? world.boom(head, BOOM.clone().applyEuler(this.#gaze).add(head)) : head.toArray();
    stage.setLens(62, 0.08);
    stage.camera.position.fromArray(eye);
    stage.camera.quaternion.setFromEuler(this.#gaze);
    stage.focus.copy(head);
    this.#figure.visible = stage.camera.position.distanceTo(head) > TOO_NEAR;
    this.#figure.position.fromArray(feet);
    this.#figure.rotation.y = this.#gaze.y;
    this.#figure.scale.y = height / 1.6;
    this.#figure.stride(Math.hypot(velocity[0], velocity[2]), seconds);
  }

  /** Finds the door ahead, and the room that the walker is in. */
  #survey(): void {
    const { world, stage } = this.shared;
    const { feet, velocity } = this.#body.stance;
    const key = [feet, velocity, this.#gaze.y].join();
    if (key === this.#surveyed) return;
    this.#surveyed = key;
    stage.invalidate();
    const door = (this.#door = world.doorAhead(feet, [-Math.sin(this.#gaze.y), 0, -Math.cos(this.#gaze.y)]));
    const words = door?.open ? "Shut the door" : "Open the door";
    byId("door").hidden = !door;
    refill(byId("door"), words, () => [new Text(words), keyCap("E")]);
    const room = world.roomAt([feet[0], feet[1] + 1, feet[2]]);
    setText(byId("whereabouts"), room ? `In a room of ${squareMetres(room.area)}` : "Out of doors");
  }

  #down(event: PointerEvent): void {
    const { workbench } = this.shared;
    if (!document.pointerLockElement)
      this.#drag = { id: event.pointerId, at: new Vector2(event.clientX, event.clientY), distance: 0 };
    else if (event.button === 0) workbench.hold(true);
    else if (event.button === 2) workbench.press("cancel");
  }

  #move(event: PointerEvent): void {
    const drag = this.#drag;
    if (document.pointerLockElement)
      return this.#turn(new Vector2(event.movementX, event.movementY).multiplyScalar(PER_PIXEL));
    if (drag?.id !== event.pointerId) return;
    const moved = new Vector2(event.clientX, event.clientY).sub(drag.at);
    drag.at.add(moved);
    drag.distance += moved.length();
    this.#turn(moved.multiplyScalar(2 * PER_PIXEL));
  }

  #up(event: PointerEvent): void {
    const { workbench } = this.shared;
    const isTap = this.#drag?.id === event.pointerId && this.#drag.distance < TAP;
    if (this.#drag?.id === event.pointerId) this.#drag = undefined;
    workbench.hold(false);
    if (!isTap) return;
    if (event.pointerType !== "mouse") return workbench.press("use");
    void this.#lockPointer();
  }

  /** Where the pointer cannot be locked, as in some frames, a drag looks round and a click builds. */
  async #lockPointer(): Promise<void> {
    const { workbench, stage } = this.shared;
    try {
      await stage.canvas.requestPointerLock();
      this.#hasLockedPointer = true;
    } catch {
      // A browser also refuses for a moment after Esc, and that click is not meant to build.
      if (!this.#hasLockedPointer) workbench.press("use");
    }
  }
}
