// Times the inputs that are not one EXPLAIN, and lessons, through the page, an embed and the command line.

import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { gunzipSync } from "node:zlib";
import { serve } from "../tests/browsers.mjs";
import { generated, median, ms, newPage, path, row, settledPage, table, timeCommand } from "./measure.mjs";

/** A real query's JSON, with each task repeated. @param {number} copies */
function query(copies) {
  const info = JSON.parse(gunzipSync(readFileSync(path("../../testdata/queries/ok-tpch-q3.json.gz"))).toString());
  const stages = [info.outputStage];
  for (const stage of stages) {
    stages.push(...stage.subStages);
    const tasks = Array.from({ length: copies }, () => stage.tasks).flat();
    stage.tasks = tasks.map((task, i) => ({
      ...task,
      taskStatus: { ...task.taskStatus, taskId: `${stage.stageId}.${i}.0` },
    }));
  }
  return JSON.stringify(info);
}

/** Rows of Redshift's system views for one segment. @param {number} count of its slices */
function slices(count) {
  const head = "nodeid,parentid,elapsed_us,segment,slice,start_us,end_us,slice_rows,result_rows,plannode";
  const node = `1,0,9000000,,,,,,${count},XN Seq Scan on t  (cost=0.00..1.00 rows=5 width=8)`;
  const each = Array.from({ length: count }, (_, i) => `0,,,0,${i},${i * 100},${2e6 + i * 100},${i},${count},`);
  return [head, node, `1,,,0,,,,,${count},`, `0,,,0,,0,9000000,,${count},`, ...each].join("\n");
}

/** @param {number} copies of a transcript of 27 plans */
const workload = (copies) => readFileSync(path("../../workload/testdata/shop-before.txt"), "utf8").repeat(copies);

/**
 * From choosing a file until an element that matches is painted.
 * @param {string} file
 * @param {{picker: string, done: string, first?: string, view?: string}} how first is a button to press beforehand
 */
async function inPage(file, { picker, done, first, view }) {
  const page = await settledPage();
  if (view) await page.evaluate((view) => scope().setAttribute("view", view), view);
  if (first) await page.getByRole("button", { name: first, exact: true }).click();
  await page.locator(picker).evaluate((input, done) => {
    const root = input.getRootNode();
    const shown = async () => {
      while (!root.querySelector(done)) await new Promise(requestAnimationFrame);
    };
    window.time = new Promise((resolve) =>
      root.addEventListener("change", () => resolve(timed(shown)), { capture: true }),
    );
  }, done);
  await page.locator(picker).setInputFiles(file);
  return page.evaluate("time").finally(() => page.close());
}

/** From the start of navigation, with an empty cache. @param {string} file @param {string} attributes @param {string} done */
async function inEmbed(file, attributes, done) {
  const bodies = {
    "/index.html": `<!doctype html><script src="planscope.js"></script><plan-scope src="input" ${attributes}></plan-scope>`,
    "/input": readFileSync(file),
  };
  const server = await serve(path("../../dist/site"), (name) => bodies[name] && { body: bodies[name] });
  const page = await newPage();
  await page.goto(server.url, { waitUntil: "commit" });
  const time = await page.evaluate(async (done) => {
    while (!scope()?.shadowRoot?.querySelector(done)) await new Promise(requestAnimationFrame);
    await painted();
    return performance.now();
  }, done);
  await page.close().then(server.close);
  return time;
}

const picker = "plan-scope input[type=file]";

/** @typedef {((file: string) => Promise<number> | number) | undefined} Way */
/** @type {Record<string, Way[]>} */
const ways = {
  query: [
    (file) => inPage(file, { picker, done: "[data-stage]" }),
    (file) => inEmbed(file, "", "[data-stage]"),
    (file) => timeCommand([file]),
  ],
  timeline: [
    (file) => inPage(file, { picker, done: ".timeline", view: "timeline" }),
    (file) => inEmbed(file, 'view="timeline"', ".timeline"),
    undefined,
  ],
  exercise: [
    undefined,
    (file) => inEmbed(file, "hide-findings", "[data-stage]"),
    (file) => timeCommand(["--format", "embed", "--hide-findings", file]),
  ],
  workload: [
    (file) => inPage(file, { picker: "input[name=files]", done: ".report h2", first: "Workload" }),
    undefined,
    (file) => timeCommand(["workload", file]),
  ],
};

export async function documents() {
  const folder = mkdtempSync(join(tmpdir(), "planscope-bench-"));
  const file = join(folder, "input");
  const inputs = [
    ["A query's JSON", ways.query, () => query(1)],
    ["The same with 300 times the tasks", ways.query, () => query(300)],
    ["A timeline of 8 tasks", ways.timeline, () => slices(8)],
    ["A timeline of 10,000 tasks", ways.timeline, () => slices(10_000)],
    ["An exercise of 10 operators", ways.exercise, () => generated(10)],
    ["An exercise of 1,000 operators", ways.exercise, () => generated(1000)],
    ["A workload of 27 plans", ways.workload, () => workload(1)],
    ["A workload of 999 plans", ways.workload, () => workload(37)],
    ["A workload of 9,990 plans", ways.workload, () => workload(370)],
  ];
  table("Input", "Size", "The page", "An embed, cold", "Command line");
  for (const [name, through, make] of inputs) {
    const text = make();
    writeFileSync(file, text);
    const cells = [];
    for (const way of through) cells.push(way ? ms(await median(() => way(file))) : "");
    row(name, `${Math.ceil(text.length / 1000).toLocaleString("en")} kB`, ...cells);
  }
  rmSync(folder, { recursive: true });
}
