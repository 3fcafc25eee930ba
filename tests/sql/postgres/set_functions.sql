-- Functions that return sets.

-- case: series
SELECT * FROM generate_series(1, 3); --> 1; 2; 3
SELECT * FROM generate_series(5, 1, -2); --> 5; 3; 1
SELECT * FROM generate_series(3, 1); --> (none)
SELECT * FROM generate_series(1, NULL); --> (none)
SELECT * FROM generate_series(2147483646, 2147483647, 5); --> 2147483646
SELECT * FROM generate_series(9223372036854775806, 9223372036854775807); --> 9223372036854775806; 9223372036854775807
SELECT * FROM generate_series(1, 2, 0.5); --> 1; 1.5; 2.0
SELECT * FROM generate_series(1, 2, 0); --> ERROR 22023
SELECT * FROM generate_series(timestamp '2026-01-31', '2026-04-01', '1 month'); --> 2026-01-31 00:00:00; 2026-02-28 00:00:00; 2026-03-28 00:00:00
SELECT * FROM generate_series(date '2026-03-02', date '2026-03-01', '-12 hours'); --> 2026-03-02 00:00:00+00; 2026-03-01 12:00:00+00; 2026-03-01 00:00:00+00
SET TIME ZONE 'Europe/Paris';
SELECT * FROM generate_series(timestamptz '2026-03-28 12:00', '2026-03-30', '1 day'); --> 2026-03-28 12:00:00+01; 2026-03-29 12:00:00+02

-- case: arrays and text
SELECT * FROM unnest(ARRAY[1.50, NULL, -2]); --> 1.50; NULL; -2
SELECT * FROM unnest('{}'::int[]); --> (none)
SELECT * FROM generate_subscripts(ARRAY['a', 'b'], 1, true); --> 2; 1
SELECT * FROM string_to_table('a,,-', ',', '-'); --> a; ; NULL
SELECT * FROM regexp_split_to_table('a  b c', '\s+'); --> a; b; c
SELECT * FROM regexp_matches('a=1 b=', '(\w)=(\d)?', 'g'); --> {a,1}; {b,NULL}
SELECT * FROM regexp_matches('a=1 b=2', '\d'); --> {1}

-- case: jsonb
SELECT * FROM jsonb_each('{"bb": [1], "a": "x", "c": null}'); --> a|"x"; c|null; bb|[1]
SELECT key, value FROM jsonb_each_text('{"bb": [1], "a": "x", "c": null}'); --> a|x; c|NULL; bb|[1]
SELECT * FROM jsonb_object_keys('{"b": 1, "a": 2}'); --> a; b
SELECT value FROM jsonb_array_elements('["a", null, {}]'); --> "a"; null; {}
SELECT value FROM jsonb_array_elements_text('["a", null, {}]'); --> a; NULL; {}
SELECT * FROM jsonb_each('[]'); --> ERROR 22023
SELECT * FROM jsonb_array_elements('1'); --> ERROR 22023
