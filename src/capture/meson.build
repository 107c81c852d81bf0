# The library keeps its SQL tokenizer to itself, so this program compiles its own copy.
capture_parts = files(
  '../sql/comments.c',
  '../sql/literals.c',
  '../sql/tokens.c',
  'drivers.c',
  'dump.c',
  'folder.c',
  'logs.c',
  'memory.c',
  'mysql.c',
  'mysql_address.c',
  'mysql_writes.c',
  'name_index.c',
  'parameters.c',
  'postgresql.c',
  'postgresql_mask.c',
  'postgresql_sizes.c',
  'postgresql_statistics.c',
  'settings.c',
  'sql_files.c',
  'statements.c',
  'tables.c',
  'verbs.c',
)
capture_main = files('main.c')
capture_drivers = [
  dependency('libpq', version: '>=14', required: get_option('capture')),
  dependency('libmariadb', required: get_option('capture'), include_type: 'system'),
]
