#include "plan/syntax.h"

void build_syntax_error(struct builder *builder, const struct scan *scan, const char *complaint)
{
    plangate_text detail = text_of_string(complaint);
    text_take_nocase(&detail, "syntax error,");
    struct place place = scan_place(scan, text_trim(scan->token));
    bool cut_off = text_starts_nocase(detail, "unexpected end of");
    if (cut_off)
        place =
            (struct place){.line = (uint32_t)text_count(text_trim_end(builder->piece->text), '\n')};
    bool is_statistics = builder->piece->layout->is_statistics;
    build_fail(builder, place, "%s %s: %.*s%s", cut_off ? "incomplete" : "incomplete or damaged",
               is_statistics ? "statistics" : "plan", TEXT_ARGS(detail),
               is_statistics ? GET_AGAIN : DUMP_AGAIN);
}
