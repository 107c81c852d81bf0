library_sources += files(
  'comments.c',
  'key.c',
  'mask.c',
  'tokens.c',
)
