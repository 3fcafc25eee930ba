-- Each type as a column: what comes back, what is equal, and that pruning loses nothing.

-- case: numeric
CREATE TABLE t (n numeric, cost numeric(5, 2));
INSERT INTO t VALUES (7.5, 1), (7.50, 2.345), (-0.001, -999.994), (NULL, NULL);
INSERT INTO t VALUES (99999999999999999999999999999999999999, 0), (-18446744073709551616.5, '3'), (1e60, 0.005);
SELECT n, cost FROM t ORDER BY n, cost; --> -18446744073709551616.5|3.00; -0.001|-999.99; 7.5|1.00; 7.50|2.35; 99999999999999999999999999999999999999|0.00; 1000000000000000000000000000000000000000000000000000000000000|0.01; NULL|NULL
SELECT count(*), count(DISTINCT n) FROM t WHERE n = 7.500; --> 2|1
SELECT cost FROM t WHERE n IN (7.5, -0.001) OR cost = 3 ORDER BY 1; --> -999.99; 1.00; 2.35; 3.00
SELECT count(*) FROM t WHERE n > 7.5 AND cost < 0.5::float8; --> 2
INSERT INTO t VALUES (1, 999.995); --> ERROR 22003
SELECT 1250::numeric(2, -2), 2 / 3.0, -200000 / 3::numeric, 7.5 % -2; --> 1300|0.66666666666666666667|-66666.666666666667|1.5

-- case: real
CREATE TABLE t (r real);
INSERT INTO t VALUES (0.1), (16777217), ('NaN'), (50331648), ('-0'), (NULL);
SELECT r, r::float8 AS wide, r + r, r * 2 FROM t ORDER BY r; --> -0|-0|-0|-0; 0.1|0.10000000149011612|0.2|0.20000000298023224; 1.6777216e+07|16777216|3.3554432e+07|33554432; 5.0331648e+07|50331648|1.00663296e+08|100663296; NaN|NaN|NaN|NaN; NULL|NULL|NULL|NULL
SELECT count(*) FROM t WHERE r = 0.1; --> 0
SELECT count(*) FROM t WHERE r = '0.1' OR r = 0; --> 2
SELECT count(*) FROM t WHERE r > 0.1; --> 4
SELECT 2e23::float8::text || '', pg_typeof(1::real + 1), pg_typeof(coalesce(1::real, 1.5)); --> 1.9999999999999998e+23|double precision|real
INSERT INTO t VALUES (1e39); --> ERROR 22003
SELECT 3e38::real * 2::real; --> ERROR 22003

-- case: varchar
CREATE TABLE t (v varchar(3), w varchar);
INSERT INTO t VALUES ('abc', 'x'), ('é€😀', 'y');
INSERT INTO t VALUES ('ab    ', 'z'), (12, NULL);
SELECT v || '.' FROM t ORDER BY v; --> 12.; ab .; abc.; é€😀.
SELECT w FROM t WHERE v = 'abc'::text OR v IN ('ab ', 'abcd') ORDER BY 1; --> x; z
INSERT INTO t VALUES ('abcd', ''); --> ERROR 22001
SELECT 'abcd'::varchar(2), pg_typeof(w) FROM t LIMIT 1; --> ab|character varying
SELECT 'a'::varchar(0); --> ERROR 22023

-- case: bytea
CREATE TABLE t (b bytea);
INSERT INTO t VALUES ('\x00ff'), ('a\\b\001'), (''), (NULL);
INSERT INTO t VALUES ('\xffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffff01');
SELECT count(*) FROM t WHERE b > '\xffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffff'; --> 1
SELECT b FROM t WHERE b < '\xff' ORDER BY b; --> \x; \x00ff; \x615c6201
SELECT '\xabc'::bytea; --> ERROR 22023

-- case: cidr
CREATE TABLE t (net cidr);
INSERT INTO t VALUES ('10.1'), ('192.168.1.128/25');
INSERT INTO t VALUES ('2001:db8::/32'), (inet '10.9.8.7/8'), ('1.2.3.4');
SELECT net FROM t ORDER BY net; --> 1.2.3.4/32; 10.0.0.0/8; 10.1.0.0/16; 192.168.1.128/25; 2001:db8::/32
SELECT net FROM t WHERE net = inet '1.2.3.4' OR net = '10.1.0.0/16' ORDER BY net; --> 1.2.3.4/32; 10.1.0.0/16
SELECT abbrev(net), broadcast(net), netmask(net), set_masklen(net, 9) FROM t WHERE net >>= inet '10.1.2.3' ORDER BY 1; --> 10.1/16|10.1.255.255/16|255.255.0.0|10.0.0.0/9; 10/8|10.255.255.255/8|255.0.0.0|10.0.0.0/9
INSERT INTO t VALUES ('10.1.2.3/8'); --> ERROR 22P02

-- case: date
CREATE TABLE t (day date);
INSERT INTO t VALUES ('2025-03-04'), (timestamp '2025-03-05 23:00');
INSERT INTO t VALUES ('infinity'), ('1969-12-31'), (NULL);
SELECT day FROM t WHERE day < timestamp '2025-03-04 00:00:01' ORDER BY 1; --> 1969-12-31; 2025-03-04
SELECT day FROM t WHERE day > timestamptz '2025-03-04 12:00' ORDER BY 1; --> 2025-03-05; infinity
SELECT day FROM t WHERE day IN (timestamp '2025-03-04', timestamp '2025-03-05 12:00'); --> 2025-03-04
SET timezone = 'Pacific/Auckland';
SELECT day FROM t WHERE day = timestamptz '2025-03-03 11:00Z'; --> 2025-03-04

-- case: interval
CREATE TABLE t (took interval, at timestamp(0));
INSERT INTO t VALUES ('1 day', '2025-03-04 12:00:00.5'), ('24 hours', NULL), ('-1 mon', NULL);
INSERT INTO t VALUES (NULL, NULL), ('30 days 00:00:01', NULL);
SELECT took, at FROM t WHERE took = '86400 s' ORDER BY at; --> 1 day|2025-03-04 12:00:01; 24:00:00|NULL
SELECT took FROM t WHERE took > '1 mon' OR took IN ('-30 days', '1 year') ORDER BY took; --> -1 mons; 30 days 00:00:01
SELECT count(DISTINCT took), count(*) FILTER (WHERE took IS NULL) FROM t; --> 3|1

-- case: arrays and jsonb
CREATE TABLE t (tags varchar(2)[], n numeric[], doc jsonb);
INSERT INTO t VALUES ('{a,NULL,"b "}', '{1.0}', '{"b": 1.0, "a": [null]}'), ('{}', '{1}', '{"a": [null], "b": 1}');
INSERT INTO t VALUES (NULL, NULL, 'null'), ('{z}', '{2,1}', NULL);
SELECT * FROM t ORDER BY doc::text, n::text; --> NULL|NULL|null; {a,NULL,"b "}|{1.0}|{"a": [null], "b": 1.0}; {}|{1}|{"a": [null], "b": 1}; {z}|{2,1}|NULL
SELECT count(*), count(DISTINCT doc) FROM t WHERE n = '{1.00}' AND doc = '{"a": [null], "b": 1.000}'; --> 2|1
INSERT INTO t (tags) VALUES ('{abc}'); --> ERROR 22001
