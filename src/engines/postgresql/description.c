/* What a node's name says, and what it reads. */
#include "engines/postgresql/reader.h"

struct qualified_name {
    plangate_join_type join_type;
    bool is_parallel;
    bool is_stage;
};

/* "Right Anti Join", or Greenplum's "EXISTS Join" and "Left Anti Semi". False for other words. */
static bool read_join_type(plangate_text words, plangate_join_type *type)
{
    while (words.size && !text_is_nocase(words, "Join")) {
        plangate_text word = text_take_word(&words);
        if (text_is_nocase(word, "Anti") || text_is_nocase(word, "(Not-In)"))
            *type = PLANGATE_JOIN_ANTI;
        else if (text_is_nocase(word, "Semi") || text_is_nocase(word, "EXISTS") ||
                 text_is_nocase(word, "IN"))
            *type = *type == PLANGATE_JOIN_ANTI ? *type : PLANGATE_JOIN_SEMI;
        else if (text_is_nocase(word, "Left"))
            *type = PLANGATE_JOIN_LEFT;
        else if (text_is_nocase(word, "Right"))
            *type = PLANGATE_JOIN_RIGHT;
        else if (text_is_nocase(word, "Full"))
            *type = PLANGATE_JOIN_FULL;
        else
            return false;
    }
    return true;
}

/* A join's name in the table, without its type. */
static plangate_text without_join_type(plangate_text name, plangate_join_type *type)
{
    plangate_text words = name;
    plangate_text join = text_take_keyword(&words, "Hash")          ? TEXT("hash join")
                         : text_take_keyword(&words, "Merge")       ? TEXT("merge join")
                         : text_take_keyword(&words, "Nested Loop") ? TEXT("nested loop")
                                                                    : name;
    return read_join_type(words, type) ? join : name;
}

static plangate_text without_set_operation(plangate_text name)
{
    plangate_text rest = name;
    text_take_end_nocase(&rest, " All");
    return text_take_end_nocase(&rest, " Intersect") || text_take_end_nocase(&rest, " Except")
               ? rest
               : name;
}

bool postgresql_is_qualifier(plangate_text word)
{
    return text_is_nocase(word, "Parallel") || text_is_nocase(word, "Async") ||
           text_is_nocase(word, "Partial") || text_is_nocase(word, "Finalize") ||
           text_is_nocase(word, "Streaming");
}

static const struct operator_row *look_up(plangate_text name, struct qualified_name *qualified)
{
    *qualified = (struct qualified_name){.join_type = PLANGATE_JOIN_INNER};
    const struct operator_row *row = name_table_find(&postgresql_nodes, name);
    if (row)
        return row;
    qualified->is_parallel = text_take_nocase(&name, "Parallel ");
    text_take_nocase(&name, "Async ");
    qualified->is_stage =
        text_take_nocase(&name, "Partial ") || text_take_nocase(&name, "Finalize ");
    if (text_take_nocase(&name, "Streaming "))
        qualified->is_stage |= text_take_nocase(&name, "Partial ");
    if (text_ends_nocase(name, " Scan Backward"))
        text_take_end_nocase(&name, " Backward");
    if (text_ends_nocase(name, " Join"))
        name = without_join_type(name, &qualified->join_type);
    else if (text_starts_nocase(name, "SetOp ") || text_starts_nocase(name, "HashSetOp "))
        name = without_set_operation(name);
    return name_table_find(&postgresql_nodes, name);
}

const struct operator_row *postgresql_node_named(plangate_text name)
{
    return look_up(name, &(struct qualified_name){0});
}

static bool is_built_in(plangate_text function)
{
    static const char *const starts[] = {"generate_",  "unnest",   "json", "regexp_",
                                         "string_to_", "xmltable", "pg_"};
    for (size_t i = 0; i < COUNT_OF(starts); i++)
        if (text_starts_nocase(text_bare_name(function), starts[i]))
            return true;
    return false;
}

void postgresql_set_object(struct node *node, plangate_text object, plangate_text alias)
{
    plangate_operator *op = &node->op;
    bool names_table =
        op->kind == PLANGATE_KIND_SCAN || op->kind == PLANGATE_KIND_UNKNOWN || is_write(op->kind);
    if (op->traits & PLANGATE_FEEDS_FETCH) {
        op->index = object;
    } else if (names_table) {
        op->table = object;
        op->alias = is_name_of(alias, object) ? NO_TEXT : alias;
    } else {
        facts_of(node)->source = object;
        op->alias = alias.size ? alias : text_bare_name(object);
    }
    if (node->remote &&
        !is_write(op->kind)) /* Unlike a join that is pushed down, it has a table. */
        op->traits &= ~(uint32_t)PLANGATE_HIDES_WORK;
    if (op->kind == PLANGATE_KIND_ROUTINE && !is_built_in(object))
        op->traits |= PLANGATE_HIDES_WORK;
}

bool postgresql_name_node(struct postgresql_reader *reader, struct node *node, plangate_text name)
{
    struct builder *builder = reader->builder;
    struct qualified_name qualified;
    const struct operator_row *row = look_up(name, &qualified);
    if (!name.size)
        return build_fail_at(builder, node, "damaged plan: this node has no name" DUMP_AGAIN);
    node->op.kind = PLANGATE_KIND_UNKNOWN;
    if (row) {
        node_take_facts(node, row);
        facts_of(node)->min_inputs = row->inputs;
        node->op.join_type = qualified.join_type;
    }
    node->base_name = row ? name_text(&row->name) : NO_TEXT;
    if (name.size != node->base_name.size)
        node->op.name = build_lower_case(builder, name);
    node->op.traits |= qualified.is_stage ? PLANGATE_PARTIAL : 0;
    facts_of(node)->is_parallel = qualified.is_parallel;
    if (text_is_nocase(node->base_name, "gather merge"))
        node->op.traits |= PLANGATE_KEEPS_ORDER;
    if (node->opens != PLANGATE_FRAGMENT_REMOTE)
        return builder->status == PLANGATE_OK;
    node->op.traits |= PLANGATE_HIDES_WORK;
    return build_remote(builder, node);
}
