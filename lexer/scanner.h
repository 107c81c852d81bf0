/* What every scanner shares. Each scans one whole text in place, so tokens are slices of it.
 *
 * A scanner's `extra-type` points at a structure with a `struct scan scan`. */
#ifndef LEXER_SCANNER_H
#define LEXER_SCANNER_H

#include "base/scan.h"

#ifdef YY_TRAILING_MASK
#error "trailing context of variable length makes flex allocate more than a scan holds"
#endif

/* Stock flex prints and exits here. No path leads here: memory comes from the scan, the buffer
 * never grows, and every start condition has a rule for any byte. */
#define YY_FATAL_ERROR(message) __builtin_unreachable()

/* Stock flex also ends each match with a NUL, which would keep an action from looking further
 * on. */
#undef YY_DO_BEFORE_ACTION
#define YY_DO_BEFORE_ACTION        \
    yytext = yy_bp;                \
    yyleng = (int)(yy_cp - yy_bp); \
    SKIP_TO(yy_cp);

#define YY_USER_ACTION           \
    yyextra->scan.token = MATCH; \
    yyextra->scan.token_line = yyextra->scan.lines_done;

#define MATCH ((plangate_text){yytext, (size_t)yyleng})

/* From the match, or from just after it, to the end of its line. */
#define LINE_FROM_MATCH scan_line_at(&yyextra->scan, yytext)
#define REST_OF_LINE scan_line_at(&yyextra->scan, yytext + yyleng)

/* Goes on at `place`, so that the bytes in between, found with memchr, never pass through the
 * DFA. */
#define SKIP_TO(place) (yyg->yy_c_buf_p = (char *)(place), yyg->yy_hold_char = *yyg->yy_c_buf_p)

/* Goes on after the line that `line` is the end of. */
#define SKIP_LINE(line) (SKIP_TO((line).data + (line).size + 1), scan_count_line(&yyextra->scan))

/* Ends a scanner's file: defines its allocator, and `bool run(extra-type)`, which calls `parse`. */
#define DEFINE_SCANNER(run, parse)                                         \
    void *yyalloc(yy_size_t size, yyscan_t scanner)                        \
    {                                                                      \
        return scan_alloc(&yyget_extra(scanner)->scan, size);              \
    }                                                                      \
    void *yyrealloc(void *memory, yy_size_t size, yyscan_t scanner)        \
    {                                                                      \
        YY_FATAL_ERROR("a buffer in place never grows");                   \
    }                                                                      \
    void yyfree(void *memory, yyscan_t scanner)                            \
    {                                                                      \
    }                                                                      \
    bool run(YY_EXTRA_TYPE reader)                                         \
    {                                                                      \
        yyscan_t scanner;                                                  \
        yylex_init_extra(reader, &scanner);                                \
        yy_scan_buffer(reader->scan.text, reader->scan.size + 2, scanner); \
        return parse(scanner, reader) == 0;                                \
    }

#endif
