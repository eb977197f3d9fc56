// How a picture is coloured, and the key that says so, on the page and in a download.

import { h, svg, type Child } from "./dom";
import { link } from "./links";
import { maxSlices, type Colouring } from "./scene";
import { titleOf, type Shown } from "./shown";
import { count, plural } from "./text";
import { colourOf, ink, setApart, type Recolour } from "./theme";
import type { Named, Network } from "./types";
import { during, hasRange } from "./years";

/** Further communities are grey, so that every colour in a picture is in its key. */
const mostColours = 12;

export interface Entry {
  text: string;
  mark?: "dot" | "ring" | "pie" | "band" | "arrow" | "faded";
  /** The rank whose colour it has. */
  colour?: number;
}

const hasPies = (network: Network): boolean => network.nodes.some((node) => node.memberships.length > 1);

/** The colourings that tell something about a network, the default first. */
function colouringsOf({ network, community, outline }: Shown): Colouring[] {
  if (!network || network.legend.length === 0) return ["groups"];
  if (outline.listing.search) return ["groups", "memberships"];
  if (!community) return ["memberships"];
  if (!hasPies(network)) return ["groups"];
  return network.groups.length > 1 ? ["memberships", "groups"] : ["memberships"];
}

export function colouringOf(shown: Shown): Colouring {
  const choices = colouringsOf(shown);
  return choices.find((choice) => choice === shown.state.colour) ?? choices[0] ?? "groups";
}

/** The map's colours must match its cards. Elsewhere it matters more that those in the picture differ. */
export function recolourOf({ network, community, outline }: Shown): Recolour {
  const ranks = network?.legend.map(({ rank }) => rank) ?? [];
  if (outline.listing.search) return setApart(ranks.slice(0, mostColours));
  if (community) return setApart([...new Set([outline.colour(community.id), ...ranks])].slice(0, mostColours));
  return (rank) => (network?.groups.some((group) => group.colour === rank) ? rank : 0);
}

/** The communities whose colours are in the picture. Those with captions in it are left out, unless `all` is set. */
export function coloursOf(shown: Shown, all: boolean): Entry[] {
  const { network, community, outline, names } = shown;
  if (!network) return [];
  const entry = (named: Named, colour: number): Entry => ({ mark: "dot", colour, text: titleOf(named, names) });
  const groups = all ? network.groups.map((group) => entry(group, group.colour)) : [];
  if (colouringOf(shown) === "groups") {
    const rest = network.nodes.some((node) => node.group < 0);
    return rest ? [...groups, { mark: "dot", colour: 0, text: "In a smaller group, or none" }] : groups;
  }
  const recolour = recolourOf(shown);
  const coloured = network.legend.filter(({ rank }) => recolour(rank) > 0);
  const grey = network.legend.length - coloured.length;
  const isMap = !community && !outline.listing.search;
  const more: Entry[] = grey > 0 ? [{ mark: "dot", colour: 0, text: `and ${count(grey)} more${isMap ? ", on other pages" : ""}` }] : [];
  if (network.nodes.some(({ memberships }) => memberships.length > maxSlices)) more.push({ mark: "dot", colour: 0, text: "A node's further communities" });
  if (network.nodes.some(({ memberships }) => memberships.length === 0)) more.push({ mark: "dot", colour: 0, text: "In none" });
  return [...(isMap ? groups : coloured.map((named) => entry(named, recolour(named.rank)))), ...more];
}

/** What shapes and sizes mean, and what is left out. */
export function signsOf(shown: Shown): Entry[] {
  const { network, outline, state } = shown;
  const { unit, search } = outline.listing;
  if (state.view === "trends") {
    const told = outline.all.some(({ trend }) => trend) ? [{ text: "Rising and falling compare its recent share with its earlier one, over all years" }] : [];
    return [{ text: `Bars count ${unit ?? ""}s by year, each chart on its own scale` }, ...told];
  }
  if (!network) return [];
  const someMatch = network.nodes.some((node) => node.match) && network.nodes.some((node) => !node.match);
  const signs: (Entry | false)[] = [
    someMatch && { mark: "dot", text: "Direct match" },
    someMatch && { mark: "ring", text: "Related" },
    colouringOf(shown) === "memberships" && hasPies(network) && { mark: "pie", text: "In several communities" },
    hasRange(state) && { mark: "faded", text: `Nothing ${during(state)}` },
    network.directed && { mark: "arrow", text: "From source to target" },
    network.bands.length > 0 && { mark: "band", text: "Links between communities" },
    { text: search ? "Size shows influence in this search" : "Size shows PageRank" },
    network.nodes.length < network.members && { text: `Leading ${count(network.nodes.length)} of ${count(network.members)} drawn` },
    network.bands.length === 0 && network.links_left_out > 0 && { text: `${plural(network.links_left_out, "link")} left out` },
  ];
  return signs.filter((sign) => sign !== false);
}

/** An entry's mark, 14 pixels square. */
export function markOf({ mark, colour }: Entry): SVGElement {
  const fill = colour === undefined ? ink("muted") : colourOf(colour);
  const dot = (attributes: Record<string, string | number>): SVGElement => svg("circle", { cx: 7, cy: 7, r: 5, fill, ...attributes });
  const shapes = {
    dot: () => [dot({})],
    faded: () => [dot({ opacity: 0.25 })],
    ring: () => [dot({ r: 4, fill: "none", stroke: fill, "stroke-width": 2 })],
    pie: () => [dot({ r: 6, fill: colourOf(1) }), svg("path", { d: "M7 7V1A6 6 0 0 0 2.8 11.2Z", fill: colourOf(2) })],
    band: () => [svg("rect", { y: 4, width: 14, height: 6, fill: ink("none"), opacity: 0.5 })],
    arrow: () => [svg("path", { d: "M0 6.4H7V3.5L14 7 7 10.5V7.6H0Z", fill })],
  };
  return svg("svg", { width: 14, height: 14, "aria-hidden": "true" }, ...(mark ? shapes[mark]() : []));
}

export function legendOf(shown: Shown): Child[] {
  const item = (entry: Entry): HTMLElement => h("span", { class: entry.mark && "entry", title: entry.text }, entry.mark && markOf(entry), h("span", {}, entry.text));
  const [choices, colours] = [colouringsOf(shown), coloursOf(shown, false)];
  const hasGroups = shown.community && (shown.network?.groups.length ?? 0) > 1;
  const titles = { groups: hasGroups ? "Groups within" : "Result", memberships: "All communities" };
  const choose = (choice: Colouring): HTMLElement =>
    link({ colour: choice }, { "aria-current": choice === colouringOf(shown) && "true", "data-key": choice }, titles[choice]);
  const chooser = choices.length > 1 && h("span", { class: "tabs", role: "group", "aria-label": "Colour by" }, ...choices.map(choose));
  return [colours.length > 0 && h("p", { id: "colours" }, ...colours.map(item)), h("p", { class: "muted" }, ...signsOf(shown).map(item), chooser)];
}
