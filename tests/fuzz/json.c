/* The JSON reader and writer: what one writes, the other reads. */
#include "target.h"

#include "../json/rewrite.h"

/* Adds the text's value to `out`, if it has one. */
static bool copy(plangate_text text, bool rejects_duplicates, struct buffer *out)
{
    struct arena arena = {0};
    struct json_document document = {
        .values = &arena, .strings = &arena, .rejects_duplicates = rejects_duplicates};
    bool is_read = json_read(&document, text) == PLANGATE_OK;
    if (is_read)
        rewrite(out, document.root, true);
    else
        REQUIRE(!document.root && document.fault && document.fault_offset <= text.size &&
                document.fault_line <= text_count(text, '\n'));
    arena_free(&arena);
    return is_read;
}

int LLVMFuzzerTestOneInput(const char *data, size_t size)
{
    plangate_text text = {data, size};
    struct buffer first = {0};
    struct buffer second = {0};
    bool is_unique = size % 2;
    if (copy(text, is_unique, &first))
        REQUIRE(copy(buffer_text(&first), is_unique, &second) &&
                text_equal(buffer_text(&first), buffer_text(&second)));
    first.size = 0;
    json_add_quoted(&first, text);
    REQUIRE(copy(buffer_text(&first), false, &second) != text_has(text, '\0'));
    buffer_free(&first);
    buffer_free(&second);
    return 0;
}
