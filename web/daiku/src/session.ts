import { RawClient } from "../wasm/daiku_wasm.js";
import { finite, invalid, object, vec3, whole } from "./checks.js";
import { Handle } from "./init.js";
import { Listeners } from "./listeners.js";
import { Refusal } from "./refusal.js";
import { Replica } from "./replica.js";
import type { Changes, Target } from "./reports.js";
import { NO_REPLY, numberAt, pointAt, replies, row, targetAt } from "./rows.js";
import { Socket } from "./socket.js";
import type { Id, Point, Vec3 } from "./values.js";
import { type Input, type Step, stepOf } from "./walker.js";
import { nothing, type World } from "./world.js";

/** All that comes within a radius of a point. Once the session has a walker, the point follows that. */
export interface Area {
  around: Point;
  radius: number;
}

/** A guest's `name`, or a `token` that the server's secret has signed. With no `area`, all of the world is held. */
export type Joining = ({ name: string } | { token: string }) & {
  area?: Area;
  /** For a Node that has none of its own. */
  WebSocket?: typeof WebSocket;
};

/** What a session has to tell, besides its world's changes. After `dropped` it connects again, and then is `ready`. */
export type SessionEvent =
  | { type: "ready" | "entered" }
  /** A command was refused, and its guess has been taken back. */
  | { type: "refused" | "dropped" | "turned_away"; refusal: Refusal }
  | { type: "corrected"; by: Vec3 };

export interface OtherPlayer {
  /** Their connection, and the number of their `body` in a shot's hit. */
  guest: number;
  player: bigint;
  /** It is theirs to choose, so show it as plain text. */
  name: string;
  feet: Vec3;
  /** Apart from what carries them. */
  velocity: Vec3;
  /** In degrees about +Y. */
  heading: number;
  crouching: boolean;
}

export interface Stance {
  feet: Vec3;
  /** Where the server takes its shots to start. */
  eye: Vec3;
  velocity: Vec3;
  height: number;
  grounded: boolean;
  crouching: boolean;
}

type RawEvent =
  | (SessionEvent & { ticket?: number })
  | { type: "replaced" | "changed" | "other" }
  | { type: "elsewhere"; url: string }
  | { type: "done"; ticket: number }
  | { type: "shot"; ticket: number; hit: number[] | null };

interface Waiter {
  resolve(hit: number[] | null): void;
  reject(why: Refusal): void;
}

const areaRow = (area: Area | undefined): Float64Array =>
  area ? row(...vec3(area.around, "around"), finite(area.radius, "radius")) : row();

/** A player's place on a server. It outlasts its connections: when one is lost it makes another, and resumes. */
export class Session extends Handle<RawClient> {
  readonly #replica = new Replica({ client: () => this.raw, asked: (ticket) => this.#asked(ticket) });
  readonly #socket: Socket;
  readonly #listeners = new Listeners<SessionEvent>();
  readonly #waiters = new Map<number, Waiter>();
  #lastRequest = Promise.resolve();
  #isClosed = false;

  /** @internal */
  constructor(url: string, joining: Joining) {
    const isToken = "token" in object(joining, "a name or a token");
    const credential = "token" in joining ? joining.token : joining.name;
    if (typeof credential !== "string") invalid("joining takes a name or a token");
    if (!/^wss?:\/\/./.test(url)) invalid(`${url} is no server's address: that starts with ws:// or wss://`);
    const [number = 0n] = crypto.getRandomValues(new BigUint64Array(1));
    super(() => new RawClient(credential, isToken, areaRow(joining.area), number));
    const kind =
      joining.WebSocket ?? globalThis.WebSocket ?? invalid("this Node has no WebSocket: give one, or use Node 22");
    this.#socket = new Socket(url, kind, {
      opened: () => {
        this.raw.connected();
        this.#pump();
      },
      frame: (bytes) => this.#receive(bytes),
      lost: (refusal) => this.#hear({ type: "dropped", refusal }),
    });
  }

  /**
   * What the server has confirmed, with this player's commands on it at once. New things have guessed ids, which later
   * commands may name. Undo and redo show when the server has answered.
   */
  get world(): World {
    return this.#replica;
  }

  /** The owner of all that it builds. */
  get player(): bigint {
    return this.raw.player() ?? 0n;
  }

  /** Whether it is connected, and has its area. */
  get ready(): boolean {
    return this.raw.is_ready();
  }

  /** How many times a second to call `step`. */
  get tickRate(): number {
    return this.raw.tick_rate() ?? 0;
  }

  /** Its own walker, once it has `enter`ed and that has come. */
  get walker(): Stance | null {
    const reply = this.raw.stance();
    if (reply === NO_REPLY) return null;
    const numbers = replies().subarray(reply);
    return {
      feet: pointAt(numbers, 0),
      eye: pointAt(numbers, 9),
      velocity: pointAt(numbers, 3),
      height: numberAt(numbers, 6),
      grounded: numbers[7] === 1,
      crouching: numbers[8] === 1,
    };
  }

  /** It gives the function that stops the listening. */
  on(listener: (event: SessionEvent) => void): () => void {
    return this.#listeners.add(listener);
  }

  /** Resolves when the last command, undo or redo has been stored, or rejects with its refusal. */
  answered(): Promise<void> {
    return this.#lastRequest;
  }

  /** Resolves when its world has all that the server's has now. */
  async sync(): Promise<void> {
    await this.#await(this.raw.sync(), false);
  }

  /** The server's id for one that was lately guessed. */
  realId(id: Id): Id {
    return this.raw.real_id(whole(id, "an id"));
  }

  /** Holds another area; or with none, after the next `sync`, all of the world. */
  watch(area?: Area): void {
    this.raw.watch(areaRow(area));
    this.#pump();
  }

  /** Gives it a fresh token for when it next connects. */
  setToken(token: string): void {
    this.raw.set_token(String(token));
  }

  /** Asks for a walker. */
  enter(): void {
    this.raw.enter();
    this.#pump();
  }

  /** Steps its walker by one tick, at once. `heading` is what the others see. It is `null` while there is no walker or no server. */
  step(input: Input, heading = 0): Step | null {
    const { velocity, jump, crouch } = object(input, "an input");
    const reply = this.raw.step(...vec3(velocity, "velocity"), !!jump, !!crouch, finite(heading, "heading"));
    // It is read first, since a listener may ask for another reply.
    const step = reply === NO_REPLY ? null : stepOf(reply);
    this.#pump();
    return step;
  }

  /** Shoots from its walker's eye. The server judges that against what this session shows now. */
  async shoot(look: Point): Promise<(Target & { point: Vec3 }) | null> {
    const hit = await this.#await(this.raw.shoot(...vec3(look, "look")));
    return hit && { ...targetAt(row(...hit), 0), point: pointAt(row(...hit), 2) };
  }

  /** The other players in its area. Call it once in a frame, with the seconds since the last. */
  others(seconds: number): OtherPlayer[] {
    return this.raw.others(finite(seconds, "seconds"));
  }

  /** Leaves the server. Its world can still be asked and saved, and refuses commands as `offline`. */
  override dispose(): void {
    this.#close(new Refusal("offline", "the session has been closed"));
    super.dispose();
  }

  /** @internal */
  join(): Promise<void> {
    return new Promise((resolve, reject) => {
      const stop = this.on((event) => {
        stop();
        if ("refusal" in event) reject(event.refusal);
        else resolve();
      });
      this.#socket.open();
    });
  }

  #asked(ticket: number): Changes {
    this.#lastRequest = this.#await(ticket, false).then(() => {});
    // Nobody need wait for it: the refusal is an event too.
    this.#lastRequest.catch(() => {});
    return this.#pump();
  }

  #await(ticket: number, isSent = true): Promise<number[] | null> {
    if (this.#isClosed) return Promise.reject(new Refusal("offline", "the session has ended"));
    const answer = new Promise<number[] | null>((resolve, reject) => this.#waiters.set(ticket, { resolve, reject }));
    if (isSent) this.#pump();
    return answer;
  }

  #receive(frame: Uint8Array): void {
    let refusal: Refusal | undefined;
    try {
      this.raw.receive(frame);
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      refusal = error;
    }
    this.#pump();
    if (refusal && !this.#isClosed) this.#hear({ type: "dropped", refusal });
  }

  /** Sends what is waiting, and tells what has happened. It gives the world's changes. */
  #pump(): Changes {
    for (let frame; (frame = this.raw.outgoing());) this.#socket.send(frame);
    const events: RawEvent[] = this.raw.events();
    const has = (type: string): boolean => events.some((event) => event.type === type);
    const changes = has("changed") || has("replaced") ? this.#replica.show(has("replaced")) : nothing();
    for (const event of events) if (!this.#isClosed) this.#hear(event);
    return changes;
  }

  #hear(event: RawEvent): void {
    if ("ticket" in event && event.ticket !== undefined) {
      const waiter = this.#waiters.get(event.ticket);
      this.#waiters.delete(event.ticket);
      if ("refusal" in event) waiter?.reject(event.refusal);
      else waiter?.resolve(event.type === "shot" ? event.hit : null);
    }
    switch (event.type) {
      case "elsewhere":
        if (!this.#socket.home.startsWith("wss:") || event.url.startsWith("wss:")) return this.#socket.retry(event.url);
        return this.#hear({
          type: "turned_away",
          refusal: new Refusal("forbidden", "the server sends it on to an address that is not secure"),
        });
      case "dropped":
        this.raw.disconnected();
        this.#socket.retry();
        // The client refuses the shots that were on their way.
        this.#pump();
        return this.#listeners.tell(event);
      case "turned_away":
        this.#close(event.refusal);
        return this.#listeners.tell(event);
      case "ready":
        this.#socket.succeeded();
        return this.#listeners.tell(event);
      case "entered":
      case "corrected":
      case "refused":
        return this.#listeners.tell(event);
    }
  }

  #close(why: Refusal): void {
    this.#isClosed = true;
    this.#replica.leave();
    this.#socket.close();
    for (const waiter of this.#waiters.values()) waiter.reject(why);
    this.#waiters.clear();
  }
}

/** Joins a server. It resolves once the area has arrived, and rejects with a `Refusal` if the first try fails. */
export async function connect(url: string, joining: Joining): Promise<Session> {
  const session = new Session(url, joining);
  try {
    await session.join();
    return session;
  } catch (error) {
    session.dispose();
    throw error;
  }
}
