import { Names } from "../src/names";
import type { Community, Listing } from "../src/types";

/** A listing of the given ids, in the order of an outline. */
export function listingOf(ids: string[], more: (id: string, i: number) => Partial<Community> = () => ({})): Listing {
  const parentOf = (id: string): string | undefined => id.split(".").slice(0, -1).join(".") || undefined;
  const communities = ids.map((id, i) => ({
    ...{ id, label: `name ${id}`, rank: Number(id.split(".").at(-1)), level: id.split(".").length, parent: parentOf(id) },
    ...{ parts: ids.filter((other) => parentOf(other) === id).length, size: 10, influence: 0.1, density: 0, matches: 0, shared: 0 },
    ...{ keywords: [], leaders: [], ...more(id, i) },
  }));
  return { communities, levels: Math.max(1, ...communities.map(({ level }) => level)), notes: [] };
}

export const namesIn = (shelf = new Map<string, string>()): Names =>
  new Names({ getItem: (key) => shelf.get(key) ?? null, setItem: (key, value) => void shelf.set(key, value) }, "names");
