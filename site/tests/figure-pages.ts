// What the tests of figures share: an author's page, and the two screens that it must work on.

import { execFileSync } from "node:child_process";
import { join } from "node:path";
import { escapeHTML, root } from "./harness.ts";

export const screens = { desktop: { width: 1280, height: 800 }, phone: { width: 360, height: 700 } };

export const head = '<!doctype html><meta charset="utf-8"><meta name="viewport" content="width=device-width">';
export const script = '<script src="planscope/planscope.js"></script>';

export function column(body) {
  return `${head}<main style="max-width:688px">${body}</main>`;
}

export function element(text, attributes = "", rest = "") {
  return `<plan-scope ${attributes}><pre>${escapeHTML(text)}</pre>${rest}</plan-scope>`;
}

export function embedCode(input, ...options) {
  return execFileSync(join(root, "dist/planscope"), ["--format", "embed", ...options], { input, encoding: "utf8" });
}

/** The scale at which the picture in sight is shown. */
export function scaleOf(scope) {
  return scope
    .locator("svg.plan:visible")
    .evaluate((svg) => svg.getBoundingClientRect().width / svg.viewBox.baseVal.width);
}
