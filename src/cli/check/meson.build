command_sources += files(
  'moves.c',
  'rule_counts.c',
  'undecided.c',
)
