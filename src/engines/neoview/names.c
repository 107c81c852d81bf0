/* Operator names, which may be cut short or new. */
#include "engines/neoview/reader.h"

static size_t common_prefix(const struct name *a, const struct name *b)
{
    size_t size = 0;
    while (size < a->size && a->text[size] == b->text[size])
        size++;
    return size - (size && a->text[size - 1] == '_');
}

static bool complete(struct node *node, plangate_text prefix)
{
    size_t count;
    const struct operator_row *first = name_table_complete(&neoview_operators, prefix, &count);
    for (size_t i = 1; i < count; i++)
        if (first[i].kind != first->kind || first[i].join_type != first->join_type)
            return false;
    if (!count)
        return false;
    node_take_facts(node, first);
    size_t certain = common_prefix(&first->name, &first[count - 1].name);
    node->name_is_cut = count > 1;
    node->op.name.size = certain > prefix.size ? certain : prefix.size;
    return true;
}

static void guess_from_words(plangate_operator *op)
{
    op->kind = PLANGATE_KIND_UNKNOWN;
    if (text_ends_nocase(op->name, "_scan"))
        op->kind = PLANGATE_KIND_SCAN;
    if (!text_ends_nocase(op->name, "_join"))
        return;
    op->kind = PLANGATE_KIND_JOIN;
    for (plangate_join_method method = PLANGATE_JOIN_NESTED; method <= PLANGATE_JOIN_HASH; method++)
        if (text_contains_nocase(op->name, plangate_join_method_name(method)))
            op->join_method = method;
    for (plangate_join_type type = PLANGATE_JOIN_LEFT; type <= PLANGATE_JOIN_ANTI; type++)
        if (text_contains_nocase(op->name, plangate_join_type_name(type)))
            op->join_type = type;
}

static bool look_up(struct node *node, plangate_text name, bool may_be_cut)
{
    const struct operator_row *row = name_table_find(&neoview_operators, name);
    if (row)
        node_take_facts(node, row);
    return row || (may_be_cut && complete(node, name));
}

void neoview_name_operator(struct builder *builder, struct node *node, plangate_text name,
                           bool may_be_cut)
{
    if (look_up(node, name, may_be_cut))
        return;
    plangate_text sampled = name;
    bool known = text_take_nocase(&sampled, "sample_") && look_up(node, sampled, may_be_cut);
    node->op.name = build_lower_case(builder, name);
    node->name_is_cut = may_be_cut;
    if (!known)
        guess_from_words(&node->op);
}

static bool lacks_stage(const plangate_operator *op)
{
    return (op->traits & PLANGATE_PARTIAL) && !text_ends_nocase(op->name, "_root") &&
           !text_ends_nocase(op->name, "_leaf");
}

static void add_stage(struct node *node, const char *stage)
{
    plangate_operator *op = &node->op;
    size_t count;
    const struct operator_row *rows = name_table_complete(&neoview_operators, op->name, &count);
    for (size_t i = 0; i < count; i++)
        if (text_is_nocase(text_after(name_text(&rows[i].name), op->name.size), stage)) {
            op->name = name_text(&rows[i].name);
            node->name_is_cut = false;
            return;
        }
}

/* Partial aggregates of one name, in a run of operators with one child each. */
struct stages {
    struct node *nodes[3];
    size_t count;
};

/* Two or three have one reading. Four could be two pairs, or one aggregate in four stages. */
static void name_stages(struct stages *stages)
{
    if (stages->count == 2 || stages->count == 3) {
        add_stage(stages->nodes[0], "_root");
        add_stage(stages->nodes[1], stages->count == 2 ? "_leaf" : "_non_leaf");
    }
    if (stages->count == 3)
        add_stage(stages->nodes[2], "_leaf");
    stages->count = 0;
}

void neoview_name_stages(plangate_plan *plan)
{
    struct stages stages = {0};
    for (uint32_t i = 0; i < plan->summary.operator_count; i++) {
        const plangate_operator *op = &plan->nodes[i]->op;
        if (lacks_stage(op)) {
            if (stages.count && !text_equal(op->name, stages.nodes[0]->op.name))
                name_stages(&stages);
            if (stages.count++ < COUNT_OF(stages.nodes))
                stages.nodes[stages.count - 1] = plan->nodes[i];
        }
        if (op->end == i + 1 || plan->nodes[i + 1]->op.end != op->end)
            name_stages(&stages);
    }
}

bool neoview_names_an_operator(plangate_text line)
{
    const size_t shortest_cut = 10;
    while (line.size) {
        plangate_text word = text_take_word(&line);
        size_t count;
        if (word.size >= shortest_cut ? name_table_complete(&neoview_operators, word, &count)
                                      : name_table_find(&neoview_operators, word))
            return true;
    }
    return false;
}
