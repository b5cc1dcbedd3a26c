// The package as a user gets it: packed, and installed in a new project outside the checkout.

import { execFileSync } from "node:child_process";
import { cpSync, mkdtempSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { createServer } from "vite";
import { afterAll, beforeAll, expect, test, vi } from "vitest";
import { launch, serve } from "./browser.js";
import { programsIn, read } from "./support.js";

vi.setConfig({ testTimeout: 240_000, hookTimeout: 240_000 });

const project = mkdtempSync(join(tmpdir(), "daiku-"));
const here = (path: string): string => fileURLToPath(new URL(path, import.meta.url));
const run = (program: string, ...args: string[]): string =>
  execFileSync(program, args, { cwd: project, encoding: "utf8", shell: process.platform === "win32" });

beforeAll(() => {
  const { devDependencies: versions } = JSON.parse(read("web/package.json").toString()) as {
    devDependencies: Record<string, string>;
  };
  cpSync(here("consumer"), project, { recursive: true });
  writeFileSync(join(project, "package.json"), '{ "type": "module" }');
  run("npm", "pack", "--silent", here("../daiku"));
  const tarballs = readdirSync(project)
    .filter((name) => name.endsWith(".tgz"))
    .map((name) => `./${name}`);
  const others = ["three", "@types/three", "typescript", "vite"].map((name) => `${name}@${versions[name]}`);
  run("npm", "install", "--no-audit", "--no-fund", "--prefer-offline", ...tarballs, ...others);
});

afterAll(() => rmSync(project, { recursive: true }));

test("the manual's programs run under Node, and pass a strict check of their types", () => {
  const programs = ["docs/web.md", "web/daiku/README.md"].flatMap(programsIn);
  expect(programs.length).toBeGreaterThan(3);
  const files = programs.map((program, index) => {
    const name = `program-${index}.js`;
    writeFileSync(join(project, name), program);
    // One that draws is run in the browser, below.
    if (!program.includes("WebGLRenderer")) run("node", name);
    return name;
  });
  run(
    "npx",
    "tsc",
    "--noEmit",
    "--strict",
    "--allowJs",
    "--checkJs",
    "--target",
    "es2022",
    "--module",
    "nodenext",
    "main.ts",
    "worker.ts",
    ...files,
  );
});

test("it runs in a page and in a worker, built by Vite and under Vite's own server", async () => {
  const drawing = programsIn("docs/web.md").find((program) => program.includes("WebGLRenderer"));
  writeFileSync(join(project, "manual.js"), drawing ?? "throw new Error('the manual draws nothing')");
  run("npx", "vite", "build", "--base", "./");
  const developing = await createServer({
    root: project,
    configFile: false,
    logLevel: "silent",
    server: { host: "127.0.0.1", port: 0 },
  });
  const [browser, built] = await Promise.all([launch(), serve(join(project, "dist")), developing.listen()]);
  try {
    for (const url of [built.url, developing.resolvedUrls?.local[0] ?? ""]) {
      const page = await browser.newPage({ viewport: { width: 320, height: 240 } });
      const errors: string[] = [];
      page.on("pageerror", (error) => errors.push(error.message));
      page.on("console", (message) => message.type() === "error" && errors.push(message.text()));
      await page.goto(url);
      await expect
        .poll(async () => errors[0] ?? (await page.title()), { timeout: 90_000 })
        .toBe("wall: red, hole: blue, worker: 1 piece");
      expect([errors, await page.locator("canvas").count()]).toEqual([[], 1]);
      await page.close();
    }
  } finally {
    await Promise.all([browser.close(), built.close(), developing.close()]);
  }
});
