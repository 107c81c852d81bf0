/* MySQL's classic table: a heading and rows, or a record of fields for each row. */
%define api.prefix {mysql_table_}
%define api.pure full
%define parse.error detailed
%expect 0
%param {void *scanner}
%parse-param {struct table_reader *reader}

%code requires {
#include "engines/mysql/table.h"
}

%code {
#include "grammar.h"

int yylex(YYSTYPE *value, void *scanner);
#define mysql_table_error(scanner, reader, complaint) \
    build_syntax_error((reader)->builder, &(reader)->scan, complaint)
}

%token YYEOF 0 "end of the table"
%token HEADING "heading" ROW "row" FIELD "field" NEXT_RECORD "row number"

%%

table
    : rows
    | fields { TRY(table_end_record(reader)); }
    ;

heading: HEADING { TRY(table_heading(reader)); };

rows
    : heading ROW { TRY(table_row(reader)); }
    | rows ROW { TRY(table_row(reader)); }
    ;

fields
    : FIELD { table_field(reader); }
    | fields FIELD { table_field(reader); }
    | fields NEXT_RECORD { TRY(table_end_record(reader)); }
    ;
