// Asks Go about a workload. It has a Worker of its own, since opening a plan may restart the elements' one.

import { type Answer, bareRequest, Engine } from "./engine.ts";
import type { Stored } from "./stored.ts";
import { type Batch, batches, type Source } from "./workload-files.ts";

export interface Choice {
  table: string;
  key: string;
}

export interface Setup {
  ddl: string;
  nodes: number;
  keys: Choice[];
  whatIf: Choice[];
}

interface Step extends Partial<Batch> {
  step: "start" | "read" | "report" | "export" | "seek" | "find" | "end";
  setup?: Setup;
  format?: string;
  place?: string;
}

export class Cancelled extends Error {}

const KEYS = { plain: "workload", redacted: "redacted workload" };
const NO_TEXTS: string[] = [];

export class WorkloadClient {
  readonly #engine = new Engine();
  readonly #progress: (done: number, plans: string) => void;
  /** The sources that Go has read whole. */
  #read: Source[] = [];
  #cancelled = false;

  constructor(progress: (done: number, plans: string) => void) {
    this.#progress = progress;
  }

  /** Ends the call that is running with a Cancelled. */
  cancel(): void {
    this.#cancelled = true;
    this.#read = [];
    for (const key of Object.values(KEYS)) this.#engine.cancel(key);
  }

  async report(sources: Source[], setup: Setup): Promise<string> {
    await this.#catchUp(sources);
    return (await this.#ask({ step: "report", setup })).report ?? "";
  }

  /** A redacted report needs the files read again, since names are replaced before anything is counted. */
  async export(sources: Source[], setup: Setup, format: string, redact: boolean): Promise<string> {
    await this.#catchUp(sources);
    if (redact) {
      await this.#ask({ step: "start" }, true);
      await this.#send(sources, true);
    }
    const { file = "" } = await this.#ask({ step: "export", setup, format }, redact);
    if (redact) await this.#ask({ step: "end" }, true);
    return file;
  }

  /** Gets a plan's text from its file again. */
  async plan(sources: Source[], place: string): Promise<Stored> {
    await this.#catchUp(sources);
    const { file, index } = await this.#ask({ step: "seek", place });
    for (const { batch, done } of batches(sources.slice(Number(file), Number(file) + 1))) {
      const { text } = await this.#ask({ step: "find", ...(await batch) });
      if (text) return { text, view: { plan: Number(index) } };
      this.#progress(done, "");
    }
    throw new Error("That plan could not be found in its file again.");
  }

  /** Reads only what is new, if Go still has the rest. */
  async #catchUp(sources: Source[]): Promise<void> {
    this.#cancelled = false;
    const kept = this.#read.every((source, i) => source === sources[i]) ? this.#read.length : 0;
    if (kept === sources.length) return;
    this.#read = [];
    if (kept === 0) await this.#ask({ step: "start" });
    const outdated = await this.#send(sources.slice(kept), false);
    if (outdated) {
      await this.#ask({ step: "start" });
      await this.#send(sources, false);
    }
    this.#read = sources;
  }

  /** Returns whether a run has come whole that an earlier report counted in part. */
  async #send(sources: Source[], redact: boolean): Promise<boolean> {
    let outdated = false;
    for (const { batch, done } of batches(sources)) {
      const answer = await this.#ask({ step: "read", ...(await batch) }, redact);
      outdated = answer.outdated === "true";
      this.#progress(done, answer.plans ?? "");
    }
    return outdated;
  }

  async #ask({ bytes, ...step }: Step, redact = false): Promise<Answer["parts"]> {
    if (this.#cancelled) throw new Cancelled();
    const key = redact ? KEYS.redacted : KEYS.plain;
    const request = { ...bareRequest(key, "workload"), argument: JSON.stringify(step), redact };
    const answer = await this.#engine.ask(request, NO_TEXTS, bytes).catch((error) => {
      this.#read = []; // the Worker is gone
      throw error;
    });
    if (!answer) throw new Cancelled();
    if (answer.response.error) throw new Error(answer.response.error);
    return answer.parts;
  }
}
