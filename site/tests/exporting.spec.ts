import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { gunzipSync } from "node:zlib";
import { button, downloaded, expect, fixture, link, root, show, test } from "./harness.ts";

const query = String(gunzipSync(readFileSync(join(root, "testdata/queries/null-key-skew.json.gz"))));
const [sick, cured] = [fixture("lessons/large-broadcast"), fixture("lessons/before-and-after")];

/** Opens the Share dialog over a tab, and checks what it says that a picture will show. */
async function share(app, tab, note) {
  await button(app, tab).click();
  await expect(button(app, tab)).toHaveAttribute("aria-pressed", "true");
  await button(app, "Share").first().click();
  await link(app);
  await expect(app.locator(".pictured")).toHaveText(note);
}

async function exported(app) {
  return String(await downloaded(app, button(app, "SVG")));
}

test("the timeline is exported as it is shown, in plain SVG and as a PNG", async ({ app }, info) => {
  await show(app, query);
  await share(app, "Timeline", "SVG and PNG show the timeline.");
  const svg = await exported(app);
  const tasks = await app.locator(".pane [data-task]").count();
  expect(tasks).toBeGreaterThan(0);
  expect(svg.match(/data-task=/g)).toHaveLength(tasks);
  for (const name of await app.locator(".pane .track .name").allTextContents()) expect(svg).toContain(`>${name}<`);
  expect(svg).toMatch(/class="ran"[^>]* fill="rgb\(79, 134, 214\)"/);
  expect(svg).not.toMatch(/data-operator|foreignObject|Zoom in/);
  const png = await downloaded(app, button(app, "PNG"));
  expect(png.readUInt32BE(16)).toBe(2 * Number(svg.match(/ width="(\d+)"/)[1]));
  writeFileSync(info.outputPath("timeline.png"), png);
});

test("the flame graph of the chosen side is exported, in the page's theme and redacted on request", async ({
  app,
}, info) => {
  await app.emulateMedia({ colorScheme: "dark" });
  await show(app, sick, cured);
  await button(app, "Flame").click();
  await app.getByLabel("Which plan").selectOption("1");
  await expect(app.locator(".pane")).toContainText("refunds_fresh");
  await share(app, "Flame", "SVG and PNG show the flame graph of the After plan.");
  const svg = await exported(app);
  expect(svg.match(/data-op=/g)).toHaveLength(await app.locator(".pane [data-op]").count());
  for (const part of [">After<", "refunds_fresh", 'fill="rgb(18, 22, 28)"']) expect(svg).toContain(part);
  expect(svg).not.toContain("refunds_stale");
  writeFileSync(info.outputPath("flame.png"), await downloaded(app, button(app, "PNG")));
  await app.getByRole("checkbox", { name: /Redact/ }).check();
  await link(app);
  const redacted = await exported(app);
  expect(redacted).toMatch(/Seq Scan on table\d/);
  expect(redacted).not.toMatch(/refunds|order_id/);
});

test("a view that is no picture says that the graph is exported", async ({ app }) => {
  await show(app, sick, cured);
  await share(
    app,
    "Outline",
    "The Outline tab has no picture, so SVG and PNG show the graphs of both plans, as they are folded.",
  );
  expect(await exported(app)).toMatch(/Before\..*data-operator.*After\./s);
});
