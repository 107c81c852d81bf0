library_sources += files(
  'client.c',
  'columns.c',
  'engine.c',
  'extents.c',
  'formatted.c',
  'function.c',
  'keys.c',
  'listing.c',
  'names.c',
  'operators.c',
  'predicates.c',
  'reader.c',
  'scans.c',
  'split.c',
  'statistics.c',
  'tokens.c',
)
engine_grammars += ['neoview_f', 'neoview_n', 'neoview_function', 'neoview_statistics']
