// The one state of the page. The URL's fragment is its text, which also works for a report
// opened from disk, and every control and panel is drawn from it. Nothing here touches the page.

import type { Info } from "./types";

export const settings = ["r", "k", "radius", "method", "rank", "weight"] as const;
export const years = ["from", "to"] as const;
const searchKeys = ["q", "around", "open", ...settings, ...years] as const;
const keys = [...searchKeys, "view", "level", "filter", "sort", "offset", "community", "node", "colour"] as const;

export type Key = (typeof keys)[number];

/** Also serves as a set of changes, in which undefined clears a key. */
export type State = Readonly<Partial<Record<Key, string>>>;

/** An empty query is a search of everything; any other empty value is none. */
function pick(state: State, names: readonly Key[]): Record<string, string> {
  return Object.fromEntries(names.flatMap((name) => (state[name] || (name === "q" && state.q === "") ? [[name, state[name] ?? ""]] : [])));
}

export const isSearch = (state: State): boolean => state.q !== undefined || state.around !== undefined;

export const format = (state: State): string => `#${new URLSearchParams(pick(state, keys)).toString()}`;

export const parse = (hash: string): State => settle(Object.fromEntries(new URLSearchParams(hash.slice(1))));

/** Makes the values agree with one another, so that what the controls say is what runs. */
function settle(given: State): State {
  const state = { ...given };
  if (state.rank === "kicq") state.method = "core";
  if (state.method && state.method !== "density") state.radius = undefined;
  if (state.from && state.to && Number(state.from) > Number(state.to)) [state.from, state.to] = [state.to, state.from];
  if (state.view !== "table" && state.view !== "trends") state.view = undefined;
  if (state.view === "table") state.community = undefined;
  if (!isSearch(state)) state.open = undefined;
  if (state.view) state.node = undefined;
  for (const name of ["level", "offset"] as const) if (!/^[1-9]\d{0,8}$/.test(state[name] ?? "")) state[name] = undefined;
  return pick(state, keys);
}

/** Applies changes, and clears whatever they take the meaning from, unless they set it too. */
export function change(state: State, changes: State): State {
  const next = { ...state, ...changes };
  const differs = (names: readonly Key[]): boolean => format(pick(state, names)) !== format(pick(next, names));
  const clear = (...names: Key[]): void => {
    for (const name of names) next[name] = changes[name];
  };
  if (differs(searchKeys.filter((name) => name !== "open" && name !== "r"))) clear("open");
  if (differs(isSearch(next) ? searchKeys : ["q", "around"])) clear("level", "filter", "offset", "community", "node");
  if (differs(["view"])) clear("filter", "sort", "offset");
  if (differs(["level", "filter", "sort"])) clear("offset", "community", "node");
  if (changes.offset !== undefined) clear("community", "node");
  if (differs(["community"])) clear("node");
  if (differs(["q", "around", "community"])) clear("colour");
  if ("method" in changes && next.method !== "core" && next.rank === "kicq") clear("rank");
  return settle(next);
}

/** Drops the settings that a graph does not offer, as a link made for another may have. */
export function allow(state: State, info: Pick<Info, "methods" | "ranks" | "weights" | "years">): State {
  const among = (value: string | undefined, choices: string[]): string | undefined => choices.find((choice) => choice === value);
  const dates = info.years.map(String);
  const method = among(state.method, info.methods);
  return settle({
    ...state,
    method,
    radius: (method ?? info.methods[0]) === "density" ? state.radius : undefined,
    rank: among(state.rank, info.ranks),
    weight: among(state.weight, info.weights),
    from: among(state.from, dates),
    to: among(state.to, dates),
  });
}

const closed: State = { open: undefined, level: undefined, offset: undefined, community: undefined, node: undefined };

/** The changes that go to the map, and to a place on it. The settings stay for the next search. */
export const toMap = (place: State = {}): State => ({ ...closed, q: undefined, around: undefined, view: undefined, ...place });

export const toSearch = (search: State): State => ({ ...closed, q: undefined, around: undefined, ...search });

/** Where in the API a state's communities are. */
export function listOf(state: State): { path: string; params: Record<string, string> } {
  return isSearch(state) ? { path: "search", params: pick(state, searchKeys) } : { path: "communities", params: {} };
}

export const communityPath = (state: State, id: string): string => `${listOf(state).path}/id:${encodeURIComponent(id)}`;

export function headingOf({ q, around }: State): string {
  if (around !== undefined) return q ? `${q}, around ${around}` : `Around ${around}`;
  return q === undefined ? "All communities" : q || "Leading communities";
}
