// Arguments on their way into WebAssembly, which would wrap or round a bad one in silence.

import { Refusal } from "./refusal.js";
import type { Point, U64, Vec3 } from "./values.js";

export function invalid(message: string): never {
  throw new Refusal("invalid", message);
}

export function finite(value: number, name: string): number {
  return Number.isFinite(value) ? value : invalid(`${name} must be a finite number, not ${String(value)}`);
}

export function whole(value: number, name: string, most = Number.MAX_SAFE_INTEGER): number {
  const isRight = Number.isInteger(value) && value >= 0 && value <= most;
  return isRight ? value : invalid(`${name} must be a whole number from 0 to ${most}, not ${String(value)}`);
}

export function u64(value: U64, name: string): bigint {
  const big = typeof value === "bigint" ? value : BigInt(whole(value, name));
  return BigInt.asUintN(64, big) === big ? big : invalid(`${name} must be from 0 to 2^64 - 1, not ${big}`);
}

export function vec3(point: Point, name: string): Vec3 {
  const isPoint = typeof point === "object" && point !== null && ("x" in point || Symbol.iterator in point);
  if (!isPoint) invalid(`${name} must be [x, y, z] or {x, y, z}`);
  const [x, y, z] = "x" in point ? [point.x, point.y, point.z] : point;
  return [finite(x, name), finite(y, name), finite(z, name)];
}

export function bytes(value: Uint8Array | ArrayBuffer, name: string): Uint8Array {
  if (ArrayBuffer.isView(value)) return new Uint8Array(value.buffer, value.byteOffset, value.byteLength);
  return value instanceof ArrayBuffer ? new Uint8Array(value) : invalid(`${name} must be a Uint8Array`);
}

export function object<T extends object>(value: T, name: string): T {
  return typeof value === "object" && value !== null
    ? value
    : invalid(`${name} must be an object, not ${String(value)}`);
}

export function list<T>(value: readonly T[], name: string): readonly T[] {
  return Array.isArray(value) ? value : invalid(`${name} must be an array`);
}
