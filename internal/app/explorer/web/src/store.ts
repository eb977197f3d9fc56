// The store holds the state, and keeps the browser's history in step with it.

import { change, format, parse, type State } from "./state";

/** Why the state is what it is: the user moved on, adjusted a control or used Back, or the page mended it. */
export type Cause = "move" | "adjust" | "travel" | "mend";

export class Store {
  state: State;
  private readonly listeners: ((cause: Cause) => void)[] = [];

  constructor(
    private readonly record: (how: "pushState" | "replaceState", hash: string) => void,
    hash: string,
  ) {
    this.state = parse(hash);
  }

  listen(listener: (cause: Cause) => void): void {
    this.listeners.push(listener);
  }

  /** Only a change adds a Back step, but listeners always hear of it, so that what failed is tried again. */
  go(changes: State, cause: Cause = "move"): void {
    const next = change(this.state, changes);
    if (format(next) !== format(this.state)) this.record("pushState", format(next));
    this.set(next, cause);
  }

  /** Takes the place of the present state, so that Back does not return to it. */
  replace(state: State, cause: Cause = "mend"): void {
    this.record("replaceState", format(state));
    this.set(parse(format(state)), cause);
  }

  /** Follows Back, Forward or an edit of the address. */
  travel(hash: string): void {
    this.set(parse(hash), "travel");
  }

  private set(state: State, cause: Cause): void {
    this.state = state;
    for (const listener of this.listeners) listener(cause);
  }
}
