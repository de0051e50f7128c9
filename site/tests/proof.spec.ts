import { readFileSync } from "node:fs";
import { join } from "node:path";
import { button, expect, link, pressPaste, root, test } from "./harness.ts";

const [plan, sql, output] = ["plan.txt", "revenue.sql", "proof.txt"].map((name) =>
  readFileSync(join(root, "examples/tutorial", name), "utf8"),
);
const clipboard = (page) => page.evaluate(() => navigator.clipboard.readText());

test.beforeEach(async ({ app }) => {
  await pressPaste(app, plan);
  await expect(button(app.locator(".side"), "Add the SQL")).toBeVisible();
  await pressPaste(app, sql);
  await expect(app.locator(".side .diff ins")).toContainText("sale_date >=");
});

test("the tutorial's path: copy the fixed query, prove it, and share the proof", async ({ app }) => {
  await app.keyboard.press("c");
  await expect.poll(() => clipboard(app)).toMatch(/WHERE sale_date >= [\s\S]*DESC;$/);
  await button(app.locator(".side"), "Enlarge").click();
  await expect(app.getByRole("dialog").locator("del")).toContainText("to_char");
  await app.keyboard.press("Escape");
  await button(app.locator(".side"), "Prove it").click();
  await expect.poll(() => clipboard(app)).toContain("EXPLAIN ANALYZE");
  await pressPaste(app, output);
  await expect(app.locator(".verdict")).toHaveText(/^Same result, 15× faster\./);
  await button(app, "Share").click();
  const address = await link(app);
  await app.goto("about:blank");
  await app.goto(address);
  await expect(app.locator(".verdict")).toHaveText(/^Same result/);
});

test("an output with other rows, or without a step, never gives the same result", async ({ app }) => {
  await pressPaste(app, output.replace("rows 100 100 100 100", "rows 100 100 97 97"));
  await expect(app.locator(".verdict.sick")).toHaveText(/^Different result\..* lacks 3 of them/);
  await pressPaste(app, output.replace(/.* rows 100 .*/, ""));
  await expect(app.locator(".verdict.sick")).toHaveText(/^Not proved\./);
});
