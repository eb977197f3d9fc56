// The chosen range of years. Nothing here touches the page.

import type { State } from "./state";
import type { Community, Listing } from "./types";

export const hasRange = (state: State): boolean => state.from !== undefined || state.to !== undefined;

export const inRange = (year: number, state: State): boolean => year >= Number(state.from ?? -Infinity) && year <= Number(state.to ?? Infinity);

/** With no range, a member without dates is active too. */
export const isActive = (member: { years?: number[] }, state: State): boolean =>
  !hasRange(state) || (member.years ?? []).some((year) => inRange(year, state));

/** How many dated things a community has in the range. */
export const activityOf = ({ counts = [] }: Community, { periods = [] }: Listing, state: State): number =>
  periods.reduce((sum, year, i) => sum + (inRange(year, state) ? (counts[i] ?? 0) : 0), 0);

/** The range, to follow a noun. */
export function during({ from, to }: State): string {
  if (from && to) return from === to ? `in ${from}` : `in ${from}–${to}`;
  return from ? `since ${from}` : to ? `up to ${to}` : "";
}
