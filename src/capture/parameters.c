#include "capture/parameters.h"

#include "base/hash.h"
#include "base/number.h"
#include "base/pattern.h"

#include <stdio.h>

/* One that is written by number, or as ?, is named by its number. */
struct parameter {
    plangate_text name;
    plangate_text value;
    uint32_t number; /* Among those without a value. */
    bool is_used;
    UT_hash_handle hh;
};

struct binding {
    const struct sql_dialect *dialect;
    struct parameter *parameters;
    uint32_t seen; /* Distinct parameters so far. */
    uint32_t unbound;
    struct arena arena;
};

static struct parameter *parameter_named(struct binding *binding, plangate_text name)
{
    struct parameter *parameter;
    HASH_FIND(hh, binding->parameters, name.data, name.size, parameter);
    if (parameter)
        return parameter;
    parameter = allocated(ARENA_ARRAY(&binding->arena, struct parameter, 1));
    *parameter = (struct parameter){.name = {keep_text(&binding->arena, name), name.size}};
    HASH_ADD_KEYPTR(hh, binding->parameters, parameter->name.data, name.size, parameter);
    allocated(parameter->hh.tbl);
    return parameter;
}

static struct parameter *parameter_at(struct binding *binding, uint32_t position)
{
    char name[16];
    return parameter_named(
        binding, (plangate_text){name, (size_t)snprintf(name, sizeof name, "%u", position)});
}

/* Takes an expression, up to a comma outside brackets. */
static plangate_text take_value(const struct sql_dialect *dialect, plangate_text *values)
{
    struct sql_lexer lexer = {.dialect = dialect};
    const char *start = values->data;
    for (int depth = 0; values->size;) {
        struct sql_token token = sql_take(&lexer, values);
        char sign = (char)(token.kind == SQL_SYMBOL ? token.text.data[0] : ' ');
        depth += (sign == '(' || sign == '[') - (sign == ')' || sign == ']');
        if (sign == ',' && !depth)
            return text_trim(text_between(start, token.text.data));
    }
    return text_trim(text_between(start, values->data));
}

static void read_values(struct binding *binding, plangate_text values)
{
    for (uint32_t position = 1; values.size; position++) {
        plangate_text value = take_value(binding->dialect, &values);
        plangate_text rest = text_skip(value, "$:@");
        plangate_text name = text_take_identifier(&rest);
        if (name.size && pattern_take(&rest, "%{ }=%{ }"))
            parameter_named(binding, name)->value = rest;
        else
            parameter_at(binding, position)->value = value;
    }
}

/* After an operand, ? and @ are operators, and a colon is part of a slice or a cast. */
static bool ends_operand(struct sql_token token)
{
    if (token.kind != SQL_NAME)
        return token.kind == SQL_LITERAL || text_is_nocase(token.text, ")") ||
               text_is_nocase(token.text, "]");
    return !is_among_words(
        token.text,
        TEXT("all and any asc between by case distinct else escape fetch first from having ilike "
             "in interval is like limit next not offset on or regexp returning select "
             "set then to values when where zone"));
}

/* Takes a parameter that has a name or a number, and returns that; otherwise nothing. */
static plangate_text take_name(plangate_text *sql)
{
    static const struct {
        const char *before, *after;
    } forms[] = {{"$", ""},
                 {":", ""},
                 {":'", "'"},
                 {"@", ""},
                 {"sqlc.arg(", ")"},
                 {"sqlc.arg('", "')"},
                 {"sqlc.narg(", ")"},
                 {"sqlc.narg('", "')"},
                 {"sqlc.slice(", ")"},
                 {"sqlc.slice('", "')"},
                 {"%(", ")s"}};
    for (size_t i = 0; i < COUNT_OF(forms); i++) {
        plangate_text rest = *sql;
        if (!text_starts_nocase(rest, forms[i].before))
            continue;
        rest = text_drop(rest, strlen(forms[i].before));
        plangate_text name = pattern_matches(rest, "\"") ? NO_TEXT : text_take_identifier(&rest);
        uint32_t number;
        if (name.size && text_starts_nocase(rest, forms[i].after) &&
            (forms[i].before[0] != '$' || count_parse(name, &number))) {
            *sql = text_drop(rest, strlen(forms[i].after));
            return name;
        }
    }
    return NO_TEXT;
}

static void add_parameter(struct binding *binding, struct parameter *parameter, struct buffer *out)
{
    if (!parameter->is_used) {
        parameter->is_used = true;
        binding->seen++;
        /* A named one may be given its value by position. */
        struct parameter *alike =
            is_digit(parameter->name.data[0]) ? parameter : parameter_at(binding, binding->seen);
        alike->is_used |= !parameter->value.size;
        parameter->value = parameter->value.size ? parameter->value : alike->value;
        parameter->number = parameter->value.size ? 0 : ++binding->unbound;
    }
    plangate_text rest = parameter->value;
    if (rest.size)
        sql_take(&(struct sql_lexer){.dialect = binding->dialect}, &rest);
    if (parameter->number)
        buffer_printf(out, "$%u", parameter->number);
    else
        buffer_printf(out, rest.size ? " (%.*s)" : " %.*s ", TEXT_ARGS(parameter->value));
}

static void add_statement(struct binding *binding, plangate_text sql, struct buffer *out)
{
    struct sql_lexer lexer = {.dialect = binding->dialect};
    uint32_t marks = 0;
    for (struct sql_token previous = {SQL_SYMBOL, NO_TEXT}; sql.size;) {
        bool may_be_parameter =
            sql.data[0] == '$' ||
            ((strchr(":@?%", sql.data[0]) || text_starts_nocase(sql, "sqlc.")) &&
             !ends_operand(previous));
        plangate_text name = may_be_parameter ? take_name(&sql) : NO_TEXT;
        bool is_mark = may_be_parameter && !name.size &&
                       (text_take_nocase(&sql, "?") || text_take_keyword(&sql, "%s"));
        if (name.size || is_mark) {
            add_parameter(binding,
                          is_mark ? parameter_at(binding, ++marks) : parameter_named(binding, name),
                          out);
            buffer_add(out, is_mark ? " " : "");
            previous.kind = SQL_LITERAL;
            continue;
        }
        struct sql_token token = sql_take(&lexer, &sql);
        bool is_doubled = token.kind == SQL_SYMBOL && sql.size &&
                          sql.data[0] == token.text.data[0] && strchr(":@?", sql.data[0]);
        /* JDBC doubles the operator ?, which would otherwise be a parameter. */
        buffer_add_text(out, (plangate_text){token.text.data,
                                             token.text.size + (is_doubled && sql.data[0] != '?')});
        sql = text_after(sql, is_doubled);
        if (token.kind != SQL_SPACE && token.kind != SQL_COMMENT)
            previous = token;
    }
}

plangate_text bind_parameters(const struct sql_dialect *dialect, plangate_text sql,
                              plangate_text values, struct buffer *out, uint32_t *unbound)
{
    struct binding binding = {.dialect = dialect};
    read_values(&binding, values);
    add_statement(&binding, sql, out);
    *unbound = binding.unbound;
    plangate_text spare = NO_TEXT;
    for (const struct parameter *parameter = binding.parameters; parameter && !spare.size;
         parameter = parameter->hh.next)
        spare = parameter->is_used ? NO_TEXT : parameter->value;
    HASH_CLEAR(hh, binding.parameters);
    arena_free(&binding.arena);
    return spare;
}
