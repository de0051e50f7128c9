import axe from "axe-core";
import { choose, expect, fixture, paste, show, test } from "./harness.ts";

for (const colorScheme of ["light", "dark"]) {
  test(`axe finds nothing serious in the ${colorScheme} theme`, async ({ app }) => {
    await app.emulateMedia({ colorScheme });
    await app.evaluate(axe.source);
    const audit = async (state) => {
      const { violations } = await app.evaluate(() => window.axe.run());
      const serious = violations.filter(({ impact }) => impact === "serious" || impact === "critical");
      expect(serious.map(({ id, nodes }) => `${state}: ${id} ${nodes[0].html} ${nodes[0].failureSummary}`)).toEqual([]);
    };
    const after = async (name, proof) => {
      await choose(app, name);
      await expect(app.locator(proof).first()).toBeVisible();
      await audit(name);
      if (proof.includes("dialog")) await app.keyboard.press("Escape");
    };
    await audit("welcome");
    await paste(app, "no plan");
    await expect(app.getByRole("alert")).toBeVisible();
    await audit("refusal");
    await show(app, `A title\n\n${fixture("lessons/large-broadcast")}`);
    await audit("graph");
    await after("Hash Join on order_id", ".readings");
    await after("Outline", ".outline");
    await after("Totals", ".totals");
    await after("Flame", ".flame");
    await after("Text", ".source");
    await after("Walk through", ".walk");
    await after("Share", "dialog.share");
    await after("Lessons", "dialog .gallery");
    await after("Help", "dialog .terms");
    await after("History", "dialog.earlier");
    await after("Edit", ".editing");
    await after("Saved", "dialog#shelf");
    await show(app, fixture("lessons/large-broadcast"), fixture("lessons/before-and-after"));
    await after("Changes", ".pane table");
  });
}

test("the theme button overrides the system's", async ({ app }) => {
  await choose(app, "Theme");
  await expect(app.locator(".app")).toHaveCSS("background-color", "rgb(18, 22, 28)");
});
