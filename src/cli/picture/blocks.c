#include "cli/picture/blocks.h"

#include "cli/report/markup.h"

#include <stdlib.h>
#include <zlib.h>

enum {
    BLOCK_BYTES = 1 << 20,   /* The page unpacks one block to open an item. */
    PLAIN_BYTES = 128 << 10, /* A small report stays open to grep. */
};

static const char *const classes[PAGE_LIST_COUNT] = {"rows", "details", "faults"};

struct block {
    struct buffer json; /* An array, still without its last bracket. */
    size_t count;
};

void add_to_page_list(struct page *page, enum page_list list, const json_t *value)
{
    buffer_add_char(&page->out, (char)('0' + list));
    json_write(&page->out, value);
    buffer_add_char(&page->out, '\n');
}

static void start_block(struct buffer *out, const char *type, const char *class, size_t count)
{
    buffer_printf(out, "<script type=\"application/%s\" class=\"%s\" data-count=\"%zu\">", type,
                  class, count);
}

/* Without "<", nothing in the block can end it. */
void add_plain_block(struct buffer *out, const char *class, size_t count, plangate_text json)
{
    start_block(out, "json", class, count);
    add_escaped(out, json, "<", (const char *const[]){"\\u003c"});
    buffer_add(out, "</script>\n");
}

static void add_base64(struct buffer *out, const uint8_t *bytes, size_t size)
{
    static const char digits[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    for (size_t start = 0; start < size; start += 3) {
        uint32_t bits = 0;
        for (size_t i = start; i < start + 3; i++)
            bits = bits << 8 | (i < size ? bytes[i] : 0);
        for (size_t i = 0; i < 4; i++)
            buffer_add_char(out,
                            (char)(start + i > size ? '=' : digits[bits >> (18 - 6 * i) & 63]));
    }
}

static void add_packed_block(struct buffer *out, const char *class, size_t count,
                             plangate_text json)
{
    uLongf size = compressBound(json.size);
    uint8_t *packed = malloc(size);
    if (packed && compress(packed, &size, (const Bytef *)json.data, json.size) == Z_OK) {
        start_block(out, "zlib", class, count);
        add_base64(out, packed, size);
        buffer_add(out, "</script>\n");
    } else {
        out->failed = true;
    }
    free(packed);
}

static void write_block(struct block *block, enum page_list list, struct buffer *out)
{
    buffer_add_char(&block->json, ']');
    (block->json.size < PLAIN_BYTES ? add_plain_block : add_packed_block)(
        out, classes[list], block->count, buffer_text(&block->json));
    out->failed |= block->json.failed;
    buffer_free(&block->json);
    *block = (struct block){0};
}

static void take(void *state, plangate_text line, struct buffer *out)
{
    enum page_list list = (enum page_list)(line.data[0] - '0');
    struct block *block = (struct block *)state + list;
    buffer_add_char(&block->json, block->count++ ? ',' : '[');
    buffer_add_text(&block->json, text_after(line, 1));
    if (block->json.size >= BLOCK_BYTES)
        write_block(block, list, out);
}

static void finish(void *state, struct buffer *out)
{
    struct block *blocks = state;
    for (enum page_list list = 0; list < PAGE_LIST_COUNT; list++)
        if (blocks[list].count)
            write_block(&blocks[list], list, out);
}

const struct collector block_collector = {PAGE_LIST_COUNT * sizeof(struct block), take, finish};
