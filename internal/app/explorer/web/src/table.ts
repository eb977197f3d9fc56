// The table of communities.

import { h, type Child } from "./dom";
import { link } from "./links";
import { pageOf, pageStart } from "./outline";
import { columnsOf, rowsOf, type Column } from "./rows";
import type { Shown } from "./shown";
import { count, phrase, plural } from "./text";
import { tinted } from "./theme";
import type { Community } from "./types";
import { badge, pager, renamable, trendTag } from "./widgets";

function heading({ key, title, format }: Column, sort: string | undefined): HTMLElement {
  const order = sort === key ? "ascending" : sort === `-${key}` && "descending";
  const falling = order ? order === "ascending" : Boolean(format); // numbers start with the largest
  return h("th", { scope: "col", class: format && "number", "aria-sort": order }, link({ sort: falling ? `-${key}` : key }, { "data-key": `sort ${key}` }, title));
}

function cell({ key, value, format }: Column, community: Community, shown: Shown): HTMLElement {
  const content = value(community);
  if (format) return h("td", { class: "number" }, content !== undefined && format(Number(content)));
  const text = String(content ?? "");
  if (key === "id") return tinted(h("td", {}, badge(community.id)), shown.outline.colour(community.id));
  if (key === "trend") return h("td", {}, trendTag(community));
  if (key !== "name") return h("td", { class: "words", title: text }, h("span", {}, text));
  return h("td", { class: "name" }, renamable(community, link({ view: undefined, community: community.id }, {}, text), shown));
}

export function tableOf(shown: Shown): Child[] {
  const { outline, state, names } = shown;
  const columns = columnsOf(outline, state, names);
  const rows = rowsOf(outline, columns, state);
  const offset = pageStart(Number(state.offset ?? 0), rows.length);
  const all = plural(state.level ? outline.level(Number(state.level)).length : outline.all.length, "community", "communities");
  const unlisted = (outline.listing.search?.found ?? 0) - outline.level(1).length;
  const more = unlisted > 0 && `the search found ${count(unlisted)} more, which rank lower`;
  const row = (community: Community): HTMLElement => h("tr", {}, ...columns.map((column) => cell(column, community, shown)));
  const head = h("thead", {}, h("tr", {}, ...columns.map((column) => heading(column, state.sort))));
  return [
    h("header", {}, h("p", { class: "muted", role: "status" }, phrase([state.filter ? `${count(rows.length)} of ${all}` : all, more])), pager(rows.length, offset, shown)),
    h("div", { class: "scroller" }, h("table", {}, head, h("tbody", {}, ...pageOf(rows, offset).map(row)))),
  ];
}
