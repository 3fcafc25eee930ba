-- Operators and functions on bits and addresses, and those that describe values.

-- case: bits
SELECT 12 & 10, 12 | 10, 12 # 10, 1 << 31, 1::bigint << 31, -8 >> 1, 1::smallint << 15; --> 8|14|6|-2147483648|2147483648|-4|-32768
SELECT 1.5 & 1; --> ERROR 42883

-- case: addresses
SELECT inet '10.0.0.255' + 1, inet '::1:0' - 1, inet '10.0.1.0' - inet '10.0.0.1/8'; --> 10.0.1.0|::ffff|255
SELECT inet '10.1.2.3' & '255.255.0.0', inet '10.1.2.3/8' | '0.0.0.255/16', text(inet '10.1.2.3'); --> 10.1.0.0|10.1.2.255/16|10.1.2.3/32
SELECT network('10.1.2.3/12'), hostmask('10.1.2.3/12'), set_masklen(inet '10.1.2.3', 8); --> 10.0.0.0/12|0.15.255.255|10.1.2.3/8
SELECT inet_merge('10.1.2.3', '10.1.9.0/24'), inet_same_family('::1', '10.0.0.1'); --> 10.1.0.0/20|f
SELECT inet '255.255.255.255' + 1; --> ERROR 22003
SELECT inet '::1' - inet '10.0.0.1'; --> ERROR 22023
SELECT set_masklen(inet '10.1.2.3', 33); --> ERROR 22023

-- case: patterns for numbers
SELECT to_char(1234567.891, 'FM9,999,990.00'), to_char(-12, '9,999') || '.', to_char(7, '000') || '.'; --> 1,234,567.89|   -12.| 007.
SELECT to_char(0.5, 'FM9.99'), to_char(0.5::float8, 'S0.99%'), to_char(-5, '99PR'), to_char(1000, '99MI') || '.'; --> .5|+0.50%| <5>|## .

-- case: descriptions
SELECT pg_typeof(1), pg_typeof('a'), pg_typeof(NULL::date), pg_typeof(ARRAY[1.5]); --> integer|unknown|date|numeric[]
SELECT pg_size_pretty(10239::bigint), pg_size_pretty(10240::bigint), pg_size_pretty(-1.5e12); --> 10239 bytes|10 kB|-1397 GB
SELECT gen_random_uuid() = gen_random_uuid(), gen_random_uuid()::text LIKE '________-____-4%'; --> f|t
