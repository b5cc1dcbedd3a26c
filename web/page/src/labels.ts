import type { Vec3 } from "daiku";
import { type Camera, Vector3 } from "three";
import { byId, make, setText } from "./dom.js";

export interface Label {
  at: Vec3;
  text: string;
  kind?: "room";
}

/** More than this many at once could not be read. */
const MOST = 60;

/** Puts words over their places in the world. */
export function showLabels(labels: Label[], camera: Camera): void {
  const layer = byId("labels");
  const placed = labels.map((label) => ({ label, spot: new Vector3(...label.at).project(camera) }));
  const inView = placed
    .filter(({ spot }) => Math.max(Math.abs(spot.x), Math.abs(spot.y), Math.abs(spot.z)) < 1)
    .slice(0, MOST);
  while (layer.children.length > inView.length) layer.lastChild?.remove();
  inView.forEach(({ label, spot }, index) => {
    const element = (layer.children[index] as HTMLElement | undefined) ?? layer.appendChild(make("span"));
    setText(element, label.text);
    element.className = label.kind ?? "";
    element.style.left = `${50 + 50 * spot.x}%`;
    element.style.top = `${50 - 50 * spot.y}%`;
  });
}

export const squareMetres = (area: number): string => `${area.toFixed(1)} m²`;

/** A point well inside some level loops: the middle of the longest stretch across them, of those near their middle. */
export function pointInside(loops: Vec3[][]): Vec3 {
  const depths = (loops[0] ?? []).map(([, , z]) => z);
  const [low, high] = [Math.min(...depths), Math.max(...depths)];
  let best = { length: 0, at: loops[0]?.[0] ?? ([0, 0, 0] as Vec3) };
  for (const share of [0.5001, 0.2501, 0.7501]) {
    const z = low + (high - low) * share;
    const crossings = loops.flatMap((ring) =>
      ring.flatMap((from, index) => {
        const to = ring[(index + 1) % ring.length] ?? from;
        return from[2] > z === to[2] > z ? [] : [from[0] + ((to[0] - from[0]) * (z - from[2])) / (to[2] - from[2])];
      }),
    );
    crossings.sort((a, b) => a - b);
    for (let index = 0; index < crossings.length; index += 2) {
      const [start = 0, end = 0] = crossings.slice(index, index + 2);
      if (end - start > 1.2 * best.length) best = { length: end - start, at: [(start + end) / 2, best.at[1], z] };
    }
  }
  return best.at;
}
