/* The WMS command language, and Db2's workload definitions.
 * Each command takes effect as it is reduced.
 *
 * A rule's parts are taken in any order here; their actions check what the rule's type allows, as
 * they can say why something is wrong. */
%define api.prefix {wms_}
%define api.pure full
%define parse.error custom
%define parse.lac full
%expect 0
%param {void *scanner}
%parse-param {struct script *script}

%code requires {
#include "rules/script.h"
}

%code {
#include "base/number.h"
#include "grammar.h"
#include "rules/syntax_error.h"

int yylex(YYSTYPE *value, void *scanner);
#define wms_error(scanner, script, complaint) script_no_memory((script)->run)
#define SERVICE_VIEW (script->service->view)
#define CONTROL (script->ddl.control)
#define CLASS (script->ddl.work_class)

static double figure_in(struct word word)
{
    text_take_nocase(&word.text, "+");
    return number_take(&word.text);
}

static void respond(struct script *script, struct word response)
{
    CONTROL.response = (enum ddl_response)response.value;
    CONTROL.response_text = response.text;
}
}

%union {
    struct word word;
    struct comparison comparison;
    plangate_text text;
    plangate_rule_type type;
    plangate_service_state state;
}

%token <word>
    OPERAND "an estimate" FLAG "a flag" COUNTER "a counter" ATTRIBUTE "a client attribute"
    LEVEL "a warning level" ACTION "an action" LOGIC "AND, OR" GLOB_FLAG "a flag with a pattern"
    OWN_FLAG "NOT_CANCELLABLE, REGRESSED"
    ADD ALTER DELETE START STOP HOLD RELEASE IMMEDIATE OBEY WAIVE FOR UNTIL
    RULE SERVICE WMS ADMIN CONN COMP EXEC COMMENT RESET STATS NOT KNOWN CERTAIN
    NO_ACTION "NO-ACTION" SQL_CMD AGGREGATE QUERY_TYPE ICASE
    STATEMENT_TYPE "SELECT, INSERT, UPDATE" CYCLE_INTERVAL "an interval"
    PRIORITY RANK "a priority" THRESHOLD "a threshold" ACTIVE TO SQL_DEFAULTS KEEP "PLAN, TEXT"
    SYSTEM_INTERVAL "a system interval"
    COMPARISON "a comparison" NUMBER "a number" FRACTION "a fraction" TIME "a time" STRING "text in double quotes"
    DATE "a date such as 2027-06-30"
    NAME "a name" UNKNOWN_WORD '%'

%token <word>
    CREATE_THRESHOLD ALTER_THRESHOLD DROP_THRESHOLD CREATE_CLASS_SET ALTER_CLASS_SET
    CREATE_ACTION_SET ALTER_ACTION_SET DDL_ADD "ADD and a definition"
    FOR_DATABASE "FOR DATABASE" FOR_SERVICE "FOR SERVICE CLASS, FOR WORKLOAD"
    FOR_STATEMENT "FOR STATEMENT" UNDER ACTIVITIES ENFORCEMENT SWITCH "ENABLE, DISABLE" WHEN
    WHEN_EXCEEDED "WHEN EXCEEDED"
    MEASURE "a threshold's kind, such as ESTIMATEDSQLCOST" DATA_TAGS "DATATAGINSC"
    FIGURE "a figure" UNIT "a unit of time" SIZE_UNIT "K, M, G, PERCENT" UNBOUNDED
    QUEUE "AND QUEUEDACTIVITIES" CHECKING "CHECKING EVERY" COLLECT "COLLECT ACTIVITY DATA"
    RESPONSE "STOP EXECUTION, CONTINUE, FORCE APPLICATION" REMAP "REMAP ACTIVITY TO"
    EVENT_RECORD "LOG EVENT MONITOR RECORD" PERFORM "PERFORM ACTION"
    WORK_CLASS "WORK CLASS" WORK_TYPE "WORK TYPE and a type" DATA_TAG "DATA TAG LIST CONTAINS"
    RANGE "FOR TIMERONCOST FROM, FOR CARDINALITY FROM" ROUTINES "ROUTINES IN SCHEMA"
    LAST "POSITION LAST" BESIDE "POSITION BEFORE, POSITION AFTER" AT "POSITION AT"
    USING "USING WORK CLASS SET" WORK_ACTION "WORK ACTION" ON_CLASS "ON WORK CLASS"
    PREVENT "PREVENT EXECUTION" COUNT_ACTIVITY "COUNT ACTIVITY" MAP "MAP ACTIVITY"
    HISTOGRAM "a histogram template"

%type <text> identifier
%type <word> enabled limit position
%type <comparison> comparison
%type <text> name comment until
%type <type> rule_type
%type <state> state_verb
%type <word> operand threshold

%%

script
    : %empty
    | script ';'
    | script command ';'
    | script OBEY { TRY(script_obey(script, $OBEY.text)); }
    ;

command
    : rule_head '(' rule_parts ')' comment { TRY(rule_end(script, $comment)); }
    | DELETE RULE name { TRY(rule_delete(script, $name)); }
    | waive name FOR STRING[glob] until comment
        { TRY(waiver_add(script, $name, $glob.text, $until, $comment)); }
    | added_service
    | added_service service_attributes
    | altered_service service_attributes
    | altered_service COMP compilation_list { list_end(script, PLANGATE_RULE_COMP); }
    | altered_service EXEC execution_list { list_end(script, PLANGATE_RULE_EXEC); }
    | DELETE SERVICE name immediate { TRY(service_delete(script, $name)); }
    | state_verb SERVICE name immediate { TRY(service_set_state(script, $name, $state_verb)); }
    | state_verb WMS immediate { script->run->rules->view.state = $state_verb; }
    | ALTER WMS system_attributes
    | ALTER WMS CONN { connections_begin(script); } connection_list
    | ALTER WMS RESET STATS
    | ADD ADMIN name
    | DELETE ADMIN name
    | definition
    ;

/* These tell the scanner what comes next, so they must be reduced without a look ahead. */
name: { script->mode = WORDS_ONE_NAME; } NAME { $$ = $NAME.text; };
open_names: '(' { script->mode = WORDS_NAMES; };
want_value: %empty { script->mode = WORDS_VALUE; };
want_sql: %empty { script->mode = WORDS_SQL; };

/* Rules */

rule_head
    : ADD RULE rule_type name { TRY(rule_begin(script, false, $rule_type, $name)); }
    | ALTER RULE rule_type name { TRY(rule_begin(script, true, $rule_type, $name)); }
    ;

waive: WAIVE { TRY(script_extension(script, $WAIVE.text)); };

/* A waiver needs this and its comment. They are optional here so that waiver_add can say so. */
until
    : %empty { $$ = NO_TEXT; }
    | UNTIL DATE { $$ = $DATE.text; }
    ;

rule_type
    : CONN { $$ = PLANGATE_RULE_CONN; }
    | COMP { $$ = PLANGATE_RULE_COMP; }
    | EXEC { $$ = PLANGATE_RULE_EXEC; }
    ;

comment
    : %empty { $$ = NO_TEXT; }
    | COMMENT STRING { $$ = $STRING.text; }
    ;

rule_parts
    : rule_part
    | rule_parts ',' rule_part
    ;

rule_part
    : LOGIC { TRY(rule_logic(script, $LOGIC)); }
    | condition
    | condition LOGIC { TRY(rule_logic(script, $LOGIC)); /* A common mistake, which fails. */ }
    | LEVEL { TRY(rule_level(script, $LEVEL)); }
    | action
    | AGGREGATE '(' aggregate_items ')' { TRY(rule_aggregate(script, $AGGREGATE.text, true)); }
    | AGGREGATE NO_ACTION { TRY(rule_aggregate(script, $AGGREGATE.text, false)); }
    ;

condition
    : estimate
    | flag
    | NOT flag { TRY(condition_qualify(script, $NOT.text, true)); }
    | CERTAIN estimate { TRY(condition_qualify(script, $CERTAIN.text, false)); }
    | CERTAIN flag { TRY(condition_qualify(script, $CERTAIN.text, false)); }
    | COUNTER comparison threshold { TRY(condition_counter(script, $COUNTER, $comparison, $threshold, false)); }
    | COUNTER comparison OPERAND { TRY(condition_counter(script, $COUNTER, $comparison, $OPERAND, true)); }
    | ATTRIBUTE want_value NAME { TRY(condition_client(script, $ATTRIBUTE, $NAME.text, false)); }
    | ATTRIBUTE want_value ICASE NAME ')' { TRY(condition_client(script, $ATTRIBUTE, $NAME.text, true)); }
    ;

estimate
    : OPERAND comparison threshold { TRY(condition_estimate(script, $OPERAND, $comparison, $threshold)); }
    ;

flag
    : FLAG { TRY(condition_flag(script, PLANGATE_TEST_FLAG, $FLAG, $FLAG)); }
    | KNOWN operand { TRY(condition_flag(script, PLANGATE_TEST_KNOWN, $KNOWN, $operand)); }
    | OWN_FLAG[word] { TRY(condition_flag(script, (plangate_test)$word.value, $word, (struct word){0})); }
    | GLOB_FLAG STRING { TRY(condition_glob(script, $GLOB_FLAG, $STRING.text)); }
    ;

operand: OPERAND | FLAG;
threshold: NUMBER | FRACTION;

comparison
    : COMPARISON { $$ = (struct comparison){$COMPARISON.text, (unsigned)$COMPARISON.value, 100}; }
    | NUMBER '%'[sign]
        {
            TRY(script_in_range(script, $NUMBER, TEXT("a percentage"), 100, 1000));
            $$ = (struct comparison){$sign.text, PLANGATE_ABOVE, (unsigned)$NUMBER.value};
        }
    ;

action
    : ACTION { TRY(rule_action(script, $ACTION, NO_TEXT)); }
    | HOLD { TRY(rule_action(script, $HOLD, NO_TEXT)); }
    | NO_ACTION { TRY(rule_action(script, $NO_ACTION, NO_TEXT)); }
    | SQL_CMD want_sql NO_ACTION { TRY(rule_action(script, $NO_ACTION, NO_TEXT)); }
    | SQL_CMD want_sql STRING { TRY(rule_action(script, $SQL_CMD, $STRING.text)); }
    | EXEC want_sql STRING /* Release 2.4's spelling. */
        { TRY(rule_action(script, (struct word){$EXEC.text, PLANGATE_ACTION_SQL}, $STRING.text)); }
    ;

aggregate_items
    : aggregate_item
    | aggregate_items ',' aggregate_item
    ;

aggregate_item
    : QUERY_TYPE '(' statement_types ')'
    | CYCLE_INTERVAL NUMBER { TRY(rule_aggregate_interval(script, $CYCLE_INTERVAL, $NUMBER)); }
    ;

statement_types
    : statement_type
    | statement_types ',' statement_type
    ;

statement_type
    : STATEMENT_TYPE { script->draft.view.aggregation.query_types |= 1U << $STATEMENT_TYPE.value; }
    | DELETE { script->draft.view.aggregation.query_types |= 1U << PLANGATE_DELETE; }
    ;

/* Services and the system */

added_service: ADD SERVICE name { TRY(service_add(script, $name)); };
altered_service: ALTER SERVICE name { TRY(service_select(script, $name)); };

state_verb
    : HOLD { $$ = PLANGATE_SERVICE_HOLD; }
    | STOP { $$ = PLANGATE_SERVICE_STOPPED; }
    | START { $$ = PLANGATE_SERVICE_ACTIVE; }
    | RELEASE { $$ = PLANGATE_SERVICE_ACTIVE; }
    ;

immediate: %empty | IMMEDIATE;

service_attributes
    : service_attribute
    | service_attributes ',' service_attribute
    ;

service_attribute
    : PRIORITY RANK { SERVICE_VIEW.priority = (unsigned)$RANK.value; }
    | THRESHOLD NUMBER { TRY(service_threshold(script, script->service, $THRESHOLD, $NUMBER)); }
    | ACTIVE TIME[from] TO TIME[to] { TRY(service_window(script, $from, $to)); }
    | KEEP { service_flag(script, (enum service_flag)$KEEP.value); }
    | SQL_DEFAULTS want_sql STRING { TRY(SERVICE_VIEW.sql_defaults = script_sql(script, $STRING.text)); }
    | SQL_DEFAULTS want_sql RESET { SERVICE_VIEW.sql_defaults = NULL; }
    | COMMENT STRING { TRY(SERVICE_VIEW.comment = script_comment(script, $STRING.text)); }
    ;

system_attributes
    : system_attribute
    | system_attributes ',' system_attribute
    ;

system_attribute
    : THRESHOLD NUMBER { TRY(service_threshold(script, NULL, $THRESHOLD, $NUMBER)); }
    | SYSTEM_INTERVAL NUMBER { TRY(system_interval(script, $SYSTEM_INTERVAL, $NUMBER)); }
    ;

/* Association lists */

compilation_list: RESET | open_names compilation_rules ')';
execution_list: RESET | open_names execution_rules ')';
connection_list: RESET | open_names associations ')';

compilation_rules
    : NAME { TRY(list_rule(script, PLANGATE_RULE_COMP, $NAME.text)); }
    | compilation_rules ',' NAME { TRY(list_rule(script, PLANGATE_RULE_COMP, $NAME.text)); }
    ;

execution_rules
    : NAME { TRY(list_rule(script, PLANGATE_RULE_EXEC, $NAME.text)); }
    | execution_rules ',' NAME { TRY(list_rule(script, PLANGATE_RULE_EXEC, $NAME.text)); }
    ;

associations
    : association
    | associations ',' association
    ;

association
    : connection_rule NAME { TRY(connections_add(script, $NAME.text)); }
    | '(' connection_rules ')' NAME { TRY(connections_add(script, $NAME.text)); }
    ;

connection_rules
    : connection_rule
    | connection_rules ',' connection_rule
    ;

connection_rule: NAME { TRY(list_rule(script, PLANGATE_RULE_CONN, $NAME.text)); };

/* Db2's definitions */

definition
    : CREATE_THRESHOLD identifier domain activities enforcement enabled WHEN predicate response
        { TRY(threshold_create(script, $identifier, $enabled.value)); }
    | altered_threshold threshold_changes
    | DROP_THRESHOLD identifier { TRY(threshold_drop(script, $identifier)); }
    | created_class_set
    | created_class_set '(' work_classes ')'
    | altered_class_set added_work_classes
    | created_action_set action_list enabled { script->ddl.scope->is_disabled = !$enabled.value; }
    | altered_action_set added_work_actions
    | altered_action_set SWITCH { script->ddl.scope->is_disabled = !$SWITCH.value; }
    ;

identifier
    : NAME { $$ = $NAME.text; }
    | UNIT { $$ = $UNIT.text; }
    | SIZE_UNIT { $$ = $SIZE_UNIT.text; }
    | MEASURE { $$ = $MEASURE.text; }
    ;

domain
    : FOR_DATABASE { TRY(ddl_domain(script, NO_TEXT, NO_TEXT)); }
    | FOR_SERVICE identifier { TRY(ddl_domain(script, $identifier, NO_TEXT)); }
    | FOR_SERVICE identifier[sub] UNDER identifier[super] { TRY(ddl_domain(script, $sub, $super)); }
    | FOR_STATEMENT
        {
            TRY(ddl_domain(script, NO_TEXT, NO_TEXT));
            script->ddl.scope->is_statement = true;
        }
    ;

activities: %empty | ACTIVITIES;
enforcement: %empty | ENFORCEMENT;
enabled: %empty { $$ = (struct word){NO_TEXT, true}; } | SWITCH;

predicate
    : MEASURE '>' limit checking queue
        {
            CONTROL.measure = (enum ddl_measure)$MEASURE.value;
            CONTROL.predicate = text_between($MEASURE.text.data, text_end($limit.text));
            CONTROL.limit = figure_in($limit);
            CONTROL.unit_seconds = $limit.value;
        }
    | DATA_TAGS { CONTROL = (struct ddl_control){.measure = MEASURE_OTHER, .predicate = $DATA_TAGS.text}; }
    ;

limit
    : FIGURE
    | FIGURE SIZE_UNIT
    | FIGURE UNIT { $$ = (struct word){text_between($FIGURE.text.data, text_end($UNIT.text)), $UNIT.value}; }
    ;

checking
    : %empty
    | CHECKING FIGURE UNIT { CONTROL.check_seconds = figure_in($FIGURE) * (double)$UNIT.value; }
    ;

queue: %empty | QUEUE '>' limit | QUEUE limit | QUEUE UNBOUNDED;

response
    : collection RESPONSE { respond(script, $RESPONSE); }
    | collection REMAP identifier event_record { respond(script, $REMAP); }
    ;

altered_threshold: ALTER_THRESHOLD identifier { script->ddl.threshold = $identifier; };
threshold_changes: threshold_change | threshold_changes threshold_change;

threshold_change
    : SWITCH { TRY(threshold_enable(script, $SWITCH.value)); }
    | WHEN predicate PERFORM { TRY(threshold_alter(script)); }
    | WHEN predicate new_response { TRY(threshold_alter(script)); }
    | WHEN_EXCEEDED new_response { TRY(threshold_alter_response(script)); }
    ;

new_response: response | COLLECT { CONTROL.collection = $COLLECT.text; };
collection: %empty | COLLECT { CONTROL.collection = $COLLECT.text; };
event_record: %empty | EVENT_RECORD;

created_class_set: CREATE_CLASS_SET identifier { TRY(class_set_create(script, $identifier)); };
altered_class_set: ALTER_CLASS_SET identifier { TRY(class_set_select(script, $identifier)); };
work_classes: work_class | work_classes ',' work_class;
added_work_classes: DDL_ADD work_class | added_work_classes DDL_ADD work_class;

work_class
    : class_word identifier work_type range class_filters position
        { TRY(work_class_add(script, $identifier, (enum class_position)$position.value, $position.text)); }
    ;

class_word: %empty | WORK_CLASS;
work_type: WORK_TYPE { CLASS = (struct plangate_work_class){.types = (unsigned)$WORK_TYPE.value, .to = INFINITY}; };

range
    : %empty
    | RANGE FIGURE range_end
        {
            CLASS.has_range = true;
            CLASS.operand = (plangate_operand)$RANGE.value;
            CLASS.from = figure_in($FIGURE);
        }
    ;

range_end: %empty | TO UNBOUNDED | TO FIGURE { CLASS.to = figure_in($FIGURE); };

class_filters
    : %empty
    | class_filters DATA_TAG { CLASS.is_opaque = true; }
    | class_filters ROUTINES identifier { CLASS.is_opaque = true; }
    ;

position
    : %empty { $$ = (struct word){NO_TEXT, POSITION_LAST}; }
    | LAST
    | BESIDE identifier { $$ = (struct word){$identifier, $BESIDE.value}; }
    | AT FIGURE { $$ = (struct word){$FIGURE.text, POSITION_AT}; }
    ;

created_action_set
    : CREATE_ACTION_SET identifier[set] domain USING identifier[classes]
        { TRY(action_set_create(script, $set, $classes)); }
    ;

altered_action_set: ALTER_ACTION_SET identifier { TRY(action_set_select(script, $identifier)); };
action_list: %empty | '(' work_actions ')';
work_actions: work_action | work_actions ',' work_action;
added_work_actions: DDL_ADD work_action | added_work_actions DDL_ADD work_action;

work_action
    : action_word identifier[action] ON_CLASS identifier[class] action_type histograms enabled
        { TRY(work_action_add(script, $action, $class, $enabled.value)); }
    ;

action_word: %empty | WORK_ACTION;

action_type
    : PREVENT { respond(script, $PREVENT); }
    | WHEN predicate response
    | MAP TO identifier { respond(script, $MAP); }
    | COUNT_ACTIVITY { respond(script, $COUNT_ACTIVITY); }
    | COLLECT { respond(script, $COLLECT); }
    ;

histograms: %empty | histograms HISTOGRAM identifier;

%%

static int yyreport_syntax_error(const yypcontext_t *context, void *scanner, struct script *script)
{
    yysymbol_kind_t symbols[YYNTOKENS];
    int count = yypcontext_expected_tokens(context, symbols, YYNTOKENS);
    struct expectation expected[YYNTOKENS];
    size_t used = 0;
    for (int i = 0; i < count; i++)
        for (int token = 1; token <= YYMAXUTOK; token++)
            if (YYTRANSLATE(token) == symbols[i])
                expected[used++] = (struct expectation){token, yysymbol_name(symbols[i])};
    script_syntax_error(script, yypcontext_token(context) == YYSYMBOL_YYEOF, expected, used);
    return 0;
}
