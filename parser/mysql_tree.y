/* MySQL's tree. The grammar is flat, and indentation gives the tree. */
%define api.prefix {mysql_tree_}
%define api.pure full
%define api.value.type union
%define parse.error detailed
%expect 0
%param {void *scanner}
%parse-param {struct tree_reader *reader}

%code requires {
#include "engines/mysql/tree.h"
}

%code {
#include "grammar.h"

int yylex(YYSTYPE *value, void *scanner);
#define mysql_tree_error(scanner, reader, complaint) \
    build_syntax_error((reader)->builder, &(reader)->scan, complaint)
}

%token YYEOF 0 "end of the plan"
%token OPERATOR "operator" HEADING "heading" NEVER "(never executed)" JUNK "text"
%token <double> COST "(cost=N" LAST_ROWS "rows=N)" LONE_ROWS "(rows=N)"
%token <double> TIME "(actual time=N" ROWS "rows=N" LOOPS "loops=N)"

%%

plan
    : OPERATOR { TRY(tree_operator(reader)); }
    | plan OPERATOR { TRY(tree_operator(reader)); }
    | plan HEADING { TRY(tree_heading(reader)); }
    | plan COST LAST_ROWS { tree_estimate(reader, $COST, $LAST_ROWS); }
    | plan LONE_ROWS { tree_estimate(reader, NAN, $LONE_ROWS); }
    | plan TIME ROWS LOOPS { mysql_set_actuals(reader->node, $ROWS, $TIME, $LOOPS); }
    | plan NEVER { mysql_set_actuals(reader->node, 0, 0, 0); }
    ;
