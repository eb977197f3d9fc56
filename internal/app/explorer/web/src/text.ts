import type { NodeName } from "./types";

export const count = (n: number): string => n.toLocaleString("en");

export const plural = (n: number, one: string, many = `${one}s`): string => `${count(n)} ${n === 1 ? one : many}`;

export const percent = (share: number): string =>
  share > 0 && share < 1e-4 ? "<0.01%" : share.toLocaleString("en", { style: "percent", maximumSignificantDigits: 2 });

export const nameOf = (node: NodeName): string => node.name ?? node.id;

export function shorten(text: string, most: number): string {
  const letters = Array.from(text.replace(/[\s\p{Cc}]+/gu, " "));
  return letters.length > most ? `${letters.slice(0, most - 1).join("").trimEnd()}…` : letters.join("");
}

/** A query that finds a keyword, whatever characters it has. */
export const asQuery = (keyword: string): string =>
  /[\s():*"]|^(AND|OR|NOT)$/.test(keyword) ? `"${keyword.replaceAll('"', " ")}"` : keyword;
