-- For running the script of Greenplum 7 on PostgreSQL 15. First stand-ins for Greenplum's own catalogs:
CREATE TABLE gp_distribution_policy (localoid oid, policytype "char", numsegments int, distkey int2vector);
CREATE TABLE pg_stat_last_operation (classid oid, objid oid, staactionname name, statime timestamptz);
CREATE TABLE pg_attribute_encoding (attrelid oid, attnum smallint, attoptions text[]);
CREATE SCHEMA gp_toolkit;
CREATE TYPE gp_toolkit.hidden AS (seg int, hidden bigint, total bigint);
CREATE FUNCTION gp_toolkit.__gp_aovisimap_hidden_typed(oid) RETURNS SETOF gp_toolkit.hidden
  LANGUAGE sql AS 'SELECT 1, 0::bigint, 0::bigint';
CREATE FUNCTION gp_dist_random(text) RETURNS TABLE (oid oid, relid oid)
  LANGUAGE sql AS $$SELECT oid, oid FROM pg_class WHERE $1 = 'pg_class'$$;
GRANT USAGE ON SCHEMA gp_toolkit TO PUBLIC;

CREATE TABLE sales (id int NOT NULL, day date NOT NULL, region text NOT NULL, amount numeric(9,2)) PARTITION BY RANGE (day);
CREATE TABLE sales_2024 PARTITION OF sales FOR VALUES FROM ('2024-01-01') TO ('2025-01-01') PARTITION BY LIST (region);
CREATE TABLE sales_north PARTITION OF sales_2024 FOR VALUES IN ('n');
CREATE TABLE sales_south PARTITION OF sales_2024 FOR VALUES IN ('s');
CREATE TABLE sales_rest PARTITION OF sales DEFAULT;
CREATE UNIQUE INDEX sales_key ON sales (id, day, region) INCLUDE (amount);
INSERT INTO sales SELECT i, date '2024-01-01' + i % 500, substr('ns', i % 2 + 1, 1), 1 FROM generate_series(1, 5000) i;
INSERT INTO gp_distribution_policy SELECT oid, 'p', 1, '1' FROM pg_class WHERE relname LIKE 'sales%' AND relkind IN ('r', 'p');
GRANT SELECT ON ALL TABLES IN SCHEMA public TO PUBLIC;
