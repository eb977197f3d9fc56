// The column of ranked communities.

import { h, type Child } from "./dom";
import type { Source } from "./source";
import { hrefFresh, hrefWith, isSearch, listingOf, type State } from "./state";
import { asQuery, count, nameOf, percent, plural } from "./text";
import { meter, tinted } from "./theme";
import type { Community, Listing } from "./types";

export const chips = (words: string[]): HTMLElement =>
  h("p", { class: "chips" }, ...words.map((word) => h("a", { href: hrefFresh({ q: asQuery(word) }) }, word)));

export function headingOf(state: State): string {
  if (state.around !== undefined) return `Around ${state.around}`;
  return state.q === undefined ? "All communities" : state.q === "" ? "Leading communities" : state.q;
}

/** Influence is a share of the whole, except under rankings that take a mean, a minimum or a score. */
export const influenceText = (influence: number, state: State): string =>
  isSearch(state) && state.rank === "kicq" ? influence.toPrecision(3) : percent(influence);

function card(community: Community, greatest: number, state: State): HTMLElement {
  const { rank, size, influence, keywords, leaders, matches, shared } = community;
  const moreKeywords = community.name === undefined ? keywords.slice(3, 7) : keywords.slice(0, 4);
  const inLabel = community.name === undefined && keywords.length === 0;
  const named = inLabel ? leaders.slice(3) : leaders.slice(0, 3);
  const facts = [plural(size, "member"), matches > 0 && `${count(matches)} match`, shared > 0 && `${count(shared)} shared`];
  const link = h(
    "a",
    { class: "card", href: hrefWith({ community: String(rank), node: undefined, colour: undefined }), "data-rank": rank },
    h("span", { class: "rank" }, String(rank)),
    h("strong", {}, community.label),
    h("span", { class: "influence", title: "Influence" }, influenceText(influence, state)),
    meter(influence / greatest),
    moreKeywords.length > 0 && h("span", { class: "line" }, moreKeywords.join(" · ")),
    named.length > 0 && h("span", { class: "line muted" }, inLabel ? "With " : "Led by ", h("b", {}, named.map(nameOf).join(", "))),
    h("span", { class: "line muted" }, facts.filter(Boolean).join(" · ")),
  );
  return h("li", {}, tinted(link, rank));
}

function summary({ total, map, search }: Listing): string {
  const facts: (string | false)[] = [plural(total, "community", "communities")];
  if (map) {
    facts.push(map.overlapping > 0 && `${plural(map.overlapping, "node")} in several`);
    facts.push(map.unassigned > 0 && `${plural(map.unassigned, "node")} in none`);
  }
  if (search) {
    facts.push(search.matches > 0 && plural(search.matches, "direct match", "direct matches"));
    facts.push(search.outliers > 0 && plural(search.outliers, "outlier"));
    facts.push(search.radius !== undefined && `radius ${search.radius.toPrecision(2)}`);
  }
  return facts.flatMap((fact) => (fact ? [fact.replaceAll(" ", "\u00a0")] : [])).join("\u00a0· ");
}

function pager({ total, offset, limit, communities }: Listing, state: State, source: Source): Child {
  if (communities.length === total) return null;
  const { path, params } = listingOf(state);
  const link = (text: string, to: number): Child =>
    to >= 0 && to < total && source.has(path, { ...params, offset: String(to) })
      ? h("a", { href: hrefWith({ offset: String(to), community: undefined, node: undefined }) }, text)
      : h("span");
  return h(
    "nav",
    { class: "pager", "aria-label": "Pages of communities" },
    link("← Previous", offset > 0 ? Math.max(0, offset - limit) : -1),
    h("span", {}, `${count(offset + 1)} to ${count(offset + communities.length)}`),
    link("Next →", offset + limit),
  );
}

export function cardsOf(listing: Listing, state: State, source: Source): Child[] {
  const greatest = Math.max(...listing.communities.map((community) => community.influence));
  const parsed = listing.search?.query;
  return [
    h("h2", {}, headingOf(state)),
    h("p", { class: "muted", id: "summary" }, summary(listing)),
    parsed && parsed !== state.q && h("p", { class: "muted" }, "Read as ", h("code", {}, parsed)),
    ...(listing.communities.length > 0 ? listing.notes : []).map((note) => h("p", { class: "note" }, note)),
    pager(listing, state, source),
    h("ol", {}, ...listing.communities.map((community) => card(community, greatest, state))),
  ];
}
