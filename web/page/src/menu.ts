// The menu, and all that goes in and out as files and links.

import type { World } from "daiku";
import { Box3, Vector3 } from "three";
import type { Autosave } from "./autosave.js";
import type { Design } from "./design.js";
import { button, byId, causeOf, download, notify } from "./dom.js";
import { emptyLawn, sampleHouse } from "./house.js";
import { fragmentFor, saveIn } from "./link.js";
import type { Shared } from "./mode.js";
import { readShelf } from "./store.js";

/** The largest file that is read, in bytes. A tab that runs out of memory is closed with no word. */
const LARGEST_FILE = 100 << 20;
/** The longer side of a window that is made from a drawing, in metres. */
const WINDOW = 1.6;

export function bytesOf(world: World): Uint8Array {
  const bytes = world.toBytes();
  world.dispose();
  return bytes;
}

/** Does something that may fail, and says so if it does. */
async function attempt(what: string, task: () => unknown): Promise<void> {
  try {
    await task();
  } catch (error) {
    notify(`Cannot ${what}: ${causeOf(error)}`);
  }
}

export class Menu {
  readonly #dialog = byId<HTMLDialogElement>("menu");

  constructor(
    readonly shared: Shared,
    readonly autosave: Autosave | undefined,
    readonly design: Design,
  ) {
    const { world } = shared;
    const picker = byId<HTMLInputElement>("picker");
    const actions: [id: string, what: string, task: () => unknown][] = [
      ["new", "start again", () => this.#replace(bytesOf(emptyLawn()))],
      ["sample", "open the sample", () => this.#replace(bytesOf(sampleHouse()))],
      ["open", "choose a file", () => picker.click()],
      ["download", "download it", () => download(world.toBytes(), "building.daiku")],
      ["export", "export it", () => download(world.toGlb(), "building.glb")],
      ["share", "make a link", () => this.#share()],
      ["leave", "leave", () => location.assign(location.pathname)],
    ];
    for (const [id, what, task] of actions) byId(id).addEventListener("click", () => this.#closeAnd(what, task));
    byId("open-menu").addEventListener("click", () => void this.#open());

    byId("leave").hidden = !shared.session;
    picker.addEventListener("change", () => {
      void this.#openFiles(Array.from(picker.files ?? []));
      picker.value = "";
    });
    addEventListener("dragover", (event) => event.preventDefault());
    addEventListener("drop", (event) => {
      event.preventDefault();
      void this.#openFiles(Array.from(event.dataTransfer?.files ?? []));
    });
    addEventListener("hashchange", () => void this.followLink());
  }

  /** Opens the building in the page's address, if it has one. */
  followLink(): Promise<void> {
    const fragment = location.hash;
    // Or a reload would open it again, over the work done since.
    history.replaceState(null, "", location.pathname + location.search);
    return attempt("open the link", async () => {
      const save = await saveIn(fragment);
      if (save) await this.#replace(save);
    });
  }

  #closeAnd(what: string, task: () => unknown): void {
    this.#dialog.close();
    void attempt(what, task);
  }

  async #open(link = ""): Promise<void> {
    byId<HTMLInputElement>("link").value = link;
    byId("link-row").hidden = link === "";
    this.#dialog.showModal();
    const shelved = await readShelf().catch(() => []);
    const entries = shelved.map(({ bytes, time, things }) => {
      const when = new Date(time).toLocaleString(undefined, { dateStyle: "medium", timeStyle: "short" });
      return button(() => this.#closeAnd("open it", () => this.#replace(bytes)), `${things} pieces, ${when}`);
    });
    byId("shelf").replaceChildren(...entries);
  }

  async #replace(save: Uint8Array): Promise<void> {
    const { world } = this.shared;
    if (!this.autosave) throw new Error("this world is a server's, so leave that first");
    await this.autosave.replace(save);
    const first = world.appearance(world.pieces()[0] ?? 0)?.pose.position;
    const isInView = !first || this.design.target.distanceTo(new Vector3(...first)) < 30;
    if (!isInView) this.design.lookAt(new Vector3(...first));
  }

  async #share(): Promise<void> {
    const link = new URL(await fragmentFor(this.shared.world.toBytes()), location.origin + location.pathname).href;
    try {
      await navigator.clipboard.writeText(link);
      notify("The link is copied. It holds the whole building.");
    } catch {
      await this.#open(link);
      byId<HTMLInputElement>("link").select();
    }
  }

  async #openFiles(files: File[]): Promise<void> {
    this.#dialog.close();
    // oxlint-disable-next-line no-await-in-loop -- each file acts on the world as the last left it
    for (const file of files) await attempt(`open ${file.name}`, () => this.#openFile(file));
  }

  async #openFile(file: File): Promise<void> {
    if (file.size > LARGEST_FILE) throw new Error(`it is larger than ${LARGEST_FILE >> 20} MB`);
    const bytes = new Uint8Array(await file.arrayBuffer());
    const [, name = "", extension] = /^(.*)\.(svg|obj|glb|gltf)$/is.exec(file.name) ?? [];
    const format = extension?.toLowerCase();
    if (!format) return this.#replace(bytes);
    const { readDrawing, readModel } = await import("daiku/files");
    if (format === "svg") {
      this.shared.workbench.takeStencil(name.slice(0, 24) || "drawing", await readDrawing(bytes, WINDOW));
      return notify("Now point at a wall, and cut it.");
    }
    const mesh = await readModel(bytes, format === "obj" ? "obj" : "gltf");
    const bounds = new Box3().setFromArray(mesh.positions);
    const { world } = this.shared;
    const foot = this.design.target.clone().setY(world.settings.ground ?? 0);
    world.addScenery({ mesh, at: foot.sub(bounds.getCenter(new Vector3()).setY(bounds.min.y)) });
    const size = bounds
      .getSize(new Vector3())
      .toArray()
      .map((side) => side.toPrecision(3))
      .join(" × ");
    notify(`${file.name} stands in the middle of the view, and is ${size} m. Press Play to walk through it.`);
  }
}
