-- Dates, timestamps and intervals.

-- case: spellings
SELECT 'Tue, 04 Mar 2025 12:00:00 GMT'::timestamptz, '04/Mar/2025:12:00:00 -0700'::timestamptz; --> 2025-03-04 12:00:00+00|2025-03-04 19:00:00+00
SELECT '20250304T120000Z'::timestamptz, 'March 4, 2025 4:05 PM PST'::timestamptz; --> 2025-03-04 12:00:00+00|2025-03-05 00:05:00+00
SELECT '3/4/25'::date, '2025.063'::date, '0044-03-15 BC'::date, '-infinity'::date, 'epoch'::date; --> 2025-03-04|2025-03-04|0044-03-15 BC|-infinity|1970-01-01
SELECT 'today'::date = current_date, 'now'::timestamptz = now(); --> t|t
SELECT '2025-02-30'::date; --> ERROR 22008
SELECT '2025-03'::date; --> ERROR 22007
SELECT '2025-03-04 12:00:00.456789'::timestamp(2), '1999-12-31 23:59:59.5'::timestamptz(0); --> 2025-03-04 12:00:00.46|1999-12-31 23:59:59+00
SELECT '1d 2h30m'::interval, '1.5 months ago'::interval, 'P1Y2M3DT4H5M6.5S'::interval; --> 1 day 02:30:00|-1 mons -15 days|1 year 2 mons 3 days 04:05:06.5
SELECT '1-2 3 4:05:06'::interval, '-1 day +02:00'::interval, '90'::interval, '500ms'::interval; --> 1 year 2 mons 3 days 04:05:06|-1 days +02:00:00|00:01:30|00:00:00.5
SELECT '1 day 1 day'::interval; --> ERROR 22007
SELECT '2147483648 days'::interval; --> ERROR 22015

-- case: arithmetic
SELECT date '2024-02-28' + 2, 2 + date '2024-02-28', date '2024-03-01' - date '2023-03-01'; --> 2024-03-01|2024-03-01|366
SELECT date '2025-01-31' + interval '1 month', timestamp '2024-02-29 12:00' - interval '1 year'; --> 2025-02-28 00:00:00|2023-02-28 12:00:00
SELECT timestamp '2025-03-04' - timestamp '2025-01-01 00:00:01', timestamp 'infinity' + '1 day'; --> 61 days 23:59:59|infinity
SELECT interval '1 mon' / 7, 1.5 * interval '1 day 1 second', -interval '1 mon -1 day'; --> 4 days 06:51:25.6896|1 day 12:00:01.5|-1 mons +1 day
SELECT interval '1 day' = interval '24 hours', interval '1 mon' < interval '31 days'; --> t|t
SELECT age(date '2025-03-01', date '1990-03-31'), age(timestamp '2001-01-01', '2002-02-03 04:00'); --> 34 years 11 mons 1 day|-1 years -1 mons -2 days -04:00:00
SELECT justify_hours('-27 hours'), justify_days('65 days'), justify_interval('1 mon -1 hour'); --> -1 days -03:00:00|2 mons 5 days|29 days 23:00:00
SELECT date '2025-03-04' < timestamp '2025-03-04 00:00:01', date(timestamp '2025-03-04 23:00'); --> t|2025-03-04
SELECT timestamp 'infinity' - timestamp '2025-01-01'; --> ERROR 22008
SELECT timestamp '2025-01-01' + interval '300000 years'; --> ERROR 22008
SELECT interval '1 day' / 0; --> ERROR 22012
SELECT date '2025-03-04' + '1'; --> ERROR 42725

-- case: fields and bins
CREATE TABLE t (ts timestamptz);
INSERT INTO t VALUES ('1969-12-31 23:59:59.5'), ('2021-01-03 10:20:30.456789'), ('infinity'), (NULL);
INSERT INTO t VALUES ('2021-01-03 10:20:59'), ('2021-01-03 10:21:00');
SELECT date_trunc('minute', ts), count(*) FROM t GROUP BY 1 ORDER BY 1; --> 1969-12-31 23:59:00+00|1; 2021-01-03 10:20:00+00|2; 2021-01-03 10:21:00+00|1; infinity|1; NULL|1
SELECT date_bin('90 seconds', ts, timestamptz '2030-01-01') FROM t ORDER BY ts; --> 1969-12-31 23:58:30+00; 2021-01-03 10:19:30+00; 2021-01-03 10:19:30+00; 2021-01-03 10:21:00+00; infinity; NULL
SELECT date_trunc('week', ts), date_trunc('century', ts) FROM t WHERE ts < '2021-01-03 10:20:31' ORDER BY 1; --> 1969-12-29 00:00:00+00|1901-01-01 00:00:00+00; 2020-12-28 00:00:00+00|2001-01-01 00:00:00+00
SELECT date_part('epoch', ts), date_part('week', ts), date_part('dow', ts) FROM t ORDER BY ts; --> -0.5|1|3; 1609669230.456789|53|0; 1609669259|53|0; 1609669260|53|0; Infinity|NULL|NULL; NULL|NULL|NULL
SELECT "extract"('second', ts), "extract"('epoch', ts), "extract"('isoyear', ts) FROM t WHERE isfinite(ts) ORDER BY ts LIMIT 2; --> 59.500000|-0.500000|1970; 30.456789|1609669230.456789|2020
SELECT "extract"('epoch', interval '1 year 1 day 0.5 s'), "extract"('doy', date '2024-12-31'); --> 31644000.500000|366
SELECT date_trunc('hour', interval '1 day 02:03:04'), date_trunc('quarter', interval '17 mons'); --> 1 day 02:00:00|1 year 3 mons
SELECT date_trunc('fortnight', ts) FROM t; --> ERROR 22023
SELECT "extract"('hour', date '2025-03-04'); --> ERROR 0A000
SELECT date_bin('1 month', ts, ts) FROM t; --> ERROR 0A000
SELECT date_bin('0', ts, ts) FROM t; --> ERROR 22008

-- case: changes of clocks
SET timezone = 'America/New_York';
SELECT timestamptz '2024-03-09 12:00' + interval '1 day', timestamptz '2024-03-09 12:00' + interval '24 hours'; --> 2024-03-10 12:00:00-04|2024-03-10 13:00:00-04
SELECT date_trunc('hour', timestamptz '2024-11-03 05:30Z'), date_trunc('hour', timestamptz '2024-11-03 06:30Z'); --> 2024-11-03 01:00:00-04|2024-11-03 01:00:00-05
SELECT date_trunc('day', timestamptz '2024-11-03 20:00'), date_trunc('day', timestamptz '2024-11-03 20:00', 'Asia/Kolkata'); --> 2024-11-03 00:00:00-04|2024-11-03 13:30:00-05
SELECT timezone('Asia/Kathmandu', timestamptz '2025-03-04 12:00Z'), timezone('CET', timestamp '2025-07-01 12:00'); --> 2025-03-04 17:45:00|2025-07-01 07:00:00-04
SELECT timezone('+02', timestamptz '2025-03-04 12:00Z'), timezone(interval '2 hours', timestamptz '2025-03-04 12:00Z'); --> 2025-03-04 10:00:00|2025-03-04 14:00:00
SELECT (timestamptz '2025-03-04 02:00Z')::date, date '2025-03-04'::timestamptz; --> 2025-03-03|2025-03-04 00:00:00-05
SELECT to_char(timestamptz '2025-07-01 12:00Z', 'HH24 TZ OF'), date_part('timezone_hour', timestamptz '2025-07-01'); --> 08 EDT -04|-4
SELECT timezone('Nowhere/Land', now()); --> ERROR 22023

-- case: from numbers
SELECT make_date(-44, 3, 15), make_timestamp(2025, 3, 4, 12, 0, 1.5), to_timestamp(1772614800.5); --> 0044-03-15 BC|2025-03-04 12:00:01.5|2026-03-04 09:00:00.5+00
SELECT make_timestamptz(2025, 3, 4, 12, 0, 0, '+02'), make_interval(1, 2, 3, 4, 5, 6, 7.5); --> 2025-03-04 10:00:00+00|1 year 2 mons 25 days 05:06:07.5
SELECT make_date(2025, 2, 29); --> ERROR 22008
SELECT to_timestamp(1e20); --> ERROR 22008

-- case: patterns
SELECT to_char(timestamp '2025-03-04 15:06:07.089', 'YYYY-MM-DD"T"HH24:MI:SS.MS'); --> 2025-03-04T15:06:07.089
SELECT to_char(date '2025-03-02', 'FMDay, FMDDth Month YY, HH12 a.m., IYYY-IW-ID, Q RM DDD.'); --> Sunday, 2nd March     25, 12 a.m., 2025-09-7, 1 III  061.
SELECT to_char(interval '1 day 27:03:04', 'DD HH24:MI:SS'), to_char(timestamp 'infinity', 'YYYY'); --> 01 27:03:04|NULL
SELECT to_char(interval '1 day', 'Month'); --> ERROR 22007
SELECT to_timestamp('04/Mar/2025:12:00:00 -0700', 'DD/Mon/YYYY:HH24:MI:SS TZHTZM'); --> 2025-03-04 19:00:00+00
SELECT to_timestamp('20250304123456.5', 'YYYYMMDDHH24MISS.US'), to_timestamp('12:30 am', 'HH:MI AM'); --> 2025-03-04 12:34:56.5+00|0001-01-01 00:30:00+00 BC
SELECT to_date('5 december 99', 'DD Month YY'), to_date('2025 10 2', 'IYYY IW ID'), to_date('2024-366', 'YYYY-DDD'); --> 1999-12-05|2025-03-04|2024-12-31
SELECT to_date('2025-02-30', 'YYYY-MM-DD'); --> ERROR 22008
SELECT to_date('2025-xx', 'YYYY-MM'); --> ERROR 22007
SELECT to_timestamp('13', 'HH'); --> ERROR 22007
