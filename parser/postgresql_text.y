/* A PostgreSQL plan in the text format. The grammar is flat, and indentation gives the tree, so that
 * no depth can exhaust the parser's stack. */
%define api.prefix {postgresql_text_}
%define api.pure full
%define parse.error detailed
%expect 0
%param {void *scanner}
%parse-param {struct outline_reader *reader}

%code requires {
#include "postgresql/text.h"
}

%code {
#include "grammar.h"

int yylex(YYSTYPE *value, void *scanner);
#define postgresql_text_error(scanner, reader, complaint) \
    build_syntax_error((reader)->common.builder, &(reader)->scan, complaint)
}

%union {
    plangate_text text;
}

%token YYEOF 0 "end of the plan"
%token <text>
    ROOT "root node" NODE "node" ESTIMATES "(cost=...)" ACTUALS "(actual ...)"
    LABEL "SubPlan, InitPlan or CTE" DETAIL "detail line"
%token NEVER_EXECUTED "(never executed)" CUT_FIGURES "figures that are cut short"
%token END_OF_NODE "end of the line" JUNK "text"

%%

plan
    : root figures
    | node
    | plan node
    | plan label node
    | plan DETAIL { TRY(outline_detail(reader, $DETAIL)); }
    ;

root: ROOT { TRY(outline_node(reader, $ROOT, false)); };

node: arrow figures;

arrow: NODE { TRY(outline_node(reader, $NODE, true)); };

label: LABEL { outline_label(reader, $LABEL); };

figures: estimates actuals END_OF_NODE { TRY(outline_end_node(reader)); };

estimates
    : %empty
    | ESTIMATES { TRY(outline_estimates(reader, $ESTIMATES)); }
    ;

actuals
    : %empty
    | ACTUALS { TRY(outline_actuals(reader, $ACTUALS)); }
    | NEVER_EXECUTED { postgresql_actuals(reader->node, 0, 0, 0); }
    ;
