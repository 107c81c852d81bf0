/* The CSS for a drawing, in a light and a dark theme. */
#ifndef CLI_PICTURE_STYLESHEET_H
#define CLI_PICTURE_STYLESHEET_H

#include "base/buffer.h"

/* With the colours as variables, which the HTML page uses too. */
void add_stylesheet(struct buffer *out);

/* With the colours written out, as image converters lack CSS variables. */
void add_plain_stylesheet(struct buffer *out);

#endif
