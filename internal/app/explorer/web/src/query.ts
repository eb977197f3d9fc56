// What the page knows of the query language. Nothing here touches the page.

/** A query that finds a keyword, whatever characters it has. */
export const asQuery = (keyword: string): string =>
  /[\s():*",;|&]|^-|^(AND|OR|NOT)$/.test(keyword) ? `"${keyword.replaceAll('"', " ")}"` : keyword;

export interface Unfinished {
  prefix: string;
  /** The query with a completion in the prefix's place. */
  finish: (word: string) => string;
}

/** What is being typed at the end of a query, the longest reading first: an open phrase, then its last word. */
export function unfinished(query: string): Unfinished[] {
  const parts = query.split(/["“”„«»]/);
  const tail = parts.at(-1) ?? "";
  const before = (text: string): string => query.slice(0, query.length - text.length);
  const word = /[\p{L}\p{M}\p{N}]+$/u.exec(tail)?.[0] ?? "";
  const inPhrase = parts.length % 2 === 0;
  const bare = (text: string): string => text.replaceAll('"', "");
  // The language reads a|b as one word, and whoever types it means OR.
  const start = inPhrase ? before(word) : before(word).replace(/\s*(\|+|&+)\s*$/, " $1 ");
  const readings: Unfinished[] = [{ prefix: word, finish: (text) => start + (inPhrase ? `${bare(text)}"` : text) }];
  if (inPhrase && tail.trim() !== word) readings.unshift({ prefix: tail.trimStart(), finish: (text) => `${before(tail)}${bare(text)}"` });
  return readings.filter(({ prefix }) => prefix !== "");
}
