library_sources += files(
  'estimates.c',
  'fragments.c',
  'products.c',
  'rows.c',
  'unknown.c',
)
