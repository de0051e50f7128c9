// One Worker for all the elements of a page. It gets one job at a time, so that it can be restarted
// between any two: that is the only way to cancel Go, or to get WebAssembly's memory back.

import type { Modules } from "./compile.ts";
import { messageOf } from "./dom.ts";
import type { Joiner } from "./joining.ts";
import { loadModules } from "./modules.ts";
import { MAX_QUERY_BYTES, type Request, type Response } from "./protocol.ts";
import type { Job, Progress, Reply } from "./worker.ts";

export interface Answer {
  response: Response;
  parts: Record<string, string | undefined>;
}

interface Task {
  key: string;
  job(): Job;
  progress?(done: number): void;
  settle(reply: Reply | undefined): void;
}

/** Work that is no longer wanted gets this long to end by itself, which is cheaper than a restart. */
const GRACE_MS = 80;
const MOST_MEMORY = 192 << 20;
/** A first paste gains no more from twice as many. */
const REHEARSALS = 18;
const IDLE_MS = 500;

export function bareRequest(key: string, action: string): Request {
  return { key, action, argument: "", side: -1, redact: false, dark: false, search: "", view: {}, width: 0, height: 0 };
}

/** The Worker's stack can run out before Go has counted to its limit. Each browser has its own words for that. */
function explainCrash(cause: string): string {
  if (/call stack size|too much recursion/.test(cause)) {
    return "This input is nested too deeply to be read here. The limit is 1,000 levels.";
  }
  return `Planscope failed: ${cause}. Your text is still here; try again.`;
}

export class Engine {
  #modules: Promise<Modules> | undefined;
  #worker: Worker | undefined;
  #workerHasModules = false;
  /** The Worker holds so much memory that it is replaced before it reads another text. */
  #swollen = false;
  #running: Task | undefined;
  #waiting: Task[] = [];
  /** For each element, the texts that the Worker has. */
  #held = new Map<string, readonly string[]>();

  /** Gets ready for a paste. A browser compiles and optimizes only code that runs, so idle time goes to running it. */
  async prepare(): Promise<void> {
    await this.#ready();
    for (let round = 0; round < REHEARSALS; round++) {
      while (this.#running) await new Promise((done) => setTimeout(done, IDLE_MS));
      await this.#tell("", "rehearse", String(round));
    }
  }

  /** Resolves with undefined if the request was cancelled. A new array of texts is always read anew. */
  async ask(request: Request, texts: readonly string[], bytes?: Uint8Array): Promise<Answer | undefined> {
    const reply = await this.#submit(request.key, () => {
      if (this.#held.get(request.key) === texts) return { request, bytes, texts: [] };
      this.#held.set(request.key, texts);
      // One character past the limit is enough for Go to refuse it.
      return { request, bytes, texts: texts.map((text) => text.slice(0, MAX_QUERY_BYTES + 1)) };
    });
    return reply && "response" in reply ? { response: JSON.parse(reply.response), parts: reply.parts } : undefined;
  }

  /** Whether a paste is a plan of its own, and not a part of the text around it. */
  async isPlan(pasted: string, head = "", tail = ""): Promise<boolean> {
    const answer = await this.#askOnce("check", [head, pasted, tail]).catch(() => undefined);
    return answer !== undefined && !answer.response.error;
  }

  readonly join: Joiner = async (texts, engine, plan = -1) => {
    const answer = await this.#askOnce("join", texts, { argument: String(plan + 1), view: { engine } });
    if (!answer?.response.joined) throw new Error(answer?.response.error ?? "Cancelled.");
    return { ...answer.response.joined, text: answer.parts.text ?? "" };
  };

  /** Asks about texts that are no element's, which the Worker need not keep. */
  #askOnce(action: string, texts: string[], details?: Partial<Request>): Promise<Answer | undefined> {
    const key = "pasted text";
    return this.ask({ ...bareRequest(key, action), ...details }, texts).finally(() => {
      this.#held.delete(key);
      void this.#tell(key, "close");
    });
  }

  /** Gives a file's text, or of a query's JSON only its record. Resolves with undefined if that was cancelled. */
  async decode(key: string, file: Blob, progress: (done: number) => void): Promise<string | undefined> {
    const reply = await this.#submit(key, () => ({ file }), progress);
    return reply && "text" in reply ? reply.text : undefined;
  }

  /** Drops an element's unanswered requests. */
  cancel(key: string): void {
    for (const task of this.#waiting) {
      if (task.key === key) task.settle(undefined);
    }
    this.#waiting = this.#waiting.filter((task) => task.key !== key);
    const running = this.#running;
    if (running?.key !== key) return;
    running.settle(undefined);
    setTimeout(() => {
      if (this.#running !== running || !this.#workerHasModules) return;
      this.#stop();
      this.#finish(undefined);
    }, GRACE_MS);
  }

  /** Frees what the Worker holds for an element. */
  release(key: string): void {
    this.cancel(key);
    if (!this.#held.has(key)) return;
    this.#held.delete(key);
    void this.#tell(key, "close");
  }

  /** Sends a request whose answer does not matter. */
  #tell(key: string, action: string, argument = ""): Promise<unknown> {
    const job = { request: { ...bareRequest(key, action), argument }, texts: [] };
    return this.#submit("", () => job).catch(() => undefined);
  }

  /** The Worker starts while the modules download. */
  async #ready(): Promise<Worker> {
    this.#modules ??= loadModules();
    this.#worker ??= this.#spawn();
    const modules = await this.#modules.catch((error) => {
      this.#modules = undefined; // the next job tries again
      throw new Error(`Planscope's WebAssembly could not be loaded. ${messageOf(error)}`);
    });
    this.#worker ??= this.#spawn();
    if (!this.#workerHasModules) this.#worker.postMessage(modules);
    this.#workerHasModules = true;
    return this.#worker;
  }

  #spawn(): Worker {
    const url = URL.createObjectURL(new Blob([BUILD.worker], { type: "text/javascript" }));
    const worker = new Worker(url);
    for (const event of ["message", "error"]) {
      worker.addEventListener(event, () => URL.revokeObjectURL(url), { once: true });
    }
    const finish = (reply: Reply): void => {
      if (worker === this.#worker) this.#finish(reply);
    };
    worker.onmessage = ({ data }: MessageEvent<Reply | Progress>) => {
      if ("done" in data) this.#running?.progress?.(data.done);
      else finish(data);
    };
    worker.onerror = ({ message }) => finish({ crash: message ?? "the Worker did not start" });
    this.#workerHasModules = false;
    return worker;
  }

  async #submit(key: string, job: () => Job, progress?: Task["progress"]): Promise<Reply | undefined> {
    const reply = await new Promise<Reply | undefined>((settle) => {
      this.#waiting.push({ key, job, progress, settle });
      void this.#next();
    });
    if (reply && "refusal" in reply) throw new Error(reply.refusal);
    if (reply && "crash" in reply) throw new Error(explainCrash(reply.crash));
    return reply;
  }

  async #next(): Promise<void> {
    const task = this.#running ? undefined : this.#waiting.shift();
    if (!task) return;
    this.#running = task;
    try {
      let job = task.job();
      if (this.#swollen && "texts" in job && job.texts.length > 0) {
        this.#stop();
        job = task.job();
      }
      const worker = await this.#ready();
      if (this.#running === task) worker.postMessage(job);
    } catch (error) {
      if (this.#running !== task) return;
      this.#stop(); // it never got the texts that it is thought to hold
      this.#finish({ refusal: messageOf(error) });
    }
  }

  #finish(reply: Reply | undefined): void {
    if (reply && "crash" in reply) this.#stop();
    if (reply && "memory" in reply) this.#swollen = reply.memory > MOST_MEMORY;
    this.#running?.settle(reply);
    this.#running = undefined;
    void this.#next();
  }

  #stop(): void {
    this.#worker?.terminate();
    this.#worker = undefined;
    this.#swollen = false;
    this.#held.clear();
  }
}
