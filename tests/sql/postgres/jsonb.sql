-- jsonb: its text form, order, casts, operators and functions.

-- case: text forms
SELECT '{"b": 1, "aa": [true, null, "x"], "a": {}, "b": 2.50}'::jsonb; --> {"a": {}, "b": 2.50, "aa": [true, null, "x"]}
SELECT '1e3'::jsonb, '-0.0'::jsonb, '1.5E-3'::jsonb, ' 18446744073709551616 '::jsonb, '1e40'::jsonb; --> 1000|0.0|0.0015|18446744073709551616|10000000000000000000000000000000000000000
SELECT '"\u00e9\ud83d\ude00\n\u0001\/"'::jsonb, 'null'::jsonb, '[]'::jsonb; --> "é😀\n\u0001/"|null|[]
SELECT ''::jsonb; --> ERROR 22P02
SELECT '{"n":'::jsonb; --> ERROR 22P02
SELECT '1, 2'::jsonb; --> ERROR 22P02
SELECT '1] [2'::jsonb; --> ERROR 22P02
SELECT '[1,]'::jsonb; --> ERROR 22P02
SELECT '01'::jsonb; --> ERROR 22P02
SELECT 'truex'::jsonb; --> ERROR 22P02
SELECT '{"a" 1}'::jsonb; --> ERROR 22P02
SELECT '"\ud83d"'::jsonb; --> ERROR 22P02
SELECT '"\u0000"'::jsonb; --> ERROR 22P05
SELECT '1e999999'::jsonb; --> ERROR 22003

-- case: order and equality
SELECT '1.0'::jsonb = '1', '{"a":1,"b":2}'::jsonb = '{"b":2,"a":1}', '"1"'::jsonb = '1'; --> t|t|f
SELECT '[]'::jsonb < 'null', 'null'::jsonb < '"a"', '"a"'::jsonb < '1', '1'::jsonb < 'false', 'true'::jsonb < '[1]', '[1,2]'::jsonb < '{}'; --> t|t|t|t|t|t
SELECT '-10'::jsonb < '-9.5', '9.5'::jsonb < '10', '[2]'::jsonb < '[1,1]', '{"aa":1,"c":1}'::jsonb > '{"b":1,"d":1}'; --> t|t|t|t

-- case: casts
SELECT '2.5'::jsonb::int, '1.10'::jsonb::numeric, '0.1'::jsonb::float8, 'true'::jsonb::boolean, '"a"'::jsonb::text; --> 3|1.10|0.1|t|"a"
SELECT '"1"'::jsonb::int; --> ERROR 22023
SELECT 'null'::jsonb::boolean; --> ERROR 22023
SELECT '40000'::jsonb::smallint; --> ERROR 22003
