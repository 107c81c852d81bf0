/* The WMS command language. */
#include "support.h"

#define R "ADD RULE COMP R (NUM_JOINS > 1, HOLD);\n"
#define FIVE "NUM_JOINS > 1, NUM_JOINS > 1, NUM_JOINS > 1, NUM_JOINS > 1, NUM_JOINS > 1, "

/* `place` is the text that the caret marks. */
static const struct mistake {
    const char *script;
    const char *place;
    const char *says;
    bool strict;
} mistakes[] = {
    {"ADD RULE COMP R (EST_USED_ROW > 1);", "EST_USED_ROW", "did you mean EST_USED_ROWS?", false},
    {"ADD RULE COMP R (NUM_JOINS > 1, WARN_HIGH);", "WARN_HIGH", "did you mean WARN-HIGH?", false},
    {"ADD RULE COMP R (NUM_JOINS > 1, REJCET);", "REJCET", "did you mean REJECT?", false},
    {"ALTR SERVICE S;", "ALTR", "did you mean ALTER?", false},
    {"ADD RULE COMP R (NUM_JOINS > 1)", ")", "ends in the middle", false},
    {"ADD RULE COMP R (NUM_JOINS > 1 AND SCAN_SIZE > 1);", "AND", "stands once", false},
    {"ADD RULE COMP R (NUM_JOINS > 50,000);", "50,000", "only digits", false},
    {"ADD RULE COMP R (NUM_JOINS > 1e6);", "1e6", "only digits", false},
    {"ADD RULE COMP R (NUM_JOINS > 9223372036854775808);", "9223372036854775808", "at most", false},
    {"ADD RULE COMP R (CROSS_PRODUCT = 1);", "=", "expected", false},
    {"ADD RULE COMP R (NUM_JOINS 200% 5);", "%", "EXEC rules", false},
    {"ADD RULE COMP R (NUM_JOINS > 1, NO-WARN);", "R", "would do nothing", false},
    {"ADD RULE COMP R (HOLD);", "R", "no condition", false},
    {"ADD RULE COMP R (NUM_JOINS > 1, HOLD, REJECT);", "REJECT", "only one action", false},
    {"ADD RULE COMP R (NUM_JOINS > 1, CANCEL);", "CANCEL", "not allowed in COMP", false},
    {"ADD RULE COMP R (USED_ROWS > 1);", "USED_ROWS", "belongs in EXEC", false},
    {"ADD RULE COMP R (" FIVE FIVE FIVE "SCAN_SIZE > 1);", "SCAN_SIZE", "at most 15", false},
    {"ADD RULE COMP R (NUM_JOINS > 1, SQL_CMD \"SET SCHEMA x\");", "\"", "needs a ';'", false},
    {"ADD RULE COMP ABCDEFGHIJKLMNOPQRSTUVWXY (NUM_JOINS > 1);", "ABCDEFGHIJKLMNOPQRSTUVWXY",
     "limit is 24", false},
    {"ADD RULE COMP HPS_MINE (NUM_JOINS > 1);", "HPS_MINE", "reserved", false},
    {"ADD RULE EXEC X (USED_ROWS 99% 5);", "99", "from 100 to 1000", false},
    {"ADD RULE EXEC X (USED_ROWS > EST_ACCESSED_ROWS);", "EST_ACCESSED_ROWS",
     "or with EST_USED_ROWS", false},
    {"ADD RULE CONN N (LOGIN = x);", "=", "no '='", false},
    {"ADD RULE CONN N (OR, LOGIN a, DSN b);", "OR", "not allowed in CONN", false},
    {"ADD RULE CONN N (LOGIN a, WARN-HIGH);", "WARN-HIGH", "WARN-LOW or NO-WARN", false},
    {"ADD RULE CONN N (LOGIN ROLE.ABCDEFGHIJKLM);", "ROLE.ABCDEFGHIJKLM", "limit is 17", false},
    {"ADD RULE CONN N (DSN a, AGGREGATE (QUERY_TYPE (INSERT), WMS_INTERVAL 6));", "6",
     "from 1 to 5", false},
    {R "ADD RULE EXEC r (USED_ROWS > 1);", "r", "already added at line 1", false},
    {R "ALTER RULE EXEC R (USED_ROWS > 1);", "R", "cannot change", false},
    {R "ALTER SERVICE S COMP (RR);", "RR", "did you mean R?", false},
    {R "ALTER SERVICE S EXEC (R);", "R", "is a COMP rule", false},
    {R "ALTER SERVICE S COMP (R); DELETE RULE R;", "R", "still associated", false},
    {"ADD RULE CONN N (DSN a); ADD SERVICE S; ALTER WMS CONN (N S, N S);", "N", "listed twice",
     false},
    {"ADD RULE CONN N (DSN a); ALTER WMS CONN (N TYPO);", "", "neither added nor altered", false},
    {"ADD SERVICE S; ADD SERVICE s;", "s", "already exists", false},
    {"ADD SERVICE S MAX_CPU_BUSY 101;", "101", "from 0 to 100", false},
    {"ADD SERVICE S EXEC_TIMEOUT 1441;", "1441", "from 0 to 1440", false},
    {"ADD SERVICE S ACTIVE 22:00 TO 06:00;", "06:00", "midnight", false},
    {"ALTER WMS RULE_INTERVAL 59;", "59", "from 60 to 3600", false},
    {"DELETE SERVICE HP_DEFAULT_SERVICE;", "HP_DEFAULT_SERVICE", "cannot be deleted", false},
    {"ALTER SERVICE HPS_TRANSPORTER PRIORITY LOW;", "HPS_TRANSPORTER", "belongs to the system",
     false},
    {"STATUS WMS\n" R, "STATUS", "does not end", false},
    {R "STATUS WMS\nDELETE RULE R;", "STATUS", "does not end", false},
    {"INFO WMS\nSTOP SERVICE S;", "INFO", "does not end", false},
    {R "INFO WMS\nWAIVE R FOR \"q\" UNTIL 2027-06-30 COMMENT \"c\";", "INFO", "does not end",
     false},
    {"NS%info wms;\nits output\nOBEY more.wms", "more.wms", "not allowed", false},
    {"ADD RULE COMP Q (CROSS_PRODUCT)\nNS%" R, "ADD", "expected COMMENT or ';'", false},
    {"Nightly rules\n" R, "Nightly", "put -- before a title", false},
    {"Star schema\n" R, "Star", "did you mean START? If not, put --", false},
    {R "WAIVE R FOR \"q\" UNTIL 2027-06-30;", "R", "must say why", false},
    {R "WAIVE R FOR \"q\" COMMENT \"c\";", "R", "must say when", false},
    {"OBEY other.wms", "other.wms", "not allowed", false},
    {"NS%" R "*** ERROR[1] refused", "*** ERROR", "failed", false},
    {"-- caf\xE9\n", "\xE9", "not UTF-8", false},
    {"ADD RULE COMP R (EST_PEAK_ROWS > 1);", "EST_PEAK_ROWS", "a real WMS", true},
    {"ADD RULE COMP R (NOT CROSS_PRODUCT);", "NOT", "a real WMS", true},
    {"ADD RULE COMP R (TABLE \"t\");", "TABLE", "a real WMS", true},
    {"ADD RULE CONN N (FILE \"t\");", "FILE", "a real WMS", true},
    {"ADD RULE COMP R (HOLD, NUM_JOINS > 1);", "NUM_JOINS", "a real WMS", true},
};

static void points_at_the_mistake(void **state)
{
    const struct mistake *c = *state;
    plangate_rules *rules;
    plangate_error error;
    plangate_rules_options options = {.strict = c->strict};
    assert_int_equal(plangate_rules_parse(c->script, strlen(c->script), &options, &rules, &error),
                     PLANGATE_BAD_INPUT);
    assert_null(rules);
    assert_mentions(strstr(error.hint, c->says) ? error.hint : error.message, c->says);
    assert_text((plangate_text){error.excerpt + error.mark, error.width}, c->place);
}

static void reads_a_pasted_transcript(void **state)
{
    (void)state;
    char *text = read_testdata("../examples/site.wms");
    plangate_rules *rules;
    assert_int_equal(plangate_rules_parse(text, strlen(text),
                                          &(plangate_rules_options){.strict = true}, &rules, NULL),
                     PLANGATE_OK);
    const plangate_script *script = plangate_rules_script(rules);
    assert_int_equal(script->rules.count, 9);
    assert_int_equal(script->association_count, 3);
    assert_int_equal(script->rule_delay_minutes, 2);

    const plangate_service *reports = plangate_rules_service(rules, "reports");
    assert_int_equal(reports->priority, 2);
    assert_int_equal(reports->thresholds[PLANGATE_EXEC_TIMEOUT], 30);
    assert_int_equal(reports->thresholds[PLANGATE_MAX_MEM_USAGE],
                     85); /* Copied before ALTER WMS. */
    assert_int_equal(plangate_rules_service(rules, "LOADS")->thresholds[PLANGATE_MAX_MEM_USAGE],
                     90);
    assert_int_equal(reports->active_from, 6 * 60);
    assert_string_equal(reports->execution.items[1]->conditions[0].text,
                        "USED_ROWS 300 % EST_USED_ROWS");
    assert_string_equal(reports->compilation.items[2]->sql,
                        "SET SCHEMA \"sales\"; CONTROL QUERY DEFAULT x 'ON';");
    assert_int_equal(script->associations[2].rule->aggregation.query_types,
                     1U << PLANGATE_INSERT | 1U << PLANGATE_DELETE);
    assert_int_equal(script->associations[2].rule->aggregation.repository_minutes, 5);
    plangate_rules_free(rules);
    free(text);
}

static void altering_a_rule_replaces_it_in_its_lists(void **state)
{
    (void)state;
    plangate_rules *rules = rules_of("ADD RULE COMP hold (NUM_JOINS > 1, WARN-HIGH, HOLD) COMMENT "
                                     "\"c\"; ADD RULE COMP GONE (CROSS_PRODUCT);"
                                     "ALTER SERVICE \"Mixed\" COMP (HOLD); ALTER RULE COMP HOLD "
                                     "(SCAN_SIZE > 2, NO-ACTION); DELETE RULE gone;");
    const plangate_rule *rule = plangate_rules_service(rules, "Mixed")->compilation.items[0];
    assert_string_equal(rule->conditions[0].text, "SCAN_SIZE > 2");
    assert_int_equal(rule->level, PLANGATE_WARN_LOW);
    assert_int_equal(rule->action, PLANGATE_ACTION_NONE);
    assert_null(rule->comment);
    assert_int_equal(plangate_rules_script(rules)->rules.count, 1);
    plangate_rules_free(rules);
}

static const struct limit {
    const char *says;
    const char *command; /* Repeated, with `#` standing for a number. */
    int most;
} limits[] = {
    {"at most 1000 rules", "ADD RULE COMP R# (CROSS_PRODUCT);", 1000},
    {"at most 255 services", "ADD SERVICE S#;", 255},
};

static plangate_status parse_repeated(const struct limit *limit, int count, plangate_error *error)
{
    struct buffer script = {0};
    for (int i = 0; i < count; i++) {
        plangate_text rest = text_of_string(limit->command);
        plangate_text head = text_take_until(&rest, '#');
        buffer_printf(&script, "%.*s%d%.*s\n", TEXT_ARGS(head), i, TEXT_ARGS(rest));
    }
    plangate_rules *rules;
    plangate_status status = plangate_rules_parse(script.data, script.size, NULL, &rules, error);
    plangate_rules_free(rules);
    buffer_free(&script);
    return status;
}

static void enforces_limit(void **state)
{
    const struct limit *limit = *state;
    plangate_error error;
    assert_int_equal(parse_repeated(limit, limit->most, &error), PLANGATE_OK);
    assert_int_equal(parse_repeated(limit, limit->most + 1, &error), PLANGATE_BAD_INPUT);
    assert_mentions(error.message, limit->says);
    assert_int_equal(error.line, limit->most + 1);
}

#define RULE(name, parts) "ADD RULE COMP " name " (" parts ");"

static const struct review {
    const char *script;
    const char *warnings;
} reviews[] = {
    {RULE("A", "SCAN_SIZE > 25, HOLD") RULE("B", "SCAN_SIZE > 50, REJECT"),
     "rule B is hidden by A"},
    {RULE("B", "SCAN_SIZE > 50, REJECT") RULE("A", "SCAN_SIZE > 25, HOLD"), ""},
    {RULE("A", "SCAN_SIZE > 25") RULE("B", "SCAN_SIZE > 50, REJECT"), ""},
    {RULE("A", "SCAN_SIZE > 25, CROSS_PRODUCT, HOLD") RULE("B", "SCAN_SIZE > 50, REJECT"), ""},
    {RULE("A", "OR, SCAN_SIZE > 25, CROSS_PRODUCT, HOLD") RULE("B", "NUM_JOINS > 2, CROSS_PRODUCT"),
     "rule B is hidden by A"},
    {RULE("A", "NUM_JOINS >= 6, HOLD") RULE("B", "NUM_JOINS > 4, NUM_JOINS <> 5"),
     "rule B is hidden by A"},
    {RULE("A", "SCAN_SIZE < 50, HOLD") RULE("B", "OR, SCAN_SIZE < 0, SCAN_SIZE = 7"),
     "rule B is hidden by A"},
    {RULE("A", "TABLE \"t\", HOLD") RULE("B", "TABLE \"u\", HOLD")
         RULE("C", "NUM_JOINS > 1, TABLE \"t\""),
     "rule C is hidden by A"},
    {RULE("A", "SCAN_SIZE > 9, SCAN_SIZE < 5"), "rule A can never be true"},
    {RULE("A", "NUM_JOINS > 4, NUM_JOINS < 5"), "rule A can never be true"},
    {RULE("A", "EST_TOTAL_TIME > 4, EST_TOTAL_TIME < 5"), ""},
    {RULE("A", "SCAN_SIZE < 0"), "rule A can never be true"},
    {RULE("A", "CROSS_PRODUCT, NOT CROSS_PRODUCT"), "rule A can never be true"},
    {RULE("A", "CROSS_PRODUCT") RULE("B", "CROSS_PRODUCT") "ALTER SERVICE S COMP (A);",
     "rule B is never associated"},
    {"ADD RULE CONN A (DSN ICASE(x)); ADD RULE CONN B (DSN X, APPL y); ADD SERVICE S; ALTER WMS "
     "CONN ((A, B) S);",
     "rule B is hidden by A"},
    {"ADD RULE EXEC A (USED_ROWS 200% EST_USED_ROWS, CANCEL); ADD RULE EXEC B (USED_ROWS 300% "
     "EST_USED_ROWS);",
     "rule B is hidden by A"},
};

static void note_warning(void *warnings, const plangate_rule *rule, const plangate_error *warning)
{
    assert_mentions(warning->message, rule->name);
    buffer_printf(warnings, "%s\n", warning->message);
}

static void reviews_rules(void **state)
{
    const struct review *c = *state;
    plangate_rules *rules = rules_of(c->script);
    struct buffer warnings = {0};
    plangate_rules_review(rules, note_warning, &warnings);
    assert_int_equal(text_count(buffer_text(&warnings), '\n'), c->warnings[0] != '\0');
    assert_mentions(buffer_string(&warnings), c->warnings);
    buffer_free(&warnings);
    plangate_rules_free(rules);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(reads_a_pasted_transcript),
        cmocka_unit_test(altering_a_rule_replaces_it_in_its_lists),
    };
    return RUN_TABLE(mistakes, points_at_the_mistake) + RUN_TABLE(limits, enforces_limit) +
           RUN_TABLE(reviews, reviews_rules) + cmocka_run_group_tests(tests, NULL, NULL);
}
