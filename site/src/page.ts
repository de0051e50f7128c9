// The page around one <plan-scope>. Only the page touches the address bar and storage; the element never does.

import { closest, find, messageOf } from "./dom.ts";
import { PlanScope } from "./element.ts";
import { keepOffline } from "./offline.ts";
import { setUpShelf, storageProblem } from "./shelf.ts";
import { isPacked, pack, unpack } from "./stored.ts";

const TAB_KEY = "planscope:tab";
/** Long enough for the graph to be painted first. */
const KEEP_AFTER_MS = 150;

const scope = find<PlanScope>(document, "plan-scope");

/** Keeps the paste for a reload, in storage that ends with the tab. */
function keepInTab(): void {
  let timer: ReturnType<typeof setTimeout> | undefined;
  let latest = 0;
  let [unkept, warned] = [false, false];
  const keep = async (change: number): Promise<void> => {
    const packed = await pack(scope.stored);
    if (change !== latest) return;
    try {
      sessionStorage.removeItem(TAB_KEY); // an older paste must not come back in place of one that does not fit
      if (scope.text) sessionStorage.setItem(TAB_KEY, packed);
      unkept = false;
      if (location.hash) history.replaceState(null, "", location.href.replace(/#.*/, ""));
    } catch (error) {
      if (!warned && scope.text) find(document, "header p").textContent = `${storageProblem(error)} A reload will lose this plan.`;
      warned = true;
    }
  };
  scope.addEventListener("plan-change", () => {
    unkept = scope.text !== "";
    clearTimeout(timer);
    timer = setTimeout(keep, KEEP_AFTER_MS, ++latest);
  });
  // Compression takes time that a closing page does not have, so the last change is kept as it is.
  addEventListener("pagehide", () => {
    try {
      if (unkept) sessionStorage.setItem(TAB_KEY, JSON.stringify(scope.stored));
    } catch {
      // There is nobody left to tell.
    }
  });
}

function keptInTab(): string | null {
  try {
    return sessionStorage.getItem(TAB_KEY);
  } catch {
    return null; // the first paste reports it
  }
}

async function openStored(stored: string | null): Promise<void> {
  if (!stored) return;
  try {
    await scope.restore(isPacked(stored) ? await unpack(stored) : JSON.parse(stored));
  } catch (error) {
    await scope.show(scope.text);
    scope.fail(messageOf(error));
  }
}

function linked(): string | null {
  return isPacked(location.hash.slice(1)) ? location.hash.slice(1) : null;
}

function toggleTheme(): void {
  const dark = scope.hasAttribute("theme") ? scope.getAttribute("theme") === "dark" : matchMedia("(prefers-color-scheme: dark)").matches;
  const theme = dark ? "light" : "dark";
  scope.setAttribute("theme", theme);
  document.documentElement.dataset.theme = theme;
}

if (!(scope instanceof PlanScope)) throw new Error("plan-scope is not defined");
keepInTab();
setUpShelf(find(document, "#shelf"), find(document, "#saved"), scope);
find(document, "#theme").addEventListener("click", toggleTheme);
scope.addEventListener("click", (event) => {
  const engine = closest(event, "[data-sample]")?.dataset.sample;
  if (engine) void scope.act("lesson", engine);
});
document.addEventListener("paste", (event) => {
  const text = event.clipboardData?.getData("text/plain");
  const target = event.composedPath()[0];
  if (text && !(target instanceof HTMLInputElement || target instanceof HTMLTextAreaElement)) void scope.show(text);
});
addEventListener("hashchange", () => openStored(linked()));
const first = linked() ?? keptInTab();
void (first ? openStored(first) : scope.show(""));
keepOffline();
