-- Functions and aggregates that have syntax of their own.

-- case: subscripts
SELECT (ARRAY[1, 2, 3])[2], (ARRAY[1])[0], (ARRAY[1])[NULL], (ARRAY[1, 2, 3])[2:], (ARRAY[1, 2, 3])[:1], (ARRAY[1, 2])[3:9]; --> 2|NULL|NULL|{2,3}|{1}|{}
SELECT ('{"a": [1, 2]}'::jsonb)['a'][-1], ('[1]'::jsonb)['0'], ('1'::jsonb)[0], ('{"1": 2}'::jsonb)[1]; --> 2|1|NULL|2

-- case: text
SELECT trim('  a '), trim(leading 'x' from 'xax'), trim(trailing from 'a  '), position('l' in 'héllo'), overlay('hello' placing 'XY' from 2 for 3); --> a|ax|a|3|hXYo
SELECT substring('hello' from 2 for 2), substring('hello' for 2), substring('took 35ms' from '\d+'), substring('foobar' similar '%#"o_b#"%' escape '#'); --> el|he|35|oob
SELECT 'a%' LIKE 'a#%' ESCAPE '#', 'a\' LIKE 'a\' ESCAPE '', 'abc' SIMILAR TO '%(b|d)%', 'abc' NOT SIMILAR TO 'a.c'; --> t|t|t|t

-- case: operators of several characters, and prefixes
SELECT '{"a": [1, {"b": 2}]}'::jsonb #- '{a,1,b}', 'abc' ^@ 'ab', |/ 16, ||/ 8, @ -2, ~ 5; --> {"a": [1, {}]}|t|4|2|2|-6

-- case: ordered sets
CREATE TABLE t (g int, n int, s text, v interval);
SELECT percentile_cont(0.5) WITHIN GROUP (ORDER BY n), mode() WITHIN GROUP (ORDER BY s) FROM t; --> NULL|NULL
INSERT INTO t VALUES (1, 10, 'b', '1 day'), (1, 1, 'a', '1 hour'), (1, 4, 'b', NULL), (2, 4, 'a', '1 sec'), (2, NULL, NULL, '2 sec');
SELECT percentile_cont(0.9) WITHIN GROUP (ORDER BY n), percentile_cont(0.25) WITHIN GROUP (ORDER BY v DESC) FROM t GROUP BY g ORDER BY g; --> 8.8|1 day -05:45:00; 4|00:00:01.75
SELECT percentile_cont(ARRAY[1, NULL, 0.1]) WITHIN GROUP (ORDER BY n), percentile_disc(ARRAY[0, 0.5, 0.51]) WITHIN GROUP (ORDER BY s) FROM t; --> {10,NULL,1.9000000000000001}|{a,a,b}
SELECT percentile_disc(0.25) WITHIN GROUP (ORDER BY n DESC), percentile_disc(NULL::float8) WITHIN GROUP (ORDER BY n) FROM t; --> 10|NULL
SELECT mode() WITHIN GROUP (ORDER BY n), mode() WITHIN GROUP (ORDER BY s), mode() WITHIN GROUP (ORDER BY s DESC) FROM t; --> 4|a|b
SELECT percentile_cont(1.5) WITHIN GROUP (ORDER BY n) FROM t; --> ERROR 22003

-- case: named arguments
SELECT make_interval(mins => 5, days => 1 + 1), make_interval(secs => 1.5); --> 2 days 00:05:00|00:00:01.5
SELECT make_interval(minutes => 5); --> ERROR 42883
SELECT make_interval(mins => 5, mins => 6); --> ERROR 42601
SELECT interval '2' day, ~ 5, 1 + ~ 5; --> 2 days|-6|-5
