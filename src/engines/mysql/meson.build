library_sources += files(
  'accesses.c',
  'arithmetic.c',
  'client.c',
  'cuts.c',
  'engine.c',
  'extents.c',
  'indexes.c',
  'json.c',
  'json_tables.c',
  'json_text.c',
  'operators.c',
  'query_blocks.c',
  'statement.c',
  'table.c',
  'table_blocks.c',
  'tree.c',
)
engine_grammars += ['mysql_table', 'mysql_tree']
