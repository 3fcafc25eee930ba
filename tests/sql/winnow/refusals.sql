-- What PostgreSQL has and Winnow has not is refused by name, never answered differently.

-- case: statements
CREATE TABLE t (n int);
DELETE FROM t; --> ERROR 0A000
-- shows: DELETE is not supported
WITH x AS (SELECT 1) SELECT * FROM x; --> ERROR 0A000
CREATE INDEX ON t (n); --> ERROR 0A000
-- shows: CREATE INDEX
CREATE TABLE u AS SELECT 1; --> ERROR 0A000
CREATE TABLE u (n int PRIMARY KEY); --> ERROR 0A000
-- shows: PRIMARY KEY
CREATE TABLE u (n int DEFAULT 1); --> ERROR 0A000
INSERT INTO t SELECT 1; --> ERROR 0A000
INSERT INTO t VALUES (1) RETURNING n; --> ERROR 0A000
INSERT INTO t VALUES (1) ON CONFLICT DO NOTHING; --> ERROR 0A000
BEGIN ISOLATION LEVEL SERIALIZABLE; --> ERROR 0A000
SET LOCAL statement_timeout = 1; --> ERROR 0A000
SET client_encoding = 'LATIN1'; --> ERROR 0A000
EXPLAIN (FORMAT JSON) SELECT 1; --> ERROR 0A000
SELECT count(*) FROM t; --> 0

-- case: queries
CREATE TABLE t (n int, ts timestamp);
SELECT * FROM t a LEFT JOIN t b ON a.n = b.n; --> ERROR 0A000
-- shows: a join
SELECT * FROM t, t b; --> ERROR 0A000
SELECT * FROM t WHERE n IN (SELECT 1); --> ERROR 0A000
-- shows: a subquery
SELECT * FROM t WHERE EXISTS (SELECT 1); --> ERROR 0A000
SELECT * FROM (SELECT 1) x; --> ERROR 0A000
SELECT * FROM generate_series(1, 2); --> ERROR 0A000
SELECT 1 UNION SELECT 2; --> ERROR 0A000
SELECT count(*) OVER () FROM t; --> ERROR 0A000
-- shows: a window function
SELECT DISTINCT ON (n) n FROM t; --> ERROR 0A000
SELECT (1, 2) < (1, 3); --> ERROR 0A000
SELECT extract(year FROM ts) FROM t; --> ERROR 0A000
SELECT ts AT TIME ZONE 'UTC' FROM t; --> ERROR 0A000
SELECT ARRAY[n] FROM t ORDER BY 1; --> ERROR 0A000
SELECT * FROM pg_catalog.pg_class; --> ERROR 0A000
SELECT * FROM pg_class; --> ERROR 0A000
SELECT count(t.*) FROM t; --> ERROR 0A000
SELECT 1 OFFSET 1 ROWS; --> ERROR 0A000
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
