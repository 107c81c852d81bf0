/* One statement of a db2exfmt report. Its graph is read later, and only if there are no details. */
%define api.prefix {db2_exfmt_}
%define api.pure full
%define parse.error detailed
%expect 0
%param {void *scanner}
%parse-param {struct exfmt_reader *reader}

%code requires {
#include "engines/db2/exfmt.h"
}

%code {
#include "grammar.h"

int yylex(YYSTYPE *value, void *scanner);
#define db2_exfmt_error(scanner, reader, complaint) \
    build_syntax_error((reader)->builder, &(reader)->scan, complaint)
}

%union {
    plangate_text text;
    struct {
        enum object_field name;
        plangate_text value;
    } field;
}

%token YYEOF 0 "end of the report"
%token <text>
    STATEMENT_TYPE "Statement Type" STATEMENT "Original Statement"
    DIAGNOSTICS "Extended Diagnostic Information" WARNING "Diagnostic Details" LINE "text"
    DETAILS "Plan Details" OPERATOR "operator" COST "Cumulative Total Cost" MEASURE "cost line"
    ARGUMENT "argument" PREDICATE "predicate" FILTER_FACTOR "Filter Factor"
    STREAM "stream" ROWS "Estimated number of rows" ACTUAL_ROWS "Actual number of rows"
    COLUMNS "Column Names"
%token <field> FIELD "object"

%%

report
    : front DETAILS operators objects
    | front
    ;

front
    : %empty
    | front STATEMENT_TYPE { reader->statement_type = $STATEMENT_TYPE; }
    | front STATEMENT { reader->builder->plan->summary.statement = $STATEMENT; }
    | front DIAGNOSTICS { reader->has_diagnostics = true; }
    | front warning
    ;

warning
    : WARNING { TRY(exfmt_diagnostic(reader, $WARNING)); }
    | warning LINE { exfmt_diagnostic_line(reader, $LINE); }
    ;

operators
    : operator
    | operators operator
    ;

operator: heading measures cost measures arguments predicates streams;

heading: OPERATOR { TRY(exfmt_begin_operator(reader, $OPERATOR)); };

cost: COST { TRY(exfmt_cost(reader, $COST)); };

measures
    : %empty
    | measures MEASURE { TRY(exfmt_measure(reader, $MEASURE)); }
    ;

arguments
    : %empty
    | arguments argument { TRY(exfmt_end_argument(reader)); }
    ;

argument
    : ARGUMENT { exfmt_begin_value(reader, $ARGUMENT); }
    | argument LINE { exfmt_value_line(reader, $LINE); }
    ;

predicates
    : %empty
    | predicates predicate { TRY(exfmt_end_predicate(reader)); }
    ;

predicate
    : PREDICATE { exfmt_begin_predicate(reader, $PREDICATE); }
    | predicate FILTER_FACTOR { TRY(exfmt_filter_factor(reader, $FILTER_FACTOR)); }
    | predicate LINE { exfmt_value_line(reader, $LINE); }
    ;

streams
    : %empty
    | streams stream
    ;

stream
    : STREAM { TRY(exfmt_stream(reader, $STREAM)); }
    | stream ROWS { TRY(exfmt_stream_rows(reader, $ROWS, false)); }
    | stream ACTUAL_ROWS { TRY(exfmt_stream_rows(reader, $ACTUAL_ROWS, true)); }
    | stream COLUMNS { exfmt_columns(reader, $COLUMNS); }
    ;

objects
    : %empty
    | objects FIELD { TRY(exfmt_object_field(reader, $FIELD.name, $FIELD.value)); }
    ;
