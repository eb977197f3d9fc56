// The loader gathers all that a state shows, or else says how the state must be mended. Nothing here touches the page.

import { Outline } from "./outline";
import { Problem, type Params, type Source } from "./source";
import { allow, communityPath, format, listOf, toMap, change, type State } from "./state";
import type { Community, Completions, FoundNode, Info, Listing, Members, Network, NodeDetail, Reason } from "./types";

export interface Loaded {
  state: State;
  info: Info;
  outline: Outline;
  community?: Community;
  members?: Members;
  network?: Network;
  node?: NodeDetail;
  /** Why the node is in the search. */
  reason?: Reason;
  /** The node whose very name is the query. */
  named?: FoundNode;
}

export interface Mended {
  mended: State;
  notice?: string;
}

const missing = (error: unknown): undefined => {
  if (!(error instanceof Problem && error.status === 404)) throw error;
  return undefined;
};

const toNode = (state: State, node: FoundNode): Mended => ({
  mended: change(state, toMap({ community: node.community, node: node.id })),
  notice: `Searching for ${state.q ?? ""} finds no community, so this is the node of that name.`,
});

export class Loader {
  /** The last answer for each part of the page, and the question that it answered. Failures are not kept. */
  private readonly kept = new Map<string, { question: string; answer: unknown }>();
  private outline?: Outline;

  constructor(private readonly source: Source) {}

  forget(): void {
    this.kept.clear();
  }

  info(signal: AbortSignal): Promise<Info> {
    return this.ask("info", "info", {}, signal);
  }

  async load(state: State, signal: AbortSignal): Promise<Loaded | Mended> {
    const info = await this.info(signal);
    const allowed = allow(state, info);
    if (format(allowed) !== format(state)) return { mended: allowed };

    const { path, params } = listOf(state);
    let listing: Listing;
    try {
      listing = await this.ask("listing", `${path}/outline`, params, signal);
    } catch (error) {
      const named = error instanceof Problem && error.status === 400 && (await this.nodeNamed(state, signal));
      if (named) return toNode(state, named);
      throw error;
    }
    const isNew = listing !== this.outline?.listing;
    const outline = (this.outline = this.outline && !isNew ? this.outline : new Outline(listing));
    const named = await this.nodeNamed(state, signal);
    if (named && listing.communities.length === 0) return toNode(state, named);

    const fitted = outline.fit(state);
    if (fitted.community !== state.community) return { mended: fitted, notice: `There is no community ${state.community ?? ""} here.` };
    if (format(fitted) !== format(state)) return { mended: fitted };
    // Only on arrival, or else it could never be closed.
    const [only, ...others] = outline.level(1);
    if (isNew && listing.search && only && others.length === 0 && !state.view && !state.open && !state.level && !state.community) {
      return { mended: { ...state, community: only.id } };
    }
    return this.loadDetails({ state, info, outline, named, community: outline.find(state.community) }, signal);
  }

  private async loadDetails(loaded: Loaded, signal: AbortSignal): Promise<Loaded | Mended> {
    const { state, outline, community } = loaded;
    const { path, params } = listOf(state);
    const at = community && communityPath(state, community.id);
    const picture = at ? params : { ...params, level: state.level, offset: state.offset };
    const drawn = !state.view && outline.all.length > 0;
    const [network, members, node, reason] = await Promise.all([
      drawn ? this.ask<Network>("network", `${at ?? path}/network`, picture, signal).catch(missing) : undefined,
      at ? this.ask<Members>("members", at, params, signal).catch(missing) : undefined,
      state.node ? this.ask<NodeDetail>("node", "node", { id: state.node }, signal).catch(missing) : undefined,
      state.node && outline.listing.search ? this.ask<Reason>("reason", "search/why", { ...params, id: state.node }, signal).catch(missing) : undefined,
    ]);
    if (state.node && !node) return { mended: { ...state, node: undefined }, notice: `There is no node ${state.node} here.` };
    return { ...loaded, network, members, node, reason };
  }

  private async nodeNamed({ q, around }: State, signal: AbortSignal): Promise<FoundNode | undefined> {
    if (!q || around || this.source.searches) return undefined;
    return (await this.ask<Completions>("named", "complete", { name: q, limit: "1" }, signal)).nodes.find(({ exact }) => exact);
  }

  private async ask<T>(slot: string, path: string, params: Params, signal: AbortSignal): Promise<T> {
    const question = JSON.stringify([path, params]);
    const kept = this.kept.get(slot);
    const answer = kept?.question === question ? (kept.answer as T) : await this.source.json<T>(path, params, signal);
    signal.throwIfAborted();
    this.kept.set(slot, { question, answer });
    return answer;
  }
}
