// Times each feature on a small plan, a large one, and every file that PLANS lists.

import { readFileSync } from "node:fs";
import { basename, delimiter } from "node:path";
import { serve } from "../tests/browsers.mjs";
import { clear, generated, median, ms, newPage, path, row, site, table, timeCommand, visit } from "./measure.mjs";

/** @typedef {(page: import("@playwright/test").Page, text: string) => Promise<number> | number} Feature */

/** @param {import("@playwright/test").Page} page @param {string} text */
const open = (page, text) => clear(page).then(() => page.evaluate((text) => timed(() => paste(text)), text));

/** An action on a plan that was just opened. @param {string[]} command @returns {Feature} */
function action(...command) {
  return async (page, text) => {
    await page.evaluate((text) => scope().show(text).then(painted), text);
    return page.evaluate((command) => timed(() => scope().act(...command)), command);
  };
}

/** @param {string} [format] without one, the time is that of redacting the link @returns {Feature} */
function share(format) {
  return async (page, text) => {
    await page.evaluate((text) => scope().show(text), text);
    const time = await page.evaluate(async (format) => {
      const part = (selector) => scope().shadowRoot.querySelector(selector);
      const until = async (done) => {
        while (!done()) await new Promise((next) => setTimeout(next));
      };
      let saved = false;
      HTMLAnchorElement.prototype.click = () => {
        saved = true;
      };
      part("[name=redact]").checked = false;
      part("[data-do=share]").click();
      await until(() => part("[name=link]").value);
      await painted();
      const start = performance.now();
      part(format ? `[data-share=${format}]` : "[name=redact]").click();
      const refused = () => part(".share [role=status]").textContent.includes("too large");
      await until(() => (format ? saved || refused() : part("[name=link]").value));
      return refused() ? Number.NaN : performance.now() - start;
    }, format);
    await page.keyboard.press("Escape");
    return time;
  };
}

/** @param {string[]} flags @returns {Feature} */
function command(...flags) {
  return (_, input) => timeCommand(flags, input);
}

/** From the start of navigation until all are painted. @param {number} count @returns {Feature} */
function embeds(count) {
  return async (_, text) => {
    const body = `<!doctype html><script src="planscope.js"></script>${"<plan-scope></plan-scope>".repeat(count)}`;
    const server = await serve(path("../../dist/site"), (file) => (file === "/index.html" ? { body } : undefined));
    const page = await newPage();
    await page.addInitScript((text) => {
      window.first = new Promise((done) => addEventListener("DOMContentLoaded", done))
        .then(() =>
          timed(async () =>
            (await Promise.all([...document.querySelectorAll("plan-scope")].map((e) => e.show(text)))).every(Boolean),
          ),
        )
        .then(() => performance.now());
    }, text);
    await page.goto(server.url);
    return page.evaluate("first").finally(() => page.close().then(server.close));
  };
}

/** @type {Record<string, Feature>} */
const list = {
  "Paste into the box": open,
  Select: action("select", "2"),
  Recolour: action("metric", "rows"),
  Search: action("search", "scan"),
  "Fold to stages": action("expand", "stages"),
  "Unfold all": action("expand", "all"),
  Outline: action("tab", "outline"),
  "Flame graph": action("tab", "flame"),
  Text: action("tab", "text"),
  "Walk-through": action("step", "1"),
  "Compare with itself": (page, text) =>
    clear(page).then(() => page.evaluate((text) => timed(() => scope().show(text, text)), text)),
  Redact: share(),
  ...Object.fromEntries(
    ["svg", "png", "dot", "json", "md", "html"].map((format) => [`Export ${format}`, share(format)]),
  ),
  "One embed, cold": embeds(1),
  "Thirty embeds, cold": embeds(30),
  "Command line": command(),
  "Command line, SVG": command("--format", "svg"),
};

export async function features() {
  const files = (process.env.PLANS ?? "").split(delimiter).filter(Boolean);
  const plans = [
    ["10 operators", generated(10)],
    ["1,000 operators", generated(1000)],
    ...files.map((file) => [basename(file, ".txt"), readFileSync(file, "utf8")]),
  ];
  const page = await newPage();
  await visit(page, site.url, plans[0][1]);
  table("Feature", ...plans.map(([name]) => name));
  for (const [name, feature] of Object.entries(list)) {
    const times = [];
    for (const [, text] of plans) times.push(await median(() => feature(page, text)));
    row(name, ...times.map((time) => (Number.isNaN(time) ? "too large" : ms(time))));
  }
  await page.close();
}
