-- Joins, lateral items and set operations.

-- case: each kind of join
CREATE TABLE l (k int, a text);
CREATE TABLE r (k bigint, b text);
INSERT INTO l VALUES (1, 'one'), (2, 'two'), (2, 'deux');
INSERT INTO l VALUES (NULL, 'none'), (4, 'four');
INSERT INTO r VALUES (2, 'II'), (2, 'ii'), (3, 'III'), (NULL, '?');
SELECT a, b FROM l JOIN r ON l.k = r.k ORDER BY 1, 2; --> deux|II; deux|ii; two|II; two|ii
SELECT a, b FROM l LEFT JOIN r ON l.k = r.k AND b = 'II' ORDER BY 1, 2; --> deux|II; four|NULL; none|NULL; one|NULL; two|II
SELECT a, b FROM l RIGHT JOIN r ON l.k = r.k AND a = 'two' ORDER BY 1, 2; --> two|II; two|ii; NULL|?; NULL|III
SELECT a, b FROM l FULL JOIN r ON l.k = r.k AND a < 'p' ORDER BY 1, 2; --> deux|II; deux|ii; four|NULL; none|NULL; one|NULL; two|NULL; NULL|?; NULL|III
SELECT count(*) FROM l CROSS JOIN r, l again; --> 100
SELECT a, b FROM l JOIN r ON l.k > r.k ORDER BY 1, 2; --> four|II; four|III; four|ii
SELECT a, b FROM l JOIN r ON l.k IS NOT DISTINCT FROM r.k WHERE l.k IS NULL; --> none|?
SELECT a FROM l LEFT JOIN r USING (k) WHERE r.k IS NULL ORDER BY 1; --> four; none; one
SELECT a, b FROM l LEFT JOIN r USING (k) WHERE b <> 'II' OR a = 'one' ORDER BY 1, 2; --> deux|ii; one|NULL; two|ii
SELECT a, b FROM l FULL JOIN r USING (k) WHERE b LIKE 'I%' ORDER BY 1, 2; --> deux|II; two|II; NULL|III
SELECT a, x FROM l LEFT JOIN (SELECT k, coalesce(b, 'x') AS x FROM r) s ON s.k = l.k + 2 ORDER BY 1, 2; --> deux|NULL; four|NULL; none|NULL; one|III; two|NULL
SELECT count(*) FROM l LEFT JOIN r ON false; --> 5
SELECT count(*) FROM l FULL JOIN (SELECT * FROM r WHERE false) e USING (k); --> 5
SELECT count(*) FROM (SELECT * FROM l WHERE false) e RIGHT JOIN r USING (k); --> 4

-- case: USING and NATURAL merge their columns
CREATE TABLE l (a text, k int);
CREATE TABLE r (k bigint, b text);
INSERT INTO l VALUES ('one', 1), ('two', 2);
INSERT INTO r VALUES (2, 'II'), (3, 'III');
SELECT * FROM l JOIN r USING (k); --> 2|two|II
SELECT *, l.k, r.k, pg_typeof(k) FROM l NATURAL FULL JOIN r ORDER BY 1; --> 1|one|NULL|1|NULL|bigint; 2|two|II|2|2|bigint; 3|NULL|III|NULL|3|bigint
SELECT k, l.* FROM l RIGHT JOIN r USING (k) ORDER BY 1; --> 2|two|2; 3|NULL|NULL
SELECT j.* FROM (l JOIN r USING (k)) j (x); --> 2|two|II
SELECT * FROM l JOIN (r JOIN l m USING (k)) USING (a); --> two|2|2|II
SELECT k, count(*) FROM l FULL JOIN r USING (k) GROUP BY k ORDER BY k; --> 1|1; 2|1; 3|1
SELECT * FROM l JOIN r USING (a); --> ERROR 42703
SELECT * FROM l JOIN r USING (k, k); --> ERROR 42701
SELECT k FROM l, r; --> ERROR 42702
SELECT * FROM l, l; --> ERROR 42712
SELECT l.a FROM l x; --> ERROR 42P01
SELECT * FROM l, r JOIN l m ON l.k = m.k; --> ERROR 42P01
SELECT * FROM l x (p, q, r); --> ERROR 42P10
SELECT * FROM l JOIN r ON l.k; --> ERROR 42804
SELECT * FROM l JOIN r ON count(*) > 0; --> ERROR 42803

-- case: lateral items
CREATE TABLE t (id int, tags text[], doc jsonb);
INSERT INTO t VALUES (1, '{a,b}', '{"x": 1, "y": [2]}'), (2, '{}', '{}'), (3, NULL, NULL);
SELECT id, tag, n FROM t, unnest(tags) WITH ORDINALITY u (tag, n) ORDER BY 1, 3; --> 1|a|1; 1|b|2
SELECT id, u, n FROM t LEFT JOIN unnest(tags) WITH ORDINALITY x (u, n) ON true ORDER BY 1, 2; --> 1|a|1; 1|b|2; 2|NULL|NULL; 3|NULL|NULL
SELECT id, u FROM t LEFT JOIN unnest(tags) u ON u > 'a' ORDER BY 1; --> 1|b; 2|NULL; 3|NULL
SELECT id, e.* FROM t CROSS JOIN LATERAL jsonb_each(doc) e ORDER BY 2; --> 1|x|1; 1|y|[2]
SELECT e, value FROM jsonb_array_elements('[1]') e; --> 1|1
SELECT id, g, h FROM t, generate_series(1, id) g, LATERAL (SELECT g * id AS h WHERE g > 1) s ORDER BY 1, 2; --> 2|2|4; 3|2|6; 3|3|9
SELECT t.id, p.id FROM t LEFT JOIN LATERAL (SELECT id FROM t p WHERE p.id < t.id ORDER BY id DESC LIMIT 1) p ON true ORDER BY 1; --> 1|NULL; 2|1; 3|2
SELECT id, c FROM t LEFT JOIN LATERAL (SELECT 'hit' AS c FROM t o WHERE o.id = t.id + 1) s ON true ORDER BY 1; --> 1|hit; 2|hit; 3|NULL
SELECT * FROM unnest(ARRAY[1, 2, 3], ARRAY['a']); --> 1|a; 2|NULL; 3|NULL
SELECT * FROM upper('a') WITH ORDINALITY; --> A|1
SELECT id, unnest(tags), generate_series(1, 3) FROM t WHERE id < 3 ORDER BY 1, 3; --> 1|a|1; 1|b|2; 1|NULL|3; 2|NULL|1; 2|NULL|2; 2|NULL|3
SELECT generate_series(1, generate_series(1, 2)); --> 1; 1; 2
SELECT jsonb_object_keys(doc) AS key, count(*) FROM t GROUP BY 1 ORDER BY 1; --> x|1; y|1
SELECT * FROM t, (SELECT id) s; --> ERROR 42703
SELECT * FROM t RIGHT JOIN unnest(tags) u ON true; --> ERROR 42P10
SELECT id FROM t WHERE generate_series(1, 2) = 1; --> ERROR 0A000

-- case: set operations
CREATE TABLE t (n int);
INSERT INTO t VALUES (1), (1), (1), (2), (NULL), (NULL);
SELECT n FROM t UNION SELECT 2.5 ORDER BY n; --> 1; 2; 2.5; NULL
SELECT n FROM t INTERSECT ALL VALUES (1), (1), (NULL), (3) ORDER BY 1; --> 1; 1; NULL
SELECT n FROM t EXCEPT ALL VALUES (1), (NULL), (3) ORDER BY 1; --> 1; 1; 2; NULL
SELECT n FROM t EXCEPT SELECT NULL ORDER BY 1; --> 1; 2
SELECT 1 UNION SELECT 2 INTERSECT SELECT 3; --> 1
(SELECT n FROM t ORDER BY n DESC LIMIT 1) UNION ALL (SELECT '7') ORDER BY n LIMIT 5; --> 7; NULL
SELECT count(*) FROM (SELECT FROM t UNION SELECT FROM t) s; --> 1
SELECT * FROM (SELECT n, 'a' FROM t UNION ALL SELECT n + 1, 'b' FROM t) s (n, c) WHERE n = 2 ORDER BY c; --> 2|a; 2|b; 2|b; 2|b
VALUES (2, 'b'), (1.5, NULL) ORDER BY column1; --> 1.5|NULL; 2|b
SELECT 1 UNION SELECT 1, 2; --> ERROR 42601
SELECT 1 UNION SELECT true; --> ERROR 42804
SELECT n FROM t UNION SELECT 1 ORDER BY n + 1; --> ERROR 0A000
