import { h } from "./dom";
import { storage } from "./storage";
import type { Info, Theme } from "./types";

const root = document.documentElement;
const system = matchMedia("(prefers-color-scheme: dark)");
let palette: Info["palette"] = { light: [], dark: [] };

export const theme = (): Theme => (root.dataset.theme === "dark" ? "dark" : "light");

/** Follows the system's theme until the user presses the toggle, and remembers that choice. */
export function startTheme(toggle: HTMLElement, changed: () => void): void {
  const set = (dark: boolean): void => {
    root.dataset.theme = dark ? "dark" : "light";
    toggle.setAttribute("aria-pressed", String(dark));
  };
  const change = (dark: boolean): void => {
    set(dark);
    setPalette(palette);
    changed();
  };
  const wanted = (): boolean => (storage.getItem("theme") ?? (system.matches ? "dark" : "light")) === "dark";
  set(wanted());
  system.addEventListener("change", () => change(wanted()));
  toggle.addEventListener("click", () => {
    change(theme() === "light");
    storage.setItem("theme", theme());
  });
}

export function setPalette(colours: Info["palette"]): void {
  palette = colours;
  palette[theme()].forEach((colour, i) => root.style.setProperty(`--colour-${i}`, colour));
}

/** One of the style sheet's colours. */
export const ink = (name: "paper" | "text" | "muted" | "none" | "rising" | "falling"): string =>
  getComputedStyle(root).getPropertyValue(`--${name}`).trim();

const slot = (rank: number): number => (rank - 1) % palette.light.length;

/** Gives a community's rank the rank whose colour it is shown in. */
export type Recolour = (rank: number) => number;

/** Colours repeat. Of ranks that would look alike, the first keeps its colour and the others take free ones. Any other rank gets none. */
export function setApart(ranks: number[]): Recolour {
  const few = ranks.slice(0, palette.light.length);
  const free = palette.light.map((_, i) => i).filter((i) => !few.some((rank) => slot(rank) === i));
  const repeats = few.filter((rank, i) => few.slice(0, i).some((earlier) => slot(earlier) === slot(rank)));
  const moved = new Map(repeats.map((rank, i) => [rank, (free[i] ?? slot(rank)) + 1]));
  return (rank) => moved.get(rank) ?? (few.includes(rank) ? rank : 0);
}

/** A colour thinned with the paper's. */
export function faded(colour: string, paper: string): string {
  const share = 0.16;
  const sixDigits = (hex: string): string => (hex.length === 4 ? hex.replace(/\w/g, "$&$&") : hex);
  const channel = (hex: string, i: number): number => parseInt(sixDigits(hex).slice(1 + 2 * i, 3 + 2 * i), 16);
  const mixed = [0, 1, 2].map((i) => Math.round(share * channel(colour, i) + (1 - share) * channel(paper, i)));
  return `#${mixed.map((value) => value.toString(16).padStart(2, "0")).join("")}`;
}

/** The colour of the community of a rank; rank 0 is no community. */
export const colourOf = (rank: number): string => palette[theme()][slot(rank)] ?? ink("none");

/** Gives an element a community's colour as --colour, in whichever theme is on. */
export function tinted<E extends HTMLElement>(element: E, rank: number): E {
  element.style.setProperty("--colour", rank > 0 ? `var(--colour-${slot(rank)})` : "var(--none)");
  return element;
}

/** A bar filled to a share of its length. */
export function meter(share: number): HTMLElement {
  const bar = h("span", { class: "meter" });
  bar.style.setProperty("--share", String(Math.min(1, share || 0)));
  return bar;
}
