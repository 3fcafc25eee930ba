-- Text forms, ranges and casts.

-- case: booleans
SELECT 't'::bool, ' YES '::bool, 'of'::bool, '0'::bool, true::text, true::int, 5::bool; --> t|t|f|f|true|1|t
SELECT 'o'::bool; --> ERROR 22P02
SELECT 1::bigint::bool; --> ERROR 42846

-- case: integers
SELECT '+12'::int, ' -32768 '::smallint, -9223372036854775808, 2147483648, - -5; --> 12|-32768|-9223372036854775808|2147483648|5
SELECT '32768'::smallint; --> ERROR 22003
SELECT '9223372036854775808'::bigint; --> ERROR 22003
SELECT '1.5'::int; --> ERROR 22P02
SELECT ''::int; --> ERROR 22P02
SELECT 2147483647 + 1; --> ERROR 22003
SELECT 2147483647 + 1::bigint; --> 2147483648
SELECT 200::smallint * 200::smallint; --> ERROR 22003
SELECT -9223372036854775808 / -1; --> ERROR 22003
SELECT -9223372036854775808 % -1, 7 / -2, -7 % 3, abs(-4); --> 0|-3|-1|4
SELECT 1 % 0; --> ERROR 22012
SELECT 2.5::int, -2.5::int, 2.5::float8::int, 3.5::float8::int; --> 3|-3|2|4
SELECT 'NaN'::float8::int; --> ERROR 22003
SELECT 9223372036854775807::float8::bigint; --> ERROR 22003

-- case: doubles
SELECT 1e15::float8, 123456789012345::float8, 0.0001::float8, 0.00001::float8, '-0'::float8; --> 1e+15|123456789012345|0.0001|1e-05|-0
SELECT 'inf'::float8, '-Infinity'::float8, 'nan'::float8, 1e300::float8, '4.9e-324'::float8; --> Infinity|-Infinity|NaN|1e+300|5e-324
SELECT 0.1::float8 + 0.2::float8, 1::float8 / 3, round(2.5::float8), floor(-0.5::float8), ceil(0.5::float8); --> 0.30000000000000004|0.3333333333333333|2|-1|1
SELECT '1e999'::float8; --> ERROR 22003
SELECT '1e-999'::float8; --> ERROR 22003
SELECT 1e308::float8 * 10; --> ERROR 22003
SELECT 1::float8 / 0; --> ERROR 22012
SELECT 'NaN'::float8 = 'NaN', 'NaN'::float8 > 'inf', 0::float8 = '-0'; --> t|t|t

-- case: numerics
SELECT 7.50, 7.50 = 7.5, .5, 5., 1e3, 1.5e-3, 007.10, -0.0, 1e40; --> 7.50|t|0.5|5|1000|0.0015|7.10|0.0|10000000000000000000000000000000000000000
SELECT 0.1 + 0.25, 1.50 * 2.0, 5.5 % 2, 1 - 1.000; --> 0.35|3.000|1.5|0.000
SELECT 1 / 3.0, 10 / 4.0, 12345678 / 7.0, 0.001 / 7, 0 / 5.0, 1e20 / 3; --> 0.33333333333333333333|2.5000000000000000|1763668.285714285714|0.00014285714285714286|0.00000000000000000000|33333333333333333333
SELECT round(2.5), round(-2.5), round(1.005, 2), round(1250, -2), round(1.5, 3), floor(-1.5), ceil(1.01); --> 3|-3|1.01|1300|1.500|-2|2
SELECT 1.0 / 0; --> ERROR 22012
SELECT (0.1::float8 + 0.2::float8)::numeric, 1e20::float8::numeric, 123456789012345678901234567890 > 1e29; --> 0.3|100000000000000000000|t

-- case: text
SELECT 'it''s', E'a\x41\101\u00e9\\\'', $$a'b$$, length('é😀'), octet_length('é'), upper('aé'); --> it's|aAAé\'|a'b|2|2|Aé
SELECT 'n=' || 1 || true, 1.50 || 'x', 'a' || NULL, 'B' < 'a', 'é' > 'z', starts_with('abc', 'ab'); --> n=1true|1.50x|NULL|t|t|t
SELECT 'abc' LIKE 'a%', 'abc' LIKE '_b_', 'é' LIKE '_', 'abc' LIKE 'ab', 'ab' LIKE 'abc', '' LIKE '%', 'a' LIKE 'a_'; --> t|t|t|f|f|t|f
SELECT 'a%c' LIKE 'a\%c', 'abc' LIKE 'a\%c', 'aXbXc' LIKE '%X%c', 'aab' LIKE '%ab', 'ABC' ILIKE 'a%', 'abc' NOT LIKE '%c'; --> t|f|t|t|t|f
SELECT 'abc' LIKE ANY (ARRAY['x%', '%c']), 'abc' NOT LIKE ALL (ARRAY['x%', '%c']); --> t|f
SELECT 'ab' LIKE 'a\'; --> ERROR 22025
SELECT E'\xff'; --> ERROR 22021

-- case: uuids
SELECT 'A0EEBC99-9C0B-4EF8-BB6D-6BB9BD380A11'::uuid, 'a0ee-bc99-9c0b-4ef8-bb6d-6bb9-bd38-0a11'::uuid; --> a0eebc99-9c0b-4ef8-bb6d-6bb9bd380a11|a0eebc99-9c0b-4ef8-bb6d-6bb9bd380a11
SELECT 'a0eebc99-9c0b-4ef8-bb6d-6bb9bd380a1'::uuid; --> ERROR 22P02
SELECT 'a0eebc99-9c0b-4ef8-bb6d-6bb9bd380a11-'::uuid; --> ERROR 22P02

-- case: addresses
SELECT '10.0.0.1/32'::inet, '10.0.0.1/8'::inet, '10/8'::inet, '010.1.1.1'::inet, '10.0.0.1'::inet::text; --> 10.0.0.1|10.0.0.1/8|10.0.0.0/8|10.1.1.1|10.0.0.1/32
SELECT '2001:DB8:0:0:1:0:0:1'::inet, '::ffff:192.0.2.9'::inet, '::/0'::inet, host('::1/64'), family('::1'), masklen('1.2.3.4'); --> 2001:db8::1:0:0:1|::ffff:192.0.2.9|::/0|::1|6|32
SELECT '::ffff:192.0.2.9'::inet = '192.0.2.9', '10.1.0.0/16'::inet << '10/8', '10/8'::inet << '10/8', '10/8'::inet && '10.2.3.4'; --> f|t|f|t
SELECT '10.0.0.256'::inet; --> ERROR 22P02
SELECT '10.0.0'::inet; --> ERROR 22P02
SELECT '10.0.0.1/33'::inet; --> ERROR 22P02
CREATE TABLE t (ip inet);
INSERT INTO t VALUES ('::1'), ('10.1.0.0/16'), ('10.200.0.1/8'), ('10.0.0.0/8'), ('9.255.0.1'), ('10.0.0.1'), ('0.0.0.0/0');
SELECT ip FROM t ORDER BY ip; --> 0.0.0.0/0; 9.255.0.1; 10.0.0.0/8; 10.200.0.1/8; 10.0.0.1; 10.1.0.0/16; ::1

-- case: times
SELECT timestamp '2024-02-29', '2025-03-04T12:00:00.250'::timestamp, '2025-03-04 12:00+02'::timestamp, '2025/3/4 1:02:03'::timestamp; --> 2024-02-29 00:00:00|2025-03-04 12:00:00.25|2025-03-04 12:00:00|2025-03-04 01:02:03
SELECT '2025-03-04T12:00:00.250+0200'::timestamptz, '2025-03-04 15:30:00+05:30'::timestamptz, '2025-07-01 12:00 Europe/Paris'::timestamptz; --> 2025-03-04 10:00:00.25+00|2025-03-04 10:00:00+00|2025-07-01 10:00:00+00
SELECT '2025-12-31 23:59:59.9999995'::timestamp, '2025-01-01 00:00:00.0000005'::timestamp, '2025-01-01 24:00'::timestamp, '2016-12-31 23:59:60Z'::timestamptz; --> 2026-01-01 00:00:00|2025-01-01 00:00:00|2025-01-02 00:00:00|2017-01-01 00:00:00+00
SELECT '1969-12-31 23:59:59.5'::timestamp, '0044-03-15 12:00 BC'::timestamp, '12345-01-01'::timestamp, '-infinity'::timestamptz, 'epoch'::timestamptz; --> 1969-12-31 23:59:59.5|0044-03-15 12:00:00 BC|12345-01-01 00:00:00|-infinity|1970-01-01 00:00:00+00
SELECT timestamp '2026-02-30'; --> ERROR 22008
SELECT timestamp '1900-02-29'; --> ERROR 22008
SELECT timestamp '2026-01-01 25:00'; --> ERROR 22008
SELECT timestamptz '2026-01-01 00:00+16'; --> ERROR 22009
SELECT timestamp 'soon'; --> ERROR 22007
SET TIME ZONE 'america/new_york';
SHOW TIME ZONE; --> America/New_York
SELECT timestamptz '2026-01-01 12:00Z', timestamp with time zone '2026-03-08 02:30', timestamptz '2026-11-01 01:30', timestamptz '1800-01-01 00:00Z'; --> 2026-01-01 07:00:00-05|2026-03-08 03:30:00-04|2026-11-01 01:30:00-05|1799-12-31 19:03:58-04:56:02
SELECT timestamptz '2026-07-01 12:00Z'::timestamp, timestamp '2026-07-01 12:00'::timestamptz; --> 2026-07-01 08:00:00|2026-07-01 12:00:00-04
SET TIME ZONE -3.5;
SELECT timestamptz '2026-01-01 12:00Z'; --> 2026-01-01 08:30:00-03:30
SELECT nullif(timestamp '2026-01-01', timestamptz '2026-01-02'), current_schema; --> 2026-01-01 00:00:00|public
SET timezone = '<+05>-05';
SELECT timestamptz '2026-01-01 12:00Z'; --> 2026-01-01 17:00:00+05
SET timezone = 'UTC+2';
SELECT timestamptz '2026-01-01 12:00Z'; --> 2026-01-01 10:00:00-02
SET TIME ZONE '../../etc/hostname'; --> ERROR 22023

-- case: arrays
SELECT ARRAY[1, 2.5, NULL], '{ a , "b c" , NULL, "NULL", "", x\,y }'::text[], ARRAY[]::uuid[], ARRAY['1', 2]::bigint[], '{1,2}'::int[]::text[]; --> {1,2.5,NULL}|{a,"b c",NULL,"NULL","","x,y"}|{}|{1,2}|{1,2}
SELECT 1 = ANY ('{1,NULL}'), 2 = ANY ('{1,NULL}'), NULL::int = ANY ('{}'), 2 <> ALL ('{1,NULL}'), 2 > ALL ('{0,1}'), 2 < ANY ('{1,NULL}'), 2 > ALL (NULL::int[]); --> t|NULL|f|NULL|t|NULL|NULL
SELECT '{a,}'::text[]; --> ERROR 22P02
SELECT '{1,x}'::int[]; --> ERROR 22P02
SELECT ARRAY[]; --> ERROR 42P18
SELECT 1 = ANY (1); --> ERROR 42809

-- case: every type survives storage
CREATE TABLE t (b boolean, s smallint, i integer, l bigint, d double precision, x text, u uuid, a inet, ts timestamp, tz timestamptz);
INSERT INTO t VALUES (true, -32768, -2147483648, -9223372036854775808, '-0', '', '00000000-0000-0000-0000-000000000000', '0.0.0.0', '-infinity', '4714-11-24 00:00Z BC'),
  (false, 32767, 2147483647, 9223372036854775807, 'NaN', 'é😀', 'ffffffff-ffff-ffff-ffff-ffffffffffff', 'ffff::1/64', 'infinity', '294000-12-31 23:59:59.999999Z'),
  (NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL);
SELECT * FROM t ORDER BY s; --> t|-32768|-2147483648|-9223372036854775808|-0||00000000-0000-0000-0000-000000000000|0.0.0.0|-infinity|4714-11-24 00:00:00+00 BC; f|32767|2147483647|9223372036854775807|NaN|é😀|ffffffff-ffff-ffff-ffff-ffffffffffff|ffff::1/64|infinity|294000-12-31 23:59:59.999999+00; NULL|NULL|NULL|NULL|NULL|NULL|NULL|NULL|NULL|NULL
