// A list's communities as a tree, and where a state stands in it. Nothing here touches the page.

import type { State } from "./state";
import type { Community, Listing } from "./types";

export const perPage = 80;

export class Outline {
  /** Each community is followed by its parts. */
  readonly all: Community[];
  private readonly byId: Map<string, Community>;

  constructor(readonly listing: Listing) {
    this.all = listing.communities;
    this.byId = new Map(this.all.map((community) => [community.id, community]));
  }

  find(id: string | undefined): Community | undefined {
    return id === undefined ? undefined : this.byId.get(id);
  }

  /** A branch that ends above the level is there as its deepest community. */
  level(level: number): Community[] {
    return this.all.filter((community) => community.level === level || (community.level < level && community.parts === 0));
  }

  partsOf(id: string | undefined): Community[] {
    return this.all.filter((community) => community.parent === id);
  }

  /** The communities from the top down to the given one. */
  path(id: string | undefined): Community[] {
    const community = this.find(id);
    return community ? [...this.path(community.parent), community] : [];
  }

  /** The rank whose colour a community has, which is that of its branch. */
  colour(id: string): number {
    return this.path(id)[0]?.rank ?? 0;
  }

  /** The nearest state that exists: at a level that there is, on the page of the open community's card. */
  fit(state: State): State {
    const open = this.find(state.community);
    const level = Math.min(levelOf(state), this.listing.levels, open?.level ?? Infinity);
    const fitted = { ...state, community: open?.id, level: state.level && String(level) };
    if (state.view === "table") return fitted;
    const cards = this.level(level);
    const card = this.path(open?.id)[level - 1];
    const offset = pageStart(card ? cards.indexOf(card) : Number(state.offset ?? 0), cards.length);
    return { ...fitted, offset: offset > 0 ? String(offset) : undefined };
  }

  /** The changes that step back: from a node to its community, and from there up the tree. */
  up(state: State): State | undefined {
    if (state.node !== undefined) return { node: undefined };
    const open = this.find(state.community);
    return open && { community: open.level > levelOf(state) ? open.parent : undefined };
  }
}

export const levelOf = (state: State): number => Number(state.level ?? 1);

/** The start of the page that holds a place, or else of the last. */
export const pageStart = (place: number, total: number): number => perPage * Math.floor(Math.max(0, Math.min(place, total - 1)) / perPage);

export const pageOf = <T>(all: T[], offset: number): T[] => all.slice(offset, offset + perPage);
