// The app keeps the page's parts in step with the URL.

import { cardsOf, chips, headingOf } from "./cards";
import { button, byId, h, put, type Child } from "./dom";
import { communityPanel, nodePanel } from "./inspector";
import { colouringOf, legendOf, recolourOf } from "./legend";
import { sceneOf } from "./scene";
import { SearchBox } from "./searchbox";
import { Problem, type Source } from "./source";
import { Stage, type Target } from "./stage";
import { communityOf, current, href, hrefFresh, hrefWith, isSearch, listingOf, tableOf, type State } from "./state";
import { plural } from "./text";
import { setPalette } from "./theme";
import type { Info, Listing, Members, Network, NodeDetail } from "./types";

const part = (id: string): HTMLElement => byId(id, HTMLElement);

export class App {
  readonly searchBox: SearchBox;
  private readonly stage = new Stage((target) => this.choose(target));
  private info?: Info;
  private revision = "";
  private pending?: AbortController;
  /** The last answer for each part of the page, and the question that it answered. */
  private readonly kept = new Map<string, { question: string; answer: unknown }>();
  private listing?: Listing;
  private network?: Network;
  private colouring = "";
  /** Keywords of the map's leading communities, to offer when a search finds nothing. */
  private topics: string[] = [];

  constructor(private readonly source: Source) {
    this.searchBox = new SearchBox(source);
    for (const event of ["pointerover", "focusin"]) {
      for (const id of ["cards", "inspector"]) {
        part(id).addEventListener(event, ({ target }) => {
          const row = target instanceof Element ? target.closest("a") : null;
          this.stage.preview(row?.dataset.node, Number(row?.dataset.rank));
        });
      }
    }
    part("save-csv").addEventListener("click", () => void this.saveMembers());
    part("save-svg").addEventListener("click", () => this.save(this.stage.toFile(), "svg"));
  }

  /** Shows what the URL asks for, and abandons what an earlier URL asked. */
  async update(): Promise<void> {
    this.pending?.abort();
    const { signal } = (this.pending = new AbortController());
    document.body.setAttribute("aria-busy", "true");
    try {
      await this.show(current(), signal);
    } catch (error) {
      if (!signal.aborted) this.fail(error);
    }
    if (signal.aborted) return;
    if (this.info && this.revision !== this.source.revision) {
      this.info = undefined;
      this.kept.clear();
      return this.update();
    }
    document.body.setAttribute("aria-busy", "false");
  }

  /** Draws the picture again, in a new theme's colours. */
  repaint(): void {
    this.colouring = "";
    void this.update();
  }

  /** Steps back from a node to its community, and from there to the list. */
  goUp(): void {
    const { node, community } = current();
    if (node !== undefined) location.hash = hrefWith({ node: undefined });
    else if (community !== undefined) location.hash = hrefWith({ community: undefined, colour: undefined });
  }

  private async ask<T>(slot: string, path: string, params: Record<string, string | undefined>, signal: AbortSignal): Promise<T> {
    const question = JSON.stringify([path, params]);
    const kept = this.kept.get(slot);
    const answer = kept?.question === question ? (kept.answer as T) : await this.source.json<T>(path, params, signal);
    signal.throwIfAborted();
    this.kept.set(slot, { question, answer });
    return answer;
  }

  private async show(state: State, signal: AbortSignal): Promise<void> {
    const info = this.info ?? this.describe(await this.ask<Info>("info", "info", {}, signal));
    this.searchBox.show(state);
    this.showPlace(state, info);
    const { path, params } = listingOf(state);
    const page = { ...params, offset: state.offset };
    put(part("busy"), isSearch(state) ? "Searching…" : "Finding communities…");
    const listing = await this.ask<Listing>("listing", path, page, signal);
    const offset = listing.limit * Math.floor((Number(state.community) - 1) / listing.limit);
    if (offset >= 0 && offset < listing.total && offset !== listing.offset) {
      const turned = { ...state, offset: String(offset) }; // to the page with the open community's card
      history.replaceState(null, "", href(turned));
      return this.show(turned, signal);
    }
    if (listing !== this.listing) put(part("cards"), ...cardsOf(listing, state, this.source)).scrollTop = 0;
    this.listing = listing;
    if (listing.map) this.topics = listing.communities.slice(0, 8).flatMap(({ keywords }) => keywords.slice(0, 1));
    if (listing.search && listing.total === 1 && state.community === undefined) {
      state.community = "1"; // there is no overview to give
      history.replaceState(null, "", href(state));
    }
    this.markCard(state);
    if (listing.communities.length === 0) {
      this.showEmpty(listing, state);
      return;
    }

    put(part("busy"), "Drawing…");
    const chosen = communityOf(state);
    const [network, community, node] = await Promise.all([
      this.ask<Network>("network", `${chosen ?? path}/network`, chosen ? params : page, signal),
      chosen === undefined ? undefined : this.ask<Members>("community", chosen, params, signal),
      state.node === undefined ? undefined : this.ask<NodeDetail>("node", "node", { id: state.node }, signal),
    ]);
    const drawn = network.nodes.find(({ id }) => id === state.node);
    this.inspect(node ? nodePanel(node, drawn, recolourOf(network, state), this.source) : community ? communityPanel(community, state, this.source) : []);
    this.showPlace(state, info, community);
    this.showNetwork(network, state);
    this.stage.select(node);
  }

  private describe(info: Info): Info {
    this.revision = this.source.revision;
    setPalette(info.palette);
    this.searchBox.describe(info);
    put(part("title"), info.title);
    put(part("size"), `${plural(info.nodes, "node")} · ${plural(info.links, "link")}`);
    return (this.info = info);
  }

  private showPlace(state: State, info: Info, community?: Members): void {
    const place = (text: string, target: string, here: boolean): Child =>
      h("a", { href: target, "aria-current": here && "page" }, text);
    const heading = headingOf(state);
    put(
      part("crumbs"),
      place("All communities", isSearch(state) ? hrefFresh({}) : hrefFresh({ offset: state.offset }), !isSearch(state) && !community),
      isSearch(state) && place(heading, hrefWith({ community: undefined, node: undefined, colour: undefined }), !community),
      community && place(community.label, hrefWith({ node: undefined }), true),
    );
    const tabs = [undefined, ...(this.source.queries ?? [])].map((q) => place(headingOf({ q }), hrefFresh({ q }), q === state.q));
    put(part("queries"), ...tabs).hidden = tabs.length < 2;
    document.title = `${heading} · ${info.title} · kith`;
  }

  private markCard(state: State): void {
    for (const card of part("cards").querySelectorAll<HTMLElement>(".card")) {
      const chosen = card.dataset.rank === state.community;
      card.setAttribute("aria-current", String(chosen));
      if (chosen) card.scrollIntoView({ block: "nearest", inline: "nearest" });
    }
  }

  private inspect(panel: Child[]): void {
    const inspector = part("inspector");
    const hadFocus = inspector.contains(document.activeElement);
    put(inspector, ...panel).hidden = panel.length === 0;
    inspector.scrollTop = 0;
    if (hadFocus) (inspector.querySelector("h2") ?? part("stage")).focus({ preventScroll: true });
  }

  private showNetwork(network: Network, state: State): void {
    const colouring = colouringOf(network, state);
    const hadFocus = part("legend").contains(document.activeElement);
    part("message").hidden = true;
    part("downloads").hidden = false;
    part("save-csv").hidden = !this.source.has(...tableOf(state));
    put(part("legend"), ...legendOf(network, state));
    if (hadFocus) part("legend").querySelector<HTMLElement>("[aria-current]")?.focus();
    if (network !== this.network || colouring !== this.colouring) {
      this.stage.show(sceneOf(network, colouring, recolourOf(network, state)), network === this.network);
    }
    [this.network, this.colouring] = [network, colouring];
  }

  private showMessage(title: string, ...advice: Child[]): void {
    this.network = undefined;
    this.stage.show(undefined, false);
    this.inspect([]);
    put(part("legend"));
    part("downloads").hidden = true;
    put(part("message"), h("h2", {}, title), ...advice).hidden = false;
  }

  private showEmpty({ search, notes }: Listing, state: State): void {
    const said = notes.map((note) => h("p", {}, note));
    if (!search) {
      this.showMessage("No communities to show", ...said, h("a", { class: "button", href: hrefFresh({}) }, "Start again"));
    } else if (search.candidates === 0) {
      const words = search.suggestions.length > 0 ? search.suggestions : this.topics;
      const offer = words.length > 0 && !this.source.queries;
      this.showMessage("Nothing matches", ...said, offer && h("p", {}, "Try:"), offer && chips(words));
    } else {
      const lower = !this.source.queries && state.k !== "2";
      this.showMessage(
        "No community found",
        ...said,
        lower && h("a", { class: "button", href: hrefWith({ k: "2", radius: undefined }) }, "Allow smaller communities (k = 2)"),
      );
    }
  }

  private fail(error: unknown): void {
    if (!(error instanceof Problem)) console.error(error);
    this.listing = undefined;
    put(part("cards"));
    this.showMessage(
      "That did not work",
      h("p", { class: "reason" }, error instanceof Error ? error.message : String(error)),
      h("p", { class: "actions" }, button("Try again", () => void this.update()), h("a", { class: "button", href: "#" }, "All communities")),
    );
  }

  private choose({ glyph, group }: Target): void {
    if (group) location.hash = hrefWith({ community: group.rank?.toString(), node: undefined, colour: undefined });
    else if (!glyph || this.source.has("node", { id: glyph.id })) location.hash = hrefWith({ node: glyph?.id });
  }

  private async saveMembers(): Promise<void> {
    try {
      this.save(await this.source.file(...tableOf(current())), "csv");
    } catch (error) {
      this.fail(error);
    }
  }

  private save(file: Blob, extension: string): void {
    const state = current();
    const name = `${headingOf(state)} ${state.community ?? ""}`.trim().toLowerCase().replace(/[^\p{L}\p{N}]+/gu, "-");
    const address = URL.createObjectURL(file);
    h("a", { href: address, download: `kith-${name.slice(0, 60)}.${extension}` }).click();
    setTimeout(() => URL.revokeObjectURL(address), 60_000);
  }
}
