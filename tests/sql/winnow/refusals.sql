-- What PostgreSQL has and Winnow has not is refused by name, never answered differently.

-- case: statements
CREATE TABLE t (n int);
DELETE FROM t; --> ERROR 0A000
-- shows: DELETE is not supported
CREATE INDEX ON t (n); --> ERROR 0A000
-- shows: CREATE INDEX
CREATE TABLE u AS SELECT 1; --> ERROR 0A000
CREATE TABLE u (n int PRIMARY KEY); --> ERROR 0A000
-- shows: PRIMARY KEY
CREATE TABLE u (n int DEFAULT 1); --> ERROR 0A000
INSERT INTO t VALUES (1) RETURNING n; --> ERROR 0A000
INSERT INTO t VALUES (1) ON CONFLICT DO NOTHING; --> ERROR 0A000
BEGIN ISOLATION LEVEL SERIALIZABLE; --> ERROR 0A000
SET LOCAL statement_timeout = 1; --> ERROR 0A000
SET client_encoding = 'LATIN1'; --> ERROR 0A000
EXPLAIN (FORMAT JSON) SELECT 1; --> ERROR 0A000
SELECT count(*) FROM t; --> 0

-- case: queries
CREATE TABLE t (n int, ts timestamp);
SELECT n FROM t GROUP BY ROLLUP (n); --> ERROR 0A000
-- shows: ROLLUP
SELECT n FROM t GROUP BY GROUPING SETS ((n), ()); --> ERROR 0A000
SELECT n FROM t ORDER BY n FETCH FIRST 1 ROW WITH TIES; --> ERROR 0A000
SELECT sum(n) OVER (ROWS 1 PRECEDING EXCLUDE CURRENT ROW) FROM t; --> ERROR 0A000
SELECT rank(1) WITHIN GROUP (ORDER BY n) FROM t; --> ERROR 0A000
SELECT t FROM t; --> ERROR 0A000
-- shows: a whole row
SELECT (n, ts) FROM t; --> ERROR 0A000
SELECT jsonb_each('{}'); --> ERROR 0A000
SELECT * FROM t, LATERAL (SELECT 1 LIMIT t.n) x; --> ERROR 0A000
SELECT * FROM t a FULL JOIN t b ON a.n = b.n AND EXISTS (SELECT WHERE a.ts < b.ts); --> ERROR 0A000
SELECT * FROM t FOR UPDATE; --> ERROR 0A000
SELECT * FROM t TABLESAMPLE SYSTEM (1); --> ERROR 0A000
SELECT 'a' COLLATE "en_US"; --> ERROR 0A000
SELECT * FROM pg_catalog.pg_class; --> ERROR 0A000
SELECT * FROM pg_class; --> ERROR 0A000
SELECT count(t.*) FROM t; --> ERROR 0A000
SET lock_timeout = 0; --> ERROR 0A000
SET session_authorization = 'other'; --> ERROR 0A000

-- case: types
CREATE TABLE t (doc json); --> ERROR 0A000
-- shows: the type json
SELECT '12:00'::time; --> ERROR 0A000
SELECT '2025-03-04 12:00 MSK'::timestamptz; --> ERROR 0A000
SELECT to_char(1234.5, '9.9EEEE'); --> ERROR 0A000
SELECT to_date('21 25', 'CC YY'); --> ERROR 0A000
SELECT 'NaN'::numeric; --> ERROR 0A000
SELECT '{{1},{2}}'::int[]; --> ERROR 0A000
SELECT 1e38 + 1; --> ERROR 22003
