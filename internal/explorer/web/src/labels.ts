// Labels are placed one by one, the most important first, wherever they cover no other.

import type { Glyph, Scene, View } from "./scene";
import { shorten } from "./text";
import type { Circle } from "./types";

export const fontFamily = "system-ui, -apple-system, 'Segoe UI', Roboto, 'Liberation Sans', sans-serif";

interface Box {
  x: number;
  y: number;
  width: number;
  height: number;
}

export interface Label extends Box {
  text: string;
  size: number;
  weight: number;
  glyph?: Glyph;
  group?: Scene["groups"][number];
}

const ruler = document.createElement("canvas").getContext("2d");

function measure(text: string, size: number, weight: number, padding: number): Label {
  if (ruler) ruler.font = `${weight} ${size}px ${fontFamily}`;
  const width = (ruler?.measureText(text).width ?? text.length * size * 0.6) + 2 * padding;
  return { text, size, weight, x: 0, y: 0, width, height: size + 3 + padding };
}

const overlap = (a: Box, b: Box): boolean =>
  a.x < b.x + b.width && b.x < a.x + a.width && a.y < b.y + b.height && b.y < a.y + a.height;

export const contains = (box: Box, x: number, y: number): boolean => overlap(box, { x, y, width: 0, height: 0 });

const square = ({ x, y, r }: Circle): Box => ({ x: x - r, y: y - r, width: 2 * r, height: 2 * r });

class Sheet {
  readonly labels: Label[] = [];
  readonly taken: Box[] = [];

  constructor(private readonly view: View) {}

  /** Puts a label with its centre at the first free spot, if there is one. */
  place(label: Label, centres: [number, number][]): boolean {
    for (const [x, y] of centres) {
      const box = { ...label, x: x - label.width / 2, y: y - label.height / 2 };
      const inside = box.x >= 0 && box.y >= 0 && box.x + box.width <= this.view.width && box.y + box.height <= this.view.height;
      if (inside && !this.taken.some((other) => overlap(box, other))) {
        this.labels.push(box);
        this.taken.push(box);
        return true;
      }
    }
    return false;
  }

  nameNode(glyph: Glyph, weight: number): boolean {
    const at = this.view.placeNode(glyph);
    const label = { ...measure(glyph.label, at.r > 11 ? 13 : 11.5, weight, 2), glyph };
    const [dx, dy] = [at.r + 1 + label.width / 2, at.r + 1 + label.height / 2];
    const placed = this.place(label, [[at.x + dx, at.y], [at.x - dx, at.y], [at.x, at.y + dy], [at.x, at.y - dy]]);
    if (placed) this.taken.push(square(at));
    return placed;
  }

  nameGroup(group: Scene["groups"][number]): void {
    const { x, y, r } = this.view.place(group);
    const size = r > 90 ? 14 : r > 40 || r === 0 ? 12 : 11;
    const room = r === 0 ? 26 : Math.max(12, Math.round((2.6 * r) / (size * 0.55)));
    const steps = r === 0 ? [0, -22, 22, -44, 44] : [-r, r, -r / 2, r / 2];
    const words = group.label.split(", ");
    const texts = words.map((_, i) => words.slice(0, words.length - i).join(", "));
    for (const text of [...texts.filter((text) => text.length <= room), shorten(words[0] ?? "", room), ""]) {
      const label = { ...measure([group.rank, text].filter(Boolean).join("\u2002"), size, 600, 5), group };
      if (label.text !== "" && this.place(label, steps.map((step) => [x, y + step]))) return;
    }
  }
}

/** Labels a scene. With a node selected, only it and its neighbours are named. */
export function placeLabels(scene: Scene, view: View, selected?: Glyph): Label[] {
  const sheet = new Sheet(view);
  const stage = { x: 0, y: 0, width: view.width, height: view.height };
  const visible = (glyph: Glyph): boolean => overlap(square(view.placeNode(glyph)), stage);
  if (selected) sheet.nameNode(selected, 700);
  const glyphs = (selected ? selected.neighbours.toSorted((a, b) => b.r - a.r) : scene.glyphs).filter(visible);
  for (const group of scene.groups) if (group.r > 0) sheet.nameGroup(group);
  sheet.taken.push(...glyphs.slice(0, 40).map((glyph) => square(view.placeNode(glyph))));
  for (const group of scene.groups) if (group.r === 0 && !selected) sheet.nameGroup(group);
  // A disc takes as many names as its area has room for, so that small ones keep theirs.
  const room = scene.groups.map((group) => (group.r > 0 ? Math.floor((view.place(group).r / 42) ** 1.7) : Infinity));
  let left = (view.width * view.height) / 14000;
  for (const glyph of glyphs) {
    const roomInGroup = selected ? Infinity : (room[glyph.group] ?? Infinity);
    if (roomInGroup < 1 || !sheet.nameNode(glyph, 450)) continue;
    room[glyph.group] = roomInGroup - 1;
    if (--left <= 0) break;
  }
  return sheet.labels;
}

/** The label of a node under the pointer, which may cover others. */
export function hoverLabel(glyph: Glyph, view: View): Label[] {
  const sheet = new Sheet(view);
  sheet.nameNode(glyph, 700);
  return sheet.labels;
}
