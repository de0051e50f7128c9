import { button, choose, expect, fixture, paste, show, test } from "./harness.ts";

const sixWay = fixture("trino/six-way-join.analyze");
const scale = (page) =>
  page
    .locator(".canvas")
    .first()
    .evaluate((canvas) => new DOMMatrix(canvas.style.transform).a);

test("one selection runs through graph, inspector, outline, flame graph and text", async ({ app }) => {
  await show(app, sixWay);
  await app.locator('[data-operator="11"]').click();
  await expect(app.locator(".side h2")).toHaveText("ScanFilter on lineitem");
  await expect(app.locator(".readings")).toContainText("CPU time of its own");
  await expect(app.locator(".printed")).toContainText("l_orderkey := l_orderkey:bigint:REGULAR");
  for (const view of ["Outline", "Flame", "Text"]) {
    await button(app, view).click();
    await expect(app.locator(".pane .selected").first()).toHaveAttribute("data-op", "11");
    await expect(app.locator(".pane .selected").first()).toBeInViewport();
  }
  await app.locator(".line", { hasText: "table = hive:shop:region" }).click({ position: { x: 200, y: 5 } });
  await expect(app.locator(".side h2")).toContainText("on region");
  await button(app, "Graph").click();
  await expect(app.locator(".canvas .selected")).toContainText("region");
  await expect(app.locator(".canvas .selected")).toBeInViewport();
});

test("the outline sorts, the totals add up, and the strip sums up", async ({ app }) => {
  await show(app, sixWay);
  await expect(app.locator(".strip")).toHaveText(
    /Trino.*Queued10.7 ms.*Planning536 ms.*Execution10.2 s.*Stages8.*Rows read7.7 M.*Moved≥7 MB/,
  );
  await button(app, "Outline").click();
  await expect(app.getByRole("row")).toHaveCount(30);
  await button(app.locator(".pane"), "Time").click();
  await expect(app.getByRole("rowheader").first()).toContainText("InnerJoin on l_orderkey");
  await button(app, "Totals").click();
  for (const row of [/^Fragment 3 78%/, /^lineitem 25%/, /^join 55%/])
    await expect(app.getByRole("row", { name: row })).toBeVisible();
});

test("shows the spread over segments", async ({ app }) => {
  await show(app, fixture("greenplum/gp6-orca-skew-storage-allstat.before"));
  await app.locator('[data-operator="6"]').click();
  await expect(app.locator(".side .spread li").first()).toHaveText(/seg1.*840/);
  await expect(app.locator(".side .spread")).toBeInViewport();
});

test("search finds a folded operator by its table, and others by a column", async ({ app }) => {
  await show(app, fixture("greenplum/gp6-planner-large-366-partitions"));
  await app.getByRole("searchbox").fill("_prt_200 ");
  await app.keyboard.press("Enter");
  await expect(app.locator(".side h2")).toContainText("_prt_200");
  await expect(app.locator(".canvas .selected")).toBeInViewport();
  await show(app, sixWay);
  await app.getByRole("searchbox").fill("r_name");
  await expect(app.locator(".results button")).toHaveText([/on region/]);
  await expect(app.locator(".canvas .match")).toHaveCount(1);
});

test("goes from finding to finding, with a fix to copy and its explanation", async ({ app, context }) => {
  await context.grantPermissions(["clipboard-read", "clipboard-write"]);
  await show(app, fixture("lessons/large-broadcast"));
  await button(app, "Next finding").click();
  await expect(app.locator('.canvas .selected[data-operator="8"]')).toBeInViewport();
  await button(app.locator(".finding[open]"), "Copy").click();
  expect(await app.evaluate(() => navigator.clipboard.readText())).toBe("ANALYZE refunds_stale;");
  await button(app, "Next finding").click();
  await expect(app.locator(".finding[open]")).toHaveAttribute("data-finding", "large-broadcast");
  await button(app, "About large-broadcast").click();
  await expect(app.locator("dialog .target")).toBeInViewport();
  await expect(app.locator("dialog .target")).toContainText("all the copies together");
  await button(app, "Glossary").click();
  await expect(app.locator("dialog.reading")).toContainText("DS_DIST_BOTH");
});

test("a lesson has its SQL and a walk-through", async ({ app }) => {
  await choose(app, "Lessons");
  await app.getByRole("button", { name: /^A broadcast join/ }).click();
  await expect(app.locator(".statement")).toContainText("EXPLAIN ANALYZE");
  await button(app, "Walk through").click();
  await expect(app.locator(".walk")).toContainText(/Step 1 of \d+.*reads/);
  await button(app, "Next").click();
  await expect(app.locator(".walk")).toContainText("sends a full copy");
  await expect(app.locator(".exchange.selected")).toBeInViewport();
  await button(app, "Previous").click();
  await expect(app.locator(".walk")).toContainText("Step 1 of");
});

test("everything is within reach of the keyboard", async ({ app }) => {
  await show(app, fixture("lessons/large-broadcast"));
  await app.locator(".frame").first().focus();
  for (const key of ["ArrowDown", "ArrowDown", "ArrowDown", "ArrowDown", "ArrowDown", "ArrowRight"])
    await app.keyboard.press(key);
  await expect(app.locator(".side h2")).toHaveText("Hash");
  await app.keyboard.press("f");
  await expect(app.locator(".folded")).toHaveCount(1);
  await app.keyboard.press("-");
  expect(await scale(app)).toBeLessThan(1);
  await app.keyboard.press("2");
  await expect(app.getByRole("table")).toBeVisible();
  await app.keyboard.press("w");
  await app.keyboard.press("]");
  await expect(app.locator(".walk")).toContainText("Step 2 of");
  await app.keyboard.press("1");
  await expect(app.locator(".frame").first()).toBeVisible();
  await app.keyboard.press("?");
  await expect(app.locator("dialog.reading")).toContainText("Next and previous finding");
  await app.keyboard.press("Escape");
  await app.keyboard.press("/");
  await expect(app.getByRole("searchbox")).toBeFocused();
});

test("compares with a new run, with linked selection", async ({ app }) => {
  await show(app, fixture("lessons/large-broadcast"));
  await button(app, "Compare with a new run").click();
  await paste(app, fixture("lessons/before-and-after"), 1);
  await expect(app.locator(".verdict")).toContainText(
    "The broadcast of refunds_stale is gone, and it is redistributed instead.",
  );
  await expect(app.locator(".side h3")).toHaveText(["Fixed", "Next to look at", "Totals", "What changed"]);
  await expect(app.locator(".canvas .added").first()).toContainText("+ added");
  await app.locator('.figure[data-side="1"] [data-operator]', { hasText: "Hash Join" }).click();
  await expect(app.locator(".canvas .selected")).toHaveText([/Hash Join/, /Hash Join/]);
  await button(app, "Changes").click();
  await expect(app.locator(".pane")).toContainText("Broadcast Motion → Redistribute Motion");
  await paste(app, fixture("lessons/skew"), 1);
  await expect(app.getByRole("alert")).toContainText("from Greenplum and the other from Trino");
  await paste(app, fixture("lessons/spill"), 1);
  await button(app, "Stop comparing").click();
  await expect(app.locator("[data-operator]")).toHaveCount(8);
});

test("two plans in one paste can be chosen or compared, and the gallery has a pair", async ({ app }) => {
  await show(app, fixture("lessons/no-pruning") + fixture("lessons/partition-pruning"));
  await app.getByLabel("Which plan of the paste").selectOption("1");
  await expect(app.locator(".verdict")).toContainText("This query is quick");
  await app.getByLabel("Which plan of the paste").selectOption("0");
  await button(app, "Compare with plan 2").click();
  await expect(app.locator(".verdict")).toContainText("went from 36 to 1");
  await choose(app, "Lessons");
  await app.getByRole("button", { name: /^Before and after/ }).click();
  await expect(app.locator(".verdict")).toContainText("Both earlier warnings are fixed.");
});

test("prints the whole graph and the findings, without the controls", async ({ app }) => {
  await show(app, sixWay);
  await app.emulateMedia({ media: "print" });
  await expect(app.locator(".toolbar")).toBeHidden();
  // Measured in one step, since a picture that is fitted anew replaces its element.
  const [graph, side] = await app
    .locator(".app")
    .evaluate((element) =>
      [".canvas > svg", ".side"].map((part) => element.querySelector(part).getBoundingClientRect().toJSON()),
    );
  expect(graph.y).toBeGreaterThan(0);
  expect(graph.height).toBeGreaterThan(300);
  expect(side.y).toBeGreaterThanOrEqual(graph.bottom);
});

test.describe("on a phone", () => {
  test.use({ viewport: { width: 390, height: 800 }, hasTouch: true, isMobile: true });

  test("fits the width, and works by touch", async ({ app }) => {
    await show(app, fixture("lessons/skew"));
    expect(
      await app.locator(".app").evaluate((e) => Math.max(e.scrollWidth, document.documentElement.scrollWidth)),
    ).toBe(390);
    const hottest = app.locator("[data-operator]", { hasText: "partial by" });
    await hottest.tap();
    await expect(app.locator(".side h2")).toBeInViewport();
    await expect(hottest).toBeInViewport();
    const touch = await app.context().newCDPSession(app);
    for (const [type, gap] of [
      ["touchStart", 30],
      ["touchMove", 60],
      ["touchMove", 90],
    ]) {
      await touch.send("Input.dispatchTouchEvent", {
        type,
        touchPoints: [
          { x: 195 - gap, y: 250, id: 0 },
          { x: 195 + gap, y: 250, id: 1 },
        ],
      });
    }
    await expect.poll(() => scale(app)).toBeGreaterThan(1.4);
  });
});

test.describe("on a tablet", () => {
  test.use({ hasTouch: true });

  test("a double tap glides to twice the size", async ({ app }) => {
    await show(app, fixture("lessons/skew"));
    const before = await scale(app);
    const { x, y } = await app.locator(".frame").first().boundingBox();
    const canvas = app.locator(".canvas").first();
    // Both taps are made in one go, since a busy machine would leave too long between them.
    const glide = await canvas.evaluate(
      (target, place) => {
        const finger = [new Touch({ identifier: 0, target, ...place })];
        for (const type of ["touchstart", "touchend", "touchstart", "touchend"]) {
          const touches = type === "touchstart" ? finger : [];
          target.dispatchEvent(new TouchEvent(type, { bubbles: true, touches, changedTouches: finger }));
        }
        return target.getAnimations()[0]?.effect.getKeyframes();
      },
      { clientX: x + 20, clientY: y + 20 },
    );
    await expect.poll(() => scale(app)).toBeCloseTo(2 * before);
    expect(glide).toMatchObject([{ offset: 0 }]);
  });
});
