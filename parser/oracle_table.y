/* DBMS_XPLAN's table and its sections. Indentation gives the tree, so the grammar is flat. */
%define api.prefix {oracle_table_}
%define api.pure full
%define api.value.type union
%define parse.error detailed
%expect 0
%param {void *scanner}
%parse-param {struct oracle_reader *reader}

%code requires {
#include "engines/oracle/reader.h"
}

%code {
#include "grammar.h"

int yylex(YYSTYPE *value, void *scanner);
#define oracle_table_error(scanner, reader, complaint) \
    build_syntax_error((reader)->builder, &(reader)->scan, complaint)
}

%token YYEOF 0 "end of the plan"
%token HEADING "heading" NOTE "note" MORE "further line" JUNK "text"
%token PREDICATES_TITLE "Predicate Information" NOTES_TITLE "Note" REMOTE_TITLE "Remote SQL"
%token <plangate_text> ROW "row"
%token <uint32_t> PREDICATE "predicate" STATEMENT "remote statement"

%%

plan: table | sections;

heading: HEADING { TRY(oracle_heading(reader)); };

table
    : heading ROW { TRY(oracle_row(reader, $ROW)); }
    | table ROW { TRY(oracle_row(reader, $ROW)); }
    ;

title
    : PREDICATES_TITLE { reader->has_predicates = true; }
    | NOTES_TITLE
    | REMOTE_TITLE
    ;

sections
    : plan title { reader->entry = NULL; }
    | sections PREDICATE { TRY(oracle_predicate(reader, $PREDICATE)); }
    | sections STATEMENT { TRY(oracle_remote_sql(reader, $STATEMENT)); }
    | sections NOTE { TRY(oracle_note(reader)); }
    | sections MORE { oracle_join_line(reader); }
    ;
