import assert from "node:assert/strict";
import { test } from "node:test";
import { Loader, type Loaded } from "../src/load";
import { Problem, type Params } from "../src/source";
import { format, parse } from "../src/state";
import { listingOf } from "./samples";

/** A server on which radio has two communities, chess one, and pat is only a node. */
class Site {
  down = false;
  readonly asked: string[] = [];
  readonly notices: string[] = [];
  private readonly loader = new Loader({
    has: () => true,
    text: () => Promise.resolve(""),
    json: <T>(path: string, params: Params) => Promise.resolve().then(() => this.answer(path, params) as T),
  });

  private answer(path: string, { q, id, name }: Params): unknown {
    this.asked.push(path);
    if (this.down) throw new Problem("down");
    if (path === "info") return { methods: ["density", "core"], ranks: [], weights: [], years: [] };
    if (path === "complete") return { nodes: [{ id: "pat", exact: name === "pat", community: "2" }] };
    if (path === "node" && id !== "pat") throw new Problem("no node", 404);
    if (path === "search/outline") return { ...listingOf({ radio: ["1", "2"], chess: ["1"] }[q ?? ""] ?? []), search: {} };
    return listingOf(["1", "2"]);
  }

  /** The address at which loading comes to rest. */
  async open(hash: string): Promise<string> {
    return format((await this.load(hash)).state);
  }

  private async load(hash: string): Promise<Loaded> {
    const loaded = await this.loader.load(parse(hash), new AbortController().signal);
    if (!("mended" in loaded)) return loaded;
    if (loaded.notice) this.notices.push(loaded.notice);
    return this.load(format(loaded.mended));
  }
}

void test("a stale link keeps what is valid, and says what is not", async () => {
  const site = new Site();
  assert.equal(await site.open("#q=radio&community=9&node=gone&method=magic"), "#q=radio");
  assert.deepEqual(site.notices, ["There is no community 9 here.", "There is no node gone here."]);
});

void test("a search's only community opens on arrival, and can be closed", async () => {
  const site = new Site();
  assert.equal(await site.open("#q=chess"), "#q=chess&community=1");
  assert.equal(await site.open("#q=chess"), "#q=chess");
});

void test("a node's exact name leads to the node", async () => {
  assert.equal(await new Site().open("#q=pat&k=3"), "#k=3&community=2&node=pat");
  assert.equal(await new Site().open("#q=pa"), "#q=pa");
});

void test("answers are kept, and failures are not", async () => {
  const site = new Site();
  await site.open("#");
  site.down = true;
  await assert.rejects(site.open("#q=radio"), /down/);
  site.down = false;
  await site.open("#q=radio");
  await site.open("#q=radio&community=2");
  assert.equal(site.asked.filter((path) => path === "search/outline").length, 2);
});
