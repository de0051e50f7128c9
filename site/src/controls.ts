// Keeps the buttons around the editors in step with the open document.
//
// This runs between a paste and its answer. Any write to the DOM then costs a frame, which the graph would have to
// wait for, so only what has changed is written.

import { hasTwoPlans } from "./comparing.ts";
import { find, label } from "./dom.ts";
import type { History } from "./history.ts";

/** comparing is also true while the second box waits for its plan. */
export function showControls(root: ShadowRoot, history: History, comparing: boolean): void {
  const { stored } = history.current;
  const control = (name: string): HTMLElement => find(root, `[data-do=${name}]`);
  const menu = find<HTMLSelectElement>(root, "[data-act=engine]");
  const engine = stored.view.engine ?? "";
  if (menu.value !== engine) menu.value = engine;
  find(root, '.box[data-text="1"]').toggleAttribute("hidden", !comparing);
  for (const button of root.querySelectorAll(".pairing")) button.toggleAttribute("hidden", !hasTwoPlans(stored));
  // Not `disabled`, which would drop the focus, and the next Ctrl+Z with it.
  control("undo").ariaDisabled = history.canUndo ? null : "true";
  control("redo").ariaDisabled = history.canRedo ? null : "true";
  control("compare").ariaPressed = String(comparing);
  label(control("compare"), comparing ? "Stop comparing" : "Compare with a new run");
}
