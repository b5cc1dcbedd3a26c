import { readFileSync } from "node:fs";
import { Refusal } from "daiku";

export const REPOSITORY = new URL("../../", import.meta.url);

export const read = (path: string): Buffer => readFileSync(new URL(path, REPOSITORY));
export const sample = (name: string): Buffer => read(`crates/daiku/tests/samples/${name}`);

/** The refusal that something throws. */
export function refusalOf(task: () => unknown): Refusal {
  try {
    task();
  } catch (error) {
    if (error instanceof Refusal) return error;
    throw error;
  }
  throw new Error("it was not refused");
}

export const WALL = { kind: "wall", cell: [0, 0, 0], side: "-z" } as const;
export const RING_SVG =
  '<svg viewBox="0 0 24 24"><circle cx="12" cy="12" r="9" fill="none" stroke="red" stroke-width="2"/></svg>';
/** A level square of 4 m, and a post that stands on it. */
export const SQUARE_OBJ = "v 0 0 0\nv 0 0 4\nv 4 0 4\nv 4 0 0\nv 0 2 0\nf 1 2 3 4\nf 1 2 5\n";

/** The programs in a page of the manual. */
export function programsIn(path: string): string[] {
  return Array.from(
    read(path)
      .toString()
      .matchAll(/^```js\n(.*?)^```/gms),
    (match) => match[1] ?? "",
  );
}
