import type { Listing, NodeName } from "./types";

export const count = (n: number): string => n.toLocaleString("en", { maximumFractionDigits: 0 });

/** A measure of any size, which never reads as 0 unless it is. */
export function amount(n: number): string {
  if (n >= 1000) return count(n);
  return n > 0 && n < 1e-6 ? n.toExponential(2) : n.toLocaleString("en", { maximumSignificantDigits: 3 });
}

export const plural = (n: number, one: string, many = `${one}s`): string => `${count(n)} ${n === 1 ? one : many}`;

/** Rounds neither to nothing nor to all. */
export function percent(share: number): string {
  if (share > 0 && share < 1e-4) return "<0.01%";
  return share >= 0.995 && share < 0.99999 ? ">99%" : share.toLocaleString("en", { style: "percent", maximumSignificantDigits: 2 });
}

/** A community's influence is a share of the whole, except where the rank is a score. */
export const influenceText = (influence: number, { search }: Listing): string => (search?.rank === "kicq" ? amount(influence) : percent(influence));

export const nameOf = (node: NodeName): string => node.name ?? node.id;

/** An id that is a word serves as the community's label, and is not shown twice. */
export const numberOf = (id: string | undefined): string => (id !== undefined && /^-?[\d.]+$/.test(id) ? id : "");

export const capital = (text: string): string => text.charAt(0).toUpperCase() + text.slice(1);

export const phrase = (parts: (string | false | undefined)[], gap = " · "): string => parts.filter(Boolean).join(gap);

/** Breaks text between words, into lines of about equal length. Only a lone word may be longer than `most`. */
export function wrap(text: string, most: number): string[] {
  const fill = (limit: number): string[] =>
    text.split(" ").reduce<string[]>((lines, word) => {
      const last = lines.at(-1);
      return last !== undefined && last.length + 1 + word.length <= limit ? lines.with(-1, `${last} ${word}`) : [...lines, word];
    }, []);
  let limit = Math.min(text.length, Math.floor(most));
  while (limit > 1 && fill(limit - 1).length === fill(most).length) limit--;
  return fill(limit);
}

/** A long title's start: up to its colon, where that is near. */
export const briefly = (name: string, most: number): string => shorten(name.length > most ? name.replace(/^(.{4,}?): .*/s, "$1") : name, most);

export function shorten(text: string, most: number): string {
  const letters = Array.from(text.replace(/[\p{Cc} ]+/gu, " "));
  return letters.length > most ? `${letters.slice(0, most - 1).join("").trimEnd()}…` : letters.join("");
}
