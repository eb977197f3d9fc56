// The main path, which must be the same on a server and in a report, in every browser.

import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { csvParse } from "d3-dsv";
import { folder, formula, graph, kith, markup, nodes, writeGraph } from "./kith";
import { quote, type Tab } from "./tab";

interface Row {
  id: string;
  level: number;
  name: string;
}

const communities = (...args: string[]): Row[] => (JSON.parse(kith("communities", "model.kith", "--json", ...args)) as { communities: Row[] }).communities;

/** Fits model.kith, and gives the address of its report. */
export function prepare(): string {
  writeGraph();
  kith("fit", ...graph, "--communities", "3", "-o", "model.kith");
  kith("report", "model.kith", "radio", "-o", "report.html", "--title", "Report");
  return pathToFileURL(join(folder, "report.html")).href;
}

async function drill(tab: Tab): Promise<void> {
  const rows = communities();
  const [top, part] = [rows.filter(({ level }) => level === 1), rows.find(({ id }) => id === "1.2")];
  await tab.expect(`texts(".card .rank, .card strong").join() === ${quote(top.flatMap(({ id, name }) => [id, name]).join())}`);
  await tab.expect(`texts("#marks text").length > 5 && !collisions() && $("#ground .arrows path") && text("#summary").includes("level 1 of")`);
  await tab.clickLabel("1\u2002");
  await tab.clickLabel("1.2\u2002");
  await tab.expect(`text("#community h2") === ${quote(part?.name)} && $("#crumbs").children.length === 3 && text(".parts [aria-current=true] .rank") === "1.2"`);
  await tab.page.keyboard.press("Escape");
  await tab.expect(`location.hash === "#community=1"`);
  await tab.click('#levels [data-key="2"]');
  await tab.expect(`texts(".card .rank").join() === ${quote(communities("--level", "2").map(({ id }) => id).join())}`);
  await tab.click("#home");
}

async function tabulate(tab: Tab): Promise<void> {
  await tab.click("#views [data-key=Table]");
  await tab.click('#table [data-key="sort id"]');
  await tab.click('#table th[aria-sort=ascending] a');
  await tab.expect(`texts("#table .rank").length === ${communities().length} && text("#table .rank").startsWith("3.")`);
  await tab.type("#filter", "1.2");
  await tab.expect(`texts("#table .rank").every((id) => id.startsWith("1.2")) && document.activeElement === $("#filter")`);
  await tab.click("#table .pencil");
  await tab.type("#table .renamable input", "=Équipe, two", "Enter");
  await tab.expect(`text("#table .name a") === "=Équipe, two"`);
  const id = await tab.value<string>(`text("#table .rank")`);
  writeFileSync(join(folder, "names.csv"), (await tab.download("#save-names")).text);
  assert.equal(communities("--names", "names.csv").find((row) => row.id === id)?.name, "=Équipe, two");
  await tab.click("#table .name a");
  await tab.expect(`text("#community h2") === "=Équipe, two" && $("#marks text")`);
  assert.match((await tab.download("#save-csv")).text, /"'=Équipe, two"/);
  await tab.click("#community .pencil");
  await tab.type("#community input", "", "Backspace", "Enter");
  await tab.click("#home");
}

async function followTime(tab: Tab): Promise<void> {
  await tab.click("#views [data-key=Trends]");
  await tab.expect(`texts("#trends a").length === 3 && texts("#trends a").filter((chart) => chart.includes("rising")).length === 1`);
  await tab.page.select("#to", "2007");
  await tab.expect(`texts("#trends a").find((chart) => chart.includes("rising")).includes("0 members up to 2007")`);
  assert.match((await tab.download("#save-csv")).text, /^\ufeffid,name,trend,2001,.*,2007\n/);
  await tab.click("#views [data-key=Map]");
  await tab.expect(`text("#legend").includes("Nothing up to 2007") && texts(".card").some((card) => card.includes("0 members up to 2007"))`);
  await tab.page.select("#to", "");
  await tab.expect(`location.hash === ""`);
}

async function download(tab: Tab): Promise<void> {
  const { text } = await tab.download("#save-csv");
  const ids = csvParse(text.slice(1)).map((row) => row.node);
  assert.deepEqual([text[0], ids.length, ids.includes("Zoë"), ids.includes(`'${formula}`)], ["\ufeff", nodes, true, true]);
  await tab.download("#save-svg");
  const parts = (selector: string): string => `[...new DOMParser().parseFromString(saved.text, "image/svg+xml").querySelectorAll("${selector} text")].map((t) => t.textContent)`;
  await tab.expect(`${parts("#heading")}[0] === "All communities" && ${parts("#legend")}.includes(${quote(`1 ${communities()[0]?.name ?? ""}`)})`);
}

async function explain(tab: Tab): Promise<void> {
  await tab.expect(`text("#cards h2") === "radio"`);
  await tab.click("#leaders a");
  await tab.expect(`text("#node h2") === ${quote(markup)} && text("#why b") === "radio" && text("#node").includes("confidence")`);
  await tab.expect(`texts("#node .weight").includes("0.0003") && texts("#node .direction").includes("←") && texts("#node dt").includes("In this search")`);
  const pageRank = `[...document.querySelectorAll("#node dt")].find((term) => term.textContent === "PageRank").nextSibling.textContent`;
  const inSearch = await tab.value<string>(pageRank);
  await tab.click("#memberships a");
  await tab.page.reload();
  await tab.expect(`!location.hash.includes("q=") && ${pageRank} === ${quote(inSearch)} && label(${quote(markup)}) && !window.pwned && !$("img")`);
}

export async function journey(tab: Tab, url: string): Promise<void> {
  await tab.open(url);
  await tab.click("#home");
  for (const leg of [drill, tabulate, followTime, download]) await leg(tab);
  if (url.startsWith("file:")) await tab.click("#queries a:last-child");
  else await tab.type("#q", "radio", "Enter");
  await explain(tab);
}
