// The answers of the JSON API, as docs/http-api.md describes them.

export interface Info {
  title: string;
  nodes: number;
  links: number;
  directed: boolean;
  years: number[];
  methods: string[];
  ranks: string[];
  weights: string[];
  palette: Record<Theme, string[]>;
}

export type Theme = "light" | "dark";

export interface NodeName {
  id: string;
  name?: string;
}

export interface Member extends NodeName {
  influence: number;
  match?: boolean;
  by_meaning?: boolean;
  communities?: number;
  papers?: number;
  years?: number[];
}

export interface Named {
  id?: string;
  label: string;
}

export interface Community extends Named {
  id: string;
  rank: number;
  level: number;
  parent?: string;
  parts: number;
  size: number;
  influence: number;
  density: number;
  stability?: number;
  matches: number;
  shared: number;
  keywords: string[];
  leaders: NodeName[];
  within?: Required<Named>;
  counts?: number[];
  trend?: "rising" | "falling";
}

export interface Listing {
  levels: number;
  communities: Community[];
  notes: string[];
  periods?: number[];
  unit?: string;
  map?: { overlapping: number; unassigned: number };
  search?: {
    query: string;
    method: string;
    rank: string;
    radius?: number;
    found?: number;
    covered?: number;
    matches: number;
    by_meaning?: number;
    candidates: number;
    outliers: number;
    fields: { label: string; influence: number }[];
    leaders: Member[];
    related: string[];
    suggestions: string[];
  };
}

export interface Members {
  members: Member[];
}

export interface Share {
  rank: number;
  strength: number;
}

export interface Paper {
  title: string;
  year?: number;
  citations?: number;
}

export interface Neighbour extends NodeName {
  weight?: number;
  direction?: "in" | "out" | "both";
}

export interface NodeDetail extends NodeName {
  degree: number;
  in_links?: number;
  out_links?: number;
  pagerank: number;
  seed: boolean;
  attributes: { name: string; value: string }[];
  keywords: string[];
  memberships: (Share & Required<Named>)[];
  path: (Required<Named> & { confidence?: number })[];
  papers?: number;
  leading_papers?: Paper[];
  neighbours: Neighbour[];
}

export interface Reason {
  community?: string;
  influence?: number;
  match?: boolean;
  by_meaning?: boolean;
  words?: string[];
  related?: string[];
  links?: string[];
  papers?: number;
  leading_papers?: Paper[];
}

export interface Circle {
  x: number;
  y: number;
  r: number;
}

export interface Dot extends Member, Circle {
  group: number;
  memberships: Share[];
}

export interface Group extends Circle, Named {
  colour: number;
}

export interface Network {
  nodes: Dot[];
  directed: boolean;
  links: [number, number][];
  groups: Group[];
  bands: [number, number, number][];
  legend: (Required<Named> & { rank: number })[];
  members: number;
  links_left_out: number;
}

export interface FoundNode extends NodeName {
  community?: string;
  exact?: boolean;
}

export interface Completions {
  words: { text: string; nodes: number }[];
  nodes: FoundNode[];
}
