/* MySQL's tree. The grammar is flat, and indentation gives the tree. */
%define api.prefix {mysql_tree_}
%define api.pure full
%define api.value.type {struct tree_figures}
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
%token OPERATOR "operator" HEADING "heading" ESTIMATE "estimate" ACTUALS "actual figures" JUNK "text"

%%

plan
    : OPERATOR { TRY(tree_operator(reader)); }
    | plan OPERATOR { TRY(tree_operator(reader)); }
    | plan HEADING { TRY(tree_heading(reader)); }
    | plan ESTIMATE { tree_estimate(reader, &$ESTIMATE); }
    | plan ACTUALS { mysql_set_actuals(reader->node, $ACTUALS.rows, $ACTUALS.cost, $ACTUALS.loops); }
    ;
