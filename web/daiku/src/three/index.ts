export { BuildingView } from "./building.js";
export type { Looks, Model, ModelRole, Surface } from "./looks.js";
export { PreviewView } from "./preview.js";
