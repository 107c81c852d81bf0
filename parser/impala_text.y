/* An Impala plan: a header, and a tree or a tree for each fragment. Columns give the trees, so the
 * grammar is flat. */
%define api.prefix {impala_text_}
%define api.pure full
%define api.value.type union
%define parse.error detailed
%expect 0
%param {void *scanner}
%parse-param {struct impala_reader *reader}

%code requires {
#include "engines/impala/reader.h"
}

%code {
#include "grammar.h"

int yylex(YYSTYPE *value, void *scanner);
#define impala_text_error(scanner, reader, complaint) \
    build_syntax_error((reader)->builder, &(reader)->scan, complaint)
}

%token YYEOF 0 "end of the plan"
%token HEADER_LINE "header line" FRAGMENT "fragment" STREAM_SINK "DATASTREAM SINK"
%token DETAIL "detail line" BAR "bar"
%token <uint32_t> OPERATOR "operator"

%%

plan
    : header OPERATOR { TRY(impala_operator(reader, $OPERATOR)); }
    | header FRAGMENT { impala_fragment(reader); }
    | plan OPERATOR { TRY(impala_operator(reader, $OPERATOR)); }
    | plan FRAGMENT { impala_fragment(reader); }
    | plan STREAM_SINK { impala_stream_sink(reader); }
    | plan DETAIL { TRY(impala_detail(reader)); }
    | plan BAR { impala_bar(reader); }
    ;

header
    : %empty
    | header HEADER_LINE { TRY(impala_header_line(reader)); }
    ;
