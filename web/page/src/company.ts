// Building together: joining a server, and showing the other players.

import { connect, type Session } from "daiku";
import { MathUtils } from "three";
import { inPlainWords, notify } from "./dom.js";
import { Figure } from "./figure.js";
import type { Label } from "./labels.js";
import type { Stage } from "./stage.js";

/** How high over a player's feet their name is shown, in metres. */
const NAME_HEIGHT = 1.95;

/** The session that the page's address asks for, if any. A token goes after the `#`, where no web server sees it. */
export async function joinByAddress(): Promise<Session | undefined> {
  const query = new URLSearchParams(location.search);
  const url = query.get("join");
  if (!url) return undefined;
  const token = new URLSearchParams(location.hash.slice(1)).get("token");
  const session = await connect(url, token ? { token } : { name: query.get("name") || "visitor" });
  let isLost = false;
  session.on((event) => {
    if (event.type === "refused") notify(inPlainWords(event.refusal.message));
    if (event.type === "turned_away") notify(`The server has turned you away: ${event.refusal.message}`);
    if (event.type === "dropped" && !isLost) notify(`Trying again, since ${event.refusal.message}.`);
    if (event.type === "ready") notify("You are back.");
    if (event.type === "dropped" || event.type === "ready") isLost = event.type === "dropped";
  });
  return session;
}

export class Company {
  labels: Label[] = [];
  readonly #figures = new Map<number, Figure>();
  #shown = "";

  constructor(
    readonly session: Session,
    readonly stage: Stage,
  ) {}

  frame(seconds: number): void {
    const others = this.session.others(seconds);
    const key = others
      .map(({ guest, feet, velocity, heading, crouching }) => [guest, feet, velocity, heading, crouching])
      .join();
    if (key === this.#shown) return;
    this.#shown = key;
    this.stage.invalidate();
    for (const [guest, figure] of this.#figures) {
      if (!others.some((other) => other.guest === guest) && this.#figures.delete(guest)) figure.dispose();
    }
    for (const { guest, player, feet, velocity, heading, crouching } of others) {
      const figure = this.#figures.get(guest) ?? new Figure(Number(player % 360n));
      if (!figure.parent) this.stage.scene.add(figure);
      this.#figures.set(guest, figure);
      figure.position.fromArray(feet);
      figure.rotation.y = MathUtils.degToRad(heading);
      figure.scale.y = crouching ? 0.56 : 1;
      figure.stride(Math.hypot(velocity[0], velocity[2]), seconds);
    }
    this.labels = others.map(({ feet: [x, y, z], name }) => ({ at: [x, y + NAME_HEIGHT, z], text: name }));
  }
}
