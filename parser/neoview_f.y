/* The OPTIONS 'f' table. Its heading may have been lost; the rows alone hold the plan. */
%define api.prefix {neoview_f_}
%define api.pure full
%define parse.error detailed
%expect 0
%param {void *scanner}
%parse-param {struct neoview_reader *reader}

%code requires {
#include "neoview/formatted.h"
}

%code {
#include "grammar.h"

int yylex(YYSTYPE *value, void *scanner);
#define neoview_f_error(scanner, reader, complaint) \
    build_syntax_error((reader)->builder, &(reader)->scan, complaint)
}

%union {
    struct {
        struct links links;
        plangate_text rest;
    } row;
}

%token YYEOF 0 "end of the table"
%token HEADING "heading"
%token <row> ROW "row"
%token NUMBERS "numbers without an operator name"
%token STARS "****"
%token JUNK "text"

%%

table
    : HEADING rows
    | row rows
    ;

rows
    : %empty
    | rows row
    ;

row
    : ROW { TRY(formatted_row(reader, $ROW.links, $ROW.rest)); }
    | STARS
        {
            TRY(build_fail(reader->builder, scan_place(&reader->scan, NO_TEXT),
                           "an 'f' table cannot number more than 9,999 operators\n"
                           "dump the plan with EXPLAIN OPTIONS 'n'"));
        }
    ;
