import assert from "node:assert/strict";
import { test } from "node:test";
import { membersFile, tableFile } from "../src/csv";
import { asQuery, unfinished } from "../src/query";
import { amount, briefly, percent, wrap } from "../src/text";
import { namesIn } from "./samples";

void test("completion follows every operator", () => {
  for (const [typed, prefix, finished] of [
    ["ch", "ch", "chess"],
    ["radio -ch", "ch", "radio -chess"],
    ["radio|ch", "ch", "radio | chess"],
    ['"text editor" ch', "ch", '"text editor" chess'],
    ['"ch', "ch", '"chess"'],
    ['“speed ch', "ch", '“speed chess"'],
    ["(about:éch", "éch", "(about:chess"],
  ] as const) {
    const reading = unfinished(typed).at(-1);
    assert.deepEqual([reading?.prefix, reading?.finish("chess")], [prefix, finished]);
  }
  assert.equal(unfinished('a "dark ma')[0]?.finish('"dark matter"'), 'a "dark matter"');
  assert.deepEqual(["", "a ", '"a b"', "a*"].flatMap(unfinished), []);
  assert.deepEqual(["ham", "-ve", "a,b", "OR"].map(asQuery), ["ham", '"-ve"', '"a,b"', '"OR"']);
});

void test("small numbers do not read as zero", () => {
  assert.deepEqual([0.0003, 1e-9, 0, 2.5, 12345].map(amount), ["0.0003", "1.00e-9", "0", "2.5", "12,345"]);
  assert.deepEqual([1e-6, 0.256, 0.998, 1].map(percent), ["<0.01%", "26%", ">99%", "100%"]);
});

void test("captions break evenly, and titles at their colon", () => {
  assert.deepEqual([wrap("a bb ccc dd", 9), wrap("visualization", 5), wrap("", 5)], [["a bb", "ccc dd"], ["visualization"], [""]]);
  assert.deepEqual([briefly("Jigsaw: supporting analysis", 12), briefly("Alien: 3", 12)], ["Jigsaw", "Alien: 3"]);
});

void test("a name lasts, and stays with its own community", () => {
  const shelf = new Map<string, string>();
  namesIn(shelf).set({ id: "3", label: "flow" }, " Flows ");
  const later = namesIn(shelf);
  assert.deepEqual([later.of({ id: "3", label: "flow" }), later.of({ id: "3", label: "maps" })], ["Flows", "maps"]);
  later.set({ id: "3", label: "flow" }, "");
  assert.equal(later.of({ id: "3", label: "flow" }), "flow");
});

void test("CSV opens in a spreadsheet as text, with its accents", () => {
  assert.equal(tableFile([["=1+1", 'é, "x"', -2, "-2", undefined]]), `\ufeff'=1+1,"é, ""x""",-2,-2,\n`);
  const tables = ["node,community,community_id\n'=a,old,1\n", 'node,community,community_id\n"b\nc",other,2\n'];
  assert.equal(membersFile(tables, new Map([["1", "@new"]])), `\ufeffnode,community,community_id\n'=a,'@new,1\n"b\nc",other,2\n`);
});
