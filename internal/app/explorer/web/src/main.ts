import { App } from "./app";
import { byId } from "./dom";
import { openSource } from "./source";
import { hrefFresh } from "./state";
import { startTheme } from "./theme";

async function main(): Promise<void> {
  const source = await openSource();
  const app = new App(source);
  startTheme(byId("theme", HTMLElement), () => app.repaint());

  addEventListener("hashchange", () => void app.update());
  addEventListener("keydown", (event) => {
    const typing = event.target instanceof HTMLInputElement || event.target instanceof HTMLSelectElement;
    if (typing || event.defaultPrevented || event.ctrlKey || event.metaKey) return;
    if (event.key === "Escape") app.goUp();
    if (event.key === "/") {
      event.preventDefault();
      app.searchBox.focus();
    }
  });
  byId("skip", HTMLElement).addEventListener("click", () => {
    const inspector = byId("inspector", HTMLElement);
    (inspector.querySelector("h2") ?? byId("stage", HTMLElement)).focus();
  });

  const firstQuery = source.queries?.[0];
  if (firstQuery !== undefined && !location.href.includes("#")) history.replaceState(null, "", hrefFresh({ q: firstQuery }));
  await app.update();
}

void main();
