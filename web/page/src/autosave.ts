import { World } from "daiku";
import { causeOf, notify } from "./dom.js";
import { readCurrent, write } from "./store.js";

/**
 * Keeps a world in the browser's storage, and in step with other tabs. No building is ever written over by one that did
 * not grow from it: it goes on the shelf.
 */
export class Autosave {
  readonly #channel = new BroadcastChannel("daiku");
  /** The stored revision that the world grew from. */
  #revision: string | undefined;
  #hasUnsavedWork = false;
  #isLoading = false;
  #isFailing = false;
  /** Its tasks run one at a time. */
  #queue: Promise<unknown> = Promise.resolve();

  constructor(readonly world: World) {
    world.onChange(() => {
      if (this.#isLoading) return;
      this.#hasUnsavedWork = true;
      void this.#enqueue(() => this.#save());
    });
    this.#channel.addEventListener("message", () => void this.restore());
    // A tab that was frozen has missed messages.
    document.addEventListener("visibilitychange", () => void this.restore());
    addEventListener("beforeunload", (event) => {
      if (this.#hasUnsavedWork) event.preventDefault();
    });
  }

  /** Takes on the stored building, unless there is work here that it lacks. It says whether the world is now that one. */
  restore(): Promise<boolean> {
    return this.#enqueue(async () => {
      const kept = await readCurrent().catch((error: unknown) => this.#fail(error));
      if (!kept || this.#hasUnsavedWork) return false;
      try {
        if (kept.revision !== this.#revision) this.show(kept.bytes);
        this.#revision = kept.revision;
        return true;
      } catch (error) {
        notify(`The building that this browser kept cannot be opened, and will be set aside: ${causeOf(error)}`);
        return false;
      }
    });
  }

  /** Shows a building that need not be stored until it is changed. */
  show(bytes: Uint8Array): void {
    this.#isLoading = true;
    try {
      this.world.load(bytes);
    } finally {
      this.#isLoading = false;
    }
  }

  /** Takes on another building, and shelves this one. A bad save throws, and changes nothing. */
  async replace(bytes: Uint8Array): Promise<void> {
    World.fromBytes(bytes).dispose();
    await this.#enqueue(async () => {
      await this.#save();
      if (this.#hasUnsavedWork && !confirm("This browser cannot keep the present building. Replace it all the same?"))
        return;
      this.#revision = undefined;
      this.world.load(bytes);
      await this.#save();
    });
  }

  #enqueue<T>(task: () => Promise<T>): Promise<T> {
    const done = this.#queue.then(task);
    this.#queue = done.catch(() => {});
    return done;
  }

  async #save(): Promise<void> {
    if (!this.#hasUnsavedWork) return;
    const [bytes, grewFrom] = [this.world.toBytes(), this.#revision];
    const things = this.world.pieces().length + this.world.scenery().length;
    let hasChangedSince = false;
    const stop = this.world.onChange(() => (hasChangedSince = true));
    try {
      const { revision, shelved } = await write({ bytes, things }, grewFrom);
      this.#revision = revision;
      this.#hasUnsavedWork = hasChangedSince;
      this.#isFailing = false;
      // oxlint-disable-next-line unicorn/require-post-message-target-origin -- a channel has no target
      this.#channel.postMessage(revision);
      if (shelved && grewFrom)
        notify("Another tab changed the building too. Its version is in the menu, under Earlier buildings.");
    } catch (error) {
      this.#fail(error);
    } finally {
      stop();
    }
  }

  #fail(error: unknown): undefined {
    const cause =
      error instanceof DOMException && error.name === "QuotaExceededError" ? "its storage is full" : causeOf(error);
    if (!this.#isFailing) notify(`This browser cannot keep your building: ${cause}. Download it from the menu.`);
    this.#isFailing = true;
  }
}
