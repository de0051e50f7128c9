// The page around one <plan-scope>. Only the page touches the address bar and storage; the element never does.

import { closest, find, label, messageOf } from "./dom.ts";
import { PlanScope } from "./element.ts";
import { listenForIntake } from "./intake.ts";
import { packedIn, unpackLink } from "./links.ts";
import { keepOffline } from "./offline.ts";
import { joinFilesFirst } from "./page-files.ts";
import { keepProgress } from "./progress.ts";
import { setUpShelf } from "./shelf.ts";
import { storageProblem } from "./stored.ts";
import { keepInTab, recall } from "./tab.ts";
import { setUpTheme } from "./theme.ts";
import { setUpWorkload } from "./workload.ts";

const scope = find<PlanScope>(document, "plan-scope");
const notice = find(scope, "[slot=notice]");
const usualTitle = document.title;

function linkedIn(address: string): string[] {
  return packedIn(new URL(address).hash);
}

/** Once the tab holds the plan, the address need not. It would only go stale. */
function wasKept(): void {
  label(notice, "");
  if (location.hash) history.replaceState(null, "", location.href.replace(/#.*/, ""));
}

function wasNotKept(error: unknown): void {
  label(notice, `${storageProblem(error)} A reload will lose this plan.`);
}

/** Opens the link, if there is one, on top of what the tab had. */
async function start(): Promise<void> {
  const link = linkedIn(location.href);
  const resumed = scope.desk.history.resume(await recall());
  keepInTab(scope, wasKept, wasNotKept);
  try {
    if (link.length > 0) await scope.desk.open(await unpackLink(link));
    else if (resumed) await scope.desk.reopen();
  } catch (error) {
    await scope.desk.reopen();
    scope.fail(messageOf(error));
  }
}

// This also keeps the import of element.ts, which defines the element, from being dropped as a mere type.
if (!(scope instanceof PlanScope)) throw new Error("plan-scope is not defined");
setUpShelf(find(document, "#shelf"), find(document, "#saved"), scope);
listenForIntake(document.documentElement, scope, scope.desk);
joinFilesFirst(scope, scope.desk);
setUpWorkload(find(document, "#many"), scope);
keepProgress(scope);
setUpTheme(find(document, "#theme"), scope);
scope.addEventListener("click", (event) => {
  const engine = closest(event, "[data-sample]")?.dataset.sample;
  if (engine) void scope.act("lesson", engine);
  if (closest(event, "[data-help]")) void scope.act("help", "plans");
});
scope.addEventListener("plan-change", () => {
  const { name } = scope.desk.history.current;
  const title = name ? `${name} · ${usualTitle}` : usualTitle;
  if (document.title !== title) document.title = title;
});
addEventListener("hashchange", ({ newURL }) => {
  const link = linkedIn(newURL); // wasKept may have cleared the address since
  if (link.length > 0) void scope.desk.openLink(link);
});
void start();
keepOffline();
