import { cpSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { pathToFileURL } from "node:url";
import { test as base, expect } from "@playwright/test";
import { serve } from "./browsers.mjs";

export { expect };

export const root = resolve(__dirname, "../..");
export const singleFile = pathToFileURL(join(root, "dist/planscope.html")).href;

export function fixture(name) {
  return readFileSync(join(root, name.startsWith("lessons/") ? "internal/teach" : "testdata", `${name}.txt`), "utf8");
}

/** A Greenplum plan with n scans of different tables under one Append. */
export function wide(n) {
  const scans = Array.from(
    { length: n },
    (_, i) => `  ->  Seq Scan on t${i}  (cost=0.00..${i + 1}.00 rows=5 width=4)\n`,
  );
  return `Append  (cost=0.00..${n * n}.00 rows=5 width=4)\n${scans.join("")}`;
}

export function escapeHTML(text) {
  return text.replaceAll("&", "&amp;").replaceAll("<", "&lt;");
}

export function codeBlock(page, language) {
  return readFileSync(join(root, "docs", page), "utf8").match(new RegExp(`\`\`\`${language}\n([^]*?)\`\`\``))[1];
}

export const test = base.extend({
  // Serves folders until the test ends.
  host: async ({ playwright: _ }, use) => {
    const servers = [];
    await use(async (folder, intercept) => {
      servers.push(await serve(folder, intercept));
      return servers.at(-1);
    });
    for (const server of servers) server.close();
  },

  // An author's folder with a copy of the site in it. Call it with the files to add.
  course: async ({ playwright: _ }, use, info) => {
    await use((files = {}) => {
      const folder = info.outputPath("course");
      mkdirSync(folder, { recursive: true });
      cpSync(join(root, "dist/site"), join(folder, "planscope"), { recursive: true });
      for (const [name, content] of Object.entries(files)) writeFileSync(join(folder, name), content);
      return folder;
    });
  },

  // The hosted page, under a path. Any uncaught error or breach of its policy fails the test.
  app: async ({ page, host }, use) => {
    const problems = [];
    page.on("pageerror", (error) => problems.push(error.message));
    page.on(
      "console",
      (message) => message.text().includes("Content Security Policy") && problems.push(message.text()),
    );
    const server = await host(join(root, "dist"));
    await page.goto(`${server.url}site/`);
    await use(page);
    expect(problems).toEqual([]);
  },
});

/** Changes a box in one step, as a paste does. Playwright's fill enters a line at a time. */
export async function paste(page, text, box = 0) {
  await page
    .locator("textarea")
    .nth(box)
    .evaluate((area, value) => {
      area.value = value;
      area.dispatchEvent(new InputEvent("input", { inputType: "insertFromPaste", bubbles: true }));
    }, text);
}

/** Puts text on the real clipboard, and presses Ctrl+V wherever the focus is. */
export async function pressPaste(page, text) {
  await page.context().grantPermissions(["clipboard-read", "clipboard-write"]);
  await page.evaluate((value) => navigator.clipboard.writeText(value), text);
  await page.keyboard.press("Control+V");
}

/** Waits until the open document has these texts. */
export async function expectTexts(page, ...texts) {
  const open = () => page.locator("plan-scope").evaluate(({ stored }) => [stored.text, stored.after].filter(Boolean));
  await expect.poll(open).toEqual(texts);
}

export async function link(page) {
  const field = page.getByRole("textbox", { name: "Link" });
  await expect(field).toHaveValue(/#v1\./);
  return field.inputValue();
}

/** Draws plans and waits for the graph. */
export async function show(page, ...texts) {
  expect(
    await page
      .locator("plan-scope")
      .first()
      .evaluate((element, args) => element.show(...args), texts),
  ).toBe(true);
}

export async function unfoldAll(page, operators) {
  await page.getByLabel("How much to draw").selectOption("all");
  await expect(page.locator("[data-operator]")).toHaveCount(operators);
}

export function button(scope, name) {
  return scope.getByRole("button", { name, exact: true });
}

/** Does something to a control of the top row. That goes into a menu once a plan is drawn, which can be at any moment. */
async function inMenu(page, menu, use) {
  const opener = button(page, menu);
  const soon = { timeout: 5000 };
  await expect(async () => {
    const isShut = (await opener.isVisible()) && (await opener.getAttribute("aria-expanded", soon)) === "false";
    if (isShut) await opener.click(soon);
    await use(soon);
  }).toPass({ timeout: 30_000 });
}

/** Presses a button, through its menu if it is in one. */
export function choose(page, name) {
  const use = (options) => button(page, name).first().click(options);
  if (/^(Keep \w+|Theme)$/.test(name)) return inMenu(page, "More", use);
  return /^(History|Lessons|Saved|Workload)$/.test(name) ? inMenu(page, "Open", use) : use();
}

export function chooseEngine(page, engine) {
  return inMenu(page, "More", (options) => page.getByLabel("Engine").selectOption(engine, options));
}

export async function downloaded(page, trigger) {
  const [download] = await Promise.all([page.waitForEvent("download"), trigger.click()]);
  return readFileSync(await download.path());
}
