// Gets plans' texts from files and addresses, one load at a time. Go reads a file as a stream, and of a query's
// JSON it keeps only the record.

import type { Engine } from "./engine.ts";
import { MAX_QUERY_BYTES } from "./protocol.ts";

/** A text that is ready, a file, an address to fetch, or a plan with the texts that join it. */
export type Origin = string | Blob | { url: string } | { plan: Origin; supplements: string[]; engine?: string };

const LARGE_JSON = 4 << 20;

/** Such a text is read as a file is, since handing it to Go whole would take many times its size in memory. */
export function isLargeJSON(text: string): boolean {
  return text.length > LARGE_JSON && /^\s*[{[]/.test(text);
}

export function originOf(text: string): Origin {
  return isLargeJSON(text) ? new Blob([text]) : text;
}

interface ProgressBar {
  busy: boolean;
  /** From 0 to 1, if that is known. */
  progress: number | undefined;
}

export class Loader {
  readonly #engine: Engine;
  readonly #key: string;
  readonly #bar: ProgressBar | undefined;
  #running: AbortController | undefined;

  /** key names the element to the engine. */
  constructor(engine: Engine, key: string, bar?: ProgressBar) {
    this.#engine = engine;
    this.#key = key;
    this.#bar = bar;
  }

  /** Resolves with undefined if the load was cancelled, or another took its place. */
  async load(origins: Origin[]): Promise<string[] | undefined> {
    this.cancel();
    this.#running = new AbortController();
    const { signal } = this.#running;
    if (this.#bar) this.#bar.busy = true;
    try {
      const texts = await Promise.all(origins.map((origin) => this.#read(origin, signal)));
      return !signal.aborted && texts.every((text) => text !== undefined) ? texts : undefined;
    } catch (error) {
      if (signal.aborted) return undefined;
      throw error;
    } finally {
      if (!signal.aborted) this.cancel();
    }
  }

  cancel(): void {
    if (!this.#running) return;
    this.#running.abort();
    this.#running = undefined;
    if (!this.#bar) return;
    this.#bar.busy = false;
    this.#bar.progress = undefined;
  }

  async #read(origin: Origin, signal: AbortSignal): Promise<string | undefined> {
    if (typeof origin === "string") return origin;
    if ("plan" in origin) {
      const text = await this.#read(origin.plan, signal);
      return text && (await this.#engine.join([text, ...origin.supplements], origin.engine)).text;
    }
    const report = (done?: number): void => {
      if (this.#bar && !signal.aborted) this.#bar.progress = done;
    };
    const file = origin instanceof Blob ? origin : await fetchPlan(origin.url, signal, report);
    return this.#engine.decode(this.#key, file, report);
  }
}

/** Stops reading once the limit is passed; Go then refuses the text by name. */
async function fetchPlan(url: string, signal: AbortSignal, report: (done?: number) => void): Promise<Blob> {
  const response = await fetch(url, { signal }).catch(() => {
    const hint =
      location.protocol === "file:"
        ? "A page opened from a file needs the plan as inline text."
        : "Check the address and CORS.";
    throw new Error(`The plan at ${url} could not be fetched. ${hint}`);
  });
  if (!response.ok || !response.body) {
    throw new Error(`The plan at ${url} could not be fetched (status ${response.status}).`);
  }
  const expected = Number(response.headers.get("content-length"));
  let size = 0;
  const limit = new TransformStream<Uint8Array, Uint8Array>({
    transform(chunk, output): void {
      output.enqueue(chunk);
      size += chunk.length;
      report(size <= expected ? size / expected : undefined); // the length is that of a compressed body
      if (size > MAX_QUERY_BYTES) output.terminate();
    },
  });
  return new Response(response.body.pipeThrough(limit)).blob();
}
