-- Window functions, and all else that depends on the order of rows.

-- case: ranks and neighbours
CREATE TABLE t (id int, who text, n int);
INSERT INTO t VALUES (1, 'a', 10), (2, 'a', 10), (3, 'a', 30), (4, 'b', NULL);
INSERT INTO t VALUES (5, 'b', 5), (6, NULL, 7), (7, 'a', 31);
SELECT id, rank() OVER w, dense_rank() OVER w, percent_rank() OVER w, cume_dist() OVER w FROM t WINDOW w AS (PARTITION BY who ORDER BY n) ORDER BY id; --> 1|1|1|0|0.5; 2|1|1|0|0.5; 3|3|2|0.6666666666666666|0.75; 4|2|2|1|1; 5|1|1|0|0.5; 6|1|1|0|1; 7|4|3|1|1
SELECT id, row_number() OVER (ORDER BY id DESC), ntile(3) OVER (ORDER BY id), ntile(9) OVER (ORDER BY id) FROM t ORDER BY id; --> 1|7|1|1; 2|6|1|2; 3|5|1|3; 4|4|2|4; 5|3|2|5; 6|2|3|6; 7|1|3|7
SELECT id, lag(n) OVER w, lead(n, 2, -id) OVER w, lag(who, -1, 'end') OVER w FROM t WINDOW w AS (PARTITION BY who ORDER BY id) ORDER BY id; --> 1|NULL|30|a; 2|10|31|a; 3|10|-3|a; 4|NULL|-4|b; 5|NULL|-5|end; 6|NULL|-6|end; 7|30|-7|end
SELECT id, first_value(n) OVER w, last_value(n) OVER w, nth_value(n, 3) OVER (w ROWS 2 PRECEDING) FROM t WINDOW w AS (ORDER BY id) ORDER BY id; --> 1|10|10|NULL; 2|10|10|NULL; 3|10|30|30; 4|10|NULL|NULL; 5|10|5|5; 6|10|7|7; 7|10|31|31
SELECT id FROM (SELECT id, who, row_number() OVER (PARTITION BY who ORDER BY id DESC) AS r FROM t) s WHERE r = 1 AND who = 'a' AND id > 0; --> 7
SELECT r FROM (SELECT id, row_number() OVER (ORDER BY id) AS r FROM t) s WHERE id = 5; --> 5
SELECT who, sum(n), rank() OVER (ORDER BY sum(n) DESC), sum(count(*)) OVER () FROM t GROUP BY who ORDER BY 3; --> a|81|1|7; NULL|7|2|7; b|5|3|7
SELECT DISTINCT count(*) OVER (PARTITION BY who) FROM t ORDER BY count(*) OVER (PARTITION BY who); --> 1; 2; 4
SELECT DISTINCT ON (who) who, id FROM t ORDER BY who DESC, n DESC NULLS LAST; --> NULL|6; b|5; a|7
SELECT DISTINCT ON (who) id FROM t ORDER BY id; --> ERROR 42P10
SELECT id FROM t WHERE rank() OVER () = 1; --> ERROR 42P20
SELECT rank() OVER () FROM t GROUP BY 1; --> ERROR 42P20
SELECT sum(rank() OVER ()) OVER () FROM t; --> ERROR 42P20
SELECT rank() FROM t; --> ERROR 42809
SELECT lower(who) OVER () FROM t; --> ERROR 42809
SELECT rank() OVER nosuch FROM t; --> ERROR 42704
SELECT rank() OVER (w PARTITION BY n) FROM t WINDOW w AS (); --> ERROR 42P20
SELECT ntile(0) OVER () FROM t; --> ERROR 22014

-- case: frames
CREATE TABLE t (id int, ts timestamp, n int);
INSERT INTO t VALUES (1, '2025-01-01 00:00', 1), (2, '2025-01-01 00:04', 1), (3, '2025-01-01 00:05', 3);
INSERT INTO t VALUES (4, '2025-01-01 00:20', NULL), (5, NULL, 2147483647);
SELECT sum(id) OVER (ORDER BY n), sum(id) OVER (ORDER BY n, id ROWS UNBOUNDED PRECEDING), count(n) FILTER (WHERE id > 1) OVER () FROM t ORDER BY id; --> 3|1|3; 3|3|3; 6|6|3; 15|15|3; 11|11|3
SELECT array_agg(id) OVER (ORDER BY id ROWS BETWEEN 1 FOLLOWING AND 2 FOLLOWING), count(*) OVER (ORDER BY id ROWS BETWEEN 1 PRECEDING AND 3 PRECEDING) FROM t ORDER BY id; --> {2,3}|0; {3,4}|0; {4,5}|0; {5}|0; NULL|0
SELECT count(*) OVER (ORDER BY ts RANGE '5 minutes' PRECEDING), count(*) OVER (ORDER BY ts DESC RANGE BETWEEN CURRENT ROW AND interval '1 minute' FOLLOWING) FROM t ORDER BY id; --> 1|1; 2|1; 3|2; 1|1; 1|1
SELECT sum(id) OVER (ORDER BY n RANGE BETWEEN 2 PRECEDING AND 9223372036854775807 FOLLOWING), sum(id) OVER (ORDER BY n GROUPS BETWEEN 1 PRECEDING AND CURRENT ROW) FROM t ORDER BY id; --> 11|3; 11|3; 11|6; 4|9; 5|8
SELECT sum(s), sum(m), max(length(c)) FROM (SELECT sum(g) OVER w AS s, max(g * 37 % 101) OVER w AS m, string_agg(g::text, '') OVER w AS c
  FROM generate_series(1, 300) g WINDOW w AS (ORDER BY g ROWS BETWEEN 70 PRECEDING AND 9 FOLLOWING)) x; --> 2923490|29871|240
SELECT sum(n) OVER (ROWS -1 PRECEDING) FROM t; --> ERROR 22013
SELECT sum(n) OVER (ROWS NULL PRECEDING) FROM t; --> ERROR 22004
SELECT sum(n) OVER (ROWS id PRECEDING) FROM t; --> ERROR 42P10
SELECT sum(n) OVER (RANGE 1 PRECEDING) FROM t; --> ERROR 42P20
SELECT sum(n) OVER (ROWS BETWEEN CURRENT ROW AND 1 PRECEDING) FROM t; --> ERROR 42P20

-- case: order inside aggregates
CREATE TABLE t (g int, word text, n int);
INSERT INTO t VALUES (1, 'b', 1), (1, 'a', 3), (2, NULL, 2);
INSERT INTO t VALUES (1, 'b', 2), (2, 'c', NULL);
SELECT g, string_agg(word, '' ORDER BY n DESC), array_agg(DISTINCT word), array_agg(n ORDER BY n NULLS FIRST) FILTER (WHERE word > 'a') FROM t GROUP BY g ORDER BY g; --> 1|abb|{a,b}|{1,2}; 2|c|{c,NULL}|{NULL}
SELECT array_agg(n) FROM (SELECT n FROM t ORDER BY n DESC) s; --> {NULL,3,2,2,1}
SELECT count(DISTINCT (g, word)), percentile_disc(0.25) WITHIN GROUP (ORDER BY n DESC) FROM t; --> 4|3
SELECT count(DISTINCT (word, n)), array_agg(DISTINCT (SELECT g) ORDER BY (SELECT g) DESC) FROM t; --> 5|{2,1}
SELECT array_agg(DISTINCT word ORDER BY n) FROM t; --> ERROR 42P10
SELECT percentile_disc(n) WITHIN GROUP (ORDER BY n) FROM t; --> ERROR 42803
SELECT sum(max(n)) FROM t; --> ERROR 42803

-- case: sorts of many rows, by every physical type
CREATE TABLE t (n int, word text, x float8, d numeric, ts timestamp);
INSERT INTO t SELECT g, nullif(repeat('prefix/', g % 5) || g * 7919 % 211, '7'), (g * 31 % 97 - 48) / 4.0, g % 13 / 8.0,
  CASE WHEN g % 90 > 0 THEN timestamp '2025-01-01' + g * 17 % 400 * interval '1 second' END FROM generate_series(1, 400) g;
SELECT md5(string_agg(n::text, ',')) FROM (SELECT n FROM t ORDER BY word DESC, x, n) s; --> c2786206b5d3f2f53a5924da3bcba496
SELECT md5(string_agg(n::text, ',')) FROM (SELECT n FROM t ORDER BY x DESC, d, word NULLS FIRST, n) s; --> 73066dc56450ef2fe5d66e5c84e2228f
SELECT n FROM t ORDER BY ts DESC, n LIMIT 6; --> 90; 180; 270; 360; 47; 94
SELECT n FROM t WHERE n % 2 = 1 ORDER BY ts DESC NULLS LAST LIMIT 2 OFFSET 1; --> 141; 235
SELECT n FROM t ORDER BY ts, n FETCH FIRST 3 ROWS ONLY; --> 400; 353; 306
