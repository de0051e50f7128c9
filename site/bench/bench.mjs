// Prints the tables of docs/performance.md. Arguments choose among its parts.

import { cpus } from "node:os";
import { documents } from "./documents.mjs";
import { features } from "./features.mjs";
import { limits } from "./limits.mjs";
import { browser, RUNS, site } from "./measure.mjs";
import { figure, race } from "./race.mjs";
import { sql } from "./sql.mjs";
import { strain } from "./strain.mjs";

const size = () => console.log() ?? import("./size.mjs");
const parts = { race, figure, features, sql, documents, strain, limits, size };
const chosen = process.argv.length > 2 ? process.argv.slice(2) : Object.keys(parts);

console.log(`${cpus().length} cores of ${cpus()[0].model}, Chromium ${browser.version()}, medians of ${RUNS}`);
try {
  for (const name of chosen) {
    if (!parts[name]) throw new Error(`there is no part "${name}"; choose among ${Object.keys(parts).join(", ")}`);
    await parts[name]();
  }
} finally {
  await browser.close();
  site.close();
}
