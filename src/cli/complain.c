/* Messages that go straight to standard error, as they belong to no report. */
#include "base/error.h"
#include "cli/options.h"
#include "cli/report/diagnostic.h"

#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

bool wants_color(const struct options *options, int descriptor)
{
    if (options->color != COLOR_AUTO)
        return options->color == COLOR_ALWAYS;
    return !text_of_string(getenv("NO_COLOR")).size &&
           !text_is_nocase(text_of_string(getenv("TERM")), "dumb") && isatty(descriptor);
}

void complain_about(const struct options *options, const char *file, const char *severity,
                    const plangate_error *error)
{
    struct style style = {.color = options && wants_color(options, STDERR_FILENO)};
    struct page page = {.style = &style};
    add_diagnostic(&page, file, severity, error);
    (void)fputs(buffer_string(&page.out), stderr);
    page_free(&page);
}

bool complain(const char *format, ...)
{
    plangate_error error;
    va_list arguments;
    va_start(arguments, format);
    error_vset(&error, PLANGATE_REFUSED, 0, format, arguments);
    va_end(arguments);
    complain_about(NULL, "plangate", "error", &error);
    return false;
}
