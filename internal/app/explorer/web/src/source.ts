// The page asks the same questions of a server and of a report's recorded answers.

import type { Listing } from "./types";

type Params = Record<string, string | undefined>;

export interface Source {
  /** A report's queries. A server, which answers any, has none. */
  readonly queries?: string[];
  /** Changes when the server picks up a new model. */
  readonly revision: string;
  has(path: string, params: Params): boolean;
  json<T>(path: string, params: Params, signal?: AbortSignal): Promise<T>;
  file(path: string, params: Params): Promise<Blob>;
}

/** A refusal, worded for the user. */
export class Problem extends Error {}

const given = (params: Params): [string, string][] =>
  Object.entries(params).filter((entry): entry is [string, string] => entry[1] !== undefined);

class Server implements Source {
  revision = "";

  has(): boolean {
    return true;
  }

  async json<T>(path: string, params: Params, signal?: AbortSignal): Promise<T> {
    return (await (await this.fetch(path, params, signal)).json()) as T;
  }

  async file(path: string, params: Params): Promise<Blob> {
    return (await this.fetch(path, params)).blob();
  }

  private async fetch(path: string, params: Params, signal?: AbortSignal): Promise<Response> {
    const response = await fetch(`api/${path}?${new URLSearchParams(given(params)).toString()}`, { signal }).catch(() => {
      throw new Problem("The server does not answer. Is kith serve still running?");
    });
    this.revision = response.headers.get("Kith-Revision") ?? this.revision;
    if (response.ok) return response;
    const body = (await response.json().catch(() => ({}))) as { error?: string };
    throw new Problem(body.error ?? `The server answered ${response.status} ${response.statusText}.`);
  }
}

interface Recording {
  queries: string[];
  answers: { path: string; params: Params; body: unknown }[];
}

class Report implements Source {
  readonly revision = "";
  readonly queries: string[];
  private readonly answers: Map<string, unknown>;

  constructor(recording: Recording) {
    this.queries = recording.queries;
    this.answers = new Map(recording.answers.map(({ path, params, body }) => [Report.key(path, params), body]));
  }

  private static key(path: string, params: Params): string {
    return JSON.stringify([path, params.q, params.id, params.offset ?? "0"]);
  }

  has(path: string, params: Params): boolean {
    return this.partsOf(path, params).every((part) => this.answers.has(Report.key(part, params)));
  }

  json<T>(path: string, params: Params): Promise<T> {
    if (!this.has(path, params)) return Promise.reject(new Problem("This report does not hold that. kith serve shows everything."));
    return Promise.resolve(this.answers.get(Report.key(path, params)) as T);
  }

  async file(path: string, params: Params): Promise<Blob> {
    const tables = await Promise.all(this.partsOf(path, params).map((part) => this.json<string>(part, params)));
    const withoutHeader = (table: string): string => table.slice(table.indexOf("\n") + 1);
    return new Blob(tables.map((table, i) => (i === 0 ? table : withoutHeader(table))), { type: "text/csv" });
  }

  /** A whole list's table is not recorded: it is its communities' tables, joined. */
  private partsOf(path: string, params: Params): string[] {
    const list = /^(\w+)\/members\.csv$/.exec(path)?.[1];
    const listing = list && (this.answers.get(Report.key(list, params)) as Listing | undefined);
    return listing ? Array.from({ length: listing.total }, (_, i) => `${list}/${i + 1}/members.csv`) : [path];
  }
}

export async function openSource(): Promise<Source> {
  const packed = document.getElementById("recording")?.dataset.gzip;
  if (!packed) return new Server();
  const bytes = Uint8Array.from(atob(packed), (letter) => letter.charCodeAt(0));
  const unpacked = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"));
  return new Report((await new Response(unpacked).json()) as Recording);
}
