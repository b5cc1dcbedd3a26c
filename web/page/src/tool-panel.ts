// The buttons at the foot of the page: the tools, and all that the one in hand offers.

import type { Button, Preview, Tool, Variant } from "daiku";
import { button, byId, icon, inPlainWords, keyCap, make, press, refill, setText } from "./dom.js";
import { KEYS, type Offer } from "./toolset.js";

export interface ToolActions {
  take(tool: Tool): void;
  choose(variant: number): void;
  press(button: Button): void;
}

function pictureOf({ outline, color }: Variant): Node | string {
  if (color) {
    const dot = make("i");
    dot.style.background = `rgb(${color.join()})`;
    return dot;
  }
  if (outline.length === 0) return "";
  const reach = outline.flat(2).reduce((most, number) => Math.max(most, Math.abs(number)), 0);
  const path = outline.map((ring) => `M${ring.map(([u, v]) => `${u} ${-v}`).join(" ")}Z`).join("");
  return icon(path, `${-reach} ${-reach} ${2 * reach} ${2 * reach}`);
}

export function showTools(offers: Offer[], inHand: Tool, actions: ToolActions): void {
  const bar = byId("tools");
  refill(bar, offers.map(({ tool }) => tool).join(), () =>
    offers.map(({ tool, name, icon: path }, index) => {
      const element = button(() => actions.take(tool), icon(path), name);
      if (index < 10) element.title = `Key ${(index + 1) % 10}`;
      return element;
    }),
  );
  press(
    bar,
    offers.findIndex(({ tool }) => tool === inHand),
  );
}

/** The words of Cancel that drop work which was begun. All its others act on what is pointed at. */
const LET_GO = "Let go";

/** A crosshair stays on its target while a button is pressed, and a cursor does not. */
export function showOptions(
  { variants, chosen, hints, status, refusal }: Preview,
  actions: ToolActions,
  isCrosshair: boolean,
): void {
  byId("options").hidden = variants.length + hints.length === 0;
  const needsTarget = ({ button: which, text }: Preview["hints"][number]): boolean =>
    which === "use" || (which === "cancel" && !isCrosshair && text !== LET_GO);
  const [left, right] = matchMedia("(pointer: coarse)").matches ? ["Touch", ""] : ["Click", "Right click"];
  const told = hints.filter(needsTarget).flatMap((hint) => {
    const gesture = hint.button === "use" ? left : right;
    return gesture ? [`${gesture}: ${hint.text.toLowerCase()}`] : [];
  });
  refill(byId("variants"), JSON.stringify(variants.map(({ name }) => name)), () =>
    variants.map((variant, index) => button(() => actions.choose(index), pictureOf(variant), variant.name)),
  );
  press(byId("variants"), chosen);
  setText(byId("status"), refusal ? inPlainWords(refusal.message) : [status, ...told].filter(Boolean).join(" · "));
  byId("status").classList.toggle("refused", refusal !== null);

  // The strip of variants stands for that button.
  const offered = hints.filter((hint) => !needsTarget(hint) && (hint.button !== "variant" || variants.length === 0));
  // A finger has no key for the way back.
  const has = (wanted: Button): boolean => offered.some((hint) => hint.button === wanted);
  if (has("widen") && !has("narrow")) {
    offered.splice(offered.findIndex((hint) => hint.button === "widen") + 1, 0, { button: "narrow", text: "Narrower" });
  }
  refill(byId("hints"), JSON.stringify(offered), () =>
    offered.map((hint) => button(() => actions.press(hint.button), hint.text, keyCap(KEYS[hint.button]?.[1] ?? ""))),
  );
}
