-- shop.sql for MariaDB and MySQL. They have no partial index, so orders_new covers every status.
CREATE DATABASE shop;
USE shop;
CREATE TABLE digit (d int);
INSERT INTO digit VALUES (0), (1), (2), (3), (4), (5), (6), (7), (8), (9);
CREATE TABLE thousand AS SELECT a.d + 10 * b.d + 100 * c.d AS n FROM digit a, digit b, digit c;
CREATE TABLE series (i int PRIMARY KEY);
INSERT INTO series SELECT 1 + a.n + 1000 * b.n + 1000000 * d AS i FROM thousand a, thousand b, digit WHERE d = 0 OR (d = 1 AND b.n < 500) ORDER BY i;

CREATE TABLE countries (code varchar(4) PRIMARY KEY, name varchar(40));
CREATE TABLE customers (id bigint PRIMARY KEY, tenant_id int, email varchar(80), name varchar(60), country varchar(4), created_at datetime);
CREATE TABLE products (id bigint PRIMARY KEY, sku varchar(20), title varchar(60), category int, price numeric(8, 2));
CREATE TABLE orders (id bigint PRIMARY KEY, tenant_id int, customer_id bigint, status varchar(8), total numeric(9, 2), created_at datetime);
CREATE TABLE items (id bigint PRIMARY KEY, order_id bigint, product_id bigint, quantity int);
CREATE TABLE payments (id bigint PRIMARY KEY, order_id bigint, reference varchar(32), amount numeric(9, 2));
CREATE TABLE events (customer_id bigint, kind varchar(8), at datetime) PARTITION BY RANGE COLUMNS (at) (
  PARTITION m1 VALUES LESS THAN ('2026-02-01'), PARTITION m2 VALUES LESS THAN ('2026-03-01'), PARTITION m3 VALUES LESS THAN ('2026-04-01'),
  PARTITION m4 VALUES LESS THAN ('2026-05-01'), PARTITION m5 VALUES LESS THAN ('2026-06-01'), PARTITION m6 VALUES LESS THAN ('2026-07-01'),
  PARTITION m7 VALUES LESS THAN ('2026-08-01'), PARTITION m8 VALUES LESS THAN ('2026-09-01'), PARTITION m9 VALUES LESS THAN ('2026-10-01'),
  PARTITION m10 VALUES LESS THAN ('2026-11-01'), PARTITION m11 VALUES LESS THAN ('2026-12-01'), PARTITION m12 VALUES LESS THAN ('2027-01-01'));

INSERT INTO countries SELECT concat('C', i - 1), concat('Country ', i) FROM series WHERE i <= 60;
INSERT INTO customers SELECT i, 1 + floor(200 * pow(rand(1), 3)), concat('user', i, '@example.com'), concat('Name ', left(sha2(i, 256), 32)), concat('C', i % 60), timestamp '2024-01-01 00:00:00' + interval 7 * i minute FROM series WHERE i <= 450000;
INSERT INTO products SELECT i, concat('SKU-', i), concat('Product ', hex(crc32(i))), i % 80, 1 + i % 300 FROM series WHERE i <= 8000;
INSERT INTO orders SELECT i, 1 + floor(200 * pow(rand(2), 3)), 1 + crc32(i) % 450000, CASE WHEN i % 500 = 0 THEN 'new' WHEN i % 10 = 0 THEN 'void' ELSE 'paid' END, crc32(-i) % 50000 / 100, timestamp '2026-01-01 00:00:00' + interval 75 * i second FROM series WHERE i <= 1000000;
INSERT INTO items SELECT i, 1 + i * 2 DIV 3, 1 + crc32(i) % 8000, 1 + i % 4 FROM series;
INSERT INTO payments SELECT i, i, left(sha2(i, 256), 32), i % 500 FROM series WHERE i <= 900000;
INSERT INTO events SELECT 1 + crc32(i) % 450000, elt(1 + i % 4, 'view', 'cart', 'buy', 'login'), timestamp '2026-01-01 00:00:00' + interval 21 * i second FROM series WHERE i <= 1440000;

CREATE UNIQUE INDEX customers_email ON customers (email);
CREATE INDEX customers_tenant ON customers (tenant_id, created_at);
CREATE UNIQUE INDEX products_sku ON products (sku);
CREATE INDEX orders_customer ON orders (customer_id);
CREATE INDEX orders_tenant ON orders (tenant_id, created_at);
CREATE INDEX orders_created ON orders (created_at);
CREATE INDEX orders_new ON orders (status);
CREATE INDEX items_order ON items (order_id);
CREATE INDEX items_product ON items (product_id);
CREATE INDEX payments_order ON payments (order_id);
CREATE INDEX payments_reference ON payments (reference);
CREATE INDEX events_customer ON events (customer_id);
CREATE FUNCTION order_count(customer bigint) RETURNS bigint READS SQL DATA RETURN (SELECT count(*) FROM orders WHERE customer_id = customer);
ANALYZE TABLE countries, customers, products, orders, items, payments, events;
