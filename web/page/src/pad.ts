import { Vector2 } from "three";

/** The buttons of the standard layout, in order. */
const BUTTONS = [
  "south",
  "east",
  "west",
  "north",
  "leftBumper",
  "rightBumper",
  "leftTrigger",
  "rightTrigger",
  "select",
  "start",
  "leftStick",
  "rightStick",
  "up",
  "down",
  "left",
  "right",
] as const;
/** A stick tilted less than this is at rest. */
const DEAD_ZONE = 0.18;

export type PadButton = (typeof BUTTONS)[number];

/** The first pad that is plugged in, as it is in this frame. */
export class Pad {
  readonly walk = new Vector2();
  readonly look = new Vector2();
  #down = new Set<PadButton>();
  #before = new Set<PadButton>();

  poll(): void {
    // An insecure page has no `getGamepads`.
    const pad = navigator.getGamepads?.().find((it) => it?.connected);
    this.#before = this.#down;
    this.#down = new Set(BUTTONS.filter((_, index) => pad?.buttons[index]?.pressed));
    [this.walk, this.look].forEach((stick, index) => {
      stick.set(pad?.axes[2 * index] ?? 0, pad?.axes[2 * index + 1] ?? 0);
      stick.setLength(Math.max(0, (Math.min(stick.length(), 1) - DEAD_ZONE) / (1 - DEAD_ZONE)));
    });
  }

  isDown(button: PadButton): boolean {
    return this.#down.has(button);
  }

  wasPressed(button: PadButton): boolean {
    return this.#down.has(button) && !this.#before.has(button);
  }

  wasReleased(button: PadButton): boolean {
    return !this.#down.has(button) && this.#before.has(button);
  }
}
