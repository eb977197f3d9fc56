// The search box, with completion. Its text is a draft until it is sent, and any move puts the state's query back.

import { byId, h, put } from "./dom";
import { unfinished } from "./query";
import type { Source } from "./source";
import { toMap, toSearch } from "./state";
import type { Store } from "./store";
import { nameOf, plural } from "./text";
import type { Completions } from "./types";

interface Offer {
  text: string;
  hint: string;
  accept(): void;
}

export class SearchBox {
  private readonly form = byId("search", HTMLFormElement);
  private readonly input = byId("q", HTMLInputElement);
  private readonly list = byId("offers", HTMLElement);
  private offers: Offer[] = [];
  private active = -1;
  private pending?: AbortController;

  constructor(
    private readonly source: Source,
    private readonly store: Store,
  ) {
    this.form.hidden = Boolean(source.searches);
    this.form.addEventListener("submit", (event) => {
      event.preventDefault();
      this.send(this.input.value.trim());
    });
    this.input.addEventListener("input", () => void this.complete().catch(() => undefined)); // a search says what is wrong
    this.input.addEventListener("blur", () => this.close());
    this.input.addEventListener("keydown", (event) => this.press(event));

    let query = (this.input.value = store.state.q ?? "");
    store.listen((cause) => {
      const { q = "" } = store.state;
      if (cause === "move" || cause === "travel" || q !== query) {
        this.input.value = query = q;
        this.close();
      }
    });
  }

  focus(): void {
    this.input.focus();
    this.input.select();
  }

  private send(q: string): void {
    const { around } = this.store.state;
    this.store.go(toSearch(q === "" && around !== undefined ? { around } : { q }));
  }

  private async complete(): Promise<void> {
    this.pending?.abort();
    const { signal } = (this.pending = new AbortController());
    const name = this.input.value.trim();
    const readings = unfinished(this.input.value);
    const ask = (params: Record<string, string>): Promise<Completions> => this.source.json("complete", params, signal);
    const [named, ...completed] = await Promise.all([ask({ name }), ...readings.map(({ prefix }) => ask({ prefix }))]);
    signal.throwIfAborted();
    const words = readings.flatMap(({ finish }, i) =>
      (completed[i]?.words ?? []).map(({ text, nodes }) => ({ text, hint: plural(nodes, "node"), accept: () => this.send(finish(text)) })),
    );
    const nodes = named.nodes.map((node) => ({
      text: nameOf(node),
      hint: "go to node",
      accept: () => this.store.go(toMap({ community: node.community, node: node.id })),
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
