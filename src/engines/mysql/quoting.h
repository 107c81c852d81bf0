/* An initialiser for this engine's struct sql_dialect, which `capture` needs too. */
#ifndef ENGINES_MYSQL_QUOTING_H
#define ENGINES_MYSQL_QUOTING_H

// clang-format off
#define MYSQL_QUOTING {.has_hash_comments = true, .escapes_always = true, .has_double_strings = true}
// clang-format on

#endif
