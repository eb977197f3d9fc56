// The panel that describes the chosen node, and says why it is where it is.

import { h, type Child } from "./dom";
import { link } from "./links";
import { titleOf, type Shown } from "./shown";
import { toMap, toSearch } from "./state";
import { amount, count, nameOf, percent, phrase, plural } from "./text";
import { meter, tinted, type Recolour } from "./theme";
import type { Named, Neighbour, NodeDetail, NodeName, Paper, Reason } from "./types";
import { badge, chips, closer, figures, pagedList, section } from "./widgets";

const directions = { in: ["←", "It links to this node"], out: ["→", "This node links to it"], both: ["↔", "They link to each other"] } as const;

/** A row that opens a node, unless a report lacks it. */
export function nodeRow(node: NodeName, { source }: Shown, before: Child, ...after: Child[]): HTMLElement {
  const content = [before, h("span", { class: "name", title: nameOf(node) }, nameOf(node)), ...after];
  if (!source.has("node", { id: node.id })) return h("li", {}, h("span", { class: "row muted" }, ...content));
  return h("li", {}, link({ view: undefined, node: node.id }, { class: "row", "data-node": node.id }, ...content));
}

/** Says so if the node is not in the open community or its picture, and leads to where it is. */
function cue(node: NodeDetail, shown: Shown): Child {
  const { outline, community, network, reason, names } = shown;
  if (!network || network.nodes.some(({ id }) => id === node.id)) return null;
  const onMap = [...node.path.toReversed(), ...node.memberships];
  const homes = outline.listing.search ? outline.path(reason?.community).toReversed() : onMap;
  const inside = !community || homes.some(({ id }) => id === community.id);
  const home = homes[0] ?? onMap[0];
  const here = community ? titleOf(community, names) : "";
  const said = homes.length === 0 && outline.listing.search ? "Not in the communities listed." : inside ? "Not among the members drawn." : `Not in ${here}.`;
  const place = home && { community: home.id, node: node.id };
  const way = place && home.id !== (homes[0] && community?.id) && link(homes[0] ? place : toMap(place), {}, `Show it in ${titleOf(home, names)}`);
  return h("p", { class: "note", id: "cue" }, `${said} `, way);
}

function paperList(papers: Paper[], total: number): Child[] {
  const row = ({ title, year, citations }: Paper): HTMLElement =>
    h("li", {}, title || "Untitled", " ", h("small", {}, phrase([year?.toString(), citations !== undefined && plural(citations, "citation")])));
  return [h("ul", { class: "papers" }, ...papers.map(row)), total > papers.length && h("p", { class: "muted" }, `and ${count(total - papers.length)} more`)];
}

function why(reason: Reason, shown: Shown): HTMLElement {
  const { words = [], related = [], links = [], leading_papers: leading = [], papers = 0 } = reason;
  const { q, around } = shown.state;
  return h(
    "section",
    { id: "why" },
    h("h3", {}, "Why it is here"),
    reason.match && words.length === 0 && h("p", {}, "It matches the query."),
    words.length > 0 && h("p", {}, reason.match ? "Matches " : "Has ", h("b", {}, words.join(", "))),
    related.length > 0 && h("p", {}, related.length > 1 ? "Has the related words " : "Has the related word ", h("b", {}, related.join(", "))),
    reason.by_meaning && h("p", {}, "Found by meaning: its text says something close to the query."),
    q && !reason.match && !reason.by_meaning && words.length + related.length === 0 && h("p", {}, "It is close to members that match."),
    around !== undefined && h("p", {}, `It lies near ${around} in the network.`),
    links.length > 0 && h("ul", { class: "papers", "aria-label": "Its links that match" }, ...links.map((text) => h("li", {}, text))),
    papers > 0 && h("p", {}, `${plural(papers, "paper")} on the topic:`),
    ...(papers > 0 ? paperList(leading, papers) : []),
  );
}

/** The node's branch of the tree with its confidence at each level, or else its shares of the communities. */
function homeList(node: NodeDetail, recolour: Recolour, { names, outline }: Shown): Child {
  const row = (community: Required<Named>, share: number | undefined, rank: number): HTMLElement => {
    const name = h("span", { class: "name", title: names.of(community) }, names.of(community));
    const measure = share === undefined ? [] : [meter(share), h("small", { class: "share" }, percent(share))];
    return h("li", {}, tinted(link(toMap({ community: community.id, node: node.id }), { class: "row" }, badge(community.id), name, ...measure), recolour(rank)));
  };
  const rows =
    node.path.length > 0
      ? node.path.map((step) => row(step, step.confidence, node.memberships[0]?.rank ?? 0))
      : node.memberships.map((share) => row(share, share.strength < 1 ? share.strength : undefined, share.rank));
  const title = (outline.listing.search ? "On the map" : node.seed ? "Known member of" : "Member of") + (node.path.some((step) => step.confidence !== undefined) ? ", with its confidence" : "");
  return rows.length > 0 && section(title, h("ul", { class: "rows", id: "memberships" }, ...rows));
}

export function nodePanel(node: NodeDetail, recolour: Recolour, shown: Shown): Child[] {
  const { source, reason, state } = shown;
  const row = ({ direction, weight, ...neighbour }: Neighbour): HTMLElement =>
    nodeRow(
      neighbour,
      shown,
      direction && h("span", { class: "muted direction", title: directions[direction][1] }, directions[direction][0]),
      weight !== undefined && h("small", { class: "weight", title: "The link's weight" }, amount(weight)),
    );
  const next = async (offset: number): Promise<Child[]> =>
    (await source.json<NodeDetail>("node", { id: node.id, offset: String(offset) })).neighbours.map(row);
  const attributes = node.attributes.filter(({ value }) => value !== node.name).flatMap(({ name, value }) => [h("dt", {}, name), h("dd", {}, value)]);
  const panel = h(
    "div",
    {},
    h("header", {}, h("h2", { tabindex: -1 }, nameOf(node)), closer({ node: undefined }, "Close")),
    node.name !== undefined && h("p", { class: "muted" }, node.id),
    cue(node, shown),
    figures(
      node.in_links === undefined ? ["Links", count(node.degree)] : ["Links in", count(node.in_links)],
      node.out_links !== undefined && ["Links out", count(node.out_links)],
      ["PageRank", percent(node.pagerank), "Its share of the whole graph's"],
      reason?.influence !== undefined && ["In this search", percent(reason.influence), "Its share of the influence among this search's candidates"],
    ),
    reason?.influence !== undefined && Boolean(state.q || state.around) && why(reason, shown),
    homeList(node, recolour, shown),
    node.leading_papers && !reason?.papers && section(plural(node.papers ?? 0, "paper"), ...paperList(node.leading_papers, node.papers ?? 0)),
    attributes.length > 0 && h("dl", { class: "attributes" }, ...attributes),
    chips(node.keywords, shown),
    !source.searches && node.degree > 0 && link(toSearch({ around: node.id, node: node.id }), { class: "button" }, "Find communities around it"),
    node.degree > 0 && section(plural(node.degree, "neighbour"), ...pagedList(node.neighbours.map(row), node.degree, source.searches ? undefined : next)),
  );
  return [panel];
}
