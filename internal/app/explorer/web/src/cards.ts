// The column of communities, with the open branch of the tree unfolded.

import { h, type Child } from "./dom";
import { link } from "./links";
import { nodeRow } from "./node";
import { levelOf, pageOf } from "./outline";
import { titleOf, type Shown } from "./shown";
import { headingOf, toMap } from "./state";
import { amount, count, influenceText, nameOf, percent, phrase, plural } from "./text";
import { meter, tinted } from "./theme";
import type { Community, Member } from "./types";
import { badge, pager, section, trendTag } from "./widgets";
import { activityOf, during, hasRange } from "./years";

const mostAskedFor = 1000;

function opener(community: Community, kind: string, { state }: Shown, ...children: Child[]): HTMLElement {
  const attributes = { class: kind, "data-community": community.id, "data-key": community.id, "aria-current": String(community.id === state.community) };
  return link({ community: community.id, node: undefined }, attributes, ...children);
}

/** The parts of a community on the way to the open one. Those in the picture have their colours there. */
function branch(community: Community, shown: Shown): Child {
  const { outline, state, network, names } = shown;
  if (community.parts === 0 || !outline.path(state.community).includes(community)) return null;
  const row = (part: Community): HTMLElement => {
    const colour = network?.groups.find(({ id }) => id === part.id)?.colour ?? outline.colour(part.id);
    const name = h("span", { class: "name", title: names.of(part) }, names.of(part));
    return h("li", {}, tinted(opener(part, "row", shown, badge(part.id), name, h("small", { title: "Members" }, count(part.size))), colour), branch(part, shown));
  };
  return h("ul", { class: "parts", "aria-label": `Parts of ${names.of(community)}` }, ...outline.partsOf(community.id).map(row));
}

function card(community: Community, greatest: number, shown: Shown): HTMLElement {
  const { outline, state, names } = shown;
  const { listing } = outline;
  const { size, influence, matches, shared, parts, within } = community;
  const name = names.of(community);
  const untold = (text: string): boolean => !name.toLowerCase().includes(text.toLowerCase());
  const keywords = community.keywords.filter(untold).slice(0, 4);
  // A community without keywords is named by its first leaders.
  const others = community.leaders.filter((leader) => community.keywords.length > 0 || untold(nameOf(leader)));
  const leaders = others.slice(0, 3).map(nameOf);
  const facts = [
    plural(size, "member"),
    matches > 0 && `${count(matches)} match`,
    shared > 0 && `${count(shared)} shared`,
    parts > 0 && !listing.search && plural(parts, "part"),
  ];
  const line = (...children: Child[]): HTMLElement => h("span", { class: "line muted" }, ...children);
  const body = opener(
    community,
    "card",
    shown,
    badge(community.id),
    h("strong", { title: name }, name),
    h("span", { class: "influence", title: listing.search ? "Its influence in this search" : "Its share of all PageRank" }, influenceText(influence, listing)),
    meter(influence / greatest),
    keywords.length > 0 && h("span", { class: "line" }, keywords.join(" · ")),
    leaders.length > 0 && line(others[0] === community.leaders[0] ? "Led by " : "With ", h("b", {}, leaders.join(leaders.some((leader) => /[, ]/.test(leader)) ? "; " : ", "))),
    within && line("Mostly in ", h("b", {}, titleOf(within, names))),
    h("span", { class: "line muted facts" }, phrase(facts), " ", trendTag(community)),
    hasRange(state) && listing.unit && line(h("b", {}, `${plural(activityOf(community, listing, state), listing.unit)} ${during(state)}`)),
  );
  return h("li", {}, tinted(body, outline.colour(community.id)), branch(community, shown));
}

/** Says which communities these are, and what they leave out. */
export function summaryOf({ outline, state }: Shown): string[] {
  const { map, search, levels } = outline.listing;
  const [level, listed] = [levelOf(state), outline.level(1).length];
  const communities = (n: number): string => plural(n, "community", "communities");
  const here = communities(outline.level(level).length);
  const ranked = search?.found === undefined ? `Top ${communities(listed)}` : `Top ${count(listed)} of ${communities(search.found)}`;
  const isTop = search && search.found !== listed && listed > 0;
  const facts = [
    isTop && ranked,
    (!isTop || level > 1) && (levels > 1 && (!search || level > 1) ? `${here} at level ${level} of ${levels}` : here),
    isTop && search.covered !== undefined && `${percent(search.covered)} of all influence`,
    map && map.overlapping > 0 && `${plural(map.overlapping, "node")} in several`,
    map && map.unassigned > 0 && `${plural(map.unassigned, "node")} in none`,
    search && search.matches > 0 && plural(search.matches, "direct match", "direct matches"),
    search?.by_meaning !== undefined && `${count(search.by_meaning)} found by meaning`,
    search && search.outliers > 0 && plural(search.outliers, "outlier"),
    state.radius !== undefined && search?.radius !== undefined && `radius ${amount(search.radius)}`,
  ];
  return facts.filter((fact): fact is string => Boolean(fact));
}

export function cardsOf(shown: Shown): Child[] {
  const { outline, state, source, named } = shown;
  const { search, notes } = outline.listing;
  const [all, offset] = [outline.level(levelOf(state)), Number(state.offset ?? 0)];
  const greatest = all.reduce((most, { influence }) => Math.max(most, influence), 0);
  const listed = outline.level(1).length;
  const longer = Math.min(search?.found ?? 0, Math.max(20, 4 * listed), mostAskedFor);
  const leader = (member: Member): HTMLElement =>
    nodeRow(member, shown, null, member.papers !== undefined && h("small", {}, plural(member.papers, "paper")), h("small", { class: "share" }, percent(member.influence)));
  return [
    h("h2", { tabindex: -1 }, phrase([headingOf(state), state.open && `inside ${state.open}`], ", ")),
    h("p", { class: "muted", id: "summary" }, phrase(summaryOf(shown).map((fact) => fact.replace(/^([\d,]+) /, "$1\u00a0")))),
    named && h("p", { id: "named" }, link(toMap({ community: named.community, node: named.id }), {}, `Go to the node ${nameOf(named)}`)),
    search?.query && search.query !== state.q && !hasRange(state) && h("p", { class: "muted" }, "Read as ", h("code", {}, search.query)),
    search && search.related.length > 0 && h("p", { class: "muted" }, `Related words: ${search.related.join(", ")}`),
    ...(all.length > 0 ? notes : []).map((note) => h("p", { class: "note" }, note)),
    search && search.fields.length > 1 && h("p", { class: "muted" }, `Fields: ${search.fields.map((field) => `${field.label} (${percent(field.influence)})`).join("; ")}`),
    pager(all.length, offset, shown),
    h("ol", {}, ...pageOf(all, offset).map((community) => card(community, greatest, shown))),
    longer > listed && !source.searches && link({ r: String(longer) }, { class: "button", id: "longer" }, `List the top ${count(longer)}`),
    search && search.leaders.length > 0 && section("Leaders of the whole topic", h("ul", { class: "rows", id: "leaders" }, ...search.leaders.map(leader))),
  ];
}
