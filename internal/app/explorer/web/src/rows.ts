// The table's columns, and its rows as a state sorts and filters them. Nothing here touches the page.

import type { Cell } from "./csv";
import type { Names } from "./names";
import type { Outline } from "./outline";
import type { State } from "./state";
import { capital, count, influenceText, nameOf, percent, phrase } from "./text";
import type { Community } from "./types";
import { activityOf, during } from "./years";

export interface Column {
  key: string;
  title: string;
  value: (community: Community) => Cell;
  /** Set for a column of numbers. */
  format?: (value: number) => string;
}

export function columnsOf({ all, listing }: Outline, state: State, names: Names): Column[] {
  const some = (has: (community: Community) => unknown): boolean => all.some(has);
  const columns: (Column | false)[] = [
    { key: "id", title: "Id", value: (c) => c.id },
    { key: "name", title: "Name", value: (c) => names.of(c) },
    listing.levels > 1 && { key: "level", title: "Level", value: (c) => c.level, format: count },
    { key: "size", title: "Members", value: (c) => c.size, format: count },
    { key: "influence", title: listing.search ? "Influence" : "PageRank", value: (c) => c.influence, format: (n) => influenceText(n, listing) },
    some((c) => c.matches) && { key: "matches", title: "Matches", value: (c) => c.matches, format: count },
    some((c) => c.shared) && { key: "shared", title: "Shared", value: (c) => c.shared, format: count },
    { key: "density", title: "Density", value: (c) => c.density, format: percent },
    some((c) => c.stability) && { key: "stability", title: "Stability", value: (c) => c.stability, format: percent },
    listing.unit !== undefined && {
      key: `${listing.unit}s`,
      title: phrase([`${capital(listing.unit)}s`, during(state)], " "),
      value: (c) => activityOf(c, listing, state),
      format: count,
    },
    some((c) => c.trend) && { key: "trend", title: "Trend", value: (c) => c.trend },
    some((c) => c.keywords.length) && { key: "keywords", title: "Keywords", value: (c) => c.keywords.join("; ") },
    { key: "leaders", title: "Leaders", value: (c) => c.leaders.map(nameOf).join("; ") },
  ];
  return columns.filter((column) => column !== false);
}

const fold = (text: string): string => text.normalize("NFD").replace(/\p{M}/gu, "").toLowerCase();

const collator = new Intl.Collator("en", { numeric: true, sensitivity: "base" });

/** A state's sort is a column's key, after a minus for falling order. With no level, rows are of every level. */
export function rowsOf(outline: Outline, columns: Column[], state: State): Community[] {
  const words = fold(state.filter ?? "").split(/\s+/).filter(Boolean);
  const texts = columns.filter((column) => !column.format && column.key !== "id");
  const passes = (community: Community): boolean => {
    const text = words.length > 0 ? fold(texts.map((column) => column.value(community)).join("\n")) : "";
    const inBranch = (word: string): boolean => `${fold(community.id)}.`.startsWith(word.endsWith(".") ? word : `${word}.`);
    return words.every((word) => inBranch(word) || (!outline.find(word) && text.includes(word)));
  };
  const rows = (state.level ? outline.level(Number(state.level)) : outline.all).filter(passes);
  const column = columns.find(({ key }) => key === state.sort?.replace(/^-/, ""));
  if (!column) return rows;
  const sign = state.sort?.startsWith("-") ? -1 : 1;
  const compare = (a: Cell, b: Cell): number => {
    if (a === undefined || b === undefined) return Number(a === undefined) - Number(b === undefined);
    return sign * (typeof a === "number" && typeof b === "number" ? a - b : collator.compare(String(a), String(b)));
  };
  const keyed = rows.map((row) => ({ row, value: column.value(row) }));
  return keyed.sort((a, b) => compare(a.value, b.value)).map(({ row }) => row);
}
