-- Regular expressions have PostgreSQL's syntax and its choice of match, though RE2 runs them.

-- case: operators
CREATE TABLE t (s text, pattern text);
INSERT INTO t VALUES ('timeout after 30ms', '\d+ms$'), ('Connection RESET', '^conn'), (NULL, 'a');
SELECT s ~ 'after [0-9]+', s ~* 'reset', s !~ 'RESET', s !~* 'TIME', s ~ pattern, regexp_like(s, pattern, 'i') FROM t ORDER BY s; --> f|t|f|t|f|t; t|f|t|f|t|t; NULL|NULL|NULL|NULL|NULL|NULL

-- case: syntax
SELECT 'a]' ~ '^[]a]+$', '-' ~ '[a-]', 'é' ~ '^\W$', 'É' ~* 'é', 'K' ~* '[^k]', '5' ~ '[[:digit:]]', 'A' ~ '\x41', 'A' ~ '\101', 'a{b' ~ 'a{b'; --> t|t|t|f|f|t|t|t|t
SELECT 'a b' ~ 'a\b', 'a b' ~ 'a\y', 'ab cd' ~ '\mcd\M', 'abcd' ~ '[[:<:]]cd', 'A' ~ '(?i)a', 'ab' ~ '(?x) a b # c', 'a.' ~ '***=a.', 'ab' ~ 'a(?#c)b'; --> f|t|t|f|t|t|t|t
SELECT E'a\nb' ~ 'a.b', E'a\nb' ~ '^b', E'a\nb' ~ '(?n)^b', E'a\nb' ~ '(?n)a[^x]b', E'a\n' ~ 'a$'; --> t|f|t|f|f
SELECT 'aéa' ~ '\Y', regexp_replace('éa', '\Y', '-', 'g'); --> f|-éa
SELECT 'a' ~ '('; --> ERROR 2201B
SELECT 'a' ~ 'a**'; --> ERROR 2201B
SELECT 'a' ~ '[b-a]'; --> ERROR 2201B
SELECT 'a' ~ 'a{256}'; --> ERROR 2201B
SELECT 'a' ~ '\q'; --> ERROR 2201B
SELECT 'a' ~ '\1'; --> ERROR 2201B
SELECT regexp_like('a', 'a', 'z'); --> ERROR 22023
SELECT regexp_match('a', 'a', 'g'); --> ERROR 22023

-- case: the longest match wins, unless the first quantifier is lazy
SELECT regexp_match('WARNING: x', '(WARN|WARNING)(.*)'), regexp_match('1.25s', '\d+|\d+\.\d+'), regexp_match('abcd', '(a|ab)(c|bcd)(d*)'); --> {WARNING,": x"}|{1.25}|{ab,c,d}
SELECT regexp_match('XY1234Z', 'Y*([0-9]{1,3})'), regexp_match('XY1234Z', 'Y*?([0-9]{1,3})'), regexp_match('abc01234xyz', '(.*?)(\d+)(.*)'); --> {123}|{1}|{abc,0,""}
SELECT regexp_match('abc01234xyz', '(?:(.*?)(\d+)(.*)){1,1}'), regexp_match('k=v k=w', '^(.*?)=(.*)$'), regexp_match('"a" "b"', '"(.*?)"'); --> {abc,01234,xyz}|{k,"v k=w"}|{a}
SELECT regexp_match('a,b,c', '(\w,?)*'), regexp_match('aaa', '(a*)+'), regexp_match('b', '(a)?(b)'), regexp_match('b', '(a*)*'), regexp_match('a', 'b'); --> {c}|{""}|{NULL,b}|{""}|NULL

-- case: replacing
SELECT regexp_replace('a1b22', '[0-9]+', 'N'), regexp_replace('a1b22', '[0-9]+', 'N', 'g'), regexp_replace('aéb', 'b*', '-', 'g'); --> aNb22|aNbN|-a-é--
SELECT regexp_replace('k=v', '(\w)=(\w)', '\2\\\1 \& \3\x'), regexp_replace('aaaa', 'a', 'b', 2, 2), regexp_replace('aAaa', 'a', 'b', 2, 0, 'i'); --> v\k k=v \x|aaba|abbb

-- case: counting, finding and splitting
SELECT regexp_count('a1b22', '\d'), regexp_count('aaa', '^a', 2), regexp_substr('a1b22', '\d+', 1, 2), regexp_substr('k=v', '(.)=(.)', 1, 1, '', 2); --> 3|0|22|v
SELECT regexp_instr('é1b22', '\d+', 1, 2), regexp_instr('é1b22', '\d+', 1, 2, 1), regexp_instr('a', 'b'), regexp_instr('a', '', 3); --> 4|6|0|0
SELECT regexp_count('a', 'a', 0); --> ERROR 22023
SELECT "substring"('took 35ms', '\d+'), "substring"('took 35ms', '(\d+)ms'), "substring"('foobar', '%#"o_b#"%', '#'); --> 35|35|oob
SELECT regexp_split_to_array(' a  b', '\s+'), regexp_split_to_array('a bé', '\s*'), regexp_split_to_array('', ','); --> {"",a,b}|{a,b,é}|{""}
SELECT 'abc' ~ similar_to_escape('%(b|d)%'), 'abc' ~ similar_to_escape('a.c'), 'a%' ~ similar_to_escape('a#%', '#'), '_' ~ similar_to_escape('[_%]'); --> t|f|t|t
