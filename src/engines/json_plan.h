/* Reads the JSON of a plan, for any engine. */
#ifndef ENGINES_JSON_PLAN_H
#define ENGINES_JSON_PLAN_H

#include "base/json_reader.h"
#include "plan/builder.h"

/* Reads the builder's text, or a mended copy with the same lines. Returns its value, or records a
 * fault and returns NULL. Strings last as long as the plan. The values are in the document's arena,
 * which the caller sets and frees. */
static inline const struct json_value *build_json(struct builder *builder,
                                                  struct json_document document, plangate_text text)
{
    *document.values = (struct arena){.block_size = 8 << 10};
    document.strings = builder->arena;
    plangate_status status = text.data == builder->text
                                 ? json_read_in_place(&document, builder->text, text.size)
                                 : json_read(&document, text);
    if (status == PLANGATE_NO_MEMORY)
        build_no_memory(builder);
    else if (status != PLANGATE_OK && build_check_details(builder, document.count))
        build_fail(builder, (struct place){.line = document.fault_line},
                   "incomplete or damaged plan: its JSON cannot be read: %s" DUMP_AGAIN,
                   document.fault);
    return document.root;
}

#endif
