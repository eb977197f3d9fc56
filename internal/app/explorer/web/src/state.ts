// What is shown lives in the URL's fragment, which also works for a report opened from disk.

export const settings = ["r", "k", "radius", "method", "rank", "weight"] as const;
const searchKeys = ["q", "around", ...settings] as const;
const keys = [...searchKeys, "offset", "community", "node", "colour"] as const;

export type State = Partial<Record<(typeof keys)[number], string | undefined>>;

function pick(state: State, names: readonly (keyof State)[]): Record<string, string> {
  return Object.fromEntries(names.flatMap((name) => (state[name] === undefined ? [] : [[name, state[name]]])));
}

export const current = (): State => pick(Object.fromEntries(new URLSearchParams(location.hash.slice(1))), keys);

export const href = (state: State): string => `#${new URLSearchParams(pick(state, keys)).toString()}`;

/** The address of what is shown now, with some changes. */
export const hrefWith = (changes: State): string => href({ ...current(), ...changes });

/** The address of another search, or of the map, that keeps the settings. */
export const hrefFresh = (state: State): string => href({ ...pick(current(), settings), ...state });

export const isSearch = (state: State): boolean => state.q !== undefined || state.around !== undefined;

/** Where in the API a state's list of communities is. */
export function listingOf(state: State): { path: string; params: Record<string, string> } {
  return isSearch(state) ? { path: "search", params: pick(state, searchKeys) } : { path: "communities", params: {} };
}

export const communityOf = (state: State): string | undefined =>
  state.community === undefined ? undefined : `${listingOf(state).path}/${encodeURIComponent(state.community)}`;

/** The path and parameters of the CSV of what a state shows. */
export function tableOf(state: State): [string, Record<string, string>] {
  const { path, params } = listingOf(state);
  return [`${communityOf(state) ?? path}/members.csv`, params];
}
