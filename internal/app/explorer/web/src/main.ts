import { App } from "./app";
import { byId } from "./dom";
import { followLinks, linked } from "./links";
import { SearchBox } from "./searchbox";
import { openSource } from "./source";
import { toMap } from "./state";
import { Store } from "./store";
import { startTheme } from "./theme";

async function main(): Promise<void> {
  const source = await openSource(() => app.reload());
  // A whole address, since in a notebook's frame a bare fragment would be taken for the notebook's.
  const store = new Store((how, hash) => history[how](null, "", new URL(hash, location.href)), location.hash);
  const firstSearch = source.searches?.[0];
  if (firstSearch && !location.href.includes("#")) store.replace(firstSearch);
  const app = new App(source, store);
  const searchBox = new SearchBox(source, store);
  startTheme(byId("theme", HTMLElement), () => void app.update());
  followLinks(store);
  linked(byId("home", HTMLElement), toMap());

  addEventListener("popstate", () => store.travel(location.hash));
  addEventListener("keydown", (event) => {
    if (event.defaultPrevented || event.ctrlKey || event.metaKey) return;
    const field = event.target instanceof HTMLInputElement || event.target instanceof HTMLSelectElement ? event.target : undefined;
    // Just after a search the focus is still in its box, with nothing unsent.
    const atRest = !field || (field.id === "q" && field.value === (store.state.q ?? ""));
    if (event.key === "Escape" && atRest) app.goUp();
    if (event.key === "/" && !field) {
      event.preventDefault();
      searchBox.focus();
    }
  });
  byId("skip", HTMLElement).addEventListener("click", () => (app.screen.inspector.heading() ?? byId("drawing", HTMLElement)).focus());
  await app.update();
}

void main();
