// Planscope beside pev2, from handing over the text to the first frame painted with the graph.
//
//   warm  show(), as a paste onto the page calls it, in a page that has drawn before and was emptied; no result is cached
//   cold  from the start of navigation, with an empty cache, on loopback and uncompressed; the text goes into the box
//
// pev2's 200 ms edge animation follows that frame and is not counted.

import { serve } from "../tests/browsers.mjs";
import { clear, generated, median, ms, newPage, path, row, site, table, visit } from "./measure.mjs";

// Runs in pev2's page.
async function draw(text) {
  window.viewer?.unmount();
  if (window.viewer) await painted();
  const warm = await timed(() => {
    window.viewer = Vue.createApp(pev2.Plan, { planSource: text, planQuery: "" });
    window.viewer.mount("#app"); // it parses and lays out in microtasks, so all before the next frame
  });
  return { warm, ms: performance.now(), drawn: document.querySelectorAll("svg.ready .plan-node").length };
}

/** The four files that pev2's README tells an embedder to load. @param {string} text */
const pev2Page = (text) => `<!doctype html><meta charset="utf-8">
<link rel="stylesheet" href="bootstrap/dist/css/bootstrap.min.css"><link rel="stylesheet" href="pev2/dist/pev2.css">
<script src="vue/dist/vue.global.prod.js"></script><script src="pev2/dist/pev2.umd.js"></script>
<div id="app" class="d-flex flex-column vh-100"></div>
<script>${draw}; const text = ${JSON.stringify(text).replaceAll("<", "\\u003c")}, first = draw(text)</script>`;

/**
 * @param {number | undefined} operators how many must be drawn
 * @param {(page: import("@playwright/test").Page) => Promise<{ms: number, drawn: number}>} load
 * @param {(page: import("@playwright/test").Page) => Promise<number>} again
 */
async function time(operators, load, again) {
  let page;
  const cold = await median(async () => {
    await page?.close();
    page = await newPage();
    const first = await load(page);
    if (operators && first.drawn !== operators) throw new Error(`${first.drawn} of ${operators} operators were drawn`);
    return first.ms;
  });
  const warm = await median(() => again(page));
  await page.close();
  return { cold, warm };
}

/** @param {string} text @param {number} operators */
async function timePev2(text, operators) {
  const server = await serve(path("node_modules"), (file) => (file === "/index.html" ? { body: pev2Page(text) } : undefined));
  return time(
    operators,
    (page) => page.goto(server.url).then(() => page.evaluate("first")),
    (page) => page.waitForTimeout(400).then(async () => (await page.evaluate("draw(text)")).warm),
  ).finally(server.close);
}

/** Without a number of operators, the plan opens as it does by default. @param {string} text @param {number} [operators] */
function timePlanscope(text, operators) {
  return time(
    operators,
    (page) => visit(page, site.url, text, operators ? "all" : ""),
    (page) => clear(page).then(() => page.evaluate((text) => timed(() => scope().show(text)), text)),
  );
}

export async function race() {
  table("Operators", "pev2, warm", "Planscope, warm", "Faster", "pev2, cold", "Planscope, cold", "Faster");
  for (const operators of [10, 100, 1000]) {
    const text = generated(operators, "--no-slices");
    const theirs = await timePev2(text, operators);
    const cells = (ours, which) => [ms(theirs[which]), ms(ours[which]), `${(theirs[which] / ours[which]).toFixed(1)}x`];
    const report = (name, ours) => row(name, ...cells(ours, "warm"), ...cells(ours, "cold"));
    report(operators.toLocaleString("en"), await timePlanscope(text, operators));
    if (operators === 1000) report("The same, summarised as it opens", await timePlanscope(text));
  }
}
