import type { Session, World } from "daiku";
import type { BuildingView } from "daiku/three";
import type { Label } from "./labels.js";
import type { Pad } from "./pad.js";
import type { Stage } from "./stage.js";
import type { Workbench } from "./workbench.js";

/** What the two modes share. */
export interface Shared {
  world: World;
  /** If the world is a server's. */
  session: Session | undefined;
  stage: Stage;
  building: BuildingView;
  workbench: Workbench;
}

export interface Mode {
  /** It listens for its own input until the signal says that it is left. */
  enter(left: AbortSignal): void;
  /** `keys` are the codes of those that are down. */
  frame(seconds: number, keys: ReadonlySet<string>, pad: Pad): void;
  keyDown(code: string): void;
  labels(): Label[];
}

/** 1 if the first key alone is down, -1 if the second is, and otherwise 0. */
export const axis = (keys: ReadonlySet<string>, more: string, less: string): number =>
  Number(keys.has(more)) - Number(keys.has(less));
