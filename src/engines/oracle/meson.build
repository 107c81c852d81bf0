library_sources += files(
  'arithmetic.c',
  'client.c',
  'engine.c',
  'extents.c',
  'indexes.c',
  'operators.c',
  'sections.c',
  'table.c',
)
engine_grammars += ['oracle_table']
