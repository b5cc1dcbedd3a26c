import { init } from "daiku";
import { App } from "./app.js";
import { Autosave } from "./autosave.js";
import { joinByAddress } from "./company.js";
import { button, byId, causeOf, download, setText } from "./dom.js";
import { emptyLawn, sampleHouse } from "./house.js";
import { bytesOf, Menu } from "./menu.js";
import { Stage } from "./stage.js";
import { readCurrent } from "./store.js";

function openStage(): Stage {
  try {
    return new Stage(byId<HTMLCanvasElement>("view"));
  } catch {
    throw new Error("this browser has no WebGL 2, or has it turned off");
  }
}

async function start(): Promise<void> {
  const stage = openStage();
  await init();
  const session = await joinByAddress();
  const world = session?.world ?? emptyLawn();
  // A server keeps its own world, and the one in this browser is left alone.
  const autosave = session ? undefined : new Autosave(world);
  const isBack = (await autosave?.restore()) ?? true;
  if (!isBack) autosave?.show(bytesOf(sampleHouse()));
  const app = new App(world, stage, session);
  const menu = new Menu(app.shared, autosave, app.design);
  if (!session) await menu.followLink();

  const welcome = byId("welcome");
  welcome.hidden = isBack;
  for (const id of ["dismiss", "tools"]) byId(id).addEventListener("click", () => (welcome.hidden = true));
  world.onChange(() => (welcome.hidden = true));
  byId("curtain").hidden = true;
}

/** Says why the page cannot run, and offers the building that is kept. */
async function giveUp(error: unknown): Promise<void> {
  const curtain = byId("curtain");
  for (const child of document.body.children) (child as HTMLElement).inert = child !== curtain;
  setText(curtain.firstElementChild as HTMLElement, `Daiku cannot start: ${causeOf(error)}.`);
  if (location.search) curtain.append(button(() => location.assign(location.pathname), "Build alone"));
  const kept = await readCurrent().catch(() => undefined);
  if (kept) curtain.append(button(() => download(kept.bytes, "building.daiku"), "Download your building"));
}

start().catch(giveUp);
