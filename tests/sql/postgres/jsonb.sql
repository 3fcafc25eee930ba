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

-- case: members, elements and paths
CREATE TABLE t (n int, doc jsonb);
INSERT INTO t VALUES (1, '{"a": {"b": [10, "x", null]}, "k": "v"}'), (2, '[1, {"k": 2}, "k"]'), (3, '"k"'), (4, NULL);
SELECT doc -> 'k', doc ->> 'k', doc -> 1, doc ->> -1, doc -> 'a' ->> 'b' FROM t ORDER BY n; --> "v"|v|NULL|NULL|[10, "x", null]; NULL|NULL|{"k": 2}|k|NULL; NULL|NULL|NULL|k|NULL; NULL|NULL|NULL|NULL|NULL
SELECT doc #> '{a,b,-1}', doc #>> '{a,b,2}', doc #>> '{1,k}', doc #>> '{}', doc #> '{a,NULL}' FROM t ORDER BY n; --> null|NULL|NULL|{"a": {"b": [10, "x", null]}, "k": "v"}|NULL; NULL|NULL|2|[1, {"k": 2}, "k"]|NULL; NULL|NULL|NULL|k|NULL; NULL|NULL|NULL|NULL|NULL
SELECT jsonb_extract_path(doc, 'a', 'b', '0'), jsonb_extract_path_text(doc, 'k'), jsonb_typeof(doc) FROM t ORDER BY n; --> 10|v|object; NULL|NULL|array; NULL|NULL|string; NULL|NULL|NULL
SELECT doc ? 'k', doc ?| ARRAY['z', 'a'], doc ?& '{k,a}', doc @> '"k"', doc @> '{"a": {"b": [10.0]}}', '[{}]' <@ doc FROM t ORDER BY n; --> t|t|t|f|t|f; t|f|f|t|f|t; t|f|f|t|f|f; NULL|NULL|NULL|NULL|NULL|NULL
SELECT jsonb_array_length(doc) FROM t WHERE n = 2; --> 3
SELECT jsonb_array_length(doc) FROM t WHERE n = 1; --> ERROR 22023

-- case: changing a value
SELECT '{"a":1,"b":2}'::jsonb || '{"b":[]}', '[1]'::jsonb || '[2]', '1'::jsonb || '{"a":1}', '"a"'::jsonb || 'b'::text; --> {"a": 1, "b": []}|[1, 2]|[1, {"a": 1}]|"a"b
SELECT '{"a":1,"b":2}'::jsonb - 'a', '["a",1,"a"]'::jsonb - 'a', '[1,2,3]'::jsonb - -1, '{"a":1,"b":2}'::jsonb - '{a,b}'::text[]; --> {"b": 2}|[1]|[1, 2]|{}
SELECT '1'::jsonb - 'a'; --> ERROR 22023
SELECT '{}'::jsonb - 0; --> ERROR 22023
SELECT jsonb_strip_nulls('{"a":null,"b":[null,{"c":null}]}'); --> {"b": [null, {}]}
SELECT jsonb_set('{"a":[1,2]}', '{a,0}', '"x"'), jsonb_set('{"a":[1]}', '{a,-5}', '0'), jsonb_set('{"a":1}', '{b}', '2', false), jsonb_set('{}', '{b,c}', '2'); --> {"a": ["x", 2]}|{"a": [0, 1]}|{"a": 1}|{}
SELECT jsonb_insert('[1,2]', '{0}', '9'), jsonb_insert('[1,2]', '{0}', '9', true), jsonb_insert('{}', '{a}', '9'); --> [9, 1, 2]|[1, 9, 2]|{"a": 9}
SELECT jsonb_insert('{"a":1}', '{a}', '9'); --> ERROR 22023
SELECT jsonb_set('[1]', '{a}', '9'); --> ERROR 22P02
SELECT jsonb_set('[1]', '{NULL}', '9'); --> ERROR 22004

-- case: building a value
SELECT jsonb_build_object('a', 1.50, 2, NULL, true, ARRAY['x']), jsonb_build_object(), jsonb_build_array(1, 'a', 'NaN'::float8, '{}'::jsonb); --> {"2": null, "a": 1.50, "true": ["x"]}|{}|[1, "a", "NaN", {}]
SELECT to_jsonb(timestamptz '2026-03-04 09:00:00.5Z'), to_jsonb(date '2026-03-04'), to_jsonb('10.0.0.1'::inet), to_jsonb(1e20::float8), to_jsonb(NULL::int); --> "2026-03-04T09:00:00.5+00:00"|"2026-03-04"|"10.0.0.1"|100000000000000000000|NULL
SELECT jsonb_object('{a,1,b,NULL}'), jsonb_object('{a}', '{x}'), replace(jsonb_pretty('{"a":[1,{}],"b":[]}'), chr(10), '/'); --> {"a": "1", "b": null}|{"a": "x"}|{/    "a": [/        1,/        {/        }/    ],/    "b": [/    ]/}
SELECT jsonb_build_object('a'); --> ERROR 22023
SELECT jsonb_build_object(NULL, 1); --> ERROR 22023
SELECT jsonb_object('{a}'); --> ERROR 2202E
