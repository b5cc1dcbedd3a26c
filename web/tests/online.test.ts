// The package and the page, on a real `daiku serve`.

import { type ChildProcess, execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { setTimeout } from "node:timers/promises";
import { fileURLToPath } from "node:url";
import { connect, init, type Session, World } from "daiku";
import { afterEach, beforeAll, beforeEach, expect, test, vi } from "vitest";
import { WebSocket as NodeSocket } from "ws";
import { launch, serve } from "./browser.js";
import { refusalOf, WALL } from "./support.js";
import { PATIENCE, Visitor } from "./visitor.js";

vi.setConfig({ testTimeout: 240_000, hookTimeout: 60_000 });

const DAIKU = process.env.DAIKU_COMMAND ?? "daiku";
let folder: string;
let server: ChildProcess;
let url: string;
let sessions: Session[];

async function start(listen: string, ...flags: string[]): Promise<void> {
  const child = (server = spawn(DAIKU, ["serve", "--data", folder, "--listen", listen, ...flags], {
    stdio: ["ignore", "pipe", "ignore"],
  }));
  const [line] = await once(createInterface(child.stdout), "line");
  url = (JSON.parse(line) as { listening: string }).listening;
}

async function kill(): Promise<void> {
  server.kill("SIGKILL");
  await once(server, "exit");
}

async function joined(name: string, more = {}): Promise<Session> {
  const session = await connect(url, { name, WebSocket: NodeSocket as unknown as typeof WebSocket, ...more });
  sessions.push(session);
  return session;
}

beforeAll(() => init());

beforeEach(() => {
  folder = mkdtempSync(join(tmpdir(), "daiku-"));
  sessions = [];
});

afterEach(async () => {
  for (const session of sessions) session.dispose();
  await kill();
  rmSync(folder, { recursive: true });
});

test("sessions guess, are refused, walk, shoot and resume, in one world with a native script", async () => {
  await start("127.0.0.1:0");
  const [ann, bo] = [await joined("ann"), await joined("bo")];
  const wall = ann.world.place({ ...WALL, cell: [0, 0, -1] });
  ann.world.cut(wall, { shape: { circle: 1 }, at: [4, 2, -6] });
  expect(ann.world.holes(wall)).toHaveLength(1);
  await ann.answered();
  await bo.sync();
  expect(bo.world.piece(ann.realId(wall))).toMatchObject({ owner: ann.player, openings: [2] });
  bo.world.remove(1);
  await expect(bo.answered()).rejects.toMatchObject({ code: "forbidden" });
  expect([bo.world.pieces(), refusalOf(() => bo.world.reset()).code]).toEqual([[1], "forbidden"]);

  ann.enter();
  await expect.poll(() => ann.walker && bo.others(0.03)[0]?.name, PATIENCE).toBe("ann");
  expect(ann.step({ velocity: [3, 0, 0] })?.ground?.ground).toBe(true);
  expect(await ann.shoot([1, 0, -6])).toMatchObject({ piece: 1 });

  const killed = kill();
  const lost = ann.shoot([1, 0, -6]).catch((why: unknown) => why);
  await killed;
  expect(await lost).toMatchObject({ code: "offline" });
  ann.world.place({ kind: "floor", cell: [0, 0, 0] });
  await start(url.slice("ws://".length));
  await ann.answered();
  await bo.sync();
  const script = [{ op: "join", url, name: "cy" }, { op: "place", kind: "floor", cell: [1, 0, 0] }, { op: "digest" }];
  const replies = execFileSync(DAIKU, ["run", "-"], {
    input: script.map((op) => JSON.stringify(op)).join("\n"),
    encoding: "utf8",
  });
  // The script held up this thread, so its floor has not been heard of yet.
  bo.world.apply({ op: "group", ops: [2, 1].map((x) => ({ op: "place", kind: "floor", cell: [x, 0, 0] }) as const) });
  await expect(bo.answered()).rejects.toMatchObject({ code: "occupied", index: 1 });
  await bo.sync();
  expect([bo.world.pieces().length, replies.includes(bo.world.digest())]).toEqual([3, true]);

  const near = await joined("di", { area: { around: [900, 0, 0], radius: 9 } });
  expect([near.world.pieces(), refusalOf(() => near.world.toBytes()).code]).toEqual([[], "invalid"]);
  await expect(joined(" ")).rejects.toMatchObject({ code: "forbidden" });
});

test("a listener that throws holds up no other, and a world that has been left is saved and not changed", async () => {
  await start("127.0.0.1:0");
  const ann = await joined("ann");
  const reports: (() => void)[] = [];
  const stop = ann.on(() => {
    stop();
    // The error is thrown again from a microtask, where it would fail the whole run.
    vi.stubGlobal("queueMicrotask", (report: () => void) => {
      vi.unstubAllGlobals();
      reports.push(report);
    });
    throw new Error("a fault of the game's");
  });
  const heard: string[] = [];
  ann.on(({ type }) => heard.push(type));
  ann.enter();
  await expect.poll(() => heard, PATIENCE).toContain("entered");
  expect(reports[0]).toThrow("a fault of the game's");

  const { world } = ann;
  world.place({ kind: "floor", cell: [5, 0, 5] });
  await ann.answered();
  const digest = world.digest();
  ann.dispose();
  expect([world.digest(), World.fromBytes(world.toBytes()).digest()]).toEqual([digest, digest]);
  expect([refusalOf(() => world.place(WALL)).code, refusalOf(() => world.undo()).code]).toEqual(["offline", "offline"]);
  expect(world.pieces()).toHaveLength(1);
});

/** Starts a server on the house that a page opens with. Players enter in its living room. */
async function hostHouseOf(visitor: Visitor): Promise<void> {
  writeFileSync(join(folder, "house.daiku"), await visitor.download("Download the save"));
  await start("127.0.0.1:0", "--world", join(folder, "house.daiku"), "--spawn=1.2,0.1,-2.2");
}

test("a page shows a player who walks in its room", async () => {
  const [browser, site] = await Promise.all([launch(), serve(fileURLToPath(new URL("../page/dist", import.meta.url)))]);
  try {
    const ann = await Visitor.open(browser, { viewport: { width: 1280, height: 720 } });
    await ann.visit(site.url);
    await hostHouseOf(ann);
    await ann.visit(`${site.url}?join=${url}&name=Ann`);
    await ann.press("Play");
    const bo = await joined("Bo");
    bo.enter();
    await expect.poll(() => bo.walker, PATIENCE).toBeTruthy();
    for (let tick = 0; tick < 20; tick++) {
      bo.step({ velocity: [2.2, 0, -1.5] }, 140);
      await setTimeout(40);
    }
    await ann.sees("Bo");
    // This is also the manual's picture.
    if (process.env.DAIKU_PICTURES)
      await ann.page.screenshot({ path: join(process.env.DAIKU_PICTURES, "together.png") });
    await ann.leave();
  } finally {
    await Promise.all([browser.close(), site.close()]);
  }
});

test("a redo that has gone stale costs no step of undo", async () => {
  await start("127.0.0.1:0");
  const [ann, bo] = [await joined("Ann"), await joined("Bo")];
  const floor = (x: number) => ({ kind: "floor", cell: [x, 0, 0] }) as const;
  for (const x of [0, 2]) ann.world.place(floor(x));
  ann.world.undo();
  await ann.answered();
  await bo.sync();
  bo.world.place(floor(2));
  await bo.answered();

  const [browser, site] = await Promise.all([launch(), serve(fileURLToPath(new URL("../page/dist", import.meta.url)))]);
  try {
    // A player has one history, whichever client they use.
    const page = await Visitor.open(browser);
    await page.visit(`${site.url}?join=${url}&name=Ann`);
    await page.press("Redo");
    await expect.poll(() => page.page.locator("#notice").textContent(), PATIENCE).toBeTruthy();
    await page.press("Undo");
    await expect.poll(() => bo.world.pieces().map((id) => bo.world.piece(id)?.owner), PATIENCE).toEqual([bo.player]);
    await page.leave();
  } finally {
    await Promise.all([browser.close(), site.close()]);
  }
});

test("two pages build in one house and see each other by name, and the building at home is left alone", async () => {
  const [browser, site] = await Promise.all([launch(), serve(fileURLToPath(new URL("../page/dist", import.meta.url)))]);
  try {
    const ann = await Visitor.open(browser, { viewport: { width: 1280, height: 720 } });
    await ann.visit(site.url);
    await hostHouseOf(ann);
    await ann.press("Menu");
    await ann.page.getByLabel("Server").fill(url);
    await ann.page.getByLabel("Your name").fill("<b>Ann");
    await Promise.all([ann.page.waitForURL(/join=/), ann.press("Join")]);
    await ann.page.locator("#curtain").waitFor({ state: "hidden" });
    const bo = await Visitor.open(browser);
    await bo.visit(`${site.url}?join=${url}&name=Bo`);

    await bo.press("Room");
    await bo.drag([8, 0, 0], [11, 0, 3]);
    await ann.sees("7.8 m²");
    await bo.press("Undo");
    await ann.page.getByText("7.8 m²").waitFor({ state: "detached" });
    await ann.press("Play");
    await bo.sees("<b>Ann");
    await bo.press("Play");
    await bo.sees("In a room of 39.4 m²");

    await ann.pick("Leave the server");
    await ann.sees("Things to try");
    await ann.page.goto(`${site.url}?join=${url}/No`);
    await ann.sees(/Daiku cannot start: .*cannot name a world/);
    await Promise.all([ann.leave(), bo.leave()]);
  } finally {
    await Promise.all([browser.close(), site.close()]);
  }
});
