// The search box, with completion, and the settings beside it.

import { byId, h, put } from "./dom";
import type { Source } from "./source";
import { current, href, hrefFresh, isSearch, settings, type State } from "./state";
import { nameOf, plural } from "./text";
import type { Completions, Info } from "./types";

interface Offer {
  text: string;
  hint: string;
  accept(): void;
}

/** The word or open phrase that ends a query. */
const lastTerm = /("[^"]*|[^\s()":]+)$/;

export class SearchBox {
  private readonly form = byId("search", HTMLFormElement);
  private readonly input = byId("q", HTMLInputElement);
  private readonly list = byId("offers", HTMLElement);
  private offers: Offer[] = [];
  private active = -1;
  /** The query last submitted or shown. */
  private query = "";
  private pending?: AbortController;

  constructor(private readonly source: Source) {
    this.form.hidden = Boolean(source.queries);
    this.form.addEventListener("submit", (event) => {
      event.preventDefault();
      this.submit();
    });
    for (const name of settings) {
      byId(name, HTMLElement).addEventListener("change", () => {
        this.allowRadius();
        if (isSearch(current())) this.form.requestSubmit();
      });
    }
    this.input.addEventListener("input", () => void this.complete());
    this.input.addEventListener("blur", () => this.close());
    this.input.addEventListener("keydown", (event) => this.press(event));
  }

  focus(): void {
    this.input.focus();
    this.input.select();
  }

  /** Offers the choices that this network has. */
  describe(info: Info): void {
    const choices = (id: string, values: string[], blank: string[] = []): HTMLSelectElement =>
      put(
        byId(id, HTMLSelectElement),
        ...[...blank, ...values].map((text, i) => h("option", { value: i === 0 ? "" : text }, text)),
      );
    choices("method", info.methods);
    choices("rank", info.ranks);
    choices("weight", info.weights, ["PageRank"]).closest("label")?.toggleAttribute("hidden", info.weights.length === 0);
  }

  show(state: State): void {
    // The URL follows a submit late, by when the user may be typing the next query.
    if ((state.q ?? "") !== this.query) this.input.value = this.query = state.q ?? "";
    for (const name of settings) {
      const field = this.field(name);
      field.value = state[name] ?? "";
      if (field instanceof HTMLSelectElement && field.selectedIndex < 0) field.selectedIndex = 0;
    }
    this.allowRadius();
  }

  private allowRadius(): void {
    const radius = this.field("radius");
    radius.disabled = byId("method", HTMLSelectElement).selectedOptions[0]?.text !== "density";
    if (radius.disabled) radius.value = "";
  }

  private field(name: string): HTMLInputElement | HTMLSelectElement {
    return this.form.elements.namedItem(name) as HTMLInputElement | HTMLSelectElement;
  }

  private submit(): void {
    this.close();
    const q = (this.query = this.input.value.trim());
    const { around } = current();
    const state: State = q === "" && around !== undefined ? { around } : { q };
    for (const name of settings) state[name] = this.field(name).value || undefined;
    location.hash = href(state);
  }

  private async complete(): Promise<void> {
    this.pending?.abort();
    const typed = this.input.value;
    const phraseEnded = typed.endsWith('"') && typed.split('"').length % 2 === 1;
    const term = phraseEnded ? undefined : lastTerm.exec(typed)?.[0];
    if (!term) {
      this.close();
      return;
    }
    const { signal } = (this.pending = new AbortController());
    const params = { prefix: term.replace('"', ""), name: typed.trim() };
    const found = await this.source.json<Completions>("complete", params, signal).catch(() => undefined);
    if (signal.aborted || !found) return;
    const words = found.words.map(({ text, nodes }) => ({
      text,
      hint: plural(nodes, "node"),
      accept: () => {
        this.input.value = typed.slice(0, -term.length) + text;
        this.form.requestSubmit();
      },
    }));
    const nodes = found.nodes.map((node) => ({
      text: nameOf(node),
      hint: "go to node",
      accept: () => {
        this.close();
        location.hash = hrefFresh({ node: node.id, community: node.rank?.toString() });
      },
    }));
    this.offers = [...words, ...nodes];
    this.activate(-1);
  }

  private close(): void {
    this.pending?.abort();
    this.offers = [];
    this.activate(-1);
  }

  private activate(active: number): void {
    this.active = active;
    const items = this.offers.map((offer, i) => {
      const attributes = { id: `offer-${i}`, role: "option", "aria-selected": String(i === active) };
      const item = h("li", attributes, h("span", {}, offer.text), h("small", {}, offer.hint));
      item.addEventListener("mousedown", (event) => {
        event.preventDefault(); // keeps the focus in the box
        offer.accept();
      });
      return item;
    });
    put(this.list, ...items).hidden = items.length === 0;
    this.input.setAttribute("aria-expanded", String(items.length > 0));
    this.input.setAttribute("aria-activedescendant", items[active]?.id ?? "");
  }

  private press(event: KeyboardEvent): void {
    const { length } = this.offers;
    const chosen = this.offers[this.active];
    if (length === 0 || event.isComposing) return;
    if (event.key === "ArrowDown") this.activate((this.active + 1) % length);
    else if (event.key === "ArrowUp") this.activate((Math.max(this.active, 0) + length - 1) % length);
    else if (event.key === "Enter" && chosen) chosen.accept();
    else if (event.key === "Escape") this.close();
    else return;
    event.preventDefault();
  }
}
