// The panel that describes the open community.

import { h, type Child } from "./dom";
import { link } from "./links";
import { nodeRow } from "./node";
import { titleOf, type Shown } from "./shown";
import { communityPath, listOf, toMap } from "./state";
import { capital, count, influenceText, percent, phrase, plural } from "./text";
import { meter, tinted } from "./theme";
import { sparkline } from "./trends";
import type { Community, Member, Members } from "./types";
import { badge, chips, closer, figures, pagedList, renamable, section, trendTag } from "./widgets";
import { during, isActive } from "./years";

/** A search does not divide a community smaller than this. */
const leastOpened = 40;

function memberList(community: Community, { members }: Members, shown: Shown): HTMLElement {
  const { state, source } = shown;
  const greatest = members.reduce((most, { influence }) => Math.max(most, influence), 0);
  const row = (member: Member): Child =>
    isActive(member, state) &&
    nodeRow(
      member,
      shown,
      h("span", community.matches > 0 && !member.match ? { class: "swatch ring", title: member.by_meaning ? "Found by meaning" : "Related, but no direct match" } : { class: "swatch" }),
      member.communities !== undefined && h("small", { title: "Communities that it is in" }, `in ${member.communities}`),
      member.papers === undefined ? meter(member.influence / greatest) : h("small", { title: "Its papers on the topic" }, plural(member.papers, "paper")),
      h("small", { class: "share" }, percent(member.influence)),
    );
  const next = async (offset: number): Promise<Child[]> =>
    (await source.json<Members>(communityPath(state, community.id), { ...listOf(state).params, offset: String(offset) })).members.map(row);
  const order = shown.outline.listing.search ? "by influence in this search" : "by their share of PageRank";
  return section(`${phrase(["Members", during(state)], " ")}, ${order}`, ...pagedList(members.map(row), community.size, source.searches ? undefined : next));
}

export function communityPanel(community: Community, shown: Shown): Child[] {
  const { outline, state, names, members } = shown;
  const { listing } = outline;
  const { id, size, influence, density, stability, matches, shared, within } = community;
  const up = outline.up({ ...state, node: undefined }) ?? {};
  const canOpen = listing.search && !shown.source.searches && id !== state.open && size >= leastOpened;
  // A tree's leaders lead inside the community, where PageRank may come from anywhere.
  const ledByFirst = community.leaders.every((leader, i) => leader.id === members?.members[i]?.id);
  const panel = h(
    "div",
    {},
    h("header", {}, badge(id), renamable(community, h("h2", { tabindex: -1 }, names.of(community)), shown), closer(up, up.community ? `Up to ${up.community}` : "Close")),
    figures(
      ["Members", count(size)],
      listing.search ? ["Influence", influenceText(influence, listing), "In this search"] : ["PageRank", percent(influence), "Its members' share of all"],
      ["Density", percent(density), "The share of pairs of members that are linked"],
      stability !== undefined && ["Stability", percent(stability), "Its members' mean confidence"],
      matches > 0 && ["Matches", count(matches), "Members that match the query outright"],
      shared > 0 && ["Shared", count(shared), "Members that are also in another community"],
    ),
    within && h("p", { class: "muted" }, "Mostly in ", link(toMap({ community: within.id }), {}, titleOf(within, names))),
    canOpen && link({ open: id }, { class: "button" }, community.parts > 0 ? "List all its parts" : "Look for parts inside it"),
    chips(community.keywords, shown),
    listing.unit && h("section", {}, h("h3", {}, `${capital(listing.unit)}s by year`, trendTag(community)), sparkline(community, shown)),
    !ledByFirst && section("Leaders", h("ul", { class: "rows", id: "led" }, ...community.leaders.map((leader) => nodeRow(leader, shown, null)))),
    members && memberList(community, members, shown),
  );
  return [tinted(panel, outline.colour(id))];
}
