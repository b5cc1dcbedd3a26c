// Draws an artist's red wall against blue, with a drawing cut out of it, and puts what it sees in the title.

import { init, World } from "daiku";
import { readDrawing } from "daiku/files";
import { BuildingView } from "daiku/three";
import { BoxGeometry, Mesh, MeshBasicMaterial, OrthographicCamera, Scene, WebGLRenderer } from "three";

await init();
const world = new World();
const shape = await readDrawing('<svg viewBox="0 0 9 9"><circle cx="4" cy="4" r="3"/></svg>', 1.6);
world.cut(world.place({ kind: "wall", cell: [0, 0, 0], side: "-z" }), { shape, at: [1.5, 2, 0] });

const object = new Mesh(new BoxGeometry(3, 2, 0.2).translate(0, 1, 0), new MeshBasicMaterial({ color: "red" }));
const view = new BuildingView(world, { model: (role) => (role === "wall" ? { object, size: [3, 2] } : undefined) });
view.update();

const renderer = new WebGLRenderer();
renderer.setSize(60, 40);
renderer.setClearColor("blue");
renderer.render(new Scene().add(view), new OrthographicCamera(0, 6, 4, 0, -5, 5));

function colorAt(x: number, y: number): string {
  const context = renderer.getContext();
  const pixel = new Uint8Array(4);
  context.readPixels(10 * x, 10 * y, 1, 1, context.RGBA, context.UNSIGNED_BYTE, pixel);
  return pixel[0] === 255 ? "red" : pixel[2] === 255 ? "blue" : pixel.join();
}

const seen = `wall: ${colorAt(4.5, 2)}, hole: ${colorAt(1.5, 2)}`;
new Worker(new URL("./worker.ts", import.meta.url), { type: "module" }).addEventListener("message", ({ data }) => {
  document.title = `${seen}, worker: ${World.fromBytes(data).pieces().length} piece`;
});
