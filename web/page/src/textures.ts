// Textures painted in code. Each tiles, and is scaled for UVs in metres.

import { CanvasTexture, RepeatWrapping, SRGBColorSpace, type Texture } from "three";
import { seededRandom } from "three/src/math/MathUtils.js";

const SIDE = 256;

type Pen = CanvasRenderingContext2D;
type Hsl = [hue: number, saturation: number, lightness: number];

const between = (low: number, high: number): number => low + (high - low) * seededRandom();
const shade = ([hue, saturation, lightness]: Hsl, spread: number, alpha = 1): string =>
  `hsl(${hue + between(-spread, spread) / 2} ${saturation}% ${lightness + between(-spread, spread)}% / ${alpha})`;

function paint(metres: number, base: string, draw: (pen: Pen) => void): Texture {
  const canvas = document.createElement("canvas");
  canvas.width = canvas.height = SIDE;
  const pen = canvas.getContext("2d", { willReadFrequently: true });
  if (pen) {
    seededRandom(1);
    pen.fillStyle = base;
    pen.fillRect(0, 0, SIDE, SIDE);
    draw(pen);
  }
  const texture = new CanvasTexture(canvas);
  texture.wrapS = texture.wrapT = RepeatWrapping;
  texture.colorSpace = SRGBColorSpace;
  texture.repeat.setScalar(1 / metres);
  texture.anisotropy = 4;
  return texture;
}

/** A rounded box, and its copies across the edges. */
function patch(
  pen: Pen,
  color: string,
  [x, y, width, height]: [number, number, number, number],
  radii: number | number[] = 0,
): void {
  pen.fillStyle = color;
  pen.beginPath();
  for (const across of [-SIDE, 0, SIDE]) {
    for (const down of [-SIDE, 0, SIDE]) pen.roundRect(x + across, y + down, width, height, radii);
  }
  pen.fill();
}

function speckle(pen: Pen, count: number, color: () => string, width: number, height = width): void {
  for (let made = 0; made < count; made++) {
    const scale = between(0.4, 1);
    patch(pen, color(), [between(0, SIDE), between(0, SIDE), width * scale, height * scale], width);
  }
}

/** Courses of blocks, whose lengths stray from even by up to `unevenness` of one. */
function courses(
  rows: number,
  columns: number,
  unevenness: number,
  block: (x: number, y: number, width: number, height: number) => void,
): void {
  const [width, height] = [SIDE / columns, SIDE / rows];
  for (let row = 0; row < rows; row++) {
    const start = (((row % 2) / 2 + between(0, 2 * unevenness)) % 1) * width;
    let x = start;
    for (let column = 1; column <= columns; column++) {
      const end = start + (column + (column < columns ? between(-unevenness, unevenness) : 0)) * width;
      block(x, row * height, end - x, height);
      x = end;
    }
  }
}

export const plaster = (): Texture =>
  paint(2, "#fafafa", (pen) => speckle(pen, 500, () => shade([40, 10, 90], 10, 0.14), 26));

export const planks = (): Texture =>
  paint(2.4, "#6a4a2e", (pen) => {
    courses(12, 1, 0.4, (x, y, width, height) => patch(pen, shade([32, 44, 57], 5), [x, y, width - 1, height - 1]));
    speckle(pen, 400, () => shade([28, 45, 35], 8, 0.1), 70, 1.5);
  });

export const masonry = (color: Hsl, rows: number, columns: number, unevenness: number): Texture =>
  paint(2, "#a39c8e", (pen) => {
    courses(rows, columns, unevenness, (x, y, width, height) => {
      patch(pen, "#0003", [x + 1, y + 2, width - 2, height - 2], height / 6);
      patch(pen, shade(color, 6), [x + 1, y + 1, width - 2, height - 3], height / 6);
    });
    speckle(pen, 700, () => shade([40, 8, 55], 30, 0.08), 9);
  });

export const tiles = (color: Hsl): Texture =>
  paint(2.4, shade([color[0], color[1], color[2] - 16], 0), (pen) => {
    courses(10, 10, 0, (x, y, width, height) => {
      patch(pen, shade(color, 5), [x + 0.6, y, width - 1.2, height - 1], [0, 0, 8, 8]);
      patch(pen, "#0002", [x, y, width, 4]);
    });
  });

export const grass = (): Texture =>
  paint(9, "hsl(88 34% 46%)", (pen) => {
    speckle(pen, 260, () => shade([86, 38, 47], 9, 0.13), 60);
    speckle(pen, 2600, () => shade([88, 40, 47], 12, 0.3), 2.5);
  });
