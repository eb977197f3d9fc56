// What the page says in a picture's place.

import { button, h, type Child } from "./dom";
import { link } from "./links";
import type { Shown } from "./shown";
import { toMap } from "./state";
import { chips } from "./widgets";
import { during, hasRange } from "./years";

export const reasonOf = (error: unknown): string => (error instanceof Error ? error.message : String(error));

export function failure(error: unknown, retry: () => void): Child[] {
  return [
    h("h2", {}, "That did not work"),
    h("p", { class: "reason" }, reasonOf(error)),
    h("p", { class: "actions" }, button("Try again", retry), link(toMap(), { class: "button" }, "All communities")),
  ];
}

/** Says why there is nothing to draw, if so. `topics` are words to offer where the search suggests none. */
export function emptiness(shown: Shown, topics: string[]): Child[] {
  const { state, outline, source, network } = shown;
  const { search, notes, periods } = outline.listing;
  if (outline.all.length > 0) {
    if (state.view === "trends" && !periods) return [h("h2", {}, "Nothing here has a date")];
    if (state.view || network) return [];
    return [h("h2", {}, "This report does not hold that picture"), h("p", {}, "It has those of the leading communities. kith serve shows everything.")];
  }
  const said = notes.map((note) => h("p", {}, note));
  if (!search) return [h("h2", {}, "No communities to show"), ...said];
  const served = !source.searches;
  const widen = served && hasRange(state) && link({ from: undefined, to: undefined }, { class: "button" }, `Search all years, not only ${during(state)}`);
  if (search.candidates === 0) {
    const words = search.suggestions.length > 0 ? search.suggestions : topics;
    return [h("h2", {}, "Nothing matches"), ...said, widen, ...(served && words.length > 0 ? [h("p", {}, "Try:"), chips(words, shown)] : [])];
  }
  const lower = served && state.k !== "2" && link({ k: "2", radius: undefined }, { class: "button" }, "Allow smaller communities");
  return [h("h2", {}, "No community found"), ...said, widen, lower];
}
