// The Worker: Go and Graphviz side by side. site/build puts Go's wasm_exec.js in front of this.

import type { Modules } from "./compile.ts";
import { Graphviz } from "./graphviz.ts";
import type { Request } from "./protocol.ts";

export type Job = { request: Request; bytes?: Uint8Array; texts: string[] } | { file: Blob };

interface Answer {
  /** JSON. */
  response: string;
  parts: Record<string, string>;
}

/** After a `crash` the Worker is of no more use. */
export type Reply =
  (Answer & { memory: number }) | { text: string; memory: number } | { refusal: string } | { crash: string };

/** How much of a file has been read, from 0 to 1. The reply is still to come. */
export interface Progress {
  done: number;
}

declare const FileReaderSync: new () => { readAsArrayBuffer(blob: Blob): ArrayBuffer };
declare const Go: new () => {
  env: Record<string, string>;
  importObject: WebAssembly.Imports;
  run(instance: WebAssembly.Instance): Promise<void>;
};

const scope = globalThis as unknown as {
  onmessage: (event: MessageEvent<Modules | Job>) => void;
  postMessage(message: Reply | Progress): void;
  graphviz(dot: string): string | Error;
  planscope(request: string, bytes: Uint8Array | undefined, ...texts: string[]): Answer | Error | undefined;
  decode(next: (most: number) => Uint8Array | Error, size: number): string | Error | undefined;
};

async function start(modules: Modules): Promise<WebAssembly.Memory> {
  const graphviz = new Graphviz(modules.graphviz);
  scope.graphviz = (dot) => {
    try {
      return graphviz.layout(dot);
    } catch (error) {
      return new Error(String(error));
    }
  };
  const go = new Go();
  go.env = { GODEBUG: "gcstoptheworld=1" }; // the module has no write barriers; see site/build/compile.go
  const instance = await WebAssembly.instantiate(modules.go, go.importObject);
  void go.run(instance);
  graphviz.prepare();
  return instance.exports.mem as WebAssembly.Memory;
}

const CHUNK_BYTES = 4 << 20;

/** Gives Go a file piece by piece. Go cannot wait for a promise, so the reads are synchronous. */
function stream(file: Blob): (most: number) => Uint8Array | Error {
  const reader = new FileReaderSync();
  let chunk = new Uint8Array();
  let offset = 0;
  return (most) => {
    if (chunk.length === 0 && offset < file.size) {
      scope.postMessage({ done: offset / file.size });
      try {
        chunk = new Uint8Array(reader.readAsArrayBuffer(file.slice(offset, offset + CHUNK_BYTES)));
      } catch (error) {
        return new Error(String(error)); // a throw would end Go
      }
      offset += CHUNK_BYTES;
    }
    const piece = chunk.subarray(0, most);
    chunk = chunk.subarray(piece.length);
    return piece;
  };
}

function work(job: Job, memory: WebAssembly.Memory): Reply {
  const result =
    "file" in job
      ? scope.decode(stream(job.file), job.file.size)
      : scope.planscope(JSON.stringify(job.request), job.bytes, ...job.texts);
  if (result === undefined) throw new Error("the analyzer stopped"); // Go panicked, and has exited
  if (result instanceof Error) return { refusal: result.message };
  const size = memory.buffer.byteLength;
  return typeof result === "string" ? { text: result, memory: size } : { ...result, memory: size };
}

let started: Promise<WebAssembly.Memory>;

scope.onmessage = async ({ data }) => {
  try {
    if ("go" in data) started = start(data);
    else scope.postMessage(work(data, await started));
  } catch (error) {
    scope.postMessage({ crash: String(error) });
  }
};
