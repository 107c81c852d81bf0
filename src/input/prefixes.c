/* Takes off what a mail program, a log collector or a CI system puts before every line. */
#include "base/hash.h"
#include "base/pattern.h"
#include "input/unwrap.h"

#define CLOCK "%9%9:%9%9:%9%9%{.,0123456789}"
#define ISO_TIME "%9%9%9%9-%9%9-%9%9T" CLOCK "%{Z+-:0123456789}"
#define RFC_5424_TIME "<%d>1 " ISO_TIME

#define PREFIX_SIGNS ">#:[|\t"

enum prefix_kind {
    PLAIN_PREFIX,
    NESTED_QUOTE,  /* It may be a prompt. */
    SOURCE_PREFIX, /* It says who wrote the line. */
    SYSLOG_PREFIX, /* So does this. */
};

/* Each ends before the one blank that parts it from the line. */
static const struct prefix {
    const char *pattern;
    char sign; /* One of PREFIX_SIGNS. It has that early on, and few other lines do. */
    enum prefix_kind kind;
} prefix_rows[] = {
    {"%{ }>", '>', PLAIN_PREFIX},                               /* Mail and Markdown */
    {">>%{>}", '>', NESTED_QUOTE},                              /* A reply to a reply */
    {"%w%*\t" ISO_TIME, '\t', PLAIN_PREFIX},                    /* gh run view --log */
    {"#%d %d.%d", '#', PLAIN_PREFIX},                           /* BuildKit */
    {RFC_5424_TIME " %w %w %d - -", ':', SYSLOG_PREFIX},        /* syslog by RFC 5424 */
    {CLOCK " ", ':', PLAIN_PREFIX},                             /* Jenkins' time stamper */
    {ISO_TIME " std%w %[FP]", ':', PLAIN_PREFIX},               /* Kubernetes' log files */
    {ISO_TIME " %9%9%[OE]", ':', PLAIN_PREFIX},                 /* GitLab */
    {ISO_TIME, ':', PLAIN_PREFIX},                              /* GitHub, docker logs, rsyslog */
    {"[" ISO_TIME "]", ':', PLAIN_PREFIX},                      /* Jenkins */
    {"[" CLOCK "]", ':', PLAIN_PREFIX},                         /* Jenkins and TeamCity */
    {"%[JFMASOND]%w%b%d " CLOCK, ':', PLAIN_PREFIX},            /* syslog and journald */
    {"%w %w[%d]:", '[', SYSLOG_PREFIX},                         /* Their host and process */
    {"%w[%w]: [%w]", '[', SYSLOG_PREFIX},                       /* Heroku's databases */
    {"%w[%w]:", '[', SOURCE_PREFIX},                            /* Heroku */
    {"[pod/%s]", '[', SOURCE_PREFIX},                           /* kubectl logs --prefix */
    {"%[abcdefghijklmnopqrstuvwxyz]%w%b|", '|', SOURCE_PREFIX}, /* docker compose */
};

enum {
    MAX_PREFIXES = 16,
    MAX_WAITING = 64, /* Lines of others between two lines of one entry. */
};

struct waiting_line {
    struct waiting_line *next;
    struct line line;
    uint64_t source;
    bool has_syslog;
    char text[];
};

/* "2027-01-02 ", as a server's own log has it, and no collector. */
static bool starts_with_date(plangate_text text)
{
    return text.size > strlen("2027-01-02") && is_digit(text.data[0]) && text.data[4] == '-' &&
           text.data[7] == '-' && text.data[10] == ' ';
}

static uint64_t bit_of(char sign)
{
    return UINT64_C(1) << sign % 64; /* PREFIX_SIGNS have one each. */
}

static uint64_t signs_in(plangate_text text)
{
    uint64_t signs = 0;
    for (size_t i = 0; i < text.size; i += sizeof(chunk))
        for (unsigned found = chunk_find(chunk_of(text.data + i, text.size - i), PREFIX_SIGNS);
             found; found &= found - 1)
            signs |= bit_of(text.data[i + lowest_bit(found)]);
    return signs;
}

static const struct prefix *take_prefix(const struct prefixes *prefixes, plangate_text *text)
{
    plangate_text start = text_head(*text, BLOCK_SIZE);
    if (starts_with_date(start))
        return NULL;
    /* The name of a job in a matrix may fill more than a block. */
    bool has_late_tab = text_has(text_head(text_after(*text, start.size), PATTERN_REACH), '\t');
    uint64_t signs = signs_in(start) | (has_late_tab ? bit_of('\t') : 0);
    if (!signs || is_conflict_marker(*text))
        return NULL;
#pragma GCC unroll 32
    for (size_t i = 0; i < COUNT_OF(prefix_rows); i++) {
        plangate_text rest = *text;
        if (!(signs & bit_of(prefix_rows[i].sign)) ||
            (prefix_rows[i].kind == NESTED_QUOTE && prefixes->expects_prompts))
            continue;
        if (pattern_take(&rest, prefix_rows[i].pattern) && (!rest.size || is_blank(rest.data[0]))) {
            *text = rest;
            return &prefix_rows[i];
        }
    }
    return NULL;
}

/* Only a quote may be indented. */
static bool may_have_prefix(const struct line *line)
{
    char first = line->text.data[0];
    return first == '>' ||
           (!line_margin(line).size && (is_name_char(first) || first == '<' || first == '['));
}

static void take_prefixes(struct prefixes *prefixes, struct line *line)
{
    plangate_text rest = line->raw;
    for (unsigned count = 0; count < MAX_PREFIXES; count++) {
        const char *start = rest.data;
        const struct prefix *prefix = take_prefix(prefixes, &rest);
        if (!prefix)
            break;
        if (prefix->kind >= SOURCE_PREFIX) {
            plangate_text name = text_between(start, rest.data);
            pattern_take(&name, RFC_5424_TIME);
            text_take_end_nocase(&name, "|"); /* Its padding grows with the longest name. */
            prefixes->line_source =
                XXH3_64bits_withSeed(name.data, name.size, prefixes->line_source);
        }
        prefixes->has_syslog |= prefix->kind == SYSLOG_PREFIX;
        rest = text_after(rest, rest.size && rest.data[0] == ' ');
        line->had_prefix = true;
    }
    if (line->had_prefix)
        line_set(line, rest);
}

static void strip(struct prefixes *prefixes, struct line *line)
{
    prefixes->line_source = 0;
    prefixes->has_syslog = false;
    if (may_have_prefix(line))
        take_prefixes(prefixes, line);
}

void prefixes_find(struct unwrap *unwrap)
{
    if (!unwrap->line.had_prefix)
        strip(&unwrap->prefixes, &unwrap->line);
    unwrap->prefixes.are_active = unwrap->line.had_prefix;
    unwrap->prefixes.entry_source = unwrap->prefixes.line_source;
}

static bool make_wait(struct unwrap *unwrap, struct waiting_line **place)
{
    const struct line *line = &unwrap->line;
    struct waiting_line *waiting = malloc(sizeof *waiting + line->raw.size);
    if (!lines_check_memory(&unwrap->lines, waiting))
        return false;
    *waiting = (struct waiting_line){*place, *line, unwrap->prefixes.line_source,
                                     unwrap->prefixes.has_syslog};
    line_set(&waiting->line, (plangate_text){memcpy(waiting->text, line->raw.data, line->raw.size),
                                             line->raw.size});
    *place = waiting;
    return true;
}

void prefixes_put_back(struct unwrap *unwrap)
{
    struct waiting_line **place = &unwrap->prefixes.waiting;
    while (*place && (*place)->line.number < unwrap->line.number)
        place = &(*place)->next;
    make_wait(unwrap, place);
}

static bool belongs_to_entry(const struct prefixes *prefixes, uint64_t source)
{
    return !prefixes->entry_source || !source || source == prefixes->entry_source;
}

static void serve(struct unwrap *unwrap, struct waiting_line **place)
{
    struct prefixes *prefixes = &unwrap->prefixes;
    free(prefixes->served);
    prefixes->served = *place;
    *place = prefixes->served->next;
    unwrap->line = prefixes->served->line;
    prefixes->line_source = prefixes->served->source;
    prefixes->has_syslog = prefixes->served->has_syslog;
}

static bool read_stripped(struct unwrap *unwrap)
{
    for (bool follows_blank = false; lines_next(&unwrap->lines, &unwrap->line);
         follows_blank = true) {
        strip(&unwrap->prefixes, &unwrap->line);
        unwrap->line.follows_blank |= follows_blank;
        if (unwrap->line.text.size)
            return true;
    }
    return false;
}

bool prefixes_next(struct unwrap *unwrap)
{
    struct prefixes *prefixes = &unwrap->prefixes;
    struct waiting_line **place = &prefixes->waiting;
    unsigned count = 0;
    for (; *place; place = &(*place)->next, count++)
        if (belongs_to_entry(prefixes, (*place)->source)) {
            serve(unwrap, place);
            return true;
        }
    for (; count < MAX_WAITING && read_stripped(unwrap); place = &(*place)->next, count++) {
        if (belongs_to_entry(prefixes, prefixes->line_source))
            return true;
        if (!make_wait(unwrap, place))
            break;
    }
    return false;
}

void prefixes_free(struct prefixes *prefixes)
{
    free(prefixes->served);
    while (prefixes->waiting) {
        struct waiting_line *first = prefixes->waiting;
        prefixes->waiting = first->next;
        free(first);
    }
}
