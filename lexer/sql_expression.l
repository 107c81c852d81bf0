/* An expression that a plan prints. Plans are shared by threads and flex writes into its buffer, so
 * the text passes through a small window. No rule matches more than fits in that: names, literals
 * and comments are measured by sql_take, which also knows how each dialect quotes. */
%option extra-type="struct expression_parser *"
%option reentrant bison-bridge bison-locations 8bit case-insensitive never-interactive nodefault warn
%option noyywrap noinput nounput noyyalloc noyyrealloc noyyfree

%top{
#define YY_BUF_SIZE 160
}

%{
#include "sql_expression.tab.h"
#define YYSTYPE SQL_EXPRESSION_STYPE
#define YYLTYPE SQL_EXPRESSION_LTYPE

/* Stock flex prints and exits here. No path leads here: the window never has to grow. */
#define YY_FATAL_ERROR(message) __builtin_unreachable()

#define YY_INPUT(window, result, room)                             \
    do {                                                           \
        plangate_text part = text_head(yyextra->unread, room);     \
        memcpy(window, part.data, part.size);                      \
        yyextra->unread = text_drop(yyextra->unread, part.size);   \
        (result) = (int)part.size;                                 \
    } while (0)

#define YY_USER_ACTION                                             \
    *yylloc = text_head(yyextra->rest, (size_t)yyleng);            \
    yyextra->rest = text_drop(yyextra->rest, (size_t)yyleng);

/* Makes the match as long as the SQL token that it starts. */
static int take_sql_token(yyscan_t scanner);
%}

NAME    [a-z_$#\x80-\xff][a-z0-9_$#\x80-\xff]{0,20}
SIGN    [-+*/<>=~!@#%^&|?]
NOT     "not "?
FIELD   "year"|"month"|"day"|"hour"|"minute"|"second"
LABEL   ("SubPlan"|"InitPlan")(" "([a-z]{1,12}"_")?[0-9]{1,9})?

%%

[ \t\r\n]                               /* nothing */

"and"                                   return AND;
"or"                                    return OR;
"not"                                   return NOT;
"is "{NOT}("null"|"true"|"false"|"unknown"|"document"|"json") return TEST;
"is "{NOT}("nf""k"?[cd]" ")?"normalized" return TEST;
"is "{NOT}"distinct from"               return COMPARISON;
{NOT}("like"|"ilike"|"similar to"|"regexp")/[ ('] return LIKE;
{NOT}"in"/[ (]                          return IN;
{NOT}"between"/[ (]                     return BETWEEN;
"escape"|"collate"|"at time zone"       return MODIFIER;
"any"|"all"                             return QUANTIFIER;
"case"                                  return CASE;
"when"|"then"|"else"                    return BRANCH;
"end"                                   return END;
"as"                                    return AS;
"asc"|"desc"|"nulls "("first"|"last")   return DIRECTION;
"using "{SIGN}{1,4}                     return DIRECTION;
"from"|"for"|"placing"|("order"|"partition")" by" return SEPARATOR;
"distinct"|"variadic"|"both"|"leading"|"trailing"|"where" return SEPARATOR;
"partial "|"alternatives:"|"rescan "    /* These say nothing about values. */
"over"                                  return OVER;
"filter (where"|"within group ("        return CALL_CLAUSE;
"array["                                return ARRAY;
"extract("[a-z]{1,16}" from "           return EXTRACT;
"cast"" "?"("                           return CAST;
"null"|"true"|"false"|"default"         return CONSTANT;
"\\:"{NAME}                             return PARAMETER;
"?column?"                              return NAME;
"$"[0-9]{1,9}                           return PARAMETER;
("current"[_ ]|"local")("date"|"time"|"timestamp")("("[0-9]")")? return PARAMETER;
("current"|"session")"_user"            return PARAMETER;
"sysdate@!"|"systimestamp@!"            return PARAMETER;
"interval "[-0-9.:']{1,16}" "{FIELD}    return CONSTANT;
"<cache>"|"(+)"                         /* These say nothing about values either. */
"<"[a-z_]{2,24}">"/"("                  return NAME;
("select #"|"subquery#")[0-9]{1,9}      return SUBPLAN;
"hashed "{LABEL}                        return HASHED_SUBPLAN;
{LABEL}                                 return SUBPLAN;
("character"|"bit")" varying"|"double precision" return NAME;
"interval "{FIELD}(" to "{FIELD})?      return NAME;
"with"("out")?" time zone"|"[]"         return TYPE_SUFFIX;

{NAME}|['"`0-9]|"."[0-9]|"--"|"/*" {
    int token = take_sql_token(yyscanner);
    if (token)
        return token;
}

"::"                                    return DOUBLE_COLON;
"="|"<"|">"|"<="|">="|"<>"|"!="         return COMPARISON;
"!"?"~~""*"?                            return LIKE;
[-+*/?(),.:\[\]]                        return yytext[0];
{SIGN}|{SIGN}{1,3}[*<>=~!@#%^&|?]       return OPERATOR;
"|/"|"||/"|":="|" overlaps "            return OPERATOR;
" (returns "[$0-9,]{1,60}")"            /* What an UPDATE's subquery sets. */
"operator("[a-z_]{1,40}"."{SIGN}{1,4}")" return OPERATOR;
.                                       return SQL_EXPRESSION_UNDEF;

<<EOF>> {
    *yylloc = yyextra->rest;
    yyterminate();
}

%%

/* Returns 0 for a comment. */
static int take_sql_token(yyscan_t scanner)
{
    struct expression_parser *parser = yyget_extra(scanner);
    plangate_text *match = yyget_lloc(scanner);
    plangate_text sql = text_between(match->data, text_end(parser->rest));
    struct sql_lexer lexer = {.dialect = parser->dialect};
    struct sql_token token = sql_take(&lexer, &(plangate_text){sql.data, sql.size});
    if (token.kind == SQL_NAME && is_name_char(sql.data[0]))
        token.text.size = text_span(token.text, '.');
    if (token.text.size != match->size) {
        *match = token.text;
        parser->rest = parser->unread = text_drop(sql, token.text.size);
        yy_flush_buffer(((struct yyguts_t *)scanner)->yy_buffer_stack[0], scanner);
    }
    if (lexer.open || token.kind == SQL_SYMBOL)
        return SQL_EXPRESSION_UNDEF;
    return token.kind == SQL_NAME ? NAME : token.kind == SQL_LITERAL ? CONSTANT : 0;
}

_Static_assert(sizeof(struct yyguts_t) + sizeof(struct yy_buffer_state) + YY_BUF_SIZE + 32 <=
                   sizeof((struct scan){0}.memory),
               "flex's state must fit in a scan's memory");

void *yyalloc(yy_size_t size, yyscan_t scanner)
{
    return scan_alloc(&yyget_extra(scanner)->scan, size);
}

void *yyrealloc(void *memory, yy_size_t size, yyscan_t scanner)
{
    YY_FATAL_ERROR("the window never grows");
}

void yyfree(void *memory, yyscan_t scanner)
{
}

bool sql_expression_run(struct expression_parser *parser)
{
    yyscan_t scanner;
    yylex_init_extra(parser, &scanner);
    return sql_expression_parse(scanner, parser) == 0;
}
