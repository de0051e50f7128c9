// What the benchmark's parts share.

import { execFileSync } from "node:child_process";
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { brotliCompressSync, constants } from "node:zlib";
import { chromium } from "@playwright/test";
import { chromiumOptions, serve } from "../tests/browsers.mjs";

export const RUNS = Number(process.env.RUNS ?? 5);

/** @param {string} relative */
export const path = (relative) => fileURLToPath(new URL(relative, import.meta.url));

export const browser = await chromium.launch(chromiumOptions);
export const site = await serve(path("../../dist/site"));

/**
 * @param {number} operators
 * @param {string[]} flags
 */
export function generated(operators, ...flags) {
  return execFileSync(process.execPath, [path("generate.mjs"), ...flags, String(operators)], {
    encoding: "utf8",
    maxBuffer: 1 << 28,
  });
}

/** @param {() => Promise<number> | number} sample */
export async function median(sample) {
  const samples = [];
  for (let run = 0; run < RUNS; run++) samples.push(await sample());
  return samples.sort((a, b) => a - b)[RUNS >> 1];
}

/** @param {number} value */
export const ms = (value) => `${Math.round(value).toLocaleString("en")} ms`;

/** @param {(string | number)[]} cells */
export const row = (...cells) => console.log(`| ${cells.join(" | ")} |`);

/** @param {string[]} names */
export function table(...names) {
  console.log();
  row(...names);
  console.log(`|${"---|".repeat(names.length)}`);
}

// Runs in every page, ahead of its own scripts.
export function instruments() {
  window.painted = () => new Promise((done) => requestAnimationFrame(() => setTimeout(done)));
  window.scope = () => document.querySelector("plan-scope");
  window.timed = async (work) => {
    const start = performance.now();
    if ((await work()) === false)
      throw new Error(`failed: ${scope().shadowRoot.querySelector("[role=alert]")?.textContent}`);
    await painted();
    return performance.now() - start;
  };
  window.paste = (text) =>
    new Promise((done) => {
      const root = scope().shadowRoot;
      scope().addEventListener("plan-change", () => root.querySelector("[data-stage]") && done());
      root.querySelector("textarea").value = text;
      root.querySelector("textarea").dispatchEvent(new Event("input"));
    });
}

/** Opening a window keeps Chromium itself busy for about so long, which no page should be charged with. */
export const WINDOW_MS = 700;
/** The time that someone takes to copy a plan, after opening the page. */
const COPYING_MS = 2500;

export const viewport = { width: 1400, height: 900 };

/** A page in a new context, so with an empty cache. */
export async function newPage() {
  const page = await browser.newPage({ viewport });
  await page.addInitScript(instruments);
  await page.waitForTimeout(WINDOW_MS);
  return page;
}

/** A page that was opened a moment ago, and has drawn nothing yet. @param {string} url */
export async function settledPage(url = site.url) {
  const page = await newPage();
  await page.goto(url);
  await page.waitForTimeout(COPYING_MS);
  return page;
}

/** From start to exit. @param {string[]} flags @param {string} [input] */
export function timeCommand(flags, input) {
  const start = performance.now();
  execFileSync(path("../../dist/planscope"), flags, { input, maxBuffer: 1 << 28 });
  return performance.now() - start;
}

/**
 * Times first visits at 10 Mbit/s and 20 ms, with Brotli, and counts the bytes of one.
 * @param {string} folder
 * @param {string | undefined} index takes the place of the folder's index.html
 * @param {(page: import("@playwright/test").Page, url: string) => Promise<number>} load
 */
export async function onSlowLine(folder, index, load) {
  const compressed = new Map();
  const params = { [constants.BROTLI_PARAM_LGWIN]: constants.BROTLI_MAX_WINDOW_BITS };
  const server = await serve(folder, (name) => {
    const [file, own] = [join(folder, name), name === "/index.html" && index];
    if (!own && !existsSync(file)) return undefined;
    if (!compressed.has(name)) compressed.set(name, brotliCompressSync(own || readFileSync(file), { params }));
    return { body: compressed.get(name), headers: { "content-encoding": "br" } };
  });
  const visitOnce = async () => {
    const page = await newPage();
    const session = await page.context().newCDPSession(page);
    await session.send("Network.enable");
    const line = { offline: false, latency: 20, downloadThroughput: 10e6 / 8, uploadThroughput: -1 };
    await session.send("Network.emulateNetworkConditions", line);
    page.setDefaultTimeout(120_000);
    return load(page, server.url).finally(() => page.close());
  };
  await visitOnce(); // the server compresses each file once
  const time = await median(visitOnce).finally(server.close);
  return { time, bytes: [...compressed.values()].reduce((sum, body) => sum + body.length, 0) };
}

/** @param {import("@playwright/test").Page} page */
export async function clear(page) {
  await page.evaluate(() => scope().show("").then(painted));
  await page.waitForTimeout(400);
}

/**
 * Loads the site, and pastes as soon as it takes a paste. `ms` counts from the start of navigation.
 * @param {import("@playwright/test").Page} page
 * @param {string} url
 * @param {string} text
 * @param {string} expand
 */
export async function visit(page, url, text, expand = "") {
  await page.addInitScript(
    ([text, expand]) => {
      window.first = new Promise((done) => addEventListener("DOMContentLoaded", done)).then(async () => {
        scope().setAttribute("expand", expand);
        await paste(text);
        await painted();
        return { ms: performance.now(), drawn: scope().shadowRoot.querySelectorAll("[data-operator]").length };
      });
    },
    [text, expand],
  );
  await page.goto(url);
  return page.evaluate("first");
}
