import { button, expect, expectTexts, fixture, pressPaste, test, wide } from "./harness.ts";

const [sick, skew] = [fixture("lessons/large-broadcast"), fixture("lessons/skew")];
const box = (page) => page.locator("textarea").first();
const caretLine = (page) => box(page).evaluate((area) => area.value.slice(0, area.selectionStart).split("\n").length);

/** A JSON plan of over 60 kB. */
function largeJSON() {
  const node = { "Startup Cost": 0, "Total Cost": 1, "Plan Rows": 5, "Plan Width": 4 };
  const scans = Array.from({ length: 500 }, (_, i) => ({ "Node Type": "Seq Scan", "Relation Name": `t${i}`, ...node }));
  return JSON.stringify([{ Plan: { "Node Type": "Append", ...node, Plans: scans } }], null, 1);
}

test("after a large paste, a key is a shortcut", async ({ app }) => {
  const large = sick + wide(2000);
  await box(app).click();
  await pressPaste(app, large);
  await expect(app.locator(".frame").first()).toBeFocused();
  await app.keyboard.press("n");
  await expect(app.locator(".canvas .selected").first()).toBeAttached();
  await expectTexts(app, large);
});

test("a key in the box of a large plan edits it, and can be undone", async ({ app }) => {
  const large = wide(2000);
  await pressPaste(app, large);
  await expect(app.locator(".legend")).toContainText("2,001 operators");
  await box(app).click();
  await app.keyboard.press("Backspace");
  await expectTexts(app, large);
  await button(app, "Done").click();
  await box(app).click();
  await app.keyboard.type("--");
  await expectTexts(app, `${large}--`);
  await button(app, "Undo").click();
  await expectTexts(app, large);
});

test("the editor opens on the line that an error names, ready for the missing key", async ({ app }) => {
  const whole = largeJSON();
  await box(app).click();
  await pressPaste(app, whole.slice(0, -1));
  await expect(app.locator(".gutter mark")).toBeInViewport();
  await app.keyboard.press("]");
  await expectTexts(app, whole);
  await expect(app.locator(".legend")).toContainText("501 operators");

  const lines = whole.split("\n");
  const at = lines.findIndex((line) => line.includes('"t250"'));
  await app.keyboard.press("Control+A");
  await pressPaste(app, whole.replace('"t250",', '"t250" oops,'));
  await expect(app.locator(".gutter mark")).toHaveText(String(at + 1));
  await app.keyboard.press("Control+Home");
  await button(app, `Go to line ${at + 1}`).click();
  expect(await caretLine(app)).toBe(at + 1);
  await expect(app.locator(".gutter mark")).toBeInViewport();
});

test("a click selects nothing, and Ctrl+Z takes back the typing before the paste", async ({ app }) => {
  await pressPaste(app, skew);
  await pressPaste(app, sick);
  await expect(app.locator("[data-operator]")).toHaveCount(8);
  await box(app).click();
  expect(await box(app).evaluate((area) => area.selectionEnd - area.selectionStart)).toBe(0);
  await app.keyboard.press("Control+End");
  await app.keyboard.press("x");
  await expectTexts(app, `${sick}x`);
  await app.keyboard.press("Control+Z");
  await expectTexts(app, sick);
  await app.keyboard.press("Control+Z");
  await expectTexts(app, skew);
  await expect(box(app)).toHaveValue(skew);
});

test("deleting everything can be undone, after a reload too", async ({ app }) => {
  await pressPaste(app, sick);
  await button(app, "Edit").click();
  await app.keyboard.press("Control+A");
  await app.keyboard.press("Delete");
  await expectTexts(app);
  await app.reload();
  await button(app, "Undo").click();
  await expectTexts(app, sick);
});

test("a second plan pasted into the focused box is the new plan", async ({ app }) => {
  await box(app).click();
  await pressPaste(app, "not a plan");
  await expect(app.getByRole("alert")).toBeVisible();
  await expect(box(app)).toBeFocused();
  await pressPaste(app, sick);
  await expectTexts(app, sick);
  await box(app).click();
  await pressPaste(app, skew);
  await expectTexts(app, skew);
  await expect(app.locator(".strip")).toContainText("Trino");
});

test("in the editor a snippet is inserted, and a whole plan is opened unless the user insists", async ({ app }) => {
  await pressPaste(app, sick);
  await button(app, "Edit").click();
  await app.keyboard.press("Control+End");
  await pressPaste(app, "-- slow");
  await app.keyboard.press("Enter");
  const edited = `${sick}-- slow\n`;
  await expectTexts(app, edited);
  await pressPaste(app, skew);
  await expectTexts(app, skew);
  await button(app, "Insert it instead").click();
  await expectTexts(app, edited + skew);
  await app.keyboard.press("Control+Z");
  await expectTexts(app, edited);
});

test("text that arrives a line at a time is one step", async ({ app }) => {
  await box(app).fill(sick);
  await expect(app.locator("[data-operator]")).toHaveCount(8);
  await box(app).fill(skew);
  await expect(app.locator("[data-operator]")).toHaveCount(10);
  await button(app, "Undo").click();
  await expectTexts(app, sick);
  await expect(button(app, "Undo")).toBeDisabled();
});

for (const [name, whole, cut] of [
  ["Greenplum", sick, sick.lastIndexOf("\n", sick.indexOf("->  Hash  ")) + 1],
  ["Trino", skew, skew.indexOf("Fragment 2")],
]) {
  test(`the missing end of a cut ${name} plan completes it`, async ({ app }) => {
    await pressPaste(app, whole.slice(0, cut));
    await expect(app.locator(".notices")).toBeVisible();
    await button(app, "Edit").click();
    await app.keyboard.press("Control+End");
    await pressPaste(app, whole.slice(cut));
    await expect(app.locator(".notices")).toHaveCount(0);
    await app.keyboard.press("Enter"); // lands only if the editor is still open
    await expectTexts(app, `${whole}\n`);
  });
}

test("the selection stays on its operator through edits, and ends with it", async ({ app }) => {
  const title = app.locator(".side h2");
  const selectLine = (table) =>
    box(app).evaluate((area, name) => {
      const at = area.value.indexOf(` on ${name} `);
      area.setSelectionRange(area.value.lastIndexOf("\n", at) + 1, area.value.indexOf("\n", at) + 1);
    }, table);
  await pressPaste(app, wide(4));
  await app.locator("[data-operator]", { hasText: "t2" }).click();
  await expect(title).toHaveText("Seq Scan on t2");
  await button(app, "Edit").click();
  await selectLine("t0");
  await app.keyboard.press("Delete");
  await expect(app.locator("[data-operator]")).toHaveCount(4);
  await expect(title).toHaveText("Seq Scan on t2");
  await app.keyboard.type("  ->  Result  (cost=0.00..1.00 rows=1 width=4)\n");
  await expect(app.locator("[data-operator]")).toHaveCount(5);
  await expect(app.locator(".canvas .selected")).toContainText("t2");
  await selectLine("t2");
  await app.keyboard.press("Delete");
  await expect(app.locator("[data-operator]")).toHaveCount(4);
  await expect(app.locator(".canvas .selected")).toHaveCount(0);
});
