import { button, expect, fixture, show, test } from "./harness.ts";

const plan = fixture("lessons/large-broadcast");

test("on a small laptop, the picture has most of the window", async ({ app }) => {
  await app.setViewportSize({ width: 1366, height: 650 });
  await show(app, plan);
  expect((await app.locator(".frame").first().boundingBox()).height).toBeGreaterThan(450);
  await expect(button(app.locator(".side"), "Copy").first()).toBeInViewport();
  await show(app, fixture("lessons/ds-serial"));
  await expect(app.locator("[data-operator]").first()).toBeInViewport();
});

test("rare actions go into menus once a plan is drawn, and those work by keyboard", async ({ app }) => {
  await expect(button(app, "Saved")).toBeVisible();
  await show(app, plan);
  await expect(button(app, "Saved")).toBeHidden();
  await app.locator("[data-operator]").first().click();
  const open = button(app, "Open");
  await open.press("Enter");
  await app.keyboard.press("Escape");
  await expect(open).toHaveAttribute("aria-expanded", "false");
  await expect(app.locator(".canvas .selected")).toBeVisible();

  for (const key of ["Enter", "Tab", "Tab", "Tab", "Tab", "Enter"]) await app.keyboard.press(key);
  await expect(app.locator("#shelf")).toBeVisible();
  await app.keyboard.press("Escape");
  await expect(open).toBeFocused();

  await open.click();
  await button(app, "More").click();
  await expect(button(app, "History")).toBeHidden();
  await app.locator(".verdict").click();
  await expect(button(app, "Theme")).toBeHidden();
});

test.describe("on a phone", () => {
  test.use({ viewport: { width: 390, height: 800 }, hasTouch: true });

  test("Search comes before the findings", async ({ app }) => {
    await show(app, plan);
    const top = async (selector) => (await app.locator(selector).first().boundingBox()).y;
    expect(await top(".search")).toBeLessThan(await top(".finding"));
  });

  test("a tap or a key shows what a figure means", async ({ app }) => {
    await show(app, plan);
    await app.locator("plan-scope").evaluate((element) => element.act("select", "4"));
    const tooltip = app.getByRole("tooltip");
    await expect(app.locator(".readings")).toBeVisible();
    await expect(tooltip).toBeHidden();
    await app.locator(".readings dt").first().tap();
    await expect(tooltip).toContainText("Its own part of the measured time");
    await app.keyboard.press("Tab");
    await expect(tooltip).not.toContainText("Its own part of the measured time");
  });
});
