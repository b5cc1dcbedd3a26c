import { Vector2 } from "three";
import { byId } from "./dom.js";

/** A thumb stick on the screen. The vector that it gives follows it, with a length of at most 1. */
export function touchStick(): Vector2 {
  const pad = byId("stick");
  const tilt = new Vector2();
  const follow = (event: PointerEvent): void => {
    const { left, top, width } = pad.getBoundingClientRect();
    if (event.type === "pointerdown") pad.setPointerCapture(event.pointerId);
    if (event.type === "lostpointercapture") tilt.set(0, 0);
    else if (pad.hasPointerCapture(event.pointerId))
      tilt
        .set(event.clientX - left, event.clientY - top)
        .divideScalar(width / 2)
        .subScalar(1)
        .clampLength(0, 1);
    (pad.firstElementChild as HTMLElement).style.translate = `${0.3 * width * tilt.x}px ${0.3 * width * tilt.y}px`;
  };
  for (const type of ["pointerdown", "pointermove", "lostpointercapture"] as const) pad.addEventListener(type, follow);
  return tilt;
}
