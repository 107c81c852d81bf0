/* One statement of a db2expln report. */
%define api.prefix {db2_expln_}
%define api.pure full
%define parse.error detailed
%expect 0
%param {void *scanner}
%parse-param {struct expln_reader *reader}

%code requires {
#include "engines/db2/expln.h"
}

%code {
#include "grammar.h"

int yylex(YYSTYPE *value, void *scanner);
#define db2_expln_error(scanner, reader, complaint) \
    build_syntax_error((reader)->builder, &(reader)->scan, complaint)
}

%union {
    plangate_text text;
    struct step step;
}

%token YYEOF 0 "end of the report"
%token <text>
    STATEMENT "Statement" COMPILE_ERROR "compile error" COST "Estimated Cost"
    CARDINALITY "Estimated Cardinality" REMOTE_HEADING "distributed statement" SERVER "Server"
    REMOTE_SQL "SQL Statement" NICKNAME "nickname" END "End of section" GRAPH "Optimizer Plan"
%token NON_RELATIONAL "Non-Relational Data Source"
%token <step> STEP "step"

%%

report
    : statement cost cardinality steps remotes end graph
    | statement COMPILE_ERROR { TRY(expln_fail_to_compile(reader, $COMPILE_ERROR)); }
    ;

statement
    : %empty
    | STATEMENT { reader->builder->plan->summary.statement = $STATEMENT; }
    ;

cost: COST { TRY(expln_begin(reader, $COST)); };

cardinality: CARDINALITY { TRY(db2_figure(reader->builder, &reader->scan, $CARDINALITY, &reader->root->op.rows)); };

steps
    : %empty
    | steps STEP { TRY(expln_step(reader, $STEP)); }
    ;

remotes
    : %empty
    | remotes remote
    ;

remote
    : REMOTE_HEADING { TRY(expln_begin_remote(reader, $REMOTE_HEADING)); }
    | remote SERVER { expln_server(reader, $SERVER); }
    | remote REMOTE_SQL { reader->shipped->remote->statement = $REMOTE_SQL; }
    | remote NON_RELATIONAL { reader->shipped->op.name = TEXT("rpd"); }
    | remote NICKNAME { TRY(db2_nickname(reader->builder, reader->shipped, $NICKNAME)); }
    ;

end: END { TRY(expln_end_steps(reader)); };

graph
    : %empty
    | GRAPH { reader->graph = $GRAPH; }
    ;
