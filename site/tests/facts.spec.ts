import { button, expect, expectTexts, fixture, link, pressPaste, show, test } from "./harness.ts";

const plan = fixture("facts/greenplum/credit-score.plan");
const facts = fixture("facts/greenplum/credit-score");

const card = (page) => page.locator("[data-operator]").filter({ hasText: "credit_score" });

test("Add table facts gives the script, takes its output, and a link keeps it", async ({ app }) => {
  await show(app, plan);
  await expect(app.locator(".summary")).toContainText("may be bloated");
  await button(app, "Add table facts").click();
  await expect(app.getByRole("dialog").locator("pre")).toContainText("('', 'credit_score')");
  await pressPaste(app, facts);
  await expect(app.getByRole("dialog")).toBeHidden();
  await expect(app.locator(".alerts").getByRole("status")).toContainText("The table facts have joined their plan.");
  await expect(app.locator(".summary")).toContainText("is bloated with dead rows");
  await expect(card(app)).toContainText("97% dead rows");
  await card(app).click();
  await expect(app.locator(".side .facts")).toContainText("zlib level 1");
  await button(app, "Share").click();
  const address = await link(app);
  await app.keyboard.press("Escape");
  await button(app, "Undo").click();
  await expectTexts(app, plan);
  await app.goto("about:blank");
  await app.goto(address);
  await expect(card(app)).toContainText("97% dead rows");
});

test("DDL joins the open plan, without its other tables", async ({ app }) => {
  await show(app, plan);
  await pressPaste(app, "CREATE TABLE credit_score (a int) DISTRIBUTED BY (a);\nCREATE TABLE salaries (b int);");
  await expect(app.locator(".alerts")).toContainText("does not use salaries");
  await expect(card(app)).toContainText("by a");
  expect(await app.locator("textarea").first().inputValue()).not.toContain("salaries");
});

test("DDL can be typed into the dialog", async ({ app }) => {
  await show(app, plan);
  await button(app, "Add table facts").click();
  await app.getByLabel("The facts to add").pressSequentially("alter table credit_score set distributed by (band)");
  await button(app, "Add them to the plan").click();
  await expect(card(app)).toContainText("by band");
});

test("facts that are cut off, or of other tables, change nothing", async ({ app }) => {
  await show(app, plan);
  for (const [text, message] of [
    [facts.slice(0, facts.length / 2), "cut off"],
    [fixture("facts/greenplum/hub-health"), "does not use edw.comms_log"],
  ]) {
    await pressPaste(app, text);
    await expect(app.getByRole("alert")).toContainText(message);
    await expectTexts(app, plan);
    await expect(card(app)).toBeVisible();
    await expect(button(app, "Undo")).toHaveAttribute("aria-disabled", "true");
  }
});

test("facts that are pasted first wait for their plan", async ({ app }) => {
  await pressPaste(app, facts);
  await expect(app.getByRole("alert")).toContainText("table facts without their plan");
  await pressPaste(app, plan);
  await expect(card(app)).toContainText("97% dead rows");
});
