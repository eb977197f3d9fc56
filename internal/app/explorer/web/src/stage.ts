// The stage shows a scene, and turns the pointer and keys into choices.

import type Sigma from "sigma";
import { byId, put, svg } from "./dom";
import { contains, hoverLabel, placeLabels, type Label } from "./labels";
import type { Glyph, Scene, View } from "./scene";
import type { Circle, Group, NodeDetail } from "./types";
import { drawArrows, drawFocus, drawGround, drawLabels, drawLinks, drawNodes, drawTies, fit } from "./vector";
import { showScene, startSigma, viewOf } from "./webgl";

const padding = 24;
const doubleClickTime = 450;

/** Where the style sheets stack the panels, so that the page scrolls. */
export const narrow = matchMedia("(max-width: 860px)");

const isNear = (a: PointerEvent, b: PointerEvent): boolean => Math.hypot(a.x - b.x, a.y - b.y) < 5;

/** What lies under the pointer. */
export interface Target {
  glyph?: Glyph;
  group?: Group;
}

export class Stage {
  private readonly frame = byId("stage", HTMLElement);
  private readonly canvas = byId("canvas", HTMLElement);
  private readonly ground = byId("ground", SVGSVGElement);
  private readonly marks = byId("marks", SVGSVGElement);
  private readonly hover = byId("hover", SVGSVGElement);
  private readonly zoom = byId("zoom", HTMLElement);
  private started = false;
  private sigma?: Sigma;
  private scene?: Scene;
  private view?: View;
  private labels: Label[] = [];
  private selected?: Glyph;

  constructor(choose: (target: Target) => void) {
    new ResizeObserver(() => (this.sigma ? this.sigma.resize().scheduleRefresh() : this.draw())).observe(this.frame);

    let pressed: PointerEvent | undefined;
    let clicked: PointerEvent | undefined;
    this.frame.addEventListener("pointerdown", (event) => (pressed = event));
    this.frame.addEventListener("pointerup", (event) => {
      // The second half of a double click lands on whatever the first half put there.
      const repeats = clicked && isNear(clicked, event) && event.timeStamp - clicked.timeStamp < doubleClickTime;
      if (pressed?.button === 0 && isNear(pressed, event) && !repeats) choose(this.targetAt(event));
      [pressed, clicked] = [undefined, event];
    });
    narrow.addEventListener("change", () => this.shareGestures());
    // Sigma would answer the page's gestures with a hint, whose style the security policy refuses.
    const keepFromSigma = (event: Event, scrolls: boolean): void => {
      if (scrolls && narrow.matches) event.stopPropagation();
    };
    const early = { capture: true, passive: true };
    this.frame.addEventListener("touchmove", (event) => keepFromSigma(event, event.touches.length < 2), early);
    this.frame.addEventListener("wheel", (event) => keepFromSigma(event, !event.ctrlKey && !event.metaKey), early);
    this.frame.addEventListener("pointermove", (event) => this.point(event.buttons ? {} : this.targetAt(event)));
    this.frame.addEventListener("pointerleave", () => this.point({}));
    this.frame.addEventListener("keydown", (event) => {
      if (!event.ctrlKey && !event.metaKey && !event.altKey && this.move(event.key)) event.preventDefault();
    });
    for (const control of this.zoom.querySelectorAll("button")) control.addEventListener("click", () => this.move(control.value));
  }

  show(scene: Scene | undefined, keepCamera: boolean): void {
    if (scene && !this.started) {
      // Without a GPU, compiling sigma's shaders takes a while; by now the cards are there to read.
      this.started = true;
      this.sigma = startSigma(this.canvas, padding)?.on("afterRender", () => this.draw());
      this.zoom.hidden = !this.sigma;
      this.shareGestures();
    }
    this.scene = scene;
    this.selected = undefined;
    this.frame.classList.toggle("empty", !scene);
    if (!keepCamera) this.sigma?.getCamera().cancelAnimation().setState({ x: 0.5, y: 0.5, ratio: 1 });
    if (this.sigma && scene) showScene(this.sigma, scene);
    else this.draw();
  }

  select(node: NodeDetail | undefined): void {
    const glyphs = this.scene?.glyphs ?? [];
    const before = this.selected;
    const selected = (this.selected = glyphs.find((glyph) => glyph.id === node?.id));
    // A capped picture may have left out some of the node's links.
    const listed = new Set(node?.neighbours.map(({ id }) => id));
    selected?.neighbours.push(...glyphs.filter((glyph) => listed.has(glyph.id) && !selected.neighbours.includes(glyph)));
    this.draw();
    if (selected && selected !== before) this.reveal(selected);
  }

  /** Marks a node or a community, as the pointer would. */
  preview(id: string | undefined, community: string | undefined): void {
    this.point({
      glyph: this.scene?.glyphs.find((glyph) => glyph.id === id),
      group: this.scene?.groups.find((group) => community !== undefined && group.id === community),
    });
  }

  /** What is on the stage now. */
  toPicture(): SVGSVGElement {
    const { scene, view } = this;
    const { width, height } = view ?? { width: 0, height: 0 };
    return svg(
      "svg",
      { width, height, viewBox: `0 0 ${width} ${height}` },
      ...(scene && view ? [...this.drawBeneath(scene, view), this.drawNetwork(scene, view), ...this.drawMarks(view)] : []),
    );
  }

  /** One finger, or the wheel, scrolls a page that can scroll. */
  private shareGestures(): void {
    this.sigma?.setSetting("gestureTarget", narrow.matches ? "shared" : "graph");
  }

  /** Pans to a node that is out of sight. */
  private reveal(glyph: Glyph): void {
    const { sigma, view } = this;
    if (!sigma || !view) return;
    const { x, y } = view.place(glyph);
    const rim = padding / 2;
    if (x < rim || y < rim || x > view.width - rim || y > view.height - rim) sigma.getCamera().setState(sigma.viewportToFramedGraph({ x, y }));
  }

  private drawNetwork(scene: Scene, view: View): SVGElement {
    return svg("g", { opacity: this.selected ? 0.3 : 1 }, drawLinks(scene.links, view, scene.linkOpacity), drawNodes(scene.glyphs, view));
  }

  private drawBeneath(scene: Scene, view: View): SVGElement[] {
    return [drawGround(scene, view), drawArrows(scene.links, view, Math.min(0.85, 2.2 * scene.linkOpacity) * (this.selected ? 0.3 : 1))];
  }

  private drawMarks(view: View): SVGElement[] {
    return [...(this.selected ? [drawFocus(this.selected, view)] : []), drawLabels(this.labels)];
  }

  private draw(): void {
    const { scene } = this;
    this.point({});
    if (!scene) return;
    const view = this.sigma ? viewOf(this.sigma) : fit(scene, this.frame.clientWidth, this.frame.clientHeight, padding);
    this.view = view;
    this.labels = placeLabels(scene, view, this.selected);
    this.canvas.classList.toggle("dimmed", Boolean(this.selected));
    put(this.ground, ...this.drawBeneath(scene, view), !this.sigma && this.drawNetwork(scene, view));
    put(this.marks, ...this.drawMarks(view));
  }

  private targetAt(event: PointerEvent): Target {
    const { scene, view } = this;
    if (!scene || !view) return {};
    const frame = this.frame.getBoundingClientRect();
    const [x, y] = [event.x - frame.x, event.y - frame.y];
    const label = this.labels.find((label) => contains(label, x, y));
    if (label?.glyph ?? label?.group?.id) return label;
    const gap = (circle: Circle): number => Math.hypot(circle.x - x, circle.y - y) - circle.r;
    const group = scene.groups.find((group) => gap(view.place(group)) < 0);
    if (group && view.place(group).r < 45) return { group }; // too small to aim at its nodes
    const within = (slack: number): Glyph | undefined => scene.glyphs.find((glyph) => gap(view.placeNode(glyph)) < slack);
    const glyph = within(0) ?? (group ? undefined : within(5));
    return glyph ? { glyph } : { group };
  }

  private point({ glyph, group }: Target): void {
    const { view } = this;
    this.frame.classList.toggle("pointing", Boolean(glyph ?? group));
    if (view && glyph && glyph !== this.selected) {
      put(this.hover, drawFocus(glyph, view), drawLabels(hoverLabel(glyph, view)));
    } else if (view && group) {
      put(this.hover, drawTies(group, this.scene?.bands ?? [], view), drawLabels(this.labels.filter((label) => label.group)));
    } else {
      put(this.hover);
    }
  }

  /** Pans or zooms for a key, and tells whether the key means anything. */
  private move(key: string): boolean {
    const camera = this.sigma?.getCamera();
    if (!camera) return false;
    const { x, y, ratio } = camera;
    const step = ratio / 8;
    const goal = new Map(
      Object.entries({
        ArrowLeft: { x: x - step },
        ArrowRight: { x: x + step },
        ArrowUp: { y: y + step },
        ArrowDown: { y: y - step },
        "+": { ratio: ratio / 1.6 },
        "=": { ratio: ratio / 1.6 },
        "-": { ratio: ratio * 1.6 },
        "0": { x: 0.5, y: 0.5, ratio: 1 },
      }),
    ).get(key);
    if (goal) void camera.animate(goal, { duration: matchMedia("(prefers-reduced-motion)").matches ? 1 : 150 });
    return Boolean(goal);
  }
}
