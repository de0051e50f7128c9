SELECT {mark} || json_build_object('table', json_build_array(nspname, relname),
  'partitioned_by', ARRAY(SELECT json_build_object('column', name) FROM (
    SELECT DISTINCT level, place, coalesce(attname, '') AS name
    FROM pg_partition_tree(c.oid) JOIN pg_partitioned_table ON partrelid = relid
    CROSS JOIN unnest(partattrs::int2[]) WITH ORDINALITY k (number, place)
    LEFT JOIN pg_attribute ON attrelid = relid AND attnum = number) keys ORDER BY level, place),
  'default_partitions', ARRAY(SELECT d.relname
    FROM pg_partition_tree(c.oid) JOIN pg_partitioned_table ON partrelid = relid JOIN pg_class d ON d.oid = partdefid
    ORDER BY level, d.oid LIMIT 20))::text AS table_facts
FROM pg_class c JOIN pg_namespace n ON n.oid = relnamespace
WHERE c.oid IN (SELECT pg_partition_root(m.oid) FROM pg_class m JOIN pg_namespace s ON s.oid = m.relnamespace JOIN (VALUES
  {tables}
) w (schema, name) ON m.relname = w.name::name AND w.schema IN ('', s.nspname));
