// Real Chromium, and static files served on loopback.

import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { type Browser, chromium } from "playwright-core";
import { preview } from "vite";

const NAMES = ["chromium", "chromium-browser", "google-chrome"];

export function launch(...args: string[]): Promise<Browser> {
  const onPath = (process.env.PATH ?? "").split(delimiter).flatMap((folder) => NAMES.map((name) => join(folder, name)));
  const executablePath = process.env.DAIKU_CHROMIUM ?? onPath.find((path) => existsSync(path));
  if (!executablePath) throw new Error("install Chromium, or name it in DAIKU_CHROMIUM");
  return chromium.launch({
    executablePath,
    args: ["--use-angle=swiftshader", "--enable-unsafe-swiftshader", "--disable-quic", ...args],
  });
}

/** Serves a folder under a sub-path. */
export async function serve(folder: string): Promise<{ url: string; close(): Promise<void> }> {
  const server = await preview({
    configFile: false,
    logLevel: "silent",
    base: "/some/where/",
    build: { outDir: folder },
    preview: { host: "127.0.0.1", port: 0 },
  });
  return { url: server.resolvedUrls?.local[0] ?? "", close: () => server.close() };
}
