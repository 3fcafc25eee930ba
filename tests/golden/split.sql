CREATE TABLE t AS
SELECT CASE WHEN n % 30 > 0 THEN jsonb_strip_nulls(jsonb_build_object(
  'id', md5(n::text),
  'zone', (ARRAY['east', 'west', NULL])[n % 3 + 1],
  'db', CASE WHEN n % 4 > 0 THEN jsonb_build_object('rows', n * n, 'hit', n % 5 = 0) END,
  'rare', CASE WHEN n = 7 THEN ARRAY[1.50, 2] END)) END AS doc
FROM generate_series(1, 100) n;
