import assert from "node:assert/strict";
import { test } from "node:test";
import { allow, change, format, headingOf, listOf, parse, toMap, toSearch } from "../src/state";
import { Store } from "../src/store";

void test("a state survives its address, whatever its text", () => {
  const state = { q: '"a & b" #1 é+%', k: "3", community: "a/b c", node: "__proto__" };
  assert.deepEqual(parse(format(state)), state);
  assert.deepEqual(parse("#q=&k=&other=1&level=x&offset=-80&view=pie"), { q: "" });
});

void test("the settings say what runs", () => {
  const kicq = change({ q: "radio", radius: "0.2" }, { rank: "kicq" });
  assert.deepEqual(kicq, { q: "radio", method: "core", rank: "kicq" });
  assert.deepEqual(parse("#q=radio&rank=kicq&radius=0.2"), kicq);
  assert.deepEqual(change(kicq, { method: "" }), { q: "radio" });
  assert.deepEqual(change(kicq, { radius: "1" }), kicq);
  assert.deepEqual(parse("#from=2010&to=2000"), { from: "2000", to: "2010" });
});

void test("settings that a graph lacks are dropped, and the search stays", () => {
  const info = { methods: ["groups", "core"], ranks: ["sum"], weights: [], years: [2000] };
  assert.deepEqual(allow(parse("#q=a&method=density&radius=1&weight=age&from=1990&to=2000"), info), { q: "a", to: "2000" });
});

void test("a change clears only what it takes the meaning from", () => {
  const open = { q: "radio", r: "3", community: "2", node: "pat", colour: "groups" };
  assert.deepEqual(change(open, { k: "4" }), { q: "radio", r: "3", k: "4" });
  assert.deepEqual(change(open, { community: "1" }), { q: "radio", r: "3", community: "1" });
  assert.deepEqual(change(open, { node: "klog" }), { ...open, node: "klog" });
  assert.deepEqual(change(open, toMap({ community: "2", node: "pat" })), { r: "3", community: "2", node: "pat" });
  assert.deepEqual(change(open, toSearch({ q: "radio" })), { q: "radio", r: "3" });
  assert.deepEqual(change({ q: "a", open: "2" }, { k: "3" }), { q: "a", k: "3" });
  assert.deepEqual(change({ view: "table", sort: "size", offset: "80" }, { filter: "x" }), { view: "table", filter: "x", sort: "size" });
});

void test("on the map, settings and cards leave each other alone", () => {
  const state = change(change({ community: "1" }, { method: "core", r: "9", from: "2001" }), { community: "2" });
  assert.deepEqual(state, { r: "9", method: "core", from: "2001", community: "2" });
  assert.deepEqual(change(state, { k: "2" }).community, "2");
  assert.deepEqual(listOf(state), { path: "communities", params: {} });
});

void test("headings name the node that a search is around", () => {
  assert.deepEqual([{}, { q: "" }, { q: "", around: "gimp" }, { q: "a", around: "gimp" }].map(headingOf), [
    "All communities",
    "Leading communities",
    "Around gimp",
    "a, around gimp",
  ]);
});

void test("only a change adds a Back step, but every request is heard", () => {
  const entries = ["#q=radio"];
  const store = new Store((how, hash) => entries.splice(entries.length - Number(how === "replaceState"), 1, hash), "#q=radio");
  const causes: string[] = [];
  store.listen((cause) => causes.push(cause));
  store.go(toSearch({ q: "radio" }));
  store.go({ k: "3" }, "adjust");
  store.go({ community: "9" });
  store.replace({ ...store.state, community: undefined });
  assert.deepEqual(entries, ["#q=radio", "#q=radio&k=3", "#q=radio&k=3"]);
  store.travel("#q=radio");
  assert.deepEqual(store.state, { q: "radio" });
  assert.deepEqual(causes, ["move", "adjust", "move", "mend", "travel"]);
});
