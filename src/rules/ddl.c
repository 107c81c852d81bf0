/* What Db2's definitions share: their domains, their omissions, and their place in the services. */
#include "rules/script.h"
#include "sql/tokens.h"

#include <stdarg.h>
#include <stdio.h>

enum {
    MAX_OBJECTS = 4 * PLANGATE_MAX_RULES
};

bool ddl_begin(struct script *script, plangate_text verb)
{
    script->in_command = script->in_ddl = script->run->rules->ddl.has_any = true;
    script->mode = WORDS_DDL;
    script->ddl = (struct ddl_draft){0};
    return !script->run->options.strict ||
           script_fail(script, verb, "this statement is Db2's, and a real WMS would refuse it");
}

bool ddl_omit(struct script *script, plangate_text place, const char *format, ...)
{
    plangate_rules *rules = script->run->rules;
    char message[sizeof script->run->error->message];
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    for (char *line_end = message; (line_end = strchr(line_end, '\n'));)
        *line_end = ' ';
    plangate_omission *omission = ARENA_ARRAY(&rules->arena, plangate_omission, 1);
    const plangate_omission **slot = LIST_ADD(&rules->arena, rules->omissions);
    if (!omission || !slot)
        return script_no_memory(script->run);
    *omission = (plangate_omission){script_keep(script, text_of_string(message)), script->path,
                                    script_line(script, place)};
    *slot = omission;
    rules->view.omissions = rules->omissions.items;
    rules->view.omission_count = rules->omissions.count;
    return omission->message;
}

const char *ddl_skip(struct script *script, plangate_text verb, bool is_omission)
{
    plangate_text rest = text_between(verb.data, scan_end(&script->scan));
    plangate_text statement = sql_take_statement(&sql_any_dialect, &rest);
    if (!ddl_begin(script, verb))
        return NULL;
    script->in_command = false;
    script->mode = WORDS_KEYWORDS;
    /* One that lacks its semicolon must not swallow the definitions after it. */
    if (text_contains_nocase(statement, "\nCREATE ") || text_contains_nocase(statement, "\nADD ") ||
        !text_ends_nocase(text_trim_end(statement), ";")) {
        script_fail(script, verb, "this statement does not end\nadd a ';'");
        return NULL;
    }
    if (is_omission &&
        !ddl_omit(script, verb, "%.*s has no counterpart, and is left out", TEXT_ARGS(verb)))
        return NULL;
    return text_end(statement);
}

void *ddl_object(struct script *script, plangate_text place, size_t size)
{
    plangate_rules *rules = script->run->rules;
    if (rules->ddl.count++ == MAX_OBJECTS) {
        script_fail(script, place, "a script can have at most %d thresholds, work classes and sets",
                    MAX_OBJECTS);
        return NULL;
    }
    void *object = arena_alloc(&rules->arena, size);
    if (!object)
        script_no_memory(script->run);
    return object ? memset(object, 0, size) : NULL;
}

/* Each superclass has a subclass of the same default name, so a subclass goes by both. */
static struct service *subclass_named(struct script *script, const struct service *superclass,
                                      plangate_text name)
{
    const char *own = script_name(script, name);
    const char *kept = own ? script_qualified_name(script, superclass->view.name, own) : NULL;
    return kept ? service_called(script, kept, name) : NULL;
}

bool ddl_domain(struct script *script, plangate_text name, plangate_text superclass)
{
    struct ddl_scope *scope = script->ddl.scope =
        ddl_object(script, script->last_token, sizeof *scope);
    if (!scope || !name.size)
        return scope;
    struct service *outer = service_named(script, superclass.size ? superclass : name);
    struct service *inner = outer && superclass.size ? subclass_named(script, outer, name) : outer;
    if (!inner)
        return false;
    outer->exists = inner->exists = true;
    if (inner != outer)
        inner->superclass = outer;
    scope->service = inner;
    return true;
}

static bool applies(const struct rule *rule, const struct service *service)
{
    const struct ddl_scope *scope = rule->scope;
    if (!scope || rule->is_disabled || scope->is_disabled)
        return false;
    return !scope->service || scope->service == service || scope->service == service->superclass;
}

static bool extend_list(plangate_rules *rules, const struct service *service,
                        plangate_rule_type type, plangate_rule_list *list)
{
    const plangate_rule **items =
        ARENA_ARRAY(&rules->arena, const plangate_rule *, HASH_COUNT(rules->rules));
    if (!items)
        return false;
    uint32_t count = 0;
    for (const struct rule *rule = rules->rules; rule; rule = rule->hh.next)
        if (rule->view.type == type && applies(rule, service))
            items[count++] = &rule->view;
    for (uint32_t i = 0; i < list->count; i++)
        if (!applies((const struct rule *)list->items[i], service))
            items[count++] = list->items[i];
    *list = (plangate_rule_list){count, items};
    return true;
}

bool ddl_publish(plangate_rules *rules, struct service *service)
{
    return !rules->ddl.has_any ||
           (extend_list(rules, service, PLANGATE_RULE_COMP, &service->view.compilation) &&
            extend_list(rules, service, PLANGATE_RULE_EXEC, &service->view.execution));
}
