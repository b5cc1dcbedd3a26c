// The tools that each mode offers, and the keys of their buttons.

import type { Button, Tool } from "daiku";

export interface Offer {
  tool: Tool;
  name: string;
  /** SVG path data, 24 units square. */
  icon: string;
}

const HAND: Offer = {
  tool: "hand",
  name: "Look",
  icon: "M2 12Q12 1 22 12Q12 23 2 12ZM9 12a3 3 0 1 0 6 0a3 3 0 1 0-6 0",
};
const WINDOW: Offer = { tool: "opening", name: "Window", icon: "M6 21V9a6 6 0 0 1 12 0v12ZM12 3v18M6 12h12" };
const REMOVE: Offer = { tool: "demolish", name: "Remove", icon: "M4 7h16M9 7V4h6v3M6 7l1 14h10l1-14M10 11v6M14 11v6" };
const WALL = "M3 5h18v14H3ZM3 12h18M12 5v7M8 12v7M16 12v7";
const FLOOR = "M2 13l10-6 10 6-10 6ZM7 10l10 6";
const ROOF = "M2 18 7 7h10l5 11ZM7 7l3 11";

export const DESIGN_TOOLS: Offer[] = [
  HAND,
  { tool: "room", name: "Room", icon: "M3 8l9-4 9 4v8l-9 4-9-4ZM3 8l9 4 9-4M12 12v8" },
  { tool: "free_wall", name: "Wall", icon: WALL },
  WINDOW,
  { tool: "room_roof", name: "Roof", icon: ROOF },
  { tool: "bend", name: "Arc", icon: "M3 19Q12 10 21 19V10Q12 1 3 10Z" },
  { tool: "tower", name: "Tower", icon: "M5 10l7-8 7 8ZM7 10v10q5 3 10 0V10M12 14v3" },
  { tool: "room_floor", name: "Floor", icon: FLOOR },
  { tool: "stairs", name: "Stairs", icon: "M3 20v-4h4.5v-4H12V8h4.5V4H21v16Z" },
  { tool: "paint", name: "Paint", icon: "M4 4h13v5H4ZM17 6.5h3V12h-9v3M9.5 15h3v6h-3Z" },
  { tool: "prop", name: "Props", icon: "M5 11V6h14v5M3 11h4v3h10v-3h4v7H3ZM5 18v2M19 18v2" },
  { tool: "corner", name: "Corner", icon: "M4 20V11h9v9M13 11l7-7M15 4h5v5" },
  REMOVE,
];

export const PLAY_TOOLS: Offer[] = [
  HAND,
  { tool: "wall", name: "Wall", icon: WALL },
  { tool: "floor", name: "Floor", icon: FLOOR },
  { tool: "ramp", name: "Ramp", icon: "M3 19 21 6v13Z" },
  { tool: "roof", name: "Roof", icon: "M2 17 12 5l10 12-10 3ZM12 5v15" },
  WINDOW,
  { tool: "tiles", name: "Edit", icon: "M3 3h18v18H3ZM9 3v18M15 3v18M3 9h18M3 15h18" },
  REMOVE,
];

/** Each button's key, by its `code` and as its cap reads. */
export const KEYS: Partial<Record<Button, [code: string, cap: string]>> = {
  cancel: ["KeyX", "X"],
  variant: ["KeyQ", "Q"],
  fill: ["KeyF", "F"],
  snap: ["KeyG", "G"],
  grow: ["Equal", "+"],
  shrink: ["Minus", "−"],
  widen: ["BracketRight", "]"],
  narrow: ["BracketLeft", "["],
  turn: ["KeyR", "R"],
  turn_back: ["KeyT", "T"],
};
