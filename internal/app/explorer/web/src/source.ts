// The page asks the same questions of a server and of a report's recorded answers.

import type { State } from "./state";

export type Params = Record<string, string | undefined>;

export interface Source {
  /** A report's searches. A server, which answers any, has none. */
  readonly searches?: State[];
  has(path: string, params: Params): boolean;
  json<T>(path: string, params: Params, signal?: AbortSignal): Promise<T>;
  text(path: string, params: Params): Promise<string>;
}

/** A refusal, worded for the user. */
export class Problem extends Error {
  constructor(
    message: string,
    readonly status = 0,
  ) {
    super(message);
  }
}

export const switched = "The server has read its files anew, and the page now shows those.";

const given = (params: Params): [string, string][] =>
  Object.entries(params).filter((entry): entry is [string, string] => entry[1] !== undefined);

class Server implements Source {
  private revision?: string;

  constructor(private readonly replaced: () => void) {}

  has(): boolean {
    return true;
  }

  async json<T>(path: string, params: Params, signal?: AbortSignal): Promise<T> {
    return JSON.parse(await this.text(path, params, signal)) as T;
  }

  async text(path: string, params: Params, signal?: AbortSignal): Promise<string> {
    const gone = (): never => {
      throw new Problem("The server does not answer. Is kith serve still running?");
    };
    const response = await fetch(`api/${path}?${new URLSearchParams(given(params)).toString()}`, { signal }).catch(gone);
    const body = await response.text().catch(gone);
    const earlier = this.revision;
    this.revision = response.headers.get("Kith-Revision") ?? earlier;
    if (earlier !== undefined && earlier !== this.revision) {
      this.replaced();
      throw new Problem(switched); // this answer must not be shown beside the earlier ones
    }
    if (response.ok) return body;
    const worded = response.headers.get("Content-Type") === "application/json";
    throw new Problem(worded ? (JSON.parse(body) as { error: string }).error : `The server answered ${response.status} ${response.statusText}.`, response.status);
  }
}

interface Recording {
  searches: State[];
  answers: { path: string; params: Params; body: unknown }[];
}

class Report implements Source {
  readonly searches: State[];
  private readonly answers: Map<string, unknown>;

  constructor(recording: Recording) {
    this.searches = recording.searches;
    this.answers = new Map(recording.answers.map(({ path, params, body }) => [Report.key(path, params), body]));
  }

  /** A report has one answer to a search, whatever the settings and years. */
  private static key(path: string, params: Params): string {
    return JSON.stringify([decodeURIComponent(path), params.q ?? "", params.around, params.id, params.level ?? "1", params.offset ?? "0"]);
  }

  has(path: string, params: Params): boolean {
    return this.answers.has(Report.key(path, params));
  }

  json<T>(path: string, params: Params): Promise<T> {
    if (!this.has(path, params)) return Promise.reject(new Problem("This report does not hold that. kith serve shows everything.", 404));
    return Promise.resolve(this.answers.get(Report.key(path, params)) as T);
  }

  text(path: string, params: Params): Promise<string> {
    return this.json(path, params);
  }
}

/** `replaced` is called when the server turns out to have switched to other data. */
export async function openSource(replaced: () => void): Promise<Source> {
  const packed = document.getElementById("recording")?.dataset.gzip;
  if (!packed) return new Server(replaced);
  const bytes = Uint8Array.from(atob(packed), (letter) => letter.charCodeAt(0));
  const unpacked = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"));
  return new Report((await new Response(unpacked).json()) as Recording);
}
