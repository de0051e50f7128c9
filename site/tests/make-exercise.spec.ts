// A teacher writes an exercise of several questions in the page, and a student takes it.

import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { column, screens, script } from "./figure-pages.ts";
import { button, expect, fixture, link, pressPaste, root, show, test } from "./harness.ts";

const sick = fixture("lessons/large-broadcast");
const manual = readFileSync(join(root, "docs/embedding.md"), "utf8");

async function openForm(page) {
  await button(page, "Share").click();
  await button(page, "Make an exercise").click();
  return page.getByRole("dialog", { name: "Make an exercise" });
}

async function write(page, form) {
  const question = (number) => form.getByRole("group", { name: `Question ${number}` });
  await button(form, "Predict").click();
  await expect(question(1).getByLabel("Ask")).toBeFocused();
  await page.keyboard.type("How many rows <b>arrive</b>?");
  await question(1).getByLabel("Choice 1", { exact: true }).fill("600,000");
  await question(1).getByLabel("Choice 2", { exact: true }).fill("1,800,000");

  await button(form, "Click the cause").click();
  await question(2).getByLabel("If right, say").fill("Its statistics are stale.");
  await question(2).getByLabel("The right operator").selectOption({ label: "8. Seq Scan on refunds_stale (Slice 1)" });

  await button(form, "Choose a fix").click();
  await question(3).getByLabel("Choice 1", { exact: true }).fill("More memory");
  await button(question(3), "Add a choice").click();
  await expect(question(3).getByLabel("Choice 3", { exact: true })).toBeFocused();
  await page.keyboard.type("ANALYZE");
  await question(3).getByRole("checkbox").last().check();
  await question(3).getByText("Then show a plan").last().click();
  await question(3).getByLabel("The plan after choice 3").focus();
  await pressPaste(page, fixture("lessons/before-and-after"));

  await button(form, "Done").click();
  await expect(form.getByRole("alert")).toHaveText("Question 1 needs a choice that is ticked as right.");
  await expect(form.getByRole("alert")).toBeInViewport();
  await page.keyboard.press("Escape"); // which must not lose the draft
  await openForm(page);
  await question(1).getByRole("checkbox").last().check();
  await button(form, "Done").click();
}

async function take(page, pictures) {
  const reply = page.locator(".reply");
  await expect(page.locator(".question")).toContainText("How many rows <b>arrive</b>?");
  await expect(page.locator("[data-finding], [aria-pressed=true][data-act=choose]")).toHaveCount(0);
  await button(page, "1,800,000").click();
  await expect(reply).toHaveText("Right.");
  await button(page, "Next question").press("Enter");
  await expect(reply).toContainText("Click an operator to answer.");
  if (await page.getByLabel("How much to draw").count()) await page.getByLabel("How much to draw").selectOption("all");
  await page.locator("[data-operator]:visible", { hasText: "refunds_stale" }).dispatchEvent("click");
  await expect(reply).toHaveText("Right: Seq Scan on refunds_stale. Its statistics are stale.");
  await button(page, "Next question").click();
  await expect(page.locator(".ps-steps")).toContainText("Question 3 of 3");
  await expect(page.locator(".ps-choices button")).toHaveText(["More memory", "ANALYZE"]);
  await expect(page.locator(".ps-choices")).toHaveCSS("display", "grid");
  await button(page, "ANALYZE").click();
  await expect(pictures).toHaveCount(2);
  await button(page, "Previous question").click();
  await expect(pictures).toHaveCount(1);
}

for (const [screen, viewport] of Object.entries(screens)) {
  test.describe(screen, () => {
    test.use({ viewport });

    test("Share makes an exercise, which a link and embed code carry", async ({ app, course, host }) => {
      test.slow();
      await show(app, sick);
      await write(app, await openForm(app));
      await link(app);
      await app.keyboard.press("Escape");

      // The teacher tries it to the end, and shares it from there.
      const graphs = app.locator(".canvas:visible:has([data-stage])");
      await take(app, graphs);
      await button(app, "Reveal the findings").click();
      await button(app, "Share").click();
      const address = await link(app);
      await button(app, "Copy embed code").click();
      const copied = () => app.evaluate(() => navigator.clipboard.readText());
      await expect.poll(copied).toContain("<plan-question");
      const code = await copied();

      await app.goto("about:blank");
      await app.goto(address);
      await expect(app.locator(".ps-steps")).toContainText("Question 1 of 3");
      await expect(button(app, "Reveal the findings")).toBeVisible();
      const form = await openForm(app);
      await expect(form.getByLabel("If right, say")).toHaveValue("Its statistics are stale.");

      const folder = course();
      writeFileSync(join(folder, "ahead.html"), column(code.replace(/<script.*/, script)));
      await app.goto(`${(await host(folder)).url}ahead.html`);
      await button(app, "Explore this plan").waitFor();
      await take(app, app.locator("svg.plan:visible"));
    });

    test("the manual's questions are asked in turn, in a workbench too", async ({ page, course, host }) => {
      const exercise = manual.match(/### Several questions.*?```html\n(.*?)```/s)[1];
      const workbench = exercise.replace("<plan-scope", '<plan-scope height="650"');
      await page.goto((await host(course({ "index.html": column(script + workbench), "plan.txt": sick }))).url);
      await expect(page.locator(".ps-choices")).toHaveCSS("display", "grid");
      await button(page, "refunds_stale").click();
      await expect(page.locator(".reply")).toContainText("Right.");
      await button(page, "Next question").click();
      await expect(page.locator(".question")).toContainText("Question 2 of 2");
    });
  });
}
