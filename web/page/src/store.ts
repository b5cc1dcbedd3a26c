// The building, and those that it replaced, in the browser's IndexedDB.

import { type DBSchema, type IDBPDatabase, openDB } from "idb";

const MOST_SHELVED = 10;

export interface Kept {
  /** Another string each time that it is written. */
  revision: string;
  bytes: Uint8Array<ArrayBuffer>;
  time: number;
  /** How many pieces and items of scenery it has. */
  things: number;
}

interface Schema extends DBSchema {
  current: { key: "building"; value: Kept };
  shelf: { key: number; value: Kept };
}

let opening: Promise<IDBPDatabase<Schema>> | undefined;

function database(): Promise<IDBPDatabase<Schema>> {
  opening ??= openDB<Schema>("daiku", 1, {
    upgrade(created) {
      created.createObjectStore("current");
      created.createObjectStore("shelf", { autoIncrement: true });
    },
    terminated: () => (opening = undefined),
  });
  return opening;
}

export async function readCurrent(): Promise<Kept | undefined> {
  return (await database()).get("current", "building");
}

/** The newest first. */
export async function readShelf(): Promise<Kept[]> {
  return (await (await database()).getAll("shelf")).toReversed();
}

/**
 * Stores a building, whole or not at all. The one that is there goes on the shelf, unless it is empty, or is the revision that this one
 * carries on from. It gives the new revision, and whether one was shelved.
 */
export async function write(
  { bytes, things }: Pick<Kept, "bytes" | "things">,
  carriesOn: string | undefined,
): Promise<{ revision: string; shelved: boolean }> {
  const revision = crypto.getRandomValues(new Uint32Array(4)).join("-");
  const transaction = (await database()).transaction(["current", "shelf"], "readwrite");
  const [current, shelf] = [transaction.objectStore("current"), transaction.objectStore("shelf")];
  const replace = async (): Promise<boolean> => {
    const old = await current.get("building");
    await current.put({ revision, bytes, things, time: Date.now() }, "building");
    if (!old || old.revision === carriesOn || old.things === 0) return false;
    // Copies of one building must not push others off.
    const [keys, shelved] = await Promise.all([shelf.getAllKeys(), shelf.getAll()]);
    const copies = keys.filter((_, index) => indexedDB.cmp(shelved[index]?.bytes, old.bytes) === 0);
    await Promise.all(copies.map((key) => shelf.delete(key)));
    await shelf.add(old);
    const dropped = (await shelf.getAllKeys()).slice(0, -MOST_SHELVED);
    await Promise.all(dropped.map((key) => shelf.delete(key)));
    return true;
  };
  const [isShelved] = await Promise.all([replace(), transaction.done]);
  return { revision, shelved: isShelved };
}
