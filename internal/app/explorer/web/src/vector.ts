// Draws the parts of a scene as SVG: around the WebGL canvas, in its place, and for download.

import { svg } from "./dom";
import { fontFamily, leading, type Label } from "./labels";
import type { Glyph, Scene, Stroke, View } from "./scene";
import { ink } from "./theme";
import type { Circle } from "./types";

/** The share of a ring's radius that is hollow. */
export const hollow = 0.55;

const round = (n: number): number => Math.round(n * 10) / 10;

const circle = ({ x, y, r }: Circle, attributes: Record<string, string | number>): SVGElement =>
  svg("circle", { cx: round(x), cy: round(y), r: round(r), ...attributes });

function line({ from, to }: Stroke, view: View, attributes: Record<string, string | number>): SVGElement {
  const [a, b] = [view.place(from), view.place(to)];
  return svg("line", { x1: round(a.x), y1: round(a.y), x2: round(b.x), y2: round(b.y), ...attributes });
}

/** The communities' discs and the bands between them. */
export function drawGround(scene: Scene, view: View): SVGElement {
  const paper = ink("paper");
  const bands = scene.bands.map((band) => {
    const widest = Math.min(18, view.place(band.from).r / 2, view.place(band.to).r / 2);
    return line(band, view, { "stroke-width": round(1 + widest * band.strength) });
  });
  const discs = scene.groups.filter((group) => group.r > 0).flatMap((group) => [
    circle(view.place(group), { fill: paper }),
    circle(view.place(group), { fill: group.paint, "fill-opacity": 0.09, stroke: group.paint, "stroke-opacity": 0.8 }),
  ]);
  return svg("g", {}, svg("g", { stroke: ink("none"), opacity: 0.35 }, ...bands), ...discs);
}

export function drawLinks(links: Stroke[], view: View, opacity: number): SVGElement {
  const lines = links.map((link) => line(link, view, link.colour ? { stroke: link.colour } : {}));
  return svg("g", { stroke: ink("none"), "stroke-opacity": opacity }, ...lines);
}

/** Arrowheads at the targets' rims, on links long enough to show one. Each colour's are one path, which is quick to redraw. */
export function drawArrows(links: Scene["links"], view: View, opacity: number): SVGElement {
  const paths = new Map<string | undefined, string[]>();
  for (const link of links) {
    for (const [source, target] of [[link.from, link.to], [link.to, link.from]] as const) {
      if (!source.targets.includes(target)) continue;
      const [a, b] = [view.placeNode(source), view.placeNode(target)];
      const mutual = target.targets.includes(source); // such heads say less, and would crowd a hub
      const [distance, length] = [Math.hypot(b.x - a.x, b.y - a.y), Math.min(9, 4.5 + b.r / 3) * (mutual ? 0.65 : 1)];
      if (distance < a.r + b.r + (mutual ? 36 : 1.5 * length)) continue;
      const [dx, dy] = [(b.x - a.x) / distance, (b.y - a.y) / distance];
      const corner = (back: number, side: number): string => `${round(b.x - (b.r + back) * dx - side * dy)} ${round(b.y - (b.r + back) * dy + side * dx)}`;
      const heads = paths.get(link.colour) ?? [];
      heads.push(`M${corner(0, 0)}L${corner(length, length / 3)}L${corner(length, -length / 3)}Z`);
      paths.set(link.colour, heads);
    }
  }
  const shapes = [...paths].map(([fill, heads]) => svg("path", { d: heads.join(""), fill }));
  return svg("g", { class: "arrows", fill: ink("none"), "fill-opacity": opacity }, ...shapes);
}

function pie({ x, y, r }: Circle, slices: Glyph["slices"]): SVGElement[] {
  const rim = (turn: number): string =>
    `${round(x + r * Math.sin(2 * Math.PI * turn))} ${round(y - r * Math.cos(2 * Math.PI * turn))}`;
  return slices.slice(1).map(({ colour, end }, i) => {
    const start = slices[i]?.end ?? 0;
    const arc = `A${round(r)} ${round(r)} 0 ${end - start > 0.5 ? 1 : 0} 1 ${rim(end)}`;
    return svg("path", { d: `M${round(x)} ${round(y)}L${rim(start)}${arc}Z`, fill: colour });
  });
}

export function drawNodes(glyphs: Glyph[], view: View): SVGElement {
  const paper = ink("paper");
  const shapes = glyphs.flatMap((glyph) => {
    const at = view.placeNode(glyph);
    const hole = glyph.ring ? [circle({ ...at, r: at.r * hollow }, { fill: paper })] : [];
    return [circle(at, { fill: glyph.colour }), ...pie(at, glyph.slices), ...hole];
  });
  return svg("g", {}, ...shapes);
}

/** A node, ringed, with its links and neighbours. */
export function drawFocus(glyph: Glyph, view: View): SVGElement {
  const at = view.placeNode(glyph);
  const colour = ink("muted");
  const links = glyph.neighbours.map((to) => ({ from: glyph, to, colour }));
  return svg(
    "g",
    {},
    drawLinks(links, view, links.length > 60 ? 0.3 : 0.65),
    drawArrows(links, view, 0.9),
    drawNodes([...glyph.neighbours, glyph], view),
    circle({ ...at, r: at.r + 2.5 }, { fill: "none", stroke: ink("text"), "stroke-width": 2 }),
  );
}

/** A disc, ringed, with a line from rim to rim along each of its bands. */
export function drawTies(disc: Circle, bands: Stroke[], view: View): SVGElement {
  const rim = (own: Circle, other: Circle): Circle => {
    const share = own.r / Math.hypot(other.x - own.x, other.y - own.y);
    return { x: own.x + share * (other.x - own.x), y: own.y + share * (other.y - own.y), r: 0 };
  };
  const lines = bands
    .filter(({ from, to }) => from === disc || to === disc)
    .map(({ from, to }) => line({ from: rim(from, to), to: rim(to, from) }, view, { "stroke-opacity": 0.55 }));
  return svg("g", { fill: "none", stroke: ink("text"), "stroke-width": 2 }, circle(view.place(disc), {}), ...lines);
}

export function drawLabels(labels: Label[]): SVGElement {
  const paper = ink("paper");
  const shapes = labels.flatMap(({ x, y, width, height, lines, size, weight, group }) => {
    const baseline = (i: number): number => round(y + height / 2 + size * (0.35 + leading * (i - (lines.length - 1) / 2)));
    const spans = lines.map((text, i) => svg("tspan", { x: round(x + width / 2), y: baseline(i) }, i < lines.length - 1 ? `${text} ` : text));
    const words = svg("text", { "font-size": size, "font-weight": weight, stroke: !group && paper }, ...spans);
    if (!group) return [words];
    const frame = { x: round(x), y: round(y + 1), width: round(width), height: height - 2, rx: 6 };
    return [svg("rect", { ...frame, fill: paper, stroke: group.paint, "stroke-width": 1.25 }), words];
  });
  const style = { "font-family": fontFamily, "text-anchor": "middle", "paint-order": "stroke", "stroke-linejoin": "round" };
  return svg("g", { class: "labels", fill: ink("text"), "stroke-width": 3.5, ...style }, ...shapes);
}

/** The view that fits a whole scene into a frame. */
export function fit({ bounds }: Scene, width: number, height: number, padding: number): View {
  const [[left, right], [bottom, top]] = [bounds.x, bounds.y];
  const scale = Math.min((width - 2 * padding) / (right - left), (height - 2 * padding) / (top - bottom));
  const place = ({ x, y, r }: Circle): Circle => ({
    x: width / 2 + (x - (left + right) / 2) * scale,
    y: height / 2 - (y - (bottom + top) / 2) * scale,
    r: r * scale,
  });
  return { width, height, place, placeNode: place };
}
