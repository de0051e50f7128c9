// Turns what the user does in an element into its commands.

import type { Desk } from "./desk.ts";
import { closest, copyCode, find, hasOpenDialog } from "./dom.ts";
import { handleKey, zoomBy } from "./keyboard.ts";
import { setUpMenu } from "./menus.ts";
import type { Screen } from "./screen.ts";
import { copyFix, goToFix } from "./sight.ts";
import { timelineKey } from "./timeline.ts";

interface Controller {
  act(action: string, argument?: string, side?: number): Promise<unknown>;
  search(): void;
  earlier(): void;
  share(): void;
  exercise(): void;
  cancel(): void;
}

/** The action that a click on a picture or a row stands for. Controls name their own. */
function implied(event: Event): [action?: string, argument?: string] {
  const data = closest(event, "[data-fold], [data-operator], [data-op], [data-row], [data-stage], .frame")?.dataset;
  if (!data) return [];
  if (data.row) return ["row", data.row];
  if (data.fold) return ["fold", data.fold];
  return ["select", data.operator ?? data.op ?? (data.stage ? `s${data.stage}` : "")];
}

export function listen(screen: Screen, desk: Desk, controller: Controller): void {
  const { root, app } = screen;
  const picker = find<HTMLInputElement>(root, "input[type=file]");
  const sideOf = (event: Event): number => Number(closest(event, "[data-side]")?.dataset.side ?? -1);
  const addSQL = (): void => void desk.add(find<HTMLTextAreaElement>(root, ".intake textarea").value);
  const chores: Record<string, (button: HTMLElement) => unknown> = {
    file: () => picker.click(),
    add: addSQL,
    typed: (button) => {
      const { value } = find<HTMLTextAreaElement>(root, ".takes-paste textarea");
      button.closest("dialog")?.close();
      if (value.trim()) void desk.paste(value);
    },
    copy: copyCode,
    fix: () => goToFix(screen),
    undo: () => desk.undo(),
    back: () => desk.goBack(),
    redo: () => desk.redo(),
    earlier: () => controller.earlier(),
    compare: () => desk.toggleComparison(),
    swap: () => desk.swap(),
    keep: (button) => desk.keep(button.dataset.arg === "1" ? 1 : 0),
    line: () => desk.goToError(),
    insert: () => desk.insertInstead(),
    share: () => controller.share(),
    exercise: (button) => {
      button.closest("dialog")?.close();
      controller.exercise();
    },
    cancel: () => controller.cancel(),
  };

  for (const menu of root.querySelectorAll<HTMLElement>(".menu")) setUpMenu(menu, app);

  app.addEventListener("click", (event) => {
    const control = closest(event, "button, summary");
    const { act, arg, zoom, do: chore } = control?.dataset ?? {};
    const [action, argument] = act ? [act, arg] : implied(event);
    const selectsText = closest(event, ".source, .listing") && getSelection()?.toString();
    if (control && chore) chores[chore]?.(control);
    else if (zoom) zoomBy(zoom, screen.viewports);
    else if (action && !selectsText) void controller.act(action, argument, sideOf(event));
  });

  app.addEventListener("change", ({ target }) => {
    if (target instanceof HTMLSelectElement && target.dataset.act) {
      void controller.act(target.dataset.act, target.value);
    }
    if (target !== picker || !picker.files?.[0]) return;
    void desk.openFiles([...picker.files]);
    picker.value = "";
  });

  screen.part("pane").addEventListener("input", (event) => {
    const isWhole = event instanceof InputEvent && event.inputType.startsWith("insertFrom"); // a paste or a drop
    if (isWhole && closest(event, ".intake")) addSQL();
  });

  screen.part("dialog").addEventListener("input", ({ target }) => {
    const isSearch = target instanceof HTMLInputElement && target.type === "search";
    if (isSearch) void controller.act("look-up", `${target.name} ${target.value}`);
  });

  const keyDown = (event: KeyboardEvent): void => {
    const commands = {
      act: (action: string, argument?: string) =>
        void controller.act(action, argument, action === "move" ? sideOf(event) : -1),
      search: () => controller.search(),
      copyFix: () => copyFix(screen),
      viewports: screen.viewports,
    };
    const ours = screen.drawn && (timelineKey(event) || handleKey(event, commands));
    if (ours) event.preventDefault();
    // The host's own shortcuts, such as a slide deck's, see only the element and cannot tell that we are typing.
    // Space presses a button or scrolls a panel, and Escape closes a dialog.
    const isLocal = !root.host.hasAttribute("app") && ([" ", "Escape"].includes(event.key) || closest(event, "dialog"));
    if (ours || isLocal || closest(event, "input, textarea, select")) event.stopPropagation();
  };
  app.addEventListener("keydown", keyDown);
  // On Planscope's own page the keys work wherever the focus is: after a link or a reload, it is nowhere.
  if (!root.host.hasAttribute("app")) return;
  document.addEventListener("keydown", (event) => {
    if (!event.composedPath().includes(app) && !hasOpenDialog(document, root)) keyDown(event);
  });
}
