import { readFileSync, truncateSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { gunzipSync } from "node:zlib";
import { button, expect, fixture, link, pressPaste, root, show, test, wide } from "./harness.ts";

const query = (name) => gunzipSync(readFileSync(join(root, "testdata/queries", `${name}.json.gz`))).toString();
const openText = (page) => page.locator("plan-scope").evaluate((element) => element.text);

/** A query's JSON with so many megabytes of a field that nothing reads. */
function padded(name, megabytes) {
  const filler = JSON.stringify({ driver: "unread-secret", rows: 12345, time: "1.50ms" });
  return query(name).replace(/}\s*$/, `,"unknown":[${`${filler},`.repeat((megabytes << 20) / (filler.length + 1))}0]}`);
}

async function openFile(page, path) {
  await page.locator("plan-scope input[type=file]").setInputFiles(path);
}

function saved(info, content) {
  writeFileSync(info.outputPath("query.json"), content);
  return info.outputPath("query.json");
}

test("a failed query shows its state, error, memory, settings and SQL", async ({ app }, info) => {
  await openFile(app, saved(info, query("failed-memory-limit-join")));
  await expect(app.locator(".strip")).toContainText(/failed, so figures are partial.*Peak memory/);
  await expect(app.locator(".side")).toContainText(/EXCEEDED_GLOBAL_MEMORY_LIMIT.*Query exceeded.*Session settings/s);
  await expect(app.locator(".statement")).toContainText("JOIN");
  await app.keyboard.press("t");
  await expect(app.locator(".timeline")).toBeVisible();
  await app.keyboard.press("5");
  await expect(app.locator(".line", { hasText: /^\d+Fragment 1 / })).toBeVisible();
});

test("a pasted query is kept only as its record: in the editor, the tab and a link", async ({ app, context }) => {
  await pressPaste(app, padded("running", 0.1));
  await expect(app.locator(".strip")).toContainText("running, so figures are partial");
  const record = await openText(app);
  expect(record).not.toContain("unread-secret");
  await expect(app.locator("textarea").first()).toHaveValue(record);
  await expect(button(app, "Undo")).toBeDisabled();
  await app.reload();
  await expect.poll(() => openText(app)).toBe(record);
  await button(app, "Share").click();
  const other = await context.newPage();
  await other.goto(await link(app));
  await expect(other.locator(".strip")).toContainText("running");
  expect(await openText(other)).toBe(record);
});

test("a large paste of JSON is reduced too", async ({ app }) => {
  await pressPaste(app, padded("running", 5));
  await expect(app.locator(".strip")).toContainText("running");
  expect((await openText(app)).length).toBeLessThan(100_000);
});

for (const [kind, attributes] of [
  ["a figure", ""],
  ["a workbench", 'height="500"'],
]) {
  test(`show() streams a large query into ${kind}`, async ({ page, course, host }) => {
    const index = `<script src="planscope/planscope.js"></script>
      <plan-scope ${attributes}><pre>${wide(2)}</pre></plan-scope>`;
    await page.addInitScript(() => {
      const post = Worker.prototype.postMessage;
      globalThis.longestSent = 0;
      Worker.prototype.postMessage = function (job) {
        globalThis.longestSent = Math.max(globalThis.longestSent, job.texts?.[0]?.length ?? 0);
        post.call(this, job);
      };
    });
    await page.goto((await host(course({ "index.html": index }))).url);
    const outcomes = await page.locator("plan-scope").evaluate(
      async (element, [large, small]) => {
        const replaced = await Promise.all([element.show(large), element.show(small)]);
        return [...replaced, await element.show(large.slice(0, -1000)), await element.show(large)];
      },
      [padded("running", 5), wide(3)],
    );
    expect(outcomes).toEqual([false, true, false, true]);
    expect(await openText(page)).toContain("Fragment");
    expect(await page.evaluate(() => globalThis.longestSent)).toBeLessThan(100_000);
  });
}

test("a large file shows progress, can be cancelled, and then opens", async ({ app }, info) => {
  const [path, before] = [saved(info, padded("ok-tpch-q3", 100)), fixture("lessons/skew")];
  await show(app, before);
  await app.locator("progress").evaluate((bar) => {
    // Pressed from within the page, since a round trip to the test could outlast the reading.
    new MutationObserver((_, observer) => {
      if (bar.value === 0) return;
      observer.disconnect();
      bar.nextElementSibling.click();
    }).observe(bar, { attributes: true });
  });
  await openFile(app, path);
  await expect(app.getByRole("alert")).toContainText("Cancelled");
  expect(await openText(app)).toBe(before);
  await openFile(app, path);
  await expect(app.locator(".strip")).toContainText("finished", { timeout: 60_000 });
  expect((await openText(app)).length).toBeLessThan(100_000);
  await expect(app.locator(".progress")).toBeHidden();
});

test("a query with no plan, or over the limit, is refused with the reason", async ({ app }, info) => {
  await pressPaste(app, query("pruned-by-history"));
  await expect(app.getByRole("alert")).toContainText("history");
  const path = saved(info, query("running"));
  truncateSync(path, 129 << 20);
  await openFile(app, path);
  await expect(app.getByRole("alert")).toContainText("128 MB");
});

test("JSON that is nested past the limit is refused by name, and the next plan opens", async ({ app }, info) => {
  const nested = `,"unknown":${"[".repeat(5000)}${"]".repeat(5000)}}`;
  await openFile(app, saved(info, query("running").replace(/}\s*$/, nested)));
  await expect(app.getByRole("alert")).toContainText("1,000 levels");
  await show(app, fixture("lessons/skew"));
});

test("an embed reads a query of more than 32 MB, and can open on its timeline", async ({ page, course, host }) => {
  const index =
    '<script src="planscope/planscope.js"></script><plan-scope src="query.json" view="timeline"></plan-scope>';
  const server = await host(course({ "index.html": index, "query.json": padded("ok-tpch-q3", 34) }));
  await page.goto(server.url);
  await expect(page.locator(".timeline")).toBeVisible({ timeout: 60_000 });
});

test("the first screen and the help say where to find the JSON", async ({ app }) => {
  await expect(app.locator(".welcome[slot]")).toContainText("press JSON");
  await button(app, "Other ways").press("Enter");
  await expect(app.locator("dialog.reading")).toContainText("/v1/query/");
});
