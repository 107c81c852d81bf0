-- A help desk: wide rows, uuid and text keys, jsonb, a view, and an audit trail partitioned by list.
-- :scale multiplies the rows.
SELECT setseed(0.41);
CREATE FUNCTION uid(n bigint) RETURNS uuid IMMUTABLE LANGUAGE sql AS 'SELECT md5(n::text)::uuid';
CREATE TABLE team (id int PRIMARY KEY, title text);
CREATE TABLE agent (id int PRIMARY KEY, team_id int, login text, active bool);
CREATE TABLE contact (id uuid PRIMARY KEY, phone varchar(20), surname text, profile jsonb);
CREATE TABLE ticket (id uuid PRIMARY KEY, number int, contact_id uuid, agent_id int, state text, priority int, subject text, opened timestamptz, due date);
CREATE TABLE message (id bigint PRIMARY KEY, ticket_id uuid, author_id int, body text, sent timestamptz);
CREATE TABLE label (ticket_id uuid, word text, PRIMARY KEY (ticket_id, word));
CREATE TABLE token (secret char(32), agent_id int, expires timestamptz);
CREATE TABLE audit (region int, ticket_number int, action text, took int) PARTITION BY LIST (region);
SELECT format('CREATE TABLE audit_r%s PARTITION OF audit FOR VALUES IN (%s)', r, r) FROM generate_series(0, 15) r \gexec

INSERT INTO team SELECT i, 'Team ' || i FROM generate_series(0, 24) i;
INSERT INTO agent SELECT i, i % 25, 'agent' || i, i % 9 > 0 FROM generate_series(0, 1499) i;
INSERT INTO contact SELECT uid(i), (5550000000 + i * 7)::text, initcap(substr(md5((i % 30000)::text), 1, 9)), jsonb_build_object('crm', 'crm-' || i, 'tier', i % 4, 'note', md5(i::text)) FROM generate_series(1, (300000 * :scale)::int) i;
INSERT INTO ticket SELECT uid(i), i, uid(1 + floor(random() * 300000 * :scale)::int), floor(1500 * random() ^ 2), CASE WHEN i % 100 = 0 THEN 'open' WHEN i % 7 = 0 THEN 'spam' ELSE 'closed' END, i % 5, 'About ' || md5(i::text) || ' and ' || md5((-i)::text), timestamptz '2025-01-01 00:00+00' + i * interval '3 min', date '2025-01-01' + (random() * 700)::int FROM generate_series(1, (700000 * :scale)::int) i;
INSERT INTO message SELECT i, uid(1 + floor(random() * 700000 * :scale)::int), i % 1500, repeat(md5(i::text) || ' ', 3), timestamptz '2025-01-01 00:00+00' + i * interval '2 min' FROM generate_series(1, (900000 * :scale)::int) i;
INSERT INTO label SELECT uid(i), 'word' || i % 900 FROM generate_series(1, (600000 * :scale)::int) i;
INSERT INTO token SELECT md5(i::text), i % 1500, timestamptz '2026-01-01 00:00+00' + i * interval '1 min' FROM generate_series(1, (700000 * :scale)::int) i;
INSERT INTO audit SELECT i % 16, 1 + i / 3, 'action' || i % 11, i % 977 FROM generate_series(1, (1600000 * :scale)::int) i;

CREATE INDEX contact_phone ON contact (phone);
CREATE INDEX contact_surname ON contact (lower(surname));
CREATE INDEX contact_crm ON contact ((profile ->> 'crm'));
CREATE UNIQUE INDEX ticket_number ON ticket (number);
CREATE INDEX ticket_contact ON ticket (contact_id);
CREATE INDEX ticket_queue ON ticket (agent_id, state, opened);
CREATE INDEX ticket_opened ON ticket (opened);
CREATE INDEX ticket_due ON ticket (due);
CREATE INDEX message_thread ON message (ticket_id, sent);
CREATE INDEX message_author ON message (author_id);
CREATE INDEX label_word ON label (word);
CREATE INDEX token_secret ON token (secret);
CREATE INDEX token_expires ON token (expires);
CREATE VIEW inbox AS SELECT t.number, t.subject, t.agent_id, c.surname FROM ticket t JOIN contact c ON c.id = t.contact_id WHERE t.state = 'open';
CREATE FUNCTION preview(body text) RETURNS text IMMUTABLE LANGUAGE plpgsql AS 'BEGIN RETURN left(body, 20); END';
VACUUM ANALYZE;
