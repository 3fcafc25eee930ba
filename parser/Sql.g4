// The part of PostgreSQL's dialect that Winnow runs. What it lacks is refused by name from the
// token at which parsing stops: see refusals.cpp.
//
// Every statement must parse in ANTLR's SLL mode, which is the only one used. That is why each level
// of an expression has a rule of its own, and why no two alternatives may match the same text.
grammar Sql;

// Plain literals, with commas between them, that fill a pair of brackets. lexer.cpp makes this
// token, so that a list of 100,000 keys or a long INSERT costs the parser almost nothing.
tokens { LITERALS }

script : statement? (';' statement?)* EOF ;

statement
    : anyQuery
    | explain
    | insert
    | rowChange
    | copy
    | createTable
    | createView
    | alterTable
    | truncate
    | drop
    | vacuum
    | optimize
    | set
    | setTransaction
    | resetSetting
    | show
    | begin
    | commit
    | rollback
    | savepoint
    | release
    | prepare
    | execute
    | deallocate
    | declare
    | fetch
    | close
    | discard
    ;

// Queries
//
// A bracket may open a query, an expression or a join, and the parser must know which from the next
// token. So `query` never starts with a bracket, and what follows a query in brackets is accepted
// after any expression or FROM item in brackets. The builder checks that it was a query.
// Likewise WITH and a change pass for a query, and the builder checks that it is a whole statement.

anyQuery  : query | '(' anyQuery ')' queryTail ;
query     : with (queryTerm queryTail | insert | rowChange) | simpleQuery queryTail ;
queryTerm : simpleQuery | '(' anyQuery ')' ;
queryTail : setOperation* orderBy? (limit offset? | offset limit?)? ;

simpleQuery  : select | values | TABLE qualifiedName ;
setOperation : op=(UNION | INTERSECT | EXCEPT) (ALL | DISTINCT)? queryTerm ;
values       : VALUES row (',' row)* ;
row          : '(' expressions ')' ;

with        : WITH RECURSIVE? commonTable (',' commonTable)* ;
commonTable : identifier names? AS (NOT? MATERIALIZED)? '(' anyQuery ')' ;

select
    : SELECT (ALL | DISTINCT (ON '(' distinctOn=expressions ')')?)? (selectItem (',' selectItem)*)?
      (FROM fromItem (',' fromItem)*)?
      (WHERE where=expression)?
      (GROUP BY groupBy=expressions)?
      (HAVING having=expression)?
      (WINDOW namedWindow (',' namedWindow)*)?
    ;

selectItem  : (identifier '.')* star='*' | expression (AS label | bareLabel)? ;
namedWindow : identifier AS window ;
orderBy     : ORDER BY sortKey (',' sortKey)* ;
sortKey     : expression (ASC | DESC)? (NULLS (FIRST | LAST))? ;
limit       : LIMIT (ALL | expression) | FETCH (FIRST | NEXT) unary? (ROW | ROWS) ONLY ;
offset      : OFFSET expression (ROW | ROWS)? ;

fromItem    : fromPrimary join* ;
fromPrimary : LATERAL? (tableCall | qualifiedName | '(' (query | fromItem queryTail) ')') alias? ;
tableCall   : functionName '(' expressions? ')' (WITH ORDINALITY)? ;
alias       : AS? identifier names? ;
names       : '(' identifier (',' identifier)* ')' ;

join
    : (CROSS | NATURAL joinKind?) JOIN fromPrimary
    | joinKind? JOIN fromItem (ON expression | USING names)
    ;
joinKind : INNER | (LEFT | RIGHT | FULL) OUTER? ;

window     : '(' identifier? (PARTITION BY expressions)? orderBy? frame? ')' ;
frame      : unit=(ROWS | RANGE | GROUPS) (BETWEEN frameBound AND)? frameBound ;
frameBound : CURRENT ROW | (UNBOUNDED | expression) (PRECEDING | FOLLOWING) ;

explain
    : EXPLAIN (ANALYZE | '(' commandOption (',' commandOption)* ')')?
      (query | insert | rowChange | execute)
    ;
commandOption : label optionValue? ;

// Changes

insert : INSERT INTO qualifiedName (names? anyQuery | DEFAULT VALUES) ;

rowChange
    : DELETE FROM qualifiedName (AS? identifier)? (USING fromItem (',' fromItem)*)? (WHERE expression)?
    | UPDATE qualifiedName (AS? identifier)? SET assignments
      (FROM fromItem (',' fromItem)*)? (WHERE expression)?
    | MERGE INTO qualifiedName (AS? identifier)? USING fromItem ON expression mergeClause+
    ;
assignments : assignment (',' assignment)* ;
assignment  : (identifier | names) '=' expression ;
mergeClause
    : WHEN MATCHED (AND expression)? THEN (UPDATE SET assignments | DELETE | DO NOTHING)
    | WHEN NOT MATCHED (AND expression)? THEN (INSERT (names? VALUES row | DEFAULT VALUES) | DO NOTHING)
    ;

copy
    : COPY (qualifiedName names? (FROM | TO) | '(' anyQuery ')' TO)
      (STDIN | STDOUT | PROGRAM? STRING)
      WITH? ('(' copyOption (',' copyOption)* ')' | oldCopyOption*) (WHERE expression)?
    ;
copyOption : label (optionValue | star='*' | names)? ;
oldCopyOption
    : BINARY | CSV | FREEZE | HEADER
    | (DELIMITER | NULL_ | QUOTE | ESCAPE | ENCODING) AS? STRING
    | FORCE (QUOTE | NOT? NULL_) (star='*' | identifier (',' identifier)*)
    ;

createTable
    : CREATE TABLE (IF NOT EXISTS)? qualifiedName
      ( '(' (columnDefinition (',' columnDefinition)*)? ')' (WITH tableOptions)?
      | names? (WITH tableOptions)? AS anyQuery (WITH NO? DATA)?
      )
    ;
columnDefinition : identifier typeName columnConstraint* ;
columnConstraint : NOT? NULL_ | NOT INDEXED | DEFAULT expression ;
tableOptions     : '(' tableOption (',' tableOption)* ')' ;
tableOption      : label '=' optionValue ;
optionValue      : STRING | ('+' | minus='-')? NUMBER | identifier | ON | TRUE | FALSE ;

createView : CREATE (OR REPLACE)? VIEW qualifiedName names? AS anyQuery ;

alterTable
    : ALTER (TABLE | VIEW) (IF EXISTS)? qualifiedName (rename | alteration (',' alteration)*)
    ;
rename : RENAME (COLUMN? column=identifier)? TO name=identifier ;
alteration
    : ADD COLUMN? (IF NOT EXISTS)? columnDefinition
    | DROP COLUMN? (IF EXISTS)? identifier (CASCADE | RESTRICT)?
    | ALTER COLUMN? identifier
      ( (SET DATA)? TYPE typeName (USING expression)?
      | SET DEFAULT expression
      | DROP DEFAULT
      | (SET | DROP) NOT NULL_
      )
    | SET tableOptions
    | RESET names
    ;

truncate : TRUNCATE TABLE? qualifiedName (',' qualifiedName)* (CASCADE | RESTRICT)? ;
drop : DROP (TABLE | VIEW) (IF EXISTS)? qualifiedName (',' qualifiedName)* (CASCADE | RESTRICT)? ;

vacuum
    : VACUUM ('(' commandOption (',' commandOption)* ')' | FULL? FREEZE? VERBOSE? ANALYZE?)
      (qualifiedName (',' qualifiedName)*)?
    ;
optimize : OPTIMIZE (TABLE? qualifiedName (',' qualifiedName)*)? ;

// The session

set
    : SET (SESSION | LOCAL)? (TIME ZONE | settingName (TO | '='))
      (DEFAULT | optionValue (',' optionValue)*)
    ;
resetSetting : RESET (ALL | TIME ZONE | settingName) ;
show         : SHOW (ALL | TIME ZONE | TRANSACTION ISOLATION LEVEL | settingName) ;
settingName  : identifier ('.' label)* ;

begin : (BEGIN (WORK | TRANSACTION)? | START TRANSACTION) (transactionMode ','?)* ;
setTransaction
    : SET (SESSION CHARACTERISTICS AS)? TRANSACTION (transactionMode ','?)+
    | SET TRANSACTION identifier STRING
    ;
transactionMode
    : ISOLATION LEVEL (SERIALIZABLE | REPEATABLE READ | READ (COMMITTED | UNCOMMITTED))
    | READ (ONLY | WRITE)
    ;
commit     : (COMMIT | END) (WORK | TRANSACTION)? ;
rollback   : ROLLBACK (WORK | TRANSACTION)? (TO SAVEPOINT? identifier)? | ABORT (WORK | TRANSACTION)? ;
savepoint  : SAVEPOINT identifier ;
release    : RELEASE SAVEPOINT? identifier ;

prepare
    : PREPARE identifier ('(' typeName (',' typeName)* ')')? AS (anyQuery | insert | rowChange)
    ;
execute    : EXECUTE identifier ('(' expressions ')')? ;
deallocate : DEALLOCATE PREPARE? (ALL | identifier) ;
discard    : DISCARD (ALL | identifier) | UNLISTEN ('*' | identifier) ;

declare
    : DECLARE identifier (BINARY | INSENSITIVE | NO? SCROLL)* CURSOR ((WITH | WITHOUT) HOLD)?
      FOR anyQuery
    ;
fetch : (FETCH | MOVE) direction? (FROM | IN)? identifier ;
direction
    : NEXT | PRIOR | FIRST | LAST | ALL | (FORWARD | BACKWARD) ALL?
    | (ABSOLUTE | RELATIVE | FORWARD | BACKWARD)? ('+' | minus='-')? NUMBER
    ;
close : CLOSE (ALL | identifier) ;

// Expressions, from the loosest binding to the tightest

expressions : LITERALS | expression (',' expression)* ;
expression  : conjunction (OR conjunction)* ;
conjunction : negation (AND negation)* ;
negation    : NOT negation | comparison isTest* ;

isTest
    : IS NOT? (NULL_ | TRUE | FALSE | UNKNOWN | DISTINCT FROM comparison)
    | ISNULL
    | NOTNULL
    ;

comparison
    : predicate (op=('=' | '<>' | '!=' | '<' | '<=' | '>' | '>=') (quantified | predicate))?
    ;
quantified : (ANY | SOME | ALL) brackets ;

predicate
    : value
      ( NOT? BETWEEN SYMMETRIC? value AND value
      | NOT? IN brackets
      | NOT? (op=(LIKE | ILIKE) | op=SIMILAR TO) (quantified | value (ESCAPE value)?)
      | op=OPERATOR quantified
      )?
    ;

value : sum (OPERATOR sum)* ;

sum
    : unary
    | sum op=AT TIME ZONE sum
    | sum op='^' sum
    | sum op=('*' | '/' | '%') sum
    | sum op=('+' | '-') sum
    ;

unary
    : op=('+' | '-') unary
    | op=OPERATOR sum
    | primary subscript* ('::' typeName)* (COLLATE qualifiedName)?
    ;
subscript : '[' (low=expressions? colon=':' high=expressions? | low=expressions) ']' ;

primary
    : token=(NUMBER | STRING | PARAMETER | NULL_ | TRUE | FALSE | DEFAULT | NILADIC_FUNCTION)
    | brackets ('.' field=label)?
    | cast
    | array
    | exists
    | position
    | caseExpression
    | call
    | typedLiteral
    | qualifiedName
    ;

brackets       : '(' (query | expressions queryTail) ')' ;
cast           : CAST '(' expression AS typeName ')' ;
array          : ARRAY ('[' expressions? ']' | '(' anyQuery ')') ;
exists         : EXISTS '(' anyQuery ')' ;
position       : POSITION '(' value IN value ')' ;
caseExpression : CASE operand=expression? caseArm+ (ELSE otherwise=expression)? END ;
caseArm        : WHEN expression THEN expression ;
typedLiteral   : baseType STRING TIME_UNIT? ;

// The keywords among the arguments are those of EXTRACT, SUBSTRING, TRIM and OVERLAY.
call
    : functionName
      '('
      ( star='*'
      | namedArgument (',' namedArgument)*
      | (ALL | DISTINCT | TRIM_SIDE)? expressions? (SIMILAR pattern=value ESCAPE escape=value)?
        keywordArgument* orderBy?
      )
      ')'
      withinGroup? (FILTER '(' WHERE expression ')')? (OVER (identifier | window))?
    ;
namedArgument   : identifier '=>' expression ;
keywordArgument : (FROM | FOR | PLACING) expressions ;
withinGroup     : WITHIN GROUP '(' orderBy ')' ;

// Names

typeAlone  : typeName EOF ;
typeName
    : (baseType | schema=identifier '.' label) ('(' expressions ')' zoneClause?)?
      (dimensions+='[' ']')*
    ;
baseType   : DOUBLE PRECISION | CHARACTER VARYING | identifier zoneClause? ;
zoneClause : (WITH | WITHOUT) TIME ZONE ;

qualifiedName : identifier ('.' label)* ;
functionName  : identifier ('.' label)+ | functionWord | LEFT | RIGHT ;

// What may name a column of a result without AS.
bareLabel
    : WORD | QUOTED_WORD | ABORT | ABSOLUTE | ADD | ALTER | ANALYZE | BACKWARD | BEGIN | BINARY | BY
    | CASCADE | CHARACTERISTICS | CLOSE | COMMIT | COMMITTED | COPY | CSV | CURRENT | CURSOR | DATA
    | DEALLOCATE | DECLARE | DELETE | DELIMITER | DISCARD | DO | DOUBLE | DROP | ENCODING | EXECUTE
    | EXPLAIN | FIRST | FOLLOWING | FORCE | FORWARD | FREEZE | GROUPS | HEADER | HOLD | IF | INDEXED
    | INSENSITIVE | INSERT | ISOLATION | LAST | LEVEL | LOCAL | MATCHED | MATERIALIZED | MERGE
    | MOVE | NEXT | NO | NOTHING | NULLS | ONLY | OPTIMIZE | ORDINALITY | PARTITION | PRECEDING
    | PREPARE | PRIOR | PROGRAM | QUOTE | RANGE | READ | RECURSIVE | RELATIVE | RELEASE | RENAME
    | REPEATABLE | REPLACE | RESET | RESTRICT | ROLLBACK | SAVEPOINT | SCROLL | SERIALIZABLE
    | SESSION | SET | SHOW | START | STDIN | STDOUT | TIME | TRANSACTION | TRUNCATE | TYPE
    | UNBOUNDED | UNCOMMITTED | UNKNOWN | UNLISTEN | UPDATE | VACUUM | VERBOSE | VIEW | WORK | WRITE
    | ZONE
    ;

functionWord
    : bareLabel | AT | CHARACTER | ESCAPE | FILTER | OVER | PRECISION | ROW | ROWS | TIME_UNIT
    | VARYING | WITHIN | WITHOUT
    ;

identifier : functionWord | EXISTS | POSITION | VALUES ;

// What may follow AS or a dot.
label
    : identifier | NILADIC_FUNCTION | TRIM_SIDE | RESERVED | ALL | AND | ANY | ARRAY | AS | ASC
    | BETWEEN | CASE | CAST | COLLATE | COLUMN | CREATE | CROSS | DEFAULT | DESC | DISTINCT | ELSE
    | END | EXCEPT | FALSE | FETCH | FOR | FROM | FULL | GROUP | HAVING | ILIKE | IN | INNER
    | INTERSECT | INTO | IS | ISNULL | JOIN | LATERAL | LEFT | LIKE | LIMIT | NATURAL | NOT
    | NOTNULL | NULL_ | OFFSET | ON | OR | ORDER | OUTER | PLACING | RIGHT | SELECT | SIMILAR | SOME
    | SYMMETRIC | TABLE | THEN | TO | TRUE | UNION | USING | WHEN | WHERE | WINDOW | WITH
    ;

// Tokens

ABORT : A B O R T ;
ABSOLUTE : A B S O L U T E ;
ADD : A D D ;
ALL : A L L ;
ALTER : A L T E R ;
ANALYZE : A N A L Y Z E ;
AND : A N D ;
ANY : A N Y ;
ARRAY : A R R A Y ;
AS : A S ;
ASC : A S C ;
AT : A T ;
BACKWARD : B A C K W A R D ;
BEGIN : B E G I N ;
BETWEEN : B E T W E E N ;
BINARY : B I N A R Y ;
BY : B Y ;
CASCADE : C A S C A D E ;
CASE : C A S E ;
CAST : C A S T ;
CHARACTER : C H A R A C T E R ;
CHARACTERISTICS : C H A R A C T E R I S T I C S ;
CLOSE : C L O S E ;
COLLATE : C O L L A T E ;
COLUMN : C O L U M N ;
COMMIT : C O M M I T ;
COMMITTED : C O M M I T T E D ;
COPY : C O P Y ;
CREATE : C R E A T E ;
CROSS : C R O S S ;
CSV : C S V ;
CURRENT : C U R R E N T ;
CURSOR : C U R S O R ;
DATA : D A T A ;
DEALLOCATE : D E A L L O C A T E ;
DECLARE : D E C L A R E ;
DEFAULT : D E F A U L T ;
DELETE : D E L E T E ;
DELIMITER : D E L I M I T E R ;
DESC : D E S C ;
DISCARD : D I S C A R D ;
DISTINCT : D I S T I N C T ;
DO : D O ;
DOUBLE : D O U B L E ;
DROP : D R O P ;
ELSE : E L S E ;
ENCODING : E N C O D I N G ;
END : E N D ;
ESCAPE : E S C A P E ;
EXCEPT : E X C E P T ;
EXECUTE : E X E C U T E ;
EXISTS : E X I S T S ;
EXPLAIN : E X P L A I N ;
FALSE : F A L S E ;
FETCH : F E T C H ;
FILTER : F I L T E R ;
FIRST : F I R S T ;
FOLLOWING : F O L L O W I N G ;
FOR : F O R ;
FORCE : F O R C E ;
FORWARD : F O R W A R D ;
FREEZE : F R E E Z E ;
FROM : F R O M ;
FULL : F U L L ;
GROUP : G R O U P ;
GROUPS : G R O U P S ;
HAVING : H A V I N G ;
HEADER : H E A D E R ;
HOLD : H O L D ;
IF : I F ;
ILIKE : I L I K E ;
IN : I N ;
INDEXED : I N D E X E D ;
INNER : I N N E R ;
INSENSITIVE : I N S E N S I T I V E ;
INSERT : I N S E R T ;
INTERSECT : I N T E R S E C T ;
INTO : I N T O ;
IS : I S ;
ISNULL : I S N U L L ;
ISOLATION : I S O L A T I O N ;
JOIN : J O I N ;
LAST : L A S T ;
LATERAL : L A T E R A L ;
LEFT : L E F T ;
LEVEL : L E V E L ;
LIKE : L I K E ;
LIMIT : L I M I T ;
LOCAL : L O C A L ;
MATCHED : M A T C H E D ;
MATERIALIZED : M A T E R I A L I Z E D ;
MERGE : M E R G E ;
MOVE : M O V E ;
NATURAL : N A T U R A L ;
NEXT : N E X T ;
NO : N O ;
NOT : N O T ;
NOTHING : N O T H I N G ;
NOTNULL : N O T N U L L ;
NULL_ : N U L L ;
NULLS : N U L L S ;
OFFSET : O F F S E T ;
ON : O N ;
ONLY : O N L Y ;
OPTIMIZE : O P T I M I Z E ;
OR : O R ;
ORDER : O R D E R ;
ORDINALITY : O R D I N A L I T Y ;
OUTER : O U T E R ;
OVER : O V E R ;
PARTITION : P A R T I T I O N ;
PLACING : P L A C I N G ;
POSITION : P O S I T I O N ;
PRECEDING : P R E C E D I N G ;
PRECISION : P R E C I S I O N ;
PREPARE : P R E P A R E ;
PRIOR : P R I O R ;
PROGRAM : P R O G R A M ;
QUOTE : Q U O T E ;
RANGE : R A N G E ;
READ : R E A D ;
RECURSIVE : R E C U R S I V E ;
RELATIVE : R E L A T I V E ;
RELEASE : R E L E A S E ;
RENAME : R E N A M E ;
REPEATABLE : R E P E A T A B L E ;
REPLACE : R E P L A C E ;
RESET : R E S E T ;
RESTRICT : R E S T R I C T ;
RIGHT : R I G H T ;
ROLLBACK : R O L L B A C K ;
ROW : R O W ;
ROWS : R O W S ;
SAVEPOINT : S A V E P O I N T ;
SCROLL : S C R O L L ;
SELECT : S E L E C T ;
SERIALIZABLE : S E R I A L I Z A B L E ;
SESSION : S E S S I O N ;
SET : S E T ;
SHOW : S H O W ;
SIMILAR : S I M I L A R ;
SOME : S O M E ;
START : S T A R T ;
STDIN : S T D I N ;
STDOUT : S T D O U T ;
SYMMETRIC : S Y M M E T R I C ;
TABLE : T A B L E ;
THEN : T H E N ;
TIME : T I M E ;
TO : T O ;
TRANSACTION : T R A N S A C T I O N ;
TRUE : T R U E ;
TRUNCATE : T R U N C A T E ;
TYPE : T Y P E ;
UNBOUNDED : U N B O U N D E D ;
UNCOMMITTED : U N C O M M I T T E D ;
UNION : U N I O N ;
UNKNOWN : U N K N O W N ;
UNLISTEN : U N L I S T E N ;
UPDATE : U P D A T E ;
USING : U S I N G ;
VACUUM : V A C U U M ;
VALUES : V A L U E S ;
VARYING : V A R Y I N G ;
VERBOSE : V E R B O S E ;
VIEW : V I E W ;
WHEN : W H E N ;
WHERE : W H E R E ;
WINDOW : W I N D O W ;
WITH : W I T H ;
WITHIN : W I T H I N ;
WITHOUT : W I T H O U T ;
WORK : W O R K ;
WRITE : W R I T E ;
ZONE : Z O N E ;

TIME_UNIT : Y E A R | M O N T H | D A Y | H O U R | M I N U T E | S E C O N D ;
TRIM_SIDE : B O T H | L E A D I N G | T R A I L I N G ;

NILADIC_FUNCTION
    : C U R R E N T '_' C A T A L O G | C U R R E N T '_' D A T E | C U R R E N T '_' R O L E
    | C U R R E N T '_' T I M E | C U R R E N T '_' T I M E S T A M P | C U R R E N T '_' U S E R
    | L O C A L T I M E | L O C A L T I M E S T A M P | S E S S I O N '_' U S E R | U S E R
    ;

// Reserved in PostgreSQL, and in no rule here.
RESERVED
    : A S Y M M E T R I C | C H E C K | C O N S T R A I N T | F O R E I G N | O V E R L A P S
    | P R I M A R Y | R E F E R E N C E S | R E T U R N I N G | T A B L E S A M P L E | U N I Q U E
    ;

// The lexer is shown each byte above 127 as an underscore.
WORD        : [a-zA-Z_] [a-zA-Z0-9_$]* ;
QUOTED_WORD : '"' (~'"' | '""')* '"' ;
PARAMETER   : '$' DIGITS ;
NUMBER      : (DIGITS ('.' DIGITS?)? | '.' DIGITS) (E [+-]? DIGITS)? ;

// So that 0x1F and 1_000 are errors, and not a number with an alias.
NUMBER_WITH_JUNK : NUMBER WORD ;

STRING
    : '\'' (~'\'' | '\'\'')* '\''
    | E '\'' (~['\\] | '\'\'' | '\\' .)* '\''
    | '$$' .*? '$$'
    ;

OPERATOR
    : '||' | '<<' | '<<=' | '>>' | '>>=' | '&&' | '&' | '|' | '#' | '==' | '->' | '->>' | '#>' | '#>>'
    | '@>' | '<@' | '?' | '?|' | '?&' | '#-' | '^@' | '@' | '@@' | '@?' | '|/' | '||/'
    | '!'? '~' '~'? '*'?
    | O P E R A T O R SPACE? '(' SPACE? (P G '_' C A T A L O G SPACE? '.' SPACE?)?
      [+\-*/<>=~!@#%^&|?]+ SPACE? ')'
    ;

// Block comments nest, so lexer.cpp finds where one ends.
COMMENT_START : '/*' ;
LINE_COMMENT  : '--' ~[\r\n]* -> skip ;
SPACE         : [ \t\r\n\f]+ -> skip ;
UNEXPECTED    : . ;

fragment DIGITS : [0-9]+ ;
fragment A : [aA] ;
fragment B : [bB] ;
fragment C : [cC] ;
fragment D : [dD] ;
fragment E : [eE] ;
fragment F : [fF] ;
fragment G : [gG] ;
fragment H : [hH] ;
fragment I : [iI] ;
fragment J : [jJ] ;
fragment K : [kK] ;
fragment L : [lL] ;
fragment M : [mM] ;
fragment N : [nN] ;
fragment O : [oO] ;
fragment P : [pP] ;
fragment Q : [qQ] ;
fragment R : [rR] ;
fragment S : [sS] ;
fragment T : [tT] ;
fragment U : [uU] ;
fragment V : [vV] ;
fragment W : [wW] ;
fragment X : [xX] ;
fragment Y : [yY] ;
fragment Z : [zZ] ;
