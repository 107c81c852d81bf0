#include "engines/neoview/formatted.h"

#include "base/number.h"
#include "base/pattern.h"

enum {
    NAME_WIDTH = 20,        /* Of OPERATOR, and of DESCRIPTION. */
    DESCRIPTION_START = 25, /* From the operator's name: the least that any variant has. */
    DESCRIPTION_AFTER_OPT = 32,
    FAKE_CARDINALITY = 100,
};

bool is_formatted_heading(plangate_text line)
{
    if (!text_take_keyword(&line, "LC") || !text_take_keyword(&line, "RC") ||
        !text_take_keyword(&line, "OP") || !text_take_keyword(&line, "OPERATOR"))
        return false;
    text_take_keyword(&line, "OPT");
    return text_take_keyword(&line, "DESCRIPTION") &&
           (text_is_nocase(line, "CARD") || text_is_nocase(line, "CARDINALITY"));
}

/* A number, the dot of a missing child, or the stars of a number that does not fit. */
static size_t link_size(plangate_text line)
{
    size_t size = 0;
    while (size < line.size && is_digit(line.data[size]))
        size++;
    if (size)
        return size;
    return text_starts_nocase(line, "****") ? strlen("****") : text_starts_nocase(line, ".");
}

bool is_formatted_row(plangate_text line)
{
    for (int link = 0; link < 3; link++) {
        size_t size = link_size(line);
        if (!size || size == line.size || !is_blank(line.data[size]))
            return false;
        line = text_skip(text_drop(line, size), " \t");
    }
    return line.size && is_letter(line.data[0]);
}

bool neoview_has_formatted_row(plangate_text text)
{
    const size_t row_size = 100;
    for (size_t i = 0; i < text.size && i < PATTERN_REACH; i++)
        if (is_formatted_row(text_drop(text, i)))
            return neoview_names_an_operator(text_head(text_drop(text, i), row_size));
    return false;
}

/* Flags have one or two letters. So may a table's name, which stands further right. */
static plangate_text take_flags(plangate_text *details, const char *name_start)
{
    plangate_text flags = text_head(*details, 0);
    while (details->size && details->data - name_start < DESCRIPTION_AFTER_OPT) {
        plangate_text word = text_head(*details, text_span_any(*details, " "));
        bool is_small = word.data[0] >= 'a' && word.data[0] <= 'z';
        bool stands_left = word.data - name_start < DESCRIPTION_START;
        if (word.size > 2 || !is_letter(word.data[0]) || (!is_small && !stands_left && !flags.size))
            break;
        flags = text_between(flags.data, text_end(word));
        *details = text_skip(text_drop(*details, word.size), " ");
    }
    return flags;
}

/* "8(rep-b):4(hash2) (m)", which may be cut anywhere, or masked as "#:#". */
static void read_exchange(plangate_operator *op, plangate_text description)
{
    plangate_text top = text_take_until(&description, ':');
    count_take(&top, &op->receivers);
    if (text_starts_nocase(top, "(rep-b"))
        op->traits |= PLANGATE_BROADCAST;
    count_take(&description, &op->senders);
    if (text_has(description, ' '))
        op->traits |= PLANGATE_KEEPS_ORDER;
}

static void read_object(plangate_operator *op, plangate_text description)
{
    bool fills_column = description.size >= NAME_WIDTH;
    if (text_take_end_nocase(&description, "(m)") || text_take_end_nocase(&description, "(m"))
        op->access = PLANGATE_ACCESS_MDAM;
    else if (text_take_end_nocase(&description, "(s") || text_take_end_nocase(&description, "("))
        fills_column = false;
    else
        text_take_end_nocase(&description, "(s)");
    if (fills_column || text_is_nocase(description, "***"))
        op->traits |= PLANGATE_NAME_CUT;
    if (!text_is_nocase(description, "***"))
        *(op->traits & PLANGATE_VIA_INDEX ? &op->index : &op->table) = description;
}

static bool keep(struct neoview_reader *reader, plangate_text key, plangate_text value)
{
    return !value.size || build_token(reader->builder, reader->node,
                                      (plangate_token){key, value, PLANGATE_TOKEN_TEXT});
}

bool formatted_fail(struct neoview_reader *reader, const char *message)
{
    return build_fail(reader->builder, scan_place(&reader->scan, text_trim(reader->scan.token)),
                      "%s", message);
}

bool formatted_row(struct neoview_reader *reader, struct links links,
                   const struct operator_cells *cells)
{
    plangate_text name = cells->name;
    plangate_text details = cells->details;
    if (!neoview_begin_operator(reader, links, name, name.size >= NAME_WIDTH) ||
        !neoview_rows_cell(reader, cells->rows))
        return false;
    plangate_text flags = take_flags(&details, name.data);
    plangate_operator *op = &reader->node->op;
    if (op->kind == PLANGATE_KIND_EXCHANGE)
        read_exchange(op, details);
    else if (op->kind == PLANGATE_KIND_SCAN || is_write(op->kind))
        read_object(op, details);
    neoview_end_operator(reader);
    return keep(reader, TEXT("opt"), flags) && keep(reader, TEXT("description"), details);
}

static bool parse(struct builder *builder)
{
    struct neoview_reader reader;
    neoview_start(&reader, builder);
    if (!neoview_f_run(&reader))
        return false;
    /* A masked plan looks just like one that was compiled without statistics. */
    builder->plan->row_quality = PLANGATE_UNKNOWN;
    for (uint32_t i = 0; i < builder->nodes.count; i++)
        if (builder->nodes.items[i]->op.rows != FAKE_CARDINALITY)
            builder->plan->row_quality = PLANGATE_APPROXIMATE;
    return true;
}

const struct layout neoview_formatted = {
    .name = "f",
    .engine = &neoview_engine,
    .parse = parse,
    .interpret = neoview_interpret,
    .uses_columns = true,
};
