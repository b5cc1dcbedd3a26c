import type { World } from "daiku";
import { Quaternion, Vector3 } from "three";

/** How far before a door a visit starts, in metres. */
const APPROACH = 5;
/** In a large world, only so many openings are looked at. */
const MOST_LOOKED_AT = 2000;

/** Where a visit starts, and the level direction that it faces: before the outer door nearest a point, or near that point. */
export function entrance(world: World, near: Vector3): { feet: Vector3; facing: Vector3 } {
  const doors = world
    .openings()
    .slice(0, MOST_LOOKED_AT)
    .flatMap((id) => {
      const opening = world.opening(id);
      const pose = opening?.fill === "door" && world.surface(opening.pieces[0] ?? 0, opening.at)?.pose;
      if (!pose) return [];
      return [
        {
          at: new Vector3(...pose.position),
          normal: new Vector3(0, 0, 1).applyQuaternion(new Quaternion(...pose.rotation)),
        },
      ];
    });
  doors.sort((a, b) => a.at.distanceTo(near) - b.at.distanceTo(near));
  for (const { at, normal } of doors.filter((door) => Math.abs(door.normal.y) < 0.5)) {
    const out = [normal, normal.clone().negate()].find((way) => !world.roomAt(at.clone().addScaledVector(way, 0.6)));
    if (out) return { feet: landing(world, at.clone().addScaledVector(out, APPROACH)), facing: out.clone().negate() };
  }
  return { feet: landing(world, near.clone().add({ x: 0, y: 0, z: 2 * APPROACH })), facing: new Vector3(0, 0, -1) };
}

/** What lies under a point; or if that point is under the land, the land. */
function landing(world: World, point: Vector3): Vector3 {
  const hit = world.ray(point, [0, -1, 0], 3) ?? world.ray([point.x, point.y + 300, point.z], [0, -1, 0], 600);
  return hit ? new Vector3(...hit.point) : point;
}
