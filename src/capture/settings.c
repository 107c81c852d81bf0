#include "capture/settings.h"

static plangate_text setting_name(plangate_text sql)
{
    plangate_text name = text_head(sql, 0);
    while (name.size < sql.size &&
           (is_name_char(sql.data[name.size]) || sql.data[name.size] == '.'))
        name.size++;
    return text_is_nocase(name, "schema") ? TEXT("search_path") : name;
}

static bool is_wanted(plangate_text name, const char *const *wanted)
{
    while (*wanted && !text_matches(name, *wanted, true))
        wanted++;
    return *wanted;
}

/* Drops those that `name`, a glob, matches. Returns room for one more. */
static struct setting *drop_settings(struct settings *settings, const char *name, bool only_local,
                                     struct arena *arena)
{
    struct setting *kept = allocated(ARENA_ARRAY(arena, struct setting, settings->count + 1));
    uint32_t count = 0;
    for (uint32_t i = 0; i < settings->count; i++) {
        struct setting setting = settings->items[i];
        if ((only_local && !setting.is_local) ||
            !text_matches(text_of_string(setting.name), name, true))
            kept[count++] = setting;
    }
    *settings = (struct settings){kept, count};
    return &kept[count];
}

bool settings_follow(struct settings *settings, plangate_text sql, const char *const *wanted,
                     struct arena *arena)
{
    plangate_text rest = sql;
    plangate_text verb = text_take_word(&rest);
    bool ends_transaction = is_among_words(verb, TEXT("commit end rollback abort")) &&
                            !text_contains_nocase(rest, "to ");
    if (ends_transaction ||
        (is_among_words(verb, TEXT("reset discard")) && text_is_nocase(rest, "all"))) {
        drop_settings(settings, "*", ends_transaction, arena);
        return true;
    }
    if (!is_among_words(verb, TEXT("set reset use")))
        return is_among_words(verb, TEXT("begin start"));
    rest = text_skip(rest, "@");
    bool is_local = text_take_keyword(&rest, "local");
    text_take_keyword(&rest, "session");
    rest = text_skip(rest, ".\"");
    plangate_text name = text_is_nocase(verb, "use") ? verb : setting_name(rest);
    if (!is_wanted(name, wanted))
        return false;
    struct setting setting = {keep_text(arena, name), keep_text(arena, sql), is_local};
    *drop_settings(settings, setting.name, is_local, arena) = setting;
    settings->count += !text_is_nocase(verb, "reset");
    return true;
}
