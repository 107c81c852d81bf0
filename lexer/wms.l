/* The WMS command language, with what a pasted client transcript adds to it, and Db2's workload
 * definitions.
 *
 * The grammar says which kind of word it wants next, so a keyword can serve as a name. */
%option extra-type="struct script *"
%option reentrant bison-bridge 8bit case-insensitive never-interactive nodefault warn
%option noyywrap noinput nounput noyyalloc noyyrealloc noyyfree

%{
#include "rules/keywords.h"
#include "rules/pasted_session.h"
#include "rules/words.h"
#include "scanner.h"
#include "wms.tab.h"
#define YYSTYPE WMS_STYPE

#define GIVE(token)                                 \
    do {                                            \
        yyextra->last_token = yylval->word.text;    \
        return token;                               \
    } while (0)

/* The same, for a token that the grammar asked for once. */
#define GIVE_ONCE(token)                    \
    do {                                    \
        if (yyextra->mode != WORDS_NAMES)   \
            yyextra->mode = WORDS_KEYWORDS; \
        GIVE(token);                        \
    } while (0)

#define COMPARISON_OF(orders)                                           \
    do {                                                                \
        yylval->word = (struct word){MATCH, orders};                    \
        GIVE(COMPARISON);                                               \
    } while (0)

#define GIVE_WORD(token, value)                         \
    do {                                                \
        yylval->word = (struct word){MATCH, value};     \
        GIVE(token);                                    \
    } while (0)

#define BEGIN_DDL(token) GIVE_WORD(ddl_begin(yyextra, MATCH) ? token : WMS_error, 0)

#define SKIP_DDL(is_omission)                                           \
    do {                                                                \
        const char *next = ddl_skip(yyextra, MATCH, is_omission);       \
        if (!next)                                                      \
            return WMS_error;                                           \
        SKIP_TO(next);                                                  \
    } while (0)

#define BEGIN_COMMAND()                 \
    do {                                \
        yyextra->in_command = true;     \
        yyextra->in_ddl = false;        \
        BEGIN(KEYWORDS);                \
        SKIP_TO(yytext);                \
    } while (0)

#define SKIP_COMMAND()                                      \
    do {                                                    \
        const char *next = skip_command(yyextra, MATCH);    \
        if (!next)                                          \
            return WMS_error;                               \
        SKIP_TO(next);                                      \
    } while (0)
%}

BLANK       [ \t]
SPACE       [ \t\n]
LINE_START  \n{BLANK}*
NAME_CHAR   [a-z0-9_\x80-\xff]
WORD        [a-z_\x80-\xff]{NAME_CHAR}*("-"[a-z]+)?
QUOTED      \"[^"\n]*\"
QUERY_VERB  "HOLD"|"RELEASE"|"CANCEL"|"LOAD"|"REPREPARE"
SQL_VERB    "SELECT"|"INSERT"|"UPDATE"|"DELETE FROM"|"ALTER TABLE"|"CREATE"|"DROP"|"SET"|"CONTROL"|"PREPARE"|"EXECUTE"|"EXPLAIN"|"SHOW"

    /* Db2 reserves few words, so a phrase is one token, and its words stay free for names. */
S           {SPACE}+
END         [^a-z0-9_]
CLASS_SET   "WORK"{S}"CLASS"{S}"SET"
ACTION_SET  "WORK"{S}"ACTION"{S}"SET"
PARTITION   "MEMBER"|"DATABASE"{S}"PARTITION"
DETAIL      ({SPACE}*","{SPACE}*|{S})("SECTION"({S}"INCLUDE"{S}"ACTUALS"{S}"BASE")?|"DETAILS")
COLLECTED   "NONE"|"BASE"|"EXTENDED"|"ON"{S}("COORDINATOR"|"ALL")({S}{PARTITION}"S"?)?|"WITH""OUT"?{S}"DETAILS"{DETAIL}*|"AND"{S}"VALUES"
OTHER_MEASURE "TOTAL""SC"?("MEMBER"|"DB"?"PARTITION")"CONNECTIONS"|"CONNECTIONIDLETIME"|"CONCURRENT"("WORKLOADOCCURRENCES"|("WORKLOAD"|"DBCOORD")"ACTIVITIES")|"UOWTOTALTIME"|"ACTIVITYTOTALRUNTIME""INALLSC"?|"AGG"?"SQLTEMPSPACE"|("SQLROWSREAD"|"CPUTIME")"INSC"|"SORTSHRHEAPUTIL"

%x KEYWORDS NAMES VALUE SQL DDL

%%

%{
    static const int conditions[] = {[WORDS_KEYWORDS] = KEYWORDS, [WORDS_ONE_NAME] = NAMES,
                                     [WORDS_NAMES] = NAMES, [WORDS_VALUE] = VALUE, [WORDS_SQL] = SQL,
                                     [WORDS_DDL] = DDL};
    if (!yyextra->last_token.data)
        SKIP_TO(skip_banner(yyextra));
    BEGIN(yyextra->in_command ? conditions[yyextra->mode] : INITIAL);
%}

<*>{
    {BLANK}+|\n             /* nothing */
    "--"[^ \t\n]*           SKIP_TO(text_end(REST_OF_LINE));
    {LINE_START}"+>"        /* nothing */
    {LINE_START}("SQL>"|"NS%") {
        yyextra->prompted = true;
        yyextra->in_sql_mode = yytext[yyleng - 1] == '>';
    }
    ";" {
        yylval->word.text = MATCH;
        yyextra->in_command = false;
        yyextra->mode = WORDS_KEYWORDS;
        GIVE(';');
    }
}

    /* Between commands. */

"MODE"{BLANK}+("NS"|"SQL")  yyextra->in_sql_mode = to_lower(yytext[yyleng - 1]) == 'l';
"WMSOPEN"|"WMSCLOSE"|"EXIT"|"QUIT"|("?SECTION"|"SPOOL"|"LOG"){BLANK}.* /* nothing */

{QUERY_VERB}{SPACE}+("QUERY"|"QUERIES")/[^a-z0-9_] SKIP_COMMAND();

("INFO"|"STATUS")/[^a-z0-9_] {
    SKIP_COMMAND();
    if (!inquiry_add(yyextra, text_between(yytext, scan_end(&yyextra->scan))))
        return WMS_error;
}

"CREATE"{S}"THRESHOLD"/{END}    BEGIN_DDL(CREATE_THRESHOLD);
"ALTER"{S}"THRESHOLD"/{END}     BEGIN_DDL(ALTER_THRESHOLD);
"DROP"{S}"THRESHOLD"/{END}      BEGIN_DDL(DROP_THRESHOLD);
"CREATE"{S}{CLASS_SET}/{END}    BEGIN_DDL(CREATE_CLASS_SET);
"ALTER"{S}{CLASS_SET}/{END}     BEGIN_DDL(ALTER_CLASS_SET);
"CREATE"{S}{ACTION_SET}/{END}   BEGIN_DDL(CREATE_ACTION_SET);
"ALTER"{S}{ACTION_SET}/{END}    BEGIN_DDL(ALTER_ACTION_SET);

("CREATE"|"ALTER"){S}("WORKLOAD"|"HISTOGRAM"{S}"TEMPLATE")/{END} SKIP_DDL(true);
("CREATE"{S}"SERVICE"{S}"CLASS"|"GRANT"{S}"USAGE")/{END}         SKIP_DDL(true);

("CONNECT"{S}("TO"|"RESET")|"COMMIT"|"TERMINATE"|"SET"{S}"WORKLOAD")/{END} SKIP_DDL(false);

    /* A service of WMS may be called CLASS. */
"ALTER"{S}"SERVICE"{S}"CLASS"/{END} {
    if (yyextra->run->rules->ddl.has_any)
        SKIP_DDL(true);
    else
        BEGIN_COMMAND();
}

{SQL_VERB}/[^a-z0-9_] {
    if (!yyextra->in_sql_mode) {
        script_fail(yyextra, MATCH, "this is SQL, and no WMS command\nput MODE SQL before it");
        return WMS_error;
    }
    SKIP_COMMAND();
}

"OBEY"{BLANK}.*|"@".* {
    yylval->word.text = text_after(MATCH, *yytext == '@' ? 1 : strlen("OBEY"));
    GIVE(OBEY);
}

"*** ERROR" {
    script_fail(yyextra, MATCH, "the transcript shows that the command before this line failed\n"
                                "remove both, or correct the command");
    return WMS_error;
}

{WORD}|. BEGIN_COMMAND();

<DDL>{
    "FOR"{S}"DATABASE"/{END}                    GIVE_WORD(FOR_DATABASE, 0);
    "FOR"{S}("SERVICE"{S}"CLASS"|"WORKLOAD")/{END} GIVE_WORD(FOR_SERVICE, 0);
    "FOR"{S}"STATEMENT"{S}("TEXT"|"REFERENCE"){SPACE}*"x"?('[^']*')+ GIVE_WORD(FOR_STATEMENT, 0);
    "UNDER"                                     GIVE_WORD(UNDER, 0);
    "ACTIVITIES"                                GIVE_WORD(ACTIVITIES, 0);
    "ENFORCEMENT"{S}("DEFAULT"|"DATABASE"|{PARTITION}|"WORKLOAD"{S}"OCCURRENCE")/{END} GIVE_WORD(ENFORCEMENT, 0);
    "ENABLE"                                    GIVE_WORD(SWITCH, true);
    "DISABLE"                                   GIVE_WORD(SWITCH, false);
    "WHEN"                                      GIVE_WORD(WHEN, 0);
    "WHEN"{S}"EXCEEDED"/{END}                   GIVE_WORD(WHEN_EXCEEDED, 0);
    "ADD"                                       GIVE_WORD(DDL_ADD, 0);

    "ESTIMATEDSQLCOST"                          GIVE_WORD(MEASURE, MEASURE_COST);
    "SQLROWSREAD"                               GIVE_WORD(MEASURE, MEASURE_ROWS_READ);
    "SQLROWSRETURNED"                           GIVE_WORD(MEASURE, MEASURE_ROWS_RETURNED);
    "CPUTIME"                                   GIVE_WORD(MEASURE, MEASURE_CPU_TIME);
    "ACTIVITYTOTALTIME"                         GIVE_WORD(MEASURE, MEASURE_TOTAL_TIME);
    {OTHER_MEASURE}                             GIVE_WORD(MEASURE, MEASURE_OTHER);
    "DATATAGINSC"{S}("NOT"{S})?"IN"{SPACE}*"("[0-9, \t\n]*")" GIVE_WORD(DATA_TAGS, MEASURE_OTHER);
    "AND"{S}("QUEUED"("CONNECTIONS"|"ACTIVITIES")|"BLOCKING"{S}"ADMISSION"{S}"FOR")/{END} GIVE_WORD(QUEUE, 0);
    "CHECKING"{S}"EVERY"/{END}                  GIVE_WORD(CHECKING, 0);
    "SECOND""S"?                                GIVE_WORD(UNIT, 1);
    "MINUTE""S"?                                GIVE_WORD(UNIT, 60);
    "HOUR""S"?                                  GIVE_WORD(UNIT, 60 * 60);
    "DAY""S"?                                   GIVE_WORD(UNIT, 24 * 60 * 60);
    [kmg]|"PERCENT"                             GIVE_WORD(SIZE_UNIT, 0);

    "COLLECT"{S}("AGGREGATE"{S})?"ACTIVITY"{S}"DATA"({S}{COLLECTED})*/{END} GIVE_WORD(COLLECT, RESPONSE_OTHER);
    "STOP"{S}"EXECUTION"/{END}                  GIVE_WORD(RESPONSE, RESPONSE_STOP);
    "FORCE"{S}"APPLICATION"/{END}               GIVE_WORD(RESPONSE, RESPONSE_FORCE);
    "CONTINUE"                                  GIVE_WORD(RESPONSE, RESPONSE_CONTINUE);
    "REMAP"{S}"ACTIVITY"{S}"TO"/{END}           GIVE_WORD(REMAP, RESPONSE_REMAP);
    ("NO"|"LOG"){S}"EVENT"{S}"MONITOR"{S}"RECORD"/{END} GIVE_WORD(EVENT_RECORD, 0);
    "PERFORM"{S}"ACTION"/{END}                  GIVE_WORD(PERFORM, 0);

    "WORK"{S}"CLASS"/{END}                      GIVE_WORD(WORK_CLASS, 0);
    "WORK"{S}"TYPE"{S}"READ"/{END}              GIVE_WORD(WORK_TYPE, WORK_READS);
    "WORK"{S}"TYPE"{S}"WRITE"/{END}             GIVE_WORD(WORK_TYPE, WORK_WRITES);
    "WORK"{S}"TYPE"{S}("DML"|"ALL")/{END}       GIVE_WORD(WORK_TYPE, WORK_READS | WORK_WRITES);
    "WORK"{S}"TYPE"{S}("CALL"|"DDL"|"LOAD")/{END} GIVE_WORD(WORK_TYPE, 0);
    "FOR"{S}"TIMERONCOST"{S}"FROM"/{END}        GIVE_WORD(RANGE, PLANGATE_EST_COST);
    "FOR"{S}"CARDINALITY"{S}"FROM"/{END}        GIVE_WORD(RANGE, PLANGATE_EST_CARDINALITY);
    "TO"                                        GIVE_WORD(TO, 0);
    "UNBOUNDED"                                 GIVE_WORD(UNBOUNDED, 0);
    "DATA"{S}"TAG"{S}"LIST"{S}"CONTAINS"{SPACE}*[0-9]+ GIVE_WORD(DATA_TAG, 0);
    "ROUTINES"{S}"IN"{S}"SCHEMA"/{END}          GIVE_WORD(ROUTINES, 0);
    "POSITION"{S}"LAST"/{END}                   GIVE_WORD(LAST, POSITION_LAST);
    "POSITION"{S}"BEFORE"/{END}                 GIVE_WORD(BESIDE, POSITION_BEFORE);
    "POSITION"{S}"AFTER"/{END}                  GIVE_WORD(BESIDE, POSITION_AFTER);
    "POSITION"{S}"AT"/{END}                     GIVE_WORD(AT, POSITION_AT);

    "USING"{S}{CLASS_SET}/{END}                 GIVE_WORD(USING, 0);
    "WORK"{S}"ACTION"/{END}                     GIVE_WORD(WORK_ACTION, 0);
    "ON"{S}"WORK"{S}"CLASS"/{END}               GIVE_WORD(ON_CLASS, 0);
    "PREVENT"{S}"EXECUTION"/{END}               GIVE_WORD(PREVENT, RESPONSE_STOP);
    "COUNT"{S}"ACTIVITY"/{END}                  GIVE_WORD(COUNT_ACTIVITY, RESPONSE_OTHER);
    "MAP"{S}"ACTIVITY"({S}"WITH""OUT"?{S}"NESTED")?/{END} GIVE_WORD(MAP, RESPONSE_OTHER);
    "ACTIVITY"{S}[a-z]+{S}"HISTOGRAM"{S}"TEMPLATE"/{END} GIVE_WORD(HISTOGRAM, 0);

    "+"?[0-9]+("."[0-9]*)?("e"[-+]?[0-9]+)?     GIVE_WORD(FIGURE, 0);
    [a-z_$#@\x80-\xff]({NAME_CHAR}|[$#@])*|{QUOTED} GIVE_WORD(NAME, 0);
    .   GIVE_WORD(*yytext && strchr("(),>", *yytext) ? *yytext : UNKNOWN_WORD, 0);
}

<KEYWORDS>{
    {WORD} {
        yylval->word.text = MATCH;
        GIVE(keyword_token(&yylval->word));
    }
    [0-9]{4}"-"[0-9]{1,2}"-"[0-9]{1,2} {
        yylval->word.text = MATCH;
        GIVE(DATE);
    }
    [0-9]{1,2}":"[0-9]{1,2} {
        yylval->word = (struct word){MATCH, read_time(MATCH)};
        GIVE(TIME);
    }
    [0-9]+"."[0-9]+ {
        yylval->word.text = MATCH;
        GIVE(read_number(yyextra, &yylval->word, true) ? FRACTION : WMS_error);
    }
    [-+]?[0-9]([0-9a-z._]|","[0-9]{3}|"e"[-+])* {
        yylval->word.text = MATCH;
        GIVE(read_number(yyextra, &yylval->word, false) ? NUMBER : WMS_error);
    }
    \"[^"]*\"|"''" {
        yylval->word.text = MATCH;
        GIVE(STRING);
    }
    "="             COMPARISON_OF(PLANGATE_EQUAL);
    "<"             COMPARISON_OF(PLANGATE_BELOW);
    ">"             COMPARISON_OF(PLANGATE_ABOVE);
    "<="            COMPARISON_OF(PLANGATE_BELOW | PLANGATE_EQUAL);
    ">="            COMPARISON_OF(PLANGATE_ABOVE | PLANGATE_EQUAL);
    "<"{BLANK}*">"  COMPARISON_OF(PLANGATE_BELOW | PLANGATE_ABOVE);
}

<NAMES>{NAME_CHAR}+("."{NAME_CHAR}+)*|{QUOTED} {
    yylval->word.text = MATCH;
    GIVE_ONCE(NAME);
}

<VALUE>"ICASE"{SPACE}*"(" {
    yylval->word.text = MATCH;
    GIVE(ICASE);
}

<VALUE>[^ \t\n,();"]+|{QUOTED} {
    yylval->word.text = MATCH;
    GIVE_ONCE(NAME);
}

<SQL>\" {
    if (!read_sql_text(yyextra, yytext, &yylval->word.text))
        return WMS_error;
    SKIP_TO(text_end(yylval->word.text));
    GIVE_ONCE(STRING);
}

<SQL>{WORD} {
    yylval->word.text = MATCH;
    GIVE_ONCE(keyword_token(&yylval->word));
}

<KEYWORDS,NAMES,VALUE,SQL>. {
    yylval->word.text = MATCH;
    GIVE(*yytext && strchr("(),%", *yytext) ? *yytext : UNKNOWN_WORD);
}

%%

/* Every scanner allocates the same three things. */
_Static_assert(sizeof(struct yyguts_t) + sizeof(struct yy_buffer_state) + sizeof(YY_BUFFER_STATE) <=
                   sizeof((struct scan *)0)->memory,
               "flex's state has outgrown a scan's room");

DEFINE_SCANNER(wms_run, wms_parse)
