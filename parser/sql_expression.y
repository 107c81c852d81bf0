/* One expression of a list that a plan prints. The engine has checked it already, so the grammar is
 * lenient. A symbol's location is its text, which is all that the actions need. */
%define api.prefix {sql_expression_}
%define api.pure full
%define api.location.type {plangate_text}
%locations
%expect 0
%param {void *scanner}
%parse-param {struct expression_parser *parser}

%code requires {
#include "sql/expression_parser.h"
}

%code {
/* Brackets nest, so this stack is deeper than the others'. An expression that fills it is unknown. */
#define YYINITDEPTH 128
#define YYMAXDEPTH YYINITDEPTH

#define YYLLOC_DEFAULT(whole, parts, count)                                                     \
    ((whole) = text_between((count) ? YYRHSLOC(parts, 1).data : text_end(YYRHSLOC(parts, 0)), \
                            text_end(YYRHSLOC(parts, count))))

#define ADD(kind, text, name) if (!expression_add(parser, TERM_##kind, text, name)) YYABORT
#define ADD_NAMED(kind, text, name) if (!expression_add_named(parser, TERM_##kind, text, name)) YYABORT

int yylex(YYSTYPE *value, YYLTYPE *text, void *scanner);
#define sql_expression_error(text, scanner, parser, complaint) ((void)0)
}

%initial-action { @$ = text_head(parser->rest, 0); }

%token NAME CONSTANT PARAMETER SUBPLAN HASHED_SUBPLAN
%token QUANTIFIER CASE BRANCH END CAST EXTRACT AS ARRAY DIRECTION SEPARATOR OVER CALL_CLAUSE TYPE_SUFFIX

%left OR
%left AND
%precedence NOT
%precedence TEST
%left COMPARISON
%left LIKE IN BETWEEN
%left OPERATOR '?'
%left '+' '-'
%left '*' '/'
%left MODIFIER
%precedence PREFIX
%precedence DOUBLE_COLON '['

%%

first_item
    : item
    | item ',' { YYACCEPT; }
    ;

item
    : expression
    | expression directions { ADD(ORDERING, @$, @directions); }
    ;

directions
    : DIRECTION
    | directions DIRECTION
    ;

expression
    : predicate
    | expression OR expression { ADD(OR, @$, @OR); }
    | expression AND expression { ADD(AND, @$, @AND); }
    | NOT expression { ADD(NOT, @$, @NOT); }
    ;

predicate
    : value
    | predicate TEST { ADD(OPERATION, @$, @TEST); }
    | predicate COMPARISON predicate { ADD(OPERATION, @$, @COMPARISON); }
    | predicate LIKE predicate { ADD(OPERATION, @$, @LIKE); }
    | predicate IN value { ADD(OPERATION, @$, @IN); }
    | predicate BETWEEN value AND value { ADD(OPERATION, @$, @BETWEEN); }
    ;

value
    : primary
    | value OPERATOR value { ADD(OPERATION, @$, @2); }
    | value '?' value { ADD(OPERATION, @$, @2); }
    | value '+' value { ADD(OPERATION, @$, @2); }
    | value '-' value { ADD(OPERATION, @$, @2); }
    | value '*' value { ADD(OPERATION, @$, @2); }
    | value '/' value { ADD(OPERATION, @$, @2); }
    | value MODIFIER value { ADD(OPERATION, @$, @2); }
    | prefix value %prec PREFIX { ADD(OPERATION, @$, @prefix); }
    | value DOUBLE_COLON type { ADD(CAST, @$, @type); }
    | value '[' subscript ']' { ADD(OTHER, @$, NO_TEXT); }
    ;

prefix: OPERATOR | '+' | '-';

subscript
    : bound
    | bound ':' bound
    | bound ':'
    ;

bound: value;

primary
    : CONSTANT { ADD(CONSTANT, @$, @$); }
    | NAME CONSTANT { ADD(CONSTANT, @$, @CONSTANT); }
    | parameter { ADD(PARAMETER, @$, @$); }
    | SUBPLAN { ADD_NAMED(SUBPLAN, @$, @$); }
    | HASHED_SUBPLAN { ADD_NAMED(SUBPLAN, @$, text_drop(@$, strlen("hashed "))); }
    | column
    | call
    | bracketed
    | CAST expression AS type ')' { ADD(CAST, @$, @type); }
    | CAST expression ')' { ADD(CAST, @$, NO_TEXT); }
    | EXTRACT expression ')' { ADD(CALL, @$, text_head(@$, strlen("extract"))); }
    | QUANTIFIER bracketed { ADD(QUANTIFIER, @$, @QUANTIFIER); }
    | ARRAY ']' { ADD(OTHER, @$, NO_TEXT); }
    | ARRAY list ']' { ADD(OTHER, @$, NO_TEXT); }
    | CASE branches END { ADD(OTHER, @$, @CASE); }
    ;

parameter
    : PARAMETER
    | '?'
    | ':' NAME
    | ':' CONSTANT
    | ':' '?'
    ;

column
    : name { ADD_NAMED(COLUMN, @$, @name); }
    | qualifier name { ADD_NAMED(COLUMN, @$, @name); }
    | qualifier '*' { ADD_NAMED(COLUMN, @$, @2); }
    ;

qualifier
    : name '.'
    | qualifier name '.'
    ;

/* Some keywords are not reserved. */
name: NAME | OVER | MODIFIER;

dotted_name
    : name
    | qualifier name
    ;

bracketed
    : '(' expression ')'
    | '(' expression ',' list ')' { ADD(OTHER, @$, NO_TEXT); }
    | bracketed '.' name { ADD(OTHER, @$, @name); }
    | bracketed '.' '*' { ADD(OTHER, @$, @3); }
    ;

list
    : expression
    | list ',' expression { expression_fold_constants(parser, @$); }
    ;

call
    : dotted_name '(' arguments ')' { ADD(CALL, @$, @dotted_name); }
    | call CALL_CLAUSE arguments ')' { ADD(OTHER, @$, NO_TEXT); }
    | call OVER '(' arguments ')' { ADD(OTHER, @$, @OVER); }
    | call OVER NAME { ADD(OTHER, @$, @OVER); }
    ;

arguments
    : %empty
    | '*'
    | some_arguments
    ;

some_arguments
    : argument
    | keywords argument
    | some_arguments ',' argument
    | some_arguments ',' keywords argument
    | some_arguments keywords argument
    ;

keywords
    : SEPARATOR
    | keywords SEPARATOR
    ;

argument
    : item
    | expression AS type
    ;

branches
    : expression BRANCH expression
    | BRANCH expression
    | branches BRANCH expression
    ;

type
    : type_name
    | type TYPE_SUFFIX
    | type '(' sizes ')'
    ;

type_name
    : NAME
    | type_name '.' NAME
    ;

sizes
    : CONSTANT
    | sizes ',' CONSTANT
    ;
