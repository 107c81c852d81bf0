/* Run-time statistics. A token is a line: a label with its value, a table's heading, or a row. */
%option extra-type="struct statistics_reader *"
%option reentrant bison-bridge 8bit case-insensitive never-interactive nodefault warn
%option noyywrap noinput nounput noyyalloc noyyrealloc noyyfree

%{
#include "neoview_statistics.tab.h"
#include "scanner.h"
#define YYSTYPE NEOVIEW_STATISTICS_STYPE

#define LABEL_LINE(which, token)                                        \
    do {                                                                \
        plangate_text rest = REST_OF_LINE;                              \
        yylval->line = (struct labelled){LABEL_##which, text_trim(rest)}; \
        SKIP_LINE(rest);                                                \
        return token;                                                   \
    } while (0)

#define HEADING_LINE(which)                 \
    do {                                    \
        plangate_text rest = REST_OF_LINE;  \
        yylval->table = TABLE_OF_##which;   \
        SKIP_LINE(rest);                    \
        BEGIN(TABLE);                       \
        return HEADING;                     \
    } while (0)
%}

B   [ \t]

%x TABLE

%%

{B}*"Qid"{B}                        LABEL_LINE(QID, QID);
{B}*"Execute Start Time"{B}         LABEL_LINE(START, LABEL);
{B}*"Execute End Time"{B}           LABEL_LINE(END, LABEL);
{B}*"Execute Elapsed Time"{B}       LABEL_LINE(ELAPSED, LABEL);
{B}*"Query Type"{B}                 LABEL_LINE(QUERY_TYPE, LABEL);
{B}*"Estimated Accessed Rows"{B}    LABEL_LINE(EST_ACCESSED, LABEL);
{B}*"Estimated Used Rows"{B}        LABEL_LINE(EST_USED, LABEL);
{B}*"Rows Returned"{B}              LABEL_LINE(RETURNED, LABEL);
{B}*"Stats Collection Type"{B}      LABEL_LINE(OTHER, LAST_OF_HEADER);
{B}*"Accessed Rows"{B}              LABEL_LINE(ACCESSED, LABEL);
{B}*"Used Rows"{B}                  LABEL_LINE(USED, LABEL);
{B}*"SQL Process Busy Time"{B}      LABEL_LINE(BUSY_TIME, LABEL);
{B}*"SQL "("Space"|"Heap")" Used"{B} LABEL_LINE(MEMORY, LABEL);
{B}*"Reply Message Bytes"{B}        LABEL_LINE(LAST_COUNTER, LABEL);

{B}*"Source String" {
    plangate_text source = statistics_source(text_between(yytext, scan_end(&yyextra->scan)));
    plangate_text rest = scan_line_at(&yyextra->scan, source.size ? text_end(source) : yytext);
    yylval->line = (struct labelled){LABEL_SOURCE, source};
    yyextra->scan.lines_done += (uint32_t)text_count(text_between(yytext, rest.data), '\n');
    SKIP_LINE(rest);
    return LABEL;
}

<*>{
    {B}*"LC"{B}+"RC"{B}+"Id"{B}                 HEADING_LINE(OPERATORS);
    {B}*"Id"{B}+"LCId"{B}                       HEADING_LINE(OPERATORS_ID_FIRST);
    {B}*"Id"{B}+"DOP"{B}+"Table Name"           HEADING_LINE(TABLES);
    {B}*"Id"{B}+"DOP"{B}+"EstRows"              HEADING_LINE(TABLES_ON_ONE_LINE);
    {B}*"Table Name"                            HEADING_LINE(TABLES_OLDER);
    {B}*"Id"{B}+"TDB"                           HEADING_LINE(BIG_OPERATORS);
    {B}*("--- ".*)?\n                           scan_count_line(&yyextra->scan);
}

    /* The further lines of a heading. */
<TABLE>{B}*("EstRowsAccess"|"Records Accessed"|"Estimated/Actual"|("Time"|"Est."|"Used"){B}).*\n {
    scan_count_line(&yyextra->scan);
}

<TABLE>. {
    yylval->text = LINE_FROM_MATCH;
    SKIP_LINE(yylval->text);
    return ROW;
}

.   LABEL_LINE(OTHER, LABEL);

%%

DEFINE_SCANNER(neoview_statistics_run, neoview_statistics_parse)
