-- Tables of every kind, and with names that need care. Trino 434, with the tuning tables loaded.
CREATE SCHEMA hive.odd;
CREATE TABLE hive.odd."it's 100% ""odd""" AS SELECT 1 AS "a|b", 'x' AS "select";
CREATE TABLE hive.odd.days WITH (partitioned_by = ARRAY['day']) AS SELECT n, n % 120 AS day FROM UNNEST(sequence(1, 2400)) t(n);
CREATE TABLE hive.odd.appended WITH (partitioned_by = ARRAY['day']) AS SELECT 1 AS n, 1 AS day;
INSERT INTO hive.odd.appended VALUES (2, 1), (3, 2);
CREATE TABLE hive.odd.gone AS SELECT 1 AS n;
