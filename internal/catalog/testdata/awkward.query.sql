SELECT n.nspname || '.' || c.relname || ': ' || CASE WHEN c.relispartition
    THEN 'part of ' || (SELECT relname FROM pg_class WHERE oid = pg_partition_root(c.oid))
    ELSE concat_ws('; ',
        (SELECT string_agg(attname || ' ' || format_type(atttypid, atttypmod) || CASE WHEN attnotnull THEN '!' ELSE '' END, ', ' ORDER BY attnum)
         FROM pg_attribute WHERE attrelid = c.oid AND attnum > 0 AND NOT attisdropped),
        (SELECT string_agg(concat(i.relname, ' ', am.amname,
                    CASE WHEN indisprimary THEN ' primary' WHEN indisunique THEN ' unique' END,
                    CASE WHEN indpred IS NOT NULL THEN ' partial' END, CASE WHEN NOT indimmediate THEN ' deferrable' END, ' [',
                    (SELECT string_agg(coalesce(attname, ''), ' ' ORDER BY place)
                     FROM unnest(indkey) WITH ORDINALITY k(number, place) LEFT JOIN pg_attribute ON attrelid = c.oid AND attnum = number
                     WHERE place <= indnkeyatts), ']'), '; ' ORDER BY i.relname)
         FROM pg_index JOIN pg_class i ON i.oid = indexrelid JOIN pg_am am ON am.oid = i.relam WHERE indrelid = c.oid),
        (SELECT 'partitioned by ' || attname FROM pg_partitioned_table JOIN pg_attribute ON attrelid = c.oid AND attnum = partattrs[0]
         WHERE partrelid = c.oid)) END
FROM pg_class c JOIN pg_namespace n ON n.oid = c.relnamespace
WHERE c.relkind IN ('r', 'p', 'v') AND n.nspname NOT IN ('pg_catalog', 'information_schema')
ORDER BY n.nspname, c.relname;
