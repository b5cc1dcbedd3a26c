// The package gives the same bytes as the native library.

import { readdirSync, readFileSync } from "node:fs";
import { init, type Command, Refusal, type Vec3, Walker, World } from "daiku";
import { beforeAll, expect, test } from "vitest";
import { refusalOf, REPOSITORY, sample } from "./support.js";

beforeAll(() => init());

const BITS = 2n ** 64n - 1n;

test("the long scene comes to the pinned digest, with its walkers on the same bits", () => {
  const path = process.env.DAIKU_REPLAY;
  if (!path) throw new Error("DAIKU_REPLAY names the scene that the Rust tests write. `cargo xtask test` sets it.");
  const lines = readFileSync(path, "utf8")
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line) as unknown);
  const pinned = lines.pop();
  const world = new World();
  const walkers = Array.from({ length: 4 }, () => new Walker([3, 9, 3]));
  for (const { command, inputs } of lines as { command: number[]; inputs: [Vec3, boolean][] }[]) {
    try {
      world.apply({ op: "encoded", bytes: Uint8Array.from(command) });
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
    }
    inputs.forEach(([[x, y, z], jump], index) => {
      const walker = walkers[index] as Walker;
      const { feet } = walker;
      walker.step(world, { velocity: [x - feet[0], y - feet[1], z - feet[2]], jump }, 0.1);
    });
  }
  const feet = new BigUint64Array(Float64Array.from(walkers.flatMap((walker) => walker.feet)).buffer);
  const bits = feet.reduce((sum, next) => (((sum << 7n) & BITS) | (sum >> 57n)) ^ next, 0n);
  expect(lines).toHaveLength(1500);
  expect(`${world.digest()} ${bits.toString(16).padStart(16, "0")}`).toBe(pinned);
}, 120_000);

/** It keeps its island out of the save, under a key. */
const KEYED = "version-2-plots.daiku";
const SAVES = readdirSync(new URL("crates/daiku/tests/samples", REPOSITORY)).filter(
  (name) => name.endsWith(".daiku") && name !== KEYED,
);

test.each(SAVES)("%s opens, and is saved again as it was", (name) => {
  const world = World.fromBytes(sample(name));
  expect(world.pieces().length).toBeGreaterThan(0);
  expect(World.fromBytes(world.toBytes()).stats()).toEqual(world.stats());
  if (name.startsWith("version-2")) expect(Buffer.from(world.toBytes())).toEqual(sample(name));
});

test("a native blueprint pastes", () => {
  const paste: Command = { op: "paste", blueprint: sample("version-1.blueprint"), cell: [0, 0, 0] };
  const { cell, materials } = World.fromBytes(sample("version-1.daiku")).settings;
  expect(new World({ cell, materials, support: false }).apply(paste).placed.length).toBeGreaterThan(0);
});

test("scenery that a save keeps under a key is supplied by the world that loads it", () => {
  expect(refusalOf(() => World.fromBytes(sample(KEYED))).message).toMatch(/supply the scenery with the key "island"/);
  const island = { heights: [0, 1, 2, 3], columns: 2, key: "island" };
  const [saved, loading] = [new World(), new World()];
  for (const world of [saved, loading]) world.addScenery(island);
  saved.place({ kind: "floor", cell: [3, 0, 0] });
  loading.load(saved.toBytes());
  expect(loading.digest()).toBe(saved.digest());
});
