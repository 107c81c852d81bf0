/* Whether Db2 can cancel a federated statement while it waits for a remote source. */
#include "engines/db2/reader.h"
#include "plan/catalog.h"
#include "plan/text_copy.h"
#include "sql/tokens.h"

#include <plangate/governor.h>

enum {
    FIRST_CANCELLING_RELEASE = 907
};

#define OBSTACLE(...) build_cancel_reason(builder, PLANGATE_NOT_CANCELLABLE, __VA_ARGS__)
#define DOUBT(...) build_cancel_reason(builder, PLANGATE_MAYBE_CANCELLABLE, __VA_ARGS__)

static void judge_statement(struct builder *builder, unsigned release, plangate_text type)
{
    if (!release)
        DOUBT("the release is not known: keep the report's heading, with its version");
    else if (release < FIRST_CANCELLING_RELEASE)
        OBSTACLE("release %u.%u is older than 9.7", release / 100, release % 100);
    plangate_text words =
        type.size ? type : sql_skip_comments(&db2_engine.sql, builder->plan->summary.statement);
    while (text_take_nocase(&words, "(") || text_take_keyword(&words, "searched") ||
           text_take_keyword(&words, "positioned"))
        continue;
    plangate_text kind = text_take_identifier(&words);
    if (!kind.size || !is_letter(kind.data[0]))
        DOUBT("the kind of statement is not known: keep the statement above its plan");
    else if (!is_among_words(kind, TEXT("select with values insert update delete call")))
        DOUBT("IBM lists only SELECT, INSERT, UPDATE, DELETE and CALL as cancellable, and this "
              "statement is %.*s: only a trial would settle it",
              TEXT_ARGS(kind));
}

/* A user may give the wrapper for the type. DRDA is the one for the whole Db2 family. */
static plangate_cancelling cancelling_at(plangate_text type)
{
    if (!type.size || is_among_words(type, TEXT("odbc jdbc dashdb bigsql")))
        return PLANGATE_MAYBE_CANCELLABLE;
    return text_starts_nocase(type, "db2") || text_is_nocase(type, "drda")
               ? PLANGATE_CANCELLABLE
               : PLANGATE_NOT_CANCELLABLE;
}

plangate_cancelling plangate_server_cancelling(const plangate_catalog *catalog,
                                               plangate_text server, plangate_text type)
{
    if (catalog_has_asynchrony(catalog))
        return PLANGATE_NOT_CANCELLABLE;
    return cancelling_at(type.size ? type : catalog_server_type(catalog, server));
}

static void judge_segment(struct builder *builder, const struct node *node)
{
    struct remote *remote = node->remote;
    uint32_t id = node->op.id;
    if (!remote->server_type.size)
        remote->server_type =
            build_copy(builder, catalog_server_type(builder->catalog, remote->server));
    plangate_text type = remote->server_type;
    if (text_is_nocase(node->op.name, "rpd"))
        OBSTACLE("operator %u (rpd) reads a non-relational source", id);
    else if (!remote->server.size)
        DOUBT("operator %u names no server: db2expln prints it, with its type", id);
    else if (!type.size)
        DOUBT("the type of server %.*s is not known: give --server %.*s=TYPE or --servers FILE",
              TEXT_ARGS(remote->server), TEXT_ARGS(remote->server));
    else if (cancelling_at(type) == PLANGATE_MAYBE_CANCELLABLE)
        DOUBT("server %.*s is of type %.*s, which may or may not count as a Db2 source: only a "
              "trial would settle it",
              TEXT_ARGS(remote->server), TEXT_ARGS(type));
    else if (cancelling_at(type) == PLANGATE_NOT_CANCELLABLE)
        OBSTACLE("server %.*s (operator %u) is of type %.*s, which is no Db2 source",
                 TEXT_ARGS(remote->server), id, TEXT_ARGS(type));
}

static bool is_asynchronous_queue(const plangate_operator *op)
{
    const plangate_token *origin =
        op->kind == PLANGATE_KIND_EXCHANGE ? plangate_operator_token(op, "TQORIGIN") : NULL;
    return origin && text_is_nocase(origin->value, "ASYNCHRONY");
}

bool db2_judge_cancelling(struct builder *builder, unsigned release, plangate_text statement_type)
{
    const plangate_plan *plan = builder->plan;
    uint32_t first = 0;
    while (first < plan->summary.operator_count && !plan->nodes[first]->remote)
        first++;
    if (first == plan->summary.operator_count)
        return true;
    judge_statement(builder, release, statement_type);
    for (uint32_t i = 0; i < plan->summary.operator_count; i++) {
        if (is_asynchronous_queue(&plan->nodes[i]->op))
            OBSTACLE("operator %u is an asynchronous table queue (ATQ)", plan->nodes[i]->op.id);
        if (plan->nodes[i]->remote)
            judge_segment(builder, plan->nodes[i]);
    }
    if (catalog_has_asynchrony(builder->catalog))
        OBSTACLE("federated asynchrony (ATQ) is declared to be enabled");
    if (!plan->summary.cancel_reason_count)
        build_cancel_reason(
            builder, PLANGATE_CANCELLABLE,
            "every remote segment goes to a Db2 source; this holds provided asynchrony is off");
    return builder->status == PLANGATE_OK;
}
