import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { after, before, test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { pathToFileURL } from "node:url";
import type { HTTPRequest } from "puppeteer-core";
import { journey, prepare } from "./journey";
import { closer, fieldOf, folder, kith, markup, serve, writeFound, writePapers, type Server } from "./kith";
import { quote, Tab } from "./tab";

let tab: Tab;
let server: Server;
const report = prepare();
const go = (hash: string): Promise<void> => tab.open(server.url + hash);
const back = (): Promise<unknown> => tab.value("history.back()");

before(async () => {
  [tab, server] = await Promise.all([Tab.launch("chromium"), serve(["model.kith"])]);
});
after(() => Promise.all([server.stop(), tab.close()]));

void test("the main path of the page", () => journey(tab, server.url));

void test("a ranking says how many it leaves out", async () => {
  await go("#q=editor&method=groups&r=2");
  await tab.expect(`text("#summary").startsWith("Top 2 of ") && text("#more") === "More (2)" && $("#settings").hidden`);
  await tab.click("#longer");
  await tab.expect(`texts(".card").length > 2 && !text("#summary").includes("Top")`);
});

void test("the controls say what runs, and lose nothing", async () => {
  await go("#q=radio+OR+chess&radius=0.5");
  await tab.click("#more");
  await tab.page.select("#rank", "kicq");
  await tab.expect(`$("#method").value === "core" && $("#radius").disabled && $("#radius").value === "" && $("#message").hidden`);
  await go("#q=radio+OR+chess");
  await tab.type("#k", "3");
  await tab.page.click(".card[data-community='2']", { delay: 300 });
  await tab.expect(`location.hash.endsWith("&k=3&community=2") && $("#k").value === "3" && $("#community h2")`);

  await go("#");
  await tab.page.select("#method", "core");
  await tab.type("#r", "7");
  await tab.click(".card");
  await tab.expect(`$("#community h2") && $("#method").value === "core" && $("#r").value === "7"`);
  await tab.type("#q", "unsent");
  await back();
  await tab.expect(`$("#q").value === "" && !$("#community h2")`);
  await tab.click("#more");
});

void test("a search's only community closes", async () => {
  for (const close of [() => tab.click("#community .close"), () => tab.page.keyboard.press("Escape"), () => tab.click("#crumbs a + a")]) {
    await go("#q=radio&r=1");
    await go("#q=chess&r=1");
    await tab.expect(`$("#community h2")`);
    await close();
    await tab.expect(`$("#inspector").hidden && location.hash === "#q=chess&r=1"`);
  }
});

void test("stale links, wrong words and names of nodes lead somewhere", async () => {
  await go("#q=radio&community=99");
  await tab.expect(`text("#cards h2") === "radio" && $(".card") && text("#notice").includes("no community 99")`);
  await tab.type("#q", "chezs", "Enter");
  await tab.expect(`text("#message h2") === "Nothing matches" && texts("#message .chips a").includes("chess")`);
  await tab.type("#q", "(radio", "Enter");
  await tab.expect(`text("#message h2") === "That did not work"`);
  await tab.type("#q", closer, "Enter");
  await tab.expect(`text("#node h2") === ${quote(closer)}`);
  await tab.type("#q", "welle.io", "Enter");
  await tab.expect(`text("#node h2") === "welle.io" || text("#named").includes("welle.io")`);
  await tab.type("#q", '"radio player" -che');
  await tab.expect(`text("#offers span") === "chess"`);
  await tab.page.keyboard.press("ArrowDown");
  await tab.page.keyboard.press("Enter");
  await tab.expect(`text("#cards h2") === '"radio player" -chess'`);
});

void test("a download during a slow search is of what is on the screen", async () => {
  await go("#q=radio+OR+music");
  const held: HTTPRequest[] = [];
  const hold = (request: HTTPRequest): void => void held.push(request);
  await tab.page.setRequestInterception(true);
  tab.page.on("request", hold);
  await tab.value(`location.hash = "#q=chess"`);
  await tab.expect("true", true);
  const { name, text } = await tab.download("#save-svg", true);
  assert.deepEqual([name, text.includes("<title>radio OR music</title>")], ["kith-radio-or-music.svg", true]);
  tab.page.off("request", hold);
  await Promise.all(held.map((request) => request.continue()));
  await tab.page.setRequestInterception(false);
  await tab.expect(`text("#cards h2") === "chess"`);
});

void test("a server that stops, and starts again", async () => {
  await go("#community=1");
  await server.stop();
  await tab.click("#save-csv");
  await tab.expect(`text("#notice").startsWith("Nothing was downloaded") && $("#community h2") && $(".card") && $("#message").hidden`);
  await tab.type("#q", "music", "Enter");
  await tab.expect(`text("#message").includes("The server does not answer")`);
  server = await serve(["model.kith"], new URL(server.url).port);
  await tab.click("#search .primary");
  await tab.expect(`text("#cards h2") === "music" && $(".card")`);
});

void test("a file's communities", async (t) => {
  const numbers = ["40", "7", "1"];
  writeFound("found.csv", (v) => numbers[fieldOf(v)] ?? "", ["7"]);
  const found = await serve(["model.kith", "found.csv"]);
  t.after(() => found.stop());

  await t.test("keep the file's numbers, also through a double click", async () => {
    await tab.open(found.url);
    await tab.expect(`texts(".card .rank").sort().join() === "1,40,7"`);
    await tab.clickLabel("40\u2002", 2);
    await tab.expect(`location.hash === "#community=40" && text("#community .rank") === "40"`);
    await tab.page.click("#community .row", { count: 2, delay: 60 });
    await tab.expect(`text("#node h2") === ${quote(markup)} && texts("#memberships .rank, #memberships .share").join() === "40,75%,7,25%"`);
  });
  await t.test("a neighbour elsewhere is said to be", async () => {
    await tab.click("#node [data-node=n144]");
    await tab.expect(`text("#cue").startsWith("Not in 40 ")`);
    await tab.click("#cue a");
    await tab.expect(`location.hash === "#community=7&node=n144" && !$("#cue")`);
  });
  await t.test("the list keeps its place, and a chosen member comes into view", async () => {
    await tab.click("#node .close");
    await tab.click("#community section button");
    await tab.expect(`texts("#community .row").length === 145`);
    for (let i = 0; i < 5; i++) await tab.page.click('#zoom [value="+"]').then(() => sleep(200));
    await tab.click("#community li:nth-child(130) .row");
    const place = await tab.value<number>(`$("#community").scrollTop`);
    await tab.expect(`texts("#marks text").includes(text("#node h2"))`);
    await back();
    await tab.expect(`$("#node").hidden && $("#community").scrollTop === ${place} && ${place} > 1000 && document.activeElement.matches("li:nth-child(130) .row")`);
  });
  await t.test("a replaced file gives a notice, not another community's rows", async () => {
    writeFound("found.csv", (v) => String(v >> 1), Array.from({ length: 20 }, (_, i) => String(i + 1)));
    while (!(await (await fetch(`${found.url}api/communities`)).text()).includes('"total":216')) await sleep(100);
    await tab.value("window.saved = undefined");
    await tab.click("#save-csv");
    await tab.expect(`text("#notice").startsWith("Nothing was downloaded") && !window.saved && texts("#community .row").length === 3`);
  });
  await t.test("pages keep the focus, and can be jumped to", async () => {
    await tab.open(`${found.url}#view=table&sort=id`);
    for (const first of ["80", "160"]) {
      await tab.click("#table [data-key=next]");
      await tab.expect(`text("#table .rank") === "${first}" && document.activeElement.dataset.key === "next"`);
    }
    await tab.type("#table [data-key=page]", "1", "Enter");
    await tab.expect(`text("#table .rank") === "0"`);
    await tab.open(`${found.url}#`);
    await tab.click("#cards [data-key=next]");
    await tab.expect(`location.hash === "#offset=80" && document.activeElement.dataset.key === "next"`);
  });
  await t.test("a legend counts the colours that it leaves out", async () => {
    await tab.open(`${found.url}#community=0`);
    await tab.expect(`texts("#colours .entry")[12] === "and 9 more"`);
  });
});

void test("on a phone", async () => {
  await tab.page.setViewport({ width: 390, height: 800, hasTouch: true });
  await go("#community=1");
  await tab.expect(`document.documentElement.scrollWidth === 390 && box("#zoom").bottom <= box("#stage").top`);
  await tab.value(`$("#stage").scrollIntoView({ block: "center" })`);
  const [start, y] = await tab.value<[number, number]>(`[scrollY, box("#stage").top + 250]`);
  const finger = await tab.page.touchscreen.touchStart(200, y);
  for (let step = 1; step <= 5; step++) await finger.move(200, y - 30 * step);
  await sleep(400); // or the page would fly on
  await finger.end();
  await tab.expect(`scrollY > ${start + 50}`);
  await tab.value(`location.hash = "#community=1&node=n200"`);
  await tab.expect(`$("#node h2") && box("#node h2").bottom < 800 && box("#stage").bottom <= box("#node").top && box("#stage").top > -1`);
});

void test("without WebGL", async () => {
  await tab.page.setViewport({ width: 1280, height: 800 });
  await tab.page.evaluateOnNewDocument(`const context = HTMLCanvasElement.prototype.getContext;
    HTMLCanvasElement.prototype.getContext = function (kind) { return kind === "2d" ? context.call(this, kind) : null }`);
  await tab.open(`${report}#`);
  await tab.expect(`!$("#canvas canvas") && texts("#ground circle").length > 400`);
  await tab.clickLabel(markup);
  await tab.expect(`text("#node h2") === ${quote(markup)}`);
});

// These come after WebGL is switched off, since it is slow to start without a GPU.

void test("the main path of a report", () => journey(tab, report));

void test("a person is shown with the papers on the topic", async () => {
  writePapers();
  kith("report", "papers.csv", "--members", "Authors", "--query", "layout", "--around", "Ada Ames", "-o", "papers.html");
  await tab.open(pathToFileURL(join(folder, "papers.html")).href);
  await tab.expect(`text("#cards h2") === "layout, around Ada Ames"`);
  await tab.click("#leaders a");
  await tab.expect(`text("#node h2") === "Ada Ames" && text("#why").includes("12 papers on the topic") && text("#why li").startsWith("Graph layout")`);
});

void test("a report works in a notebook's sandboxed frame", async () => {
  const page = readFileSync(new URL(report), "utf8").replaceAll("&", "&amp;").replaceAll('"', "&quot;");
  writeFileSync(join(folder, "notebook.html"), `<iframe sandbox="allow-scripts" width="1200" height="700" srcdoc="${page}"></iframe>`);
  await tab.page.goto(pathToFileURL(join(folder, "notebook.html")).href);
  const frame = await (await tab.page.waitForSelector("iframe"))?.contentFrame();
  await frame?.locator("#home").click();
  await frame?.locator(".card[data-community='3']").click();
  assert.ok(await frame?.waitForSelector("#community .pencil"));
});

void test("the theme is remembered", async () => {
  await go("#");
  await tab.click("#theme");
  await tab.page.reload();
  await tab.expect(`document.documentElement.dataset.theme === "dark"`);
});
