// An exercise must not give its answer away, nor lose the student's.

import { readFileSync } from "node:fs";
import { join } from "node:path";
import { column, element, embedCode, screens, script } from "./figure-pages.ts";
import { button, expect, fixture, link, root, test, wide } from "./harness.ts";

const sick = fixture("lessons/large-broadcast");
const manual = readFileSync(join(root, "docs/embedding.md"), "utf8");
const exercise = manual.match(/## Notes and exercises.*?```html\n(.*?)```/s)[1];
const asking = ["--hide-findings", "--question", "Which?", "--answer", "refunds_stale"];
const prerendered = () => embedCode(sick, ...asking, "--feedback", "refunds_stale=It expected 60 rows.");

for (const [screen, viewport] of Object.entries(screens)) {
  test.describe(screen, () => {
    test.use({ viewport });

    test("every operator can be chosen, and the answer outlasts a resize and the findings", async ({
      page,
      course,
      host,
    }) => {
      const files = { "live.html": column(script + exercise), "ahead.html": column(prerendered()), "plan.txt": sick };
      const { url } = await host(course(files));
      for (const name of ["live.html", "ahead.html"]) {
        await page.setViewportSize(viewport);
        await page.goto(url + name);
        await expect(page.locator("[data-operator]:visible")).toHaveCount(8);
        expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(viewport.width);
        await page.locator("[data-operator]:visible", { hasText: "refunds_stale" }).click();
        const isKept = async () => {
          await expect(page.locator(".reply")).toContainText("Right: Seq Scan on refunds_stale. It expected 60 rows");
          await expect(page.locator(".selected:visible")).toContainText("refunds_stale");
        };
        const width = () => page.locator("svg.plan:visible").getAttribute("width");
        const before = await width();
        await page.setViewportSize(screen === "phone" ? screens.desktop : screens.phone);
        await expect.poll(width).not.toBe(before);
        await isKept();
        await button(page, "Reveal the findings").click();
        await expect(page.locator(".verdict")).toBeVisible();
        await isKept();
      }
    });

    test("in a large plan, the student opens a summary to reach the answer", async ({ page, course, host }) => {
      const question = '<plan-question answer="t38">Which?</plan-question>';
      await page.goto((await host(course({ "index.html": column(script + element(wide(40), "", question)) }))).url);
      await expect(page.locator(".reply")).toContainText("Cards with +");
      const answer = page.locator("[data-operator]", { hasText: "t38" });
      await expect(answer).toHaveCount(0);
      await page.locator(".card.folded").click();
      await answer.click();
      await expect(page.locator(".reply")).toHaveText("Right: Seq Scan on t38.");
      expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(viewport.width);
      await button(page, "Summarise again").click();
      await expect(answer).toHaveCount(0);
    });

    test("the teacher's trial click is not shared, and revealing keeps it", async ({ page, course, host }) => {
      const workbench = exercise.replace("<plan-scope", '<plan-scope height="700"');
      await page.context().grantPermissions(["clipboard-read", "clipboard-write"]);
      await page.goto((await host(course({ "index.html": column(script + workbench), "plan.txt": sick }))).url);
      await page.getByLabel("How much to draw").selectOption("all");
      await page.locator("[data-operator]", { hasText: "refunds_stale" }).dispatchEvent("click");
      await expect(page.locator(".reply")).toContainText("Right:");
      await button(page, "Share").click();
      const address = await link(page);
      await button(page, "Copy embed code").click();
      const copied = () => page.evaluate(() => navigator.clipboard.readText());
      await expect.poll(copied).toContain("<plan-question");
      expect(await copied()).not.toMatch(/ selected[="]/);
      await page.keyboard.press("Escape");
      await button(page, "Reveal the findings").click();
      await expect(page.locator(".verdict")).toBeVisible();
      await expect(page.locator(".reply")).toContainText("Right:");
      await page.goto(address);
      await expect(page.locator(".reply")).toHaveText("Click an operator to answer.");
    });

    test("without JavaScript no feedback is printed, even where hidden is ignored", async ({
      browser,
      course,
      host,
    }) => {
      const page = await browser.newPage({ javaScriptEnabled: false, viewport });
      await page.goto((await host(course({ "index.html": column(exercise + prerendered()) }))).url);
      expect(await page.locator("main").innerText()).toContain("Which scan");
      expect(await page.locator("main").innerText()).not.toContain("It expected 60");
      expect(await page.locator(".planscope-embed").textContent()).not.toContain("It expected 60");
    });

    test("a comparison says what changed only once the findings are revealed", async ({ page, course, host }) => {
      const comparison = element(wide(1), 'findings="hidden" expand="all"', `<pre data-after>${wide(2)}</pre>`);
      await page.goto((await host(course({ "index.html": column(script + comparison) }))).url);
      await button(page, "Explore this plan").click();
      await expect(page.locator(".canvas [data-operator]")).toHaveCount(5);
      await expect(page.locator(".added").or(button(page, "Changes"))).toHaveCount(0);
      await button(page, "Close").click();
      await button(page.locator("figure"), "Reveal the findings").click();
      await expect(page.locator("figure > div .added", { hasText: "t1" })).toBeVisible();
    });
  });
}
