// The settings, the years and the table's filter. Each writes its own key of the state, and shows nothing else.

import { byId, h, put } from "./dom";
import { change, settings, years, type Key } from "./state";
import type { Store } from "./store";
import type { Info } from "./types";

const plainWords = new Map([
  ["density", "Alike in links and text (density)"],
  ["groups", "Linked together (groups)"],
  ["core", "Tightly knit (core)"],
  ["sum", "Members' total influence (sum)"],
  ["mean", "Members' average (mean)"],
  ["min", "Weakest member (min)"],
  ["kicq", "Cohesion and relevance (kicq)"],
]);

const field = (name: Key): HTMLInputElement | HTMLSelectElement => byId(name, HTMLElement) as HTMLInputElement | HTMLSelectElement;

export class Controls {
  private info?: Info;

  constructor(private readonly store: Store) {
    for (const name of [...settings, ...years]) {
      const control = field(name);
      control.addEventListener("change", () => {
        if (control.reportValidity()) store.go({ [name]: control.value }, "adjust");
      });
    }
    const filter = field("filter");
    filter.addEventListener("input", () => store.replace(change(store.state, { filter: filter.value }), "adjust"));
    const [more, panel] = [byId("more", HTMLElement), byId("settings", HTMLElement)];
    more.addEventListener("click", () => more.setAttribute("aria-expanded", String(!panel.toggleAttribute("hidden"))));
    store.listen((cause) => this.show(cause === "mend"));
  }

  /** Offers the choices that a graph has. The first of each is the default, and has no value. */
  describe(info: Info): void {
    if (info === this.info) return;
    this.info = info;
    const offer = (name: Key, values: string[], words = new Map<string, string>()): void => {
      put(field(name), ...values.map((value, i) => h("option", { value: i === 0 ? "" : value }, words.get(value) ?? value)));
    };
    offer("method", info.methods, plainWords);
    offer("rank", info.ranks, plainWords);
    offer("weight", ["Links (PageRank)", ...info.weights]);
    offer("from", info.years.map(String));
    offer("to", info.years.map(String).reverse());
    field("weight").closest("label")?.toggleAttribute("hidden", info.weights.length === 0);
    byId("years", HTMLElement).hidden = info.years.length < 2;
    this.show(true);
  }

  private show(spareTyping: boolean): void {
    const { state } = this.store;
    for (const name of [...settings, ...years, "filter"] as const) {
      const [control, value] = [field(name), state[name] ?? ""];
      const typing = spareTyping && control === document.activeElement && control instanceof HTMLInputElement;
      if (control.value !== value && !typing) control.value = value;
      if (control instanceof HTMLSelectElement && control.selectedIndex < 0) control.selectedIndex = 0;
    }
    const method = state.method ?? this.info?.methods[0];
    field("radius").disabled = method !== "density";
    put(byId("k-means", HTMLElement), method === "core" ? "Links that each member has (k)" : "Smallest community (k)");
    const changed = settings.filter((name) => state[name] !== undefined).length;
    put(byId("more", HTMLElement), changed > 0 ? `More (${changed})` : "More");
  }
}
