/* One statement's rows from the EXPLAIN function, under their heading. */
%define api.prefix {neoview_function_}
%define api.pure full
%define parse.error detailed
%expect 0
%param {void *scanner}
%parse-param {struct function_reader *reader}

%code requires {
#include "engines/neoview/function.h"
}

%code {
#include "grammar.h"

int yylex(YYSTYPE *value, void *scanner);
#define neoview_function_error(scanner, reader, complaint) \
    build_syntax_error((reader)->common.builder, &(reader)->scan, complaint)
}

%union {
    plangate_text text;
    plangate_token pair;
}

%token YYEOF 0 "end of the table"
%token <text> HEADING "heading"
%token <text> RULER "line of dashes"
%token ROW "row"
%token <pair> PAIR "token"
%token END_ROW "end of a row"
%token JUNK "text"

%%

table
    : HEADING RULER { TRY(function_heading(reader, $HEADING, $RULER)); }
    | table row
    ;

row
    : cells pairs END_ROW { TRY(function_end_operator(reader)); }
    ;

cells
    : ROW { TRY(function_begin_operator(reader)); }
    ;

pairs
    : %empty
    | pairs PAIR { TRY(neoview_add_token(&reader->common, $PAIR.key, $PAIR.value)); }
    ;
