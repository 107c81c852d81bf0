/* The indexes of the engines' tables drop what does not fit, and go by a pattern's first bytes. So
 * every row must be shown to be within their reach. */
#include "../unit/support.h"

#include "input/client_lines.h"
#include "input/plan_marks.h"

static void every_form_is_indexed(void **state)
{
    (void)state;
    size_t count = 0;
    for (size_t i = 0; i < engine_count; i++)
        for (size_t row = 0; row < engines[i]->client->forms.count; row++, count++) {
            const struct line_form *form = &engines[i]->client->forms.rows[row];
            assert_int_equal(form->pattern[sizeof form->pattern - 1], '\0');
            assert_true(form->pattern[0] == '%' ? form->pattern[1] == 'd'
                                                : !is_digit(form->pattern[0]));
        }
    assert_in_range(count, 1, MAX_FORMS);
}

static size_t count_marks(const struct plan_marks *marks)
{
    for (size_t row = 0; row < marks->count; row++)
        assert_non_null(strchr(MARK_SIGNS, marks->rows[row].sign));
    return marks->count;
}

static void every_mark_is_indexed(void **state)
{
    (void)state;
    size_t count = count_marks(&unread_formats);
    for (size_t i = 0; i < engine_count; i++)
        count += count_marks(&engines[i]->marks);
    assert_in_range(count, 1, MAX_MARKS);
}

static void marks_are_found_from_either_side_of_their_sign(void **state)
{
    (void)state;
    struct mark_index index = {0};
    mark_index_fill(&index);
    assert_true(holds_plan_text(&index, TEXT("x  (COST=0.00..1.00")));
    assert_true(holds_plan_text(&index, TEXT("|\t Id | Operation")));
    assert_true(holds_plan_text(&index, TEXT("|*  2 |   TABLE ACCESS FULL")));
    assert_true(holds_plan_text(&index, TEXT("00:SCAN HDFS [t]")));
    assert_false(holds_plan_text(&index, TEXT("=0.00..1.00")));
    assert_false(holds_plan_text(&index, TEXT("12:30:00 | Id | Name |")));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_form_is_indexed),
        cmocka_unit_test(every_mark_is_indexed),
        cmocka_unit_test(marks_are_found_from_either_side_of_their_sign),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
