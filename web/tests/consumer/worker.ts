import { init, World } from "daiku";

async function build(): Promise<void> {
  await init();
  const world = new World();
  world.place({ kind: "floor", cell: [0, 0, 0] });
  postMessage(world.toBytes());
}

void build();
