// Gets the two WebAssembly modules, in whichever way this page's origin allows.

import { compileBoth, type Modules } from "./compile.ts";

declare global {
  var planscopeModules: { go: string; graphviz: string } | undefined;
}

function findScript(): string {
  if (document.currentScript instanceof HTMLScriptElement) return document.currentScript.src;
  if (BUILD.inline) return "";
  // A module has no currentScript, and import.meta would not parse in a classic script. A stack trace names the file.
  return new Error().stack?.match(/(?:https?|file):\/\/\S+?(?=:\d+:\d+)/)?.[0] ?? "";
}

/** Where this script came from, or "" if it is inline. It can only be read while the script first runs. */
export const scriptURL: string = findScript();

export function documentParsed(): Promise<unknown> {
  if (document.readyState !== "loading") return Promise.resolve();
  return new Promise((done) => document.addEventListener("DOMContentLoaded", done));
}

export function fromBase64(text: string): Uint8Array<ArrayBuffer> {
  const binary = atob(text);
  const bytes = new Uint8Array(binary.length);
  for (let i = 0; i < bytes.length; i++) bytes[i] = binary.charCodeAt(i);
  return bytes;
}

/** A browser expands each piece whole, up to a thousandfold, so small pieces let a reader stop in time. */
export function gunzip(bytes: Uint8Array<ArrayBuffer>): ReadableStream<Uint8Array<ArrayBuffer>> {
  const piece = 8192;
  let at = 0;
  const pieces = new ReadableStream<BufferSource>({
    pull(output): void {
      output.enqueue(bytes.subarray(at, at + piece));
      at += piece;
      if (at >= bytes.length) output.close();
    },
  });
  return pieces.pipeThrough(new DecompressionStream("gzip"));
}

/** Runs a classic script from beside this one. That works from any origin, and from a folder. */
export function loadScript(name: string): Promise<unknown> {
  const script = document.createElement("script");
  script.src = new URL(name, scriptURL).href;
  return new Promise((done, fail) => {
    script.onload = done;
    script.onerror = () => fail(new Error(`${name} did not load`));
    document.head.append(script);
  }).finally(() => script.remove());
}

export async function loadModules(): Promise<Modules> {
  if (!BUILD.inline && !scriptURL.startsWith("file:")) {
    const started = globalThis.planscopeCompiling;
    globalThis.planscopeCompiling = undefined; // after a failure, the next try fetches anew
    try {
      return await (started ?? compileBoth((name) => fetch(new URL(BUILD[name], scriptURL))));
    } catch {
      // Another origin without CORS, or a host that does not know the type. A classic script always loads.
    }
  }
  await (BUILD.inline ? globalThis.planscopeModules || documentParsed() : loadScript(BUILD.modules));
  const packed = globalThis.planscopeModules;
  if (!packed) throw new Error("this file is incomplete");
  const headers = { "content-type": "application/wasm" };
  return compileBoth((name) => new Response(gunzip(fromBase64(packed[name])), { headers }));
}
