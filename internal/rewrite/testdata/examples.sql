-- bare-range, on postgres
SELECT id FROM a
WHERE to_char(t, 'YYYY-MM') BETWEEN '2024-06' AND '2024-11' -- half a year
  AND x > 0;
-- Filter on t itself, so that the engine can skip partitions and blocks, and estimate the rows.
SELECT id FROM a
WHERE t >= '2024-06-01' AND t < '2024-12-01' -- half a year
  AND x > 0;

-- bare-range, on trino
SELECT id FROM a WHERE year(d) = 2024 AND month(d) = 2;
-- Filter on d itself, so that the engine can skip partitions and blocks, and estimate the rows.
SELECT id FROM a WHERE d >= DATE '2024-02-01' AND d < DATE '2024-03-01';

-- implied-range, on postgres
SELECT count(*) FROM visits
WHERE at >= '2024-03-01' AND at < '2024-03-08';
-- Add the range of day that the filter implies, so that other partitions are skipped.
SELECT count(*) FROM visits
WHERE at >= '2024-03-01' AND at < '2024-03-08'
  AND visits.day >= '2024-02-29' AND visits.day < '2024-03-10';
-- Assumes: The rows in that range of at have a day within a day of it.

-- long-list, on postgres
SELECT id FROM a WHERE s IN ('x', 'y', 'z');
-- Make the list a table, in which each row's value is looked up once.
SELECT id FROM a WHERE s IN (SELECT unnest(ARRAY['x', 'y', 'z']::text[]));

-- aggregate-early, on postgres
SELECT a.s, sum(b.x) AS total, count(*)
FROM a
JOIN b ON b.k = a.k
WHERE b.d > '2024-01-01'
GROUP BY a.s;
-- Aggregate a and b before the join, so that the joins and the grouping see one row for each key.
SELECT a.s, CAST(sum(b.sum_x * a.a_rows) AS bigint) AS total, CAST(coalesce(sum(a.a_rows * b.b_rows), 0) AS bigint) AS count
FROM (
    SELECT a.s, a.k, count(*) AS a_rows
    FROM a
    GROUP BY a.s, a.k
) a
JOIN (
    SELECT b.k, sum(b.x) AS sum_x, count(*) AS b_rows
    FROM b
    WHERE b.d > '2024-01-01'
    GROUP BY b.k
) b ON b.k = a.k
GROUP BY a.s;

-- aggregate-early, on trino
SELECT a.s, count(DISTINCT b.id) AS n
FROM a
LEFT JOIN b ON b.k = a.id
GROUP BY 1;
-- Aggregate a and b before the join, so that the joins and the grouping see one row for each key.
SELECT a.s, coalesce(sum(b.count_id), 0) AS n
FROM (
    SELECT a.s, a.id
    FROM a
    GROUP BY a.s, a.id
) a
LEFT JOIN (
    SELECT b.k, count(b.id) AS count_id
    FROM b
    GROUP BY b.k
) b ON b.k = a.id
GROUP BY 1;
-- Assumes: No two rows of b have the same b.id.
-- Assumes: The other joins do not repeat a row of b within a group.

-- aggregate-early, on redshift
SELECT p.id, sum(q.x) AS running
FROM a p
JOIN a q ON q.k = p.k AND q.d <= p.d
GROUP BY p.id;
-- Aggregate a before the join, so that the joins and the grouping see one row for each key.
SELECT p.id, sum(q.sum_x * p.a_rows_2) AS running
FROM (
    SELECT p.id, p.k, p.d, count(*) AS a_rows_2
    FROM a p
    GROUP BY p.id, p.k, p.d
) p
JOIN (
    SELECT q.k,
           q.d,
           sum(count(*)) OVER (PARTITION BY q.k ORDER BY q.d ROWS BETWEEN UNBOUNDED PRECEDING AND CURRENT ROW) AS a_rows,
           sum(sum(q.x)) OVER (PARTITION BY q.k ORDER BY q.d ROWS BETWEEN UNBOUNDED PRECEDING AND CURRENT ROW) AS sum_x
    FROM a q
    WHERE q.d IS NOT NULL
    GROUP BY q.k, q.d
) q ON q.k = p.k AND q.d = p.d AND q.a_rows > 0
GROUP BY p.id;

-- aggregate-early, on postgres
WITH j AS (SELECT a.s, b.x FROM a JOIN b ON b.k = a.k WHERE a.x > 0)
SELECT s, max(x) FROM j GROUP BY s;
-- Aggregate a and b before the join, so that the joins and the grouping see one row for each key.
SELECT a.s, max(b.max_x) AS max FROM (
    SELECT a.s, a.k
    FROM a
    WHERE a.x > 0
    GROUP BY a.s, a.k
) a JOIN (
    SELECT b.k, max(b.x) AS max_x
    FROM b
    GROUP BY b.k
) b ON b.k = a.k GROUP BY a.s;

-- two-steps, on postgres
SELECT s,
  sum(CASE WHEN k = 1 THEN x END) AS one,
  count(*) FILTER (WHERE k = 2) AS two
FROM a
GROUP BY ROLLUP (s);
-- Aggregate the rows once with a plain GROUP BY, and work the result out from those few groups.
SELECT grouped.by_s AS s,
  CAST(sum(CASE WHEN grouped.by_k = 1 THEN grouped.sum_x END) AS bigint) AS one,
  CAST(coalesce(sum(CASE WHEN grouped.by_k = 2 THEN grouped.count_rows END), 0) AS bigint) AS two
FROM (
    SELECT a.k AS by_k, sum(x) AS sum_x, count(1) AS count_rows, a.s AS by_s
    FROM a
    GROUP BY a.k, a.s
) grouped
GROUP BY ROLLUP (grouped.by_s);

-- drop-partners, on trino
SELECT a.id
FROM a
LEFT JOIN b ON b.k = a.id AND b.x > 0
WHERE b.k IS NULL;
-- Reduce b to its distinct keys before the join.
SELECT a.id
FROM a
LEFT JOIN (
    SELECT b.k
    FROM b
    WHERE b.x > 0
    GROUP BY b.k
) b ON b.k = a.id
WHERE b.k IS NULL;

-- share-expression, on postgres
SELECT s::json ->> 'os' AS os, s::json ->> 'ram' AS ram
FROM a;
-- Compute s::json once, in a subquery that OFFSET 0 keeps the planner from merging.
SELECT a.from_s ->> 'os' AS os, a.from_s ->> 'ram' AS ram
FROM (
    SELECT a.s, s::json AS from_s
    FROM a
    OFFSET 0
) a;

-- cheaper-form, on postgres
SELECT (SELECT count(*) FROM a WHERE x > 0) > 0 AS passed;
-- Stop at the first row of a that matches.
SELECT (SELECT count(*) FROM (SELECT 1 AS found FROM a WHERE x > 0 LIMIT 1) first_row) > 0 AS passed;

-- filter-early, on postgres
WITH g AS (
  SELECT k, sum(x) AS v
  FROM b
  GROUP BY k
)
SELECT v FROM a JOIN g ON g.k = a.k WHERE a.s = 'x';
-- Limit g to the keys that the join needs, before its rows are sorted or grouped.
WITH g AS (
  SELECT k, sum(x) AS v
  FROM b
  WHERE k IN (
      SELECT a.k
      FROM a
      WHERE a.s = 'x'
  )
  GROUP BY k
)
SELECT v FROM a JOIN g ON g.k = a.k WHERE a.s = 'x';

-- limit-early, on postgres
SELECT a.id, b.s
FROM a
LEFT JOIN b ON b.id = a.k
ORDER BY a.t DESC
LIMIT 20 OFFSET 5000;
-- Pick the rows of a first, and join and compute only those.
SELECT a.id, b.s
FROM (
    SELECT a.id, a.k, a.t
    FROM a
    ORDER BY a.t DESC
    LIMIT 20 OFFSET 5000
) a
LEFT JOIN b ON b.id = a.k
ORDER BY a.t DESC
LIMIT 20;
-- Assumes: No two rows of b have the same b.id.
-- Assumes: No rows tie by a.t where the limit cuts.

-- subquery-as-join, on postgres
SELECT a.id,
  (SELECT count(*) FROM b WHERE b.k = a.k) AS n,
  (SELECT max(t) FROM b WHERE b.k = a.k AND x > 0) AS last
FROM a;
-- Read b once for all the subqueries on it.
SELECT a.id,
  coalesce(b_by_key.count_rows, 0) AS n,
  b_by_key.max_t AS last
FROM a
LEFT JOIN (
    SELECT b.k AS key_k,
           count(*) AS count_rows,
           max(CASE WHEN b.x > 0 THEN b.t END) AS max_t
    FROM b
    GROUP BY b.k
) b_by_key ON b_by_key.key_k = a.k;

-- subquery-as-join, on trino
SELECT EXISTS (SELECT 1 FROM b WHERE b.k = a.k AND b.t > a.t) AS later
FROM a;
-- Compare each row only with the highest or lowest value in b, which settles whether any matches.
SELECT coalesce(b_by_key.max_t > a.t, false) AS later
FROM a
LEFT JOIN (
    SELECT b.k AS key_k, max(b.t) AS max_t
    FROM b
    GROUP BY b.k
) b_by_key ON b_by_key.key_k = a.k;

-- not-exists, on redshift
SELECT id FROM a
WHERE k NOT IN (SELECT k FROM b);
-- Use NOT EXISTS, which is an ordinary hash join.
SELECT id FROM a
WHERE NOT EXISTS (SELECT 1 FROM (SELECT k FROM b) listed (listed_k)
    WHERE listed.listed_k = k);
-- Assumes: k is never NULL.
-- Assumes: The subquery of NOT IN returns no NULL.

-- split-or, on trino
SELECT a.s, count(*)
FROM a JOIN b ON a.k = b.k OR a.x = b.x
GROUP BY 1;
-- Join once for each of the 2 alternatives, each by its own key, and put the results together with UNION ALL. No pair comes twice.
SELECT matched.a_s AS s, count(*)
FROM (
    SELECT a.s AS a_s
    FROM a JOIN b ON a.k = b.k
    UNION ALL
    SELECT a.s AS a_s
    FROM a JOIN b ON a.x = b.x AND NOT coalesce(a.k = b.k, false)
) matched
GROUP BY 1;

-- range-key, on trino
SELECT a.id, b.s
FROM a
JOIN b ON a.d BETWEEN b.d AND b.t;
-- First match b with the few distinct values or buckets of a.d, which gives the join a key to hash on.
SELECT a.id, b.s
FROM a
JOIN (
    SELECT b.s, b.d, b.t, d_values.for_d
    FROM b
    JOIN (
        SELECT a.d AS for_d
        FROM a
        GROUP BY a.d
    ) d_values ON d_values.for_d BETWEEN b.d AND b.t
) b ON b.for_d = a.d;

-- null-safe-key, on postgres
SELECT a.id
FROM a
JOIN b ON a.k IS NOT DISTINCT FROM b.k;
-- Add a plain equality that the null-safe one implies, which the join can hash on.
SELECT a.id
FROM a
JOIN b ON coalesce(CAST(a.k AS varchar), '') = coalesce(CAST(b.k AS varchar), '')
  AND a.k IS NOT DISTINCT FROM b.k;

-- join-on-parts, on postgres
WITH p AS (SELECT md5(s) AS made FROM a), q AS (SELECT md5(s) AS made FROM b) 
SELECT count(*) FROM p JOIN q ON p.made = q.made;
-- Join on s, from which the key is built.
WITH p AS (SELECT md5(s) AS made, s AS p_s FROM a), q AS (SELECT md5(s) AS made, s AS q_s FROM b) 
SELECT count(*) FROM p JOIN q ON p.p_s = q.q_s;
-- Assumes: Rows with the same key have the same parts, and none of those is NULL.
-- Assumes: Rows with the same parts have the same key.

-- latest-partner, on trino
WITH p AS (SELECT a.id, row_number() OVER (PARTITION BY a.id ORDER BY b.d DESC) AS place FROM a JOIN b ON b.d <= a.d)
SELECT id FROM p WHERE place = 1;
-- Give each row of b the time until which it holds, so that only one joins.
WITH p AS (SELECT a.id, row_number() OVER (PARTITION BY a.id ORDER BY b.d DESC) AS place FROM a JOIN (
    SELECT b.d, lead(b.d) OVER (ORDER BY b.d) AS next_d
    FROM b
    WHERE b.d IS NOT NULL
) b ON b.d <= a.d AND (b.next_d IS NULL OR b.next_d > a.d))
SELECT id FROM p WHERE place = 1;
-- Assumes: No two rows of b have the same b.d.

-- union-in-one-pass, on trino
SELECT 'new' AS kind, count(*) FROM a WHERE x = 0
UNION ALL
SELECT 'old', count(*) FROM a WHERE x > 5;
-- Read a once for all those branches.
SELECT CASE branch WHEN 1 THEN 'new' WHEN 2 THEN 'old' END AS kind,
       CASE branch WHEN 1 THEN totals.count_rows WHEN 2 THEN totals.count_rows_2 END AS _col1
FROM (
    SELECT count(CASE WHEN a.x = 0 THEN 1 END) AS count_rows,
           count(CASE WHEN a.x > 5 THEN 1 END) AS count_rows_2
    FROM a
    WHERE (a.x = 0
        OR a.x > 5)
) totals
CROSS JOIN (SELECT 1 AS branch UNION ALL SELECT 2 AS branch) branches
WHERE (branch = 1
    OR branch = 2);

-- summaries-in-one-pass, on postgres
WITH g AS (SELECT k, sum(x) AS v FROM b GROUP BY k) ,
h AS (SELECT k, max(t) AS last FROM b WHERE x > 0 GROUP BY k)
SELECT g.k, v, last
FROM g LEFT JOIN h ON h.k = g.k;
-- Read b once, and work out all those figures in one grouping.
SELECT g.key_k AS k, g.sum_x AS v, CASE WHEN g.found_2 > 0 AND g.key_k IS NOT NULL THEN g.max_t END AS last
FROM (
    SELECT b.k AS key_k,
           count(*) AS found,
           sum(b.x) AS sum_x,
           count(CASE WHEN b.x > 0 THEN 1 END) AS found_2,
           max(CASE WHEN b.x > 0 THEN b.t END) AS max_t
    FROM b
    GROUP BY b.k
) g
WHERE g.found > 0;

-- window-as-group, on trino
SELECT DISTINCT k, sum(x) OVER (PARTITION BY k) AS total
FROM a;
-- Use GROUP BY, which makes one row for each group at once.
SELECT DISTINCT k, sum(x) AS total
FROM a
GROUP BY k;

-- latest-rows, on postgres
SELECT DISTINCT ON (k) k, s
FROM a
ORDER BY k, t DESC;
-- Find the max of t for each k with an aggregate, and sort only the rows that have it.
SELECT DISTINCT ON (k) k, s
FROM a
JOIN (
    SELECT k AS key_k, max(t) AS max_t
    FROM a
    GROUP BY k
) per_k ON per_k.key_k = k AND per_k.max_t = t
ORDER BY k, t DESC;
-- Assumes: k and t are never NULL.

-- drop-deduplication, on postgres
SELECT id FROM a
UNION
SELECT id FROM b;
-- Use UNION ALL, which hands the rows on as they come.
SELECT id FROM a
UNION ALL
SELECT id FROM b;
-- Assumes: No row comes twice from the branches of the UNION.

-- drop-join, on trino
WITH wide AS (
  SELECT a.x, b.s
  FROM a
  LEFT JOIN b ON b.id = a.k
)
SELECT sum(x) FROM wide;
-- Leave out the join of b.
WITH wide AS (
  SELECT a.x
  FROM a
)
SELECT sum(x) FROM wide;
-- Assumes: No two rows of b have the same b.id.

-- drop-columns, on postgres
WITH kept AS (SELECT * FROM a)
SELECT p.x FROM kept p JOIN kept q ON q.id = p.k;
-- Select only the columns of kept that are used.
WITH kept AS (SELECT a.id, a.k, a.x FROM a)
SELECT p.x FROM kept p JOIN kept q ON q.id = p.k;

-- drop-order, on postgres
SELECT k, sum(x) FROM (SELECT k, x FROM a ORDER BY t) z GROUP BY k;
-- Leave out the ORDER BY of z.
SELECT k, sum(x) FROM (SELECT k, x FROM a) z GROUP BY k;

-- cheaper-form, on trino
SELECT k, slice(array_agg(x ORDER BY x DESC), 1, 3) AS best FROM a GROUP BY k;
-- Use max(x, 3), which holds only the best so far.
SELECT k, max(x, 3) AS best FROM a GROUP BY k;
-- Assumes: x is never NULL.

-- cheaper-form, on trino
SELECT json_extract_scalar(CAST(device AS json), '$.os') AS os FROM logs;
-- Read the fields of device directly, which also spares reading its other fields.
SELECT CAST(device.os AS varchar) AS os FROM logs;

-- compute-once, on trino
SELECT id, regexp_extract(s, '[A-Z]+') AS browser
FROM a;
-- Compute regexp_extract(s, '[A-Z]+') once for each distinct s, and join the results.
SELECT id, CASE WHEN s IS NULL THEN regexp_extract(s, '[A-Z]+') ELSE computed.from_s END AS browser
FROM a
LEFT JOIN (
    SELECT distinct_a.each_s AS for_s,
           regexp_extract(distinct_a.each_s, '[A-Z]+') AS from_s
    FROM (
        SELECT s AS each_s
        FROM a
        GROUP BY s
    ) distinct_a
) computed ON computed.for_s = s;

-- parse-once, on postgres
SELECT j ->> 'os' AS os, j ->> 'ram' AS ram, j ->> 'cpu' AS cpu
FROM documents
WHERE j ->> 'kind' = 'phone' AND id > 9;
-- Parse j once, in a subquery, and take the values from that.
SELECT documents.parsed_j ->> 'os' AS os, documents.parsed_j ->> 'ram' AS ram, documents.parsed_j ->> 'cpu' AS cpu
FROM (
    SELECT documents.j, documents.id, j::jsonb AS parsed_j
    FROM documents
    WHERE id > 9
    OFFSET 0
) documents
WHERE documents.parsed_j ->> 'kind' = 'phone';
-- Assumes: The values that are taken from j are not objects or arrays, nor numbers with an exponent.

-- array-as-table, on trino
SELECT a.id
FROM a, (SELECT array_agg(k) AS ks FROM b) held
WHERE NOT contains(held.ks, a.k);
-- Make the array a table, in which each row's value is looked up once.
SELECT a.id
FROM a, (SELECT array_agg(k) AS ks FROM b) held
WHERE a.k NOT IN (SELECT element FROM (SELECT held.ks AS list FROM (SELECT array_agg(k) AS ks FROM b) held) listed CROSS JOIN UNNEST(list) elements(element));
-- Assumes: held.ks is neither NULL nor empty.

-- drop-repeats, on postgres
WITH RECURSIVE r AS (SELECT k, 0 AS legs FROM a
UNION ALL
SELECT b.x, legs + 1 FROM r JOIN b ON b.k = r.k WHERE legs < 3)
SELECT k, min(legs) FROM r GROUP BY k;
-- Use UNION in r, which drops a repeated row before it is followed further.
WITH RECURSIVE r AS (SELECT k, 0 AS legs FROM a
UNION
SELECT b.x, legs + 1 FROM r JOIN b ON b.k = r.k WHERE legs < 3)
SELECT k, min(legs) FROM r GROUP BY k;

-- bare-range, on postgres
SELECT id FROM a WHERE upper(to_char(d, 'FMMonth YYYY')) = 'MARCH 2024';
-- Filter on d itself, so that the engine can skip partitions and blocks, and estimate the rows.
SELECT id FROM a WHERE d >= '2024-03-01' AND d < '2024-04-01';
-- Assumes: The range keeps the same rows as upper(to_char(d, 'FMMonth YYYY')) = 'MARCH 2024'.

-- cheaper-form, on trino
SELECT try(date_parse(s, '%d.%m.%Y')) AS day FROM a;
-- Try the conversion only on values that look right.
SELECT IF(regexp_like(s, '^[0-9]+[.][0-9]+[.][0-9]+$'), try(date_parse(s, '%d.%m.%Y'))) AS day FROM a;
-- Assumes: The values of s that are in the format '%d.%m.%Y' are written plainly, with no space around them.

-- cheaper-form, on trino
SELECT max(x) OVER (PARTITION BY k ORDER BY t ROWS BETWEEN CURRENT ROW AND UNBOUNDED FOLLOWING) AS ahead
FROM a;
-- Reverse the window's order, so that its frame only grows.
SELECT max(x) OVER (PARTITION BY k ORDER BY t DESC NULLS FIRST ROWS BETWEEN UNBOUNDED PRECEDING AND CURRENT ROW) AS ahead
FROM a;
-- Assumes: No two rows have the same k and t.

-- cheaper-form, on trino
SELECT id FROM a WHERE regexp_like(s, '(.*)(lost|late)[0-9]');
-- Leave out the .* at the start of the pattern, which matches the same texts without it.
SELECT id FROM a WHERE regexp_like(s, '(lost|late)[0-9]');

-- two-steps, on postgres
WITH keyed AS (SELECT md5(s || k) AS made, x FROM a)
SELECT made, sum(x) FROM keyed GROUP BY 1;
-- Aggregate the rows once with a plain GROUP BY, and work the result out from those few groups.
SELECT md5(grouped.by_s || grouped.by_k) AS made, CAST(sum(grouped.sum_x) AS bigint) AS sum FROM (
    SELECT sum(a.x) AS sum_x, a.s AS by_s, a.k AS by_k
    FROM a
    GROUP BY a.s, a.k
) grouped GROUP BY 1;

-- call-once, on postgres
SELECT id FROM a WHERE d >= period_start();
-- Call period_start() once, in a subquery.
SELECT id FROM a WHERE d >= (SELECT period_start());
-- Assumes: period_start() gives the same each time that it is called, and changes nothing.

-- skip-unchanged, on redshift
UPDATE a SET x = b.x
FROM b
WHERE b.id = a.id;
-- Write only the rows that change. The table ends up the same, and the count of updated rows is lower.
UPDATE a SET x = b.x
FROM b
WHERE b.id = a.id
  AND (coalesce(a.x <> b.x, a.x IS NOT NULL OR b.x IS NOT NULL));
-- Assumes: Most of the rows already have their new values.

-- lighter-compression, on greenplum
CREATE TABLE copy WITH (appendonly = true, compresstype = zlib, compresslevel = 9) AS
SELECT * FROM a;
-- Compress at level 1. The rows are the same, and the table takes somewhat more space.
CREATE TABLE copy WITH (appendonly = true, compresstype = zlib, compresslevel = 1) AS
SELECT * FROM a;

