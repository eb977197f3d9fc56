// Small parts that several panels use.

import { button, h, put, type Child } from "./dom";
import { link } from "./links";
import { perPage } from "./outline";
import { asQuery } from "./query";
import type { Shown } from "./shown";
import { toSearch, type State } from "./state";
import { count, numberOf } from "./text";
import type { Community } from "./types";

export const badge = (id: string): HTMLElement => h("span", { class: "rank" }, numberOf(id));

export const section = (title: string, ...children: Child[]): HTMLElement => h("section", {}, h("h3", {}, title), ...children);

export const closer = (changes: State, title: string): HTMLElement =>
  link(changes, { class: "close", "aria-label": title, title: `${title} (Esc)` }, "×");

export const trendTag = ({ trend }: Community): Child => trend && h("span", { class: `trend ${trend}` }, `${trend === "rising" ? "▲" : "▼"} ${trend}`);

export function figures(...items: ([name: string, value: string, meaning?: string] | false | undefined)[]): HTMLElement {
  return h("dl", { class: "figures" }, ...items.map((item) => item && h("div", { title: item[2] }, h("dt", {}, item[0]), h("dd", {}, item[1]))));
}

/** Words, each of which starts a search where there is a server. */
export function chips(words: string[], { source }: Pick<Shown, "source">): Child {
  const chip = (word: string): HTMLElement => (source.searches ? h("span", {}, word) : link(toSearch({ q: asQuery(word) }), {}, word));
  return words.length > 0 && h("p", { class: "chips" }, ...words.map(chip));
}

/** Steps through a list's pages, or jumps to one. */
export function pager(total: number, offset: number, { go }: Shown): Child {
  if (total <= perPage) return null;
  const [page, pages] = [offset / perPage + 1, Math.ceil(total / perPage)];
  const at = (to: number): State => ({ offset: String((to - 1) * perPage) });
  const step = (key: string, text: string, to: number): HTMLElement =>
    to >= 1 && to <= pages ? link(at(to), { "data-key": key }, text) : h("span", { class: "muted", tabindex: -1, "data-key": key }, text);
  const number = h("input", { type: "number", min: 1, max: pages, value: page, "data-key": "page" });
  number.addEventListener("change", () => {
    number.value = String(Math.max(1, Math.min(pages, Math.round(Number(number.value)))));
    go(at(Number(number.value)));
  });
  return h(
    "nav",
    { class: "pager", "aria-label": "Pages" },
    step("previous", "← Previous", page - 1),
    h("label", {}, "Page ", number, ` of ${count(pages)}`),
    step("next", "Next →", page + 1),
  );
}

/** A community's name, with a button that turns it into a box to type another in. A search's own have none. */
export function renamable(community: Community, name: HTMLElement, { outline, names, rename }: Shown): HTMLElement {
  const holder = h("span", { class: "renamable" }, name);
  if (outline.listing.search) return holder;
  const key = `rename ${community.id}`;
  const edit = (): void => {
    const box = h("input", { value: names.of(community), placeholder: community.label, maxlength: 200, "aria-label": "Name", "data-key": key });
    let open = true;
    const finish = (keep: boolean, refocus: boolean): void => {
      if (!open) return;
      open = false;
      put(holder, name, pencil);
      if (refocus) pencil.focus();
      if (keep && box.value !== names.of(community)) rename(community, box.value);
    };
    box.addEventListener("blur", () => finish(true, false));
    box.addEventListener("keydown", (event) => {
      if (event.isComposing || (event.key !== "Enter" && event.key !== "Escape")) return;
      event.preventDefault();
      finish(event.key === "Enter", true);
    });
    put(holder, box);
    box.focus();
    box.select();
  };
  const pencil = button("✎", edit, { class: "pencil", title: "Rename", "aria-label": `Rename ${names.of(community)}`, "data-key": key });
  return put(holder, name, pencil);
}

/** A long list that fetches its next page on request. A row may be left out as null. */
export function pagedList(first: Child[], total: number, next?: (offset: number) => Promise<Child[]>): Child[] {
  const list = put(h("ul", { class: "rows" }), ...first);
  let seen = first.length;
  if (seen >= total) return [list];
  if (!next) return [list, h("p", { class: "muted" }, `and ${count(total - seen)} more`)];
  const label = (): string => `Show more (${count(total - seen)} left)`;
  let waiting = false;
  const more = button(label(), () => {
    if (waiting) return;
    waiting = true;
    next(seen)
      .then((rows) => {
        const before = list.children.length;
        put(list, ...list.children, ...rows);
        list.children[before]?.querySelector("a")?.focus();
        seen += rows.length;
        more.textContent = label();
        more.hidden = seen >= total;
      })
      .catch(() => (more.textContent = "That failed. Try again"))
      .finally(() => (waiting = false));
  });
  return [list, more];
}
