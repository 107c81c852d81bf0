/* The OPTIONS 'f' table. Its heading may have been lost; the rows alone hold the plan. */
%define api.prefix {neoview_f_}
%define api.pure full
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

%token YYEOF 0 "end of the table"
%token HEADING "heading" ROW "row" JUNK "text"

%%

table
    : HEADING
    | ROW { TRY(formatted_row(reader)); }
    | table ROW { TRY(formatted_row(reader)); }
    ;
