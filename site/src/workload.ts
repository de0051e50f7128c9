// The page's ways into a workload: its button, and a drop or paste of many files. The dialog is made on first use.

import { hasOpenDialog, label } from "./dom.ts";
import type { PlanScope } from "./element.ts";
import { WorkloadDialog } from "./workload-dialog.ts";
import { dropped, holdsMany, pasted } from "./workload-files.ts";

export function setUpWorkload(opener: HTMLElement, scope: PlanScope): void {
  let made: WorkloadDialog | undefined;
  /** The open text, if it has several plans and has not been reported on. */
  let transcript = "";

  function relabel(): void {
    const hasSeveral = scope.shadowRoot?.querySelector("[data-act=plan]") && !made?.covers(scope.text);
    transcript = hasSeveral ? scope.text : "";
    const otherwise = made?.hasReport ? "Back to the workload" : "Workload";
    label(opener, transcript ? "Report on all these plans" : otherwise);
    const slot = transcript || made?.hasReport ? "offer" : "open"; // it leaves the menu when it is the likely next step
    if (opener.slot !== slot) opener.slot = slot;
  }

  function workload(): WorkloadDialog {
    if (made) return made;
    made = new WorkloadDialog(scope.desk);
    made.dialog.addEventListener("close", relabel);
    return made;
  }

  opener.addEventListener("click", () => {
    if (transcript) workload().take([pasted(transcript)]);
    else workload().open();
  });
  scope.addEventListener("plan-change", relabel);

  // These run before the element's own, which pass over an event that has been taken.
  function intake(event: Event, transfer: DataTransfer | null): void {
    if (!transfer) return;
    const isForUs = made?.dialog.open || (holdsMany(transfer) && !hasOpenDialog(document));
    if (!isForUs) return;
    const text = transfer.getData("text/plain");
    const [target] = event.composedPath();
    const inField = target instanceof Element && target.matches("input, textarea");
    const hasFiles = [...transfer.files].some((file) => !file.type.startsWith("image/"));
    if (!hasFiles && (inField || !text.trim())) return;
    event.preventDefault();
    workload().take(hasFiles ? dropped(transfer) : [pasted(text)]);
  }
  addEventListener("drop", (event) => intake(event, event.dataTransfer), true);
  addEventListener("paste", (event) => intake(event, event.clipboardData), true);
}
