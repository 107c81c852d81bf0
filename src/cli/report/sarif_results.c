#include "cli/report/sarif_results.h"

#include "base/arena.h"
#include "base/hash.h"
#include "cli/report/phrases.h"

enum {
    MAX_RESULTS = 25000, /* GitHub refuses a run with more. */
    KEY_DIGITS = 16,
};

enum level {
    LEVEL_ERROR,
    LEVEL_WARNING,
    LEVEL_NOTE,
    LEVEL_COUNT,
};

struct fingerprint {
    char digits[KEY_DIGITS];
    unsigned uses;
    UT_hash_handle hh;
};

struct results {
    struct buffer lines[LEVEL_COUNT];
    size_t counts[LEVEL_COUNT];
    uint64_t offered;
    struct fingerprint *fingerprints;
    struct arena arena;
};

/* The line is the level, the fingerprint and the object. */
void add_sarif_result(struct page *page, enum grade grade, uint64_t fingerprint,
                      const json_t *result)
{
    enum level level = grade >= GRADE_FAILURE   ? LEVEL_ERROR
                       : grade == GRADE_WARNING ? LEVEL_WARNING
                                                : LEVEL_NOTE;
    buffer_add_char(&page->out, (char)('0' + level));
    add_key(&page->out, fingerprint);
    json_write(&page->out, result);
    buffer_add_char(&page->out, '\n');
}

/* Returns which use of the fingerprint this is, or 0 when memory runs out. */
static unsigned count_use(struct results *results, const char *digits)
{
    struct fingerprint *known;
    HASH_FIND(hh, results->fingerprints, digits, KEY_DIGITS, known);
    if (!known && (known = ARENA_ARRAY(&results->arena, struct fingerprint, 1))) {
        *known = (struct fingerprint){0};
        memcpy(known->digits, digits, KEY_DIGITS);
        HASH_ADD(hh, results->fingerprints, digits, KEY_DIGITS, known);
    }
    return known && known->hh.tbl ? ++known->uses : 0;
}

static void take(void *state, plangate_text line, struct buffer *out)
{
    struct results *results = state;
    size_t level = (size_t)(line.data[0] - '0');
    size_t ahead = 0;
    for (size_t graver = 0; graver <= level; graver++)
        ahead += results->counts[graver];
    results->offered++;
    if (ahead >= MAX_RESULTS)
        return;
    const char *digits = line.data + 1;
    unsigned use = count_use(results, digits);
    out->failed |= !use;
    struct buffer *lines = &results->lines[level];
    buffer_add_text(lines, text_between(digits + KEY_DIGITS, text_end(line) - strlen("}")));
    buffer_printf(lines,
                  ",\"partialFingerprints\":{\"primaryLocationLineHash\":\"%.*s:%u\","
                  "\"plangate/v1\":\"%.*s",
                  KEY_DIGITS, digits, use, KEY_DIGITS, digits);
    if (use > 1)
        buffer_printf(lines, ":%u", use);
    buffer_add(lines, "\"}}\n");
    results->counts[level]++;
}

static void finish(void *state, struct buffer *out)
{
    struct results *results = state;
    size_t written = 0;
    buffer_add(out, "\"results\":[");
    for (enum level level = 0; level < LEVEL_COUNT; level++) {
        for (plangate_text rest = buffer_text(&results->lines[level]);
             rest.size && written < MAX_RESULTS;) {
            buffer_add(out, written++ ? ",\n" : "\n");
            buffer_add_text(out, text_take_until(&rest, '\n'));
        }
        out->failed |= results->lines[level].failed;
        buffer_free(&results->lines[level]);
    }
    /* Input that cannot be read is a result. Were the run to fail, GitHub would refuse all of
     * it. */
    buffer_add(out, "\n],\"invocations\":[{\"executionSuccessful\":true");
    if (results->offered > written)
        buffer_printf(
            out,
            ",\"toolExecutionNotifications\":[{\"level\":\"warning\",\"message\":{\"text\":"
            "\"Results left out, to keep within %d: %llu of the least grave\"}}]",
            MAX_RESULTS, (unsigned long long)(results->offered - written));
    buffer_add(out, "}]");
    HASH_CLEAR(hh, results->fingerprints);
    arena_free(&results->arena);
}

const struct collector sarif_collector = {sizeof(struct results), take, finish};
