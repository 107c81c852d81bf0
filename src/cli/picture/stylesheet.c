#include "cli/picture/stylesheet.h"

#define DARK "@media (prefers-color-scheme: dark)"

static const char theme_css[] = {
#include "theme.css.inc"
};
static const char picture_css[] = {
#include "picture.css.inc"
};

static const plangate_text themes = {theme_css, sizeof theme_css};
static const plangate_text rules = {picture_css, sizeof picture_css};

void add_stylesheet(struct buffer *out)
{
    buffer_add_text(out, themes);
    buffer_add_text(out, rules);
}

/* The first value that the theme gives the variable. */
static plangate_text value_in(plangate_text theme, plangate_text variable)
{
    while (theme.size) {
        plangate_text line = text_trim(text_take_until(&theme, '\n'));
        if (text_equal(text_take_until(&line, ':'), variable))
            return text_trim(text_take_until(&line, ';'));
    }
    return NO_TEXT;
}

static void add_rules_in(struct buffer *out, plangate_text theme)
{
    for (plangate_text rest = rules; rest.size;) {
        size_t plain = text_find_nocase(rest, "var(");
        buffer_add_text(out, text_head(rest, plain));
        rest = text_after(rest, plain);
        if (text_take_nocase(&rest, "var("))
            buffer_add_text(out, value_in(theme, text_take_until(&rest, ')')));
    }
}

void add_plain_stylesheet(struct buffer *out)
{
    add_rules_in(out, themes);
    buffer_add(out, DARK " {\n");
    add_rules_in(out, text_after(themes, text_find_nocase(themes, DARK)));
    buffer_add(out, "}\n");
}
