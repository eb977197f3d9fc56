// The inspector holds the open community's panel and, over it, the chosen node's.

import { communityPanel } from "./community";
import { byId } from "./dom";
import { recolourOf } from "./legend";
import { nodePanel } from "./node";
import { Region } from "./region";
import type { Shown } from "./shown";

export class Inspector {
  private readonly frame = byId("inspector", HTMLElement);
  private readonly community = new Region("community");
  private readonly node = new Region("node");
  private lastNode?: string;

  show(shown: Shown | undefined): void {
    const hadFocus = this.frame.contains(document.activeElement);
    const { community, node, state } = shown ?? {};
    // The community's panel stays as it is beneath a node's, with its place in the list.
    const opened = this.community.show([community, shown?.members, shown?.names.version, state?.from, state?.to, state?.level], () =>
      shown && community ? communityPanel(community, shown) : [],
    );
    const chosen = this.node.show([node, shown?.reason, shown?.network, shown?.names.version, state?.colour], () =>
      shown && node ? nodePanel(node, recolourOf(shown), shown) : [],
    );
    this.frame.hidden = !community && !node;
    this.community.element.classList.toggle("covered", Boolean(node));
    this.node.element.hidden = !node;
    if (opened) this.community.element.scrollTop = 0;
    if (chosen) this.node.element.scrollTop = 0;

    const returned = !node && !opened && this.lastNode !== undefined;
    const row = returned ? this.community.element.querySelector<HTMLElement>(`[data-node="${CSS.escape(this.lastNode ?? "")}"]`) : null;
    if (hadFocus && (node ? chosen : returned)) (row ?? this.heading() ?? byId("drawing", HTMLElement)).focus({ preventScroll: true });
    this.lastNode = node?.id;
  }

  heading(): HTMLElement | null {
    return this.node.element.querySelector("h2") ?? this.community.element.querySelector("h2");
  }
}
