// The names that the user gives to communities. Nothing here touches the page.

import type { Named } from "./types";

/** The part of Storage that is needed. */
export type Shelf = Pick<Storage, "getItem" | "setItem">;

/** A name is tied to the old label as well as the id, so that it never passes to another fit's community. */
const keyOf = ({ id, label }: Named): string => JSON.stringify([id, label]);

export class Names {
  /** Rises with each change. */
  version = 0;
  private readonly given: Map<string, string>;

  constructor(
    private readonly shelf: Shelf,
    private readonly place: string,
  ) {
    this.given = new Map(JSON.parse(shelf.getItem(place) ?? "[]") as [string, string][]);
  }

  of(community: Named): string {
    return this.given.get(keyOf(community)) ?? community.label;
  }

  isRenamed(community: Named): boolean {
    return this.of(community) !== community.label;
  }

  /** An empty name brings the old one back. */
  set(community: Named, name: string): void {
    if (name.trim() === "") this.given.delete(keyOf(community));
    else this.given.set(keyOf(community), name.trim());
    this.version++;
    this.shelf.setItem(this.place, JSON.stringify([...this.given]));
  }
}
