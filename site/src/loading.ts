// Reading a file or fetching one, with the progress bar and its Cancel.

import { find } from "./dom.ts";
import type { Screen } from "./screen.ts";

/** Takes the part that is done, from 0 to 1, if that is known. */
type Report = (done?: number) => void;

/** What one load has to work with. */
export interface Loading {
  signal: AbortSignal;
  progress: Report;
  decode(file: Blob): Promise<string | undefined>;
}

export class Loader {
  readonly #screen: Screen;
  readonly #decode: (file: Blob, progress: Report) => Promise<string | undefined>;
  #running: AbortController | undefined;

  constructor(screen: Screen, decode: (file: Blob, progress: Report) => Promise<string | undefined>) {
    this.#screen = screen;
    this.#decode = decode;
  }

  /** Resolves with undefined if the load was cancelled, or another took its place. */
  async run<T>(load: (loading: Loading) => Promise<T>): Promise<T | undefined> {
    this.cancel();
    this.#running = new AbortController();
    const { signal } = this.#running;
    const progress: Report = (done) => signal.aborted || this.#show(done);
    this.#screen.busy = true;
    try {
      const loaded = await load({ signal, progress, decode: (file) => this.#decode(file, progress) });
      return signal.aborted ? undefined : loaded;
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
    this.#screen.busy = false;
    this.#show();
  }

  #show(done?: number): void {
    const bar = find<HTMLProgressElement>(this.#screen.root, "progress");
    if (done === undefined) bar.removeAttribute("value");
    else bar.value = done;
  }
}
