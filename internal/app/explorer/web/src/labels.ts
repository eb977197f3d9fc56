// Labels are placed one by one, the most important first, wherever they cover no other.

import type { Glyph, Scene, View } from "./scene";
import { numberOf, phrase, shorten, wrap } from "./text";
import type { Circle } from "./types";

export const fontFamily = "system-ui, -apple-system, 'Segoe UI', Roboto, 'Liberation Sans', sans-serif";

interface Box {
  x: number;
  y: number;
  width: number;
  height: number;
}

export interface Label extends Box {
  lines: string[];
  size: number;
  weight: number;
  glyph?: Glyph;
  group?: Scene["groups"][number];
}

const [plain, bold] = [450, 700];
/** Letters in a line of a caption, however small its disc. */
const leastRoom = 15;

const ruler = document.createElement("canvas").getContext("2d");

export function textWidth(text: string, size: number, weight: number): number {
  if (ruler) ruler.font = `${weight} ${size}px ${fontFamily}`;
  return ruler?.measureText(text).width ?? text.length * size * 0.6;
}

export const leading = 1.15;

function measure(lines: string[], size: number, weight: number, padding: number): Label {
  const width = Math.max(...lines.map((line) => textWidth(line, size, weight))) + 2 * padding;
  return { lines, size, weight, x: 0, y: 0, width, height: size * (1 + leading * (lines.length - 1)) + 3 + padding };
}

const overlap = (a: Box, b: Box): boolean =>
  a.x < b.x + b.width && b.x < a.x + a.width && a.y < b.y + b.height && b.y < a.y + a.height;

export const contains = (box: Box, x: number, y: number): boolean => overlap(box, { x, y, width: 0, height: 0 });

const square = ({ x, y, r }: Circle): Box => ({ x: x - r, y: y - r, width: 2 * r, height: 2 * r });

/** Roughly the area that a box and a circle share. */
function shared(box: Box, { x, y, r }: Circle): number {
  const half = 0.89 * r; // of the square with the circle's area
  const width = Math.min(box.x + box.width, x + half) - Math.max(box.x, x - half);
  const height = Math.min(box.y + box.height, y + half) - Math.max(box.y, y - half);
  return Math.max(0, width) * Math.max(0, height);
}

/** How far a box reaches into a circle. */
function intrusion(box: Box, { x, y, r }: Circle): number {
  const gap = (centre: number, start: number, length: number): number => Math.max(start - centre, 0, centre - start - length);
  return Math.max(0, r - Math.hypot(gap(x, box.x, box.width), gap(y, box.y, box.height)));
}

type Spot = [x: number, y: number];
type Caption = Scene["groups"][number];

class Sheet {
  readonly labels: Label[] = [];
  /** The labels, and the nodes that they name. */
  private readonly taken: Box[] = [];

  constructor(
    private readonly view: View,
    /** What labels should not hide, in pixels. */
    private readonly nodes: Circle[] = [],
    private readonly discs: Circle[] = [],
  ) {}

  /** Centres a label on the spot that costs least and covers no other label, if one costs under the limit. */
  private place(label: Label, spots: Spot[], limit: number, cost: (box: Box, place: number) => number): boolean {
    let best: Label | undefined;
    spots.forEach(([x, y], place) => {
      const box = { ...label, x: x - label.width / 2, y: y - label.height / 2 };
      const inside = box.x >= 0 && box.y >= 0 && box.x + box.width <= this.view.width && box.y + box.height <= this.view.height;
      const price = inside && !this.taken.some((other) => overlap(box, other)) ? cost(box, place) : Infinity;
      if (price < limit) [best, limit] = [box, price];
    });
    if (!best) return false;
    this.labels.push(best);
    this.taken.push(best);
    return true;
  }

  /** The area of nodes under a box, in which specks count for little. */
  private hidden(box: Box): number {
    return this.nodes.reduce((sum, node) => sum + shared(box, node) * Math.min(2, (node.r / 6) ** 3), 0);
  }

  /** How far a box reaches into discs other than the one that holds a point. */
  private trespass(box: Box, home: Circle): number {
    const foreign = (disc: Circle): boolean => Math.hypot(disc.x - home.x, disc.y - home.y) > disc.r;
    return this.discs.reduce((sum, disc) => sum + (foreign(disc) ? intrusion(box, disc) : 0), 0);
  }

  nameNode(glyph: Glyph, weight: number, limit: number): boolean {
    const at = this.view.placeNode(glyph);
    if (this.labels.some((label) => contains(label, at.x, at.y))) return false; // it is out of sight
    const label = { ...measure([glyph.label], at.r > 12 ? 13 : 11.5, weight, 2), glyph };
    const reach = at.r + (weight === bold ? 4 : 1); // a bold name's node is ringed
    const [dx, dy] = [reach + label.width / 2, reach + label.height / 2];
    const [cx, cy] = [dx - 0.3 * at.r - 2, dy - 0.3 * at.r - 2];
    const steps: Spot[] = [[dx, 0], [-dx, 0], [0, dy], [0, -dy], [cx, -cy], [cx, cy], [-cx, -cy], [-cx, cy]];
    const spots = steps.map(([x, y]): Spot => [at.x + x, at.y + y]);
    const placed = this.place(label, spots, limit, (box, place) => this.hidden(box) + 30 * this.trespass(box, at) + 2 * place);
    if (placed) this.taken.push(square(at));
    return placed;
  }

  /** Captions a disc on its rim or, failing that, across its middle, with as many words as fit. */
  nameDisc(group: Caption): void {
    const disc = this.view.place(group);
    const { x, y, r } = disc;
    const size = r > 80 ? 13 : r > 40 ? 12 : 10.5;
    const room = Math.max(leastRoom, (2 * r) / (size * 0.6) - 1);
    const spots = [-r, r, -r * 0.6, 0].map((step): Spot => [x, y + step]);
    for (const label of captions(group, size, room)) {
      if (this.place(label, spots, 12, (box, place) => this.trespass(box, disc) + 2.5 * place)) return;
    }
  }

  /** Captions a group without a disc in the clearest space near its middle. */
  nameCloud(group: Caption): void {
    const { x, y } = this.view.place(group);
    const spots = Array.from({ length: 240 }, (_, i): Spot => [x + 14 * Math.sqrt(i) * Math.cos(2.4 * i), y + 11 * Math.sqrt(i) * Math.sin(2.4 * i)]);
    for (const label of captions(group, 12, 24)) {
      if (this.place(label, spots, Infinity, (box, place) => this.hidden(box) + 2 * place)) return;
    }
  }
}

/** A group's captions, longest first: as many of its name's phrases as two lines hold, then the start of the first, then its number. */
function captions(group: Caption, size: number, room: number): Label[] {
  // Beside the community's number, the numeric ids of leaders would only confuse.
  const number = numberOf(group.id);
  const phrases = number && !/\p{L}/u.test(group.label) ? [""] : shorten(group.label, 120).split(", ");
  const numbered = (text: string): string => phrase([number, text], "\u2002");
  const starts = phrases.map((_, i) => wrap(numbered(phrases.slice(0, phrases.length - i).join(", ")), room));
  const whole = starts.filter((lines) => lines.length <= 2 && lines.every((line) => line.length <= room + 4));
  const [first = "", ...rest] = starts.at(-1) ?? [];
  const cut = [[first, rest.join(" ")].filter(Boolean).map((line) => shorten(line, Math.floor(room))), [numbered(shorten(phrases[0] ?? "", 8))], [number]];
  return [...whole, ...cut].filter((lines) => lines[0]).map((lines) => ({ ...measure(lines, size, 600, size > 11 ? 6 : 4), group }));
}

/** Labels a scene. With a node selected, only it and its neighbours are named. */
export function placeLabels(scene: Scene, view: View, selected?: Glyph): Label[] {
  const mostTried = 200;
  const stage = { x: 0, y: 0, width: view.width, height: view.height };
  const glyphs = (selected ? [selected, ...selected.neighbours.toSorted((a, b) => b.r - a.r)] : scene.glyphs.filter((glyph) => !glyph.faint)).filter((glyph) =>
    overlap(square(view.placeNode(glyph)), stage),
  );
  const discs = scene.groups.filter((group) => group.r > 0);
  const nodes = glyphs.slice(0, 500).map((glyph) => view.placeNode(glyph));
  const sheet = new Sheet(view, nodes, discs.map((disc) => view.place(disc)));

  if (selected) sheet.nameNode(selected, bold, Infinity);
  for (const disc of discs) sheet.nameDisc(disc);
  for (const group of scene.groups) if (group.r === 0 && !selected) sheet.nameCloud(group);

  // A disc takes as many names as it has room for, so that large ones do not use them all up.
  const room = new Map(discs.map((disc, i) => [i, selected ? Infinity : Math.floor((view.place(disc).r / 42) ** 1.7)]));
  let [left, tried] = [(view.width * view.height) / 12000, 0];
  for (const glyph of glyphs) {
    const roomInDisc = room.get(glyph.group) ?? Infinity;
    if (glyph === selected || roomInDisc < 1) continue;
    if (left <= 0 || ++tried > mostTried) break;
    // The leaders are named even where that hides a little.
    if (sheet.nameNode(glyph, plain, 35 + 900 / (1 + tried / 2))) {
      const cost = Math.max(1, glyph.label.length / 14);
      room.set(glyph.group, roomInDisc - cost);
      left -= Math.sqrt(cost);
    }
  }
  return sheet.labels;
}

/** The label of a node under the pointer, which may cover others. */
export function hoverLabel(glyph: Glyph, view: View): Label[] {
  const sheet = new Sheet(view);
  sheet.nameNode(glyph, bold, Infinity);
  return sheet.labels;
}
