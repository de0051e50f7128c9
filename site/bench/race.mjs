// Planscope beside pev2, from handing over the text to the first frame painted with the graph and the side panel.
//
//   warm       show(), as a paste onto the page calls it, in a page that has drawn before and was emptied; no result is cached
//   fixed      the same with the plan's SQL, which Planscope binds and rewrites
//   first      as warm, in a page that was opened a moment ago and has drawn nothing
//   returning  from the start of navigation to a link, in a browser that has just started and has the files in its caches
//   cold       from the start of navigation, with an empty cache, on loopback and uncompressed; the text goes into the box
//
// pev2's 200 ms edge animation follows that frame and is not counted.

import { execFileSync } from "node:child_process";
import { gzipSync } from "node:zlib";
import { serve } from "../tests/browsers.mjs";
import {
  clear,
  generated,
  median,
  ms,
  newPage,
  onSlowLine,
  path,
  row,
  settledPage,
  site,
  table,
  visit,
} from "./measure.mjs";
import { returningVisits } from "./returning.mjs";

/** @typedef {import("@playwright/test").Page} Page */
/** @typedef {{time: number, drawn: number}} Drawing */

// Runs in pev2's page.
async function drawPev2([planSource, planQuery = ""]) {
  window.viewer?.unmount();
  if (window.viewer) await painted();
  const time = await timed(() => {
    window.viewer = Vue.createApp(pev2.Plan, { planSource, planQuery });
    window.viewer.mount("#app"); // it parses and lays out in microtasks, so all before the next frame
  });
  return { time, ms: performance.now(), drawn: document.querySelectorAll("svg.ready .plan-node").length };
}

// Runs in Planscope's page.
async function drawPlanscope([text, expand]) {
  const root = scope().shadowRoot;
  scope().setAttribute("expand", expand);
  const time = await timed(() => scope().show(text));
  if (!root.querySelector(".side > *").checkVisibility()) throw new Error("the side panel was not painted");
  return { time, drawn: root.querySelectorAll("[data-operator]").length };
}

/** The four files that pev2's README tells an embedder to load. @param {string} [text] to draw at once */
const pev2Page = (text) => `<!doctype html><meta charset="utf-8">
<link rel="stylesheet" href="/bootstrap/dist/css/bootstrap.min.css"><link rel="stylesheet" href="/pev2/dist/pev2.css">
<script src="/vue/dist/vue.global.prod.js"></script><script src="/pev2/dist/pev2.umd.js"></script>
<div id="app" class="d-flex flex-column vh-100"></div>
${text ? `<script>const first = (${drawPev2})(${JSON.stringify([text]).replaceAll("<", "\\u003c")})</script>` : ""}`;

/** @param {Page} page @param {string} url */
const visitPev2 = (page, url) => page.goto(url).then(() => page.evaluate("first"));

/** Opens a link to the plan, and counts from the start of navigation. @param {Page} page */
async function followLink(page, text, expand) {
  await page.addInitScript(() => {
    window.first = new Promise((done) => {
      addEventListener("plan-change", () => scope().shadowRoot.querySelector("[data-stage]") && done(), true);
    })
      .then(painted)
      .then(() => ({ ms: performance.now(), drawn: scope().shadowRoot.querySelectorAll("[data-operator]").length }));
  });
  await page.goto(`${site.url}#v1.${gzipSync(JSON.stringify({ text, view: { expand } })).toString("base64url")}`);
  return page.evaluate("first");
}

/**
 * @typedef {object} Viewer
 * @property {string} url of the empty page
 * @property {(page: Page) => Promise<{ms: number, drawn: number}>} visit
 * @property {(page: Page) => Promise<{ms: number, drawn: number}>} follow a link
 * @property {(page: Page, text: string) => Promise<Drawing>} draw
 * @property {(page: Page) => Promise<void>} empty
 * @property {(page: Page) => Promise<void>} [checkFix]
 */

/** @param {Viewer} viewer @param {{plain: string, withSQL: string}} texts @param {number} [operators] that must be drawn */
async function time(viewer, texts, operators) {
  /** @param {{time?: number, ms?: number, drawn: number}} drawing */
  const checked = ({ time, ms, drawn }) => {
    if (operators && drawn !== operators) throw new Error(`${drawn} of ${operators} operators were drawn`);
    return time ?? ms;
  };
  const cold = await median(async () => {
    const page = await newPage();
    const { ms, drawn } = await viewer.visit(page).finally(() => page.close());
    return checked({ ms, drawn });
  });
  let page;
  const first = await median(async () => {
    await page?.close();
    page = await settledPage(viewer.url);
    return checked(await viewer.draw(page, texts.plain));
  });
  const again = (text) =>
    median(async () => {
      await viewer.empty(page);
      return checked(await viewer.draw(page, text));
    });
  const warm = await again(texts.plain);
  const fixed = await again(texts.withSQL);
  await viewer.checkFix?.(page);
  await page.close();
  const later = await returningVisits(async (page) => {
    const { ms, drawn } = await viewer.follow(page);
    return checked({ ms, drawn });
  });
  return { warm, fixed, first, cold, ...later };
}

async function timePev2(texts, operators) {
  const bodies = { "/index.html": pev2Page(texts.plain), "/empty.html": pev2Page() };
  const headers = { "cache-control": "max-age=31536000, immutable" };
  const server = await serve(path("node_modules"), (name) => ({ body: bodies[name], headers }));
  const visit = (page) => visitPev2(page, server.url);
  const viewer = {
    url: `${server.url}empty.html`,
    visit,
    follow: visit,
    draw: (page, text) => page.evaluate(drawPev2, text.split(/^-- Planscope SQL.*\n/m)),
    empty: (page) => page.waitForTimeout(400),
  };
  return time(viewer, texts, operators).finally(server.close);
}

/** Without a number of operators, the plan opens as it does by default. */
function timePlanscope(texts, operators) {
  const expand = operators ? "all" : "";
  const viewer = {
    url: site.url,
    visit: (page) => visit(page, site.url, texts.plain, expand),
    follow: (page) => followLink(page, texts.plain, expand),
    draw: (page, text) => page.evaluate(drawPlanscope, [text, expand]),
    empty: clear,
    async checkFix(page) {
      const rewritten = await page.locator(".code.fixed").count();
      if (!rewritten) console.log("No fixed query was written, so the rows with SQL time only its binding.");
    },
  };
  return time(viewer, texts, operators);
}

/** @param {number} theirs @param {number} ours */
const times = (theirs, ours) => `${(theirs / ours).toFixed(1)}x`;

const CASES = { warm: "Warm", fixed: "Warm, with SQL", first: "First paste", returning: "Returning", cold: "Cold" };

export async function race() {
  const results = [];
  for (const operators of process.env.OPERATORS?.split(",").map(Number) ?? [10, 100, 1000]) {
    const texts = { plain: generated(operators, "--no-slices"), withSQL: generated(operators, "--no-slices", "--sql") };
    const theirs = await timePev2(texts, operators);
    results.push([operators.toLocaleString("en"), theirs, await timePlanscope(texts, operators)]);
    if (operators === 1000) results.push(["1,000, summarised as they open", theirs, await timePlanscope(texts)]);
  }
  table("Case", "Operators", "pev2", "Planscope", "Faster");
  for (const [which, name] of Object.entries(CASES)) {
    for (const [operators, theirs, ours] of results) {
      row(name, operators, ms(theirs[which]), ms(ours[which]), times(theirs[which], ours[which]));
    }
  }
  const found = results.filter(([, , ours]) => ours.compiled).length;
  console.log(`\n${found} of ${results.length} returning visits found compiled WebAssembly in the browser's cache.`);
}

/** A page of documentation with one plan in it. Planscope's counts until its script has taken the figure over. */
export async function figure() {
  const text = generated(10, "--no-slices");
  const code = execFileSync(path("../../dist/planscope"), ["--format", "embed", "--script", "planscope.js"], {
    input: text,
  });
  const theirs = await onSlowLine(
    path("node_modules"),
    pev2Page(text),
    async (page, url) => (await visitPev2(page, url)).ms,
  );
  const ours = await onSlowLine(
    path("../../dist/site"),
    `<!doctype html><meta charset="utf-8">${code}`,
    async (page, url) => {
      await page.addInitScript(() => {
        window.first = new Promise((done) => addEventListener("DOMContentLoaded", done)).then(painted).then(() => {
          if (!scope().shadowRoot.querySelector("[data-operator]")) throw new Error("the figure was not taken over");
          return performance.now();
        });
      });
      await page.goto(url);
      return page.evaluate("first");
    },
  );
  const kB = ({ bytes }) => `${Math.round(bytes / 1000)} kB`;
  table("One figure, at 10 Mbit/s", "pev2", "Planscope", "Better by");
  row("Time", ms(theirs.time), ms(ours.time), times(theirs.time, ours.time));
  row("Download", kB(theirs), kB(ours), times(theirs.bytes, ours.bytes));
}
