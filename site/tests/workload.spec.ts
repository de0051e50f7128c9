import { appendFileSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { gunzipSync } from "node:zlib";
import { button, choose, downloaded, expect, fixture, pressPaste, root, singleFile, test } from "./harness";

const data = (name) => readFileSync(join(root, "workload/testdata", name), "utf8");
const shop = data("shop-before.txt");
const dialogOf = (page) => page.getByRole("dialog", { name: "Workload" });

/** Drops files from the disk as the system does, so that a folder is one. */
async function drop(page, files) {
  const session = await page.context().newCDPSession(page);
  for (const type of ["dragEnter", "dragOver", "drop"]) {
    await session.send("Input.dispatchDragEvent", {
      type,
      x: 600,
      y: 500,
      data: { items: [], files, dragOperationsMask: 1 },
    });
  }
}

function folderOf(info, files) {
  const folder = info.outputPath("plans");
  mkdirSync(join(folder, "more"), { recursive: true });
  for (const [name, content] of Object.entries(files)) writeFileSync(join(folder, name), content);
  return folder;
}

async function reportOnShop(page) {
  await pressPaste(page, shop);
  await button(page, "Report on all these plans").click();
  await expect(dialogOf(page)).toContainText("27 runs of 21 queries");
  return dialogOf(page);
}

test("a dropped folder is reported by engine, with what could not be read", async ({ app }, info) => {
  const files = {
    "shop.txt": shop,
    "more/trino.txt": fixture("lessons/group-by"),
    "notes.txt": "hello",
    "empty.txt": "",
    ".hidden": "x",
  };
  const folder = folderOf(info, files);
  await drop(app, [folder]);
  const dialog = dialogOf(app);
  await expect(dialog.getByRole("heading", { level: 2 })).toContainText([
    "Workload",
    "Greenplum: 27 runs",
    "Trino: 1 run",
  ]);
  await expect(dialog).toContainText("plans/notes.txt: this is not a plan");
  await expect(dialog).not.toContainText(".hidden");
  await drop(app, [folder]);
  await expect(dialog.getByRole("alert")).toHaveText("That is in the workload already.");
  await pressPaste(app, fixture("lessons/group-by"));
  await expect(dialog).toContainText("Skipped 1 repeat");
  await expect(dialog).toContainText("Trino: 1 run of 1 query");
});

test("a query opens its plan or its two plans, and the report is still there", async ({ app }) => {
  const dialog = await reportOnShop(app);
  await dialog.getByRole("button", { name: /^SELECT s.region, p.brand/ }).click();
  await expect(dialog).toBeHidden();
  await expect(app.locator("[data-operator]").first()).toBeVisible();
  expect(await app.locator("plan-scope").evaluate(({ text }) => text)).toMatch(
    /^EXPLAIN ANALYZE SELECT s.region, p.brand[^;]*;[^;]*slice/,
  );
  await button(app, "Back to the workload").click();
  await expect(dialog.getByRole("button", { name: /^SELECT s.region, p.brand/ })).toBeInViewport();
  await button(dialog, "Compare the plans").first().click();
  await expect
    .poll(() => app.locator("plan-scope").evaluate(({ stored }) => stored.after))
    .toContain("Broadcast Motion");
});

test("what if, corrected keys and DDL change the prediction", async ({ app }) => {
  const dialog = await reportOnShop(app);
  await expect(dialog).toContainText("The advised keys would move ~2.2 M rows");
  await dialog.locator('[data-table="page_views"]').press("Enter");
  await button(dialog, "customer_id").press("Enter");
  await expect(dialog).toContainText("page_views (customer_id) is not advised: one segment got 1.9×");
  await expect(dialog).toContainText("ALTER TABLE page_views SET DISTRIBUTED BY (customer_id);");
  await expect(button(dialog, "customer_id")).toBeFocused();
  const other = dialog.getByRole("textbox", { name: "Another key" });
  await other.fill("a b");
  await other.press("Enter");
  await expect(dialog.getByRole("alert")).toContainText("a key is columns with commas");
  await button(dialog, "Back to the advice").click();
  await expect(dialog).not.toContainText("Your keys");
  await other.fill("view_id");
  await button(dialog, "It has this key now").click();
  await expect(dialog.getByRole("row", { name: /page_views.*view_id session_id/ })).toBeVisible();
  await dialog.getByText("Give the present keys").click();
  await dialog.getByRole("textbox", { name: "DDL" }).focus();
  await pressPaste(app, data("shop-schema.sql"));
  await button(dialog, "Apply").click();
  await expect(dialog.getByRole("row", { name: /customers.*email replicated/ })).toBeVisible();
});

test("the export can be redacted", async ({ app }) => {
  const dialog = await reportOnShop(app);
  await dialog.getByRole("combobox", { name: "Format of the export" }).selectOption("json");
  const plain = String(await downloaded(app, button(dialog, "Export")));
  await dialog.getByRole("checkbox", { name: "Redact" }).check();
  const redacted = String(await downloaded(app, button(dialog, "Export")));
  expect(plain).toContain("order_items");
  expect(redacted).not.toMatch(/order_|customer|pasted/);
  expect(JSON.parse(redacted).rows_moved).toEqual(JSON.parse(plain).rows_moved);
});

test("Cancel leaves the report as it was", async ({ app }, info) => {
  const dialog = await reportOnShop(app);
  await drop(app, [join(folderOf(info, { "large.txt": shop.repeat(360) }), "large.txt")]);
  await expect(dialog.getByRole("status")).toContainText(/Read [\d,]+ plans/);
  await button(dialog, "Cancel").click();
  await expect(dialog.getByRole("alert")).toHaveText("Cancelled.");
  await dialog.locator('[data-table="orders"]').click();
  await button(dialog, "as now").click();
  await expect(dialog).toContainText("Your keys would move");
  await expect(dialog).toContainText("27 runs of 21 queries");
});

test("the single file takes several files too", async ({ page }, info) => {
  await page.goto(singleFile);
  const folder = folderOf(info, { "a.txt": shop, "b.txt": shop });
  await drop(page, [join(folder, "a.txt"), join(folder, "b.txt")]);
  await expect(dialogOf(page)).toContainText(/Skipped 27 repeats.*27 runs of 21 queries/);
});

test("a reload asks before it loses a report, unless that was exported", async ({ app }) => {
  const dialog = await reportOnShop(app);
  await expect(dialog).toContainText("A reload loses this report");
  const asked = app.waitForEvent("dialog");
  await app.evaluate(() => setTimeout(() => location.reload()));
  expect((await asked).type()).toBe("beforeunload");
  await (await asked).dismiss();
  await downloaded(app, button(dialog, "Export"));
  const questions = [];
  app.on("dialog", (question) => questions.push(question.accept()));
  await app.reload();
  await expect(button(app, "Report on all these plans")).toBeVisible();
  expect(questions).toEqual([]);
});

const seqScan = (table) => `EXPLAIN select * from ${table};\nSeq Scan on ${table}  (cost=0.00..1.00 rows=5 width=4)\n`;

test("the report keeps what it read from a file that then grows", async ({ app }, info) => {
  const folder = folderOf(info, { "shop.txt": shop, "z.txt": seqScan("t") });
  await drop(app, [folder]);
  const dialog = dialogOf(app);
  await expect(dialog).toContainText("27 runs of 21 queries");
  appendFileSync(join(folder, "shop.txt"), seqScan("u"));
  await dialog.getByRole("combobox", { name: "Format of the export" }).selectOption("json");
  await dialog.getByRole("checkbox", { name: "Redact" }).check();
  expect(JSON.parse(String(await downloaded(app, button(dialog, "Export"))))).toMatchObject({ runs: 28, unread: [] });
  await drop(app, [join(folder, "shop.txt"), join(folder, "z.txt")]);
  await expect(dialog).toContainText(/Skipped 28 repeats.*27 runs of 21 queries.*PostgreSQL: 2 runs of 2 queries/s);
  await dialog.getByRole("button", { name: /^SELECT s.region, p.brand/ }).click();
  await expect(app.locator("[data-operator]").first()).toBeVisible();
});

test("an unexported report is replaced only after a question", async ({ app }, info) => {
  const dialog = await reportOnShop(app);
  const folder = folderOf(info, { "a.txt": seqScan("t") });
  async function answer(reply, act) {
    const [question] = await Promise.all([
      app.waitForEvent("dialog").then(async (asked) => {
        await asked[reply]();
        return asked.message();
      }),
      act(),
    ]);
    expect(question).toContain("has not been exported");
  }
  await answer("dismiss", () => button(dialog, "Start again").click());
  await button(dialog, "Close").click();
  await answer("dismiss", () => drop(app, [folder]));
  await button(dialog, "Close").click();
  await pressPaste(app, `${seqScan("t")}\n${seqScan("u")}`);
  await answer("dismiss", () => button(app, "Report on all these plans").click());
  await expect(dialog).toContainText("27 runs of 21 queries");
  await button(dialog, "Close").click();
  await answer("accept", () => button(app, "Report on all these plans").click());
  await expect(dialog).toContainText("2 runs of 2 queries");
  await downloaded(app, button(dialog, "Export"));
  await button(dialog, "Start again").click();
  await expect(dialog.getByText("Drop many plans here")).toBeVisible();
});

test("picked files are read in the order of their names", async ({ app }) => {
  await choose(app, "Workload");
  const dialog = dialogOf(app);
  const file = (name, text) => ({ name, mimeType: "text/plain", buffer: Buffer.from(text) });
  const fixed = seqScan("t").replace("Seq Scan on", "Index Scan using i on");
  await dialog.locator("[name=files]").setInputFiles([file("2.txt", fixed), file("1.txt", seqScan("t"))]);
  await button(dialog, "Compare the plans").click();
  await expect.poll(() => app.locator("plan-scope").evaluate(({ stored }) => stored.after)).toContain("Index Scan");
});

test("a finished query replaces the snapshot that an earlier report counted", async ({ app }) => {
  await choose(app, "Workload");
  const dialog = dialogOf(app);
  const add = (name) => {
    const json = String(gunzipSync(readFileSync(join(root, "testdata/queries", `${name}.json.gz`))));
    const buffer = Buffer.from(json.replaceAll(/\d{8}_\d{6}_\d{5}_\w{5}/g, "20270101_000000_00001_aaaaa"));
    return dialog.locator("[name=files]").setInputFiles({ name, mimeType: "application/json", buffer });
  };
  await add("running");
  await expect(dialog).toContainText("running:1");
  await add("ok-tpch-q3");
  await expect(dialog).toContainText(/Skipped 1 repeat.*1 run of 1 query.*ok-tpch-q3:1/s);
});
