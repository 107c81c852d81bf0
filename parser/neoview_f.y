/* The OPTIONS 'f' table. Its heading may have been lost; the rows alone hold the plan. */
%define api.prefix {neoview_f_}
%define api.pure full
%define api.token.raw
%define parse.error detailed
%expect 0
%param {void *scanner}
%parse-param {struct neoview_reader *reader}

%code requires {
#include "engines/neoview/formatted.h"
}

%code {
#include "grammar.h"

int yylex(YYSTYPE *value, void *scanner);
#define neoview_f_error(scanner, reader, complaint) \
    build_syntax_error((reader)->builder, &(reader)->scan, complaint)
}

%union {
    struct links links;
    struct operator_cells cells;
}

%token YYEOF 0 "end of the table"
%token HEADING "heading" JUNK "text" STARRED_LINKS "stars"
%token <links> LINKS "row"
%token <cells> CELLS "operator" CUT_CELLS "operator without a cardinality"

%%

table
    : %empty
    | HEADING
    | table LINKS CELLS { TRY(formatted_row(reader, $LINKS, &$CELLS)); }
    | table broken_row
    ;

broken_row
    : LINKS CUT_CELLS
        { TRY(formatted_fail(reader, "incomplete plan: the row does not end in a cardinality" DUMP_AGAIN)); }
    | STARRED_LINKS
        { TRY(formatted_fail(reader, "an 'f' table cannot number more than 9,999 operators\n"
                                     "dump the plan with EXPLAIN OPTIONS 'n'")); }
    | broken_start
        { TRY(formatted_fail(reader, "incomplete or damaged plan: the row does not start with three "
                                     "numbers and an operator's name" DUMP_AGAIN)); }
    ;

broken_start: JUNK | LINKS JUNK;
