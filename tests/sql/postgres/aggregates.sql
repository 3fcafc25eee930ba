-- Each aggregate function, on each kind of value.

-- case: sums, means and extremes
CREATE TABLE t (g int, i int, n numeric, r real, d float8, v interval, a int[], ip inet, b boolean);
SELECT sum(v), avg(n), max(a), bit_and(i), stddev(d), var_pop(i), corr(d, i), regr_count(d, i), string_agg('a', ','), array_agg(i), jsonb_agg(i) FROM t; --> NULL|NULL|NULL|NULL|NULL|NULL|NULL|0|NULL|NULL|NULL
INSERT INTO t VALUES (1, 6, 1.50, 0.5, 1, '1 day', '{1,2}', '10.0.0.2', true), (1, 3, 2, 1.25, 4, '1 mon 3 hours', '{1}', '::1', false),
  (2, 12, -0.125, 2, 7, '-5 sec', '{}', '9.0.0.1', true), (2, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL);
SELECT sum(i), sum(n), sum(r), sum(v), avg(i), avg(n), avg(r), avg(v) FROM t; --> 21|3.375|3.75|1 mon 1 day 02:59:55|7.0000000000000000|1.12500000000000000000|1.25|10 days 08:59:58.333333
SELECT min(v), max(v), min(a), max(a), min(ip), max(ip), every(b), bit_and(i), bit_or(i), bit_xor(i) FROM t GROUP BY g ORDER BY g; --> 1 day|1 mon 03:00:00|{1}|{1,2}|10.0.0.2|::1|f|2|7|5; -00:00:05|-00:00:05|{}|{}|9.0.0.1|9.0.0.1|t|12|12|12
SELECT max(b) FROM t; --> ERROR 42883
SELECT stddev(i), stddev_pop(n), variance(n), var_pop(i), stddev(d), var_pop(r) FROM t GROUP BY g ORDER BY g; --> 2.1213203435596426|0.25000000000000000000|0.12500000000000000000|2.2500000000000000|2.1213203435596424|0.140625; NULL|0|NULL|0|NULL|0
SELECT corr(d, g), covar_pop(d, g), covar_samp(d, g), regr_slope(d, g), regr_intercept(d, g), regr_r2(d, g) FROM t WHERE i < 10; --> NULL|0|0|NULL|NULL|NULL
SELECT corr(i, d), regr_slope(i, d), regr_intercept(i, d), regr_avgx(i, d), regr_avgy(i, d), regr_sxx(i, d), regr_syy(i, d), regr_sxy(i, d) FROM t; --> 0.6546536707079771|1|3|4|7|18|42|18

-- case: a variance needs more digits than its result has
CREATE TABLE t (n bigint);
INSERT INTO t VALUES (9223372036854775807), (9223372036854775805), (9223372036854775806), (9223372036854775807), (9223372036854775800);
SELECT variance(n), stddev_pop(n) FROM t; --> 8.5000000000000000|2.6076809620810595

-- case: lists
CREATE TABLE t (k text, n int);
INSERT INTO t VALUES ('b', 1), (NULL, 2), ('a', NULL), ('b', 4);
SELECT string_agg(k, ', '), string_agg(k, n::text), array_agg(k), array_agg(n), jsonb_agg(n) FROM t; --> b, a, b|ba4b|{b,NULL,a,b}|{1,2,NULL,4}|[1, 2, null, 4]
SELECT jsonb_object_agg(k, n) FROM t WHERE k IS NOT NULL; --> {"a": null, "b": 4}
SELECT jsonb_object_agg(k, n) FROM t; --> ERROR 22023
