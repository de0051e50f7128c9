// The shortcuts. render/panel/help.go lists them for the user.

import type { Point } from "./shapes.ts";
import type { Viewport } from "./viewport.ts";

interface Commands {
  act(action: string, argument?: string): void;
  search(): void;
  copyFix(): void;
  viewports: Viewport[];
}

const actions: Record<string, [action: string, argument?: string]> = {
  n: ["next", "+1"],
  p: ["next", "-1"],
  w: ["step", "1"],
  "]": ["step", "+1"],
  "[": ["step", "-1"],
  f: ["fold"],
  Escape: ["select"],
  "?": ["help"],
  s: ["tab", "sql"],
  t: ["tab", "timeline"],
  1: ["tab", "graph"],
  2: ["tab", "outline"],
  3: ["tab", "totals"],
  4: ["tab", "flame"],
  5: ["tab", "text"],
};

const zooms: Record<string, (viewport: Viewport) => void> = {
  "+": (viewport) => viewport.scale(1.3),
  "=": (viewport) => viewport.scale(1.3),
  "-": (viewport) => viewport.scale(1 / 1.3),
  0: (viewport) => viewport.fit(),
};

const BOUND_SQL = ".pane:has(> .listing:not(.unbound))";
const STRIDE = 120;
const arrows: Record<string, Point> = {
  ArrowLeft: { x: STRIDE, y: 0 },
  ArrowRight: { x: -STRIDE, y: 0 },
  ArrowUp: { x: 0, y: STRIDE },
  ArrowDown: { x: 0, y: -STRIDE },
};

export function zoomBy(key: string, viewports: Viewport[]): void {
  for (const viewport of viewports) zooms[key]?.(viewport);
}

function panBy(stride: Point, viewports: Viewport[]): void {
  for (const viewport of viewports) viewport.pan(stride);
}

/** Returns whether the key was one of ours. */
export function handleKey(event: KeyboardEvent, commands: Commands): boolean {
  const target = event.target as Element;
  if (event.ctrlKey || event.metaKey || event.altKey || target.closest("input, textarea, select, dialog")) return false;
  const action = actions[event.key];
  const arrow = arrows[event.key];
  if (action) commands.act(...action);
  else if (event.key === "/") commands.search();
  else if (event.key === "c") commands.copyFix();
  else if (zooms[event.key]) zoomBy(event.key, commands.viewports);
  else if (!arrow || !target.closest(event.shiftKey ? ".frame" : `.frame, ${BOUND_SQL}`)) return false;
  else if (event.shiftKey) panBy(arrow, commands.viewports);
  else commands.act("move", event.key.replace("Arrow", ""));
  return true;
}
