-- Arrays: their text form, order, operators and functions.

-- case: text forms and order
SELECT '{1,NULL,-300}'::int[], '{a, "b c",NULL,"NULL",""}'::text[], '{}'::uuid[], ARRAY[1.50, -2], ARRAY[true, false]; --> {1,NULL,-300}|{a,"b c",NULL,"NULL",""}|{}|{1.50,-2}|{t,f}
SELECT ARRAY['{"a": "b"}'::jsonb, 'null'], ARRAY[0.1::float8, 'NaN', '-0'], '{1.5,2.5}'::numeric[]::int[]; --> {"{\"a\": \"b\"}","null"}|{0.1,NaN,-0}|{2,3}
SELECT ARRAY[1, 2] < ARRAY[1, 2, 0], ARRAY[1, NULL] > ARRAY[1, 9], ARRAY[1, NULL] = ARRAY[1, NULL], ARRAY[1.0] = ARRAY[1.00]; --> t|t|t|t
