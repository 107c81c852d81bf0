/* A PostgreSQL plan in the text format. The grammar is flat, and indentation gives the tree, so that
 * no depth can exhaust the parser's stack. */
%define api.prefix {postgresql_text_}
%define api.pure full
%define parse.error detailed
%expect 0
%param {void *scanner}
%parse-param {struct outline_reader *reader}

%code requires {
#include "engines/postgresql/text.h"
}

%code {
#include "grammar.h"

int yylex(YYSTYPE *value, void *scanner);
#define postgresql_text_error(scanner, reader, complaint) \
    build_syntax_error((reader)->common.builder, &(reader)->scan, complaint)
}

%token YYEOF 0 "end of the plan"
%token ROOT "root node" NODE "node" LABEL "SubPlan, InitPlan or CTE" DETAIL "detail line"

%%

plan
    : ROOT { TRY(outline_node(reader)); }
    | NODE { TRY(outline_excerpt(reader)); }
    | plan NODE { TRY(outline_node(reader)); }
    | plan label NODE { TRY(outline_node(reader)); }
    | plan DETAIL { TRY(outline_detail(reader)); }
    ;

label: LABEL { outline_label(reader); };
