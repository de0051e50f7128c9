import { readFileSync } from "node:fs";
import { join } from "node:path";
import {
  button,
  choose,
  chooseEngine,
  expect,
  expectTexts,
  fixture,
  paste,
  pressPaste,
  root,
  show,
  test,
} from "./harness.ts";

const [sick, cured, skew, spill] = ["large-broadcast", "before-and-after", "skew", "spill"].map((name) =>
  fixture(`lessons/${name}`),
);
const stored = fixture("stored/v1").trim();
const operators = (page) => page.locator("[data-operator]");
const textOf = (page) => page.locator("plan-scope").evaluate((element) => element.text);

async function drop(page, selector, text) {
  const dataTransfer = await page.evaluateHandle((content) => {
    const transfer = new DataTransfer();
    transfer.items.add(new File([content], "plan.txt"));
    return transfer;
  }, text);
  await page.locator(selector).first().dispatchEvent("drop", { dataTransfer });
}

const replacements = {
  "a paste": (page) => pressPaste(page, spill),
  "a paste that is no plan": (page) => pressPaste(page, "ANALYZE refunds_stale;"),
  "a script's input event": (page) => paste(page, spill),
  "a drop beside the element": (page) => drop(page, "body", spill),
  "a file": (page) =>
    page
      .locator("input[type=file]")
      .setInputFiles({ name: "a.txt", mimeType: "text/plain", buffer: Buffer.from(spill) }),
  "a lesson": async (page) => {
    await choose(page, "Lessons");
    await page.getByRole("button", { name: /^A broadcast join/ }).click();
  },
  "a saved plan": async (page) => {
    await page.evaluate((value) => localStorage.setItem("planscope:saved:old", value), stored);
    await choose(page, "Saved");
    await button(page, "Open old").click();
  },
  "a link": (page) => page.goto(`${page.url()}#${stored}`),
  "a link from another page": async (page) => {
    const home = page.url();
    await page.goto(`${home}notices.txt`);
    await page.goto(`${home}#${stored}`);
  },
};

for (const [name, replace] of Object.entries(replacements)) {
  test(`${name} can be undone, with its view, by key and by button`, async ({ app }) => {
    await pressPaste(app, skew);
    await button(app, "Outline").click();
    await expect(app.locator(".outline")).toBeVisible();
    await replace(app);
    await expect.poll(async () => [skew, ""].includes(await textOf(app))).toBe(false);
    const replacement = await textOf(app);
    await app.keyboard.press("Control+Z");
    await expectTexts(app, skew);
    await expect(app.locator(".outline")).toContainText("InnerJoin");
    await app.keyboard.press("Control+Shift+Z");
    expect(await textOf(app)).toBe(replacement);
    await button(app, "Undo").click();
    await expectTexts(app, skew);
    await expect(button(app, "Undo")).toBeDisabled();
  });
}

test("a paste that is no plan offers the way back, and one behind a dialog does nothing", async ({ app }) => {
  await pressPaste(app, sick);
  await pressPaste(app, "ANALYZE refunds_stale;");
  await button(app, "Back to what was open").click();
  await expect(operators(app)).toHaveCount(8);
  for (const [opener, dialog] of [
    ["Saved", "#shelf"],
    ["Share", "dialog.share"],
  ]) {
    await choose(app, opener);
    await app.locator(`${dialog} h2`).click();
    await pressPaste(app, "nightly");
    await app.keyboard.press("Escape");
    await expectTexts(app, sick);
  }
});

test("the history outlives a reload, lists what was undone, and compares any two", async ({ app }) => {
  for (const text of [sick, skew, cured]) {
    await pressPaste(app, text);
    await expect(app.locator(".strip")).toContainText(text === skew ? "Trino" : "Greenplum");
  }
  await app.keyboard.press("Control+Z");
  await pressPaste(app, spill);
  await expect(operators(app)).toHaveCount(7);
  await app.reload();
  await expect(operators(app)).toHaveCount(7);
  await choose(app, "History");
  const rows = app.locator(".earlier li");
  await expect(rows).toHaveText([
    /^4\. Greenplum.*open now/,
    /^3\. Greenplum.*refunds/,
    /^2\. Trino/,
    /^1\. Greenplum.*refunds_stale/,
  ]);
  await rows.nth(1).getByRole("checkbox").check();
  await expect(button(app, "Compare the two")).toBeDisabled();
  await rows.nth(3).getByRole("checkbox").check();
  await button(app, "Compare the two").click();
  await expectTexts(app, sick, cured);
  await choose(app, "History");
  await app.getByRole("button", { name: /^2\. Trino/ }).click();
  await expectTexts(app, skew);

  app.on("dialog", (dialog) => dialog.accept());
  await choose(app, "History");
  await button(app, "Forget earlier plans").click();
  await app.reload();
  await choose(app, "History");
  await expect(rows).toHaveCount(1);
});

async function loadWithHistory(page, name) {
  const home = page.url();
  await page.goto(`${home}notices.txt`);
  await page.evaluate((items) => Object.assign(sessionStorage, items) && 0, {
    "planscope:tab": stored,
    "planscope:tab:history": readFileSync(join(root, "testdata/stored", name), "utf8"),
  });
  await page.goto(home);
  await expect(button(page, "Swap")).toBeVisible();
}

test("format 2 of the tab's history opens whole", async ({ app }) => {
  await loadWithHistory(app, "tab-history-v2.json");
  for (const table of ["orders", "refunds"]) {
    await button(app, "Redo").click();
    await expect(operators(app)).toContainText([table]);
  }
  await expect(button(app, "Redo")).toBeDisabled();
  for (let i = 0; i < 3; i++) await button(app, "Undo").click();
  await expectTexts(app, "no plan");
  await button(app, "Back to what was open").click();
  await expect(operators(app)).toContainText("shops");
  await expect(app.getByLabel("Engine")).toHaveValue("greenplum");
  await choose(app, "History");
  await expect(app.locator(".earlier li", { hasText: "stock" })).toBeVisible();
});

test("format 1 of the tab's history opens whole", async ({ app }) => {
  await loadWithHistory(app, "tab-history-v1.json");
  await button(app, "Undo").click();
  await expect(operators(app)).toContainText("orders");
  await button(app, "Undo").click();
  await expect(operators(app)).toContainText("shops");
  await expect(app.getByLabel("Engine")).toHaveValue("greenplum");
});

test("a damaged link leaves the comparison and its view alone, even on a new load", async ({ app }) => {
  const home = app.url();
  await show(app, sick, cured);
  await button(app, "Changes").click();
  await expect(app.locator(".pane table").first()).toBeVisible();
  for (const detour of [false, true]) {
    if (detour) await app.goto(`${home}notices.txt`);
    await app.goto(`${home}#${stored.slice(0, -30)}`);
    await expect(app.getByRole("alert")).toContainText("cut off");
    await expectTexts(app, sick, cured);
    await expect(app.locator(".pane table").first()).toBeVisible();
  }
});

test("while the second box waits, a paste on the graph goes there; then swap, and leave with either side", async ({
  app,
}) => {
  await pressPaste(app, sick);
  await button(app, "Compare with a new run").click();
  await app.locator('[data-operator="4"]').click();
  await pressPaste(app, cured);
  await expectTexts(app, sick, cured);
  await expect(app.locator(".canvas .added").first()).toBeAttached();
  await button(app, "Swap").click();
  await expectTexts(app, cured, sick);
  await button(app, "Outline").click();
  await expect(app.locator(".outline")).toBeVisible();
  for (const [control, kept] of [
    ["Keep After", sick],
    ["Keep Before", cured],
    ["Stop comparing", cured],
  ]) {
    await choose(app, control);
    await expectTexts(app, kept);
    await expect(app.locator(".outline")).toBeVisible();
    await app.keyboard.press("Control+Z");
    await expectTexts(app, cured, sick);
  }
});

test("a refused second plan leaves both ways out in sight", async ({ app }) => {
  await pressPaste(app, sick);
  await button(app, "Compare with a new run").click();
  await pressPaste(app, skew);
  await expect(app.getByRole("alert")).toContainText("Trino");
  await choose(app, "Keep After");
  await expect(operators(app)).toHaveCount(10);
  await button(app, "Undo").click();
  await choose(app, "Keep Before");
  await expect(operators(app)).toHaveCount(8);
});

test("Compare uses the plan of the paste that is on screen, on either side", async ({ app }) => {
  const before = app.locator('.figure[data-side="0"]');
  await pressPaste(app, spill + sick);
  await app.getByLabel("Which plan of the paste").selectOption("1");
  await expect(before).toContainText("refunds_stale");
  await button(app, "Compare with a new run").click();
  await pressPaste(app, cured);
  await expect(app.locator(".canvas .added").first()).toBeAttached();
  await expect(before).toContainText("Broadcast Motion");
  await expect(app.getByLabel("Which plan of the paste")).toHaveValue("1");
  await button(app, "Swap").click();
  await expect(app.locator('.figure[data-side="1"]')).toContainText("Broadcast Motion");
  await choose(app, "Keep After");
  await expect(app.getByLabel("Which plan of the paste")).toHaveValue("1");
});

test("two plans of one paste can be swapped, and left with the second", async ({ app }) => {
  await pressPaste(app, sick + cured);
  await button(app, "Compare with plan 2").click();
  await button(app, "Swap").click();
  await expect(app.locator('.figure[data-side="1"]')).toContainText("Broadcast Motion");
  await button(app, "Undo").click();
  await choose(app, "Keep After");
  await expect(app.getByLabel("Which plan of the paste")).toHaveValue("1");
});

test("an engine set by hand stays with its own plan", async ({ app }) => {
  const bare = "Seq Scan on t  (cost=0.00..1.00 rows=1 width=4)";
  await pressPaste(app, bare);
  await chooseEngine(app, "redshift");
  await expect(app.locator(".strip")).toContainText("Redshift");
  await app.locator("textarea").first().click();
  await pressPaste(app, sick);
  await expect(app.locator(".strip")).toContainText("Greenplum");
  await expect(app.getByLabel("Engine")).toHaveValue("");
  await app.keyboard.press("Control+Z");
  await expect(app.locator(".strip")).toContainText("Redshift");

  await button(app, "Compare with a new run").click();
  await pressPaste(app, bare.replace("1.00", "2.00"));
  await expect(button(app, "Changes")).toBeVisible();
  await expect(app.getByLabel("Engine")).toHaveValue("redshift");
  await pressPaste(app, sick);
  await expect(app.getByLabel("Engine")).toHaveValue("");
});

test("a saved plan that is opened while the second box waits is compared with", async ({ app }) => {
  await show(app, cured);
  await choose(app, "Saved");
  await app.keyboard.type("cured\n");
  await expect(button(app, "Open cured")).toBeVisible();
  await app.keyboard.press("Escape");
  await show(app, sick);
  await button(app, "Compare with a new run").click();
  await choose(app, "Saved");
  await button(app, "Open cured").click();
  await expectTexts(app, sick, cured);
});

test("a plan too large to keep unpacked survives a reload that comes right after a click", async ({ app }) => {
  const large = `${sick}${" ".repeat(6_000_000)}\n`;
  await show(app, large);
  await expect.poll(() => app.evaluate(() => sessionStorage.getItem("planscope:tab"))).toMatch(/^v1\./);
  const reloaded = app.waitForEvent("load");
  await app
    .locator("plan-scope")
    .evaluate((element) => void element.act("tab", "outline").then(() => location.reload()));
  await reloaded;
  await expect(operators(app)).toHaveCount(8);
});

test("a lesson fills After while a comparison waits for it, as a paste does", async ({ app }) => {
  await show(app, skew);
  await button(app, "Compare with a new run").click();
  await choose(app, "Lessons");
  await app.getByRole("button", { name: /^A broadcast join/ }).click();
  await expect(app.locator(".figure:visible")).toHaveCount(2);
  expect(await textOf(app)).toBe(skew);
  await button(app, "Stop comparing").click();
  await expectTexts(app, skew);
});

async function typeAtEnd(page, words) {
  await page.locator("textarea").first().click();
  await page.keyboard.press("Control+End");
  await page.keyboard.type(words);
}

test("an edit that was undone stays listed when another plan is edited", async ({ app }) => {
  for (const text of [sick, skew]) {
    await pressPaste(app, text);
    await expectTexts(app, text);
  }
  await expect(app.locator(".frame").first()).toBeFocused();
  await typeAtEnd(app, "-- b");
  await expectTexts(app, `${skew}-- b`);
  await button(app, "Undo").click();
  await expectTexts(app, skew);
  await button(app, "Undo").click();
  await expectTexts(app, sick);
  await typeAtEnd(app, "-- a");
  await choose(app, "History");
  await app.getByRole("button", { name: /^3\..*edited/ }).click();
  await expectTexts(app, `${skew}-- b`);
});

test("typing on after an edit was taken back does not overwrite the step before", async ({ app }) => {
  await pressPaste(app, sick);
  await typeAtEnd(app, "-- a");
  await app.locator("h1").click();
  await typeAtEnd(app, "b");
  await app.keyboard.press("Backspace");
  await app.keyboard.type("c");
  await button(app, "Undo").click();
  await expectTexts(app, `${sick}-- a`);
});

test("Undo and Redo keep their directions through a reload", async ({ app }) => {
  for (const text of [sick, skew, spill]) await pressPaste(app, text);
  await button(app, "Undo").click();
  await app.reload();
  await expectTexts(app, skew);
  await app.keyboard.press("Control+Z");
  await expectTexts(app, sick);
  for (const text of [skew, spill]) {
    await app.keyboard.press("Control+Shift+Z");
    await expectTexts(app, text);
  }
});

test("the way back from wrong engines leads to the same plan, as it was", async ({ app }) => {
  await pressPaste(app, skew);
  await pressPaste(app, sick);
  await app.locator('[data-operator="4"]').click();
  for (const engine of ["trino", "kognitio"]) {
    await chooseEngine(app, engine);
    await expect(app.getByRole("alert")).toBeVisible();
  }
  await button(app, "Back to what was open").click();
  await expectTexts(app, sick);
  await expect(app.locator(".side h2")).toContainText("Hash Join");
  await expect(app.getByLabel("Engine")).toHaveValue("");
});
