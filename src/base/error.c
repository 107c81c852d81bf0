#include "base/error.h"

#include <stdio.h>

static void copy_string(char *out, size_t capacity, plangate_text text)
{
    (void)snprintf(out, capacity, "%.*s", TEXT_ARGS(text));
}

plangate_status error_vset(plangate_error *error, plangate_status status, uint64_t line,
                           const char *format, va_list arguments)
{
    if (!error)
        return status;
    char both[sizeof error->message + sizeof error->hint];
    (void)vsnprintf(both, sizeof both, format, arguments);
    plangate_text rest = text_of_string(both);
    *error = (plangate_error){.line = line, .column = line ? 1 : 0};
    copy_string(error->message, sizeof error->message, text_take_until(&rest, '\n'));
    copy_string(error->hint, sizeof error->hint, rest);
    return status;
}

plangate_status error_set(plangate_error *error, plangate_status status, uint64_t line,
                          const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    error_vset(error, status, line, format, arguments);
    va_end(arguments);
    return status;
}

void error_name_file(plangate_error *error, const char *path)
{
    if (error)
        copy_string(error->file, sizeof error->file, text_of_string(path));
}

void error_quote(plangate_error *error, plangate_text line, size_t offset, size_t width)
{
    if (!error)
        return;
    const size_t room = sizeof error->excerpt - 1;
    size_t skipped = line.size > room && offset > room / 2 ? offset - room / 2 : 0;
    plangate_text shown = text_trim_end(text_head(text_after(line, skipped), room));
    copy_string(error->excerpt, sizeof error->excerpt, shown);
    size_t mark = text_head(shown, offset - skipped).size;
    error->column = (uint32_t)offset + 1;
    error->mark = (uint32_t)mark;
    error->width = (uint32_t)text_head(text_after(shown, mark), width).size;
}
