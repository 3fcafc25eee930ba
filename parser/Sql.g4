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
    : select
    | explain
    | insert
    | createTable
    | dropTable
    | set
    | resetSetting
    | show
    | begin
    | commit
    | rollback
    | deallocate
    ;

// Queries

select
    : SELECT (ALL | DISTINCT)? selectItem (',' selectItem)*
      (FROM fromItem (',' fromItem)*)?
      (WHERE where=expression)?
      (GROUP BY groupBy=expressions)?
      (HAVING having=expression)?
      (ORDER BY sortKey (',' sortKey)*)?
      (limit offset? | offset limit?)?
    ;

selectItem : (identifier '.')? star='*' | expression (AS label | bareLabel)? ;
fromItem   : qualifiedName (AS identifier | bareLabel)? ;
sortKey    : expression (ASC | DESC)? (NULLS (FIRST | LAST))? ;
limit      : LIMIT (ALL | expression) ;
offset     : OFFSET expression ;

explain       : EXPLAIN (ANALYZE | '(' explainOption (',' explainOption)* ')')? (select | insert) ;
explainOption : label optionValue? ;

// Changes

insert
    : INSERT INTO qualifiedName ('(' identifier (',' identifier)* ')')? VALUES row (',' row)*
    ;
row : '(' expressions ')' ;

createTable
    : CREATE TABLE (IF NOT EXISTS)? qualifiedName
      '(' (columnDefinition (',' columnDefinition)*)? ')'
      (WITH '(' tableOption (',' tableOption)* ')')?
    ;
columnDefinition : identifier typeName columnConstraint* ;
columnConstraint : NOT? NULL_ | NOT INDEXED ;
tableOption      : label '=' optionValue ;
optionValue      : STRING | ('+' | minus='-')? NUMBER | identifier | ON | TRUE | FALSE ;

dropTable : DROP TABLE (IF EXISTS)? qualifiedName (',' qualifiedName)* (CASCADE | RESTRICT)? ;

// The session

set
    : SET SESSION? (TIME ZONE | settingName (TO | '=')) (DEFAULT | optionValue (',' optionValue)*)
    ;
resetSetting : RESET (ALL | TIME ZONE | settingName) ;
show         : SHOW (ALL | TIME ZONE | TRANSACTION ISOLATION LEVEL | settingName) ;
settingName  : identifier ('.' label)* ;

begin : (BEGIN (WORK | TRANSACTION)? | START TRANSACTION) (transactionMode ','?)* ;
transactionMode
    : ISOLATION LEVEL (SERIALIZABLE | REPEATABLE READ | READ (COMMITTED | UNCOMMITTED))
    | READ (ONLY | WRITE)
    ;
commit     : (COMMIT | END) (WORK | TRANSACTION)? ;
rollback   : (ROLLBACK | ABORT) (WORK | TRANSACTION)? ;
deallocate : DEALLOCATE PREPARE? (ALL | identifier) ;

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
quantified : (ANY | SOME | ALL) '(' expressions ')' ;

predicate
    : value
      ( NOT? BETWEEN value AND value
      | NOT? IN '(' expressions ')'
      | NOT? op=(LIKE | ILIKE) (quantified | value)
      | op=OPERATOR quantified
      )?
    ;

value
    : unary
    | value op='^' value
    | value op=('*' | '/' | '%') value
    | value op=('+' | '-') value
    | value op=OPERATOR value
    ;

unary : op=('+' | '-') unary | primary ('::' typeName)* ;

primary
    : token=(NUMBER | STRING | PARAMETER | NULL_ | TRUE | FALSE | DEFAULT | NILADIC_FUNCTION)
    | '(' expressions ')'
    | cast
    | array
    | caseExpression
    | call
    | typedLiteral
    | qualifiedName
    ;

cast           : CAST '(' expression AS typeName ')' ;
array          : ARRAY '[' expressions? ']' ;
caseExpression : CASE operand=expression? caseArm+ (ELSE otherwise=expression)? END ;
caseArm        : WHEN expression THEN expression ;
typedLiteral   : baseType STRING ;

call
    : (qualifiedName | SIDE) '(' (star='*' | (ALL | DISTINCT)? expressions)? ')'
      (FILTER '(' WHERE expression ')')?
    ;

// Names

typeName : baseType ('(' expressions ')' zoneClause?)? (brackets+='[' ']')* ;
baseType : DOUBLE PRECISION | CHARACTER VARYING | identifier zoneClause? ;
zoneClause : (WITH | WITHOUT) TIME ZONE ;

qualifiedName : identifier ('.' label)* ;

// What may name a column of a result without AS.
bareLabel
    : WORD | QUOTED_WORD | ABORT | ANALYZE | BEGIN | BY | CASCADE | COMMIT | COMMITTED
    | DEALLOCATE | DOUBLE | DROP | EXISTS | EXPLAIN | FIRST | IF | INDEXED | INSERT | ISOLATION
    | LAST | LEVEL | NULLS | ONLY | PREPARE | READ | REPEATABLE | RESET | RESTRICT | ROLLBACK
    | SERIALIZABLE | SESSION | SET | SHOW | START | TIME | TRANSACTION | UNCOMMITTED | UNKNOWN
    | VALUES | WORK | WRITE | ZONE
    ;

identifier
    : bareLabel | AT | CHARACTER | ESCAPE | FILTER | OVER | PRECISION | VARYING | WITHIN | WITHOUT
    ;

// What may follow AS or a dot.
label
    : identifier | NILADIC_FUNCTION | SIDE | RESERVED | ALL | AND | ANY | ARRAY | AS | ASC
    | BETWEEN | CASE | CAST | CREATE | DEFAULT | DESC | DISTINCT | ELSE | END | FALSE | FROM
    | GROUP | HAVING | ILIKE | IN | INTO | IS | ISNULL | LIKE | LIMIT | NOT | NOTNULL | NULL_
    | OFFSET | ON | OR | ORDER | SELECT | SOME | TABLE | THEN | TO | TRUE | WHEN | WHERE | WITH
    ;

// Tokens

ABORT : A B O R T ;
ALL : A L L ;
ANALYZE : A N A L Y Z E ;
AND : A N D ;
ANY : A N Y ;
ARRAY : A R R A Y ;
AS : A S ;
ASC : A S C ;
AT : A T ;
BEGIN : B E G I N ;
BETWEEN : B E T W E E N ;
BY : B Y ;
CASCADE : C A S C A D E ;
CASE : C A S E ;
CAST : C A S T ;
CHARACTER : C H A R A C T E R ;
COMMIT : C O M M I T ;
COMMITTED : C O M M I T T E D ;
CREATE : C R E A T E ;
DEALLOCATE : D E A L L O C A T E ;
DEFAULT : D E F A U L T ;
DESC : D E S C ;
DISTINCT : D I S T I N C T ;
DOUBLE : D O U B L E ;
DROP : D R O P ;
ELSE : E L S E ;
END : E N D ;
ESCAPE : E S C A P E ;
EXISTS : E X I S T S ;
EXPLAIN : E X P L A I N ;
FALSE : F A L S E ;
FILTER : F I L T E R ;
FIRST : F I R S T ;
FROM : F R O M ;
GROUP : G R O U P ;
HAVING : H A V I N G ;
IF : I F ;
ILIKE : I L I K E ;
IN : I N ;
INDEXED : I N D E X E D ;
INSERT : I N S E R T ;
INTO : I N T O ;
IS : I S ;
ISNULL : I S N U L L ;
ISOLATION : I S O L A T I O N ;
LAST : L A S T ;
LEVEL : L E V E L ;
LIKE : L I K E ;
LIMIT : L I M I T ;
NOT : N O T ;
NOTNULL : N O T N U L L ;
NULL_ : N U L L ;
NULLS : N U L L S ;
OFFSET : O F F S E T ;
ON : O N ;
ONLY : O N L Y ;
OR : O R ;
ORDER : O R D E R ;
OVER : O V E R ;
PRECISION : P R E C I S I O N ;
PREPARE : P R E P A R E ;
READ : R E A D ;
REPEATABLE : R E P E A T A B L E ;
RESET : R E S E T ;
RESTRICT : R E S T R I C T ;
ROLLBACK : R O L L B A C K ;
SELECT : S E L E C T ;
SERIALIZABLE : S E R I A L I Z A B L E ;
SESSION : S E S S I O N ;
SET : S E T ;
SHOW : S H O W ;
SOME : S O M E ;
START : S T A R T ;
TABLE : T A B L E ;
THEN : T H E N ;
TIME : T I M E ;
TO : T O ;
TRANSACTION : T R A N S A C T I O N ;
TRUE : T R U E ;
UNCOMMITTED : U N C O M M I T T E D ;
UNKNOWN : U N K N O W N ;
VALUES : V A L U E S ;
VARYING : V A R Y I N G ;
WHEN : W H E N ;
WHERE : W H E R E ;
WITH : W I T H ;
WITHIN : W I T H I N ;
WITHOUT : W I T H O U T ;
WORK : W O R K ;
WRITE : W R I T E ;
ZONE : Z O N E ;
SIDE : L E F T | R I G H T ;

NILADIC_FUNCTION
    : C U R R E N T '_' C A T A L O G | C U R R E N T '_' D A T E | C U R R E N T '_' R O L E
    | C U R R E N T '_' T I M E | C U R R E N T '_' T I M E S T A M P | C U R R E N T '_' U S E R
    | L O C A L T I M E | L O C A L T I M E S T A M P | S E S S I O N '_' U S E R | U S E R
    ;

// Reserved in PostgreSQL, and in no rule here.
RESERVED
    : A S Y M M E T R I C | C H E C K | C O L L A T E | C O N S T R A I N T | C R O S S
    | E X C E P T | F E T C H | F O R | F O R E I G N | F U L L | I N N E R | I N T E R S E C T
    | J O I N | L A T E R A L | N A T U R A L | O V E R L A P S | P R I M A R Y
    | R E F E R E N C E S | R E T U R N I N G | S I M I L A R | S Y M M E T R I C
    | T A B L E S A M P L E | U N I O N | U N I Q U E | U S I N G | W I N D O W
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
    | '@>' | '<@' | '?' | '?|' | '?&' | '!'? '~' '~'? '*'?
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
