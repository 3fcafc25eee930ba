-- Pruning must never change an answer. Each INSERT is a partition of its own.

-- case: each spelling of a key
CREATE TABLE t (id text, n bigint);
INSERT INTO t VALUES ('a', 1), ('m', 50), ('z', 99);
INSERT INTO t VALUES ('b', 2), ('y', 98);
INSERT INTO t VALUES ('c', 3), ('d', 4);
SELECT n FROM t WHERE id = 'm'; --> 50
-- funnel: range=1 bloom=1 index=0 read=1
SELECT n FROM t WHERE 'm' = id; --> 50
-- funnel: range=1 bloom=1 read=1
SELECT n FROM t WHERE id IN ('m', 'n', NULL); --> 50
-- funnel: range=1 bloom=1 read=1
SELECT n FROM t WHERE id = ANY ('{m,n}'); --> 50
-- funnel: range=1 bloom=1 read=1
SELECT n FROM t WHERE id = ANY (ARRAY['m', lower('N')]); --> 50
-- funnel: range=1 bloom=1 read=1
SELECT n FROM t WHERE id IS NOT DISTINCT FROM 'm'; --> 50
-- funnel: range=1 bloom=1 read=1
SELECT n FROM t WHERE (id = 'm') IS TRUE; --> 50
-- funnel: range=1 bloom=1 read=1
SELECT n FROM t WHERE id = 'm' OR id = 'n' OR n = 50; --> 50
-- funnel: range=1 bloom=1 read=1
SELECT n FROM t WHERE id = 'm' OR n = 98 ORDER BY n; --> 50; 98
-- funnel: range=1 read=2
SELECT n FROM t WHERE (id = 'm' AND n = 50) OR (id = 'b' AND n = 51); --> 50
-- funnel: range=1 bloom=1 read=1
SELECT n FROM t WHERE id = 'n'; --> (none)
-- funnel: range=1 bloom=2 index_bytes=0 data_bytes=0
SELECT n FROM t WHERE id = NULL OR id = ANY ('{}') OR id = ANY (NULL::text[]) OR false; --> (none)
-- funnel: range=3

-- case: ranges and negations never ask a filter
CREATE TABLE t (host text);
INSERT INTO t VALUES ('web1'), ('web3');
INSERT INTO t VALUES ('db1'), (NULL);
SELECT count(*) FROM t WHERE host BETWEEN 'web2' AND 'web2'; --> 0
-- funnel: checked=0 range=1 read=1
SELECT count(*) FROM t WHERE host > 'web3'; --> 0
-- funnel: range=2
SELECT count(*) FROM t WHERE host >= 'web3'; --> 1
-- funnel: range=1
SELECT count(*) FROM t WHERE host <> 'web2'; --> 3
-- funnel: checked=0 read=2
SELECT count(*) FROM t WHERE (host = 'web1') = false; --> 2
-- funnel: checked=0 read=2
SELECT count(*) FROM t WHERE (host = 'web1') IS NOT TRUE; --> 3
-- funnel: checked=0 read=2
SELECT count(*) FROM t WHERE host NOT IN ('web1', 'zz'); --> 2
-- funnel: checked=0 read=2
SELECT count(*) FROM t WHERE host IS DISTINCT FROM 'web1'; --> 3
-- funnel: checked=0 read=2
SELECT count(*) FROM t WHERE host = 'nothing' OR host LIKE 'd%'; --> 1
-- funnel: checked=0 read=2
SELECT count(*) FROM t WHERE host IS NULL; --> 1
-- funnel: range=1 read=1
SELECT count(*) FROM t WHERE host IS NOT DISTINCT FROM NULL; --> 1
-- funnel: range=1 read=1

-- case: a key of another type than its column
CREATE TABLE t (port smallint, uid bigint);
INSERT INTO t VALUES (-7, 42), (443, 9007199254740993);
INSERT INTO t VALUES (-100, 1), (1000, 9223372036854775807);
SELECT uid FROM t WHERE port = -7::bigint; --> 42
-- funnel: bloom=1 read=1
SELECT uid FROM t WHERE port = 65979; --> (none)
-- funnel: range=2
SELECT port FROM t WHERE uid IN (42::smallint, 42.5); --> -7
-- funnel: bloom=1 read=1
SELECT port FROM t WHERE uid = 42.0::float8; --> -7
-- funnel: bloom=1 read=1
SELECT port FROM t WHERE uid = 41.6; --> (none)
SELECT port FROM t WHERE uid = 9007199254740992::float8; --> 443
SELECT port FROM t WHERE uid = 9223372036854775808::float8; --> 1000
SELECT port FROM t WHERE uid = 9223372036854775808; --> (none)
SELECT count(*) FROM t WHERE port > 442.6 AND port < 443.4; --> 1
SELECT count(*) FROM t WHERE port > 999.5; --> 1
SELECT count(*) FROM t WHERE port < -99.5::float8; --> 1
SELECT count(*) FROM t WHERE port < 'NaN'::float8; --> 4
SELECT count(*) FROM t WHERE uid::text = '42'; --> 1

-- case: one value, several spellings
CREATE TABLE t (ip inet, u uuid, skew float8, mail text);
INSERT INTO t VALUES ('2001:db8::a', 'a0eebc99-9c0b-4ef8-bb6d-6bb9bd380a11', '-0', 'Ops@Example.test');
INSERT INTO t VALUES ('192.0.2.9', NULL, 'NaN', 'x'), ('::ffff:192.0.2.9', NULL, 1, ''), ('192.0.2.9/24', NULL, 2, 'y');
SELECT count(*) FROM t WHERE ip = '2001:0DB8:0:0:0:0:0:000A'; --> 1
SELECT skew FROM t WHERE ip = '192.0.2.9/32'; --> NaN
SELECT skew FROM t WHERE ip = '192.0.2.9/24'; --> 2
SELECT count(*) FROM t WHERE ip <<= '192.0.2.0/24'; --> 2
SELECT count(*) FROM t WHERE u = '{A0EEBC999C0B4EF8BB6D6BB9BD380A11}'; --> 1
SELECT count(*) FROM t WHERE skew = 0; --> 1
SELECT count(*) FROM t WHERE skew IN ('NaN', 0); --> 2
SELECT count(*) FROM t WHERE skew > 1e308; --> 1
SELECT count(*) FROM t WHERE lower(mail) = 'ops@example.test'; --> 1
SELECT count(*) FROM t WHERE mail = ''; --> 1

-- case: text longer than the bounds that are kept of it
CREATE TABLE t (s text);
INSERT INTO t VALUES ('0123456789012345678901234567890123456789012345678901234567890123é1'), ('012345678901234567890123456789012345678901234567890123456789012😀');
SELECT count(*) FROM t WHERE s = '0123456789012345678901234567890123456789012345678901234567890123é1'; --> 1
SELECT count(*) FROM t WHERE s = '012345678901234567890123456789012345678901234567890123456789012😀'; --> 1
SELECT count(*) FROM t WHERE s > '012345678901234567890123456789012345678901234567890123456789012é'; --> 1

-- case: times in another zone than the column's
CREATE TABLE t (ts timestamp, n int);
INSERT INTO t VALUES ('2026-03-08 02:30', 1), (NULL, 2), ('2026-03-08 01:00', 3);
INSERT INTO t VALUES ('2026-03-08 03:30', 4), ('infinity', 5);
SELECT n FROM t WHERE ts = '2026-03-08 02:30Z'::timestamptz; --> 1
-- funnel: range=1 read=1
SELECT n FROM t WHERE ts IS NULL; --> 2
SELECT n FROM t WHERE ts > '2026-03-09'; --> 5
SET TIME ZONE 'America/New_York';
SELECT n FROM t WHERE ts = '2026-03-08 07:30Z'::timestamptz ORDER BY n; --> 1; 4

-- case: the day of a time
CREATE TABLE t (ts timestamptz, n int);
INSERT INTO t VALUES ('2025-03-03 23:59:59.999999', 1);
INSERT INTO t VALUES ('2025-03-04 00:00', 2), ('2025-03-04 23:59:59.999999', 3);
INSERT INTO t VALUES ('2025-03-05 00:00', 4);
INSERT INTO t VALUES ('infinity', 5);
SELECT n FROM t WHERE ts::date = '2025-03-04' ORDER BY n; --> 2; 3
-- funnel: range=3 read=1
SELECT n FROM t WHERE '2025-03-04' >= date(ts) ORDER BY n; --> 1; 2; 3
-- funnel: range=2 read=2
SELECT n FROM t WHERE ts::date > '2025-03-04' ORDER BY n; --> 4; 5
SELECT n FROM t WHERE ts::date = 'infinity'; --> 5
SELECT n FROM t WHERE ts > timestamptz '2025-03-06' - interval '24:00:00.000001' ORDER BY n; --> 4; 5
-- funnel: range=2 read=2
SET timezone = 'America/Los_Angeles';
SELECT n FROM t WHERE ts::date = '2025-03-04' ORDER BY n; --> 3; 4
-- funnel: range=1 read=3

-- case: varchar and cidr have keys
CREATE TABLE t (v varchar(5), net cidr);
INSERT INTO t VALUES ('a', '10.0.0.0/8'), ('z', '200.0.0.0/8');
INSERT INTO t VALUES ('m', '100.0.0.0/8');
SELECT net FROM t WHERE v = 'm'; --> 100.0.0.0/8
-- funnel: read=1
SELECT v FROM t WHERE net IN ('100.0.0.0/8', '101.0.0.0/8'); --> m
-- funnel: read=1

-- case: patterns on messages that are stored as templates
CREATE TABLE t (n int, message text);
INSERT INTO t SELECT g, CASE WHEN g % 4 = 0 THEN 'upstream Timeout after ' || g * 7 || 'ms, will try again later'
  ELSE 'request ' || lpad(g::text, 3, '0') || ' was served from the cache of this host' END FROM generate_series(1, 200) g;
SELECT count(*), max(message) FROM t WHERE message ILIKE '%timeout%ms,%'; --> 50|upstream Timeout after 980ms, will try again later
SELECT count(*) FROM t WHERE message LIKE '%after ms%' OR message NOT LIKE 'request %was%'; --> 50
SELECT count(*) FROM t WHERE message LIKE '%after __ms%'; --> 3
SELECT count(*) FROM t WHERE message LIKE 'request 0 %'; --> 0
SELECT n FROM t WHERE message LIKE '%cache%' AND message LIKE '% 007 %'; --> 7
