// Large and deep statements with their plans, for tests and the benchmark.

const COST = "(cost=0.00..1.00 rows=1 width=4)";

/** @param {number} ms */
const ran = (ms) => `${COST} (actual time=0.010..${ms.toFixed(3)} rows=100 loops=1)`;

/**
 * A model of so many CTEs, each of twelve lines and six operators. The one in the middle is the slowest.
 * @param {number} ctes
 * @param {string} [padding] goes into a comment in each
 */
export function model(ctes, padding = "") {
  const numbers = Array.from({ length: ctes }, (_, i) => i);
  /** @param {number} i */
  const cte = (i) => `c${i} as (
  select${padding && ` -- ${padding}`}
    o.customer,
    sum(o.total) as spent,
    count(*) as orders
  from orders o
  join stores s on s.id = o.store
  where o.batch = ${i}
    and s.open
  group by 1
)`;
  /** @param {number} i */
  const branch = (i) => `  ->  GroupAggregate  ${ran(i === ctes >> 1 ? 106 : 6)}
        Group Key: o_${i}.customer
        ->  Sort  ${ran(5)}
              Sort Key: o_${i}.customer
              ->  Hash Join  ${ran(4)}
                    Hash Cond: (o_${i}.store = s_${i}.id)
                    ->  Seq Scan on orders o_${i}  ${ran(1)}
                          Filter: (batch = ${i})
                    ->  Hash  ${ran(2)}
                          ->  Seq Scan on stores s_${i}  ${ran(1)}
                                Filter: open
`;
  const branches = numbers.map((i) => `select * from c${i}`).join(" union all\n");
  return {
    sql: `with\n${numbers.map(cte).join(",\n")}\n${branches}`,
    plan: `Append  ${ran(6 * ctes + 101)}\n${numbers.map(branch).join("")}`,
  };
}

/** @param {string} plan @param {string} sql @param {string} [heading] */
export function withSQL(plan, sql, heading = "") {
  return `${plan.trimEnd()}\n\n-- Planscope SQL, version 1${heading}\n${sql.trim()}\n-- End of Planscope SQL\n`;
}

export const scanOfOrders = `Seq Scan on orders  ${ran(1)}\n`;

/** Statements of scanOfOrders that are nested so many levels deep. @param {number} levels */
export function nested(levels) {
  /** @param {string} opening @param {string} core @param {string} closing */
  const nest = (opening, core, closing) => opening.repeat(levels) + core + closing.repeat(levels);
  return {
    subqueries: nest("select * from (\n", "select * from orders", "\n) t"),
    "scalar subqueries": `select ${nest("(select ", "1", ")")} from orders`,
    CTEs: nest("with c as (\n", "select * from orders", "\n) select * from c"),
    brackets: `select ${nest("(1 + ", "total", ")")} from orders`,
    calls: `select ${nest("abs(", "total", ")")} from orders`,
    CASE: `select ${nest("case when total > 1 then\n", "1", "\nend")} from orders`,
  };
}
