import { column, screens, script } from "./figure-pages.ts";
import { button, expect, fixture, show, test } from "./harness.ts";

const running = (scope) => scope.evaluate((element) => element.getAnimations({ subtree: true }).length);

for (const [screen, viewport] of Object.entries(screens)) {
  test.describe(`on a ${screen}`, () => {
    test.use({ viewport });

    test("a click on an exchange shows its workers, and rows that move unless motion is reduced", async ({ app }) => {
      await show(app, fixture("lessons/large-broadcast"));
      await app.locator("[data-exchange=broadcast] text").first().click();
      const picture = app.locator("[data-cluster=broadcast]");
      await expect(picture.locator("[data-worker]")).toHaveCount(3);
      await expect(picture.getByRole("img")).toBeInViewport({ ratio: 0.6 });
      await expect(picture.getByRole("img")).toHaveAccessibleName(/segment 2 \(600 k rows\): A, B, C\./);
      await expect(picture).toContainText("all the rows of refunds_stale. The rows drawn are only an illustration.");
      expect(await running(picture)).toBe(9);
      await picture.getByLabel("Pause").check();
      expect(await running(picture)).toBe(0);
      await picture.getByLabel("Pause").uncheck();
      await app.emulateMedia({ reducedMotion: "reduce" });
      expect(await running(picture)).toBe(0);
      await expect(picture.locator(".cl-row")).toHaveCount(3 + 9);
    });

    test("the walk-through draws each way in which rows move, or need not", async ({ app }) => {
      const seen = new Set();
      for (const lesson of ["skew", "large-result", "large-broadcast"]) {
        await show(app, fixture(`lessons/${lesson}`));
        await button(app, "Walk through").click();
        const steps = Number((await app.locator(".walk > p").first().textContent()).match(/of (\d+)/)[1]);
        for (let step = 1; step <= steps; step++) {
          await expect(app.locator(".walk")).toContainText(`Step ${step} of`);
          await expect(button(app, "Next")).toBeInViewport();
          const kinds = await app.locator("[data-cluster]").evaluateAll((all) => all.map((one) => one.dataset.cluster));
          for (const kind of kinds) seen.add(kind);
          if (step < steps) await button(app, "Next").click();
        }
      }
      expect([...seen].sort()).toEqual(["broadcast", "colocated", "gather", "redistribute", "skew", "two-stage"]);
    });

    test("an embedded playground starts from its attributes, and answers each choice", async ({
      page,
      host,
      course,
    }) => {
      const body =
        '<plan-playground customers="city" hot></plan-playground><plan-playground orders="x"></plan-playground>';
      await page.goto((await host(course({ "index.html": column(script + body) }))).url);
      const playground = page.locator("plan-playground").first();
      const totals = playground.getByRole("status");
      await expect(totals).toHaveText("Rows moved: 33 (18 to join, 15 to group). Busiest worker: 5 of 15 orders.");
      await button(playground.getByRole("group", { name: "customers" }), "by customer_id").click();
      await expect(totals).toHaveText("Rows moved: 30 (15 to join, 15 to group). Busiest worker: 11 of 15 orders.");
      await button(playground, "count before moving").press("Space");
      await expect(totals).toContainText("(15 to join, 6 to group)");
      await expect(button(playground, "count before moving")).toBeFocused();
      expect(await running(playground.locator(".playground"))).toBeGreaterThan(0);
      expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(viewport.width);
      await expect(page.getByRole("alert")).toContainText("must be one of order_id, customer_id, replicated");
    });
  });
}
