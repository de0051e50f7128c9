SELECT {mark} || json_build_object('table', json_build_array(nspname, relname),
  'partitioned_by', ARRAY(SELECT json_build_object('column', attname)
    FROM pg_partition p JOIN pg_attribute ON attrelid = parrelid AND attnum = ANY (paratts)
    WHERE parrelid = c.oid AND NOT paristemplate ORDER BY parlevel, attnum),
  'default_partitions', ARRAY(SELECT d.relname
    FROM pg_partition p JOIN pg_partition_rule ON paroid = p.oid JOIN pg_class d ON d.oid = parchildrelid
    WHERE parrelid = c.oid AND parisdefault ORDER BY parlevel, d.oid LIMIT 20))::text AS table_facts
FROM pg_class c JOIN pg_namespace n ON n.oid = relnamespace
WHERE c.oid IN (SELECT parrelid FROM pg_partition) AND EXISTS (SELECT 1 FROM (VALUES
  {tables}
) w (schema, name) WHERE relname = w.name::name AND w.schema IN ('', nspname));
