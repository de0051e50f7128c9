// Prints what a visitor downloads, with Brotli, and fails if that is over the budget.

import { readdirSync, readFileSync } from "node:fs";
import { promisify } from "node:util";
import { brotliCompress, constants } from "node:zlib";

const site = new URL("../../dist/site/", import.meta.url);

/** @type {[what: string, files: RegExp, most: number][]} */
const budgets = [
  ["Before a paste is accepted", /^(index\.html|page-)/, 60_000],
  ["The hosted application", /^(index\.html|page-|icon-|preview-|manifest-|service-worker)|\.wasm$/, 2_100_000],
  ["The single file", /^planscope\.html$/, 2_800_000],
];

/** @param {string} name */
async function compressed(name) {
  const params = { [constants.BROTLI_PARAM_LGWIN]: constants.BROTLI_MAX_WINDOW_BITS };
  return (await promisify(brotliCompress)(readFileSync(new URL(name, site)), { params })).length;
}

const rows = budgets.map(async ([what, pattern, most]) => {
  const sizes = await Promise.all(
    readdirSync(site)
      .filter((name) => pattern.test(name))
      .map(compressed),
  );
  const total = sizes.reduce((sum, size) => sum + size);
  if (total > most) process.exitCode = 1;
  return `| ${what} | ${Math.round(total / 1000)} kB | ${most / 1000} kB${total > most ? ": over" : ""} |`;
});
console.log(["| Download | With Brotli | Budget |", "|---|---|---|", ...(await Promise.all(rows))].join("\n"));
