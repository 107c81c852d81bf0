library_sources += files(
  'comments.c',
  'expression.c',
  'key.c',
  'literals.c',
  'mask.c',
  'tokens.c',
)
