-- A web shop: narrow rows, integer keys, and events in monthly partitions. :scale multiplies the rows.
SELECT setseed(0.14);
CREATE TABLE countries (code text PRIMARY KEY, name text);
CREATE TABLE customers (id bigint PRIMARY KEY, tenant_id int, email varchar(80), name text, country text, created_at timestamp);
CREATE TABLE products (id bigint PRIMARY KEY, sku text, title text, category int, price numeric(8, 2));
CREATE TABLE orders (id bigint PRIMARY KEY, tenant_id int, customer_id bigint, status text, total numeric(9, 2), created_at timestamp);
CREATE TABLE items (id bigint PRIMARY KEY, order_id bigint, product_id bigint, quantity int);
CREATE TABLE payments (id bigint PRIMARY KEY, order_id bigint, reference text, amount numeric(9, 2));
CREATE TABLE events (customer_id bigint, kind text, at timestamp) PARTITION BY RANGE (at);
SELECT format('CREATE TABLE events_2026_%s PARTITION OF events FOR VALUES FROM (%L) TO (%L)', to_char(m, 'MM'), m, m + interval '1 month')
FROM generate_series(timestamp '2026-01-01', '2026-12-01', '1 month') m \gexec

INSERT INTO countries SELECT 'C' || i, 'Country ' || i FROM generate_series(0, 59) i;
INSERT INTO customers SELECT i, 1 + floor(200 * random() ^ 3), 'user' || i || '@example.com', 'Name ' || md5(i::text), 'C' || i % 60, timestamp '2024-01-01' + i * interval '7 min' FROM generate_series(1, (450000 * :scale)::int) i;
INSERT INTO products SELECT i, 'SKU-' || i, 'Product ' || md5(i::text), i % 80, 1 + i % 300 FROM generate_series(1, (8000 * :scale)::int) i;
INSERT INTO orders SELECT i, 1 + floor(200 * random() ^ 3), 1 + floor(random() * 450000 * :scale), CASE WHEN i % 500 = 0 THEN 'new' WHEN i % 10 = 0 THEN 'void' ELSE 'paid' END, random() * 500, timestamp '2026-01-01' + i * interval '75 s' FROM generate_series(1, (1000000 * :scale)::int) i;
INSERT INTO items SELECT i, 1 + i * 2 / 3, 1 + floor(random() * 8000 * :scale), 1 + i % 4 FROM generate_series(1, (1500000 * :scale)::int) i;
INSERT INTO payments SELECT i, i, md5(i::text), i % 500 FROM generate_series(1, (900000 * :scale)::int) i;
INSERT INTO events SELECT 1 + floor(random() * 450000 * :scale), (ARRAY['view', 'cart', 'buy', 'login'])[1 + i % 4], timestamp '2026-01-01' + random() * interval '364 days' FROM generate_series(1, (1440000 * :scale)::int) i;

CREATE UNIQUE INDEX customers_email ON customers (email);
CREATE INDEX customers_tenant ON customers (tenant_id, created_at);
CREATE UNIQUE INDEX products_sku ON products (sku);
CREATE INDEX orders_customer ON orders (customer_id);
CREATE INDEX orders_tenant ON orders (tenant_id, created_at);
CREATE INDEX orders_created ON orders (created_at);
CREATE INDEX orders_new ON orders (id) WHERE status = 'new';
CREATE INDEX items_order ON items (order_id);
CREATE INDEX items_product ON items (product_id);
CREATE INDEX payments_order ON payments (order_id);
CREATE INDEX payments_reference ON payments (reference text_pattern_ops);
CREATE INDEX events_customer ON events (customer_id);
CREATE FUNCTION order_count(customer bigint) RETURNS bigint STABLE LANGUAGE plpgsql
AS 'BEGIN RETURN (SELECT count(*) FROM orders WHERE customer_id = customer); END';
VACUUM ANALYZE;
