#include "engines/mysql/accesses.h"

const struct access blank_access = {
    .rows = NAN,
    .filtered = NAN,
    .cost = NAN,
    .actual_rows = NAN,
    .actual_filtered = NAN,
    .actual_loops = NAN,
    .actual_ms = NAN,
};

unsigned mysql_flag_of_buffer(plangate_text words)
{
    if (text_contains_nocase(words, "hash") || text_contains_nocase(words, "BNLH"))
        return ACCESS_HASHED;
    return text_contains_nocase(words, "BKA") || text_contains_nocase(words, "Batched")
               ? ACCESS_BATCHED
               : ACCESS_BUFFERED;
}

bool mysql_stack_operator(struct builder *builder, struct slot *slot, plangate_text description,
                          uint32_t line)
{
    slot->parent = mysql_add_operator(builder, slot->parent, slot->role, description, line);
    slot->role = PLANGATE_ROLE_INPUT;
    return slot->parent;
}

/* Empty for a type that is not known. */
static plangate_text scan_name(const struct access *access)
{
    static const struct {
        plangate_text type;
        plangate_text names[2]; /* The second is for an index that covers the query. */
    } scans[] = {
        {TEXT_OF("all"), {TEXT_OF("table scan"), TEXT_OF("table scan")}},
        {TEXT_OF("ref"), {TEXT_OF("index lookup"), TEXT_OF("covering index lookup")}},
        {TEXT_OF("eq_ref"),
         {TEXT_OF("single-row index lookup"), TEXT_OF("single-row covering index lookup")}},
        {TEXT_OF("range"), {TEXT_OF("index range scan"), TEXT_OF("covering index range scan")}},
        {TEXT_OF("index"), {TEXT_OF("index scan"), TEXT_OF("covering index scan")}},
        {TEXT_OF("const"), {TEXT_OF("constant row from"), TEXT_OF("constant row from")}},
        {TEXT_OF("system"), {TEXT_OF("constant row from"), TEXT_OF("constant row from")}},
        {TEXT_OF("ref_or_null"), {TEXT_OF("index lookup"), TEXT_OF("covering index lookup")}},
        {TEXT_OF("index_subquery"), {TEXT_OF("index lookup"), TEXT_OF("covering index lookup")}},
        {TEXT_OF("unique_subquery"),
         {TEXT_OF("single-row index lookup"), TEXT_OF("single-row covering index lookup")}},
        {TEXT_OF("index_merge"), {TEXT_OF("index merge"), TEXT_OF("index merge")}},
        {TEXT_OF("fulltext"),
         {TEXT_OF("full-text index search"), TEXT_OF("full-text covering index search")}},
    };
    if (access->flags & ACCESS_FUNCTION)
        return TEXT("materialize table function");
    if (access->flags & ACCESS_RECURSIVE)
        return TEXT("scan new records");
    if (access->flags & ACCESS_SKIPS)
        return TEXT("covering index skip scan");
    /* MariaDB has "hash_ALL" for a side that is joined by hash, and "ref|filter". */
    plangate_text type = text_head(access->type, text_span_any(access->type, "|"));
    text_take_nocase(&type, "hash_");
    for (size_t i = 0; i < COUNT_OF(scans); i++)
        if (text_equal_nocase(type, scans[i].type))
            return scans[i].names[(access->flags & ACCESS_COVERS) != 0];
    return NO_TEXT;
}

/* A block without tables says why it needs none. */
static struct node *add_message(struct builder *builder, struct slot slot,
                                const struct access *access)
{
    plangate_text message = access->extra;
    bool has_row = !message.size || text_starts_nocase(message, "No tables used") ||
                   text_starts_nocase(message, "Select tables optimized away") ||
                   text_starts_nocase(message, "No matching min/max");
    bool is_empty =
        text_starts_nocase(message, "Impossible") || text_starts_nocase(message, "No ") ||
        text_starts_nocase(message, "Zero limit") || text_ends_nocase(message, "query is empty") ||
        text_ends_nocase(message, "row not found");
    plangate_text name = has_row    ? TEXT("rows fetched before execution")
                         : is_empty ? TEXT("zero rows")
                                    : TEXT("unplanned block");
    return mysql_stack_operator(builder, &slot, name, access->line) &&
                   mysql_add_token(builder, slot.parent, TEXT("message"), message,
                                   PLANGATE_TOKEN_TEXT)
               ? slot.parent
               : NULL;
}

static bool has_variable_key(plangate_text ref)
{
    while (ref.size)
        if (!text_is_nocase(text_take_until(&ref, ','), "const"))
            return true;
    return false;
}

static bool describe_scan(struct builder *builder, const struct access *access)
{
    struct node *scan = access->scan;
    bool is_table = scan->op.kind == PLANGATE_KIND_SCAN;
    *(is_table ? &scan->op.table : &scan->op.alias) = access->table;
    scan->op.index = scan->op.traits & PLANGATE_VIA_INDEX ? access->key : NO_TEXT;
    scan->op.rows = access->rows;
    scan->op.traits |= access->flags & ACCESS_PUSHES_DOWN ? PLANGATE_FILTERED : 0;
    mysql_facts_of(scan)->uses_other_tables =
        has_variable_key(access->ref) || (access->flags & ACCESS_REPLANNED);
    const plangate_token tokens[] = {
        {TEXT("type"), access->type, PLANGATE_TOKEN_TEXT},
        {TEXT("partitions"), access->partitions, PLANGATE_TOKEN_TEXT},
        {TEXT("possible_keys"), access->possible_keys, PLANGATE_TOKEN_TEXT},
        {TEXT("ref"), access->ref, PLANGATE_TOKEN_TEXT},
        {TEXT("index condition"), access->index_condition, PLANGATE_TOKEN_EXPRESSION},
        {TEXT("Extra"), access->extra, PLANGATE_TOKEN_EXPRESSION},
    };
    for (size_t i = 0; i < COUNT_OF(tokens); i++)
        if (tokens[i].value.size && !build_token(builder, scan, tokens[i]))
            return false;
    return true;
}

static double share_kept(double percent)
{
    return isnan(percent) ? 1 : percent / 100;
}

static bool add_filter(struct builder *builder, struct slot *slot, const struct access *access)
{
    if (!mysql_stack_operator(builder, slot, TEXT("filter"), access->line))
        return false;
    struct node *filter = slot->parent;
    filter->op.rows = access->rows * share_kept(access->filtered);
    /* Where its condition is not printed, it may be the join's. */
    mysql_facts_of(filter)->uses_other_tables = !access->condition.size;
    filter->described = access->condition.size;
    return mysql_add_token(builder, filter, TEXT("condition"), access->condition,
                           PLANGATE_TOKEN_EXPRESSION);
}

static bool add_access(struct builder *builder, struct slot slot, struct access *access)
{
    if (!access->table.size && !access->type.size)
        return (access->top = access->scan = add_message(builder, slot, access));
    plangate_text name = scan_name(access);
    if (!name.size)
        return build_fail(builder, (struct place){.line = access->line},
                          "this table's type of access is not understood" DUMP_AGAIN);
    bool filters = (access->flags & ACCESS_FILTERS) || access->filtered < 100;
    if (filters && !add_filter(builder, &slot, access))
        return false;
    access->top = slot.parent;
    if (!mysql_stack_operator(builder, &slot, name, access->line))
        return false;
    access->scan = slot.parent;
    access->top = filters ? access->top : access->scan;
    return describe_scan(builder, access);
}

static plangate_text join_name(unsigned flags)
{
    if (flags & ACCESS_HASHED)
        return flags & ACCESS_SEMI   ? TEXT("hash semijoin")
               : flags & ACCESS_ANTI ? TEXT("hash antijoin")
                                     : TEXT("inner hash join");
    if (flags & (ACCESS_SEMI | ACCESS_ANTI))
        return flags & ACCESS_SEMI ? TEXT("nested loop semijoin") : TEXT("nested loop antijoin");
    return flags & ACCESS_BATCHED    ? TEXT("batched key access inner join")
           : flags & ACCESS_BUFFERED ? TEXT("block nested loop join")
                                     : TEXT("nested loop inner join");
}

/* An inner hash join keeps the tables before it in memory, and probes them with its own. */
static bool probes_earlier_tables(const struct access *access)
{
    return (access->flags & (ACCESS_HASHED | ACCESS_SEMI | ACCESS_ANTI)) == ACCESS_HASHED;
}

static bool add_join(struct builder *builder, struct slot *slot, struct access *access)
{
    if (!mysql_stack_operator(builder, slot, join_name(access->flags), access->line))
        return false;
    struct node *join = access->join = slot->parent;
    bool may_hide_condition =
        (access->flags & ACCESS_HASHED) &&
        (access->ref.size ||
         ((access->flags & ACCESS_FILTERS) &&
          (!access->condition.size || mysql_names_other_table(access->condition, access->table))));
    join->op.condition = access->join_condition;
    mysql_facts_of(join)->is_unconditional = !access->join_condition.size && !may_hide_condition;
    return mysql_add_token(builder, join, TEXT("join condition"), access->join_condition,
                           PLANGATE_TOKEN_EXPRESSION) &&
           (!probes_earlier_tables(access) || add_access(builder, *slot, access));
}

/* Each table's rows are for one row of those before it, and its cost includes theirs. */
static void set_estimates(plangate_plan *plan, const struct access *accesses, uint32_t count)
{
    double rows = 1;
    double cost = 0;
    for (const struct access *access = accesses; access < accesses + count; access++) {
        double loops = access->flags & ACCESS_HASHED ? 1 : fmax(1, rows);
        access->scan->op.cost = access->top->op.cost = (access->cost - cost) / loops;
        cost = isnan(access->cost) ? cost : access->cost;
        double matches = access->top->op.rows;
        if (access->flags & (ACCESS_SEMI | ACCESS_ANTI))
            matches = fmin(1, matches);
        if (text_starts_nocase(access->type, "hash_") && matches > 1) {
            matches = NAN;
            plan->remedy = "MariaDB prints no rows for a hash join; give the join an index";
        }
        rows *= matches;
        if (access->join) {
            access->join->op.rows = rows;
            access->join->op.cost = access->cost;
        }
    }
}

/* MariaDB's table does not count loops, but each table is read for each row before it. */
static void set_actuals(const struct access *accesses, uint32_t count)
{
    double rows = 1;
    for (const struct access *access = accesses; access < accesses + count; access++) {
        bool is_read_once = access->flags & ACCESS_HASHED;
        bool is_buffered = access->flags & (ACCESS_BUFFERED | ACCESS_BATCHED);
        double loops = isnan(access->actual_loops) || (is_buffered && !is_read_once)
                           ? (is_read_once ? 1 : rows)
                           : access->actual_loops;
        double each = isnan(access->actual_rows) ? 0 : access->actual_rows;
        double kept = each * share_kept(access->actual_filtered);
        double ms = access->actual_ms / fmax(1, loops);
        mysql_set_actuals(access->top, kept, ms, loops);
        mysql_set_actuals(access->scan, each, ms, loops);
        rows = kept * (is_read_once ? rows : loops);
        if (access->join)
            mysql_set_actuals(access->join, rows, NAN, 1);
    }
}

struct node *mysql_add_accesses(struct builder *builder, struct slot slot, struct access *accesses,
                                uint32_t count)
{
    for (uint32_t i = count - 1; i > 0; i--)
        if (!add_join(builder, &slot, &accesses[i]))
            return NULL;
    if (accesses[0].flags & ACCESS_SORTED &&
        !(mysql_stack_operator(builder, &slot, TEXT("sort"), accesses[0].line) &&
          mysql_add_token(builder, slot.parent, TEXT("sort key"), accesses[0].sort_key,
                          PLANGATE_TOKEN_EXPRESSION)))
        return NULL;
    bool has_run = false;
    for (uint32_t i = 0; i < count; i++) {
        struct access *access = &accesses[i];
        slot.parent = i ? access->join : slot.parent;
        if (!access->top && !add_access(builder, slot, access))
            return NULL;
        slot.role = PLANGATE_ROLE_INPUT;
        has_run |= !isnan(access->actual_rows);
    }
    set_estimates(builder->plan, accesses, count);
    if (has_run)
        set_actuals(accesses, count);
    return count > 1 ? accesses[count - 1].join : accesses[0].top;
}

bool mysql_stack_statement(struct builder *builder, struct slot *slot, plangate_kind write,
                           plangate_text target, const struct access *only)
{
    struct mysql_statement statement = mysql_read_statement(builder->plan->summary.statement);
    builder->plan->row_quality = PLANGATE_APPROXIMATE;
    if (write == PLANGATE_KIND_OTHER) {
        write = statement.write;
        target = statement.target;
    }
    if (write != PLANGATE_KIND_OTHER) {
        plangate_text name = write == PLANGATE_KIND_INSERT   ? TEXT("insert into")
                             : write == PLANGATE_KIND_UPDATE ? TEXT("update")
                                                             : TEXT("delete from");
        if (!mysql_stack_operator(builder, slot, name, 0))
            return false;
        slot->parent->op.table = target.size ? target : statement.target;
    }
    /* How far a scan with a filter goes before it has its rows, these layouts do not say. */
    const unsigned hides_share = ACCESS_FILTERS | ACCESS_PUSHES_DOWN | ACCESS_TEMPORARY;
    if (isnan(statement.limit))
        return true;
    if (!mysql_stack_operator(builder, slot, TEXT("limit"), 0))
        return false;
    mysql_facts_of(slot->parent)->limit = statement.limit;
    if (!only || (only->flags & hides_share) || (statement.aggregates && !write))
        slot->parent->op.traits |= PLANGATE_BLOCKING;
    return true;
}
