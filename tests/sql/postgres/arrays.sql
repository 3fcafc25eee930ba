-- Arrays: their text form, order, operators and functions.

-- case: text forms and order
SELECT '{1,NULL,-300}'::int[], '{a, "b c",NULL,"NULL",""}'::text[], '{}'::uuid[], ARRAY[1.50, -2], ARRAY[true, false]; --> {1,NULL,-300}|{a,"b c",NULL,"NULL",""}|{}|{1.50,-2}|{t,f}
SELECT ARRAY['{"a": "b"}'::jsonb, 'null'], ARRAY[0.1::float8, 'NaN', '-0'], '{1.5,2.5}'::numeric[]::int[]; --> {"{\"a\": \"b\"}","null"}|{0.1,NaN,-0}|{2,3}
SELECT ARRAY[1, 2] < ARRAY[1, 2, 0], ARRAY[1, NULL] > ARRAY[1, 9], ARRAY[1, NULL] = ARRAY[1, NULL], ARRAY[1.0] = ARRAY[1.00]; --> t|t|t|t

-- case: joining and searching
SELECT ARRAY[1] || 2, 0 || ARRAY[1], ARRAY[1] || '{2,3}', ARRAY[1] || 2.5, 'a'::text || ARRAY['b'], NULL::int[] || 1, ARRAY[1] || NULL; --> {1,2}|{0,1}|{1,2,3}|{1,2.5}|{a,b}|{1}|{1}
SELECT array_append(NULL::int[], NULL), array_prepend('a', '{b}'::text[]), array_cat(NULL::int[], NULL); --> {NULL}|{a,b}|NULL
SELECT ARRAY[1, 2] @> ARRAY[2, 2], ARRAY[1, NULL] @> ARRAY[NULL::int], '{}' <@ ARRAY[1], ARRAY['a', 'b'] && '{b,c}', ARRAY[1.0] && ARRAY[1.00]; --> t|f|t|t|t
SELECT array_position('{a,NULL,a}'::text[], 'a', 2), array_position('{a,NULL}'::text[], NULL), array_positions('{1,2,1}'::int[], 1); --> 3|2|{1,3}
SELECT array_remove('{1,NULL,1,2}'::int[], 1), array_remove('{1,NULL}'::int[], NULL), array_replace('{1,2}'::int[], 2, NULL); --> {NULL,2}|{1}|{1,NULL}
SELECT width_bucket(5, ARRAY[1, 5, 10]), trim_array(ARRAY[1, 2, 3], 2), array_fill('x'::text, ARRAY[3]); --> 2|{1}|{x,x,x}
SELECT trim_array(ARRAY[1], 2); --> ERROR 2202E

-- case: sizes
SELECT cardinality(ARRAY[1, NULL]), array_length(ARRAY[1, 2], 1), array_length(ARRAY[1], 2), array_lower(ARRAY[1], 1), array_upper(ARRAY[7, 8], 1); --> 2|2|NULL|1|2
SELECT cardinality('{}'::int[]), array_length('{}'::int[], 1), array_ndims('{}'::int[]), array_ndims(ARRAY[1]), array_dims(ARRAY[1, 2]); --> 0|NULL|NULL|1|[1:2]

-- case: to and from text
SELECT array_to_string(ARRAY[1, NULL, 3], ','), array_to_string(ARRAY[true, NULL], '-', '*'), array_to_string('{}'::int[], ','); --> 1,3|t-*|
SELECT string_to_array('a,,b,', ','), string_to_array('aé', NULL), string_to_array('ab', ''), string_to_array('', ','), string_to_array('a,-', ',', '-'); --> {a,"",b,""}|{a,é}|{ab}|{}|{a,NULL}
