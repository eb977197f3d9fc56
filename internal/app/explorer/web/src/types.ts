// The answers of the JSON API, as docs/http-api.md describes them.

export interface Info {
  title: string;
  nodes: number;
  links: number;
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
  communities?: number;
}

export interface Community {
  rank: number;
  name?: string;
  label: string;
  size: number;
  influence: number;
  density: number;
  matches: number;
  shared: number;
  keywords: string[];
  leaders: NodeName[];
}

export interface Listing {
  total: number;
  offset: number;
  limit: number;
  communities: Community[];
  notes: string[];
  map?: { overlapping: number; unassigned: number };
  search?: {
    query: string;
    radius?: number;
    matches: number;
    candidates: number;
    outliers: number;
    seconds: number;
    suggestions: string[];
  };
}

export interface Members extends Community {
  members: Member[];
}

export interface Share {
  rank: number;
  strength: number;
}

export interface NodeDetail extends NodeName {
  degree: number;
  seed: boolean;
  confidence?: number;
  attributes: { name: string; value: string }[];
  keywords: string[];
  memberships: (Share & { label: string })[];
  neighbours: (NodeName & { weight?: number })[];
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

export interface Group extends Circle {
  rank?: number;
  colour: number;
  label: string;
}

export interface Network {
  nodes: Dot[];
  links: [number, number][];
  groups: Group[];
  bands: [number, number, number][];
  legend: { rank: number; label: string }[];
  members: number;
  links_left_out: number;
}

export interface Completions {
  words: { text: string; nodes: number }[];
  nodes: (NodeName & { rank?: number })[];
}
