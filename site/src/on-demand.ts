// Loads figure-tools.ts, which is a script of its own, when an embedded element first needs it.

import type { Tools } from "./figure-tools.ts";
import { loadScript } from "./scripts.ts";

let loadingTools: Promise<unknown> | undefined;

export async function loadTools(): Promise<Tools> {
  if (!globalThis.planscopeTools) {
    loadingTools ??= loadScript(BUILD.workbench).finally(() => {
      loadingTools = undefined; // after a failure, the next need tries again
    });
    await loadingTools;
  }
  if (!globalThis.planscopeTools) throw new Error(`${BUILD.workbench} is incomplete`);
  return globalThis.planscopeTools;
}
