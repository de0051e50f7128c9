import { button, expect, fixture, show, test, unfoldAll, wide } from "./harness.ts";

const sixWay = fixture("trino/six-way-join.analyze");
const partitions = fixture("greenplum/gp6-planner-large-366-partitions");
const manySlices = fixture("greenplum/gp6-planner-large-many-slices");

const canvas = (page) => page.locator(".canvas").first();
const scale = (page) => canvas(page).evaluate((element) => new DOMMatrix(element.style.transform).a);

/** What keeps the pictures from being whole and legible, as the browser has drawn them. */
function faults(page) {
  return page.locator(".figure:visible").evaluateAll((figures) =>
    figures.flatMap((figure) => {
      const frame = figure.querySelector(".frame").getBoundingClientRect();
      const stages = [...figure.querySelectorAll("[data-stage]")];
      const outside = stages.filter((stage) => {
        const box = stage.getBoundingClientRect();
        return box.left < frame.left || box.top < frame.top || box.right > frame.right || box.bottom > frame.bottom;
      });
      const small = [...figure.querySelectorAll(".canvas text")].filter(
        (text) => Number.parseFloat(getComputedStyle(text).fontSize) * text.getScreenCTM().a < 11,
      );
      const spilling = [...figure.querySelectorAll(".canvas g > text:not(.role)")].filter((text) => {
        const [own, box, next] = [
          text.getBBox(),
          text.parentNode.querySelector("rect").getBBox(),
          text.nextElementSibling,
        ];
        const other = next?.matches("text:not(.role)") ? next.getBBox() : undefined;
        const collides =
          other && Math.abs(other.y - own.y) < 4 && own.x < other.x + other.width && other.x < own.x + own.width;
        return own.x < box.x || own.x + own.width > box.x + box.width || collides;
      });
      return [
        ...(stages.length === 0 ? ["no stage"] : []),
        ...(figure.querySelector(".minimap").hidden ? [] : ["a minimap"]),
        ...outside.map((stage) => `stage ${stage.dataset.stage} is cut off`),
        ...small.map((text) => `“${text.textContent}” is too small`),
        ...spilling.map((text) => `“${text.textContent}” runs over`),
      ];
    }),
  );
}
const expectWhole = (page) => expect.poll(() => faults(page)).toEqual([]);

test.use({ viewport: { width: 1440, height: 900 } });

test("every plan opens whole and legible, and so does a comparison", async ({ app }) => {
  const others = ["trino/odd-names.analyze", "lessons/ds-moving", "lessons/skew"].map(fixture);
  for (const text of [sixWay, partitions, manySlices, ...others, wide(3), wide(10_000)]) {
    await show(app, text);
    await expectWhole(app);
  }
  await show(app, sixWay, fixture("lessons/skew"));
  await expect(app.locator(".figure:visible")).toHaveCount(2);
  await expectWhole(app);
});

test("the picture follows the window, and a direction that is chosen", async ({ app }) => {
  await show(app, sixWay);
  await expect(app.locator('[data-operator="10"]')).toBeInViewport({ ratio: 0.9999 }); // the browser rounds
  await app.setViewportSize({ width: 900, height: 640 });
  await expectWhole(app);
  await app.setViewportSize({ width: 1800, height: 1900 });
  await expect(app.locator("[data-operator]")).toHaveCount(29);
  await app.getByLabel("Direction").selectOption("right");
  const left = async (selector) => (await app.locator(selector).first().boundingBox())?.x;
  await expect.poll(async () => (await left("[data-stage]")) - (await left('[data-stage="3"]'))).toBeGreaterThan(180);
  await expectWhole(app);
});

test("a click opens a summary in place, and Fit goes back to the overview", async ({ app }) => {
  await show(app, sixWay);
  await expectWhole(app);
  const drawn = await app.locator("[data-operator]").count();
  const stage = app.locator('[data-stage="2"]');
  const place = async () => stage.boundingBox().then((box) => [box.x + box.width / 2, box.y]);
  const [x, y] = await place();
  await stage.click();
  await expect(stage).not.toHaveClass(/folded/);
  expect(await place()).toEqual([expect.closeTo(x, -0.7), expect.closeTo(y, -0.7)]);
  await expect(app.locator('[data-operator="10"]')).toBeAttached();
  await button(app, "Fit").click();
  await expect(app.locator("[data-operator]")).toHaveCount(drawn);
  await expectWhole(app);
});

test("zooming into a summary opens it", async ({ app }) => {
  await show(app, sixWay);
  const stage = app.locator('[data-stage="4"]');
  await stage.hover();
  await app.keyboard.down("Control");
  await app.mouse.wheel(0, -100);
  if ((await scale(app)) < 1.25) await app.mouse.wheel(0, -100); // the picture may have opened a little below full size
  await expect(stage).not.toHaveClass(/folded/);
  await expect(stage).toBeInViewport();
  expect(await scale(app)).toBeGreaterThan(1.2);
});

test("a picture larger than its frame pans, and has a minimap beside it", async ({ app }) => {
  await show(app, sixWay);
  await unfoldAll(app, 29);
  const hottest = app.locator('[data-operator="10"]');
  await expect(hottest).toBeInViewport({ ratio: 1 });
  const before = await hottest.boundingBox();
  await app.mouse.move(60, 500);
  await app.mouse.down();
  await app.mouse.move(160, 450, { steps: 4 });
  await app.mouse.up();
  expect(await hottest.boundingBox()).toMatchObject({ x: before.x + 100, y: before.y - 50 });
  const minimap = app.locator(".minimap").first();
  const [frame, map] = [await app.locator(".frame").first().boundingBox(), await minimap.boundingBox()];
  expect(map.x).toBeGreaterThanOrEqual(frame.x + frame.width);
  await minimap.click({ position: { x: 30, y: map.height - 20 } });
  await expect(app.locator('[data-stage="7"]')).toBeInViewport();
  await app.mouse.move(500, 500);
  await app.mouse.wheel(0, 50_000);
  await expect(app.locator('[data-stage="7"]')).toBeInViewport();
  await button(app, "Fit").click();
  await expectWhole(app);
});

test("folding with f keeps the selection in sight", async ({ app }) => {
  await show(app, sixWay);
  await unfoldAll(app, 29);
  await app.locator('[data-operator="11"]').click();
  for (const selected of [/folded/, /^(?!.*folded)/]) {
    await app.keyboard.press("f");
    await expect(app.locator(".canvas .selected")).toHaveClass(selected);
    await expect(app.locator(".canvas .selected")).toBeInViewport({ ratio: 1 });
  }
});

test("picking one partition draws that one, and a click on the rest a few more", async ({ app }) => {
  await show(app, partitions);
  const drawn = await app.locator("[data-operator]").count();
  await app.locator("plan-scope").evaluate((element) => element.act("select", "200"));
  await expect(app.locator('[data-operator="200"]')).toBeInViewport({ ratio: 1 });
  await expect(app.locator("[data-operator]")).toHaveCount(drawn + 1);
  await app.locator(".folded", { hasText: "364 partitions" }).click();
  await expect(app.locator("[data-operator]")).toHaveCount(drawn + 15);
  await expect(app.locator('[data-operator="6"]')).toBeInViewport();
});

test("recolours by the metrics that the plan has", async ({ app }) => {
  await show(app, sixWay);
  await unfoldAll(app, 29);
  await expect(app.getByLabel("Colour by").locator("option")).toHaveText([
    /CPU time/,
    /cost/,
    /rows/,
    /bytes moved/,
    /estimate error/,
  ]);
  await app.getByLabel("Colour by").selectOption("rows");
  await expect(app.locator(".canvas .h4")).toHaveAttribute("data-operator", "11");
});

test.describe("on a phone", () => {
  test.use({ viewport: { width: 390, height: 700 }, hasTouch: true, isMobile: true });

  test("the plan is whole, and a swipe over it scrolls the page", async ({ app }) => {
    await show(app, sixWay);
    await expectWhole(app);
    await app.locator(".frame").first().scrollIntoViewIfNeeded();
    const scrolled = () => app.locator(".app").evaluate((element) => element.scrollTop);
    const [before, transform] = [await scrolled(), await canvas(app).getAttribute("style")];
    const frame = await app.locator(".frame").first().boundingBox();
    const touch = await app.context().newCDPSession(app);
    for (const step of [0, 1, 2, 3, 4]) {
      const touchPoints = [{ x: 195, y: frame.y + 250 - 40 * step }];
      await touch.send("Input.dispatchTouchEvent", { type: step ? "touchMove" : "touchStart", touchPoints });
    }
    await expect.poll(scrolled).toBeGreaterThan(before + 50);
    expect(await canvas(app).getAttribute("style")).toBe(transform);
  });
});
