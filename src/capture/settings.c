#include "capture/settings.h"

#include "base/keyed.h"
#include "capture/parameters.h"

#define ROLE "role"
#define USER "authorization"

static const void *keep_once(struct name_index *pool, const void *bytes, size_t size)
{
    const struct named_item *item = name_index_find(pool, (plangate_text){bytes, size});
    if (item)
        return item->hh.key;
    const char *kept = keep_text(&pool->arena, (plangate_text){bytes, size});
    name_index_add(pool, (plangate_text){kept, size}, 0);
    return kept;
}

/* Which settings a statement ends. */
struct ending {
    const char *name; /* A glob. */
    bool only_local;
    bool spares_roles;
};

static bool is_ended(const struct setting *setting, struct ending ending)
{
    plangate_text name = text_of_string(setting->name);
    bool is_role = text_is_nocase(name, ROLE);
    if ((ending.only_local && !setting->is_local) ||
        (ending.spares_roles && (is_role || text_is_nocase(name, USER))))
        return false;
    return text_matches(name, ending.name, true) || (is_role && strcmp(ending.name, USER) == 0);
}

/* `added` may be NULL. */
static enum settings_effect change(struct session_state *session, struct ending ending,
                                   const struct setting *added)
{
    struct setting items[MAX_SETTINGS];
    struct settings old = session->settings;
    struct settings now = {0};
    for (uint32_t i = 0; i < old.count + (added != NULL); i++) {
        const struct setting *setting = i < old.count ? &old.items[i] : added;
        if (i < old.count && is_ended(setting, ending))
            continue;
        if (now.count == MAX_SETTINGS)
            return TOO_MANY_SETTINGS;
        /* The pool compares the padding too. */
        struct setting *item = memset(&items[now.count++], 0, sizeof *item);
        item->name = setting->name;
        item->sql = setting->sql;
        item->is_local = setting->is_local;
        if (!strchr(item->name, '.'))
            now.key = XXH3_64bits_withSeed(item->sql, strlen(item->sql), now.key);
    }
    now.items = now.count ? keep_once(session->pool, items, now.count * sizeof *items) : NULL;
    session->settings = now;
    return FOLLOWED;
}

void settings_drop_local(struct session_state *session)
{
    change(session, (struct ending){"*", .only_local = true}, NULL);
}

/* NULL unless it is wanted. */
static const char *wanted_name(const struct session_state *session, plangate_text name)
{
    if (text_is_nocase(name, "schema"))
        name = TEXT("search_path");
    else if (is_among_words(name, TEXT("authorization session_authorization")))
        name = TEXT(USER);
    for (const char *const *wanted = session->wanted; *wanted; wanted++)
        if (text_matches(name, *wanted, true))
            return keep_once(session->pool, name.data, name.size);
    return NULL;
}

static enum settings_effect set(struct session_state *session, const char *name, plangate_text sql,
                                bool is_local)
{
    struct setting setting = {name, keep_once(session->pool, sql.data, sql.size), is_local};
    return change(session, (struct ending){name, .only_local = is_local}, &setting);
}

/* `rest` follows the verb, which is SET or RESET. */
static enum settings_effect follow_set(struct session_state *session, plangate_text sql,
                                       plangate_text rest)
{
    rest = text_skip(rest, "@");
    bool is_local = text_take_keyword(&rest, "local");
    while (text_take_keyword(&rest, "session")) /* SESSION AUTHORIZATION may follow SESSION. */
        continue;
    rest = text_skip(rest, ".\"");
    size_t size = 0;
    while (size < rest.size && (is_name_char(rest.data[size]) || rest.data[size] == '.'))
        size++;
    const char *name = wanted_name(session, text_head(rest, size));
    if (!name)
        return NO_EFFECT;
    if (text_starts_nocase(sql, "reset") || (!is_local && text_ends_nocase(sql, " default")))
        return change(session, (struct ending){.name = name}, NULL);
    return set(session, name, sql, is_local);
}

static void add_savepoint(struct session_state *session, uint64_t name)
{
    *(struct savepoint *)allocated(LIST_ADD(&session->pool->arena, session->savepoints)) =
        (struct savepoint){name, session->settings};
}

static uint64_t savepoint_name(plangate_text sql)
{
    text_take_keyword(&sql, "savepoint");
    return key_with_text(0, text_unquote(text_take_identifier(&sql)));
}

static void leave_savepoint(struct session_state *session, plangate_text sql, bool rolls_back)
{
    const uint32_t max_searched = 1000;
    uint64_t name = savepoint_name(sql);
    uint32_t count = session->savepoints.count;
    for (uint32_t i = count; i-- > 1 && count - i <= max_searched;)
        if (session->savepoints.items[i].name == name) {
            if (rolls_back)
                session->settings = session->savepoints.items[i].settings;
            session->savepoints.count = i + rolls_back;
            return;
        }
}

/* `rest` follows the verb. */
static void end_transaction(struct session_state *session, plangate_text rest, bool rolls_back)
{
    if (!text_take_keyword(&rest, "work"))
        text_take_keyword(&rest, "transaction");
    if (text_take_keyword(&rest, "to")) {
        leave_savepoint(session, rest, true);
        return;
    }
    if (rolls_back && session->savepoints.count)
        session->settings = session->savepoints.items[0].settings;
    settings_drop_local(session);
    session->savepoints.count = 0;
    if (text_take_keyword(&rest, "and") && text_take_keyword(&rest, "chain"))
        add_savepoint(session, 0);
}

static enum settings_effect follow_transaction(struct session_state *session, plangate_text verb,
                                               plangate_text rest)
{
    bool is_savepoint = text_is_nocase(verb, "savepoint");
    if (is_savepoint || is_among_words(verb, TEXT("begin start"))) {
        if (!session->savepoints.count)
            add_savepoint(session, 0);
        if (is_savepoint)
            add_savepoint(session, savepoint_name(rest));
    } else if (text_is_nocase(verb, "release")) {
        leave_savepoint(session, rest, false);
    } else if (is_among_words(verb, TEXT("commit end rollback abort"))) {
        end_transaction(session, rest, is_among_words(verb, TEXT("rollback abort")));
    } else {
        return NO_EFFECT;
    }
    return FOLLOWED;
}

enum settings_effect settings_follow(struct session_state *session, plangate_text sql)
{
    plangate_text rest = sql;
    plangate_text verb = text_take_identifier(&rest);
    rest = sql_skip_comments(session->dialect, rest);
    if (is_among_words(verb, TEXT("reset discard")) && text_is_nocase(rest, "all"))
        return change(session, (struct ending){"*", .spares_roles = text_is_nocase(verb, "reset")},
                      NULL);
    if (is_among_words(verb, TEXT("set reset")))
        return follow_set(session, sql, rest);
    if (!text_is_nocase(verb, "use"))
        return follow_transaction(session, verb, rest);
    const char *name = wanted_name(session, verb);
    return name ? set(session, name, sql, false) : NO_EFFECT;
}

/* Takes a call's argument and the sign after it. Empty unless that is a constant, perhaps with a
 * cast, so that no expression from a log is ever run. */
static plangate_text take_constant(const struct sql_dialect *dialect, plangate_text *sql,
                                   const char *sign)
{
    *sql = sql_skip_comments(dialect, *sql);
    if (!sql->size)
        return NO_TEXT;
    struct sql_token token = sql_take(&(struct sql_lexer){.dialect = dialect}, sql);
    *sql = text_trim_start(*sql);
    if (text_take_nocase(sql, "::"))
        text_take_identifier(sql);
    *sql = text_trim_start(*sql);
    bool is_constant =
        token.kind == SQL_LITERAL || is_among_words(token.text, TEXT("true false null"));
    return is_constant && text_take_nocase(sql, sign) ? token.text : NO_TEXT;
}

/* `sql` follows the call's opening bracket. */
static enum settings_effect follow_call(struct session_state *session, plangate_text sql)
{
    plangate_text quoted = take_constant(session->dialect, &sql, ",");
    if (!quoted.size)
        return UNKNOWN_VALUE;
    const char *name = wanted_name(session, text_unquote(quoted));
    if (!name)
        return NO_EFFECT;
    plangate_text value = take_constant(session->dialect, &sql, ",");
    plangate_text scope = value.size ? take_constant(session->dialect, &sql, ")") : NO_TEXT;
    if (!scope.size)
        return strchr(name, '.') ? NO_EFFECT : UNKNOWN_VALUE;
    struct buffer call = {0};
    buffer_printf(&call, "SELECT pg_catalog.set_config(%.*s, %.*s, true)", TEXT_ARGS(quoted),
                  TEXT_ARGS(value));
    enum settings_effect effect = set(session, name, text_of_string(string_of(&call)),
                                      is_among_words(text_unquote(scope), TEXT("true t on yes 1")));
    buffer_free(&call);
    return effect;
}

enum settings_effect settings_follow_calls(struct session_state *session, plangate_text sql,
                                           plangate_text values)
{
    if (!text_contains_nocase(sql, "set_config"))
        return NO_EFFECT;
    struct buffer bound = {0};
    bind_parameters(session->dialect, sql, values, &bound, &(uint32_t){0});
    enum settings_effect worst = NO_EFFECT;
    struct sql_lexer lexer = {.dialect = session->dialect};
    for (sql = text_of_string(string_of(&bound)); sql.size;) {
        if (!text_is_nocase(sql_take(&lexer, &sql).text, "set_config"))
            continue;
        sql = text_trim_start(sql);
        enum settings_effect effect =
            text_take_nocase(&sql, "(") ? follow_call(session, sql) : NO_EFFECT;
        worst = effect > worst ? effect : worst;
    }
    buffer_free(&bound);
    return worst;
}

const char *settings_failure(enum settings_effect effect)
{
    if (effect == TOO_MANY_SETTINGS)
        return "too many settings are in force to follow this one\nreset those that are not needed";
    return effect == UNKNOWN_VALUE
               ? "this call of set_config may change the plans after it, and its arguments are not "
                 "known\ngive it constants, or parameters whose values are logged"
               : NULL;
}
