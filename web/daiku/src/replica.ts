import type { RawClient } from "../wasm/daiku_wasm.js";
import { bytes } from "./checks.js";
import type { Command, EncodedCommand } from "./commands.js";
import { Refusal } from "./refusal.js";
import type { Changes } from "./reports.js";
import { type Asker, Checkpoint, nothing, World } from "./world.js";

/** What a replica needs of its session. */
export interface Link {
  client(): RawClient;
  /** Sends what has been asked, and shows what has changed. */
  asked(ticket: number): Changes;
}

function onlyTheServer(what: string): never {
  throw new Refusal("forbidden", `${what} is the server's, in a world that is joined`);
}

function requireOwn({ player }: Asker): void {
  if (player !== undefined) onlyTheServer("naming a player");
}

/** A session's world. Commands show at once and go to the server. */
export class Replica extends World {
  readonly #link: Link;

  constructor(link: Link) {
    super();
    this.#link = link;
  }

  override apply(command: Command | EncodedCommand, asker: Asker = {}): Changes {
    requireOwn(asker);
    const encoded = command?.op === "encoded" ? command : this.encode(command);
    return this.#link.asked(this.#link.client().submit(bytes(encoded.bytes, "bytes"), encoded.step ?? true));
  }

  override undo({ discard = false, ...asker }: Asker & { discard?: boolean } = {}): Changes {
    requireOwn(asker);
    return this.#link.asked(this.#link.client().retrace(false, discard));
  }

  override redo({ discard = false, ...asker }: Asker & { discard?: boolean } = {}): Changes {
    requireOwn(asker);
    return this.#link.asked(this.#link.client().retrace(true, discard));
  }

  /** Only the server knows, and it takes an undo of nothing. */
  override canUndo(): boolean {
    return true;
  }

  override canRedo(): boolean {
    return true;
  }

  override toBytes(): Uint8Array<ArrayBuffer> {
    if (!this.#link.client().is_whole())
      throw new Refusal("invalid", "this replica holds only a part of its world, and so cannot be saved");
    return this.#confirmed((world) => world.toBytes());
  }

  override digest(): string {
    return this.#confirmed((world) => world.digest());
  }

  override load(): never {
    return onlyTheServer("loading");
  }

  override reset(): never {
    return onlyTheServer("starting again");
  }

  override rollback(): never {
    return onlyTheServer("a rollback");
  }

  override setPolicy(): never {
    return onlyTheServer("the policy");
  }

  /** Takes on what the client shows, and tells the listeners. */
  show(replaced: boolean): Changes {
    return this.tell({ ...nothing(), ...this.#link.client().show(this.raw), replaced });
  }

  #confirmed<T>(ask: (world: Checkpoint) => T): T {
    const world = new Checkpoint(() => this.#link.client().confirmed(), {});
    try {
      return ask(world);
    } finally {
      world.dispose();
    }
  }
}
