import { readFileSync } from "node:fs";
import { join } from "node:path";
import {
  button,
  choose,
  downloaded,
  escapeHTML,
  expect,
  expectTexts,
  fixture,
  link,
  paste,
  pressPaste,
  root,
  show,
  test,
} from "./harness.ts";
import { withSQL } from "./statements.mjs";

const planFile = join(root, "testdata/sql/dbt-model.plan.txt");
const sqlFile = join(root, "testdata/sql/dbt-model.sql");
const plan = readFileSync(planFile, "utf8");
const sql = readFileSync(sqlFile, "utf8");
const joined = withSQL(plan, sql);
const NAME = "model.shop.fct_customer_360";

async function drop(page, files) {
  const session = await page.context().newCDPSession(page);
  const data = { items: [], files, dragOperationsMask: 1 };
  for (const type of ["dragEnter", "dragOver", "drop"]) {
    await session.send("Input.dispatchDragEvent", { type, x: 600, y: 500, data });
  }
}

async function expectJoined(page, ...texts) {
  await expectTexts(page, ...texts);
  await expect(page.locator(".alerts").getByRole("status")).toContainText("The SQL has joined its plan.");
}

for (const [how, add] of Object.entries({
  pasted: (page) => pressPaste(page, sql),
  "put into the box": (page) => paste(page, sql),
  dropped: (page) => drop(page, [sqlFile]),
  opened: (page) => page.locator("plan-scope input[type=file]").setInputFiles(sqlFile),
})) {
  test(`SQL that is ${how} joins the open plan, and Undo takes it back`, async ({ app }) => {
    await show(app, plan);
    await app.locator("plan-scope").evaluate((scope) => scope.act("select", "5"));
    const selected = await app.locator(".side h2").textContent();
    await add(app);
    await expectJoined(app, joined);
    await expect(app.locator(".side h2")).toHaveText(selected);
    await add(app); // the second time makes no step
    await expectJoined(app, joined);
    await button(app, "Undo").click();
    await expectTexts(app, plan);
    await expect(app.locator(".statement")).toBeHidden();
    await button(app, "Redo").click();
    await expect(app.locator(".statement")).toContainText("engagement");
  });
}

test("a plan joins the SQL that was pasted before it, even over another plan", async ({ app }) => {
  await pressPaste(app, sql);
  await expect(app.getByRole("alert")).toContainText("will join the plan that you paste next");
  await pressPaste(app, plan);
  await expectJoined(app, joined);
  await show(app, fixture("trino/six-way-join.analyze"));
  await pressPaste(app, sql);
  await expect(app.getByRole("alert")).toContainText("does not seem to be this plan's");
  await expect(app.locator("[data-operator]").first()).toBeVisible();
  await pressPaste(app, plan);
  await expectJoined(app, joined);
  // SQL that has found its plan does not follow the next.
  await pressPaste(app, plan);
  await expectTexts(app, plan);
});

test("a plan leaves SQL that is not its own behind", async ({ app }) => {
  await pressPaste(app, "select * from elsewhere where a = 1");
  await expect(app.getByRole("alert")).toContainText("SQL without its plan");
  await pressPaste(app, plan);
  await expectTexts(app, plan);
});

test("SQL joins the plan that is shown, or the chosen side", async ({ app }) => {
  const twice = `${plan}\n${plan}`;
  await show(app, twice);
  await app.getByLabel("Which plan of the paste").selectOption("1");
  await expect.poll(() => app.locator("plan-scope").evaluate(({ stored }) => stored.view.plan)).toBe(1);
  await pressPaste(app, sql);
  await expectJoined(app, withSQL(twice, sql, ", for plan 2"));
  await show(app, plan, plan);
  await pressPaste(app, sql);
  await expectJoined(app, plan, joined);
  await button(app, "Outline").click();
  await expect(app.getByLabel("Which plan", { exact: true })).toHaveValue("0");
  await pressPaste(app, sql);
  await expectJoined(app, joined, joined);
});

test("while a comparison waits for its second plan, SQL waits with it", async ({ app }) => {
  await show(app, plan);
  await button(app, "Compare with a new run").click();
  await pressPaste(app, sql);
  await expect(app.getByRole("alert")).toContainText("will join the plan that you paste next");
  await pressPaste(app, plan);
  await expectJoined(app, plan, joined);
});

test("a plan and its SQL that come together join, and two plans are a workload", async ({ app }) => {
  const picker = app.locator("plan-scope input[type=file]");
  for (const open of [(files) => drop(app, files), (files) => picker.setInputFiles(files)]) {
    for (const files of [
      [planFile, sqlFile],
      [sqlFile, planFile],
    ]) {
      await show(app, fixture("lessons/skew"));
      await open(files);
      await expectJoined(app, joined);
    }
  }
  await drop(app, [planFile, join(root, "testdata/sql/came-back.txt")]);
  await expect(app.getByRole("dialog", { name: "Workload" })).toContainText("Trino: 1 run");
});

test("an embed's child joins its plan", async ({ page, course, host }) => {
  const child = `<pre data-sql>${escapeHTML(sql)}</pre>`;
  const body = `<script src="planscope/planscope.js"></script>
    <plan-scope>${child}<pre>${escapeHTML(plan)}</pre></plan-scope>
    <plan-scope src="plan.txt" height="500">${child}</plan-scope>
    <plan-scope src="plan.txt"><pre data-sql>Dear all</pre></plan-scope>`;
  await page.goto((await host(course({ "index.html": body, "plan.txt": plan }))).url);
  for (const scope of (await page.locator("plan-scope").all()).slice(0, 2)) {
    await expect.poll(() => scope.evaluate(({ text }) => text)).toBe(joined);
    await expect(scope.locator(".card").first()).toBeVisible();
  }
  await expect(page.getByRole("alert")).toContainText("not SQL");
});

test("links, saved plans, history, the editor and exports keep the SQL, under the model's name", async ({ app }) => {
  await show(app, plan);
  await pressPaste(app, sql);
  await expectJoined(app, joined);
  await expect(app).toHaveTitle(`${NAME} · Planscope`);
  await button(app, "Text").click();
  await expect(app.locator(".source")).toContainText("Seq Scan");
  await button(app, "Edit").click();
  await expect(app.locator("textarea").first()).toHaveValue(joined);
  await app.keyboard.press("Escape");

  await button(app, "Share").click();
  const address = await link(app);
  expect(String(await downloaded(app, button(app, "Plan text")))).toBe(joined);
  await button(app, "Copy embed code").click();
  await expect.poll(() => app.evaluate(() => navigator.clipboard.readText())).toContain("-- End of Planscope SQL");
  await app.keyboard.press("Escape");

  await choose(app, "Saved");
  await button(app, "Save").click();
  await expect(button(app, `Open ${NAME}`)).toBeVisible();
  await app.keyboard.press("Escape");
  await app.reload();
  await expectTexts(app, joined);
  await choose(app, "History");
  await expect(app.locator(".earlier li button").first()).toHaveText(new RegExp(`${NAME} · .* · SQL added`));
  await app.keyboard.press("Escape");

  await show(app, fixture("lessons/skew"));
  await expect(app).toHaveTitle("Planscope");
  await choose(app, "Saved");
  await button(app, `Open ${NAME}`).click();
  await expectTexts(app, joined);
  await show(app, fixture("lessons/skew"));
  await pressPaste(app, address);
  await expectTexts(app, joined);
});
