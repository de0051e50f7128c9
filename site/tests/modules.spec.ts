// The build rewrites Go's module and trims Graphviz's. Here the two as they were and the two as they are shipped get
// the same requests, for every fixture, and must give the same answers. No browser is needed.

import { execFileSync, spawnSync } from "node:child_process";
import { readdirSync, readFileSync, statSync } from "node:fs";
import { join, relative } from "node:path";
import { isDeepStrictEqual } from "node:util";
import { runInThisContext } from "node:vm";
import { gunzipSync } from "node:zlib";
import { Graphviz } from "../src/graphviz.ts";
import { expect, root, test } from "./harness.ts";

const go = (...args) => execFileSync("go", args, { cwd: root, encoding: "utf8" }).trim();
const rawModule = join(root, ".tools/planscope.wasm");

/** Starts Go's module beside Graphviz's, and returns its two functions. */
async function start(goFile, graphvizFile, GODEBUG = "gcstoptheworld=1") {
  const graphviz = new Graphviz(await WebAssembly.compile(readFileSync(graphvizFile)));
  const runtime = new globalThis.Go();
  runtime.env = { GODEBUG };
  const { instance } = await WebAssembly.instantiate(readFileSync(goFile), runtime.importObject);
  void runtime.run(instance);
  const { planscope, decode } = globalThis;
  return {
    decode(bytes) {
      let at = 0;
      const next = (most) => {
        const chunk = bytes.subarray(at, at + most);
        at += chunk.length;
        return chunk;
      };
      return decode(next, bytes.length);
    },
    ask(request, bytes, texts) {
      globalThis.graphviz = (dot) => graphviz.layout(dot);
      return planscope(JSON.stringify(request), bytes, ...texts);
    },
  };
}

/** The raw pair of modules, and the shipped one. */
const versions = [];

test.beforeAll(async () => {
  runInThisContext(readFileSync(join(go("env", "GOROOT"), "lib/wasm/wasm_exec.js"), "utf8"));
  const library = go("list", "-m", "-f", "{{.Dir}}", "github.com/goccy/go-graphviz");
  // Neither has write barriers. So the raw one checks each collection's marks, and overwrites what it frees.
  const checked = "gccheckmark=1,clobberfree=1,gcstoptheworld=1";
  const raw = await start(rawModule, join(library, "internal/wasm/graphviz.wasm"), checked);
  const site = join(root, "dist/site");
  const module = (name) => readdirSync(site).find((file) => file.startsWith(`${name}-`) && file.endsWith(".wasm"));
  const shipped = await start(join(site, module("planscope")), join(site, module("graphviz")));
  versions.splice(0, 2, raw, shipped);
});

/** Does the same with both, and returns the result that they agree on. A refusal is a result too. */
function agreed(what, action) {
  const [want, got] = versions
    .map(action)
    .map((result) => (result instanceof Error ? { refusal: result.message } : result));
  if (want === undefined) throw new Error(`${what}: Go panicked`);
  // Each use of expect is a step of the report, which takes longer than most requests do.
  if (!isDeepStrictEqual(got, want)) expect(got, what).toEqual(want);
  return want;
}

function ask(name, request, texts = [], bytes = undefined) {
  const whole = { key: "test", side: -1, width: 1040, height: 640, ...request };
  const answer = agreed(`${name}: ${request.action} ${request.argument ?? ""}`, (go) => go.ask(whole, bytes, texts));
  return { ...JSON.parse(answer.response), parts: answer.parts };
}

const views = [
  ["expand", "all"],
  ["metric", "rows"],
  ["select", "1"],
  ["step", "+1"],
  ...["outline", "flame", "totals", "text", "sql", "timeline"].map((tab) => ["tab", tab]),
];

/** Opens a plan or a pair, goes through the views and the exports, and returns whether it was drawn. */
function explore(name, texts) {
  let { view, error } = ask(name, { action: "open" }, texts);
  if (error) return false;
  for (const format of ["json", "html"]) {
    expect(ask(name, { action: "export", argument: format, view }).parts.file, name).toBeTruthy();
  }
  ask(name, { action: "export", argument: "md", redact: true, view });
  for (const [action, argument] of views) ({ view } = ask(name, { action, argument, view }));
  return true;
}

function report(name, files) {
  const step = (argument, bytes) => ask(name, { action: "workload", argument: JSON.stringify(argument) }, [], bytes);
  step({ Step: "start" });
  for (const { name: Name, bytes } of files) {
    step({ Step: "read", Chunks: [{ Name, Size: bytes.length, First: true, Last: true }] }, bytes);
  }
  return step({ Step: "report" });
}

function filesIn(folder) {
  return readdirSync(folder, { recursive: true })
    .sort()
    .map((name) => join(folder, name))
    .filter((path) => statSync(path).isFile())
    .map((path) => ({
      name: relative(root, path),
      bytes: new Uint8Array(path.endsWith(".gz") ? gunzipSync(readFileSync(path)) : readFileSync(path)),
    }));
}

const folders = readdirSync(join(root, "testdata"), { withFileTypes: true })
  .filter((entry) => entry.isDirectory())
  .map((entry) => `testdata/${entry.name}`);

for (const folder of [...folders, "internal/teach/lessons"]) {
  test(`the raw and the shipped modules agree on ${folder}`, () => {
    const files = filesIn(join(root, folder));
    const drawn = [];
    for (const { name, bytes } of files) {
      const text = agreed(name, (go) => go.decode(bytes));
      if (typeof text === "string" && explore(name, [text])) drawn.push(text);
    }
    if (drawn.length > 1) explore(`two plans of ${folder}`, drawn.slice(0, 2));
    const workload = report(folder, files);
    // Two modules that refused everything would agree too.
    expect(drawn.length > 0 && Boolean(workload.parts.report)).toBe(folder !== "testdata/refused");
  });
}

test("the module refuses to start with a collector that would need write barriers", () => {
  const runner = join(go("env", "GOROOT"), "lib/wasm/wasm_exec_node.js");
  for (const GODEBUG of ["", "gcstoptheworld=1,gcstoptheworld=0", "nogcstoptheworld=1"]) {
    const { status, stderr } = spawnSync(process.execPath, [runner, rawModule], { env: { GODEBUG }, encoding: "utf8" });
    expect(stderr).toContain("must be started with a GODEBUG that ends in gcstoptheworld=1");
    expect(status).toBe(2);
  }
});
