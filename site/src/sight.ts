// Brings what the user asked for into sight. In a small element the parts are stacked, and the whole scrolls.

import { find, scrollWithin } from "./dom.ts";
import type { Answer } from "./engine.ts";
import { showLead } from "./listing.ts";
import type { Screen } from "./screen.ts";

/** Pixels between the selection and what would cover it. */
const MARGIN = 8;

export function follow(screen: Screen, action: string, { response: { view }, parts }: Answer): void {
  const { app } = screen;
  // A new list has its first finding open, whichever the view is of.
  const choseFinding = action === "next" || action === "flag";
  if (view.finding && (choseFinding || parts.side !== undefined)) screen.showFinding(view.side ?? 0, view.finding);
  if (parts.statement) scrollWithin(find(app, ".statement"), app.querySelector(".statement mark"));
  // Whoever clicks a row is looking at it.
  const staysPut = ["row", "search", "resize"].includes(action);
  if (parts.rows !== undefined && !staysPut) showLead(screen.part("pane"), parts.pane !== undefined);
  if (action === "open") app.scrollTop = 0;
  else if (action === "line" || action === "cite" || (parts.side !== undefined && (view.selected || view.step))) {
    // With the view at the top, the details that slide up over the bottom cover the least of it.
    app.scrollTop += screen.part("tabs").getBoundingClientRect().top - app.getBoundingClientRect().top;
  }
  if (action === "open" && view.lesson) screen.part("side").scrollTop = 0;
  // The reply is under the choices, and may be out of sight.
  if (action === "choose") for (const box of [screen.part("side"), app]) scrollWithin(box, app.querySelector(".reply"));
  const moved = parts.side !== undefined || action === "resize";
  // A new picture has its place only once it has been laid out.
  if (moved && (view.selected || view.step)) requestAnimationFrame(() => setTimeout(uncoverSelection, 0, screen));
}

/** Scrolls the selection out from under the details, where those lie over the picture. */
function uncoverSelection(screen: Screen): void {
  const { app } = screen;
  const details = screen.part("side");
  const selected = app.querySelector(".listing .lead") ?? app.querySelector(".canvas .selected");
  if (!selected || getComputedStyle(details).position !== "sticky") return;
  const { top, bottom } = selected.getBoundingClientRect();
  const covered = bottom + MARGIN - details.getBoundingClientRect().top;
  const roomAbove = top - MARGIN - app.getBoundingClientRect().top;
  app.scrollTop += Math.max(Math.min(covered, roomAbove), 0);
}

/** Puts the focus on the fix of the finding that is open, or else of the first. Returns its Copy, if it has SQL. */
export function goToFix(screen: Screen): HTMLElement | null {
  const side = screen.part("side");
  const findings = [...side.querySelectorAll<HTMLDetailsElement>("details.finding")];
  const chosen = findings.filter((finding) => finding.open);
  const finding = chosen.find((one) => one.contains(screen.root.activeElement)) ?? chosen[0] ?? findings[0];
  if (!finding) return null;
  finding.open = true;
  const copy = finding.querySelector<HTMLElement>(".code button");
  const control = copy ?? find(finding, "summary");
  control.focus({ preventScroll: true });
  for (const box of [side, screen.app]) scrollWithin(box, control);
  return copy;
}

export function copyFix(screen: Screen): void {
  const copy = goToFix(screen);
  if (copy) {
    copy.click();
    return;
  }
  const hasFinding = screen.part("side").querySelector("details.finding");
  screen.notice(`There is nothing to copy: ${hasFinding ? "this finding has no SQL to run" : "no finding is shown"}.`);
  scrollWithin(screen.app, find(screen.app, ".alerts"));
}
