import { readFileSync } from "node:fs";
import { join } from "node:path";
import { brotliCompressSync } from "node:zlib";
import { column, element, embedCode, head, scaleOf, script } from "./figure-pages.ts";
import { button, downloaded, expect, fixture, link, root, test, wide } from "./harness.ts";

const sick = fixture("lessons/large-broadcast");
const prerendered = () => embedCode(sick);
const manual = readFileSync(join(root, "docs/embedding.md"), "utf8");
const exercise = manual.match(/## Notes and exercises.*?```html\n(.*?)```/s)[1];

test("a figure is whole and legible in a column, a flex row and a phone, and leaves the wheel to the page", async ({
  page,
  course,
  host,
}) => {
  const row = `<div style="display:flex">${element(sick)}${element(wide(300))}</div>`;
  await page.goto(
    (await host(course({ "index.html": column(script + element(sick) + row + "<p>text".repeat(60)) }))).url,
  );
  const figures = await page.locator("plan-scope").all();
  await expect(figures[0].locator("[data-operator]")).toHaveCount(8);
  await expect(figures[0].locator("figcaption")).toContainText("Refresh the statistics");
  for (const figure of figures) await expect.poll(() => scaleOf(figure)).toBeGreaterThan(0.91);
  expect((await figures[2].boundingBox()).width).toBe(344);
  await figures[0].locator("svg").hover();
  await page.mouse.wheel(0, 300);
  await expect.poll(() => page.evaluate(() => scrollY)).toBe(300);
  await page.setViewportSize({ width: 360, height: 700 });
  await expect(figures[0].locator("small")).toContainText("Summarised");
  expect(await scaleOf(figures[0])).toBeGreaterThan(0.91);
  expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(360);
});

test("a pre-rendered figure is the live one, and loads nothing but a small script until the reader acts", async ({
  page,
  course,
  host,
}) => {
  const server = await host(
    course({ "index.html": column(prerendered()), "live.html": column(script + element(sick)) }),
  );
  await page.goto(server.url, { waitUntil: "networkidle" });
  const picture = await page.locator("svg.plan:visible").innerHTML();
  expect(server.requests.filter((path) => path.includes("planscope/"))).toEqual(["/planscope/planscope.js"]);
  expect(brotliCompressSync(readFileSync(join(root, "dist/site/planscope.js"))).length).toBeLessThan(10_000);
  for (let round = 0; round < 2; round++) {
    await button(page, "Explore this plan").click();
    await expect(page.locator("dialog .finding").first()).toBeVisible();
    await page.keyboard.press("Escape");
    await expect(button(page, "Explore this plan")).toBeFocused();
  }
  await page.goto(`${server.url}live.html`);
  expect(await page.locator("svg.plan").innerHTML()).toBe(picture);
});

test("without JavaScript it fits a phone, follows the page's theme, and prints light", async ({
  browser,
  course,
  host,
}) => {
  const page = await browser.newPage({ javaScriptEnabled: false });
  const style = "<style>html{color-scheme:dark}pre{display:block}</style>";
  await page.goto((await host(course({ "index.html": column(style + prerendered()) }))).url);
  await expect(page.locator("[data-operator]:visible")).toHaveCount(8);
  await expect(page.locator("pre")).toBeHidden();
  await expect(page.locator("figure")).toHaveCSS("background-color", "rgb(18, 22, 28)");
  await page.setViewportSize({ width: 360, height: 700 });
  expect(await scaleOf(page)).toBeGreaterThan(0.91);
  await page.emulateMedia({ media: "print" });
  await expect(page.locator("figure")).toHaveCSS("background-color", "rgb(255, 255, 255)");
});

for (const format of [1, 2]) {
  test(`format ${format} of embed code opens, under a strict policy, and follows a theme switch`, async ({
    page,
    course,
    host,
  }) => {
    const headers = {
      "content-security-policy":
        "default-src 'none'; script-src 'self' 'wasm-unsafe-eval'; worker-src blob:; connect-src 'self'",
    };
    const code = readFileSync(join(root, `testdata/stored/embed-v${format}.txt`), "utf8");
    await page.goto((await host(course({ "index.html": head + code }), () => ({ headers }))).url);
    await expect(page.locator("figure")).toHaveCSS("background-color", "rgb(255, 255, 255)");
    await page.evaluate(() => document.body.style.setProperty("color", "#ddd"));
    await expect(page.locator("figure")).toHaveCSS("background-color", "rgb(18, 22, 28)");
    await page.locator('[data-operator="2"]:visible').click();
    await expect(page.locator(".reply")).toHaveText("Right: Seq Scan on shops. It has no input.");
    await button(page, "Reveal the findings").click();
    await expect(page.locator(".verdict")).toBeVisible();
    await expect(page.locator(".note")).toHaveText("Gather Motion: The rows meet here.");
  });
}

test("a question is answered by click or key, and an exercise's exports and link keep the answer back", async ({
  page,
  course,
  host,
}) => {
  await page.goto((await host(course({ "index.html": column(script + exercise), "plan.txt": sick }))).url);
  const [reply, card] = [
    page.locator("figure .reply"),
    (text) => page.locator("figure [data-operator]", { hasText: text }),
  ];
  await card("shipments").click();
  await expect(reply).toHaveText("Not Seq Scan on shipments. That estimate is close.");
  await card("Broadcast Motion").click();
  await expect(reply).toContainText("Compare each scan's rows");
  await card("refunds_stale").press("Enter");
  await expect(reply).toContainText("Right: Seq Scan on refunds_stale. It expected 60 rows");

  await button(page, "Explore this plan").click();
  await button(page, "Share").click();
  const address = await link(page);
  for (const format of ["SVG", "DOT", "JSON", "Markdown", "HTML report"]) {
    const file = String(await downloaded(page, button(page, format)));
    expect(file, format).not.toMatch(/misestimate|Refresh the statistics|It expected 60/);
    expect(file, format).toContain("The planner chose this join.");
    expect(file, format).toContain("Which scan did the planner misjudge?");
  }

  await page.goto(address);
  await page.locator(".canvas [data-operator]", { hasText: "refunds_stale" }).click();
  await expect(page.locator(".reply")).toContainText("Right:");
  const texts = () => page.locator("plan-scope").evaluate((e) => e.text);
  await page.locator("textarea").first().click();
  await page.keyboard.type(" ");
  await expect.poll(texts).not.toBe(sick);
  await page.keyboard.press("Control+Z");
  await expect.poll(texts).toBe(sick);
  await expect(page.locator(".question")).toBeVisible();
  await expect(page.locator("[data-finding], .result .verdict")).toHaveCount(0);
});

test("a note can be on the second plan and name a title, and a slow src says so", async ({ page, course, host }) => {
  const note = '<plan-note side="after" operator="Seq Scan on t2">This one is new.</plan-note>';
  const comparison = element(wide(2), "", `<pre data-after>${wide(3)}</pre>${note}`);
  const body = `${comparison}<plan-scope src="slow.txt"></plan-scope>`;
  const asked = new Promise((done) => page.route("**/slow.txt", done));
  await page.goto((await host(course({ "index.html": column(script + body) }))).url);
  await expect(page.locator('[data-side="1"] .noted')).toContainText("t2");
  await expect(page.getByText("Loading the plan from slow.txt")).toBeVisible();
  await (await asked).fulfill({ body: sick });
  await expect(page.locator("plan-scope").last().locator("[data-operator]")).toHaveCount(8);
});

test("nothing is added or moved before Docusaurus has hydrated its page", async ({ page, course, host }) => {
  const body = column(`${prerendered()}<pre class="explain">${wide(1)}</pre>`).replace(
    "<meta",
    '<html data-has-hydrated="false"><meta',
  );
  await page.goto((await host(course({ "index.html": body }))).url, { waitUntil: "networkidle" });
  const lightDOM = () =>
    page.evaluate(() => ["plan-scope", "figure"].map((name) => document.querySelectorAll(name).length));
  expect(await lightDOM()).toEqual([1, 1]);
  await page.evaluate(() => document.documentElement.setAttribute("data-has-hydrated", "true"));
  await expect.poll(lightDOM).toEqual([2, 0]);
});

test("fenced blocks are drawn as Material and Docusaurus write them, whenever they come, change or go", async ({
  page,
  course,
  host,
}) => {
  await page.goto((await host(course({ "index.html": column(script) }))).url);
  const put = (selector, html) => page.locator(selector).evaluate((node, html) => (node.innerHTML = html), html);
  await put("main", `<pre class="explain"><button></button><code>${wide(2)}</code></pre>`);
  await expect(page.locator("[data-operator]")).toHaveCount(3);
  const lines = (text) => text.replace(/(.+)\n/g, '<span class="token-line"><span>$1</span><br></span>');
  await put(
    "main",
    `<div class="language-explain"><pre class="language-explain"><code>${lines(wide(1))}</code></pre></div>`,
  );
  await expect(page.locator("[data-operator]")).toHaveCount(2);
  await expect(page.locator("code")).toBeHidden();
  await put("code", lines(wide(2)));
  await expect(page.locator("[data-operator]")).toHaveCount(3);
  await page.locator("div.language-explain").evaluate((block) => block.remove());
  await expect(page.locator("plan-scope")).toHaveCount(0);
});
