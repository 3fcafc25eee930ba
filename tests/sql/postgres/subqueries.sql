-- Subqueries, WITH, and the comparison of rows.

-- case: IN, EXISTS, ANY and ALL with NULLs
CREATE TABLE t (n int);
CREATE TABLE s (g int, n int);
INSERT INTO t VALUES (1), (2), (3), (NULL);
INSERT INTO s VALUES (1, 1), (2, 5), (2, NULL);
SELECT n, n IN (SELECT n FROM s), n NOT IN (SELECT n FROM s WHERE n > 0), n IN (SELECT n FROM s WHERE false) FROM t ORDER BY 1; --> 1|t|f|f; 2|NULL|t|f; 3|NULL|t|f; NULL|NULL|NULL|f
SELECT n, n IN (SELECT s.n FROM s WHERE g = t.n), n < ALL (SELECT s.n FROM s WHERE g = t.n) FROM t ORDER BY 1; --> 1|t|f; 2|NULL|NULL; 3|f|t; NULL|f|t
SELECT n, n > ANY (SELECT n FROM s), (n, 5) IN (SELECT * FROM s), (1, n) <> ALL (SELECT * FROM s) FROM t ORDER BY 1; --> 1|NULL|f|f; 2|t|t|t; 3|t|f|t; NULL|NULL|NULL|NULL
SELECT n FROM t WHERE NOT EXISTS (SELECT 1 / 0 FROM s WHERE g = t.n) ORDER BY 1; --> 3; NULL
SELECT n FROM t WHERE n = 3 OR EXISTS (SELECT FROM s WHERE g = t.n AND s.n > t.n) ORDER BY 1; --> 2; 3
SELECT n FROM t WHERE EXISTS (SELECT count(*) FROM s WHERE g = t.n) ORDER BY 1; --> 1; 2; 3; NULL
SELECT n FROM t WHERE EXISTS (SELECT FROM s WHERE g = t.n OFFSET 1); --> 2
SELECT m FROM (SELECT n IN (SELECT g FROM s) AS m FROM t) x WHERE m; --> t; t
SELECT (2, 5) = (SELECT * FROM s WHERE n = 5), (1, 1) = (SELECT * FROM s WHERE false); --> t|NULL
SELECT 1 IN (SELECT * FROM s); --> ERROR 42601
SELECT (SELECT * FROM s); --> ERROR 42601

-- case: scalar subqueries
CREATE TABLE t (n int);
CREATE TABLE s (g int, n int);
INSERT INTO t VALUES (0), (1), (2), (NULL);
INSERT INTO s VALUES (1, 1), (2, 5), (2, 6);
SELECT n, (SELECT count(*) FROM s WHERE g = t.n), (SELECT coalesce(sum(n), -1) FROM s WHERE g < t.n) FROM t ORDER BY 1; --> 0|0|-1; 1|1|-1; 2|2|1; NULL|0|-1
SELECT n, (SELECT count(*) FROM s WHERE g = t.n HAVING count(*) < 2), (SELECT count(*) FROM s WHERE t.n IS NULL) FROM t ORDER BY 1; --> 0|0|0; 1|1|0; 2|NULL|0; NULL|0|3
SELECT n, ARRAY(SELECT s.n FROM s WHERE g <= t.n ORDER BY 1 DESC) FROM t ORDER BY 1; --> 0|{}; 1|{1}; 2|{6,5,1}; NULL|{}
SELECT n, (SELECT (SELECT max(n) + t.n FROM s i WHERE i.g = o.g) FROM s o ORDER BY abs(o.n - t.n), n LIMIT 1) FROM t ORDER BY 1; --> 0|1; 1|2; 2|3; NULL|NULL
SELECT n, (SELECT count(*) FROM (SELECT t.n UNION SELECT g FROM s) u) FROM t ORDER BY 1; --> 0|3; 1|2; 2|2; NULL|3
SELECT n, (SELECT count(*) FROM (SELECT * FROM s WHERE g = t.n) a FULL JOIN (VALUES (t.n)) b (n) USING (n)) FROM t ORDER BY 1; --> 0|1; 1|1; 2|3; NULL|1
SELECT n, (WITH w AS (SELECT g + t.n AS x FROM s) SELECT sum(a.x * b.x) FROM w a, w b) FROM t ORDER BY 1; --> 0|25; 1|64; 2|121; NULL|NULL
SELECT (SELECT n FROM s WHERE g = t.n) FROM t; --> ERROR 21000
SELECT (SELECT n FROM s); --> ERROR 21000
SELECT n FROM t ORDER BY n LIMIT (SELECT max(g) FROM s) OFFSET (SELECT 1); --> 1; 2
SELECT n FROM t LIMIT (SELECT -1); --> ERROR 2201W
INSERT INTO t VALUES ((SELECT max(n) FROM s)), ((1 IN (SELECT g FROM s))::int); --> INSERT 0 2
INSERT INTO t SELECT n + 10 FROM t WHERE n > 1; --> INSERT 0 2
SELECT array_agg(n ORDER BY n) FROM t; --> {0,1,1,2,6,12,16,NULL}

-- case: a subquery that is not reached does not fail
CREATE TABLE t (n int);
INSERT INTO t VALUES (0), (1), (2);
SELECT CASE WHEN n > 5 THEN (SELECT n FROM t) END, coalesce(n, (SELECT 1 / (count(*) - 3) FROM t)) FROM t ORDER BY 2; --> NULL|0; NULL|1; NULL|2
SELECT CASE WHEN n <> 0 THEN (SELECT max(10 / t.n + i.n) FROM t i) END FROM t ORDER BY n; --> NULL; 12; 7
SELECT CASE WHEN n < 2 THEN (SELECT i.n FROM t i WHERE i.n < t.n) END FROM t ORDER BY n; --> NULL; 0; NULL
SELECT CASE WHEN n <> 0 THEN 2 / n IN (SELECT n FROM t) END FROM t ORDER BY n; --> NULL; t; t
SELECT n FROM t WHERE n = 0 OR (SELECT 2 / t.n) = 1 ORDER BY 1; --> 0; 2
SELECT n FROM t WHERE n <> 0 AND (SELECT sum(i.n / t.n) FROM t i) = 1; --> 2

-- case: outer values that are equal and not alike
CREATE TABLE t (x numeric, f float8);
INSERT INTO t VALUES (7.5, 0), (7.50, '-0');
SELECT (SELECT max(n || ':' || x || ':' || f) FROM generate_series(1, 2) n) FROM t ORDER BY 1; --> 2:7.50:-0; 2:7.5:0
SELECT count(*) FROM (SELECT random() AS r FROM generate_series(1, 20)) s WHERE (SELECT count(*) FROM t WHERE f <= r) = 2; --> 20

-- case: subqueries and grouping
CREATE TABLE t (g int, n int);
INSERT INTO t VALUES (1, 1), (1, 2), (2, 4);
SELECT g, (SELECT count(*) FROM t i WHERE i.n <= max(t.n)) FROM t GROUP BY g ORDER BY g; --> 1|2; 2|3
SELECT (SELECT count(EXISTS (SELECT i.n WHERE t.g = 1)) FROM t i) FROM t; --> 3; 3; 3
SELECT (WITH w AS (SELECT t.n) SELECT sum((SELECT n FROM w)) FROM t i) FROM t ORDER BY 1; --> 3; 6; 12
SELECT (SELECT sum(t.n)) FROM t; --> 7
SELECT g FROM t GROUP BY g HAVING sum(n) IN (SELECT n FROM t i WHERE i.g = t.g); --> 2
SELECT n IN (SELECT g FROM t), count(*) FROM t GROUP BY n IN (SELECT g FROM t) ORDER BY 1; --> f|1; t|2
SELECT n + (SELECT 1) FROM t GROUP BY n + (SELECT 1) ORDER BY 1; --> 2; 3; 5
SELECT sum((SELECT count(*) FROM t i WHERE i.n < t.n)) FROM t; --> 3
SELECT a.n, b.n FROM t a LEFT JOIN t b ON b.n = (SELECT min(n) FROM t WHERE n > a.n AND g = b.g) ORDER BY 1, 2; --> 1|2; 1|4; 2|4; 4|NULL
SELECT (SELECT t.n) FROM t GROUP BY g; --> ERROR 42803
SELECT g FROM t WHERE n = (SELECT max(t.n)); --> ERROR 42803

-- case: WITH
CREATE TABLE spans (id text, parent text, ms int);
INSERT INTO spans VALUES ('root', NULL, 90), ('a', 'root', 50), ('b', 'root', 30);
INSERT INTO spans VALUES ('a1', 'a', 20), ('x', 'y', 1), ('y', 'x', 2);
WITH slow AS (SELECT * FROM spans WHERE ms > 25), named (who) AS (SELECT id FROM slow) SELECT count(*), min(who) FROM slow, named; --> 9|a
WITH spans AS (SELECT max(ms) AS ms FROM spans), unused AS (SELECT 1 / 0) SELECT * FROM spans; --> 90
WITH r AS (SELECT random() AS x) SELECT a.x = b.x FROM r a, r b; --> t
WITH RECURSIVE tree AS (SELECT id, 0 AS depth, ARRAY[id] AS path FROM spans WHERE parent IS NULL
  UNION ALL SELECT s.id, depth + 1, path || s.id FROM tree JOIN spans s ON s.parent = tree.id)
  SELECT * FROM tree ORDER BY path; --> root|0|{root}; a|1|{root,a}; a1|2|{root,a,a1}; b|1|{root,b}
WITH RECURSIVE up (id) AS (SELECT 'x' UNION SELECT parent FROM spans JOIN up USING (id)) SELECT * FROM up ORDER BY 1; --> x; y
SELECT id, (WITH RECURSIVE up (id) AS (SELECT o.id UNION SELECT parent FROM spans JOIN up USING (id)) SELECT count(id) FROM up) FROM spans o ORDER BY 1; --> a|2; a1|3; b|2; root|1; x|2; y|2
WITH RECURSIVE hop (ms) AS (SELECT 0 UNION ALL SELECT (SELECT min(ms) FROM spans s WHERE s.ms > hop.ms + 9) FROM hop WHERE ms IS NOT NULL) SELECT * FROM hop; --> 0; 20; 30; 50; 90; NULL
WITH RECURSIVE plain AS (SELECT NULL UNION SELECT 1) SELECT count(*) FROM plain; --> 2
WITH w AS (SELECT 1), w AS (SELECT 2) SELECT 1; --> ERROR 42712
WITH RECURSIVE r (n) AS (SELECT n FROM r UNION SELECT 1) SELECT * FROM r; --> ERROR 42P19
WITH RECURSIVE r (n) AS (SELECT 1 UNION SELECT a.n FROM r a, r b) SELECT * FROM r; --> ERROR 42P19
WITH RECURSIVE r (n) AS (SELECT 1 UNION SELECT max(n) FROM r) SELECT * FROM r; --> ERROR 42P19
WITH RECURSIVE r (n) AS (SELECT 1 UNION SELECT 2 WHERE 1 IN (SELECT n FROM r)) SELECT * FROM r; --> ERROR 42P19
WITH RECURSIVE r (n) AS (SELECT 1 UNION SELECT n FROM spans LEFT JOIN r ON true) SELECT * FROM r; --> ERROR 42P19
WITH RECURSIVE r (n) AS (SELECT 1 UNION SELECT n + 0.5 FROM r) SELECT * FROM r; --> ERROR 42804

-- case: rows are compared field by field
SELECT (1, 2) < (1, 3), (1, NULL) < (2, 0), (1, NULL) < (1, 0), (NULL, 1) >= (0, 2), ROW(1, 'a') <= ROW(1, 'a'); --> t|t|NULL|NULL|t
SELECT (1, NULL) = (2, 3), (1, NULL) <> (1, 3), (1, NULL) IS DISTINCT FROM (1, NULL), (1, 2) BETWEEN (0, 9) AND (1, 2); --> f|NULL|f|t
SELECT (1, NULL) IS NULL, (1, NULL) IS NOT NULL, (1, 2) IN ((0, 0), (1, 2)), 2 BETWEEN SYMMETRIC 3 AND 1; --> f|f|t|t
SELECT (1, 2) = (1, 2, 3); --> ERROR 42601
SELECT x IN (0.1::real, 1.5) FROM (VALUES (0.1)) v (x); --> f

-- case: a subquery is computed for the rows that need it, and a volatile one for each
CREATE TABLE a (x int);
CREATE TABLE b (x int, t text);
INSERT INTO a VALUES (1), (1), (2);
INSERT INTO b VALUES (1, '1'), (2, '5'), (2, '6'), (3, 'oops');
SELECT x FROM a WHERE x IN (SELECT t::int FROM b WHERE b.x = a.x); --> 1; 1
SELECT x, (SELECT t FROM b WHERE b.x = a.x) FROM a ORDER BY x LIMIT 2; --> 1|1; 1|1
SELECT x, count(*), (SELECT t FROM b WHERE b.x = a.x) FROM a GROUP BY x ORDER BY 2 DESC LIMIT 1; --> 1|2|1
SELECT count(DISTINCT r) FROM a, LATERAL (SELECT random() AS r, a.x) q; --> 3
SELECT count(DISTINCT (SELECT r FROM (SELECT gen_random_uuid()::text AS r) s WHERE a.x > 0)) FROM a; --> 3

-- case: a volatile operand is computed once
SELECT count(CASE floor(random() * 2) WHEN 0 THEN 'a' WHEN 1 THEN 'b' END), min(nullif(floor(random() * 2), 0)) FROM generate_series(1, 100); --> 100|1
SELECT count(*) FROM generate_series(1, 100) g WHERE (floor(random() * 2), g) < (1, 500) AND floor(random() * 2 + g * 0) IN (SELECT 0 UNION SELECT 1); --> 100
SELECT round((1.0 / 3) * (1.0 / 7) + 100, 30), round(-sum(p * ln(p)), 12) FROM (VALUES (1.0 / 3), (2.0 / 3)) v (p); --> 100.047619047619047619046190476190|0.636514168295
SELECT * FROM (VALUES (1)) a (v) JOIN (VALUES (1.00)) b (v) USING (v); --> 1.00
