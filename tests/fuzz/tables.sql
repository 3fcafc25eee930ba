-- What each input finds: every type, with its extremes, in two partitions of which one has lost a row.
CREATE TABLE t (ts timestamptz, id text, n bigint, i int DEFAULT 7, s smallint, ok boolean,
  d numeric, f float8, r real, v varchar(8), b bytea, u uuid, ip inet, net cidr, at timestamp,
  day date, took interval, doc jsonb, tags text[], ns int[]);
INSERT INTO t VALUES
  ('2026-01-01 00:00:01Z', 'order 4711 of 10.0.0.1', 1, 1, 1, true, 1.50, 0.25, 0.5, 'a', '\x00ff',
   '00000000-0000-4000-8000-00000000abcd', '10.0.0.1', '10.0/16', '2026-03-29 02:30', '2026-01-31',
   '1 mon -2 days 00:00:03', '{"a": [1.50, null, "x"], "b": {"c": true}}', '{a,NULL}', '{1,2,3}'),
  ('2026-01-02 00:00:00Z', 'é😀', 2, 0, -1, false, -7, -0.0, 1e-40, 'é', '',
   'ffffffff-ffff-ffff-ffff-ffffffffffff', '2001:db8::1/64', '::/0', '1969-12-31 23:59:59.999999',
   '2024-02-29', '0', '[]', '{}', '{}'),
  ('2026-01-03 00:00:00Z', 'a', 1, 2, 3, true, 0, 1, 2, 'a', 'a', NULL, '10.0.0.2', NULL, NULL,
   NULL, '24 hours', '"a"', '{b}', '{NULL}'),
  ('2026-01-04 00:00:00Z', 'deleted', 3, 3, 3, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL,
   NULL, NULL, NULL, NULL, NULL, NULL),
  (NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL,
   NULL, NULL, NULL, NULL);
INSERT INTO t (ts, id, n, i, s, d, f, r, ip, at, day, took, doc) VALUES
  ('infinity', '', 9223372036854775807, 2147483647, 32767, 99999999999999999999999999999999999999,
   'NaN', 'Infinity', '255.255.255.255', '294000-12-31 23:59:59', '5874897-12-31',
   '178956970 years 2147483647 days 2562047788 hours', '1e100'),
  ('4714-11-24 00:00:00Z BC', '%_\', -9223372036854775808, -2147483648, -32768, -1e-1000,
   -1.7e308, -3e38, '0.0.0.0/0', '-infinity', '4714-11-24 BC',
   '-178956970 years -2147483648 days -2562047788 hours', 'null');
DELETE FROM t WHERE id = 'deleted';
CREATE TABLE logs (ts timestamptz, id text, n bigint, message text) WITH (drift = true);
INSERT INTO logs VALUES ('2026-01-01 00:00:00Z', 'a', 1, 'order 4711'), (NULL, 'b', 2, NULL);
CREATE VIEW w AS SELECT id, count(*) AS n FROM t GROUP BY id;
