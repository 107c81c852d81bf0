/* One statement of a db2expln report. A token is a line; a step's bars give its level. */
%option extra-type="struct expln_reader *"
%option reentrant bison-bridge 8bit case-insensitive never-interactive nodefault warn
%option noyywrap noinput nounput noyyalloc noyyrealloc noyyfree

%{
#include "db2_expln.tab.h"
#include "scanner.h"
#define YYSTYPE DB2_EXPLN_STYPE

#define GIVE(part, token)                   \
    do {                                    \
        plangate_text line = part;          \
        yylval->text = text_trim(line);     \
        SKIP_TO(line.data + line.size);     \
        return token;                       \
    } while (0)

#define GIVE_STEP(which)                                                            \
    do {                                                                            \
        plangate_text line = LINE_FROM_MATCH;                                       \
        yylval->step = (struct step){STEP_##which, yyextra->level, text_trim(line)}; \
        SKIP_TO(line.data + line.size);                                             \
        return STEP;                                                                \
    } while (0)

#define GIVE_SQL(token)                                                     \
    do {                                                                    \
        SKIP_TO(expln_take_sql(yyextra, yytext + yyleng, &yylval->text));   \
        return token;                                                       \
    } while (0)
%}

WORDS   ([a-z-]+" ")*
STORE   "Temp Table"|"Table Queue"
SHIPPED "Subquery"|"Substatement"|"Insert"|"Update"|"Delete"|"Lock Table"|"DDL Statement"

%x STEPS REMOTE NICKNAMES AFTER_END

%%

<*>" "+ /* nothing */
<*>\n {
    scan_count_line(&yyextra->scan);
    yyextra->level = 0;
}

("SQL ")?"Statement:"               GIVE_SQL(STATEMENT);
"Error compiling statement"         { yylval->text = text_between(yytext, scan_end(&yyextra->scan)); return COMPILE_ERROR; }
"Estimated Cost"" "*"="             GIVE(REST_OF_LINE, COST);
"Estimated Cardinality"" "*"="      { BEGIN(STEPS); GIVE(REST_OF_LINE, CARDINALITY); }

<STEPS,REMOTE,NICKNAMES>{
    "Distributed "({SHIPPED})" #"[0-9]+":"  { BEGIN(REMOTE); GIVE(LINE_FROM_MATCH, REMOTE_HEADING); }
    "End of section"                        { BEGIN(AFTER_END); GIVE(LINE_FROM_MATCH, END); }
    "("" "*[0-9]+")"                        /* An operator's number, from the option -i. */
}

<STEPS>{
    "|" yyextra->level++;

    "Access "{WORDS}"Table Name"                        GIVE_STEP(ACCESS_TABLE);
    "Access "{WORDS}({STORE})                           GIVE_STEP(ACCESS_STORE);
    "Access "                                           GIVE_STEP(ACCESS_OTHER);
    "Insert Into "{WORDS}({STORE})                      GIVE_STEP(FILL_STORE);
    {WORDS}({STORE})" Completion"                       GIVE_STEP(STORE_COMPLETION);
    "Process "{WORDS}"Table for Hash Join"              GIVE_STEP(OTHER);
    {WORDS}("Hash"|"Merge"|"Nested Loop"|"Zigzag")" Join"" "*/\n GIVE_STEP(JOIN);
    {WORDS}"Aggregation"                                GIVE_STEP(AGGREGATION);
    "("" "*/\n                                          GIVE_STEP(UNION);
    "List Prefetch Preparation"                         GIVE_STEP(PREFETCH);
    "Table Constructor"                                 GIVE_STEP(VALUES);
    ("Insert"|"Update"|"Delete")":"                     GIVE_STEP(WRITE);
    ("Ship ")?"Distributed "({SHIPPED})" #"[0-9]+       GIVE_STEP(SHIP);
    "Return Data "                                      GIVE_STEP(RETURN);
    "Residual Predicate"                                GIVE_STEP(RESIDUAL);
    "UNION"|")"|"Process Using"|"Distribute Subsection"|("Coordinator ")?"Subsection"|("End of ")?"Data Stream" GIVE_STEP(LABEL);
    .                                                   GIVE_STEP(OTHER);
}

<REMOTE>{
    "Server:"                       GIVE(REST_OF_LINE, SERVER);
    ("Subquery ")?"SQL Statement:"  GIVE_SQL(REMOTE_SQL);
    "Non-Relational Data Source"    return NON_RELATIONAL;
    "Nicknames Referenced:"         BEGIN(NICKNAMES);
}

<NICKNAMES>[^ \n]+"."[^ \n]+/" " {
    yylval->text = MATCH;
    SKIP_TO(text_end(LINE_FROM_MATCH));
    return NICKNAME;
}

<AFTER_END>"Optimizer Plan:" {
    yylval->text = text_between(yytext + yyleng, scan_end(&yyextra->scan));
    SKIP_TO(scan_end(&yyextra->scan));
    return GRAPH;
}

<INITIAL,REMOTE,NICKNAMES,AFTER_END>. {
    plangate_text line = LINE_FROM_MATCH;
    SKIP_TO(line.data + line.size);
}

%%

DEFINE_SCANNER(db2_expln_run, db2_expln_parse)
