/* The OPTIONS 'n' listing. Its summary may have been left out of a paste. */
%define api.prefix {neoview_n_}
%define api.pure full
%define api.token.raw
%define parse.error detailed
%expect 0
%param {void *scanner}
%parse-param {struct listing_reader *reader}

%code requires {
#include "engines/neoview/listing.h"
}

%code {
#include "grammar.h"

int yylex(YYSTYPE *value, void *scanner);
#define neoview_n_error(scanner, reader, complaint) \
    build_syntax_error((reader)->common.builder, &(reader)->scan, complaint)
}

%union {
    struct key_line field;
    plangate_text text;
}

%token YYEOF 0 "end of the listing"
%token SUMMARY "PLAN SUMMARY"
%token LISTING "NODE LISTING"
%token DESCRIPTION "DESCRIPTION line"
%token <text> HEADING "operator heading"
%token BROKEN_HEADING "broken operator heading"
%token <field> FIELD "key line"
%token DROPPED "***LINES DROPPED***"

%%

listing
    : preamble operator
    | listing operator
    ;

preamble
    : %empty
    | LISTING
    | SUMMARY summary_fields LISTING
    ;

summary_fields
    : %empty
    | summary_fields FIELD { listing_summary_field(reader, $FIELD); }
    | summary_fields DROPPED
    ;

operator
    : heading fields DESCRIPTION tokens { TRY(listing_end_operator(reader)); }
    ;

heading
    : HEADING { TRY(listing_begin_operator(reader, $HEADING)); }
    ;

fields
    : %empty
    | fields FIELD { TRY(listing_field(reader, $FIELD)); }
    ;

tokens
    : %empty
    | tokens FIELD { TRY(neoview_add_token(&reader->common, $FIELD.key, $FIELD.value)); }
    | tokens DROPPED { reader->common.node->described = false; }
    ;
