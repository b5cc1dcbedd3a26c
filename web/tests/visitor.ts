import { readFileSync } from "node:fs";
import { type Vec3, World } from "daiku";
import type { Browser, BrowserContextOptions, Page } from "playwright-core";
import { PerspectiveCamera, Vector3 } from "three";
import { expect } from "vitest";
import { HOME } from "../page/src/home.js";

/** Software rendering on a busy machine can take many seconds over a frame. */
export const PATIENCE = { timeout: 60_000 };

/** Someone at the page, who uses only what it shows. */
export class Visitor {
  readonly errors: string[] = [];

  constructor(readonly page: Page) {
    page.setDefaultTimeout(PATIENCE.timeout);
    page.on("pageerror", (error) => this.errors.push(error.message));
    page.on("console", (message) => message.type() === "error" && this.errors.push(message.text()));
  }

  static async open(browser: Browser, options: BrowserContextOptions = {}): Promise<Visitor> {
    const context = await browser.newContext({ viewport: { width: 800, height: 560 }, ...options });
    return new Visitor(await context.newPage());
  }

  async visit(url: string): Promise<void> {
    await this.page.goto(url);
    await this.page.locator("#curtain").waitFor({ state: "hidden" });
  }

  press(name: string): Promise<void> {
    return this.page.getByRole("button", { name, exact: true }).click();
  }

  async pick(name: string): Promise<void> {
    await this.press("Menu");
    await this.press(name);
  }

  /** Starts again, and waits until that is done. */
  async clear(): Promise<void> {
    await this.pick("Empty lawn");
    await this.page.locator("#welcome").waitFor({ state: "hidden" });
  }

  sees(text: string | RegExp): Promise<void> {
    return this.page.getByText(text).first().waitFor();
  }

  /** Where a point of the world is on a wide screen, until the camera is moved. */
  spot(point: Vec3): [x: number, y: number] {
    const { width, height } = this.page.viewportSize() ?? { width: 1, height: 1 };
    const camera = new PerspectiveCamera(HOME.fov, width / height);
    camera.position.set(...HOME.eye);
    camera.lookAt(...HOME.target);
    camera.updateMatrixWorld();
    const { x, y } = new Vector3(...point).project(camera);
    return [(width * (1 + x)) / 2, (height * (1 - y)) / 2];
  }

  async drag(from: Vec3, to: Vec3): Promise<void> {
    const { mouse } = this.page;
    await mouse.move(...this.spot(from));
    await mouse.down();
    await mouse.move(...this.spot(to), { steps: 2 });
    await mouse.up();
  }

  click(point: Vec3): Promise<void> {
    return this.page.mouse.click(...this.spot(point));
  }

  async drawRoom(): Promise<void> {
    await this.press("Room");
    await this.drag([-6, 0, -4], [0, 0, 1]);
    await this.sees("27.8 m²");
  }

  async download(entry: string): Promise<Buffer> {
    const [file] = await Promise.all([this.page.waitForEvent("download"), this.pick(entry)]);
    return readFileSync(await file.path());
  }

  async world(): Promise<World> {
    return World.fromBytes(await this.download("Download the save"));
  }

  async drop(name: string, content: string | Buffer): Promise<void> {
    const dataTransfer = await this.page.evaluateHandle(
      ([fileName, bytes]) => {
        const transfer = new DataTransfer();
        transfer.items.add(new File([Uint8Array.from(bytes)], fileName));
        return transfer;
      },
      [name, Array.from(Buffer.from(content))] as const,
    );
    await this.page.dispatchEvent("body", "drop", { dataTransfer });
  }

  async leave(): Promise<void> {
    await this.page.context().close();
    expect(this.errors).toEqual([]);
  }
}
