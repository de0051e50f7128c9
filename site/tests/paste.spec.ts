import { join } from "node:path";
import { button, chooseEngine, expect, fixture, paste, pressPaste, root, show, singleFile, test } from "./harness.ts";

const plans = [
  {
    name: "lessons/skew",
    stages: ["1", "2", "3", "4"],
    edges: ["redistribute", "redistribute", "redistribute"],
    finding: "skew",
  },
  {
    name: "lessons/large-broadcast",
    stages: ["0", "2", "1"],
    edges: ["gather", "broadcast"],
    finding: "large-broadcast",
  },
  { name: "lessons/ds-serial", stages: ["0", "1", "2"], edges: ["gather", "redistribute"], finding: "single-node" },
];

for (const where of ["the hosted site", "the single file"]) {
  test(`${where} draws a plan of each engine and sends nothing away`, async ({ page, context, host }) => {
    const requests = [];
    context.on("request", (request) => requests.push(`${request.method()} ${request.url()}`));
    const home = where === "the single file" ? singleFile : (await host(join(root, "dist/site"))).url;
    await page.goto(home);
    for (const { name, stages, edges, finding } of plans) {
      await paste(page, fixture(name));
      await expect(page.locator(`.side [data-finding="${finding}"]`)).toBeVisible();
      await expect(page.locator(`.canvas [data-finding="${finding}"]`).first()).toBeAttached();
      expect(await page.locator("[data-stage]").evaluateAll((all) => all.map((e) => e.dataset.stage))).toEqual(stages);
      expect(await page.locator("[data-exchange]").evaluateAll((all) => all.map((e) => e.dataset.exchange))).toEqual(
        edges,
      );
    }
    expect(
      requests.filter((request) => !request.startsWith(`GET ${home}`) && !/^GET (blob|data):/.test(request)),
    ).toEqual([]);
  });
}

test("a first visit shows what the tool does, and a sample for each engine", async ({ app }) => {
  for (const engine of ["Trino", "Greenplum", "Redshift"]) {
    await expect(app.getByText("EXPLAIN ANALYZE SELECT …")).toBeVisible();
    expect(
      await app.locator("figure img").evaluate((image) => image.decode().then(() => image.naturalWidth)),
    ).toBeGreaterThan(300);
    await button(app, `${engine} sample`).click();
    await expect(app.locator(".strip")).toContainText(engine);
    if (engine === "Redshift") await expect(app.locator(".lesson")).toContainText("illustrative");
    await paste(app, "");
  }
});

test("text that is no plan gets a message, stays in the box, and takes the old graph away", async ({ app }) => {
  await show(app, fixture("lessons/skew"));
  await paste(app, "Dear all, it is slow.");
  await expect(app.getByRole("alert")).toContainText("not a plan that Planscope knows");
  await expect(app.locator("textarea").first()).toHaveValue("Dear all, it is slow.");
  await expect(app.locator("[data-operator]")).toHaveCount(0);
  await paste(app, fixture("lessons/skew"));
  await expect(app.locator("[data-operator]")).toHaveCount(10);
  await expect(app.getByRole("alert")).toHaveCount(0);
});

test("a second paste replaces the first", async ({ app, context }) => {
  await context.grantPermissions(["clipboard-read", "clipboard-write"]);
  for (const [name, operators] of [
    ["lessons/skew", 10],
    ["lessons/spill", 7],
    ["greenplum/gp6-planner-large-366-partitions", 0],
  ]) {
    await app.evaluate((text) => navigator.clipboard.writeText(text), fixture(name));
    await (operators === 7 ? app.locator("textarea").first() : app.locator("h1")).click();
    await app.keyboard.press("Control+V");
    await expect.poll(() => app.locator("plan-scope").evaluate((element) => element.text)).toBe(fixture(name));
    if (operators) await expect(app.locator("[data-operator]")).toHaveCount(operators);
  }
});

test("a paste after Ctrl+A does not leave the page selected", async ({ app }) => {
  await app.locator("h1").click();
  await app.keyboard.press("Control+A");
  await pressPaste(app, fixture("lessons/skew"));
  await expect(app.locator("[data-operator]")).toHaveCount(10);
  expect(await app.evaluate(() => getSelection().toString())).toBe("");
});

test("the menus follow a new plan, and are out of reach while there is none", async ({ app }) => {
  const detail = app.getByLabel("How much to draw");
  await show(app, fixture("lessons/skew"));
  await detail.evaluate((menu) => Object.assign(menu, { value: "stages" })); // a choice that a paste overtakes
  await show(app, fixture("lessons/skew"));
  await expect(detail).toHaveValue("");

  await app.locator("plan-scope").evaluate((element) => element.show(""));
  await expect(detail).toBeHidden();
  await detail.evaluate((menu) => menu.focus());
  await expect(detail).not.toBeFocused();
});

test("opens a UTF-16 file, and takes a dropped one", async ({ app }) => {
  const buffer = Buffer.from(`\ufeff${fixture("greenplum/gp6-planner-names-non-ascii")}`, "utf16le");
  await app.locator("input[type=file]").setInputFiles({ name: "plan.txt", mimeType: "text/plain", buffer });
  await expect(app.locator(".canvas").first()).toContainText("顧客");
  const dataTransfer = await app.evaluateHandle((text) => {
    const transfer = new DataTransfer();
    transfer.items.add(new File([text], "plan.txt"));
    return transfer;
  }, fixture("lessons/skew"));
  await app.locator(".frame").first().dispatchEvent("drop", { dataTransfer });
  await expect(app.locator(".strip")).toContainText("Trino");
});

test("the engine can be set by hand", async ({ app }) => {
  await show(app, "Seq Scan on t  (cost=0.00..1.00 rows=1 width=4)");
  await chooseEngine(app, "trino");
  await expect(app.getByRole("alert")).toContainText("No Trino plan");
  await chooseEngine(app, "greenplum");
  await expect(app.locator(".strip")).toContainText("Greenplum");
});

test("rows of Redshift's views without a plan get the queries", async ({ app }) => {
  await paste(app, "query_id | elapsed_time | queue_time\n87 | 9000000 | 0");
  await button(app, "Show the queries").click();
  await expect(app.locator("dialog.reading")).toContainText(/stl_explain/i);
  await expect(app.locator("dialog.reading")).toContainText(/sys_query_explain/i);
});

test("repairs are declared, and marked in the margin of the text", async ({ app }) => {
  await show(app, fixture("lessons/ds-moving").replace(/^ +/gm, ""));
  await expect(app.locator(".notices")).toContainText("tree was rebuilt");
  await button(app, "Text").click();
  await expect(app.locator(".margin")).toContainText("tree was rebuilt");
});
