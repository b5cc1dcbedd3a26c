import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { init } from "daiku";
import type { Browser, BrowserContextOptions } from "playwright-core";
import { afterAll, beforeAll, expect, test, vi } from "vitest";
import { launch, serve } from "./browser.js";
import { RING_SVG, sample, SQUARE_OBJ } from "./support.js";
import { PATIENCE, Visitor } from "./visitor.js";

vi.setConfig({ testTimeout: 240_000, hookTimeout: 60_000 });

let browser: Browser;
let site: Awaited<ReturnType<typeof serve>>;

beforeAll(async () => {
  [browser, site] = await Promise.all([
    launch(),
    serve(fileURLToPath(new URL("../page/dist", import.meta.url))),
    init(),
  ]);
});

afterAll(() => Promise.all([browser.close(), site.close()]));

async function onEmptyLawn(options?: BrowserContextOptions): Promise<Visitor> {
  const visitor = await Visitor.open(browser, options);
  await visitor.visit(site.url);
  await visitor.clear();
  return visitor;
}

test("it opens on a furnished house, with what to try", async () => {
  const visitor = await Visitor.open(browser, { viewport: { width: 1280, height: 720 } });
  await visitor.visit(site.url);
  await visitor.sees("Things to try");
  // This is also the manual's picture.
  if (process.env.DAIKU_PICTURES) await visitor.page.screenshot({ path: join(process.env.DAIKU_PICTURES, "page.png") });
  const world = await visitor.world();
  expect(world.rooms().filter(({ covered }) => covered > 0.99)).toHaveLength(8);
  await visitor.leave();
});

test("a room is drawn, given a window, a door and a roof, walked into, and found again after a reload", async () => {
  const visitor = await onEmptyLawn();
  const { page } = visitor;
  await visitor.drawRoom();
  await visitor.press("Window");
  await visitor.click([-4.8, 1.6, 1.1]);
  await visitor.press("door");
  await visitor.click([-1.8, 1.2, 1.1]);
  await visitor.press("Roof");
  await visitor.click([-3, 2.7, 1.1]);
  await visitor.press("Undo");
  await page.keyboard.press("Control+Shift+Z");

  await page.keyboard.press("p");
  await visitor.sees("Out of doors");
  await page.keyboard.down("w");
  await visitor.sees("Open the door");
  await page.keyboard.press("e");
  await visitor.sees("In a room of 27.8 m²");
  await page.keyboard.up("w");

  const built = await visitor.world();
  expect(built.openings().map((id) => built.opening(id))).toMatchObject([
    { fill: "glass" },
    { fill: "door", doorOpen: true },
  ]);
  expect(built.roomAt([-3, 1, -1])?.covered).toBe(1);
  await visitor.visit(site.url);
  expect((await visitor.world()).digest()).toBe(built.digest());
  await visitor.press("Storey 1");
  await visitor.sees("27.8 m²");
  expect((await visitor.download("Export as glTF")).toString("latin1", 0, 4)).toBe("glTF");
  await visitor.leave();
});

test("a wall is dragged out, and neither orbiting nor letting go of a drag changes anything", async () => {
  const visitor = await onEmptyLawn();
  const { mouse } = visitor.page;
  await visitor.press("Wall");
  await visitor.drag([-6, 0, 0], [0, 0, 0]);
  await visitor.press("Let go");
  await visitor.page.getByRole("button", { name: "Let go" }).waitFor({ state: "detached" });

  await visitor.press("Room");
  await mouse.move(...visitor.spot([2, 0, -4]));
  await mouse.down();
  await mouse.move(...visitor.spot([6, 0, 0]));
  await mouse.down({ button: "right" });
  await mouse.up({ button: "right" });
  await mouse.up();

  const [x, y] = visitor.spot([-3, 1.5, 0.1]);
  await mouse.move(x, y);
  await mouse.down({ button: "right" });
  for (const to of [x + 100, x]) await mouse.move(to, y);
  await mouse.up({ button: "right" });
  expect((await visitor.world()).pieces()).toHaveLength(1);
  await visitor.leave();
});

test("a second tab follows the first, and a building that is replaced is kept", async () => {
  const first = await onEmptyLawn();
  const second = new Visitor(await first.page.context().newPage());
  await second.visit(site.url);
  await first.drawRoom();
  await second.sees("27.8 m²");
  await second.pick("Empty lawn");
  await second.pick("Empty lawn");
  await first.page.getByText("27.8 m²").waitFor({ state: "detached" });
  await first.press("Menu");
  await first.page.locator("#shelf button").first().click();
  await second.sees("27.8 m²");
  await first.leave();
});

test("of two tabs that change the building unknown to each other, neither loses its work", async () => {
  const first = await onEmptyLawn();
  const second = new Visitor(await first.page.context().newPage());
  await second.page.addInitScript(() => {
    BroadcastChannel.prototype.addEventListener = () => {};
    addEventListener("visibilitychange", (event) => event.stopPropagation(), true);
  });
  await second.visit(site.url);
  await first.drawRoom();
  await second.press("Room");
  await second.drag([1, 0, -4], [4, 0, -1]);
  await second.sees("Another tab changed the building too");
  await second.press("Menu");
  await second.page.locator("#shelf button").first().click();
  await second.sees("27.8 m²");
  await first.leave();
});

test("a link carries the building, and a bad link or file says so and loses nothing", async () => {
  const visitor = await onEmptyLawn({ permissions: ["clipboard-read", "clipboard-write"] });
  await visitor.drawRoom();
  const digest = (await visitor.world()).digest();
  await visitor.pick("Copy a link");
  await visitor.sees("The link is copied");
  const link = await visitor.page.evaluate(() => navigator.clipboard.readText());

  await visitor.visit(link.slice(0, -9));
  await visitor.sees("Cannot open the link: it is damaged");
  await visitor.drop("<img src=x>.daiku", sample("version-1.daiku").subarray(0, 60));
  await visitor.sees("Cannot open <img src=x>.daiku");
  await visitor.drop("empty.svg", "");
  await visitor.sees("Cannot open empty.svg");
  expect((await visitor.world()).digest()).toBe(digest);
  await visitor.leave();

  const friend = await Visitor.open(browser);
  await friend.visit(link);
  expect((await friend.world()).digest()).toBe(digest);
  await friend.leave();
});

test("a dropped drawing is a window, a dropped model is scenery, and a dropped save opens", async () => {
  const visitor = await onEmptyLawn();
  await visitor.drawRoom();
  await visitor.drop("<b>ring.SVG", RING_SVG);
  await visitor.page.getByRole("button", { name: "<b>ring", pressed: true }).waitFor();
  await visitor.click([-3, 1.6, 1.1]);
  await visitor.drop("yard.obj", SQUARE_OBJ);
  await visitor.sees("yard.obj stands in the middle");
  const world = await visitor.world();
  expect([world.opening(world.openings()[0] ?? 0)?.outline.length, world.scenery().length]).toEqual([2, 1]);

  await visitor.drop("camp.daiku", sample("version-2-camp.daiku"));
  await visitor.page.getByRole("button", { name: "Undo", disabled: true }).waitFor();
  expect(await visitor.download("Download the save")).toEqual(sample("version-2-camp.daiku"));
  await visitor.leave();
});

test("with its storage full it says so, and keeps both what it had and what is on the screen", async () => {
  const visitor = await onEmptyLawn();
  await visitor.page.evaluate(() => {
    IDBObjectStore.prototype.put = () => {
      throw new DOMException("", "QuotaExceededError");
    };
  });
  await visitor.drawRoom();
  await visitor.sees("its storage is full");
  visitor.page.once("dialog", (dialog) => void dialog.dismiss());
  await visitor.pick("Sample house");
  expect((await visitor.world()).rooms()).toHaveLength(1);
  await visitor.leave();
});

test("with no WebGL it says so", async () => {
  const blind = await launch("--disable-3d-apis");
  try {
    const { page } = await Visitor.open(blind);
    await page.goto(site.url);
    await expect.poll(() => page.getByRole("alert").textContent(), PATIENCE).toMatch(/no WebGL 2/);
  } finally {
    await blind.close();
  }
});

test("on a phone a finger drags out a room, and the stick walks", async () => {
  const visitor = await onEmptyLawn({ viewport: { width: 375, height: 667 }, hasTouch: true, isMobile: true });
  const { page } = visitor;
  const device = await page.context().newCDPSession(page);
  const touch = (type: "touchStart" | "touchMove" | "touchEnd", ...points: [number, number][]) =>
    device.send("Input.dispatchTouchEvent", { type, touchPoints: points.map(([x, y], id) => ({ x, y, id })) });
  await page.getByRole("button", { name: "Room", exact: true }).tap();

  // Two fingers zoom, and build nothing.
  await touch("touchStart", [150, 320]);
  await touch("touchStart", [150, 320], [220, 340]);
  await touch("touchMove", [140, 320], [230, 340]);
  await touch("touchEnd");
  expect(await page.getByRole("button", { name: "Undo" }).isDisabled()).toBe(true);

  await touch("touchStart", [140, 300]);
  await touch("touchMove", [180, 340]);
  await touch("touchMove", [230, 380]);
  // A finger that lifts at speed is a fling, and Chromium takes the next tap as only stopping that.
  await page.waitForTimeout(300);
  await touch("touchEnd");
  await visitor.sees("m²");
  await page.getByRole("button", { name: "Window", exact: true }).tap();
  await page.getByRole("button", { name: "door", exact: true }).tap();
  await page.touchscreen.tap(180, 360);
  await page.getByRole("button", { name: "Play" }).tap();
  const { x = 0, y = 0, width = 0 } = (await page.locator("#stick").boundingBox()) ?? {};
  await touch("touchStart", [x + width / 2, y + 5]);
  await visitor.sees("Open the door");
  await touch("touchEnd");
  expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(375);
  await visitor.leave();
});

test("the keyboard reaches every button by its name, and a pad builds on the grid", async () => {
  const visitor = await onEmptyLawn();
  const { page } = visitor;
  await visitor.press("Paint");
  const reached = new Set<string>();
  for (let tab = 0; tab < 40; tab++) {
    await page.keyboard.press("Tab");
    reached.add(await page.evaluate(() => document.activeElement?.closest("button")?.textContent ?? "no button"));
  }
  const names = await page.locator("button:visible:enabled").allTextContents();
  expect(names.filter((name) => name === "" || !reached.has(name))).toEqual([]);

  const push = async (pressed: number): Promise<void> => {
    for (const held of [pressed, -1]) {
      await page.evaluate(async (index) => {
        const pad = {
          connected: true,
          axes: [0, 0, 0, 0],
          buttons: Array.from({ length: 16 }, (_, each) => ({ pressed: each === index })),
        };
        navigator.getGamepads = () => [pad as unknown as Gamepad];
        await new Promise(requestAnimationFrame);
        await new Promise(requestAnimationFrame);
      }, held);
    }
  };
  const [start, rightBumper, rightTrigger] = [9, 5, 7];
  for (const button of [start, rightBumper, rightTrigger]) await push(button);
  const world = await visitor.world();
  expect(world.pieces().map((id) => world.piece(id)?.site.kind)).toEqual(["wall"]);
  await visitor.leave();
});

test("it draws only when something has changed, and more coarsely while frames are slow", async () => {
  const visitor = await Visitor.open(browser);
  const { page } = visitor;
  await page.addInitScript(() => {
    const { clear } = WebGL2RenderingContext.prototype;
    WebGL2RenderingContext.prototype.clear = function (mask) {
      // A slow renderer, whatever this machine's is.
      for (const until = performance.now() + 60; performance.now() < until;);
      document.body.dataset.drawn = String(performance.now());
      clear.call(this, mask);
    };
  });
  await visitor.visit(site.url);
  const isIdle = () => page.waitForFunction(() => performance.now() - Number(document.body.dataset.drawn) > 2000);
  const hasWidth = (width: number, orLess: boolean) =>
    page.waitForFunction(
      ([wanted, less]) => {
        const now = document.querySelector("canvas")?.width ?? 0;
        return less ? now <= wanted : now === wanted;
      },
      [width, orLess] as const,
    );
  await isIdle();
  await page.keyboard.down("ArrowLeft");
  await hasWidth(600, true);
  await page.keyboard.up("ArrowLeft");
  await hasWidth(800, false);
  await isIdle();
  await visitor.leave();
});
