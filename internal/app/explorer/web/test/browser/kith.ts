// Runs the real command, which KITH names, on files that are made here.

import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after } from "node:test";
import { csvFormatRows } from "d3-dsv";

const binary = process.env.KITH ?? "kith";
export const folder = mkdtempSync(join(tmpdir(), "kith-browser-"));
after(() => rmSync(folder, { recursive: true }));

export const kith = (...args: string[]): string => execFileSync(binary, [...args, "--quiet"], { cwd: folder, encoding: "utf8" });

export const write = (name: string, rows: (string | number)[][]): void => writeFileSync(join(folder, name), csvFormatRows(rows.map((row) => row.map(String))));

export interface Server {
  url: string;
  stop(): Promise<void>;
}

export async function serve(args: string[], port = "0"): Promise<Server> {
  const child = spawn(binary, ["serve", ...args, "--port", port, "--json", "--quiet"], { cwd: folder, stdio: ["ignore", "pipe", "inherit"] });
  const ended = once(child, "exit");
  process.on("exit", () => child.kill());
  const [line] = (await Promise.race([once(child.stdout, "data"), ended])) as [unknown];
  const stop = async (): Promise<void> => {
    child.kill();
    await ended;
  };
  return { url: (JSON.parse(String(line)) as { url: string }).url, stop };
}

// Ids that would do harm as anything but text.
export const markup = "<img src=x onerror=pwn()>";
export const closer = `</script><!--"'&`;
export const formula = "=1+1";

const topics = ["radio", "chess", "music"];
const crafts = ["player", "server", "editor", "library"];
const [teamSize, fieldSize] = [36, 144];
export const nodes = topics.length * fieldSize;

export const idOf = (v: number): string => [markup, closer, formula, "__proto__", "Zoë", "welle.io"][v] ?? `n${v}`;

/** A field for each topic, of four teams. Node 0 leads the first, and links point to leaders. Music starts late. */
export function writeGraph(): void {
  let seed = 1;
  const draw = (n: number): number => (seed = (seed * 48271) % 2147483647) % n;
  const links = new Map<string, (string | number)[]>();
  const connect = (u: number, v: number): void => {
    if (u !== v) links.set(`${u} ${v}`, [idOf(u), idOf(v), 0.0003]);
  };
  const table: (string | number)[][] = [["id", "about", "year"]];
  for (let v = 0; v < nodes; v++) {
    const [field, team] = [Math.floor(v / fieldSize), Math.floor(v / teamSize)];
    connect(v, team * teamSize);
    connect(v, field * fieldSize);
    for (let i = 0; i < 5; i++) connect(v, team * teamSize + draw(teamSize));
    connect(v, field * fieldSize + draw(fieldSize));
    const about = v % 6 === 5 ? "plain tool" : `${topics[field] ?? ""} ${crafts[team % 4] ?? ""}${v >= nodes - 8 ? " zither" : ""}`;
    table.push([idOf(v), about, field === 2 ? 2008 + draw(3) : 2001 + draw(10)]);
  }
  connect(fieldSize, 0);
  connect(2 * fieldSize, fieldSize);
  write("links.csv", [["source", "target", "weight"], ...links.values()]);
  write("nodes.csv", table);
}

export const graph = ["links.csv", "--nodes", "nodes.csv", "--directed", "--time", "year"];

/** Writes a node,community file. Node 0 is also in the extra communities. */
export function writeFound(name: string, communityOf: (v: number) => string, extra: string[] = []): void {
  const rows = Array.from({ length: nodes }, (_, v) => [idOf(v), communityOf(v), v === 0 && extra.length > 0 ? 0.75 : 1]);
  write(name, [["node", "community", "membership"], ...rows, ...extra.map((community) => [idOf(0), community, 0.25])]);
}

export const fieldOf = (v: number): number => Math.floor(v / fieldSize);

/** Two labs, of which Ada's writes on graphs. */
export function writePapers(): void {
  const labs = [["Ada Ames", "Bo Birk", "Cy Cole", "Di Dahl", "Ed Epp", "Fay Fox"], ["Gus Gray", "Hal Hunt", "Ivy Ito", "Jo Jung", "Kit King", "Lu Lind"]];
  const paper = (i: number): (string | number)[] => {
    const lab = labs[i % 2] ?? [];
    const authors = new Set([lab[0], lab[1 + (i % 5)], lab[1 + ((i + 2) % 5)]]);
    return [`${i % 2 ? "Volume rendering of the" : "Graph layout for the"} case number ${i}`, [...authors].join("; "), 2000 + (i % 8), i];
  };
  write("papers.csv", [["Title", "Authors", "Year", "Cited by"], ...Array.from({ length: 24 }, (_, i) => paper(i))]);
}
