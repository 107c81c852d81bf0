/* Escapes harmless text, as in phrases.h, for the languages that formats write. */
#ifndef CLI_REPORT_MARKUP_H
#define CLI_REPORT_MARKUP_H

#include "base/buffer.h"

/* Writes the byte at position i of `special` as `replacements[i]`. */
void add_escaped(struct buffer *out, plangate_text text, const char *special,
                 const char *const *replacements);

/* For XML and HTML, in content and in attributes. */
void add_xml(struct buffer *out, plangate_text text);

#endif
