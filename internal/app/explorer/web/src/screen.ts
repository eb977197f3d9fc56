// The screen puts what was loaded into the page's regions.

import { Bar } from "./bar";
import { cardsOf } from "./cards";
import { byId, put, type Child } from "./dom";
import { hasTable, renamed } from "./downloads";
import { Inspector } from "./inspector";
import { colouringOf, legendOf, recolourOf } from "./legend";
import { emptiness } from "./messages";
import { Region } from "./region";
import { sceneOf } from "./scene";
import type { Shown } from "./shown";
import type { Source } from "./source";
import { narrow, Stage, type Target } from "./stage";
import { format, headingOf, type State } from "./state";
import { tableOf } from "./table";
import { plural } from "./text";
import { theme } from "./theme";
import { trendsOf } from "./trends";
import type { Info } from "./types";
import { isActive } from "./years";

const part = (id: string): HTMLElement => byId(id, HTMLElement);

export class Screen {
  /** Absent while a failure is on show. */
  shown?: Shown;
  readonly inspector = new Inspector();
  private readonly stage: Stage;
  private readonly bar: Bar;
  private readonly cards = new Region("cards");
  private readonly table = new Region("table");
  private readonly trends = new Region("trends");
  private readonly legend = new Region("legend");
  private readonly message = new Region("message");
  private sceneInputs = "";
  /** Keywords of the map's leading communities, to offer when a search finds nothing. */
  private topics: string[] = [];

  constructor(source: Source, choose: (target: Target) => void) {
    this.bar = new Bar(source);
    this.stage = new Stage(choose);
    for (const event of ["pointerover", "focusin"]) {
      for (const id of ["cards", "inspector"]) {
        part(id).addEventListener(event, ({ target }) => {
          const row = target instanceof Element ? target.closest("a") : null;
          this.stage.preview(row?.dataset.node, row?.dataset.community);
        });
      }
    }
    new ResizeObserver(() => this.showTrends()).observe(part("drawing"));
  }

  describe(info: Info): void {
    put(part("title"), info.title);
    put(part("size"), `${plural(info.nodes, "node")} · ${plural(info.links, "link")}`);
  }

  show(shown: Shown): void {
    const before = this.shown;
    const { state, outline, names, info } = (this.shown = shown);
    if (outline.listing.map) this.topics = outline.level(1).slice(0, 8).flatMap(({ keywords }) => keywords.slice(0, 1));
    const inputs = [outline, names.version, format({ ...state, node: undefined }), theme()];
    const message = emptiness(shown, this.topics);
    const view = message.length > 0 ? "message" : (state.view ?? "map");
    document.title = `${headingOf(state)} · ${info.title} · kith`;
    this.layOut(view);
    this.bar.show(state, shown);
    this.message.show(inputs, () => message);
    this.table.show(inputs, () => (view === "table" ? tableOf(shown) : []));
    this.legend.show([...inputs, shown.network], () => (view === "map" || view === "trends" ? legendOf(shown) : []));
    this.showCards(shown, inputs, before);
    this.inspector.show(shown);
    this.showTrends();
    this.showNetwork(shown, before);
    part("save-csv").hidden = !hasTable(shown);
    part("save-names").hidden = renamed(shown).length === 0;
    // On a narrow screen the node's panel rises from the foot, and the picture moves clear of it.
    if (narrow.matches && shown.node && shown.node !== before?.node) part("drawing").scrollIntoView({ block: "start" });
  }

  fail(state: State, message: Child[]): void {
    this.shown = undefined;
    this.layOut("message");
    this.bar.show(state);
    this.message.show([message], () => message);
    for (const region of [this.cards, this.table, this.trends, this.legend]) region.clear();
    this.inspector.show(undefined);
    this.stage.show(undefined, false);
  }

  /** The picture as it is now. */
  picture(shown: Shown): SVGSVGElement {
    return shown.state.view === "trends" ? trendsOf(shown, Math.max(720, part("trends").clientWidth)) : this.stage.toPicture();
  }

  private layOut(view: string): void {
    part("view").dataset.view = view;
    for (const id of ["message", "table", "trends"]) part(id).hidden = id !== view;
    part("downloads").hidden = view === "message";
    part("save-svg").hidden = view === "table";
  }

  private showCards(shown: Shown, inputs: unknown[], before?: Shown): void {
    const { state, outline } = shown;
    const { element } = this.cards;
    const across = element.querySelector("ol")?.scrollLeft ?? 0;
    if (!this.cards.show(inputs, () => (state.view === "table" ? [] : cardsOf(shown)))) return;
    const sameList = before?.outline === outline && before.state.offset === state.offset && before.state.level === state.level;
    if (sameList) element.querySelector("ol")?.scrollTo({ left: across });
    else element.scrollTop = 0;
    const open = element.querySelector("[aria-current=true]");
    if (open && state.community !== before?.state.community) open.scrollIntoView({ block: "nearest", inline: "nearest" });
  }

  private showTrends(): void {
    const { shown } = this;
    const { hidden, clientWidth } = this.trends.element;
    const inputs = [hidden, clientWidth, shown?.outline, shown && format(shown.state), shown?.names.version, theme()];
    this.trends.show(inputs, () => (shown && !hidden ? [trendsOf(shown, clientWidth)] : []));
  }

  private showNetwork(shown: Shown, before?: Shown): void {
    const { network, state, names } = shown;
    const inputs = [colouringOf(shown), state.from, state.to, names.version, theme()].join();
    const same = network === before?.network;
    if (!same || inputs !== this.sceneInputs) {
      const look = { colouring: colouringOf(shown), recolour: recolourOf(shown), names, isActive: (dot: { years?: number[] }) => isActive(dot, state) };
      this.stage.show(network && sceneOf(network, look), same);
    }
    this.sceneInputs = inputs;
    this.stage.select(shown.node);
  }
}
