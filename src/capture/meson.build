# The library keeps its SQL tokenizer to itself, so this program compiles its own copy.
capture_parts = files(
  '../sql/comments.c',
  '../sql/tokens.c',
  'drivers.c',
  'dump.c',
  'folder.c',
  'logs.c',
  'memory.c',
  'parameters.c',
  'postgresql.c',
  'postgresql_mask.c',
  'postgresql_sizes.c',
  'postgresql_statistics.c',
  'sql_files.c',
  'statements.c',
  'tables.c',
)
capture_main = files('main.c')
capture_arguments = []
capture_drivers = []

libpq = dependency('libpq', required: get_option('capture'))
if libpq.found()
  capture_drivers += libpq
endif
