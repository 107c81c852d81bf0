/* An initialiser for this engine's struct sql_dialect, which `capture` needs too. */
#ifndef ENGINES_POSTGRESQL_QUOTING_H
#define ENGINES_POSTGRESQL_QUOTING_H

// clang-format off
#define POSTGRESQL_QUOTING {.nests_comments = true, .has_dollar_quotes = true, .has_escape_strings = true}
// clang-format on

#endif
