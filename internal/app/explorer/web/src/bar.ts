// The ways about: breadcrumbs, a report's searches, views and levels.

import { byId, h, type Child } from "./dom";
import { link } from "./links";
import { Region } from "./region";
import { titleOf, type Shown } from "./shown";
import type { Source } from "./source";
import { format, headingOf, isSearch, toMap, toSearch, type State } from "./state";

const tab = (text: string, changes: State, here: boolean): HTMLElement => link(changes, { "aria-current": here && "page", "data-key": text }, text);

/** The last crumb is where the user is, and so no link. */
function crumbs(state: State, shown?: Shown): Child[] {
  const closed = { community: undefined, node: undefined };
  const steps: [string, State][] = [["All communities", isSearch(state) || !shown ? toMap() : closed]];
  if (isSearch(state)) steps.push([headingOf(state), { ...closed, open: undefined }]);
  if (state.open) steps.push([`Inside ${state.open}`, closed]);
  for (const community of shown?.outline.path(state.community) ?? []) {
    if (shown) steps.push([titleOf(community, shown.names), { community: community.id, node: undefined }]);
  }
  return steps.map(([text, changes], i) => (i < steps.length - 1 ? link(changes, { title: text }, text) : h("span", { "aria-current": "page", title: text }, text)));
}

function views({ state, outline }: Shown): Child[] {
  return [
    tab("Map", { view: undefined }, !state.view),
    tab("Table", { view: "table" }, state.view === "table"),
    outline.listing.periods && tab("Trends", { view: "trends" }, state.view === "trends"),
  ];
}

function levels({ state, outline, community }: Shown): Child[] {
  const { levels: count } = outline.listing;
  if (count < 2) return [];
  const isTable = state.view === "table";
  const choice = (level: number): HTMLElement => {
    const value = level === 1 && !isTable ? undefined : String(level);
    return tab(String(level), { level: value, community: undefined, node: undefined }, community ? community.level === level : state.level === value || state.level === String(level));
  };
  return [h("span", {}, "Level"), isTable && tab("All", { level: undefined }, !state.level), ...Array.from({ length: count }, (_, i) => choice(i + 1))];
}

export class Bar {
  private readonly crumbs = new Region("crumbs");
  private readonly searches = new Region("queries");
  private readonly views = new Region("views");
  private readonly levels = new Region("levels");

  constructor(private readonly source: Source) {}

  /** There is nothing shown where the state could not be loaded. */
  show(state: State, shown?: Shown): void {
    const inputs = [format(state), shown?.outline, shown?.names.version];
    const listed = shown && shown.outline.all.length > 0;
    const search = (to: State): HTMLElement => tab(headingOf(to), toSearch(to), headingOf(to) === headingOf(state));
    this.crumbs.show(inputs, () => crumbs(state, shown));
    this.searches.show(inputs, () => (this.source.searches?.length ? [{}, ...this.source.searches].map(search) : []));
    this.views.show(inputs, () => (listed ? views(shown) : []));
    this.levels.show(inputs, () => (listed ? levels(shown) : []));
    byId("filter", HTMLElement).hidden = !listed || state.view !== "table";
  }
}
