-- Functions that only Winnow has, and the limits of those that it shares with PostgreSQL.

-- case: approx_count_distinct is exact for a few values
CREATE TABLE t (n numeric);
SELECT approx_count_distinct(n) FROM t; --> 0
INSERT INTO t VALUES (1), (1.0), (2), (NULL);
SELECT approx_count_distinct(n) FROM t; --> 2

-- case: what RE2 cannot match is refused
SELECT 'aa' ~ '(a)\1'; --> ERROR 0A000
-- shows: back reference
SELECT 'ab' ~ 'a(?=b)'; --> ERROR 0A000
SELECT 'ab' ~ '\m.'; --> ERROR 0A000
SELECT 'ab' ~ '(?b)a'; --> ERROR 0A000
SELECT 'ab' ~ '((a{200}){200}){200}'; --> ERROR 0A000
SELECT 'a' ~ (repeat('(', 101) || repeat(')', 101)); --> ERROR 2201B
SELECT 'a' ~ repeat('a', 300000); --> ERROR 2201B

-- case: values cannot grow without bound
SELECT repeat('ab', 1000000000); --> ERROR 54000
SELECT lpad('a', 2000000000); --> ERROR 54000
SELECT format('%2000000000s', 'a'); --> ERROR 54000
SELECT replace(repeat('a', 5000), 'a', repeat('b', 5000)); --> ERROR 54000
SELECT regexp_replace(repeat('a', 5000), 'a', repeat('b', 5000), 'g'); --> ERROR 54000
SELECT array_fill(repeat('a', 5000), ARRAY[5000]); --> ERROR 54000
SELECT (repeat('[', 401) || repeat(']', 401))::jsonb; --> ERROR 54001
SELECT factorial(100000); --> ERROR 22003
SELECT power(10.0, 2147483647); --> ERROR 22003

-- case: a function that takes quadratic time can be stopped
SET statement_timeout = 50;
SELECT translate(repeat('a', 2000000), repeat('b', 2000000), ''); --> ERROR 57014
SELECT array_fill(1, ARRAY[30000]) && array_fill(2, ARRAY[30000]); --> ERROR 57014
SELECT ('[' || repeat('1,', 20000) || '2]')::jsonb @> ('[' || repeat('2,', 20000) || '2]')::jsonb; --> ERROR 57014

-- case: arrays have one dimension, and there is no json type
SELECT array_agg(ARRAY[1]); --> ERROR 0A000
SELECT '[0:1]={1,2}'::int[]; --> ERROR 0A000
SELECT json_build_array('a', 1); --> ERROR 0A000
SELECT jsonb_path_query_first('{}', '$.a'); --> ERROR 0A000
SELECT convert_to('a', 'SJIS'); --> ERROR 0A000
