// Visits by a browser that has been to the page before, and was closed since. It keeps only what is in its profile.

import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { chromium } from "@playwright/test";
import { chromiumOptions } from "../tests/browsers.mjs";
import { instruments, median, viewport, WINDOW_MS } from "./measure.mjs";

/** @typedef {import("@playwright/test").Page} Page */

/** Chromium stores a script's compiled code at the second visit. */
const EARLIER_VISITS = 2;
/** Long enough for a service worker to install, and for optimized WebAssembly to be stored. */
const READING_MS = Number(process.env.READING_MS ?? 6000);

/** @param {string} profile @param {(page: Page) => Promise<any>} work */
async function inNewBrowser(profile, work) {
  const context = await chromium.launchPersistentContext(profile, { ...chromiumOptions, viewport });
  try {
    await context.addInitScript(instruments);
    const page = await context.newPage();
    page.setDefaultTimeout(120_000);
    await page.waitForTimeout(WINDOW_MS);
    return await work(page);
  } finally {
    await context.close();
  }
}

/** Whether a visit takes compiled WebAssembly from the browser's cache. Tracing slows it, so it is not timed. */
async function findsCompiledCode(page, visit) {
  const browser = page.context().browser();
  await browser.startTracing(page, { categories: ["disabled-by-default-devtools.timeline"] });
  await visit(page);
  return (await browser.stopTracing()).includes("v8.wasm.moduleCacheHit");
}

/** @param {(page: Page) => Promise<number>} visit gives the time from the start of navigation */
export async function returningVisits(visit) {
  const profile = mkdtempSync(join(tmpdir(), "planscope-bench-"));
  try {
    for (let earlier = 0; earlier < EARLIER_VISITS; earlier++) {
      await inNewBrowser(profile, (page) => visit(page).then(() => page.waitForTimeout(READING_MS)));
    }
    const returning = await median(() => inNewBrowser(profile, visit));
    return { returning, compiled: await inNewBrowser(profile, (page) => findsCompiledCode(page, visit)) };
  } finally {
    rmSync(profile, { recursive: true });
  }
}
