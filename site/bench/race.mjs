// Planscope beside pev2, from handing over the text to the first frame painted with the graph and the side panel.
//
//   warm   show(), as a paste onto the page calls it, in a page that has drawn before and was emptied; no result is cached
//   first  the same, in a page that was opened a moment ago and has drawn nothing
//   cold   from the start of navigation, with an empty cache, on loopback and uncompressed; the text goes into the box
//
// pev2's 200 ms edge animation follows that frame and is not counted.

import { execFileSync } from "node:child_process";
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

/** @typedef {import("@playwright/test").Page} Page */
/** @typedef {{time: number, drawn: number}} Drawing */

// Runs in pev2's page.
async function drawPev2(text) {
  window.viewer?.unmount();
  if (window.viewer) await painted();
  const time = await timed(() => {
    window.viewer = Vue.createApp(pev2.Plan, { planSource: text, planQuery: "" });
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
${text ? `<script>const first = (${drawPev2})(${JSON.stringify(text).replaceAll("<", "\\u003c")})</script>` : ""}`;

/** @param {Page} page @param {string} url */
const visitPev2 = (page, url) => page.goto(url).then(() => page.evaluate("first"));

/**
 * @param {number | undefined} operators how many must be drawn
 * @param {string} url of the empty page
 * @param {{visit(page: Page): Promise<{ms: number, drawn: number}>, draw(page: Page): Promise<Drawing>, empty(page: Page): Promise<void>}} viewer
 */
async function time(operators, url, viewer) {
  /** @param {Drawing} drawing */
  const checked = ({ time, drawn }) => {
    if (operators && drawn !== operators) throw new Error(`${drawn} of ${operators} operators were drawn`);
    return time;
  };
  const cold = await median(async () => {
    const page = await newPage();
    const { ms: time, drawn } = await viewer.visit(page).finally(() => page.close());
    return checked({ time, drawn });
  });
  let page;
  const first = await median(async () => {
    await page?.close();
    page = await settledPage(url);
    return checked(await viewer.draw(page));
  });
  const warm = await median(async () => {
    await viewer.empty(page);
    return checked(await viewer.draw(page));
  });
  await page.close();
  return { warm, first, cold };
}

/** @param {string} text @param {number} operators */
async function timePev2(text, operators) {
  const bodies = { "/index.html": pev2Page(text), "/empty.html": pev2Page() };
  const server = await serve(path("node_modules"), (name) => bodies[name] && { body: bodies[name] });
  return time(operators, `${server.url}empty.html`, {
    visit: (page) => visitPev2(page, server.url),
    draw: (page) => page.evaluate(drawPev2, text),
    empty: (page) => page.waitForTimeout(400),
  }).finally(server.close);
}

/** Without a number of operators, the plan opens as it does by default. @param {string} text @param {number} [operators] */
function timePlanscope(text, operators) {
  const expand = operators ? "all" : "";
  return time(operators, site.url, {
    visit: (page) => visit(page, site.url, text, expand),
    draw: (page) => page.evaluate(drawPlanscope, [text, expand]),
    empty: clear,
  });
}

/** @param {number} theirs @param {number} ours */
const times = (theirs, ours) => `${(theirs / ours).toFixed(1)}x`;

export async function race() {
  const results = [];
  for (const operators of [10, 100, 1000]) {
    const text = generated(operators, "--no-slices");
    const theirs = await timePev2(text, operators);
    results.push([operators.toLocaleString("en"), theirs, await timePlanscope(text, operators)]);
    if (operators === 1000) results.push(["1,000, summarised as they open", theirs, await timePlanscope(text)]);
  }
  table("Case", "Operators", "pev2", "Planscope", "Faster");
  for (const [which, name] of Object.entries({ warm: "Warm", first: "First paste", cold: "Cold" })) {
    for (const [operators, theirs, ours] of results) {
      row(name, operators, ms(theirs[which]), ms(ours[which]), times(theirs[which], ours[which]));
    }
  }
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
