-- The clauses of SELECT.

-- case: three-valued logic
SELECT NULL AND false, NULL AND true, NULL OR true, NULL OR false, NOT NULL::bool; --> f|NULL|t|NULL|NULL
SELECT 1 IN (1, NULL), 2 IN (1, NULL), 2 NOT IN (1, NULL), NULL IN (1, 2), 2 NOT BETWEEN 1 AND NULL; --> t|NULL|NULL|NULL|NULL
SELECT NULL IS NULL, 1 ISNULL, 1 NOTNULL, NULL::bool IS UNKNOWN, NULL::bool IS NOT FALSE, NULL IS DISTINCT FROM 1; --> t|f|t|t|t|t
SELECT coalesce(NULL, 2, 1.5), nullif(1, 1), nullif(1, 2), CASE 2 WHEN 1 THEN 'a' WHEN 2 THEN 'b' END, CASE WHEN NULL THEN 1 END; --> 2|NULL|1|b|NULL

-- case: precedence and spelling
SELECT 1 + 2 * 3, -2 * -3, 10 - 3 - 2, NOT 1 = 2 AND true OR false, 1 = 1 IS TRUE, 'a' || 1 + 2, 1 BETWEEN 0 AND 2 AND false; --> 7|6|5|t|t|a3|f
select /* a /* nested */ comment */ 1 AS "select", 2 level, CAST ('3' AS double precision), (4), 5!=6; --> 1|2|3|4|t
SELECT 1 < 2 < 3; --> ERROR 42601

-- case: a guard protects what follows it
CREATE TABLE t (n int, s text);
INSERT INTO t VALUES (0, 'x'), (5, '7'), (0, 'x'), (5, '7'), (0, 'x'), (5, '7'), (0, 'x'), (NULL, NULL);
SELECT count(*) FROM t WHERE n <> 0 AND 10 / n = 2; --> 3
SELECT count(*) FROM t WHERE n = 0 OR 10 / n = 2; --> 7
SELECT sum(s::int) FROM t WHERE s <> 'x'; --> 21
SELECT sum(CASE WHEN s <> 'x' THEN s::int ELSE 0 END), sum(10 / nullif(n, 0)) FROM t; --> 21|6
SELECT CASE WHEN false THEN 1 / 0 ELSE 2 END, coalesce(1, 1 / 0); --> 2|1
SELECT 10 / n FROM t; --> ERROR 22012

-- case: aggregates
CREATE TABLE t (k text, i int, l bigint, d float8, b bool, ts timestamp);
SELECT count(*), count(i), sum(i), avg(l), min(k), bool_and(b) FROM t; --> 0|0|NULL|NULL|NULL|NULL
SELECT k, count(*) FROM t GROUP BY k; --> (none)
INSERT INTO t VALUES ('a', 1, 9223372036854775807, 0.5, true, '2026-01-02'), ('b', 2, 9223372036854775807, '-0', false, '2026-01-01'), (NULL, NULL, NULL, NULL, NULL, NULL);
INSERT INTO t VALUES ('a', 2147483647, 1, 0, true, '2026-01-03'), (NULL, 2, 2, 2, NULL, NULL), ('a', 1, NULL, 0.5, NULL, NULL);
SELECT count(*), count(k), sum(i), sum(l), sum(d), avg(i), avg(l), avg(d), sum(i * 1.5) FROM t; --> 6|4|2147483653|18446744073709551617|3|429496730.60000000|4611686018427387904|0.6|3221225479.5
SELECT min(k), max(k), min(ts), max(d), bool_and(b), bool_or(b) FROM t; --> a|b|2026-01-01 00:00:00|2|f|t
SELECT count(DISTINCT k), count(DISTINCT d), sum(DISTINCT i), count(*) FILTER (WHERE b), sum(i) FILTER (WHERE false) FROM t; --> 2|3|2147483650|2|NULL
SELECT k, count(*), count(DISTINCT i), max(i) FROM t GROUP BY k ORDER BY k; --> a|3|2|2147483647; b|1|1|2; NULL|2|1|2
SELECT k, b, count(*) FROM t GROUP BY 1, 2 ORDER BY 1, 2; --> a|t|2; a|NULL|1; b|f|1; NULL|NULL|2
SELECT i % 2 AS parity, sum(i % 2) + 1 FROM t GROUP BY parity ORDER BY count(*) DESC, 1; --> 1|4; 0|1; NULL|NULL
SELECT upper(k) || '!' FROM t GROUP BY upper(k) HAVING count(*) > 1 ORDER BY 1; --> A!; NULL
SELECT 1 FROM t HAVING count(*) > 100; --> (none)
SELECT count(*), sum(2); --> 1|2
SELECT DISTINCT k, i = 1 FROM t ORDER BY k DESC, 2; --> NULL|f; NULL|NULL; b|f; a|f; a|t

-- case: order and limit
CREATE TABLE t (a int, b text);
INSERT INTO t VALUES (2, 'x'), (NULL, 'y'), (1, NULL);
INSERT INTO t VALUES (3, 'x'), (0, 'Z');
SELECT a FROM t ORDER BY a; --> 0; 1; 2; 3; NULL
SELECT a FROM t ORDER BY a DESC; --> NULL; 3; 2; 1; 0
SELECT a FROM t ORDER BY a NULLS FIRST; --> NULL; 0; 1; 2; 3
SELECT a FROM t ORDER BY b DESC NULLS LAST, a DESC; --> NULL; 3; 2; 0; 1
SELECT -a AS a FROM t ORDER BY a LIMIT 2; --> -3; -2
SELECT -a AS a FROM t ORDER BY t.a LIMIT 2; --> 0; -1
SELECT x.* FROM public.t AS x ORDER BY 1 LIMIT 2 OFFSET 1; --> 1|NULL; 2|x
SELECT a FROM t ORDER BY a OFFSET 3 LIMIT ALL; --> 3; NULL
SELECT a FROM t ORDER BY a LIMIT NULL OFFSET 9; --> (none)
SELECT a FROM t LIMIT 0; --> (none)
SELECT a FROM t ORDER BY a LIMIT 9223372036854775807 OFFSET 4; --> NULL

-- case: mistakes
CREATE TABLE t (id int, name text, u uuid);
SELEC 1; --> ERROR 42601
SELECT 1 +; --> ERROR 42601
SELECT 'open; --> ERROR 42601
SELECT 0x1F; --> ERROR 42601
SELECT *; --> ERROR 42601
SELECT nme FROM t; --> ERROR 42703
SELECT x.id FROM t; --> ERROR 42P01
SELECT t.id FROM t AS x; --> ERROR 42P01
SELECT * FROM missing; --> ERROR 42P01
SELECT * FROM elsewhere.t; --> ERROR 42P01
SELECT nosuch(id) FROM t; --> ERROR 42883
SELECT sum(name) FROM t; --> ERROR 42883
SELECT * FROM t WHERE name = 1; --> ERROR 42883
SELECT * FROM t WHERE name IN (1, 2); --> ERROR 42883
SELECT * FROM t WHERE u = 'not-a-uuid'; --> ERROR 22P02
SELECT * FROM t WHERE id; --> ERROR 42804
SELECT u::int FROM t; --> ERROR 42846
SELECT 1::nosuch; --> ERROR 42704
SELECT '1' + '2'; --> ERROR 42725
SELECT coalesce(id, name) FROM t; --> ERROR 42804
SELECT name, count(*) FROM t; --> ERROR 42803
SELECT id FROM t GROUP BY name; --> ERROR 42803
SELECT name FROM t GROUP BY name ORDER BY id; --> ERROR 42803
SELECT * FROM t WHERE count(*) > 1; --> ERROR 42803
SELECT sum(count(*)) FROM t; --> ERROR 42803
SELECT count(*) FROM t GROUP BY 1; --> ERROR 42803
SELECT id FROM t ORDER BY 2; --> ERROR 42P10
SELECT id FROM t ORDER BY 'id'; --> ERROR 42601
SELECT id AS x, name AS x FROM t ORDER BY x; --> ERROR 42702
SELECT DISTINCT id FROM t ORDER BY name; --> ERROR 42P10
SELECT id FROM t LIMIT -1; --> ERROR 2201W
SELECT id FROM t OFFSET -1; --> ERROR 2201X
SELECT id FROM t LIMIT id; --> ERROR 42P10
SELECT $1; --> ERROR 42P02
