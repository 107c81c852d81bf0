/* One block of run-time statistics, in any view: a header, then counters, then tables. */
%define api.prefix {neoview_statistics_}
%define api.pure full
%define parse.error detailed
%expect 0
%param {void *scanner}
%parse-param {struct statistics_reader *reader}

%code requires {
#include "engines/neoview/statistics.h"
}

%code {
#include "grammar.h"

int yylex(YYSTYPE *value, void *scanner);
#define neoview_statistics_error(scanner, reader, complaint) \
    build_syntax_error((reader)->builder, &(reader)->scan, complaint)
}

%union {
    struct labelled line;
    enum statistics_table table;
    plangate_text text;
}

%token YYEOF 0 "end of the statistics"
%token <line> QID "Qid"
%token <line> LABEL "labelled line"
%token <line> LAST_OF_HEADER "Stats Collection Type"
%token <table> HEADING "table"
%token <text> ROW "row"

%%

block
    : qid labels LAST_OF_HEADER labels
    | block table
    ;

qid
    : QID { TRY(statistics_label(reader, $QID)); }
    ;

labels
    : %empty
    | labels LABEL { TRY(statistics_label(reader, $LABEL)); }
    ;

table
    : rows { TRY(statistics_end_table(reader)); }
    ;

rows
    : HEADING { statistics_begin_table(reader, $HEADING); }
    | rows ROW { TRY(statistics_row(reader, $ROW)); }
    ;
