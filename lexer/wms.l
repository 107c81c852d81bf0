/* The WMS command language, with what a pasted client transcript adds to it.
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

%x KEYWORDS NAMES VALUE SQL

%%

%{
    static const int conditions[] = {[WORDS_KEYWORDS] = KEYWORDS, [WORDS_ONE_NAME] = NAMES,
                                     [WORDS_NAMES] = NAMES, [WORDS_VALUE] = VALUE, [WORDS_SQL] = SQL};
    if (!yyextra->last_token.data)
        SKIP_TO(skip_banner(yyextra));
    BEGIN(yyextra->in_command ? conditions[yyextra->mode] : INITIAL);
%}

<*>{
    {BLANK}+|\n|"--".*      /* nothing */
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

{WORD}|. {
    yyextra->in_command = true;
    BEGIN(KEYWORDS);
    SKIP_TO(yytext);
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
