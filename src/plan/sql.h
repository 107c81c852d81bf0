/* Tells the literals in SQL, and in the expressions that plans print, from the rest. */
#ifndef PLAN_SQL_H
#define PLAN_SQL_H

#include "base/text.h"

enum sql_kind {
    SQL_SPACE,
    SQL_COMMENT,
    SQL_NAME,
    SQL_LITERAL,
    SQL_OPEN_LITERAL, /* The text ends before its closing quote. */
    SQL_SYMBOL,       /* One byte. */
};

struct sql_word {
    enum sql_kind kind;
    plangate_text text;
};

/* Takes the next word from `sql`, which must not be empty. */
struct sql_word sql_take(plangate_text *sql);

/* Takes the next statement, with its `;`. */
plangate_text sql_take_statement(plangate_text *sql);

/* Drops leading blanks and comments. */
plangate_text sql_skip_comments(plangate_text sql);

#endif
