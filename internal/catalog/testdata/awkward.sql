-- DDL that is easy to misread. PostgreSQL 15 made the other awkward.* files from it:
--   psql -f awkward.sql; pg_dump > awkward.dump.sql; psql -At -f awkward.query.sql > awkward.txt
CREATE SCHEMA sales;
CREATE SCHEMA "Old Stuff";
CREATE SCHEMA scratch CREATE TABLE notes (id int PRIMARY KEY) CREATE INDEX ON notes (id DESC);
CREATE TABLE plain (id serial PRIMARY KEY, "Mixed Case" varchar (20) NOT NULL DEFAULT 'a;b', at timestamptz(3), tags text[], flag char);

SET search_path = "$user", sales, public;
CREATE TABLE items (
    CONSTRAINT one_line UNIQUE (order_id, line) INCLUDE (price),
    item_id bigint GENERATED ALWAYS AS IDENTITY (START WITH 5 INCREMENT BY 2),
    order_id int4 CONSTRAINT must NOT NULL REFERENCES plain ON DELETE SET NULL,
    line int2 CHECK (line > 0), /* a comment /* inside */ ; CREATE TABLE ghost (a int); */
    price decimal(10, 2) DEFAULT 0 NOT NULL,
    note text COLLATE "C" UNIQUE DEFERRABLE INITIALLY DEFERRED,
    doubled numeric GENERATED ALWAYS AS (price * 2) STORED
) WITH (fillfactor = 70, autovacuum_enabled = on);
CREATE UNIQUE INDEX ON items (lower(note));
CREATE UNIQUE INDEX cheap ON items USING btree (item_id) WHERE price < 10;
CREATE INDEX ON items USING hash (line);
CREATE UNIQUE INDEX soon_primary ON items (item_id);
ALTER TABLE items ADD CONSTRAINT items_pk PRIMARY KEY USING INDEX soon_primary;
CREATE TABLE copy_all (LIKE items INCLUDING ALL, extra bool);
CREATE TABLE copy_bare (first_one float8, LIKE items INCLUDING ALL EXCLUDING INDEXES);
ALTER TABLE copy_all DROP CONSTRAINT copy_all_pkey, DROP COLUMN price CASCADE, ALTER extra SET NOT NULL;
DROP INDEX copy_all_lower_idx;
ALTER TABLE items RENAME line TO "position";
ALTER TABLE items RENAME CONSTRAINT one_line TO one_position;
ALTER INDEX cheap RENAME TO bargains;
ALTER TABLE plain ALTER COLUMN "Mixed Case" TYPE text USING "Mixed Case" || '', ALTER "Mixed Case" DROP NOT NULL,
    ADD COLUMN IF NOT EXISTS id int, ADD seen time UNIQUE;

CREATE FUNCTION trap() RETURNS void LANGUAGE plpgsql AS $body$
BEGIN
    DROP TABLE items; CREATE TABLE ghost (a int); -- it's never called
END $body$;

SELECT pg_catalog.set_config('search_path', '"Old Stuff", sales', false);
CREATE TABLE items (item_id int, remark text);
INSERT INTO items VALUES (1, E'O\'Brien'), (2, E'two\nCREATE TABLE ghost (a int);'), (3, '"CREATE TABLE ghost ('), (4, '$$');
ALTER TABLE items ADD UNIQUE (item_id);
ALTER TABLE copy_bare SET SCHEMA scratch;

-- A swap, as loading jobs do it.
CREATE TABLE stock (sku int PRIMARY KEY);
CREATE TABLE stock_new (sku int, depot int, PRIMARY KEY (sku, depot));
CREATE VIEW in_stock AS SELECT sku FROM stock;
ALTER TABLE stock RENAME TO stock_old;
ALTER TABLE stock_new RENAME TO stock;
DROP TABLE IF EXISTS stock_old, never_there CASCADE;
CREATE TABLE IF NOT EXISTS stock (wrong int);

RESET search_path;
CREATE TABLE events (id int NOT NULL, day date, kind text, UNIQUE (id, day, kind)) PARTITION BY RANGE (day);
CREATE TABLE events_2024 PARTITION OF events FOR VALUES FROM ('2024-01-01') TO ('2025-01-01') PARTITION BY LIST (kind);
CREATE TABLE events_2024_rest PARTITION OF events_2024 DEFAULT;
CREATE TABLE events_2023 PARTITION OF events (kind NOT NULL) FOR VALUES FROM (MINVALUE) TO ('2024-01-01');
CREATE TABLE sales.events_2025 (LIKE events);
ALTER TABLE events ATTACH PARTITION sales.events_2025 FOR VALUES FROM ('2025-01-01') TO ('2026-01-01');
ALTER TABLE events ADD COLUMN size int8;
ALTER TABLE events DETACH PARTITION events_2023;

CREATE TABLE animal (id int NOT NULL, name text, legs int);
CREATE TABLE dog (breed text, name text NOT NULL) INHERITS (animal);
ALTER TABLE animal DROP COLUMN legs;
ALTER TABLE animal RENAME id TO animal_id;
CREATE TABLE a_name_that_goes_on_and_on_until_it_is_longer_than_postgresql_allows (a_column_with_a_long_name_too int UNIQUE);

CREATE SCHEMA doomed;
CREATE TABLE doomed.items (a int);
DROP SCHEMA doomed CASCADE;
ALTER SCHEMA scratch RENAME TO kept;
