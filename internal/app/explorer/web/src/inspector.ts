// The panel that describes the chosen community or node.

import { chips, influenceText } from "./cards";
import { button, h, type Child } from "./dom";
import type { Source } from "./source";
import { hrefFresh, hrefWith, listingOf, type State } from "./state";
import { count, nameOf, percent, plural } from "./text";
import { meter, tinted, type Recolour } from "./theme";
import type { Member, Members, NodeDetail, NodeName } from "./types";

const section = (title: string, ...children: Child[]): HTMLElement => h("section", {}, h("h3", {}, title), ...children);

function header(title: string, close: State, ...before: Child[]): HTMLElement {
  const closer = h("a", { class: "close", href: hrefWith(close), "aria-label": "Close", title: "Close (Esc)" }, "×");
  return h("header", {}, ...before, h("h2", { tabindex: -1 }, title), closer);
}

function figures(...pairs: ([string, string] | false | undefined)[]): HTMLElement {
  const items = pairs.map((pair) => pair && h("div", {}, h("dt", {}, pair[0]), h("dd", {}, pair[1])));
  return h("dl", { class: "figures" }, ...items);
}

function keywordList(words: string[], source: Source): Child {
  if (words.length === 0) return null;
  return source.queries ? h("p", { class: "chips" }, ...words.map((word) => h("span", {}, word))) : chips(words);
}

/** A row that opens a node, unless a report lacks it. */
function nodeRow(node: NodeName, source: Source, before: Child, ...after: Child[]): HTMLElement {
  const content = [before, h("span", { class: "name", title: node.id }, nameOf(node)), ...after];
  if (!source.has("node", { id: node.id })) return h("li", {}, h("span", { class: "row muted" }, ...content));
  return h("li", {}, h("a", { class: "row", href: hrefWith({ node: node.id }), "data-node": node.id }, ...content));
}

/** A long list that fetches its next page on request. */
function pagedList(first: HTMLElement[], total: number, next?: (offset: number) => Promise<HTMLElement[]>): Child[] {
  const list = h("ul", { class: "rows" }, ...first);
  const rest = (): number => total - list.children.length;
  if (rest() <= 0) return [list];
  if (!next) return [list, h("p", { class: "muted" }, `and ${count(rest())} more`)];
  const label = (): string => `Show more (${count(rest())} left)`;
  const more = button(label(), () => {
    more.disabled = true;
    next(list.children.length)
      .then((rows) => {
        list.append(...rows);
        rows[0]?.querySelector("a")?.focus();
        more.textContent = label();
        more.hidden = rest() <= 0;
      })
      .catch(() => (more.textContent = "That failed. Try again"))
      .finally(() => (more.disabled = false));
  });
  return [list, more];
}

export function communityPanel(community: Members, state: State, source: Source): Child[] {
  const { rank, size, influence, density, matches, shared } = community;
  const { path, params } = listingOf(state);
  const greatest = community.members[0]?.influence ?? 1;
  const row = (member: Member): HTMLElement =>
    nodeRow(
      member,
      source,
      h("span", matches > 0 && !member.match ? { class: "swatch ring", title: "Related, but no direct match" } : { class: "swatch" }),
      (member.communities ?? 0) > 1 && h("small", { title: "Communities that it is in" }, `in ${member.communities ?? 0}`),
      meter(member.influence / greatest),
      h("small", { class: "share" }, percent(member.influence)),
    );
  const next = async (offset: number): Promise<HTMLElement[]> =>
    (await source.json<Members>(`${path}/${rank}`, { ...params, offset: String(offset) })).members.map(row);
  const panel = h(
    "div",
    { id: "community" },
    header(community.label, { community: undefined }, h("span", { class: "rank" }, String(rank))),
    figures(
      ["Members", count(size)],
      ["Influence", influenceText(influence, state)],
      ["Density", percent(density)],
      matches > 0 && ["Matches", count(matches)],
      shared > 0 && ["Shared", count(shared)],
    ),
    keywordList(community.keywords, source),
    section("Members by influence", ...pagedList(community.members.map(row), size, source.queries ? undefined : next)),
  );
  return [tinted(panel, rank)];
}

export function nodePanel(node: NodeDetail, drawn: Member | undefined, recolour: Recolour, source: Source): Child[] {
  const row = (neighbour: NodeDetail["neighbours"][number]): HTMLElement =>
    nodeRow(
      neighbour,
      source,
      null,
      neighbour.weight !== undefined && h("small", { title: "The link's weight" }, count(neighbour.weight)),
    );
  const next = async (offset: number): Promise<HTMLElement[]> =>
    (await source.json<NodeDetail>("node", { id: node.id, offset: String(offset) })).neighbours.map(row);
  const memberships = node.memberships.map(({ rank, label, strength }) => {
    const share = strength < 1 ? [meter(strength), h("small", { class: "share" }, percent(strength))] : [];
    const content = [h("span", { class: "swatch" }), h("span", { class: "name" }, label), ...share];
    const target = source.has(`communities/${rank}`, {}) && hrefFresh({ community: String(rank), node: node.id });
    return h("li", {}, tinted(h("a", { class: "row", href: target }, ...content), recolour(rank)));
  });
  const attributes = node.attributes.flatMap(({ name, value }) => [h("dt", {}, name), h("dd", {}, value)]);
  const panel = h(
    "div",
    { id: "node" },
    header(nameOf(node), { node: undefined }),
    node.name !== undefined && h("p", { class: "muted" }, node.id),
    figures(
      ["Links", count(node.degree)],
      drawn && ["Influence", percent(drawn.influence)],
      drawn?.match && ["Match", "Direct"],
      node.confidence !== undefined && ["Confidence", percent(node.confidence)],
    ),
    attributes.length > 0 && h("dl", { class: "attributes" }, ...attributes),
    keywordList(node.keywords, source),
    !source.queries && node.degree > 0 && h("a", { class: "button", href: hrefFresh({ around: node.id, node: node.id }) }, "Find communities around it"),
    memberships.length > 0 &&
      section(node.seed ? "Known member of" : "Member of", h("ul", { class: "rows", id: "memberships" }, ...memberships)),
    node.degree > 0 &&
      section(plural(node.degree, "neighbour"), ...pagedList(node.neighbours.map(row), node.degree, source.queries ? undefined : next)),
  );
  return [panel];
}
