// The key under the network.

import { h, type Child } from "./dom";
import type { Colouring } from "./scene";
import { hrefWith, isSearch, type State } from "./state";
import { count } from "./text";
import { setApart, swatch, type Recolour } from "./theme";
import type { Network } from "./types";

const mostEntries = 8;

const hasPies = (network: Network): boolean => network.nodes.some((node) => node.memberships.length > 1);

/** The colourings that tell something about a network, the default first. */
function colouringsOf(network: Network, state: State): Colouring[] {
  if (network.legend.length === 0) return ["groups"];
  if (state.community === undefined) return isSearch(state) ? ["groups", "memberships"] : ["memberships"];
  if (hasPies(network)) return network.groups.length > 1 ? ["memberships", "groups"] : ["memberships"];
  return ["groups", "memberships"];
}

export function colouringOf(network: Network, state: State): Colouring {
  const choices = colouringsOf(network, state);
  return choices.find((choice) => choice === state.colour) ?? choices[0] ?? "groups";
}

/** The map's colours must match its cards. Elsewhere it matters more that those in the picture differ. */
export function recolourOf(network: Network, state: State): Recolour {
  if (isSearch(state)) return setApart(network.legend.map(({ rank }) => rank));
  const open = Number(state.community);
  if (open) return setApart([...new Set([open, ...network.legend.map(({ rank }) => rank)])]);
  return (rank) => (network.groups.some((group) => group.rank === rank) ? rank : 0);
}

export function legendOf(network: Network, state: State): Child[] {
  const colouring = colouringOf(network, state);
  const recolour = recolourOf(network, state);
  const overview = state.community === undefined;
  const shown = colouring === "memberships" && (!overview || isSearch(state)); // groups have captions
  const entry = (mark: HTMLElement, text: string): HTMLElement => h("span", { class: "entry" }, mark, h("span", {}, text));
  const sign = (kind: string, text: string): HTMLElement => entry(h("span", { class: `swatch ${kind}` }), text);

  const choices = colouringsOf(network, state);
  const names = { groups: overview || network.groups.length < 2 ? "Result" : "Groups within", memberships: "All communities" };
  const chooser = choices.map((choice) =>
    h("a", { href: hrefWith({ colour: choice }), "aria-current": choice === colouring && "true", "data-colour": choice }, names[choice]),
  );
  const someMatch = network.nodes.some((node) => node.match) && network.nodes.some((node) => !node.match);
  return [
    shown && h("p", {}, ...network.legend.slice(0, mostEntries).map(({ rank, label }) => entry(swatch(recolour(rank)), label))),
    h(
      "p",
      { class: "muted" },
      someMatch && sign("", "Direct match"),
      someMatch && sign("ring", "Related"),
      colouring === "memberships" && hasPies(network) && sign("pie", "In several communities"),
      network.bands.length > 0 && sign("band", "Links between communities"),
      colouring === "groups" && network.nodes.some((node) => node.group < 0) && entry(swatch(0), "In a smaller group"),
      h("span", {}, "Size shows influence"),
      network.nodes.length < network.members && h("span", {}, `Leading ${count(network.nodes.length)} of ${count(network.members)} drawn`),
      network.bands.length === 0 && network.links_left_out > 0 && h("span", {}, `${count(network.links_left_out)} links left out`),
      choices.length > 1 && h("span", { class: "tabs", role: "group", "aria-label": "Colour by" }, ...chooser),
    ),
  ];
}
