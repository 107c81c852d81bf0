/* The predicates, the notes and the remote SQL that follow the table. */
#include "base/number.h"
#include "engines/oracle/reader.h"
#include "engines/phrases.h"

bool oracle_entry_is_open(const struct oracle_reader *reader)
{
    int depth = 0;
    char quote = 0;
    for (plangate_text rest = reader->entry ? *reader->entry : NO_TEXT;
         (rest = text_after(rest, text_span_any(rest, "()'"))).size; rest = text_drop(rest, 1)) {
        if (rest.data[0] == '\'')
            quote = (char)!quote;
        else if (!quote)
            depth += rest.data[0] == '(' ? 1 : -1;
    }
    return quote || depth > 0;
}

static bool start_entry(struct oracle_reader *reader, uint32_t id, plangate_text key,
                        plangate_text value)
{
    struct builder *builder = reader->builder;
    if (id != PLANGATE_NONE && id >= reader->by_id.count)
        return build_fail(builder, scan_place(&reader->scan, NO_TEXT),
                          "incomplete plan: its table has no row with the id %u" DUMP_AGAIN, id);
    struct node *node = reader->subject =
        id == PLANGATE_NONE ? reader->subject : reader->by_id.items[id];
    reader->entry_line = reader->scan.token_line;
    reader->entry = &reader->unused_entry;
    *reader->entry = value;
    if (!node)
        return true;
    if (!build_token(builder, node, (plangate_token){key, value, PLANGATE_TOKEN_EXPRESSION}))
        return false;
    reader->entry = (plangate_text *)&node->op.tokens[node->op.token_count - 1].value;
    return true;
}

/* A line may start like a predicate where it is the rest of one. */
bool oracle_predicate(struct oracle_reader *reader, uint32_t id)
{
    const size_t longest_checked = 1 << 14;
    if (reader->entry && reader->entry->size < longest_checked && id == PLANGATE_NONE &&
        oracle_entry_is_open(reader)) {
        oracle_join_line(reader);
        return true;
    }
    plangate_text key = text_head(reader->line, text_span_any(reader->line, "("));
    if (!start_entry(reader, id, key, text_drop(reader->line, key.size)))
        return false;
    if (reader->subject)
        oracle_facts_of(reader->subject)->has_predicate = true;
    return true;
}

bool oracle_remote_sql(struct oracle_reader *reader, uint32_t id)
{
    return start_entry(reader, id, TEXT("remote sql"), reader->line);
}

bool oracle_note(struct oracle_reader *reader)
{
    plangate_plan *plan = reader->builder->plan;
    plangate_text note = reader->line;
    plangate_text degree = after_phrase(note, "Degree of Parallelism is ");
    count_take(&degree, &reader->degree);
    if (text_starts_nocase(note, "dynamic s") || text_starts_nocase(note, "rule based optimizer"))
        plan->missing_statistics.value = 1;
    if (text_ends_nocase(note, "used for this statement") &&
        (text_starts_nocase(note, "SQL p") || text_starts_nocase(note, "outline")))
        reader->by_id.items[0]->op.traits |= PLANGATE_STEERED;
    reader->entry = NULL;
    reader->has_notes = true;
    return build_token(reader->builder, reader->by_id.items[0],
                       (plangate_token){TEXT("note"), note, PLANGATE_TOKEN_TEXT});
}

void oracle_join_line(struct oracle_reader *reader)
{
    if (reader->entry)
        scan_join(reader->entry, reader->line, true);
}

bool oracle_end_sections(struct oracle_reader *reader)
{
    struct builder *builder = reader->builder;
    if (reader->subject && reader->subject->opens != PLANGATE_FRAGMENT_REMOTE &&
        oracle_entry_is_open(reader))
        return build_fail(builder, (struct place){.line = reader->entry_line},
                          "incomplete plan: this predicate does not end" DUMP_AGAIN);
    for (uint32_t i = 0; i < builder->nodes.count && reader->has_predicates; i++) {
        const struct node *node = builder->nodes.items[i];
        if (oracle_facts_of(node)->is_starred && !oracle_facts_of(node)->has_predicate)
            return build_fail_at(
                builder, node, "incomplete plan: the predicate of this row is missing" DUMP_AGAIN);
    }
    return true;
}
