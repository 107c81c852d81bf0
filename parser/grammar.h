/* What every grammar shares. */
#ifndef PARSER_GRAMMAR_H
#define PARSER_GRAMMAR_H

/* Lists are left-recursive and nothing nests, so a small stack never has to grow. */
#define YYINITDEPTH 32
#define YYMAXDEPTH YYINITDEPTH

/* An action is one call, which has recorded its reason if it returns false. */
#define TRY(call)    \
    do {             \
        if (!(call)) \
            YYABORT; \
    } while (0)

#endif
