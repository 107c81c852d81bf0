library_sources += files(
  'key.c',
  'mask.c',
  'tokens.c',
)
