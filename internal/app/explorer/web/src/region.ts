import { byId, put, type Child } from "./dom";

/** A part of the page that is built anew only when what it shows changes, and does not drop the focus then. */
export class Region {
  readonly element: HTMLElement;
  private inputs: unknown[] = [];

  constructor(id: string) {
    this.element = byId(id, HTMLElement);
  }

  /** Tells whether it was built. The focus returns to the element with the same data-key, or else to the heading. */
  show(inputs: unknown[], build: () => Child[]): boolean {
    if (inputs.length === this.inputs.length && inputs.every((input, i) => input === this.inputs[i])) return false;
    this.inputs = inputs;
    const { element } = this;
    const focused = element.contains(document.activeElement) ? document.activeElement : null;
    const key = focused?.getAttribute("data-key");
    put(element, ...build());
    if (focused) {
      const same = key && element.querySelector<HTMLElement>(`[data-key="${CSS.escape(key)}"]`);
      (same || (element.querySelector<HTMLElement>("h2, a, input") ?? byId("drawing", HTMLElement))).focus({ preventScroll: true });
    }
    return true;
  }

  clear(): void {
    this.show([], () => []);
  }
}
