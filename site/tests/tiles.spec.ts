// A large picture is shown tile by tile. Whatever is in the frame must be drawn, and have its text.

import { execFileSync } from "node:child_process";
import { join } from "node:path";
import { button, expect, root, show, test, unfoldAll, wide } from "./harness.ts";

const joins = (n) => execFileSync("node", [join(root, "site/bench/generate.mjs"), String(n)], { encoding: "utf8" });

/** Goes by the attributes, since a group that is hidden has no place on the screen. */
function faultsInFrame(page) {
  return page.locator(".figure:visible").evaluateAll((figures) =>
    figures.flatMap((figure) => {
      const frame = figure.querySelector(".frame").getBoundingClientRect();
      const matrix = new DOMMatrix(figure.querySelector(".canvas").style.transform);
      const inFrame = [...figure.querySelectorAll(".card, .stage, .exchange")].filter((group) => {
        const [x, y] = group.getAttribute("transform").match(/-?\d+/g).map(Number);
        const { width, height } = group.firstElementChild;
        const from = matrix.transformPoint({ x, y });
        const to = matrix.transformPoint({ x: x + width.baseVal.value, y: y + height.baseVal.value });
        return to.x > 0 && to.y > 0 && from.x < frame.width && from.y < frame.height;
      });
      if (inFrame.length === 0) return ["nothing is in the frame"];
      const blank = inFrame.filter((group) => !(group.querySelector("text")?.getBoundingClientRect().width > 0));
      return blank.map((group) => `${group.getAttribute("class")} at ${group.getAttribute("transform")}`);
    }),
  );
}

const expectLettered = (page) => expect.poll(() => faultsInFrame(page)).toEqual([]);

async function zoom(page, steps) {
  await page.keyboard.down("Control");
  for (let i = 0; i < Math.abs(steps); i++) await page.mouse.wheel(0, -100 * Math.sign(steps));
  await page.keyboard.up("Control");
}

// Past 1,200 cards the shapes too are hidden while they are out of sight.
for (const operators of [300, 2000]) {
  test(`every card in the frame has its text after panning and zooming, among ${operators}`, async ({ app }) => {
    await show(app, joins(operators));
    await unfoldAll(app, operators);
    await expectLettered(app);
    await app.mouse.move(500, 500);
    // Much of such a picture is empty, so each leg starts from a card. The last returns to tiles that lost their text.
    for (const share of [0.1, 0.5, 0.9, 0.1]) {
      await app.locator("plan-scope").evaluate((element, id) => element.act("select", id), String(operators * share));
      await expectLettered(app);
      await app.mouse.wheel(150, 150);
      await zoom(app, -3);
      await expectLettered(app);
      // Out to where there is no text, on a little, and in again.
      await zoom(app, -2);
      await app.mouse.wheel(-40, -40);
      await zoom(app, 2);
      await expectLettered(app);
      await zoom(app, 3);
    }
    await app.getByLabel("Colour by").selectOption("rows");
    await button(app, "Totals").click();
    await app.setViewportSize({ width: 1800, height: 1100 });
    await button(app, "Graph").click();
    await expectLettered(app);
  });
}

test("the first picture has its text when it is first painted", async ({ app }) => {
  const texts = await app.locator("plan-scope").evaluate(async (element, plan) => {
    const count = () => element.shadowRoot.querySelectorAll(".canvas text").length;
    element.setAttribute("expand", "all");
    await element.show(plan);
    // An observer that is made now is told after the viewport's, in the same frame.
    await new Promise((done) => new ResizeObserver(done).observe(element.shadowRoot.querySelector(".figure")));
    const first = count();
    await new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done)));
    return { first, later: count() };
  }, joins(100));
  expect(texts.first).toBe(texts.later);
  await expectLettered(app);
});

test("paper gets the text of every card, and the screen gives it up again", async ({ app }) => {
  await show(app, joins(100));
  await unfoldAll(app, 100);
  const blank = app.locator(".canvas .card:not(:has(text))");
  await expect(blank).not.toHaveCount(0);
  await app.locator("plan-scope").evaluate(({ shadowRoot }) => {
    addEventListener("beforeprint", () => {
      globalThis.blankOnPaper = shadowRoot.querySelectorAll(".canvas .card:not(:has(text))").length;
    });
  });
  await app.pdf();
  expect(await app.evaluate(() => globalThis.blankOnPaper)).toBe(0);
  await expect(blank).not.toHaveCount(0);
  await expectLettered(app);
});

test("10,000 siblings unfold, and a card gets its text when it comes into sight", async ({ app }) => {
  await show(app, wide(10_000).replace("on t50 ", 'on "--><img>" '));
  await unfoldAll(app, 10_001);
  expect(await app.locator(".canvas text").count()).toBeLessThan(100);
  const card = app.locator('[data-operator="52"]');
  await expect(card).toHaveText("");
  await app.locator("plan-scope").evaluate((element) => element.act("select", "52"));
  await expect(card).toBeInViewport();
  await expect(card).toContainText("--><img>");
});
