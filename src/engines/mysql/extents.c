/* Where MySQL's plans start and end. */
#include "base/number.h"
#include "base/pattern.h"
#include "engines/json_extent.h"
#include "engines/mysql/reader.h"
#include "engines/phrases.h"

enum {
    LEVEL_WIDTH = 4
};

#define OPEN_BOX "incomplete plan: its box has no bottom" DUMP_AGAIN

static void add_plan(plangate_finder *finder, const struct layout *layout)
{
    struct origin origin;
    entries_claim(finder, NO_TEXT, &origin);
    origin.is_closed = finder->unwrap.again || finder->line.ends_record;
    finder_add_kept(finder, layout, &origin);
}

static bool has_arrow(plangate_text line)
{
    return text_starts_nocase(line, "-> ");
}

static void keep_tree_line(plangate_finder *finder, size_t indent)
{
    unwrap_expand_tabs(&finder->unwrap);
    plangate_text text = finder->line.text;
    if (RARELY(text_ends_nocase(text, " |")))
        text_take_end_nocase(&text, "|");
    finder_start_line(finder);
    finder_keep_text(finder, text_between(text.data - indent, text_end(text)));
}

/* A terminal breaks a line anywhere, a mail program at a blank, and the server at a newline in a
 * name. Returns whether the current line is the rest of the one before, which started at
 * `start`. */
static bool join_tree_line(plangate_finder *finder, size_t start, size_t width)
{
    plangate_text line = finder->line.text;
    if (finder->line.follows_blank || finder_client_line(finder)->role || is_border(line))
        return false;
    plangate_text before = text_after(buffer_text(&finder->plan.text), start);
    size_t figures = mysql_figures_start(before);
    bool is_open = text_count(before, '(') > text_count(before, ')');
    bool has_figures = figures < before.size && !is_open;
    bool adds_figures = text_contains_nocase(line, " rows=") || text_ends_nocase(line, "executed)");
    if (has_figures ? !pattern_matches(line, "(%[an]%[ce]%[tv]") : !is_open && !adds_figures)
        return false;
    bool is_hard = (figures < before.size || (width >= 80 && width % 4 == 0)) &&
                   !line_margin(&finder->line).size;
    finder_keep_text(finder, is_hard ? NO_TEXT : TEXT(" "));
    finder_keep_text(finder, line);
    return true;
}

/* An unknown operator without figures is mere text until a line below it turns out to be a tree's.
 * Returns whether it has kept such a root, and then gives its indentation. */
static bool keep_unknown_root(plangate_finder *finder, size_t *root_indent)
{
    struct line root = {0};
    line_set(&root, buffer_text(&finder->entries.previous));
    if (!has_arrow(root.text) || line_indent(&root) >= *root_indent)
        return false;
    *root_indent = line_indent(&root);
    numbered_start_line(&finder->plan, finder->entries.previous_line);
    finder_keep_text(finder, root.text);
    return true;
}

/* Whether the current line, which is not below the only kept one, has to be its input. */
static bool has_lost_indentation(const plangate_finder *finder)
{
    if (numbered_count(&finder->plan) > 1 || finder->line.follows_blank)
        return false;
    const struct mysql_operator *root =
        mysql_operator_at(text_after(buffer_text(&finder->plan.text), strlen("-> ")));
    return root && root->inputs;
}

static void refuse_flat_tree(plangate_finder *finder)
{
    entries_refuse(finder, finder->line.number,
                   "damaged plan: this operator is not indented below the one that needs it\n"
                   "a web page or an editor has changed its blanks: dump the plan again");
    while (finder_next_line(finder))
        if (!has_arrow(finder->line.text) || finder->line.follows_blank) {
            finder_unread(finder);
            break;
        }
}

/* The client puts its bar or its title before the first line only, so the others have no frame. */
static void take_tree(plangate_finder *finder)
{
    const size_t longest_joined = 1 << 14;
    const struct frame *frame = &finder->unwrap.frame;
    bool is_boxed = frame->has_left_bar && !frame->has_right_bar &&
                    (finder->unwrap.ruler_width || finder->entries.has_heading);
    bool has_own_frame = is_boxed || (frame->title.size && !frame->has_right_bar);
    size_t root_indent = has_own_frame ? 0 : line_indent(&finder->line);
    bool has_root =
        RARELY(finder->entries.previous.size) && keep_unknown_root(finder, &root_indent);
    size_t start = has_root ? finder->plan.text.size + 1 : 0;
    size_t width = finder->line.raw.size;
    keep_tree_line(finder, has_root ? line_indent(&finder->line) : 0);
    if (has_own_frame)
        unwrap_restore_frame(&finder->unwrap);
    for (; finder_next_line(finder); width = finder->line.raw.size) {
        plangate_text line = finder->line.text;
        is_boxed &= !text_ends_nocase(line, "|") && line.data[0] != '+';
        size_t indent = line_indent(&finder->line);
        if (numbered_count(&finder->plan) == 1 && indent && indent < root_indent)
            root_indent = 0;
        bool is_below = indent > root_indent || text_starts_nocase(line, "-> Select #");
        if (has_arrow(line) && is_below) {
            start = finder->plan.text.size + 1;
            keep_tree_line(finder, indent);
        } else if (has_arrow(line) && has_lost_indentation(finder)) {
            refuse_flat_tree(finder);
            return;
        } else if (line_is_conflict(&finder->line)) {
            finder_start_line(finder);
        } else if (has_arrow(line) || text_is_nocase(line, "|") ||
                   finder->plan.text.size > start + longest_joined ||
                   !join_tree_line(finder, start, width)) {
            finder_unread(finder);
            break;
        }
    }
    if (is_boxed)
        entries_refuse(finder, finder->plan.first_line, OPEN_BOX);
    else
        add_plan(finder, &mysql_tree);
}

/* The client's "2 rows in set" shows whether any are missing. */
static void add_table(plangate_finder *finder, uint32_t rows)
{
    plangate_text trailer = finder->unwrap.again ? finder->line.text : NO_TEXT;
    uint32_t count;
    if (count_take(&trailer, &count) && count > rows && text_starts_nocase(trailer, " rows in set"))
        entries_refuse(finder, finder->plan.first_line,
                       "incomplete plan: it has fewer rows than the client has counted" DUMP_AGAIN);
    else
        add_plan(finder, &mysql_table);
}

/* Only without bars do tabs part the cells. */
static void keep_trimmed(plangate_finder *finder)
{
    if (finder->line.text.data[0] == '|')
        unwrap_expand_tabs(&finder->unwrap);
    finder_start_line(finder);
    finder_keep_text(finder, finder->line.text);
}

/* Where blanks part the cells, only the select_type tells a row from "2 rows in set". */
static bool is_row_of_words(plangate_text line)
{
    return (pattern_take(&line, "%d%b") || pattern_take(&line, "NULL%b")) &&
           is_among_words(text_take_word(&line),
                          TEXT(SELECT_TYPE_QUALIFIERS
                               " simple primary union subquery derived "
                               "materialized update delete insert replace intersect except"));
}

/* An id, or a word for NULL, and then a separator. */
static bool is_row(plangate_text line)
{
    line = text_skip(line, "| \"'");
    if (!line.size)
        return false;
    if (is_digit(line.data[0]))
        line = text_skip(line, "0123456789 \"'");
    else if (text_starts_nocase(line, "id") || line.data[0] == '-')
        return false;
    else if (!pattern_take(&line, "%{<(}NULL%{>) \"'}") && !pattern_take(&line, "\\N"))
        return pattern_matches(line, "%{\t,}%w RESULT");
    return line.size && !text_span_any(line, "|\t,");
}

static bool is_markdown_rule(plangate_text line)
{
    line = text_skip(line, "| :");
    return text_starts_nocase(line, "--") || pattern_matches(line, "-%{: }|");
}

static void take_rows(plangate_finder *finder)
{
    bool is_boxed = finder->unwrap.ruler_width && finder->unwrap.frame.has_left_bar;
    unwrap_restore_frame(&finder->unwrap);
    bool (*is_next_row)(plangate_text) =
        text_has_any(finder->line.text, "|\t,") ? is_row : is_row_of_words;
    keep_trimmed(finder);
    uint32_t rows = 0;
    for (bool is_double_spaced = true; finder_next_line(finder);) {
        plangate_text line = finder->line.text;
        is_double_spaced &= finder->line.follows_blank;
        bool is_apart = line_is_apart(&finder->line, is_double_spaced);
        if (is_border(line) || is_markdown_rule(line)) {
            is_boxed &= !rows;
        } else if ((is_next_row(line) && !(is_apart && rows && !is_boxed)) ||
                   line_is_conflict(&finder->line)) {
            rows++;
            keep_trimmed(finder);
        } else {
            finder_unread(finder);
            break;
        }
    }
    if (is_boxed)
        entries_refuse(finder, finder->plan.first_line, OPEN_BOX);
    else
        add_table(finder, rows);
}

static bool starts_later_record(plangate_text line)
{
    return pattern_take(&line, "****%* ") && !text_starts_nocase(line, "1.") &&
           pattern_matches(line, "%d. row");
}

/* Returns how many it has kept. Other results have an id too, so only the second field shows that
 * this is a plan. */
static uint32_t keep_records(plangate_finder *finder)
{
    uint32_t rows = 1;
    keep_trimmed(finder);
    for (bool is_in_record = true; finder_next_line(finder);) {
        plangate_text line = finder->line.text;
        bool is_field = is_in_record && pattern_matches(line, "%w:");
        if (numbered_count(&finder->plan) == 1 ? !text_starts_nocase(line, "select_type:")
                                               : !is_field && !starts_later_record(line)) {
            finder_unread(finder);
            break;
        }
        rows += !is_field;
        is_in_record = !text_starts_nocase(line, "Extra:");
        keep_trimmed(finder);
    }
    if (numbered_count(&finder->plan) > 1)
        return rows;
    finder_drop_kept(finder);
    return 0;
}

static void take_records(plangate_finder *finder)
{
    uint32_t rows = keep_records(finder);
    if (rows)
        add_table(finder, rows);
}

/* It may be any result's. A plan's would have been taken with the records before it. */
static void take_later_record(plangate_finder *finder)
{
    uint64_t line = finder->line.number;
    if (!finder_next_line(finder))
        return;
    if (!pattern_matches(finder->line.text, "id: %w%$")) {
        finder_unread(finder);
    } else if (keep_records(finder)) {
        entries_refuse(finder, line,
                       "incomplete plan: this row does not follow the rows before it\n"
                       "keep all rows of the plan together, with no text between them");
    }
}

static void take_json(plangate_finder *finder)
{
    take_json_plans(finder, &mysql_json_shape);
}

static void refuse_missing_tree(plangate_finder *finder)
{
    entries_refuse(finder, finder->line.number, NO_TREE_MESSAGE);
}

static void refuse_quoted_cells(plangate_finder *finder)
{
    entries_refuse(finder, finder->line.number,
                   "a plan in a format that is not read: its cells are a list of strings\n"
                   "export it without quotes, or as the client prints it");
}

static void refuse_bare_rows(plangate_finder *finder)
{
    entries_refuse(finder, finder->line.number,
                   "these rows of a plan have no heading to name their columns\n"
                   "leave out the client's option -N, and keep the heading");
    unwrap_restore_frame(&finder->unwrap);
    while (finder_next_line(finder))
        if (!is_row(finder->line.text)) {
            finder_unread(finder);
            break;
        }
}

/* PostgreSQL has two blanks after its arrows, and a width among its figures. The client's prompt
 * for the rest of a statement is an arrow too. */
static enum certainty tree_certainty(const plangate_finder *finder, plangate_text line)
{
    plangate_text words = text_drop(line, strlen("-> "));
    if (!words.size || !is_letter(words.data[0]))
        return text_starts_nocase(words, "<not executable") ? SURELY_A_PLAN : NOT_A_PLAN;
    size_t start = mysql_figures_start(words);
    plangate_text figures = text_drop(words, start);
    if (text_contains_nocase(figures, "width="))
        return NOT_A_PLAN;
    if (text_starts_nocase(figures, "(cost=") || mysql_is_heading(words))
        return figures.size ? SURELY_A_PLAN : MAY_BE_A_PLAN;
    const struct mysql_operator *row = mysql_operator_at(words);
    bool is_capitalized =
        words.size > 1 && words.data[0] <= 'Z' && to_lower(words.data[1]) == words.data[1];
    const struct frame *frame = &finder->unwrap.frame;
    if (!row || !(figures.size || is_capitalized || frame->is_drawn || frame->title.size))
        return NOT_A_PLAN;
    bool is_plain_word = !text_has(row->name, ' ') &&
                         !text_starts_nocase(text_drop(words, row->name.size), ":") &&
                         !finder->entries.promise && !frame->is_drawn && !frame->title.size;
    return is_plain_word && !figures.size ? MAY_BE_A_PLAN : SURELY_A_PLAN;
}

static bool is_bare_row(plangate_text line)
{
    return pattern_take(&line, "%{| '\"}1%{ '\"}%[|\t,]%{ '\"}") &&
           (pattern_take(&line, "SIMPLE") || pattern_take(&line, "PRIMARY") ||
            pattern_take(&line, "UPDATE") || pattern_take(&line, "DELETE")) &&
           pattern_matches(line, "%{ '\"}%[|\t,]") &&
           text_count(line, '|') + text_count(line, '\t') + text_count(line, ',') >= 7 &&
           (text_contains_nocase(line, "NULL") || text_contains_nocase(line, "ref") ||
            text_contains_nocase(line, "ALL") || text_contains_nocase(line, "Using "));
}

struct plan_start mysql_probe(const plangate_finder *finder, plangate_text line)
{
    const struct line *framed = &finder->unwrap.framed;
    if (RARELY(finder->unwrap.frame.has_row_numbers) && framed->raw.size &&
        is_bare_row(framed->text))
        return (struct plan_start){SURELY_A_PLAN, refuse_bare_rows};
    switch (line.data[0]) {
    case '\'':
        return (struct plan_start){is_bare_row(line) ? SURELY_A_PLAN : NOT_A_PLAN,
                                   refuse_bare_rows};
    case '*':
        return (struct plan_start){starts_later_record(line) ? LIKELY_A_PLAN : NOT_A_PLAN,
                                   take_later_record};
    case '-':
        return (struct plan_start){has_arrow(line) ? tree_certainty(finder, line) : NOT_A_PLAN,
                                   take_tree};
    case '<':
        return (struct plan_start){text_starts_nocase(line, "<not executable by") ? SURELY_A_PLAN
                                                                                  : NOT_A_PLAN,
                                   refuse_missing_tree};
    case '{':
    case '"':
        if (text_starts_nocase(line, "{\\n")) /* In batch mode, and not yet decoded. */
            return (struct plan_start){LIKELY_A_PLAN, take_json};
        if (!text_starts_nocase(line, "\"id\"")) {
            enum certainty certainty = json_plan_certainty(&mysql_json_shape, line);
            return (struct plan_start){certainty == LIKELY_A_PLAN ? MAY_BE_A_PLAN : certainty,
                                       take_json};
        }
        break;
    case 's':
        return (struct plan_start){finder->line.is_decoded && text_is_nocase(line, "select_type")
                                       ? SURELY_A_PLAN
                                       : NOT_A_PLAN,
                                   refuse_quoted_cells};
    case 'I':
    case 'i':
        if (text_is_nocase(line, "id: 1"))
            return (struct plan_start){LIKELY_A_PLAN, take_records};
        break;
    case '|':
    case '#':
        break;
    default:
        return (struct plan_start){NOT_A_PLAN, NULL};
    }
    line = text_skip(line, "|# \"");
    bool is_heading = pattern_take(&line, "id%{ }") &&
                      (pattern_matches(line, "%{\"}%[|\t,]")
                           ? text_starts_nocase(text_skip(line, " \"|\t,"), "select_type")
                           : pattern_matches(line, "select_type%btable%b"));
    return (struct plan_start){is_heading ? SURELY_A_PLAN : NOT_A_PLAN, take_rows};
}
