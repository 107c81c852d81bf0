library_sources += files(
  'comments.c',
  'expression.c',
  'key.c',
  'mask.c',
  'tokens.c',
)
