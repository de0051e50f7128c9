WITH RECURSIVE wanted (schema, name) AS (VALUES
  {tables}
), link AS ( -- from a partition to its parent
  SELECT inhrelid AS child, inhparent AS parent
  FROM pg_inherits JOIN pg_class c ON c.oid = inhrelid JOIN pg_class p ON p.oid = inhparent
  WHERE p.relkind = 'p' OR strpos(c.relname, '_1_prt_') > 0
), named (id) AS (
  SELECT c.oid
  FROM pg_class c JOIN pg_namespace n ON n.oid = c.relnamespace JOIN wanted w ON c.relname = w.name::name
  WHERE (w.schema IN ('', n.nspname) OR w.schema = 'pg_temp' AND n.oid = pg_my_temp_schema())
    AND c.relkind IN ('r', 'p', 'v', 'm', 'f') AND NOT pg_is_other_temp_schema(n.oid)
  UNION ALL
  SELECT parent FROM named JOIN link ON child = id
), family (root, id) AS (
  SELECT DISTINCT id, id FROM named WHERE NOT EXISTS (SELECT 1 FROM link WHERE child = id)
  UNION ALL
  SELECT root, child FROM family JOIN link ON parent = id
), on_segments AS ( -- the sizes of the files, and the counters that each segment keeps
  SELECT * FROM json_to_recordset((SELECT json_agg(s) FROM (
    SELECT id, sum(bytes) AS bytes, round(max(bytes) / nullif(avg(bytes), 0), 2) AS skew, sum(live) AS live, sum(dead) AS dead
    FROM (SELECT oid AS id, pg_relation_size(oid) AS bytes,
        pg_stat_get_live_tuples(oid) AS live, pg_stat_get_dead_tuples(oid) AS dead
      FROM gp_dist_random('pg_class') WHERE oid = ANY (ARRAY(SELECT id FROM family)) OFFSET 0) files
    GROUP BY id) s)) AS (id oid, bytes numeric, skew numeric, live numeric, dead numeric)
), append_optimized AS (
  SELECT * FROM json_to_recordset((SELECT json_agg(s) FROM (
    SELECT id, sum((file).total - (file).hidden) AS live, sum((file).hidden) AS dead
    FROM (SELECT relid AS id, gp_toolkit.__gp_aovisimap_hidden_typed(relid) AS file
      FROM gp_dist_random('pg_appendonly') WHERE relid = ANY (ARRAY(SELECT id FROM family)) OFFSET 0) files
    GROUP BY id) s)) AS (id oid, live numeric, dead numeric)
), member AS (
  SELECT root, id, relname, greatest(reltuples, 0)::float8 AS analyzed,
    relkind <> 'p' AND p.parent IS NULL AS leaf,
    CASE WHEN policytype = 'r' THEN numsegments ELSE 1 END AS copies,
    coalesce(amname::text, CASE row_to_json(c)->>'relstorage'
      WHEN 'h' THEN 'heap' WHEN 'a' THEN 'ao_row' WHEN 'c' THEN 'ao_column' END) AS format,
    lower(coalesce((SELECT string_agg(attoptions::text, '') FROM pg_attribute_encoding WHERE attrelid = id),
      reloptions::text, '')) AS options,
    (SELECT max(statime) FROM pg_stat_last_operation
      WHERE classid = 'pg_class'::regclass AND objid = id AND staactionname = 'ANALYZE') AS analyzed_at
  FROM family JOIN pg_class c ON c.oid = id LEFT JOIN (SELECT DISTINCT parent FROM link) p ON p.parent = id
  LEFT JOIN pg_am am ON am.oid = relam LEFT JOIN gp_distribution_policy ON localoid = id OFFSET 0
), leaf AS ( -- a heap's counters have been reset if they are all zero and its files are not empty
  SELECT m.*, s.skew, CASE WHEN format IS NOT NULL THEN div(s.bytes, copies) END AS bytes,
    div(CASE WHEN format IN ('ao_row', 'ao_column') THEN coalesce(a.live, 0)
      WHEN format = 'heap' AND (s.live + s.dead > 0 OR s.bytes = 0) THEN s.live END, copies) AS live,
    div(CASE WHEN format IN ('ao_row', 'ao_column') THEN coalesce(a.dead, 0)
      WHEN format = 'heap' AND (s.live + s.dead > 0 OR s.bytes = 0) THEN s.dead END, copies) AS dead,
    row_number() OVER (PARTITION BY root ORDER BY leaf DESC, s.bytes DESC NULLS LAST, id) AS place
  FROM member m LEFT JOIN on_segments s USING (id) LEFT JOIN append_optimized a USING (id) WHERE leaf OR id = root
), whole AS (
  SELECT root AS id, bool_and(leaf) AS single, count(*) FILTER (WHERE leaf) AS leaves, sum(bytes) FILTER (WHERE leaf) AS bytes,
    CASE WHEN bool_and(live IS NOT NULL OR NOT leaf) THEN sum(live) FILTER (WHERE leaf) END AS live,
    CASE WHEN bool_and(dead IS NOT NULL OR NOT leaf) THEN sum(dead) FILTER (WHERE leaf) END AS dead,
    nullif(sum(analyzed) FILTER (WHERE leaf), 0)::bigint AS analyzed, max(analyzed_at) AS analyzed_at,
    bool_and(format IS NOT NULL OR NOT leaf) AS stored,
    CASE WHEN min(coalesce(format, '')) FILTER (WHERE leaf) = max(format) FILTER (WHERE leaf)
      THEN max(format) FILTER (WHERE leaf) END AS format,
    max(options) FILTER (WHERE place = 1) AS options, max(skew) FILTER (WHERE place = 1) AS skew,
    json_agg(json_build_object('name', relname, 'format', format, -- the largest partitions, and those that the plan names
      'sizes', json_build_object('rows', live, 'dead_rows', dead, 'bytes', bytes)) ORDER BY place)
      FILTER (WHERE id <> root AND (place <= 20 OR relname IN (SELECT name::name FROM wanted))) AS partitions
  FROM leaf GROUP BY root
), t AS (
  SELECT whole.*, nspname, relname, relkind, policytype, distkey,
    json_build_array(CASE WHEN n.oid = pg_my_temp_schema() THEN 'pg_temp' ELSE nspname END, relname) AS name
  FROM whole JOIN pg_class c ON c.oid = id JOIN pg_namespace n ON n.oid = relnamespace
  LEFT JOIN gp_distribution_policy ON localoid = id ORDER BY nspname, relname
), lines AS (
  SELECT ARRAY(SELECT unnest(ARRAY[
    json_build_object('table', name, 'all_columns', true,
      'kind', CASE WHEN relkind = 'v' THEN 'view' WHEN relkind = 'm' THEN 'materialized view'
        WHEN stored OR NOT single THEN 'table' ELSE 'external table' END,
      'inherited', single AND EXISTS (SELECT 1 FROM pg_inherits WHERE inhparent = id),
      'partitioned_by', CASE WHEN single THEN '[]'::json END),
    CASE WHEN policytype IS NOT NULL AND (stored OR NOT single) THEN json_build_object('table', name,
      'distribution', CASE WHEN policytype = 'r' THEN 'replicated' WHEN distkey::text = '' THEN 'random' ELSE 'hash' END,
      'distributed_by', ARRAY(SELECT attname FROM pg_attribute WHERE attrelid = id AND attnum = ANY (distkey)
        ORDER BY strpos(' ' || distkey::text || ' ', ' ' || attnum || ' '))) END,
    CASE WHEN format IS NOT NULL THEN json_build_object('table', name, 'format', format,
      'compression', CASE WHEN format <> 'heap' THEN coalesce((SELECT string_agg(DISTINCT found[1], ', ')
        FROM regexp_matches(options, 'compresstype=((?!none)[a-z_0-9]+)', 'g') found), 'none') END,
      'level', substring(options FROM 'compresslevel=([1-9][0-9]*)')::int) END,
    CASE WHEN bytes IS NOT NULL THEN json_build_object('table', name, 'sizes', json_build_object('rows', live,
      'dead_rows', dead, 'bytes', bytes, 'skew', skew, 'partitions', CASE WHEN NOT single THEN leaves END)) END,
    CASE WHEN stored OR NOT single THEN json_build_object('table', name,
      'statistics', analyzed IS NOT NULL OR analyzed_at IS NOT NULL, 'sizes', json_build_object(
        'analyzed_rows', analyzed, 'analyzed_days', floor(extract(epoch FROM now() - analyzed_at) / 86400),
        'row_bytes', (SELECT sum(avg_width * (1 - null_frac))::int FROM pg_stats
          WHERE schemaname = nspname AND tablename = relname AND inherited <> single HAVING count(*) =
            (SELECT count(*) FROM pg_attribute WHERE attrelid = id AND attnum > 0 AND NOT attisdropped)))) END
  ] || ARRAY(
    SELECT json_build_object('table', name, 'column', attname, 'type', format_type(atttypid, atttypmod),
      'not_null', CASE WHEN stored THEN attnotnull END)
    FROM pg_attribute WHERE attrelid = id AND attnum > 0 AND NOT attisdropped ORDER BY attnum
  ) || ARRAY(
    SELECT json_build_object('table', name, 'index', c.relname, 'method', amname,
      'on', ARRAY(SELECT coalesce((SELECT attname FROM pg_attribute WHERE attrelid = indrelid AND attnum = indkey[k]), '')
        FROM generate_series(0, coalesce((row_to_json(i)->>'indnkeyatts')::int, indnatts) - 1) k ORDER BY k),
      'unique', indisunique, 'primary', indisprimary, 'partial', indpred IS NOT NULL, 'deferrable', NOT indimmediate)
    FROM pg_index i JOIN pg_class c ON c.oid = indexrelid JOIN pg_am am ON am.oid = c.relam
    WHERE indrelid = id AND indisvalid ORDER BY c.relname
  ) || ARRAY(
    SELECT json_build_object('table', name, 'partition', p->'name', 'format', p->'format', 'sizes', p->'sizes')
    FROM json_array_elements(partitions) p
  )) FROM t) || ARRAY(
    SELECT json_build_object('function', json_build_array(nspname, proname),
      'arguments', oidvectortypes(proargtypes), 'language', lanname,
      'volatility', CASE provolatile WHEN 'i' THEN 'immutable' WHEN 's' THEN 'stable' ELSE 'volatile' END)
    FROM pg_proc JOIN pg_namespace n ON n.oid = pronamespace JOIN pg_language l ON l.oid = prolang
    WHERE proname = ANY (ARRAY[{functions}]::name[]) AND nspname <> 'pg_catalog' ORDER BY nspname, proname, proargtypes
  ) || '{}'::json AS bodies OFFSET 0
)
SELECT {mark} || row_number() OVER (ORDER BY place) || '/' || count(*) OVER () || ' ' || body::text AS table_facts
FROM unnest((SELECT bodies FROM lines)) WITH ORDINALITY AS line (body, place) WHERE body IS NOT NULL ORDER BY place;
