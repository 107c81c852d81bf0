#include "base/pattern.h"
#include "capture/driver.h"

/* A password with a bare @ or / would be taken for part of the host, and shown in an error. */
static bool has_bare_signs(plangate_text url)
{
    plangate_text rest = text_after(url, text_find_nocase(url, "://") + strlen("://"));
    const char *last = text_last(text_head(rest, text_find_nocase(rest, "?host=")), "@");
    return last && text_span_any(rest, "@/") < (size_t)(last - rest.data) &&
           text_span(rest, ':') < text_span_any(rest, "@/");
}

const struct driver *driver_for(const char *database)
{
    plangate_text url = text_of_string(database);
    bool is_url = pattern_matches(url, "%s://");
    if (is_url && has_bare_signs(url))
        complain("--db is no valid URL\nwrite @ in a password as %%40, and / as %%2F");
    else if (pattern_matches(url, "mysql://") || pattern_matches(url, "mariadb://"))
        return &mysql_driver;
    else if (is_url ? pattern_matches(url, "postgres://") || pattern_matches(url, "postgresql://")
                    : text_has(url, '=') || text_span_any(url, ":@") == url.size)
        return &postgresql_driver;
    else
        complain("--db is not understood\ngive postgresql://user@host/database, "
                 "mysql://user@host/database, or libpq's key=value pairs");
    return NULL;
}

void complain_of_connection(const char *message, const char *password)
{
    struct buffer shown = {0};
    plangate_text rest = text_trim(text_of_string(message));
    for (const char *found; password && *password && (found = strstr(rest.data, password)) &&
                            found < text_end(rest);) {
        buffer_printf(&shown, "%.*s?", (int)(found - rest.data), rest.data);
        rest = text_after(rest, (size_t)(found - rest.data) + strlen(password));
    }
    buffer_add_text(&shown, rest);
    complain("cannot connect: %s", string_of(&shown));
    buffer_free(&shown);
}

bool remedy_mentions(const struct buffer *plan, const char *word)
{
    plangate_plan *read;
    plangate_status status = plangate_plan_read(plan->data, plan->size, &read, NULL);
    check_memory(status);
    bool mentions = read && strstr(plangate_plan_remedy(read, PLANGATE_EST_PEAK_ROWS), word);
    plangate_plan_free(read);
    return mentions;
}
