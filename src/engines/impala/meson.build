library_sources += files(
  'arithmetic.c',
  'client.c',
  'details.c',
  'engine.c',
  'extents.c',
  'operators.c',
  'text.c',
)
engine_grammars += ['impala_text']
