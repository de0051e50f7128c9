// Prints a synthetic Greenplum 6 EXPLAIN ANALYZE plan of exactly N operators:
// a balanced tree of hash joins. The same N always gives the same text.
//
//   node generate.mjs [--no-slices] [--sql] N
//
// pev2 skips every Motion line that carries "(sliceN; segments: M)".
// --no-slices leaves that part out, so that pev2 draws all N operators.
// --sql adds the statement, and gives it a slow DISTINCT that removes no row, so that there is something to fix.
import { parseArgs } from "node:util";
import { withSQL } from "../tests/statements.mjs";

const SEGMENTS = 8;

const { values: flags, positionals } = parseArgs({
  options: { "no-slices": { type: "boolean" }, sql: { type: "boolean" } },
  allowPositionals: true,
});
const size = Number(positionals[0]);
if (!Number.isInteger(size) || size < (flags.sql ? 3 : 2)) {
  console.error("usage: node generate.mjs [--no-slices] [--sql] N   (N >= 2, or 3 with --sql)");
  process.exit(2);
}

let seed = 1;
let tables = 0;
let slices = 0;

function random(min, max) {
  seed = (seed * 48271) % 2147483647;
  return min + (seed % (max - min + 1));
}

// Cost and time include the children's, as they do in a real plan.
function operator(name, children, details = []) {
  const sum = (key) => children.reduce((total, child) => total + child[key], 0);
  const rows = children[0]?.rows ?? random(1_000, 500_000);
  return {
    name,
    children,
    details,
    rows,
    table: children[0]?.table ?? `t${tables}`,
    estimate: Math.ceil((rows * random(50, 200)) / 100),
    cost: sum("cost") + rows / 500,
    ms: sum("ms") + (rows * random(1, 9)) / 100_000,
  };
}

function motion(kind, child) {
  const receivers = kind === "Gather" ? 1 : SEGMENTS;
  const slice = `  (slice${++slices}; segments: ${SEGMENTS})`;
  const name = `${kind} Motion ${SEGMENTS}:${receivers}${flags["no-slices"] ? "" : slice}`;
  return operator(name, [child], kind === "Gather" ? [] : [`Hash Key: ${child.table}.k`]);
}

function subtree(n) {
  if (n === 1) return operator(`Seq Scan on t${++tables}`, [], [`Filter: (v > ${random(1, 99)})`]);
  if (n === 2) return motion("Redistribute", subtree(1));
  if (n <= 4) {
    const child = subtree(n - 1);
    return n === 3
      ? operator("HashAggregate", [child], [`Group Key: ${child.table}.k`])
      : operator("Sort", [child], [`Sort Key: ${child.table}.k`]);
  }
  const rest = n - 3; // Hash Join, Hash and Motion
  const outer = subtree(Math.ceil(rest / 2));
  const inner = operator("Hash", [motion("Redistribute", subtree(Math.floor(rest / 2)))]);
  return operator("Hash Join", [outer, inner], [`Hash Cond: (${outer.table}.k = ${inner.table}.k)`]);
}

function needlessDistinct(child) {
  const distinct = operator("HashAggregate", [child], [`Group Key: ${child.table}.k`]);
  return { ...distinct, ms: 3 * child.ms, distinct: true };
}

/** The SELECT that an operator carries out. Each subquery has the name of its first table. */
function statement(op) {
  const inputs = op.children.map(statement);
  const [from, joined] = op.children.map((child, i) => `(\n${inputs[i]}\n) ${child.table}`);
  if (!from) return `select k from ${op.table} where ${op.details[0].replace("Filter: ", "")}`;
  if (joined) return `select ${op.table}.k from ${from} join ${joined} on ${op.table}.k = ${op.children[1].table}.k`;
  if (op.distinct) return `select distinct k from ${from}`;
  if (op.name === "HashAggregate") return `select k from ${from} group by k`;
  if (op.name === "Sort") return `select k from ${from} order by k`;
  return inputs[0];
}

function print(op, depth) {
  const margin = " ".repeat(1 + 6 * depth);
  const head = depth === 0 ? margin : `${margin.slice(4)}->  `;
  console.log(
    `${head}${op.name}  (cost=0.00..${op.cost.toFixed(2)} rows=${op.estimate} width=24)` +
      ` (actual time=${(op.ms / 10).toFixed(3)}..${op.ms.toFixed(3)} rows=${op.rows} loops=1)`,
  );
  for (const detail of op.details) console.log(`${margin}  ${detail}`);
  for (const child of op.children) print(child, depth + 1);
}

const root = motion("Gather", flags.sql ? needlessDistinct(subtree(size - 2)) : subtree(size - 1));
if (flags.sql) root.rows *= SEGMENTS; // or else one segment would seem to have them all, and the finding would be skew
print(root, 0);
console.log(" Planning time: 12.345 ms");
console.log("   (slice0)    Executor memory: 128K bytes.");
for (let slice = 1; slice <= slices; slice++) {
  const kb = random(60, 9000);
  console.log(
    `   (slice${slice})    Executor memory: ${kb}K bytes avg x ${SEGMENTS} workers, ${kb}K bytes max (seg0).`,
  );
}
console.log(" Memory used:  128000kB");
console.log(" Optimizer: Pivotal Optimizer (GPORCA)");
console.log(` Execution time: ${(root.ms + 1).toFixed(3)} ms`);
if (flags.sql) console.log(withSQL("", statement(root)).trim());
