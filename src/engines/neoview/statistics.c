#include "engines/neoview/statistics.h"

#include "base/calendar.h"
#include "base/number.h"
#include "engines/neoview/reader.h"

plangate_text statistics_source(plangate_text block)
{
    plangate_text source =
        text_after(block, text_find_nocase(block, "Source String") + strlen("Source String"));
    const size_t longest = 4096;
    source = text_head(source, longest);
    size_t size = text_find_nocase(source, "SQL Source Length");
    return text_trim(text_head(source, size < source.size ? size : text_span(source, '\n')));
}

static bool fail_on_value(struct statistics_reader *reader, plangate_text value, const char *what)
{
    return build_fail(reader->builder, scan_place(&reader->scan, value),
                      "damaged statistics: this is not %s" GET_AGAIN, what);
}

static bool read_time(struct statistics_reader *reader, struct labelled line)
{
    plangate_snapshot *view = &reader->snapshot->view;
    plangate_text rest = line.value;
    plangate_time time = PLANGATE_NEVER;
    bool is_time = line.label == LABEL_ELAPSED
                       ? duration_take(&rest, &time)
                       : text_take_nocase(&rest, "-1") || timestamp_take(&rest, &time);
    if (line.label == LABEL_START)
        view->started_at = time;
    else if (line.label == LABEL_END)
        view->ended = time != PLANGATE_NEVER;
    else
        view->elapsed = time;
    return (is_time && !rest.size) || fail_on_value(reader, line.value, "a time");
}

static void read_query_type(plangate_snapshot *view, plangate_text value)
{
    text_take_nocase(&value, "SQL_");
    for (view->type = 0; view->type < PLANGATE_OTHER_STATEMENT; view->type++)
        if (text_take_nocase(&value, plangate_query_type_name(view->type)))
            break;
    view->unique = text_is_nocase(value, "_UNIQUE");
}

static bool read_figure(struct statistics_reader *reader, struct labelled line)
{
    struct snapshot *snapshot = reader->snapshot;
    double *counters = snapshot->view.counters.values;
    plangate_text unit = line.value;
    double figure = number_take(&unit);
    if (isnan(figure) || (unit.size && !text_is_nocase(text_trim(unit), "KB")))
        return fail_on_value(reader, line.value, "a number");
    figure = figure < 0 ? NAN : figure;
    if (line.label == LABEL_EST_ACCESSED || line.label == LABEL_EST_USED)
        snapshot->estimates[line.label == LABEL_EST_USED ? PLANGATE_EST_USED_ROWS
                                                         : PLANGATE_EST_ACCESSED_ROWS] =
            estimate_of(figure, PLANGATE_EXACT);
    else if (line.label == LABEL_RETURNED)
        snapshot->view.rows_returned = figure;
    else if (line.label == LABEL_ACCESSED || line.label == LABEL_USED)
        counters[line.label == LABEL_USED ? PLANGATE_USED_ROWS : PLANGATE_ACCESSED_ROWS] = figure;
    else if (line.label == LABEL_BUSY_TIME)
        counters[PLANGATE_CPU_TIME] = figure / PLANGATE_SECOND;
    else /* The space and the heap that are in use. */
        counters[PLANGATE_TOTAL_MEM_ALLOC] =
            figure + (reader->memory_parts++ ? counters[PLANGATE_TOTAL_MEM_ALLOC] : 0);
    return true;
}

bool statistics_label(struct statistics_reader *reader, struct labelled line)
{
    plangate_snapshot *view = &reader->snapshot->view;
    reader->labels |= 1U << line.label;
    switch (line.label) {
    case LABEL_OTHER:
    case LABEL_LAST_COUNTER:
        return true;
    case LABEL_QID:
        view->id = line.value;
        return true;
    case LABEL_SOURCE:
        view->statement = line.value;
        return true;
    case LABEL_QUERY_TYPE:
        read_query_type(view, line.value);
        return true;
    case LABEL_START:
    case LABEL_END:
    case LABEL_ELAPSED:
        return read_time(reader, line);
    default:
        return read_figure(reader, line);
    }
}

void statistics_begin_table(struct statistics_reader *reader, enum statistics_table table)
{
    reader->table = table;
    reader->rows = 0;
    reader->awaited = 1;
    reader->sums = (plangate_counters){0};
}

/* Takes `count` words, each a figure or ".". */
static bool take_figures(struct statistics_reader *reader, plangate_text *row, double *figures,
                         size_t count)
{
    for (size_t i = 0; i < count; i++) {
        plangate_text word = text_take_word(row);
        figures[i] = number_parse(word);
        if (isnan(figures[i]) && !text_is_nocase(word, "."))
            return fail_on_value(reader, word, "a whole row of figures");
    }
    return true;
}

static bool read_operator_row(struct statistics_reader *reader, plangate_text row)
{
    bool id_first = reader->table == TABLE_OF_OPERATORS_ID_FIRST;
    /* Its two children and its own, in either order; its parent, ExId and Frag. */
    double ids[6] = {0};
    /* DOP in the newer form; dispatches, CPU time, estimated rows, actual rows. */
    double figures[5] = {0};
    if (!take_figures(reader, &row, ids, COUNT_OF(ids)))
        return false;
    text_take_word(&row);
    if (!take_figures(reader, &row, figures + id_first, COUNT_OF(figures) - id_first))
        return false;
    uint32_t children = (uint32_t)(!isnan(ids[id_first]) + !isnan(ids[id_first + 1]));
    reader->awaited += children - 1;
    reader->sums.values[PLANGATE_CPU_TIME] += figures[2] / PLANGATE_SECOND;
    reader->sums.values[PLANGATE_USED_ROWS] += children ? 0 : figures[4];
    struct actual *actual =
        build_checked(reader->builder, LIST_ADD(reader->builder->arena, reader->snapshot->actuals));
    if (actual)
        *actual = (struct actual){ids[4], figures[4]};
    return actual;
}

static bool read_table_row(struct statistics_reader *reader, plangate_text row)
{
    /* Only some lines have the actual figures, and each form has them in its own places. */
    static const struct {
        uint32_t every;
        size_t accessed;
        size_t used;
    } forms[] = {
        [TABLE_OF_TABLES] = {2, 1, 3},
        [TABLE_OF_TABLES_ON_ONE_LINE] = {1, 3, 5},
        [TABLE_OF_TABLES_OLDER] = {3, 0, 1},
    };
    double figures[7] = {0};
    uint32_t every = forms[reader->table].every;
    reader->awaited = every > 1 ? reader->rows % every : 0;
    if (reader->awaited)
        return true;
    /* One more than is needed shows that the last of those is whole. */
    if (!take_figures(reader, &row, figures, forms[reader->table].used + 2))
        return false;
    reader->sums.values[PLANGATE_ACCESSED_ROWS] += figures[forms[reader->table].accessed];
    reader->sums.values[PLANGATE_USED_ROWS] += figures[forms[reader->table].used];
    return true;
}

bool statistics_row(struct statistics_reader *reader, plangate_text row)
{
    reader->rows++;
    if (reader->table <= TABLE_OF_OPERATORS_ID_FIRST)
        return read_operator_row(reader, row);
    return reader->table == TABLE_OF_BIG_OPERATORS || read_table_row(reader, row);
}

static void fill(plangate_counters *counters, plangate_counter counter, double value, bool is_bound)
{
    if (!isnan(counters->values[counter]))
        return;
    counters->values[counter] = value;
    counters->lower_bounds |= (unsigned)is_bound << counter;
}

bool statistics_end_table(struct statistics_reader *reader)
{
    if (reader->table == TABLE_OF_BIG_OPERATORS || (!reader->rows && reader->has_trailer))
        return true;
    if (reader->awaited)
        return build_fail(reader->builder, scan_place(&reader->scan, NO_TEXT),
                          "incomplete statistics: the table lacks rows" GET_AGAIN);
    plangate_counters *counters = &reader->snapshot->view.counters;
    const double *sums = reader->sums.values;
    bool by_operator = reader->table <= TABLE_OF_OPERATORS_ID_FIRST;
    /* Nothing shows whether more tables were to follow. */
    bool may_go_on = !by_operator && !reader->has_trailer;
    fill(counters, PLANGATE_USED_ROWS, sums[PLANGATE_USED_ROWS], may_go_on);
    fill(counters, PLANGATE_ACCESSED_ROWS,
         sums[by_operator ? PLANGATE_USED_ROWS : PLANGATE_ACCESSED_ROWS], by_operator || may_go_on);
    if (by_operator)
        fill(counters, PLANGATE_CPU_TIME, sums[PLANGATE_CPU_TIME], false);
    return true;
}

static bool check_whole(struct statistics_reader *reader)
{
    const unsigned header =
        1U << LABEL_START | 1U << LABEL_END | 1U << LABEL_ELAPSED | 1U << LABEL_QUERY_TYPE;
    struct snapshot *snapshot = reader->snapshot;
    const double *counters = snapshot->view.counters.values;
    bool stops_early =
        !reader->has_trailer && snapshot->view.started_at != PLANGATE_NEVER &&
        !snapshot->actuals.count &&
        (!(reader->labels & 1U << LABEL_LAST_COUNTER) || isnan(counters[PLANGATE_USED_ROWS]));
    if ((reader->labels & header) != header)
        return build_fail(reader->builder, (struct place){0},
                          "incomplete statistics: the header lacks lines" GET_AGAIN);
    return !stops_early ||
           build_fail(reader->builder, scan_place(&reader->scan, NO_TEXT),
                      "incomplete statistics: they end before their counters do" GET_AGAIN);
}

static bool parse(struct builder *builder)
{
    plangate_text text = text_trim_end((plangate_text){builder->text, builder->size});
    const char *last_line = text_last(text, "\n");
    struct statistics_reader reader = {
        .builder = builder,
        .snapshot = builder->plan->snapshot,
        .has_trailer =
            last_line &&
            text_starts_nocase(text_trim_start(text_between(last_line, text_end(text))), "--- "),
    };
    scan_start(&reader.scan, builder->text, builder->size);
    if (!neoview_statistics_run(&reader) || !check_whole(&reader))
        return false;
    /* Later releases no longer keep these two estimates, and print 0 for both. */
    plangate_estimate *estimates = reader.snapshot->estimates;
    if (estimates[PLANGATE_EST_ACCESSED_ROWS].value == 0 &&
        estimates[PLANGATE_EST_USED_ROWS].value == 0)
        estimates[PLANGATE_EST_ACCESSED_ROWS] = estimates[PLANGATE_EST_USED_ROWS] =
            UNKNOWN_ESTIMATE;
    return true;
}

const struct layout neoview_statistics = {
    .name = "statistics",
    .engine = &neoview_engine,
    .parse = parse,
    .is_statistics = true,
};
