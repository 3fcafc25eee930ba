-- Text, LIKE, hashes and encodings.

-- case: joining
SELECT 'a' || 'b', 'a' || 1, 1.50 || 'a', 'a' || true, '10.0.0.1'::inet || 'x'::text, 'a' || NULL, '\x01'::bytea || '\x02'; --> ab|a1|1.50a|atrue|10.0.0.1/32x|NULL|\x0102
SELECT 1 || 2; --> ERROR 42883
SELECT concat('a', NULL, 1, true), concat_ws('-', 'a', NULL, '', 2), concat_ws(NULL, 'a'), repeat('ab', 2), repeat('a', -1); --> a1t|a--2|NULL|abab|

-- case: parts
SELECT substr('héllo', 2, 3), substr('hello', -1, 3), substr('hello', 4), substr('hello', 9), substr('\x010203'::bytea, 2, 1); --> éll|h|lo||\x02
SELECT substr('hello', 1, -1); --> ERROR 22011
SELECT left('héllo', 2), left('héllo', -1), right('héllo', 4), right('héllo', -4), strpos('héllo', 'l'), strpos('a', ''), strpos('a', 'b'); --> hé|héll|éllo|o|3|1|0
SELECT split_part('/item/7', '/', 2), split_part('a,b', ',', 3), split_part('a,b,c', ',', -1), split_part('a', '', 1), split_part('a,b', ',', -3); --> item||c|a|
SELECT split_part('a', ',', 0); --> ERROR 22023
SELECT btrim('  a b '), ltrim('éxaé', 'xé'), rtrim('éxaé', 'xé'), btrim('\x0001'::bytea, '\x00'); --> a b|aé|éxa|\x01

-- case: changing
SELECT lpad('é', 4, 'ab'), rpad('a', 3) || '.', lpad('abc', 2), lpad('a', 3, ''), reverse('aé😀'), initcap('hELLO wor-ld 1x'), upper('é a'); --> abaé|a  .|ab|a|😀éa|Hello Wor-Ld 1x|é A
SELECT replace('aaa', 'aa', 'b'), replace('a', '', 'b'), translate('héllo', 'élh', 'eL'), "overlay"('hello', 'XY', 2, 3); --> ba|a|eLLo|hXYo
SELECT length('é'), octet_length('é'), char_length('é'), bit_length('a'), ascii('é'), ascii(''), chr(128512), starts_with('abc', 'ab'); --> 1|2|1|8|233|0|😀|t
SELECT chr(0); --> ERROR 54000

-- case: format and quoting
SELECT format('%s=%L, %I%%', 'a', 'it''s', 'My col'), format('%2$s %1$s %s', 1, 2), format('[%5s][%-3s][%*s]', 'é', 'a', -2, 'b'), format('%s%L', NULL, NULL); --> a='it''s', "My col"%|2 1 2|[    é][a  ][b ]|NULL
SELECT format('%s'); --> ERROR 22023
SELECT format('%d', 1); --> ERROR 22023
SELECT format('%I', NULL); --> ERROR 22004
SELECT quote_ident('a1'), quote_ident('select'), quote_ident('a"b'), quote_literal('a\b'), quote_literal(true), quote_nullable(NULL); --> a1|"select"|"a""b"|E'a\\b'|'true'|NULL

-- case: LIKE
CREATE TABLE t (n int, s text);
INSERT INTO t VALUES (1, 'upstream request failed: Timeout after 30 seconds'), (2, 'timeout'), (3, '100%_é'), (4, ''), (5, NULL),
  (6, 'a line that is longer than one block and ends in timeout');
SELECT n FROM t WHERE s LIKE '%timeout%' ORDER BY n; --> 2; 6
SELECT n FROM t WHERE s ILIKE '%TIMEOUT%' ORDER BY n; --> 1; 2; 6
SELECT n FROM t WHERE s LIKE 'up%fail%30%s' OR s LIKE '%\%\__' ORDER BY n; --> 1; 3
SELECT n FROM t WHERE s NOT LIKE '%out' AND s NOT ILIKE 'UP%' ORDER BY n; --> 3; 4
SELECT n FROM t WHERE 'timeout' LIKE s || '%' ORDER BY n; --> 2; 4
SELECT 'aba' LIKE 'ab%ba', 'é' LIKE '_', 'é'::bytea LIKE '__', '@' ILIKE '%`%', 'a%' LIKE like_escape('a#%', '#'); --> f|t|t|f|t
SELECT repeat('ab', 99) || 'C' ILIKE '%' || repeat('AB', 40) || 'c%', repeat('ab', 99) LIKE '%' || repeat('ab', 40) || 'c%'; --> t|f
SELECT 'ab' LIKE 'a\'; --> ERROR 22025

-- case: hashes and encodings
SELECT md5('a'), sha224('a'), sha256(''), length(sha384('a')), length(sha512('a')), to_hex(255), to_hex(-1), to_hex(-1::bigint); --> 0cc175b9c0f1b6a831c399e269772661|\xabd37534c7d9a2efb9465de931cd7055ffdb8879563ae98078d6d6d5|\xe3b0c44298fc1c149afbf4c8996fb92427ae41e4649b934ca495991b7852b855|48|64|ff|ffffffff|ffffffffffffffff
SELECT encode('\x00ff5c', 'hex'), encode('ab', 'base64'), encode('\x00ff5c61', 'escape'), length(encode(repeat('a', 114)::bytea, 'base64')); --> 00ff5c|YWI=|\000\377\\a|154
SELECT decode('00 fF', 'hex'), decode('YW I=', 'base64'), decode('\000\\', 'escape'); --> \x00ff|\x6162|\x005c
SELECT decode('YWI', 'base64'); --> ERROR 22023
SELECT decode('0', 'hex'); --> ERROR 22023
SELECT encode('a', 'rot13'); --> ERROR 22023
SELECT convert_to('é', 'UTF8'), convert_to('é', 'latin1'), convert_from('\xc3a9', 'utf-8'), convert_from('\xe9', 'LATIN1'); --> \xc3a9|\xe9|é|é
SELECT convert_from('\xff', 'UTF8'); --> ERROR 22021
SELECT get_byte('\x01ff', 1), set_byte('\x01ff', 0, 7), get_bit('\x02'::bytea, 1), bit_count('\x0f01'::bytea); --> 255|\x07ff|1|5
SELECT get_byte('\x01', 1); --> ERROR 2202E
