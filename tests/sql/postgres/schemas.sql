-- Making, emptying and altering tables.

-- case: CREATE TABLE AS
CREATE TABLE t AS SELECT g AS n, 'x' AS s, NULL AS nothing, (g / 3.0)::numeric(5, 2) AS r, 'ab'::varchar(3) AS v FROM generate_series(1, 3) g; --> SELECT 3
SELECT * FROM t ORDER BY n; --> 1|x|NULL|0.33|ab; 2|x|NULL|0.67|ab; 3|x|NULL|1.00|ab
CREATE TABLE u (a, b) AS SELECT r, v, n FROM (SELECT * FROM t) x WITH NO DATA; --> CREATE TABLE AS
INSERT INTO u VALUES (1.239, 'abc', 1); --> INSERT 0 1
INSERT INTO u (b) VALUES ('abcd'); --> ERROR 22001
SELECT a, b, n FROM u; --> 1.24|abc|1
CREATE TABLE u AS SELECT 1; --> ERROR 42P07
CREATE TABLE IF NOT EXISTS u AS SELECT 1 / 0; --> CREATE TABLE AS
CREATE TABLE w (a, b) AS SELECT 1; --> ERROR 42601
CREATE TABLE w AS SELECT 1, 2; --> ERROR 42701
CREATE TABLE w AS SELECT 1 / (n - 3) FROM t; --> ERROR 22012
SELECT * FROM w; --> ERROR 42P01
CREATE TABLE w AS WITH c AS (TABLE t) SELECT n FROM c UNION VALUES (9) WITH DATA; --> SELECT 4
CREATE TABLE none AS (SELECT now()::timestamp AS at WHERE false); --> SELECT 0
CREATE TABLE x AS SELECT '2026-01-01'::timestamp WITH NO DATA; --> CREATE TABLE AS

-- case: WITH before INSERT
CREATE TABLE t (n int, at date DEFAULT '2026-01-01');
WITH RECURSIVE t (n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM t WHERE n < 3) INSERT INTO t TABLE t; --> INSERT 0 3
PREPARE put AS WITH c AS (SELECT max(n) + $1 AS m FROM t) INSERT INTO t (at, n) SELECT '2027-01-01', m FROM c; --> PREPARE
EXECUTE put(6); --> INSERT 0 1
SELECT * FROM t ORDER BY n; --> 1|2026-01-01; 2|2026-01-01; 3|2026-01-01; 9|2027-01-01

-- case: TRUNCATE
CREATE TABLE a AS SELECT 1 AS n; --> SELECT 1
CREATE TABLE b AS SELECT 2 AS n; --> SELECT 1
BEGIN; --> BEGIN
INSERT INTO a VALUES (5); --> INSERT 0 1
TRUNCATE a, b, a; --> TRUNCATE TABLE
INSERT INTO a VALUES (3); --> INSERT 0 1
SELECT * FROM a UNION ALL SELECT * FROM b; --> 3
ROLLBACK; --> ROLLBACK
TRUNCATE nosuch.a; --> ERROR 3F000
DROP TABLE IF EXISTS nosuch.a; --> DROP TABLE
TRUNCATE a, nosuch; --> ERROR 42P01
SELECT * FROM a, b; --> 1|2
BEGIN; --> BEGIN
INSERT INTO a VALUES (5); --> INSERT 0 1
TRUNCATE TABLE a CASCADE; --> TRUNCATE TABLE
INSERT INTO a VALUES (3); --> INSERT 0 1
COMMIT; --> COMMIT
SELECT * FROM a, b; --> 3|2
BEGIN READ ONLY; --> BEGIN
TRUNCATE a; --> ERROR 25006
ROLLBACK; --> ROLLBACK

-- case: defaults
CREATE TABLE t (n int, s text DEFAULT 'a''b' NOT NULL, k bigint NOT NULL DEFAULT -1 + 3, id uuid DEFAULT gen_random_uuid(), at timestamptz DEFAULT now(), tags text[] DEFAULT '{x}', z int DEFAULT NULL NULL); --> CREATE TABLE
INSERT INTO t DEFAULT VALUES; --> INSERT 0 1
INSERT INTO t (n, s, id) VALUES (1, DEFAULT, DEFAULT), (2, 'c', DEFAULT); --> INSERT 0 2
INSERT INTO t SELECT generate_series(3, 5); --> INSERT 0 3
SELECT n, s, k, tags, z FROM t ORDER BY n; --> 1|a'b|2|{x}|NULL; 2|c|2|{x}|NULL; 3|a'b|2|{x}|NULL; 4|a'b|2|{x}|NULL; 5|a'b|2|{x}|NULL; NULL|a'b|2|{x}|NULL
SELECT count(DISTINCT id), count(DISTINCT at), bool_and(at <= now()) FROM t; --> 6|3|t
INSERT INTO t (s) VALUES (NULL); --> ERROR 23502
CREATE TABLE u (a int DEFAULT 'x'); --> ERROR 22P02
CREATE TABLE u (a int DEFAULT true); --> ERROR 42804
CREATE TABLE u (a int, b int DEFAULT a); --> ERROR 0A000
CREATE TABLE u (a int DEFAULT (SELECT 1)); --> ERROR 0A000
CREATE TABLE u (a int DEFAULT sum(1)); --> ERROR 42803
CREATE TABLE u (a int DEFAULT generate_series(1, 2)); --> ERROR 0A000
CREATE TABLE u (a int DEFAULT 1 DEFAULT 2); --> ERROR 42601
CREATE TABLE u (a int NULL NOT NULL); --> ERROR 42601
CREATE TABLE u (a int DEFAULT 1 / 0, v varchar(2) DEFAULT 'abc', r numeric(4, 1) DEFAULT '1.26'); --> CREATE TABLE
INSERT INTO u (v) VALUES ('a'); --> ERROR 22012
INSERT INTO u (a) VALUES (1); --> ERROR 22001
INSERT INTO u VALUES (1, 'a'); --> INSERT 0 1
SELECT * FROM u; --> 1|a|1.3

-- case: a default's literal is read once
SET TIME ZONE 'Asia/Tokyo'; --> SET
CREATE TABLE t (n int, at timestamptz DEFAULT '2026-01-01', fixed timestamptz DEFAULT 'now'); --> CREATE TABLE
SET TIME ZONE 'UTC'; --> SET
INSERT INTO t VALUES (1); --> INSERT 0 1
INSERT INTO t VALUES (2); --> INSERT 0 1
SELECT min(at), count(DISTINCT fixed) FROM t; --> 2025-12-31 15:00:00+00|1

-- case: an added column reads as the default that it was added with
CREATE TABLE t AS SELECT 1 AS n; --> SELECT 1
ALTER TABLE t ADD COLUMN tag text DEFAULT 'old', ADD empty int, ADD k int NOT NULL DEFAULT 7; --> ALTER TABLE
ALTER TABLE t ALTER tag SET DEFAULT 'new', ALTER COLUMN k DROP DEFAULT; --> ALTER TABLE
INSERT INTO t (n, k) VALUES (2, 8); --> INSERT 0 1
INSERT INTO t (n) VALUES (3); --> ERROR 23502
SELECT * FROM t ORDER BY n; --> 1|old|NULL|7; 2|new|NULL|8
SELECT n FROM t WHERE tag = 'old'; --> 1
-- funnel: range=1 read=1
SELECT n FROM t WHERE tag IN ('a', 'new'); --> 2
-- funnel: range=1 read=1
SELECT n FROM t WHERE tag IN ('a', 'old', 'z') AND k BETWEEN 7 AND 7 AND empty IS NULL; --> 1
SELECT n FROM t WHERE tag IS NULL OR empty = 0 OR k < 7; --> (none)
-- funnel: read=0
SELECT tag, sum(k) FROM t GROUP BY 1 ORDER BY 1; --> new|8; old|7
ALTER TABLE t ADD r float8 DEFAULT 0.1, ADD doc jsonb DEFAULT '{"a": 1.0}', ADD b bytea DEFAULT '\x00', ADD e text DEFAULT '', ADD i interval DEFAULT '1 day', ADD a int[] DEFAULT ARRAY[1, NULL], ADD m numeric(4, 1) DEFAULT 1, ADD at timestamptz DEFAULT '2026-01-01'; --> ALTER TABLE
SELECT r, doc, b, e, i, a, m, at FROM t WHERE n = 1 AND e = '' AND i = '24 hours' AND m = 1 AND at < now(); --> 0.1|{"a": 1.0}|\x00||1 day|{1,NULL}|1.0|2026-01-01 00:00:00+00
ALTER TABLE t ADD tag int; --> ERROR 42701
ALTER TABLE t ADD COLUMN IF NOT EXISTS tag int; --> ALTER TABLE
ALTER TABLE t ADD must int NOT NULL; --> ERROR 23502
ALTER TABLE t ADD bad int DEFAULT 1 / 0; --> ERROR 22012
ALTER TABLE t ADD id uuid NOT NULL DEFAULT gen_random_uuid(), ADD since timestamptz DEFAULT now(), ADD c int DEFAULT 4; --> ALTER TABLE
SELECT count(DISTINCT id), count(DISTINCT since), min(tag), max(tag), sum(c) FROM t; --> 2|1|new|old|8

-- case: dropping and renaming
CREATE TABLE t (ts timestamptz, a text, b text); --> CREATE TABLE
INSERT INTO t VALUES ('2026-01-02', 'a1', 'b1'), ('2026-01-01', 'a2', 'b2'); --> INSERT 0 2
ALTER TABLE t DROP COLUMN b; --> ALTER TABLE
ALTER TABLE t ADD COLUMN b text; --> ALTER TABLE
SELECT a, b FROM t ORDER BY a; --> a1|NULL; a2|NULL
ALTER TABLE t RENAME COLUMN a TO c; --> ALTER TABLE
ALTER TABLE t RENAME b TO a; --> ALTER TABLE
SELECT c FROM t WHERE c = 'a1' AND a IS NULL; --> a1
ALTER TABLE t RENAME c TO a; --> ERROR 42701
ALTER TABLE t RENAME nosuch TO d; --> ERROR 42703
ALTER TABLE t DROP nosuch; --> ERROR 42703
ALTER TABLE t DROP IF EXISTS nosuch, ADD ts timestamptz DEFAULT '2020-01-01', DROP ts; --> ALTER TABLE
INSERT INTO t VALUES ('c3', 'a3', '2021-01-01'); --> INSERT 0 1
SELECT * FROM t WHERE ts < '2025-01-01' ORDER BY ts DESC, c LIMIT 2; --> c3|a3|2021-01-01 00:00:00+00; a1|NULL|2020-01-01 00:00:00+00
CREATE TABLE u (n int); --> CREATE TABLE
ALTER TABLE t RENAME TO u; --> ERROR 42P07
ALTER TABLE t RENAME TO t; --> ERROR 42P07
BEGIN; --> BEGIN
ALTER TABLE t RENAME TO swap; --> ALTER TABLE
ALTER TABLE u RENAME TO t; --> ALTER TABLE
ALTER TABLE swap RENAME TO u; --> ALTER TABLE
COMMIT; --> COMMIT
SELECT (SELECT count(*) FROM t), (SELECT count(*) FROM u); --> 0|3
ALTER TABLE nosuch DROP a; --> ERROR 42P01
ALTER TABLE IF EXISTS nosuch DROP a; --> ALTER TABLE

-- case: retyping
CREATE TABLE t (ts timestamptz, code int DEFAULT 5, s text DEFAULT '1'); --> CREATE TABLE
INSERT INTO t VALUES ('2026-01-02', 200, '10'), ('2026-01-01', 404, 'x'); --> INSERT 0 2
ALTER TABLE t ADD tag int DEFAULT 3; --> ALTER TABLE
ALTER TABLE t ALTER COLUMN code TYPE text; --> ALTER TABLE
INSERT INTO t (ts) VALUES (NULL); --> INSERT 0 1
SELECT code, tag FROM t WHERE code IN ('404', '5') ORDER BY 1; --> 404|3; 5|3
ALTER TABLE t ALTER s TYPE int; --> ERROR 42804
ALTER TABLE t ALTER s TYPE int USING length(s); --> ERROR 42804
ALTER TABLE t ALTER s TYPE int USING s::int, ALTER s DROP DEFAULT; --> ERROR 22P02
ALTER TABLE t ALTER s SET DEFAULT 9, ALTER s TYPE int USING length(t.s) + code::int, ALTER s DROP DEFAULT, DROP code; --> ALTER TABLE
INSERT INTO t (ts) VALUES ('2027-01-01'); --> INSERT 0 1
SELECT * FROM t ORDER BY s; --> NULL|6|3; 2027-01-01 00:00:00+00|9|3; 2026-01-02 00:00:00+00|202|3; 2026-01-01 00:00:00+00|405|3
ALTER TABLE t ALTER s TYPE varchar(2); --> ERROR 22001
ALTER TABLE t ALTER s TYPE text USING (SELECT 1); --> ERROR 0A000
ALTER TABLE t ALTER s TYPE text USING max(s); --> ERROR 42803
ALTER TABLE t ALTER s TYPE text, ALTER s TYPE bigint; --> ERROR 0A000
ALTER TABLE t ALTER ts SET DATA TYPE date, ALTER tag TYPE numeric(3, 1); --> ALTER TABLE
SELECT ts, tag FROM t WHERE ts > '2026-01-01' ORDER BY ts LIMIT 1; --> 2026-01-02|3.0
BEGIN; --> BEGIN
ALTER TABLE t ALTER ts TYPE timestamp USING ts + interval '1 hour'; --> ALTER TABLE
SELECT ts FROM t ORDER BY ts LIMIT 1; --> 2026-01-01 01:00:00
ROLLBACK; --> ROLLBACK
SELECT ts FROM t ORDER BY ts LIMIT 1; --> 2026-01-01

-- case: NOT NULL
CREATE TABLE t (a int, b int); --> CREATE TABLE
ALTER TABLE t ADD c int NOT NULL; --> ALTER TABLE
INSERT INTO t VALUES (1, NULL, 1); --> INSERT 0 1
ALTER TABLE t ADD d int, ADD e int DEFAULT 0; --> ALTER TABLE
ALTER TABLE t ALTER b SET NOT NULL; --> ERROR 23502
ALTER TABLE t ALTER d SET NOT NULL; --> ERROR 23502
ALTER TABLE t ALTER a SET NOT NULL, ALTER e SET NOT NULL, ALTER c DROP NOT NULL; --> ALTER TABLE
INSERT INTO t (a) VALUES (NULL); --> ERROR 23502
INSERT INTO t (a) VALUES (2); --> INSERT 0 1
ALTER TABLE t ALTER a TYPE int USING nullif(a, 2); --> ERROR 23502
ALTER TABLE t ALTER b SET NOT NULL, ALTER b TYPE int USING coalesce(b, a); --> ALTER TABLE
SELECT * FROM t ORDER BY a; --> 1|1|1|NULL|0; 2|2|NULL|NULL|0

-- case: the words of these statements remain names
CREATE TABLE view (type text, data int, local int, no int, add int, release int, rename int); --> CREATE TABLE
ALTER TABLE view ALTER type TYPE varchar, DROP add, ADD add text; --> ALTER TABLE
ALTER TABLE view RENAME rename TO replace; --> ALTER TABLE
INSERT INTO view (type, data) VALUES ('a', 1); --> INSERT 0 1
SELECT replace(type, 'a', 'b') execute, data AS column, replace FROM view; --> b|1|NULL
