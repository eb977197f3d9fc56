// The app loads whatever the state asks for, and hands it to the screen.

import { Controls } from "./controls";
import { button, byId, h, put } from "./dom";
import { saveNames, savePicture, saveTable } from "./downloads";
import { watchPresses } from "./links";
import { Loader, type Loaded } from "./load";
import { failure, reasonOf } from "./messages";
import { Names } from "./names";
import { Screen } from "./screen";
import type { Shown } from "./shown";
import { Problem, switched, type Source } from "./source";
import type { Target } from "./stage";
import { isSearch } from "./state";
import { storage } from "./storage";
import type { Store } from "./store";
import { setPalette } from "./theme";
import type { Info, Named } from "./types";

const part = (id: string): HTMLElement => byId(id, HTMLElement);

/** Says something over the page without taking anything off it, until the user moves on. */
function notify(text?: string): void {
  put(part("notice"), ...(text ? [h("span", {}, text), button("×", () => notify(), { "aria-label": "Dismiss" })] : []));
}

export class App {
  readonly screen: Screen;
  private readonly loader: Loader;
  private readonly controls: Controls;
  private readonly released = watchPresses();
  private described?: { info: Info; names: Names };
  private pending?: AbortController;

  constructor(
    private readonly source: Source,
    private readonly store: Store,
  ) {
    this.loader = new Loader(source);
    this.controls = new Controls(store);
    this.screen = new Screen(source, (target) => this.choose(target));
    store.listen((cause) => {
      if (cause !== "mend") notify();
      void this.update();
    });
    const saves: Record<string, (shown: Shown) => unknown> = {
      "save-csv": saveTable,
      "save-names": saveNames,
      "save-svg": (shown) => savePicture(shown, this.screen.picture(shown)),
    };
    for (const [id, save] of Object.entries(saves)) part(id).addEventListener("click", () => void this.download(save));
  }

  /** Shows what the state asks for, and abandons what an earlier state asked. */
  async update(): Promise<void> {
    this.pending?.abort();
    const { signal } = (this.pending = new AbortController());
    const { state } = this.store;
    document.body.setAttribute("aria-busy", "true");
    put(part("busy"), state.community ? "Drawing…" : isSearch(state) ? "Searching…" : "Finding communities…");
    try {
      const names = this.describe(await this.loader.info(signal));
      const loaded = await this.loader.load(state, signal);
      await this.released();
      signal.throwIfAborted();
      if ("mended" in loaded) {
        if (loaded.notice) notify(loaded.notice);
        this.store.replace(loaded.mended);
        return;
      }
      this.show(loaded, names);
    } catch (error) {
      if (signal.aborted) return;
      if (!(error instanceof Problem)) console.error(error);
      this.screen.fail(state, failure(error, () => void this.update()));
    }
    document.body.setAttribute("aria-busy", "false");
  }

  /** Starts again from the server's new data. */
  reload(): void {
    this.loader.forget();
    notify(switched);
    void this.update();
  }

  goUp(): void {
    const changes = this.screen.shown?.outline.up(this.store.state);
    if (changes) this.store.go(changes);
  }

  private describe(info: Info): Names {
    if (this.described?.info !== info) {
      this.described = { info, names: new Names(storage, `names of ${info.title}`) };
      setPalette(info.palette);
      this.controls.describe(info);
      this.screen.describe(info);
    }
    return this.described.names;
  }

  private show(loaded: Loaded, names: Names): void {
    const rename = (community: Named, name: string): void => {
      names.set(community, name);
      notify("Names are kept in this browser. Download them to use with --names.");
      void this.update();
    };
    this.screen.show({ ...loaded, names, rename, source: this.source, go: (changes) => this.store.go(changes) });
  }

  private choose({ glyph, group }: Target): void {
    if (group?.id !== undefined) this.store.go({ community: group.id, node: undefined });
    else if (glyph ? this.source.has("node", { id: glyph.id }) : this.store.state.node) this.store.go({ node: glyph?.id });
  }

  /** Saves from what is on the screen, which during a slow search is not yet what the state asks for. */
  private async download(save: (shown: Shown) => unknown): Promise<void> {
    try {
      if (this.screen.shown) await save(this.screen.shown);
    } catch (error) {
      notify(`Nothing was downloaded. ${reasonOf(error)}`);
    }
  }
}
