/* Splits SQL, and the expressions that plans print, into tokens. Masking, keys and the search for a
 * statement's end all go through here, so they agree on what is a literal. */
#ifndef SQL_TOKENS_H
#define SQL_TOKENS_H

#include "base/text.h"

/* How an engine quotes, beyond the standard's '...', "..." and two kinds of comment. */
struct sql_dialect {
    bool nests_comments;
    bool has_hash_comments;  /* # to the end of the line */
    bool has_dollar_quotes;  /* $tag$...$tag$ */
    bool has_escape_strings; /* E'...', in which a backslash escapes */
    bool has_q_quotes;       /* q'[...]' */
    bool escapes_always;     /* A backslash escapes in every string. */
    bool has_double_strings; /* "..." is a string, and `...` a name. */
};

/* For SQL from an unknown engine: every form that is no valid SQL where it is not a literal. */
extern const struct sql_dialect sql_any_dialect;

enum sql_kind {
    SQL_SPACE,
    SQL_COMMENT,
    SQL_NAME,
    SQL_LITERAL,
    SQL_SYMBOL, /* One byte. */
};

struct sql_token {
    enum sql_kind kind;
    plangate_text text;
};

enum {
    SQL_MAX_CLOSER = 66 /* A dollar quote with the longest tag that is a name. */
};

/* Text may come in parts, such as lines: a quote or a comment that one leaves open goes on in the
 * next. Start with `{.dialect = ...}`. */
struct sql_lexer {
    const struct sql_dialect *dialect;
    enum sql_kind open; /* The kind of the token that has not ended; SQL_SPACE for none. */
    uint32_t comment_depth;
    bool escapes;
    uint8_t closer_size;
    char closer[SQL_MAX_CLOSER];
};

/* Takes the next token from `sql`, which must not be empty. */
struct sql_token sql_take(struct sql_lexer *lexer, plangate_text *sql);

/* The bytes that may open a quote or a comment. */
#define SQL_OPENERS "'\"`$#-/"

/* Where the token starts that the byte at `offset` may be part of. Only words stand before it. */
static inline size_t sql_token_start(plangate_text sql, size_t offset)
{
    while (offset && (is_name_char(sql.data[offset - 1]) || sql.data[offset - 1] == '.'))
        offset--; /* A name may go on, or be the prefix of a literal. */
    return offset;
}

/* Drops all up to and with the next `;`. Returns false, having dropped everything, without one. */
bool sql_skip_statement(struct sql_lexer *lexer, plangate_text *sql);

/* Takes the next statement, with its `;`. */
plangate_text sql_take_statement(const struct sql_dialect *dialect, plangate_text *sql);

/* literals.c: as plangate_mask_literals. */
size_t sql_mask(const struct sql_dialect *dialect, plangate_text sql, char *out, bool *in_literal);

/* Drops leading blanks and comments. */
plangate_text sql_skip_comments(const struct sql_dialect *dialect, plangate_text sql);

#endif
