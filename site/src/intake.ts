// Pastes, drops and Ctrl+Z, wherever they land. An element listens within itself, and the page on its whole document.

import type { Side } from "./comparing.ts";
import type { Desk } from "./desk.ts";
import { hasOpenDialog } from "./dom.ts";
import { isLargeJSON } from "./loading.ts";

/** These take pastes and Ctrl+Z for themselves. */
const FIELDS = "input, .intake textarea";

function pathOf(event: Event): HTMLElement[] {
  return event.composedPath().filter((target) => target instanceof HTMLElement);
}

/** The box that an event is aimed at, if any. */
function sideOf(event: Event): Side | undefined {
  const box = pathOf(event).find((element) => element.matches(".box"));
  return box && (box.dataset.text === "1" ? 1 : 0);
}

/** scope is the element that the desk belongs to. */
export function listenForIntake(surface: HTMLElement, scope: HTMLElement, desk: Desk): void {
  // With a dialog open, the focus can be anywhere, and nothing that the user does is meant for the plan behind it.
  const behindDialog = (): boolean => hasOpenDialog(surface, scope.shadowRoot);
  const isOurs = (event: Event): boolean =>
    scope.hasAttribute("editable") && !event.defaultPrevented && !behindDialog() && !pathOf(event)[0]?.matches(FIELDS);
  // Except the dialog that asks for a paste. It gets out of the way before any listener looks.
  const makeWay = (): void => scope.shadowRoot?.querySelector<HTMLDialogElement>("dialog:has(.takes-paste)")?.close();
  surface.addEventListener("paste", makeWay, true);
  surface.addEventListener("drop", makeWay, true);

  surface.addEventListener("paste", (event) => {
    const text = event.clipboardData?.getData("text/plain") ?? "";
    const files = [...(event.clipboardData?.files ?? [])];
    const [file] = files;
    if (!isOurs(event) || !(text.trim() || file)) return;
    event.preventDefault();
    // After Ctrl+A outside a box, all that is drawn next would be selected too.
    if (sideOf(event) === undefined) getSelection()?.removeAllRanges();
    // A file manager copies a file with its name as the text; a spreadsheet copies text with a picture of it.
    if (file && !file.type.startsWith("image/")) void desk.openFiles(files, sideOf(event));
    else if (isLargeJSON(text)) void desk.openFile(new Blob([text]), sideOf(event));
    else if (text.trim()) void desk.paste(text, sideOf(event));
  });

  const hasFile = (event: DragEvent): boolean =>
    scope.hasAttribute("editable") && !!event.dataTransfer?.types.includes("Files");
  surface.addEventListener("dragover", (event) => {
    if (hasFile(event)) event.preventDefault();
  });
  surface.addEventListener("drop", (event) => {
    const text = event.dataTransfer?.getData("text/plain");
    const files = [...(event.dataTransfer?.files ?? [])];
    const onClosedBox = pathOf(event).some((element) => element.matches(".box:not(.editing)"));
    if (event.defaultPrevented || !(hasFile(event) || onClosedBox)) return;
    event.preventDefault(); // or the browser would leave the page for the file
    if (behindDialog()) return;
    if (files.length > 0) void desk.openFiles(files, sideOf(event));
    else if (text) void desk.paste(text, sideOf(event));
  });

  surface.addEventListener("keydown", (event) => {
    const key = (event.ctrlKey || event.metaKey) && !event.altKey ? event.key.toLowerCase() : "";
    const redoes = key === "y" || (key === "z" && event.shiftKey);
    if (!(redoes || key === "z") || !isOurs(event)) return;
    // Typing that the browser has undone in a box is the browser's to redo.
    if (redoes && !desk.history.canRedo && pathOf(event)[0]?.matches("textarea")) return;
    // Even with nothing to undo, since the browser would reach back to old typing from anywhere on the page.
    event.preventDefault();
    if (redoes) desk.redo();
    else desk.undo();
  });
}
