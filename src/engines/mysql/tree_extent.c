/* Keeps the lines of a tree, so that each operator is one line. */
#include "base/pattern.h"
#include "engines/mysql/extents.h"

static bool has_arrow(plangate_text line)
{
    return text_starts_nocase(line, "-> ");
}

static void keep_tree_line(plangate_finder *finder, bool is_root)
{
    unwrap_expand_tabs(&finder->unwrap);
    plangate_text text = finder->line.text;
    if (RARELY(text_ends_nocase(text, " |")))
        text_take_end_nocase(&text, "|");
    finder_start_line(finder);
    finder_keep_text(finder, is_root ? text : text_between(finder->line.raw.data, text_end(text)));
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

static bool continues_tree(const struct line *line)
{
    return has_arrow(line->text) && !line->follows_blank;
}

static void refuse_flat_tree(plangate_finder *finder)
{
    entries_refuse(finder, finder->line.number,
                   "damaged plan: this operator is not indented below the one that needs it\n"
                   "a web page or an editor has changed its blanks: dump the plan again");
    finder_skip_while(finder, continues_tree);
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
    keep_tree_line(finder, !has_root);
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
            keep_tree_line(finder, false);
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
        mysql_add_plan(finder, &mysql_tree);
}

static void refuse_missing_tree(plangate_finder *finder)
{
    entries_refuse(finder, finder->line.number, NO_TREE_MESSAGE);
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

struct plan_start mysql_probe_tree(const plangate_finder *finder, plangate_text line)
{
    if (text_starts_nocase(line, "<not executable by"))
        return (struct plan_start){SURELY_A_PLAN, refuse_missing_tree};
    return (struct plan_start){has_arrow(line) ? tree_certainty(finder, line) : NOT_A_PLAN,
                               take_tree};
}
