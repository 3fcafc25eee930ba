-- What the optimiser makes of queries, seen in their plans and in what their scans read.

-- case: filters reach the funnel through subqueries, unions and joins
CREATE TABLE logs (id text, n int);
CREATE TABLE keys (id text);
INSERT INTO logs VALUES ('a', 1), ('b', 2);
INSERT INTO logs VALUES ('c', 3), ('d', 4);
INSERT INTO logs VALUES ('e', 5), ('f', 6);
INSERT INTO keys VALUES ('c');
WITH w AS (SELECT id AS key, sum(n) AS total FROM logs GROUP BY id) SELECT total FROM w WHERE key = 'c'; --> 3
-- funnel: read=1
SELECT count(*) FROM (SELECT id FROM logs UNION ALL SELECT id FROM logs) u WHERE id = 'c'; --> 2
-- funnel: read=2
SELECT r FROM (SELECT id, rank() OVER (PARTITION BY id) AS r FROM logs) s WHERE id = 'c'; --> 1
-- funnel: read=1
SELECT n FROM keys k LEFT JOIN logs l ON l.id >= k.id WHERE l.id = 'e'; --> 5
-- funnel: read=2

-- case: the value of a subquery prunes as a literal does
CREATE TABLE logs (id text, n int);
INSERT INTO logs VALUES ('a', 1), ('b', 2);
INSERT INTO logs VALUES ('c', 3), ('d', 4);
INSERT INTO logs VALUES ('e', 5), ('f', 6);
SELECT n FROM logs WHERE id = (SELECT 'c'); --> 3
-- funnel: read=1
SELECT n FROM logs WHERE id = ANY (ARRAY(SELECT chr(g) FROM generate_series(101, 110) g)); --> 5; 6
-- funnel: read=1

-- case: the latest rows are found without reading the others
CREATE TABLE logs (ts timestamp, n int);
INSERT INTO logs VALUES ('2025-01-01', 1), ('2025-01-02', 2);
INSERT INTO logs VALUES ('2025-03-01', 5), ('2025-03-02', 6);
INSERT INTO logs VALUES ('2025-02-01', 3), ('2025-03-01', 4);
SELECT n FROM logs ORDER BY ts DESC LIMIT 1; --> 6
-- funnel: read=1
SELECT n FROM logs ORDER BY ts DESC, n LIMIT 2; --> 6; 4
-- funnel: read=2
SELECT n FROM logs WHERE n % 2 = 0 ORDER BY ts LIMIT 1; --> 2
-- funnel: read=1
SET disabled_rules = 'limit_sorts';
SELECT n FROM logs ORDER BY ts DESC LIMIT 1; --> 6
-- funnel: read=3

-- case: joins hold their smaller side, and take the most selective first
CREATE TABLE big (k int, g int);
CREATE TABLE small (k int);
INSERT INTO big SELECT g, g % 2 FROM generate_series(1, 100) g;
INSERT INTO small VALUES (1), (2);
SET runtime_filter = off;
EXPLAIN SELECT FROM small s, big b WHERE s.k = b.k; --> Inner join on (k = k);   Scan big: k;   Scan small: k
EXPLAIN SELECT FROM big a, big b, small s WHERE a.g = b.g AND b.k = s.k; --> Inner join on (g = g);   Scan big: g;   Inner join on (k = k);     Scan big: k, g;     Scan small: k
EXPLAIN SELECT FROM big b, small s, small t WHERE b.k + s.k = t.k; --> Inner join on ((k + k) = k);   Inner join;     Scan big: k;     Scan small: k;   Scan small: k
EXPLAIN SELECT FROM small s LEFT JOIN big USING (k); --> Right join on (k = k);   Scan big: k;   Scan small: k
EXPLAIN SELECT FROM big b, small s WHERE b.k = s.k AND g = 0 OR b.k = s.k AND s.k = 1;
-- shows: ) AND (k = k);
EXPLAIN SELECT FROM big WHERE k IN (SELECT k FROM small);
-- shows: Semi join on (k = k)
EXPLAIN SELECT FROM small s WHERE NOT EXISTS (SELECT FROM big WHERE k = s.k);
-- shows: Right anti join on (k = k)

-- case: a limit ends a recursion or a series that would not end
WITH RECURSIVE r (n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM r) SELECT n FROM r LIMIT 3; --> 1; 2; 3
SELECT g FROM generate_series(1, 9000000000000000000) g LIMIT 2; --> 1; 2
SET statement_timeout = 50;
WITH RECURSIVE r (n) AS (SELECT 1 UNION ALL SELECT n FROM r) SELECT count(*) FROM r; --> ERROR 57014
SELECT count(*) FROM generate_series(1, 100000) a, generate_series(1, 100000) b WHERE a + b < 0; --> ERROR 57014

-- case: what operators hold is charged to the query
SET max_query_memory = '1MB';
SET spill = off;
SELECT count(*) FROM generate_series(1, 200000) a JOIN generate_series(1, 200000) b ON a = b; --> ERROR 53200
SELECT max(r) FROM (SELECT rank() OVER (ORDER BY g) AS r FROM generate_series(1, 200000) g) s; --> ERROR 53200
WITH w AS MATERIALIZED (SELECT * FROM generate_series(1, 200000) g) SELECT max(g) FROM w; --> ERROR 53200

-- case: the first few rows of each group are found without holding the others
SET max_query_memory = '6MB';
SET spill = off;
SELECT DISTINCT ON (g % 2) g FROM generate_series(1, 200000) g ORDER BY g % 2, g DESC; --> 200000; 199999
SELECT (SELECT g FROM generate_series(1, n) g ORDER BY g DESC LIMIT 1 OFFSET 1) FROM (VALUES (90000), (99000)) v (n); --> 89999; 98999
SET disabled_rules = 'limit_sorts';
SELECT DISTINCT ON (g % 2) g FROM generate_series(1, 200000) g ORDER BY g % 2, g DESC; --> ERROR 53200

-- case: what a constant makes needless is not computed, as in PostgreSQL
CREATE TABLE t (n int);
INSERT INTO t VALUES (1);
SELECT n / 0 + NULL, n / 0 > 1 AND false, n / 0 > 1 OR true FROM t; --> NULL|f|t
SELECT n FROM t WHERE n / 0 BETWEEN 1 AND NULL OR NOT (n / 0 = 1 OR NULL); --> (none)
SELECT n FROM t WHERE NOT (n = 2 AND NULL) OR NULL; --> 1
SELECT sum(n / 0) FROM t HAVING NULL IS NOT NULL; --> (none)
SELECT n / 0 > 1 AND NULL FROM t; --> ERROR 22012

-- case: a misspelt name gets a hint
CREATE TABLE logs (trace_id text);
SELECT traceid FROM logs; --> ERROR 42703
-- shows: "trace_id"
SELECT * FROM log; --> ERROR 42P01
-- shows: "logs"

-- case: the filters around a lateral subquery come before it, and an unread one does not run
CREATE TABLE t (id text, doc jsonb);
INSERT INTO t VALUES ('a', '[1, 2]');
INSERT INTO t VALUES ('b', '"text"'), ('b', '{}');
SELECT n FROM t, LATERAL (SELECT count(*) AS n FROM jsonb_array_elements(doc)) s WHERE id = 'a'; --> 2
-- funnel: read=2 range=2
SELECT count(*) FROM (SELECT (SELECT doc FROM t i WHERE i.id = t.id) FROM t) s; --> 3

-- case: an outer join keeps its padding under ANY and ALL, which are not NULL for an empty array
CREATE TABLE a (k int);
CREATE TABLE b (k int, t text);
INSERT INTO a VALUES (1), (2);
INSERT INTO b VALUES (1, 'x');
SELECT count(*) FROM a LEFT JOIN b ON a.k = b.k WHERE (b.t IS DISTINCT FROM 'y') <> (b.k = ANY ('{}'::int[])); --> 2
SELECT count(*) FROM a FULL JOIN b ON a.k = b.k WHERE (b.t IS DISTINCT FROM 'y') <> (b.k = ANY ('{}'::int[])); --> 2
SELECT count(*) FROM a LEFT JOIN b ON a.k = b.k WHERE NOT (b.k = ANY ('{}'::int[])); --> 2
SELECT count(*) FROM a LEFT JOIN b ON a.k = b.k WHERE b.k <> ALL ('{}'::int[]); --> 2
SELECT count(*) FROM a LEFT JOIN b ON a.k = b.k WHERE b.k = ANY ('{}'::int[]); --> 0
