// A scene is a network with its colours chosen: what WebGL and SVG both draw.

import type { Names } from "./names";
import { briefly, nameOf } from "./text";
import { colourOf, faded, ink, type Recolour } from "./theme";
import type { Circle, Dot, Group, Network, Share } from "./types";

export const maxSlices = 4;

export interface Glyph extends Circle {
  id: string;
  label: string;
  group: number;
  /** Each slice ends at a share of the full turn. */
  slices: { colour: string; end: number }[];
  colour: string;
  /** In a search with direct matches, the other nodes are rings. */
  ring: boolean;
  /** It has nothing in the chosen years. */
  faint: boolean;
  neighbours: Glyph[];
  /** Those of its neighbours that it points to, where links are directed. */
  targets: Glyph[];
}

export interface Stroke {
  from: Circle;
  to: Circle;
  /** Absent between nodes that share no colour. */
  colour?: string;
}

export interface Scene {
  /** Largest first. */
  glyphs: Glyph[];
  links: (Stroke & { from: Glyph; to: Glyph })[];
  linkOpacity: number;
  bands: (Stroke & { strength: number })[];
  groups: (Group & { paint: string })[];
  bounds: { x: [number, number]; y: [number, number] };
}

/** Turns the layout's coordinates into pixels. */
export interface View {
  width: number;
  height: number;
  place(circle: Circle): Circle;
  placeNode(circle: Circle): Circle;
}

export type Colouring = "groups" | "memberships";

function slicesOf(shares: Share[]): Glyph["slices"] {
  const sum = (some: Share[]): number => some.reduce((total, share) => total + share.strength, 0);
  const rest = { rank: 0, strength: sum(shares.slice(maxSlices - 1)) };
  const shown = shares.length > maxSlices ? [...shares.slice(0, maxSlices - 1), rest] : shares;
  const total = sum(shown);
  let end = 0;
  return shown.map(({ rank, strength }) => ({ colour: colourOf(rank), end: (end += total > 0 ? strength / total : 1 / shown.length) }));
}

function extent(circles: Circle[], axis: "x" | "y"): [number, number] {
  // The floor keeps a handful of nodes from being blown up to fill the stage.
  const least = 12 * Math.min(...circles.map((circle) => circle.r));
  const low = Math.min(...circles.map((circle) => circle[axis] - circle.r));
  const high = Math.max(...circles.map((circle) => circle[axis] + circle.r));
  const margin = Math.max(0, least - (high - low) / 2);
  return [low - margin, high + margin];
}

export interface Look {
  colouring: Colouring;
  recolour: Recolour;
  names: Names;
  isActive: (dot: Dot) => boolean;
}

export function sceneOf(network: Network, { colouring, recolour, names, isActive }: Look): Scene {
  const paper = ink("paper");
  const anyMatch = network.nodes.some((node) => node.match);
  const sharesOf = (node: Dot): Share[] =>
    colouring === "memberships" && node.memberships.length > 0
      ? node.memberships.map(({ rank, strength }) => ({ rank: recolour(rank), strength }))
      : [{ rank: colouring === "groups" ? (network.groups[node.group]?.colour ?? 0) : 0, strength: 1 }];
  const glyphs = network.nodes.map((node): Glyph => {
    const faint = !isActive(node);
    const slices = slicesOf(sharesOf(node)).map(({ colour, end }) => ({ colour: faint ? faded(colour, paper) : colour, end }));
    const { id, x, y, r, group } = node;
    const label = briefly(nameOf(node), 28);
    return { id, x, y, r, group, label, slices, colour: slices[0]?.colour ?? "", ring: anyMatch && !node.match, faint, neighbours: [], targets: [] };
  });

  const links: Scene["links"] = [];
  const inDiscs = network.groups.some((group) => group.r > 0);
  for (const [a, b] of network.links) {
    const [from, to] = [glyphs[a], glyphs[b]];
    if (!from || !to) continue;
    if (network.directed) from.targets.push(to);
    if (to.targets.includes(from)) continue; // it is there already, the other way
    from.neighbours.push(to);
    to.neighbours.push(from);
    if (inDiscs && from.group !== to.group) continue; // the bands sum these up
    if (from.faint || to.faint) continue;
    const shared = from.slices.find(({ colour }) => to.slices.some((slice) => slice.colour === colour));
    links.push({ from, to, colour: shared?.colour });
  }

  const groups = network.groups.map((group) => ({ ...group, label: names.of(group), paint: colourOf(group.colour) }));
  const heaviest = Math.max(...network.bands.map((band) => band[2]));
  const bands = network.bands.flatMap(([a, b, weight]) => {
    const [from, to] = [groups[a], groups[b]];
    return from && to ? [{ from, to, strength: Math.sqrt(weight / heaviest) }] : [];
  });
  const circles = [...glyphs, ...groups.filter((group) => group.r > 0)];
  const worthCaption = (group: Group): boolean => group.r > 0 || (groups.length > 1 && (group.id !== undefined || colouring === "groups"));
  return {
    glyphs: glyphs.sort((a, b) => b.r - a.r),
    links,
    linkOpacity: Math.max(0.1, Math.min(0.5, 12 / Math.sqrt(links.length + 1), (1.5 * glyphs.length) / (links.length + 1))),
    bands,
    groups: groups.filter(worthCaption),
    bounds: { x: extent(circles, "x"), y: extent(circles, "y") },
  };
}
