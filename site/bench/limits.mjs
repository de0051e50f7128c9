// How long input past each limit takes to be refused. It counts only if the message names a limit.

import { spawnSync } from "node:child_process";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { ms, path, row, settledPage, table } from "./measure.mjs";

const CAP_KB = 1 << 20;
const scan = "Seq Scan on t  (cost=0.00..1.00 rows=1 width=4)\n";
const queryStart = '{"queryId":"20270101_000000_00001_aaaaa","state":"FINISHED","queryStats":{},"other":';

/** @type {Record<string, () => string>} */
const inputs = {
  "33 MB": () => scan.repeat(730_000),
  "2.6 million lines": () => scan + "\n".repeat(2_600_000),
  "101,000 operators": () => `Append  (cost=0.00..1.00 rows=1 width=4)\n${`  ->  ${scan}`.repeat(101_000)}`,
  "1,100 levels": () => Array.from({ length: 1100 }, (_, i) => `${" ".repeat(6 * i)}->  ${scan}`).join(""),
  "A JSON plan with 3 million values": () => `[{"Plan":{"Node Type":"Result","Output":[${"1,".repeat(3e6)}1]}}]`,
  "A query's JSON of 129 MB": () => `${queryStart}[${'"0123456789",'.repeat((129 << 20) / 13)}1]}`,
  "A query's JSON with a million levels": () => queryStart + "[".repeat(1e6),
};

/** @param {string} start the event at which the time starts @param {(page: import("@playwright/test").Page) => Promise<unknown>} give */
async function inPage(start, give) {
  const page = await settledPage();
  await page.evaluate((start) => {
    const refused = async ({ timeStamp }) => {
      while (!scope().shadowRoot.querySelector("[role=alert]")?.textContent.includes("limit")) await painted();
      return performance.now() - timeStamp;
    };
    window.time = new Promise((done) => {
      for (const target of [window, scope().shadowRoot]) {
        target.addEventListener(start, (event) => done(refused(event)), true);
      }
    });
  }, start);
  await give(page);
  return ms(await page.evaluate("time").finally(() => page.close()));
}

/** @param {string} file */
function underCap(file) {
  const start = performance.now();
  const script = `ulimit -d ${CAP_KB} && exec "$0" "$1"`;
  const { status, stderr } = spawnSync("sh", ["-c", script, path("../../dist/planscope"), file], { encoding: "utf8" });
  if (status !== 2 || !stderr.includes("limit")) throw new Error(`not refused by name: ${stderr.slice(0, 200)}`);
  return ms(performance.now() - start);
}

export async function limits() {
  const folder = mkdtempSync(join(tmpdir(), "planscope-bench-"));
  const file = join(folder, "input");
  table("Refused", "The page", "Command line, within 1 GB");
  for (const [name, make] of Object.entries(inputs)) {
    writeFileSync(file, make());
    const native = underCap(file);
    const open = (page) => page.locator("plan-scope input[type=file]").setInputFiles(file);
    row(name, await inPage("change", open), native);
  }
  const link = `v1.${gzipSync(Buffer.alloc(300e6, " ")).toString("base64url")}`;
  const follow = (page) => page.evaluate((hash) => Object.assign(location, { hash }) && 0, link);
  row("A link that expands to 300 MB", await inPage("hashchange", follow), "");
  rmSync(folder, { recursive: true });
}
