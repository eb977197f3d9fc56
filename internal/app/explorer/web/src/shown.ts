import type { Loaded } from "./load";
import type { Names } from "./names";
import type { Source } from "./source";
import type { State } from "./state";
import { numberOf, phrase } from "./text";
import type { Named } from "./types";

/** All that is on the screen. Every panel and download is made from one of these, so that they agree. */
export interface Shown extends Loaded {
  source: Source;
  names: Names;
  go: (changes: State) => void;
  rename: (community: Named, name: string) => void;
}

/** A community's number and name. */
export const titleOf = (community: Named, names: Names): string => phrase([numberOf(community.id), names.of(community)], " ");
