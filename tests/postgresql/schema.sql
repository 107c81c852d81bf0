-- Model-written tables. None has over 30,000 rows, so ANALYZE reads each whole and always agrees.

CREATE TABLE region (id int PRIMARY KEY, name text);
INSERT INTO region SELECT i, 'region ' || i FROM generate_series(1, 5) i;

CREATE TABLE customer (id int PRIMARY KEY, region_id int, name text, tags text[], profile jsonb);
INSERT INTO customer
SELECT i, i % 5 + 1, 'name ' || i, ARRAY['t' || i % 100], jsonb_build_object('k', i % 7)
FROM generate_series(1, 1000) i;
CREATE INDEX customer_tags ON customer USING gin (tags);

CREATE TABLE orders (id int PRIMARY KEY, customer_id int, placed date, total numeric, note text);
INSERT INTO orders
SELECT i, i % 1000 + 1, date '2024-01-01' + i % 365, i % 500, 'note ' || i
FROM generate_series(1, 20000) i;
CREATE INDEX orders_customer ON orders (customer_id);
CREATE INDEX orders_placed ON orders (placed);

CREATE TABLE event (id int, day int, kind int) PARTITION BY RANGE (day);
CREATE TABLE event_a PARTITION OF event FOR VALUES FROM (0) TO (10);
CREATE TABLE event_b PARTITION OF event FOR VALUES FROM (10) TO (20);
CREATE TABLE event_c PARTITION OF event FOR VALUES FROM (20) TO (30);
INSERT INTO event SELECT i, i % 30, i % 7 FROM generate_series(1, 6000) i;
CREATE INDEX ON event (id);

CREATE TABLE ledger (id int PRIMARY KEY, region_id int REFERENCES region, amount int);
INSERT INTO ledger SELECT i, 1, i FROM generate_series(1, 100) i;
CREATE TABLE audit (id int);
CREATE TABLE inbox (id int);
CREATE RULE copied AS ON INSERT TO inbox DO ALSO INSERT INTO audit VALUES (new.id);

CREATE SCHEMA "Odd Schema";
CREATE TABLE "Odd Schema"."a -> b" ("x y" int, "it's" text);
CREATE INDEX "using (this) on that" ON "Odd Schema"."a -> b" ("x y");
CREATE TABLE "say ""hi""" (id int PRIMARY KEY);
CREATE TABLE "t  (cost=1..2 rows=3 width=4)" (id int);
CREATE TABLE "t (actual)" (id int);
CREATE TABLE "dotted.name" (id int PRIMARY KEY);
CREATE TABLE "größe" ("maß" int PRIMARY KEY);
CREATE TABLE "注文" ("番号" int PRIMARY KEY, "名前" text);
CREATE TABLE "on" ("using" int PRIMARY KEY);
CREATE TABLE "a|b+" (id int);
INSERT INTO "Odd Schema"."a -> b" SELECT i, 'x' FROM generate_series(1, 2000) i;

CREATE FUNCTION regions() RETURNS SETOF region LANGUAGE plpgsql
AS 'BEGIN RETURN QUERY SELECT * FROM region; END';

CREATE DATABASE warehouse;
\connect warehouse
CREATE TABLE stock (id int PRIMARY KEY, quantity int);
INSERT INTO stock SELECT i, i % 9 FROM generate_series(1, 500) i;
CREATE VIEW slow_stock AS SELECT 1 AS id FROM pg_sleep(600);
\connect postgres

CREATE EXTENSION postgres_fdw;
CREATE SERVER warehouse FOREIGN DATA WRAPPER postgres_fdw
OPTIONS (host :'folder', dbname 'warehouse', async_capable 'true');
CREATE USER MAPPING FOR tester SERVER warehouse;
IMPORT FOREIGN SCHEMA public FROM SERVER warehouse INTO public;

CREATE EXTENSION file_fdw;
CREATE SERVER files FOREIGN DATA WRAPPER file_fdw;
CREATE FOREIGN TABLE version (line text) SERVER files OPTIONS (filename 'PG_VERSION');

VACUUM ANALYZE;
ANALYZE stock;
