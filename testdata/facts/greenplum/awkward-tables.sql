-- Tables of every kind, and with names that need care. Greenplum 6.
CREATE SCHEMA "Odd ""one""";
CREATE SCHEMA other;
SET search_path = "Odd ""one""";
CREATE TABLE "it's | a \ ""table"";" ("a, b" int PRIMARY KEY, "naïve
name" text NOT NULL, gone int, c int) DISTRIBUTED BY ("a, b");
ALTER TABLE "it's | a \ ""table"";" DROP COLUMN gone;
CREATE INDEX on_expression ON "it's | a \ ""table"";" (lower("naïve
name"), c) WHERE c > 0;
INSERT INTO "it's | a \ ""table"";" SELECT i, 'x', i FROM generate_series(1, 1000) i;
DELETE FROM "it's | a \ ""table"";" WHERE c > 250;
CREATE TABLE two_levels (id int, day date, region text) DISTRIBUTED RANDOMLY
  PARTITION BY RANGE (day) SUBPARTITION BY LIST (region)
  SUBPARTITION TEMPLATE (SUBPARTITION north VALUES ('n'), DEFAULT SUBPARTITION rest)
  (PARTITION old START (date '2023-01-01') WITH (appendonly = true, orientation = column),
   PARTITION new START (date '2024-01-01') END (date '2025-01-01'));
INSERT INTO two_levels SELECT i, date '2023-06-01' + i % 400, substr('ns', i % 2 + 1, 1) FROM generate_series(1, 1000) i;
CREATE TABLE by_column (a int ENCODING (compresstype = zlib), b int ENCODING (compresstype = rle_type))
  WITH (appendonly = true, orientation = column) DISTRIBUTED BY (b, a);
CREATE TABLE everywhere WITH (appendonly = true) AS SELECT i FROM generate_series(1, 100) i DISTRIBUTED REPLICATED;
CREATE TABLE ancestor (id int PRIMARY KEY);
CREATE TABLE heir () INHERITS (ancestor);
CREATE VIEW a_view AS SELECT * FROM everywhere;
CREATE MATERIALIZED VIEW kept_view AS SELECT * FROM everywhere DISTRIBUTED BY (i);
CREATE EXTERNAL TABLE outside (line text) LOCATION ('file://127.0.0.1/nowhere.csv') FORMAT 'csv';
CREATE SEQUENCE a_sequence;
CREATE TABLE twin (a int) DISTRIBUTED BY (a);
CREATE TABLE other.twin (b int) DISTRIBUTED BY (b);
CREATE FUNCTION "Rate's"(int) RETURNS int STABLE LANGUAGE sql AS 'SELECT 1';
CREATE FUNCTION "Rate's"(text, date) RETURNS int IMMUTABLE LANGUAGE sql AS 'SELECT 1';
-- Heaps whose counters of rows tell different stories.
CREATE TABLE deleted AS SELECT i, repeat('x', 100) AS filler FROM generate_series(1, 200000) i DISTRIBUTED BY (i);
CREATE TABLE vacuumed AS SELECT * FROM deleted DISTRIBUTED BY (i);
CREATE TABLE rewritten AS SELECT * FROM deleted DISTRIBUTED BY (i);
CREATE TABLE reloaded AS SELECT * FROM deleted DISTRIBUTED BY (i);
DELETE FROM deleted WHERE i % 20 > 0;
DELETE FROM vacuumed WHERE i % 20 > 0;
DELETE FROM rewritten WHERE i % 20 > 0;
DELETE FROM reloaded WHERE i % 20 > 0;
VACUUM vacuumed;
VACUUM FULL rewritten;
TRUNCATE reloaded;
INSERT INTO reloaded SELECT * FROM deleted;
ANALYZE deleted; ANALYZE vacuumed; ANALYZE rewritten; ANALYZE reloaded;
GRANT USAGE ON SCHEMA "Odd ""one""" TO PUBLIC;
GRANT SELECT ON deleted, vacuumed, rewritten, reloaded TO PUBLIC;
