// Files of what is on the screen.

import { summaryOf } from "./cards";
import { membersFile, tableFile } from "./csv";
import { h, svg } from "./dom";
import { fontFamily, textWidth } from "./labels";
import { coloursOf, markOf, signsOf, type Entry } from "./legend";
import { levelOf } from "./outline";
import { columnsOf, rowsOf } from "./rows";
import { titleOf, type Shown } from "./shown";
import { communityPath, headingOf, listOf } from "./state";
import { phrase, plural, shorten } from "./text";
import { ink } from "./theme";
import { trending } from "./trends";
import type { Community } from "./types";
import { during, inRange } from "./years";

function save(content: string, type: string, name: string): void {
  const address = URL.createObjectURL(new Blob([content], { type }));
  h("a", { href: address, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(address), 60_000);
}

function fileName({ state }: Shown, extension: string): string {
  const heading = shorten(headingOf(state), 50);
  const words = phrase([heading, state.community ?? (state.level && `level ${state.level}`), state.view], " ");
  return `kith-${words.toLowerCase().replace(/[^\p{L}\p{N}]+/gu, "-")}.${extension}`;
}

export const renamed = ({ outline, names }: Shown): Community[] => (outline.listing.map ? outline.all.filter((community) => names.isRenamed(community)) : []);

/** The file that --names takes. */
export function saveNames(shown: Shown): void {
  save(tableFile([["id", "name"], ...renamed(shown).map((community) => [community.id, shown.names.of(community)])]), "text/csv", "names.csv");
}

/** Where the tables of the members on show are. A report has one for each community, and none for a whole level. */
function memberTables({ state, outline, community, source }: Shown): [string, Record<string, string | undefined>][] {
  const { path, params } = listOf(state);
  if (!community && !source.searches) return [[`${path}/members.csv`, { ...params, level: state.level }]];
  return (community ? [community] : outline.level(levelOf(state))).map(({ id }) => [`${communityPath(state, id)}/members.csv`, params]);
}

export const hasTable = (shown: Shown): boolean => Boolean(shown.state.view) || memberTables(shown).every((table) => shown.source.has(...table));

async function tableOf(shown: Shown): Promise<string> {
  const { state, outline, names, source } = shown;
  if (state.view === "table") {
    const columns = columnsOf(outline, state, names);
    return tableFile([columns.map(({ key }) => key), ...rowsOf(outline, columns, state).map((row) => columns.map(({ value }) => value(row)))]);
  }
  if (state.view === "trends") {
    const { periods = [] } = outline.listing;
    const chosen = <T>(all: T[]): T[] => all.filter((_, i) => inRange(periods[i] ?? NaN, state));
    return tableFile([["id", "name", "trend", ...chosen(periods)], ...trending(shown).map((c) => [c.id, names.of(c), c.trend, ...chosen(c.counts ?? [])])]);
  }
  const tables = await Promise.all(memberTables(shown).map((table) => source.text(...table)));
  return membersFile(tables, new Map(renamed(shown).map((community) => [community.id, names.of(community)])));
}

export async function saveTable(shown: Shown): Promise<void> {
  save(await tableOf(shown), "text/csv", fileName(shown, "csv"));
}

const [margin, lineHeight] = [16, 19];

/** Sets entries in lines from a height on, and gives the height after them. */
function flow(entries: Entry[], top: number, width: number, style: { size: number; weight: number; fill: string }, into: SVGElement[]): number {
  const { size, weight, fill } = style;
  let [x, y] = [margin, top];
  for (const entry of entries) {
    const indent = entry.mark ? 19 : 0;
    const length = textWidth(entry.text, size, weight);
    const text = shorten(entry.text, Math.floor(entry.text.length * Math.min(1, (width - 2 * margin - indent) / length)));
    if (x > margin && x + indent + length > width - margin) [x, y] = [margin, y + lineHeight];
    const words = svg("text", { x: indent, y: 11.5, "font-size": size, "font-weight": weight, fill }, text);
    into.push(svg("g", { transform: `translate(${Math.round(x)} ${y})` }, entry.mark && markOf(entry), words));
    x += indent + length + 16;
  }
  return entries.length > 0 ? y + lineHeight + 3 : top;
}

/** Saves a picture between its title and its key. */
export function savePicture(shown: Shown, picture: SVGSVGElement): void {
  const { state, info, community, names, outline } = shown;
  const [width, height] = [Number(picture.getAttribute("width")), Number(picture.getAttribute("height"))];
  const title = phrase([(!community || outline.listing.search) && headingOf(state), community && titleOf(community, names)], " › ");
  const facts = [info.title, ...(community ? [plural(community.size, "member")] : summaryOf(shown)), during(state)].filter(Boolean);
  const [plain, faint] = [{ size: 12.5, weight: 400, fill: ink("text") }, { size: 12.5, weight: 400, fill: ink("muted") }];

  const heading: SVGElement[] = [];
  const key: SVGElement[] = [];
  let y = flow([{ text: title }], margin, width, { ...plain, size: 18, weight: 700 }, heading);
  y = flow(facts.map((text) => ({ text })), y, width, faint, heading);
  picture.setAttribute("y", String(y));
  y = flow(coloursOf(shown, true), y + height + 6, width, plain, key);
  y = flow(signsOf(shown), y, width, faint, key) + margin / 2;
  const file = svg(
    "svg",
    { width, height: y, viewBox: `0 0 ${width} ${y}`, "font-family": fontFamily },
    svg("title", {}, shorten(title, 300)),
    svg("rect", { width, height: y, fill: ink("paper") }),
    svg("g", { id: "heading" }, ...heading),
    picture,
    svg("g", { id: "legend" }, ...key),
  );
  save(new XMLSerializer().serializeToString(file), "image/svg+xml", fileName(shown, "svg"));
}
