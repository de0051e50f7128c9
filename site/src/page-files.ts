// Several files at once are a plan with its SQL, or else a workload. Only Go can tell, and by then their event is over.

import type { Desk } from "./desk.ts";
import { hasOpenDialog } from "./dom.ts";
import { mayJoin } from "./joining.ts";

/** Call this before the workload is set up, which takes every drop of several files that reaches it. */
export function joinFilesFirst(scope: HTMLElement, desk: Desk): void {
  let handedOn: Event | undefined;

  desk.takeMany = (files) => {
    const dataTransfer = new DataTransfer();
    for (const file of files) dataTransfer.items.add(file);
    handedOn = new DragEvent("drop", { dataTransfer, cancelable: true });
    dispatchEvent(handedOn);
  };

  function intake(event: Event, transfer: DataTransfer | null): void {
    if (!transfer || event === handedOn || hasOpenDialog(document, scope.shadowRoot)) return;
    const files = [...transfer.files];
    const hasFolder = [...transfer.items].some((item) => item.webkitGetAsEntry()?.isDirectory);
    if (hasFolder || !mayJoin(files)) return;
    event.preventDefault();
    event.stopImmediatePropagation();
    void desk.openFiles(files);
  }
  addEventListener("drop", (event) => intake(event, event.dataTransfer), true);
  addEventListener("paste", (event) => intake(event, event.clipboardData), true);
}
