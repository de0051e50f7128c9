import axe from "axe-core";
import { button, expect, fixture, link, show, test } from "./harness.ts";

const redshift = fixture("redshift/timeline-provisioned.synthetic");

/** One segment on n slices, of which the last is slow. */
function slices(n) {
  const head = "nodeid,parentid,elapsed_us,segment,slice,start_us,end_us,slice_rows,result_rows,plannode";
  const node = `1,0,9000000,,,,,,${n + 3},XN Seq Scan on t  (cost=0.00..1.00 rows=5 width=8)`;
  const each = Array.from(
    { length: n },
    (_, i) => `0,,,0,${i},${i * 100},${i === n - 1 ? 9e6 : 2e6 + i * 100},${i},${n + 3},`,
  );
  return [head, node, `1,,,0,,,,,${n + 3},`, `0,,,0,,0,9000000,,${n + 3},`, ...each].join("\n");
}

async function open(app, text) {
  await show(app, text);
  await button(app, "Timeline").click();
  await expect(app.locator(".timeline")).toBeVisible();
}

test("the timeline works by keyboard, and shares the selection", async ({ app }) => {
  await open(app, redshift);
  await app.locator(".pane").focus();
  await app.keyboard.press("ArrowDown");
  await expect(app.locator(".side h2")).toHaveText("Seq Scan on customers");
  await app.keyboard.press("ArrowDown");
  await expect(app.locator(".track.selected")).toContainText("Segment 1");
  await app.keyboard.press("ArrowRight");
  await expect(button(app, "Tasks of Segment 1")).toHaveAttribute("aria-expanded", "true");
  await expect(button(app, "Tasks of Segment 1")).toBeFocused();
  await expect(app.locator(".task")).toHaveCount(8);
  await app.keyboard.press("ArrowLeft");
  await expect(app.locator(".task")).toHaveCount(4);
  await button(app, "Outline").click();
  await expect(app.locator(".outline .selected")).toContainText("Hash");
  await app.locator(".outline tr", { hasText: "visits" }).click();
  await button(app, "Timeline").click();
  await expect(app.locator(".track.selected")).toContainText("Segment 2");
});

test("a link keeps the zoom and the open stages", async ({ app }) => {
  await open(app, redshift);
  await button(app, "Zoom in").click();
  await expect(button(app, "Zoom out")).toBeFocused();
  await button(app, "Tasks of Segment 0").click();
  await expect(app.locator(".task")).toHaveCount(8);
  await button(app, "Share").click();
  const other = await app.context().newPage();
  await other.goto(await link(app));
  await expect(other.locator(".task")).toHaveCount(8);
  await expect(other.locator(".axis")).toContainText("19.2 s");
});

test("10,000 tasks are a page of rows, with the straggler first", async ({ app }) => {
  await open(app, slices(10_000));
  await expect(app.locator(".task")).toHaveCount(20);
  await expect(app.locator(".task").first()).toContainText("slice 9,999 straggler");
  await button(app, "Next").click();
  await expect(app.locator(".timeline .tools")).toContainText("21 to 40 of 10,000 slices");
  expect(await app.locator(".timeline *").count()).toBeLessThan(500);
});

for (const colorScheme of ["light", "dark"]) {
  test(`the timeline fits a phone and passes axe in the ${colorScheme} theme`, async ({ app }) => {
    await app.emulateMedia({ colorScheme });
    await app.setViewportSize({ width: 360, height: 740 });
    await open(app, redshift);
    expect(await app.locator(".pane").evaluate((pane) => pane.scrollWidth - pane.clientWidth)).toBe(0);
    expect((await app.locator(".track .lane").first().boundingBox()).width).toBeGreaterThan(300);
    await app.evaluate(axe.source);
    const { violations } = await app.evaluate(() => window.axe.run());
    expect(
      violations.filter(({ impact }) => impact === "serious" || impact === "critical").map(({ id }) => id),
    ).toEqual([]);
  });
}

test("the inspector draws Greenplum's allstat as bars", async ({ app }) => {
  await show(app, fixture("greenplum/gp6-orca-skew-storage-allstat.before"));
  await button(app, "Outline").click();
  await app.locator(".outline tr", { hasText: "Seq Scan" }).first().click();
  await expect(app.locator(".spread li").first()).toContainText("seg");
  await expect(app.locator(".spread rect").first()).toHaveAttribute("width", "100%");
});
