// Each community's activity by year, as small charts.

import { svg } from "./dom";
import { fontFamily, textWidth } from "./labels";
import { linked } from "./links";
import { levelOf, pageOf } from "./outline";
import { titleOf, type Shown } from "./shown";
import { count, phrase, plural, shorten, wrap } from "./text";
import { colourOf, ink } from "./theme";
import type { Community } from "./types";
import { activityOf, during, inRange } from "./years";

const axisHeight = 16;

/** Bars on the community's own scale, those outside the chosen years faint. */
function bars(community: Community, width: number, height: number, paint: string, { outline, state }: Shown): SVGElement {
  const { periods = [], unit = "" } = outline.listing;
  const { counts = [] } = community;
  const [first = 0, last = 0] = [periods[0], periods.at(-1)];
  const [peak, step, floor] = [Math.max(...counts, 0), width / (last - first + 1), height - axisHeight];
  const bar = (year: number, i: number): SVGElement | false => {
    const n = counts[i] ?? 0;
    const tall = Math.max(1, (floor * n) / peak);
    const shape = { x: ((year - first) * step).toFixed(1), y: (floor - tall).toFixed(1), width: Math.max(0.5, 0.84 * step).toFixed(1), height: tall.toFixed(1) };
    return n > 0 && svg("rect", { ...shape, "fill-opacity": !inRange(year, state) && 0.2 }, svg("title", {}, `${year}: ${plural(n, unit)}`));
  };
  const mark = (text: string, x: number, anchor: string): SVGElement => svg("text", { x, y: height - 3, "text-anchor": anchor }, text);
  return svg(
    "g",
    {},
    svg("g", { class: "bars", fill: paint }, ...periods.map(bar)),
    svg("line", { x2: width, y1: floor, y2: floor, stroke: ink("none") }),
    svg("g", { fill: ink("muted"), "font-size": 11 }, mark(String(first), 0, "start"), mark(`peak ${count(peak)}`, width / 2, "middle"), mark(String(last), width, "end")),
  );
}

export function sparkline(community: Community, shown: Shown): SVGElement {
  const frame = { class: "sparkline", viewBox: "0 0 270 64", role: "img", "aria-label": "Activity by year" };
  return svg("svg", frame, bars(community, 270, 64, "var(--colour)", shown));
}

/** The open community with its parts, or else the page of the level. */
export function trending({ outline, state, community }: Shown): Community[] {
  if (community) return [community, ...outline.partsOf(community.id)];
  return pageOf(outline.level(levelOf(state)), Number(state.offset ?? 0));
}

export function trendsOf(shown: Shown, width: number): SVGSVGElement {
  const { outline, state, names } = shown;
  const [leastWidth, rowHeight, gap] = [230, 162, 28];
  const communities = trending(shown);
  const columns = Math.max(1, Math.min(Math.floor(width / leastWidth), Math.max(2, communities.length)));
  const room = width / columns - gap;
  const chart = (community: Community, i: number): SVGElement => {
    const title = titleOf(community, names);
    const letters = Math.floor((title.length * (room - 10)) / textWidth(title, 13, 600));
    const [first = "", ...rest] = wrap(title, letters);
    const lines = [first, rest.join(" ")].filter(Boolean);
    const spans = lines.map((line, row) => svg("tspan", { x: 0, y: 28 - 15 * (lines.length - 1 - row) }, `${shorten(line, letters)} `));
    const total = phrase([plural(activityOf(community, outline.listing, state), outline.listing.unit ?? ""), during(state)], " ");
    const trend = community.trend && svg("tspan", { fill: ink(community.trend), "font-weight": 600 }, ` ${community.trend === "rising" ? "▲" : "▼"} ${community.trend}`);
    const content = svg(
      "g",
      { transform: `translate(${(i % columns) * (room + gap) + gap / 2} ${Math.floor(i / columns) * rowHeight + 8})` },
      svg("rect", { width: room, height: rowHeight - 20, fill: ink("paper") }),
      svg("text", { "font-size": 13, "font-weight": 600, fill: ink("text") }, svg("title", {}, title), ...spans),
      svg("text", { y: 44, "font-size": 12, fill: ink("muted") }, total, trend),
      svg("g", { transform: "translate(0 52)" }, bars(community, room, rowHeight - 68, colourOf(outline.colour(community.id)), shown)),
    );
    return linked(svg("a", { "data-key": community.id }, content), { community: community.id });
  };
  const height = Math.ceil(communities.length / columns) * rowHeight;
  return svg("svg", { width, height, viewBox: `0 0 ${width} ${height}`, "font-family": fontFamily }, ...communities.map(chart));
}
