// Questions that offer choices, in a figure and in the workbench.

import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { column, screens, script } from "./figure-pages.ts";
import { button, escapeHTML, expect, fixture, link, root, test } from "./harness.ts";

const manual = readFileSync(join(root, "docs/embedding.md"), "utf8");
const exercise = manual
  .match(/A question can offer choices.*?```html\n(.*?)```/s)[1]
  .replace(/…the plan.*…/, () => escapeHTML(fixture("lessons/before-and-after")));
const plan = { "plan.txt": fixture("lessons/large-broadcast") };

async function answer(page, pictures) {
  await expect(pictures).toHaveCount(1);
  await button(page, "ANALYZE refunds_stale").press("Enter");
  await expect(page.locator(".reply")).toHaveText("Right. The planner now knows the table's size.");
  await expect(pictures).toHaveCount(2);
  await expect(button(page, "ANALYZE refunds_stale")).toBeFocused();
  await button(page, "Raise statement_mem").click();
  await expect(page.locator(".reply")).toHaveText("No. The rows would still be copied.");
  await expect(pictures).toHaveCount(1);
}

for (const [screen, viewport] of Object.entries(screens)) {
  test.describe(screen, () => {
    test.use({ viewport });

    test("a figure shows a choice's plan only to who takes it", async ({ page, course, host }) => {
      await page.goto((await host(course({ "index.html": column(script + exercise), ...plan }))).url);
      await answer(page, page.locator("svg.plan:visible"));
    });

    test("so does the workbench, and its link and embed code leave the attempt out", async ({ page, course, host }) => {
      const workbench = exercise.replace("<plan-scope", '<plan-scope height="700"');
      await page.context().grantPermissions(["clipboard-read", "clipboard-write"]);
      const folder = course({ "index.html": column(script + workbench), ...plan });
      const { url } = await host(folder);
      await page.goto(url);
      await answer(page, page.locator(".canvas:visible:has([data-stage])"));
      await button(page, "ANALYZE refunds_stale").click();
      await button(page, "Share").click();
      const address = await link(page);
      await button(page, "Copy embed code").click();
      const copied = () => page.evaluate(() => navigator.clipboard.readText());
      await expect.poll(copied).toContain("<plan-choice");
      writeFileSync(join(folder, "ahead.html"), column(await copied()));
      await page.goto(`${url}ahead.html`);
      await button(page, "Explore this plan").waitFor(); // the script has taken the figure over
      await answer(page, page.locator("svg.plan:visible"));
      await page.goto(address);
      await expect(page.locator(".ps-choices [aria-pressed=false]")).toHaveCount(2);
    });
  });
}
