// Inline in the hosted page's head, so that the modules are compiled while the page's own script is on its way.

import { compileBoth } from "./compile.ts";

if (location.protocol !== "file:") {
  globalThis.planscopeCompiling = compileBoth((name) => fetch(BUILD[name], { priority: "low" }));
  globalThis.planscopeCompiling.catch(() => undefined); // modules.ts meets the failure when it waits
}
