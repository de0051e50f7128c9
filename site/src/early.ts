// Inline in the hosted page's head, so that the modules are compiled while the page's own script is on its way.

import { compileBoth } from "./compile.ts";
import { missingFile } from "./missing.ts";

if (location.protocol !== "file:") {
  globalThis.planscopeCompiling = compileBoth((name) => fetch(BUILD[name], { priority: "low" }));
  globalThis.planscopeCompiling.catch(() => undefined); // modules.ts meets the failure when it waits
}

// Without the page's own script, nothing else could say what is wrong.
const script = document.querySelector<HTMLScriptElement>("script[src]");
script?.addEventListener("error", () => {
  const alert = Object.assign(document.createElement("p"), { role: "alert" });
  alert.textContent = missingFile(script.getAttribute("src") ?? "");
  document.querySelector("main")?.replaceChildren(alert);
});
