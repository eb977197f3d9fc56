// sigma.js draws a scene's nodes and links, and moves the camera.

import Graph from "graphology";
import Sigma from "sigma";
import type { FragmentLayer } from "sigma/rendering";
import { maxSlices, type Scene, type View } from "./scene";
import { ink } from "./theme";
import type { Circle } from "./types";
import { hollow } from "./vector";

const slots = Array.from({ length: maxSlices }, (_, i) => i);
const colours = [...slots.map((i) => `slice${i}`), "hole"];
const numbers = [...slots.slice(1).map((i) => `start${i}`), "ring"];

/** Paints a node as a pie, clockwise from the top, hollow if it is a ring. */
function pieLayer(): FragmentLayer {
  const { UNSIGNED_BYTE, FLOAT } = WebGL2RenderingContext;
  return {
    name: "pie",
    uniforms: [],
    attributes: [
      ...colours.map((name) => ({ name, source: name, size: 4 as const, type: UNSIGNED_BYTE, normalized: true })),
      ...numbers.map((name) => ({ name, source: name, size: 1 as const, type: FLOAT })),
    ],
    glsl: `
vec4 layer_pie(${[...colours.map((name) => `vec4 ${name}`), ...numbers.map((name) => `float ${name}`)].join(", ")}) {
  float turn = fract(atan(context.uv.x, context.uv.y) / 6.2831853);
  float reach = length(context.uv);
  float blur = context.aaWidth / (6.2831853 * max(reach, 0.01));
  vec4 colour = slice0;
  ${slots.slice(1).map((i) => `colour = mix(colour, slice${i}, smoothstep(-blur, blur, turn - start${i}));`).join("\n  ")}
  float outside = smoothstep(-context.aaWidth, context.aaWidth, reach - ${hollow} * context.shapeSize);
  return mix(colour, hole, ring * (1.0 - outside));
}`,
  };
}

const bind = (names: string[]): Record<string, { attribute: string }> =>
  Object.fromEntries(names.map((attribute) => [attribute, { attribute }]));

/** Starts sigma in a container, or gives nothing in a browser without WebGL 2. */
export function startSigma(container: HTMLElement, padding: number): Sigma | undefined {
  if (!document.createElement("canvas").getContext("webgl2")) return undefined;
  const sigma = new Sigma(new Graph(), container, {
    primitives: {
      nodes: {
        layers: [pieLayer()],
        variables: Object.fromEntries<{ type: "color" | "number"; default: string | number }>([
          ...colours.map((name) => [name, { type: "color", default: "#000000" }] as const),
          ...numbers.map((name) => [name, { type: "number", default: 0 }] as const),
        ]),
      },
    },
    styles: { nodes: bind(["x", "y", "size", ...colours, ...numbers]), edges: { ...bind(["color", "opacity"]), size: 0.001 } },
    settings: {
      renderLabels: false, // sigma's own may overlap
      stagePadding: padding,
      minEdgeThickness: 1.6,
      minCameraRatio: 0.04,
      maxCameraRatio: 2,
      zoomToSizeRatioFunction: (ratio) => (ratio < 1 ? ratio ** 0.6 : ratio),
      enableCameraRotation: false,
      allowInvalidContainer: true,
    },
  });
  sigma.getMouseCaptor().on("doubleClick", (event) => event.preventSigmaDefault()); // its first half has chosen something
  return sigma;
}

export function showScene(sigma: Sigma, scene: Scene): void {
  const graph = new Graph({ type: "undirected" });
  const [hole, grey] = [ink("paper"), ink("none")];
  // Keys are numbers, since graphology cannot take an id such as "__proto__".
  const keys = new Map(scene.glyphs.map((glyph, i) => [glyph, i]));
  scene.glyphs.forEach(({ x, y, r, slices, colour, ring }, key) => {
    const attributes: Record<string, string | number> = { x, y, size: r, hole, ring: Number(ring) };
    for (const i of slots) {
      attributes[`slice${i}`] = slices[i]?.colour ?? colour;
      attributes[`start${i}`] = slices[i] ? (slices[i - 1]?.end ?? 0) : 9;
    }
    graph.addNode(key, attributes);
  });
  for (const { from, to, colour } of scene.links) {
    graph.addEdge(keys.get(from), keys.get(to), { color: colour ?? grey, opacity: scene.linkOpacity });
  }
  sigma.setCustomBBox(scene.bounds).setGraph(graph);
}

export function viewOf(sigma: Sigma): View {
  const origin = sigma.graphToViewport({ x: 0, y: 0 });
  const scale = sigma.graphToViewport({ x: 1, y: 0 }).x - origin.x;
  const nodeScale = sigma.scaleSize(1);
  const placer = (radiusScale: number) => ({ x, y, r }: Circle): Circle => ({
    x: origin.x + x * scale,
    y: origin.y - y * scale,
    r: r * radiusScale,
  });
  return { ...sigma.getDimensions(), place: placer(scale), placeNode: placer(nodeScale) };
}
