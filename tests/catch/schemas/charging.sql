-- A network of car chargers: skewed keys, soft deletes, partial, GIN and BRIN indexes, foreign keys,
-- two views, and meter readings partitioned by month. :scale multiplies the rows.
CREATE TABLE operators (id int PRIMARY KEY, name text NOT NULL, country char(2) NOT NULL);
CREATE TABLE sites (id int PRIMARY KEY, operator_id int NOT NULL, name text NOT NULL, city text NOT NULL, lat float8 NOT NULL, lon float8 NOT NULL);
CREATE TABLE chargers (id int PRIMARY KEY, site_id int NOT NULL, serial varchar(20) NOT NULL UNIQUE, status text NOT NULL, max_kw int NOT NULL, config jsonb NOT NULL);
CREATE TABLE drivers (id bigint PRIMARY KEY, fleet_id int, phone varchar(16) NOT NULL, surname text NOT NULL, joined_at timestamptz NOT NULL, deleted_at timestamptz);
CREATE TABLE tokens (id bigint PRIMARY KEY, driver_id bigint NOT NULL, uid uuid NOT NULL, blocked boolean NOT NULL);
CREATE TABLE tariffs (id int PRIMARY KEY, operator_id int NOT NULL, cents_per_kwh int NOT NULL, valid_from date NOT NULL, valid_to date NOT NULL);
CREATE TABLE statements (id bigint PRIMARY KEY, driver_id bigint NOT NULL, month date NOT NULL, cents int NOT NULL, state text NOT NULL);
CREATE TABLE sessions (id bigint PRIMARY KEY, charger_id int NOT NULL, driver_id bigint NOT NULL, statement_id bigint, tariff_id int NOT NULL, state text NOT NULL, started_at timestamptz NOT NULL, ended_at timestamptz, wh int NOT NULL);
CREATE TABLE faults (id bigint PRIMARY KEY, charger_id int NOT NULL, code text NOT NULL, raised_at timestamptz NOT NULL, cleared_at timestamptz);
CREATE TABLE messages (id bigint PRIMARY KEY, charger_id int NOT NULL, action text NOT NULL, received_at timestamptz NOT NULL, payload jsonb NOT NULL);
CREATE TABLE readings (session_id bigint NOT NULL, taken_at timestamptz NOT NULL, wh int NOT NULL, volts real NOT NULL) PARTITION BY RANGE (taken_at);
DO $$ BEGIN FOR m IN 1..12 LOOP
  EXECUTE format('CREATE TABLE readings_2026_%s PARTITION OF readings FOR VALUES FROM (%L) TO (%L)', to_char(m, 'FM00'), make_date(2026, m, 1), make_date(2026, m, 1) + interval '1 month');
END LOOP; END $$;
CREATE VIEW charger_usage AS
  SELECT charger_id, count(*) AS sessions, sum(wh) AS wh, max(started_at) AS last_used FROM sessions GROUP BY charger_id;
CREATE VIEW session_details AS
  SELECT s.id, s.driver_id, s.started_at, s.wh, c.serial, t.name AS site
  FROM sessions s JOIN chargers c ON c.id = s.charger_id JOIN sites t ON t.id = c.site_id;
SELECT setseed(0.31);
INSERT INTO operators SELECT i, 'Operator ' || i, (ARRAY['DE', 'NL', 'FR', 'NO'])[1 + i % 4] FROM generate_series(1, 40) i;
INSERT INTO sites SELECT i, 1 + floor(40 * random() ^ 3), 'Site ' || i, 'City ' || floor(600 * random() ^ 2), 45 + 15 * random(), 15 * random() FROM generate_series(1, (8000 * :scale)::int) i;
INSERT INTO chargers SELECT i, 1 + i % (8000 * :scale)::int, 'CP' || lpad(i::text, 8, '0'), CASE WHEN random() < 0.02 THEN 'faulted' WHEN random() < 0.2 THEN 'charging' ELSE 'available' END, (ARRAY[11, 22, 50, 150])[1 + i % 4], jsonb_build_object('firmware', '4.' || i % 30, 'heartbeat', 60) FROM generate_series(1, (30000 * :scale)::int) i;
INSERT INTO drivers SELECT i, CASE WHEN random() < 0.3 THEN 1 + floor(900 * random() ^ 4) END, '+49' || (1500000000 + i * 37), initcap(translate(left(md5((i % 60000)::text), 8), '0123456789', 'ghiklmnors')), timestamptz '2022-01-01' + i * interval '8 min', CASE WHEN i % 50 = 0 THEN timestamptz '2026-06-01' END FROM generate_series(1, (300000 * :scale)::int) i;
INSERT INTO tokens SELECT i, 1 + i % (300000 * :scale)::int, md5(i::text)::uuid, i % 200 = 0 FROM generate_series(1, (400000 * :scale)::int) i;
INSERT INTO tariffs SELECT i, 1 + i % 40, 30 + i % 45, date '2026-01-01' + i / 40 * 30, date '2026-01-31' + i / 40 * 30 FROM generate_series(1, 480) i;
INSERT INTO statements SELECT i, 1 + floor(300000 * :scale * random() ^ 2), date '2026-01-01' + (i - 1) / 35000 * interval '1 month', 9000 * random(), CASE WHEN random() < 0.003 THEN 'overdue' ELSE 'paid' END FROM generate_series(1, (400000 * :scale)::int) i;
INSERT INTO sessions SELECT i, 1 + floor(30000 * :scale * random() ^ 2), 1 + floor(300000 * :scale * random() ^ 2), CASE WHEN i <= 990000 * :scale THEN 1 + i * 2 / 5 END, 1 + i % 480, CASE WHEN i > 999500 * :scale THEN 'active' WHEN i % 100 = 0 THEN 'failed' ELSE 'finished' END, timestamptz '2026-01-01' + i * interval '31 s', CASE WHEN i <= 999500 * :scale THEN timestamptz '2026-01-01 01:00' + i * interval '31 s' END, 60000 * random() FROM generate_series(1, (1000000 * :scale)::int) i;
INSERT INTO faults SELECT i, 1 + floor(30000 * :scale * random() ^ 3), 'E' || floor(60 * random() ^ 3), timestamptz '2026-01-01' + i * interval '150 s', CASE WHEN i % 300 <> 0 THEN timestamptz '2026-01-02' + i * interval '150 s' END FROM generate_series(1, (200000 * :scale)::int) i;
INSERT INTO messages SELECT i, 1 + floor(30000 * :scale * random() ^ 2), CASE WHEN i % 1000 = 0 THEN 'BootNotification' WHEN i % 5 = 0 THEN 'StatusNotification' ELSE 'Heartbeat' END, timestamptz '2026-12-01' + i * interval '4 s', jsonb_build_object('ref', 'm' || i, 'connector', i % 3) FROM generate_series(1, (500000 * :scale)::int) i;
INSERT INTO readings SELECT 1 + i / 3, timestamptz '2026-01-01' + (1 + i / 3) * interval '31 s' + i % 3 * interval '15 min', i % 3 * 9000, 220 + 20 * random() FROM generate_series(0, (3000000 * :scale)::int - 1) i;
CREATE INDEX sites_operator ON sites (operator_id);
CREATE INDEX sites_position ON sites (lat, lon);
CREATE INDEX chargers_site ON chargers (site_id);
CREATE UNIQUE INDEX drivers_phone ON drivers (phone) WHERE deleted_at IS NULL;
CREATE INDEX drivers_fleet ON drivers (fleet_id);
CREATE INDEX drivers_surname ON drivers (lower(surname) text_pattern_ops);
CREATE UNIQUE INDEX tokens_uid ON tokens (uid);
CREATE INDEX tokens_driver ON tokens (driver_id);
CREATE INDEX statements_driver ON statements (driver_id, month);
CREATE INDEX statements_overdue ON statements (month) WHERE state = 'overdue';
CREATE INDEX sessions_driver ON sessions (driver_id, started_at);
CREATE INDEX sessions_charger ON sessions (charger_id, started_at);
CREATE INDEX sessions_started ON sessions (started_at);
CREATE INDEX sessions_statement ON sessions (statement_id);
CREATE INDEX sessions_active ON sessions (charger_id) WHERE state = 'active';
CREATE INDEX faults_charger ON faults (charger_id, raised_at);
CREATE INDEX faults_open ON faults (raised_at) WHERE cleared_at IS NULL;
CREATE INDEX messages_charger ON messages (charger_id, id);
CREATE INDEX messages_payload ON messages USING gin (payload jsonb_path_ops);
CREATE INDEX messages_received ON messages USING brin (received_at);
CREATE INDEX readings_session ON readings (session_id, taken_at);
ALTER TABLE sites ADD FOREIGN KEY (operator_id) REFERENCES operators;
ALTER TABLE chargers ADD FOREIGN KEY (site_id) REFERENCES sites;
ALTER TABLE sessions ADD FOREIGN KEY (statement_id) REFERENCES statements;
VACUUM ANALYZE;
