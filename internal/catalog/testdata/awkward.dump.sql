--
-- PostgreSQL database dump
--

\restrict TyYpPMCW6d8hkgMMMPm7jYxLU1Gv5aaNFjaRQSIFnypRWvfRmA1yAoEC1w4FmWv

-- Dumped from database version 15.18
-- Dumped by pg_dump version 15.18

SET statement_timeout = 0;
SET lock_timeout = 0;
SET idle_in_transaction_session_timeout = 0;
SET client_encoding = 'UTF8';
SET standard_conforming_strings = on;
SELECT pg_catalog.set_config('search_path', '', false);
SET check_function_bodies = false;
SET xmloption = content;
SET client_min_messages = warning;
SET row_security = off;

--
-- Name: Old Stuff; Type: SCHEMA; Schema: -; Owner: postgres
--

CREATE SCHEMA "Old Stuff";


ALTER SCHEMA "Old Stuff" OWNER TO postgres;

--
-- Name: kept; Type: SCHEMA; Schema: -; Owner: postgres
--

CREATE SCHEMA kept;


ALTER SCHEMA kept OWNER TO postgres;

--
-- Name: sales; Type: SCHEMA; Schema: -; Owner: postgres
--

CREATE SCHEMA sales;


ALTER SCHEMA sales OWNER TO postgres;

--
-- Name: trap(); Type: FUNCTION; Schema: sales; Owner: postgres
--

CREATE FUNCTION sales.trap() RETURNS void
    LANGUAGE plpgsql
    AS $$
BEGIN
    DROP TABLE items; CREATE TABLE ghost (a int); -- it's never called
END $$;


ALTER FUNCTION sales.trap() OWNER TO postgres;

SET default_tablespace = '';

SET default_table_access_method = heap;

--
-- Name: items; Type: TABLE; Schema: Old Stuff; Owner: postgres
--

CREATE TABLE "Old Stuff".items (
    item_id integer,
    remark text
);


ALTER TABLE "Old Stuff".items OWNER TO postgres;

--
-- Name: stock; Type: TABLE; Schema: Old Stuff; Owner: postgres
--

CREATE TABLE "Old Stuff".stock (
    sku integer NOT NULL,
    depot integer NOT NULL
);


ALTER TABLE "Old Stuff".stock OWNER TO postgres;

--
-- Name: copy_bare; Type: TABLE; Schema: kept; Owner: postgres
--

CREATE TABLE kept.copy_bare (
    first_one double precision,
    item_id bigint NOT NULL,
    order_id integer NOT NULL,
    line smallint,
    price numeric(10,2) DEFAULT 0 NOT NULL,
    note text COLLATE pg_catalog."C",
    doubled numeric GENERATED ALWAYS AS ((price * (2)::numeric)) STORED,
    CONSTRAINT items_line_check CHECK ((line > 0))
);


ALTER TABLE kept.copy_bare OWNER TO postgres;

--
-- Name: copy_bare_item_id_seq; Type: SEQUENCE; Schema: kept; Owner: postgres
--

ALTER TABLE kept.copy_bare ALTER COLUMN item_id ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME kept.copy_bare_item_id_seq
    START WITH 5
    INCREMENT BY 2
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);


--
-- Name: notes; Type: TABLE; Schema: kept; Owner: postgres
--

CREATE TABLE kept.notes (
    id integer NOT NULL
);


ALTER TABLE kept.notes OWNER TO postgres;

--
-- Name: a_name_that_goes_on_and_on_until_it_is_longer_than_postgresql_a; Type: TABLE; Schema: public; Owner: postgres
--

CREATE TABLE public.a_name_that_goes_on_and_on_until_it_is_longer_than_postgresql_a (
    a_column_with_a_long_name_too integer
);


ALTER TABLE public.a_name_that_goes_on_and_on_until_it_is_longer_than_postgresql_a OWNER TO postgres;

--
-- Name: animal; Type: TABLE; Schema: public; Owner: postgres
--

CREATE TABLE public.animal (
    animal_id integer NOT NULL,
    name text
);


ALTER TABLE public.animal OWNER TO postgres;

--
-- Name: dog; Type: TABLE; Schema: public; Owner: postgres
--

CREATE TABLE public.dog (
    name text NOT NULL,
    breed text
)
INHERITS (public.animal);


ALTER TABLE public.dog OWNER TO postgres;

--
-- Name: events; Type: TABLE; Schema: public; Owner: postgres
--

CREATE TABLE public.events (
    id integer NOT NULL,
    day date,
    kind text,
    size bigint
)
PARTITION BY RANGE (day);


ALTER TABLE public.events OWNER TO postgres;

--
-- Name: events_2023; Type: TABLE; Schema: public; Owner: postgres
--

CREATE TABLE public.events_2023 (
    id integer NOT NULL,
    day date,
    kind text NOT NULL,
    size bigint
);


ALTER TABLE public.events_2023 OWNER TO postgres;

--
-- Name: events_2024; Type: TABLE; Schema: public; Owner: postgres
--

CREATE TABLE public.events_2024 (
    id integer NOT NULL,
    day date,
    kind text,
    size bigint
)
PARTITION BY LIST (kind);


ALTER TABLE public.events_2024 OWNER TO postgres;

--
-- Name: events_2024_rest; Type: TABLE; Schema: public; Owner: postgres
--

CREATE TABLE public.events_2024_rest (
    id integer NOT NULL,
    day date,
    kind text,
    size bigint
);


ALTER TABLE public.events_2024_rest OWNER TO postgres;

--
-- Name: plain; Type: TABLE; Schema: public; Owner: postgres
--

CREATE TABLE public.plain (
    id integer NOT NULL,
    "Mixed Case" text DEFAULT 'a;b'::character varying,
    at timestamp(3) with time zone,
    tags text[],
    flag character(1),
    seen time without time zone
);


ALTER TABLE public.plain OWNER TO postgres;

--
-- Name: plain_id_seq; Type: SEQUENCE; Schema: public; Owner: postgres
--

CREATE SEQUENCE public.plain_id_seq
    AS integer
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1;


ALTER TABLE public.plain_id_seq OWNER TO postgres;

--
-- Name: plain_id_seq; Type: SEQUENCE OWNED BY; Schema: public; Owner: postgres
--

ALTER SEQUENCE public.plain_id_seq OWNED BY public.plain.id;


--
-- Name: copy_all; Type: TABLE; Schema: sales; Owner: postgres
--

CREATE TABLE sales.copy_all (
    item_id bigint NOT NULL,
    order_id integer NOT NULL,
    line smallint,
    note text COLLATE pg_catalog."C",
    extra boolean NOT NULL,
    CONSTRAINT items_line_check CHECK ((line > 0))
);


ALTER TABLE sales.copy_all OWNER TO postgres;

--
-- Name: copy_all_item_id_seq; Type: SEQUENCE; Schema: sales; Owner: postgres
--

ALTER TABLE sales.copy_all ALTER COLUMN item_id ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME sales.copy_all_item_id_seq
    START WITH 5
    INCREMENT BY 2
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);


--
-- Name: events_2025; Type: TABLE; Schema: sales; Owner: postgres
--

CREATE TABLE sales.events_2025 (
    id integer NOT NULL,
    day date,
    kind text,
    size bigint
);


ALTER TABLE sales.events_2025 OWNER TO postgres;

--
-- Name: items; Type: TABLE; Schema: sales; Owner: postgres
--

CREATE TABLE sales.items (
    item_id bigint NOT NULL,
    order_id integer NOT NULL,
    "position" smallint,
    price numeric(10,2) DEFAULT 0 NOT NULL,
    note text COLLATE pg_catalog."C",
    doubled numeric GENERATED ALWAYS AS ((price * (2)::numeric)) STORED,
    CONSTRAINT items_line_check CHECK (("position" > 0))
)
WITH (fillfactor='70', autovacuum_enabled='on');


ALTER TABLE sales.items OWNER TO postgres;

--
-- Name: items_item_id_seq; Type: SEQUENCE; Schema: sales; Owner: postgres
--

ALTER TABLE sales.items ALTER COLUMN item_id ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME sales.items_item_id_seq
    START WITH 5
    INCREMENT BY 2
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);


--
-- Name: events_2024; Type: TABLE ATTACH; Schema: public; Owner: postgres
--

ALTER TABLE ONLY public.events ATTACH PARTITION public.events_2024 FOR VALUES FROM ('2024-01-01') TO ('2025-01-01');


--
-- Name: events_2024_rest; Type: TABLE ATTACH; Schema: public; Owner: postgres
--

ALTER TABLE ONLY public.events_2024 ATTACH PARTITION public.events_2024_rest DEFAULT;


--
-- Name: events_2025; Type: TABLE ATTACH; Schema: sales; Owner: postgres
--

ALTER TABLE ONLY public.events ATTACH PARTITION sales.events_2025 FOR VALUES FROM ('2025-01-01') TO ('2026-01-01');


--
-- Name: plain id; Type: DEFAULT; Schema: public; Owner: postgres
--

ALTER TABLE ONLY public.plain ALTER COLUMN id SET DEFAULT nextval('public.plain_id_seq'::regclass);


--
-- Data for Name: items; Type: TABLE DATA; Schema: Old Stuff; Owner: postgres
--

COPY "Old Stuff".items (item_id, remark) FROM stdin;
1	O'Brien
2	two\nCREATE TABLE ghost (a int);
3	"CREATE TABLE ghost (
4	$$
\.


--
-- Data for Name: stock; Type: TABLE DATA; Schema: Old Stuff; Owner: postgres
--

COPY "Old Stuff".stock (sku, depot) FROM stdin;
\.


--
-- Data for Name: copy_bare; Type: TABLE DATA; Schema: kept; Owner: postgres
--

COPY kept.copy_bare (first_one, item_id, order_id, line, price, note) FROM stdin;
\.


--
-- Data for Name: notes; Type: TABLE DATA; Schema: kept; Owner: postgres
--

COPY kept.notes (id) FROM stdin;
\.


--
-- Data for Name: a_name_that_goes_on_and_on_until_it_is_longer_than_postgresql_a; Type: TABLE DATA; Schema: public; Owner: postgres
--

COPY public.a_name_that_goes_on_and_on_until_it_is_longer_than_postgresql_a (a_column_with_a_long_name_too) FROM stdin;
\.


--
-- Data for Name: animal; Type: TABLE DATA; Schema: public; Owner: postgres
--

COPY public.animal (animal_id, name) FROM stdin;
\.


--
-- Data for Name: dog; Type: TABLE DATA; Schema: public; Owner: postgres
--

COPY public.dog (animal_id, name, breed) FROM stdin;
\.


--
-- Data for Name: events_2023; Type: TABLE DATA; Schema: public; Owner: postgres
--

COPY public.events_2023 (id, day, kind, size) FROM stdin;
\.


--
-- Data for Name: events_2024_rest; Type: TABLE DATA; Schema: public; Owner: postgres
--

COPY public.events_2024_rest (id, day, kind, size) FROM stdin;
\.


--
-- Data for Name: plain; Type: TABLE DATA; Schema: public; Owner: postgres
--

COPY public.plain (id, "Mixed Case", at, tags, flag, seen) FROM stdin;
\.


--
-- Data for Name: copy_all; Type: TABLE DATA; Schema: sales; Owner: postgres
--

COPY sales.copy_all (item_id, order_id, line, note, extra) FROM stdin;
\.


--
-- Data for Name: events_2025; Type: TABLE DATA; Schema: sales; Owner: postgres
--

COPY sales.events_2025 (id, day, kind, size) FROM stdin;
\.


--
-- Data for Name: items; Type: TABLE DATA; Schema: sales; Owner: postgres
--

COPY sales.items (item_id, order_id, "position", price, note) FROM stdin;
\.


--
-- Name: copy_bare_item_id_seq; Type: SEQUENCE SET; Schema: kept; Owner: postgres
--

SELECT pg_catalog.setval('kept.copy_bare_item_id_seq', 5, false);


--
-- Name: plain_id_seq; Type: SEQUENCE SET; Schema: public; Owner: postgres
--

SELECT pg_catalog.setval('public.plain_id_seq', 1, false);


--
-- Name: copy_all_item_id_seq; Type: SEQUENCE SET; Schema: sales; Owner: postgres
--

SELECT pg_catalog.setval('sales.copy_all_item_id_seq', 5, false);


--
-- Name: items_item_id_seq; Type: SEQUENCE SET; Schema: sales; Owner: postgres
--

SELECT pg_catalog.setval('sales.items_item_id_seq', 5, false);


--
-- Name: items items_item_id_key; Type: CONSTRAINT; Schema: Old Stuff; Owner: postgres
--

ALTER TABLE ONLY "Old Stuff".items
    ADD CONSTRAINT items_item_id_key UNIQUE (item_id);


--
-- Name: stock stock_new_pkey; Type: CONSTRAINT; Schema: Old Stuff; Owner: postgres
--

ALTER TABLE ONLY "Old Stuff".stock
    ADD CONSTRAINT stock_new_pkey PRIMARY KEY (sku, depot);


--
-- Name: notes notes_pkey; Type: CONSTRAINT; Schema: kept; Owner: postgres
--

ALTER TABLE ONLY kept.notes
    ADD CONSTRAINT notes_pkey PRIMARY KEY (id);


--
-- Name: a_name_that_goes_on_and_on_until_it_is_longer_than_postgresql_a a_name_that_goes_on_and_on_un_a_column_with_a_long_name_too_key; Type: CONSTRAINT; Schema: public; Owner: postgres
--

ALTER TABLE ONLY public.a_name_that_goes_on_and_on_until_it_is_longer_than_postgresql_a
    ADD CONSTRAINT a_name_that_goes_on_and_on_un_a_column_with_a_long_name_too_key UNIQUE (a_column_with_a_long_name_too);


--
-- Name: events_2023 events_2023_id_day_kind_key; Type: CONSTRAINT; Schema: public; Owner: postgres
--

ALTER TABLE ONLY public.events_2023
    ADD CONSTRAINT events_2023_id_day_kind_key UNIQUE (id, day, kind);


--
-- Name: events events_id_day_kind_key; Type: CONSTRAINT; Schema: public; Owner: postgres
--

ALTER TABLE ONLY public.events
    ADD CONSTRAINT events_id_day_kind_key UNIQUE (id, day, kind);


--
-- Name: events_2024 events_2024_id_day_kind_key; Type: CONSTRAINT; Schema: public; Owner: postgres
--

ALTER TABLE ONLY public.events_2024
    ADD CONSTRAINT events_2024_id_day_kind_key UNIQUE (id, day, kind);


--
-- Name: events_2024_rest events_2024_rest_id_day_kind_key; Type: CONSTRAINT; Schema: public; Owner: postgres
--

ALTER TABLE ONLY public.events_2024_rest
    ADD CONSTRAINT events_2024_rest_id_day_kind_key UNIQUE (id, day, kind);


--
-- Name: plain plain_pkey; Type: CONSTRAINT; Schema: public; Owner: postgres
--

ALTER TABLE ONLY public.plain
    ADD CONSTRAINT plain_pkey PRIMARY KEY (id);


--
-- Name: plain plain_seen_key; Type: CONSTRAINT; Schema: public; Owner: postgres
--

ALTER TABLE ONLY public.plain
    ADD CONSTRAINT plain_seen_key UNIQUE (seen);


--
-- Name: copy_all copy_all_note_key; Type: CONSTRAINT; Schema: sales; Owner: postgres
--

ALTER TABLE ONLY sales.copy_all
    ADD CONSTRAINT copy_all_note_key UNIQUE (note) DEFERRABLE INITIALLY DEFERRED;


--
-- Name: events_2025 events_2025_id_day_kind_key; Type: CONSTRAINT; Schema: sales; Owner: postgres
--

ALTER TABLE ONLY sales.events_2025
    ADD CONSTRAINT events_2025_id_day_kind_key UNIQUE (id, day, kind);


--
-- Name: items items_note_key; Type: CONSTRAINT; Schema: sales; Owner: postgres
--

ALTER TABLE ONLY sales.items
    ADD CONSTRAINT items_note_key UNIQUE (note) DEFERRABLE INITIALLY DEFERRED;


--
-- Name: items items_pk; Type: CONSTRAINT; Schema: sales; Owner: postgres
--

ALTER TABLE ONLY sales.items
    ADD CONSTRAINT items_pk PRIMARY KEY (item_id);


--
-- Name: items one_position; Type: CONSTRAINT; Schema: sales; Owner: postgres
--

ALTER TABLE ONLY sales.items
    ADD CONSTRAINT one_position UNIQUE (order_id, "position") INCLUDE (price);


--
-- Name: notes_id_idx; Type: INDEX; Schema: kept; Owner: postgres
--

CREATE INDEX notes_id_idx ON kept.notes USING btree (id DESC);


--
-- Name: bargains; Type: INDEX; Schema: sales; Owner: postgres
--

CREATE UNIQUE INDEX bargains ON sales.items USING btree (item_id) WHERE (price < (10)::numeric);


--
-- Name: copy_all_line_idx; Type: INDEX; Schema: sales; Owner: postgres
--

CREATE INDEX copy_all_line_idx ON sales.copy_all USING hash (line);


--
-- Name: items_line_idx; Type: INDEX; Schema: sales; Owner: postgres
--

CREATE INDEX items_line_idx ON sales.items USING hash ("position");


--
-- Name: items_lower_idx; Type: INDEX; Schema: sales; Owner: postgres
--

CREATE UNIQUE INDEX items_lower_idx ON sales.items USING btree (lower(note));


--
-- Name: events_2024_id_day_kind_key; Type: INDEX ATTACH; Schema: public; Owner: postgres
--

ALTER INDEX public.events_id_day_kind_key ATTACH PARTITION public.events_2024_id_day_kind_key;


--
-- Name: events_2024_rest_id_day_kind_key; Type: INDEX ATTACH; Schema: public; Owner: postgres
--

ALTER INDEX public.events_2024_id_day_kind_key ATTACH PARTITION public.events_2024_rest_id_day_kind_key;


--
-- Name: events_2025_id_day_kind_key; Type: INDEX ATTACH; Schema: sales; Owner: postgres
--

ALTER INDEX public.events_id_day_kind_key ATTACH PARTITION sales.events_2025_id_day_kind_key;


--
-- Name: items items_order_id_fkey; Type: FK CONSTRAINT; Schema: sales; Owner: postgres
--

ALTER TABLE ONLY sales.items
    ADD CONSTRAINT items_order_id_fkey FOREIGN KEY (order_id) REFERENCES public.plain(id) ON DELETE SET NULL;


--
-- PostgreSQL database dump complete
--

\unrestrict TyYpPMCW6d8hkgMMMPm7jYxLU1Gv5aaNFjaRQSIFnypRWvfRmA1yAoEC1w4FmWv

