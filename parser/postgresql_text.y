/* A PostgreSQL plan in the text format. The grammar is flat, and indentation gives the tree, so that
 * no depth can exhaust the parser's stack. */
%define api.prefix {postgresql_text_}
%define api.pure full
%define api.token.raw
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
    outline_syntax_error(reader, complaint)
}

%union {
    struct outline_line line;
    plangate_text text;
    struct estimates estimates;
    struct actuals actuals;
}

%token YYEOF 0 "end of the plan"
%token <line> ROOT "root node" NODE "node" LABEL "SubPlan, InitPlan or CTE" DETAIL "detail line"
%token <text> INDEX "using" TARGET "on" WORD "word" PROVIDER "provider" PROCESSES "processes" SLICE "slice"
%token <estimates> ESTIMATES "estimates"
%token <actuals> ACTUALS "actual figures"
%token REMARK "remark" BROKEN_FIGURES "broken figures" JUNK "text"

%%

plan
    : head ESTIMATES            { TRY(outline_figures(reader, &$ESTIMATES, NULL)); }
    | head ESTIMATES ACTUALS    { TRY(outline_figures(reader, &$ESTIMATES, &$ACTUALS)); }
    | head ACTUALS              { TRY(outline_figures(reader, NULL, &$ACTUALS)); }
    | head                      { TRY(outline_figures(reader, NULL, NULL)); }
    | plan DETAIL               { TRY(outline_detail(reader, $DETAIL)); }
    ;

/* The plan so far, and a node's line up to its figures. */
head
    : named
    | source TARGET             { TRY(outline_object(reader, $TARGET, NO_TEXT)); }
    | source TARGET WORD        { TRY(outline_object(reader, $TARGET, $WORD)); }
    | named WORD                { TRY(outline_bare_object(reader, $WORD)); }
    | provided
    | named PROCESSES           { TRY(outline_motion(reader, $PROCESSES, NO_TEXT)); }
    | named PROCESSES SLICE     { TRY(outline_motion(reader, $PROCESSES, $SLICE)); }
    | head REMARK
    ;

source
    : named
    | named INDEX               { TRY(outline_index(reader, $INDEX)); }
    | provided
    ;

provided: named PROVIDER        { TRY(outline_provider(reader, $PROVIDER)); };

named
    : ROOT                      { TRY(outline_node(reader, $ROOT)); }
    | NODE                      { TRY(outline_excerpt(reader, $NODE)); }
    | plan NODE                 { TRY(outline_node(reader, $NODE)); }
    | plan LABEL NODE           { outline_label(reader, $LABEL); TRY(outline_node(reader, $NODE)); }
    ;
