import { readFileSync } from "node:fs";
import { join } from "node:path";
import axe from "axe-core";
import { firefoxPath } from "./browsers.mjs";
import {
  button,
  downloaded,
  escapeHTML,
  expect,
  expectTexts,
  fixture,
  link,
  pressPaste,
  root,
  show,
  test,
} from "./harness.ts";
import { model, nested, scanOfOrders, withSQL } from "./statements.mjs";

const sqlFile = join(root, "testdata/sql/dbt-model.sql");
const plan = fixture("sql/dbt-model.plan");
const sql = readFileSync(sqlFile, "utf8").trim();
const both = withSQL(plan, sql);
const line = (scope, number) => scope.locator(`[data-sql-line="${number}"]`);

async function openTab(page, text = both) {
  await show(page, text);
  await button(page, "SQL").click();
  await expect(button(page, "SQL")).toHaveAttribute("aria-pressed", "true");
}

test("the tab has every line, with the work in its margin, and opens at the hottest", async ({ app }) => {
  await show(app, both);
  await expect(app.locator("[data-sql-line]")).toHaveCount(0);
  await app.keyboard.press("s");
  await expect(line(app, 110)).toBeInViewport();
  expect(await app.locator("[data-sql-line] code").allTextContents()).toEqual(sql.split("\n"));
  await expect(line(app, 98).locator("> span")).toHaveText(["1.3 s", "17%", "1.8 M"]);
  await expect(line(app, 92)).toContainText("26% in engagement");
  await expect(app.locator(".statement")).toBeHidden();
  await app.locator(".head").getByRole("button", { name: "order_totals" }).click();
  await expect(line(app, 48)).toBeInViewport();
  await button(app, "Share").click();
  const address = await link(app);
  await app.keyboard.press("Escape");
  await show(app, plan);
  await pressPaste(app, address);
  await expect(line(app, 48)).toBeInViewport();
});

test("a click selects in both directions", async ({ app }) => {
  await openTab(app);
  await line(app, 98).click();
  await expect(app.locator(".side h2")).toHaveText("Sort");
  await expect(line(app, 98).locator("mark").last()).toHaveText("s.customer_id = o.customer_id");
  const marked = await app.locator(".listing mark").allTextContents();
  await button(app, "Graph").click();
  await expect(app.locator(".canvas .selected")).toContainText("300 k → 1.8 M");
  await expect(app.locator(".statement mark")).toHaveText(marked);
  await app.getByLabel("How much to draw").selectOption("all");
  await app
    .locator("[data-operator]", { hasText: /Seq Scan.*payments/ })
    .first()
    .dispatchEvent("click");
  await button(app, "SQL").click();
  await expect(app.locator(".listing .selected").first()).toContainText("from payments");
  await expect(app.locator(".listing .selected").first()).toBeInViewport();
  await line(app, 98).click();
  await expect(app.locator(".listing mark")).toHaveText(marked);
  await line(app, 98).click();
  await expect(app.locator(".side h2")).toContainText("Merge Join");
  await app.keyboard.press("Escape");
  await expect(app.locator(".listing mark")).toHaveCount(0);
});

test("a finding sits at its line, and opens from there", async ({ app }) => {
  await openTab(app, fixture("lessons/no-pruning"));
  await app.locator(".listing .row:has-text('sales') + [data-finding]").first().getByRole("button").click();
  await expect(app.locator(".listing mark")).toHaveText(["sales", "to_char(sale_date, 'YYYY-MM') = '2024-03'"]);
  await expect(app.locator(".side .finding[open]")).toBeInViewport();
});

test("the arrow keys go through the lines that have work", async ({ app }) => {
  await openTab(app);
  await app.locator(".pane").focus();
  for (const [key, number] of Object.entries({ ArrowRight: "110", ArrowDown: "111", ArrowUp: "110" })) {
    await app.keyboard.press(key);
    await expect(app.locator(".lead")).toHaveAttribute("data-sql-line", number);
  }
  const first = await app.locator(".side").textContent();
  await app.keyboard.press("ArrowRight");
  await expect(app.locator(".side")).not.toHaveText(first);
  for (let i = 0; i < 12; i++) await app.keyboard.press("ArrowUp");
  await expect(line(app, 110)).not.toBeInViewport();
  await expect(app.locator(".lead")).toBeInViewport();
});

test("search finds CTEs and aliases, in the graph too", async ({ app }) => {
  await show(app, both);
  await app.getByRole("searchbox").fill("engagement");
  await expect(app.locator(".canvas .match").first()).toBeAttached();
  await app.keyboard.press("Enter");
  await expect(app.locator(".canvas .selected")).toContainText("300 k → 1.8 M");
  await button(app, "SQL").click();
  await app.getByRole("searchbox").fill("stg_items");
  await expect(app.locator(".results button").first()).toHaveText("stg_items CTE, line 21");
  await app.keyboard.press("Enter");
  await expect(line(app, 21)).toBeInViewport();
  await app.getByRole("searchbox").fill("k");
  await expect(app.locator(".results button").first()).toHaveText("k alias, line 135");
  await expect(line(app, 110)).toHaveClass(/match/);
});

test("an empty tab says what it would give, and takes a paste, typing or a file", async ({ app }) => {
  const field = app.getByLabel("The query to add");
  await openTab(app, plan);
  await expect(app.locator(".pane")).toContainText("each line shows its time and rows");
  await field.focus();
  await pressPaste(app, "Dear all");
  await expect(app.getByRole("alert")).toContainText("not SQL");
  await expect(field).toHaveValue("Dear all");
  await expectTexts(app, plan);
  const ways = [
    () => field.clear().then(() => pressPaste(app, sql)),
    () => field.fill(sql).then(() => button(app, "Add it to the plan").click()),
    async () => {
      const [chooser] = await Promise.all([app.waitForEvent("filechooser"), button(app, "Choose a file").click()]);
      await chooser.setFiles(sqlFile);
    },
  ];
  for (const add of ways) {
    await add();
    await expect(line(app, 110)).toBeInViewport();
    await app.keyboard.press("Control+Z");
    await expect(field).toBeVisible();
  }
});

test("SQL that does not fit is shown as that, with no figures", async ({ app }) => {
  await openTab(app, withSQL(fixture("trino/six-way-join.analyze"), sql));
  await expect(app.locator(".pane .caution")).toContainText("does not seem to be this plan's");
  await expect(app.locator(".pane .caution")).toBeInViewport();
  await expect(line(app, 98).locator("> span")).toHaveCount(0);
});

for (const colorScheme of ["light", "dark"] as const) {
  test(`the tab can be read on a phone, in ${colorScheme}`, async ({ app }) => {
    await app.emulateMedia({ colorScheme });
    await app.setViewportSize({ width: 360, height: 740 });
    await openTab(app);
    await line(app, 110).click();
    await expect(line(app, 110).locator("mark").first()).toBeInViewport();
    expect(await app.locator(".pane").evaluate((pane) => pane.scrollWidth - pane.clientWidth)).toBe(0);
    await app.evaluate(axe.source);
    expect(await app.evaluate("axe.run().then(({ violations }) => violations)")).toEqual([]);
  });
}

test("an embed opens at the tab, and hides it if there is no SQL to show", async ({ page, course, host }) => {
  const body = `<script src="planscope/planscope.js"></script>
    <plan-scope src="plan.txt" view="sql"><pre data-sql>${escapeHTML(sql)}</pre></plan-scope>
    <plan-scope src="plan.txt" height="400"></plan-scope>`;
  await page.goto((await host(course({ "index.html": body, "plan.txt": plan }))).url);
  await expect(line(page, 110)).toBeInViewport();
  await expect(button(page, "Outline")).toHaveCount(2);
  await expect(button(page, "SQL")).toHaveCount(1);
});

test("the HTML report has the listing", async ({ app }) => {
  await show(app, both);
  await button(app, "Share").click();
  const report = String(await downloaded(app, button(app, "HTML report")));
  const page = await app.context().newPage();
  await page.setContent(report);
  await expect(page.locator("h2").first()).toContainText("model.shop.fct_customer_360");
  await expect(page.locator("[data-sql-line]")).toHaveCount(sql.split("\n").length);
  await expect(line(page, 110).locator(".time")).toHaveCSS("background-color", "rgb(255, 138, 61)");
  await expect(page.locator(".listing button")).toHaveCount(0);
});

test("2,000 lines are one page, which a selection does not write again", async ({ app }) => {
  const { plan, sql } = model(166);
  await openTab(app, withSQL(plan, sql));
  await expect(app.locator("[data-sql-line]")).toHaveCount(sql.split("\n").length);
  await expect(app.locator(".hottest")).toBeInViewport();
  const first = await line(app, 1).elementHandle();
  await app.locator(".hottest").click();
  await expect(app.locator(".side h2")).toContainText("GroupAggregate");
  expect(await first.evaluate((row) => row.isConnected)).toBe(true);
});

test("4 MB come in parts, and open at the hottest", async ({ app }) => {
  const { plan, sql } = model(166, "x".repeat(23_500));
  await openTab(app, withSQL(plan, sql));
  await expect(app.locator(".hottest")).toBeInViewport();
  await app.getByRole("searchbox").fill("c165");
  await app.keyboard.press("Enter");
  await expect(app.locator(".target")).toContainText("c165 as (");
  await expect(app.locator(".target")).toBeInViewport();
  await button(app, "Earlier").first().click();
  await expect(app.locator(".listing")).not.toContainText("c165 as (");
});

/** Opens each deep statement in the tab, searches it, and says what came of that. It runs in the page. */
async function outcomes(texts) {
  const scope = document.querySelector("plan-scope");
  const found = (selector) => scope.shadowRoot.querySelector(selector)?.textContent;
  const said = {};
  for (const [name, text] of Object.entries(texts)) {
    const drawn = (await scope.show(text)) && (await scope.act("tab", "sql"));
    scope.shadowRoot.querySelector(".search input").value = "t";
    const works = drawn && (await scope.act("search"));
    said[name] = works ? (found(".pane .caution") ?? found(".hottest .share")) : found("[role=alert]");
  }
  return said;
}

async function expectDeepStatementsToWork(page) {
  for (const [levels, outcome] of [
    [1000, "100%"],
    [10_000, expect.stringContaining("1,000 levels, so the plan is shown without it")],
  ] as const) {
    const statements = Object.entries(nested(levels));
    const texts = Object.fromEntries(statements.map(([name, sql]) => [name, withSQL(scanOfOrders, sql)]));
    expect(await page.evaluate(outcomes, texts)).toEqual(
      Object.fromEntries(statements.map(([name]) => [name, outcome])),
    );
  }
}

test("statements nested to the limit do not break the Worker in Chromium", ({ app }) =>
  expectDeepStatementsToWork(app));

test("statements nested to the limit do not break the Worker in Firefox", async ({ host }) => {
  const { launch } = await import("puppeteer-core");
  const browser = await launch({ browser: "firefox", executablePath: firefoxPath });
  try {
    const page = await browser.newPage();
    await page.goto((await host(join(root, "dist/site"))).url);
    await expectDeepStatementsToWork(page);
  } finally {
    await browser.close();
  }
});
