// CSV for spreadsheets. Nothing here touches the page.

import { csvFormatRows, csvParseRows } from "d3-dsv";

export type Cell = string | number | undefined;

/** Puts a ' before text that a spreadsheet would run, as kith's own files do. kith reads it back without. */
const asText = (cell: Cell): string =>
  typeof cell === "string" && /^[' ]*[=+\-@\t\r]/.test(cell) && !/^-[\d.]+$/.test(cell) ? `'${cell}` : String(cell ?? "");

/** Without the byte order mark, Excel reads accents in the system's code page. */
const fileOf = (rows: string[][]): string => `\ufeff${csvFormatRows(rows)}\n`;

export const tableFile = (rows: Cell[][]): string => fileOf(rows.map((row) => row.map(asText)));

/** Joins the API's tables of members, and gives the communities the names that the user chose, by id. */
export function membersFile(tables: string[], renamed: Map<string, string>): string {
  const [header = [], ...rows] = tables.flatMap((table, i) => csvParseRows(table).slice(i === 0 ? 0 : 1));
  const [name, id] = [header.indexOf("community"), header.indexOf("community_id")];
  const names = new Map([...renamed].map(([key, value]) => [asText(key), asText(value)]));
  for (const row of rows) row[name] = names.get(row[id] ?? "") ?? row[name] ?? "";
  return fileOf([header, ...rows]);
}
