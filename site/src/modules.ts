// Gets the two WebAssembly modules, in whichever way this page's origin allows.

import { compileBoth, type Modules } from "./compile.ts";
import { documentParsed, loadScript, scriptURL } from "./scripts.ts";

declare global {
  /** What unpack.ts provides. */
  var planscopeModules: ((name: keyof Modules) => Uint8Array<ArrayBuffer>) | undefined;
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
  if (!BUILD.inline) await loadScript(BUILD.modules);
  else if (!globalThis.planscopeModules) await documentParsed(); // they come later in the same file
  const unpack = globalThis.planscopeModules;
  if (!unpack) throw new Error("This file is incomplete.");
  const headers = { "content-type": "application/wasm" };
  return compileBoth((name) => new Response(unpack(name), { headers }));
}
