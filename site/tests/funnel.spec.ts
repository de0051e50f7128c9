import { expect, fixture, show, test } from "./harness.ts";

for (const width of [1280, 360]) {
  test(`the funnel stands with the verdict, to one scale, in a window ${width} wide`, async ({ app }) => {
    await app.setViewportSize({ width, height: 800 });
    await show(app, fixture("slow/trino-player-value"));
    const funnel = app.getByRole("list", { name: "Rows", exact: true });
    await expect(funnel.getByRole("listitem")).toHaveText([
      "1.9 M rows read",
      "2.7 M joined",
      "≥7.3 M moved",
      "24 returned",
    ]);
    await expect(funnel).toBeInViewport({ ratio: 1 });
    const lengths = await funnel
      .locator("rect")
      .evaluateAll((bars) => bars.map((bar) => bar.getBoundingClientRect().width));
    expect(lengths[1] / lengths[2]).toBeCloseTo(2.73 / 7.32, 1);
    expect(lengths[3]).toBeLessThan(1);
  });
}

test("a funnel of estimates says so, and leaves out a step that the plan lacks", async ({ app }) => {
  await show(app, fixture("advice/redshift-windows-move-everything"));
  await expect(app.getByRole("list", { name: "Estimated rows" }).getByRole("listitem")).toHaveText([
    "230 M estimated rows read",
    "460 M moved",
    "230 M returned",
  ]);
});
