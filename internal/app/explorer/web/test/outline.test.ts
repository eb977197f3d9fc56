import assert from "node:assert/strict";
import { test } from "node:test";
import { Outline } from "../src/outline";
import { columnsOf, rowsOf } from "../src/rows";
import { format, type State } from "../src/state";
import { activityOf, isActive } from "../src/years";
import { listingOf, namesIn } from "./samples";

const ids = ["1", "1.1", "1.1.1", "1.1.2", "1.2", "2", "11"];
const tree = new Outline(listingOf(ids, (id, i) => ({ size: (i * 5) % 7, keywords: id === "1.2" ? ["Génie civil"] : [] })));

void test("a level holds the branches that end above it", () => {
  assert.deepEqual(tree.level(3).map(({ id }) => id), ["1.1.1", "1.1.2", "1.2", "2", "11"]);
  assert.deepEqual(tree.path("1.1.2").map(({ id }) => id), ["1", "1.1", "1.1.2"]);
});

void test("stepping back climbs to the level on show, and then closes", () => {
  assert.deepEqual(tree.up({ community: "1.1.2", node: "a" }), { node: undefined });
  assert.deepEqual(tree.up({ community: "1.1.2" }), { community: "1.1" });
  assert.deepEqual(tree.up({ community: "1.1", level: "2" }), { community: undefined });
  assert.equal(tree.up({}), undefined);
});

void test("a state is fitted to the levels and pages that exist", () => {
  const long = new Outline(listingOf(Array.from({ length: 200 }, (_, i) => String(i + 1))));
  assert.equal(format(tree.fit({ q: "a", level: "9", community: "7" })), "#q=a&level=3");
  assert.equal(format(tree.fit({ level: "3", community: "1.1" })), "#level=2&community=1.1");
  assert.equal(format(long.fit({ community: "161" })), "#offset=160&community=161");
  assert.equal(format(long.fit({ offset: "9000" })), "#offset=160");
  assert.equal(format(long.fit({ offset: "79" })), "#");
});

void test("the table sorts and filters", () => {
  const names = namesIn();
  const rows = (state: State): string => rowsOf(tree, columnsOf(tree, state, names), state).map(({ id }) => id).join(" ");
  assert.equal(rows({ sort: "-size" }), "1.2 1.1 2 1.1.1 11 1.1.2 1");
  assert.equal(rows({ sort: "-id", level: "1" }), "11 2 1");
  assert.equal(rows({ filter: "CIVIL genie" }), "1.2");
  assert.equal(rows({ filter: "1" }), "1 1.1 1.1.1 1.1.2 1.2");
  names.set({ id: "2", label: "name 2" }, "Optics");
  assert.equal(rows({ filter: "optic" }), "2");
});

void test("a range of years counts both its ends", () => {
  const listing = { ...listingOf(["1"], () => ({ counts: [1, 10, 100] })), periods: [2000, 2001, 2005] };
  const counts = [{}, { from: "2001" }, { from: "2000", to: "2001" }].flatMap((state) => listing.communities.map((c) => activityOf(c, listing, state)));
  assert.deepEqual(counts, [111, 110, 11]);
  assert.deepEqual([isActive({}, {}), isActive({}, { to: "2001" }), isActive({ years: [1999, 2005] }, { from: "2000", to: "2004" })], [true, false, false]);
});
