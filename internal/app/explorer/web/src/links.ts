// A link holds changes, not an address, so that a click applies them to the state of that moment.

import { h, type Attributes, type Child } from "./dom";
import { change, format, type State } from "./state";
import type { Store } from "./store";

const changesOf = new WeakMap<Element, State>();

export function linked<E extends Element>(anchor: E, changes: State): E {
  changesOf.set(anchor, changes);
  anchor.setAttribute("href", "#");
  return anchor;
}

export const link = (changes: State, attributes: Attributes, ...children: Child[]): HTMLAnchorElement =>
  linked(h("a", attributes, ...children), changes);

export function followLinks(store: Store): void {
  // The address is for copying, and for new tabs.
  for (const type of ["pointerover", "pointerdown", "focusin"]) {
    addEventListener(type, ({ target }) => {
      const [anchor, changes] = linkAt(target);
      if (changes) anchor?.setAttribute("href", format(change(store.state, changes)));
    });
  }
  addEventListener("click", (event) => {
    const [anchor, changes] = linkAt(event.target);
    if (!changes || event.ctrlKey || event.metaKey || event.shiftKey) return;
    event.preventDefault();
    // The second half of a double click lands on whatever the first half put there.
    if (event.detail < 2 || anchor?.closest(".pager, th")) store.go(changes);
  });
}

function linkAt(target: EventTarget | null): [Element | null, State | undefined] {
  const anchor = target instanceof Element ? target.closest("a") : null;
  return [anchor, anchor ? changesOf.get(anchor) : undefined];
}

/** Gives a way to wait until no link is held down. One that is replaced under the pointer loses its click. */
export function watchPresses(): () => Promise<void> {
  let released = Promise.resolve();
  addEventListener("pointerdown", (event) => {
    if (event.button !== 0 || event.ctrlKey || !linkAt(event.target)[1]) return;
    released = new Promise((resolve) => {
      for (const type of ["pointerup", "pointercancel"]) addEventListener(type, () => setTimeout(resolve), { once: true });
    });
  });
  return () => released;
}
