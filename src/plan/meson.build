library_sources += files(
  'builder.c',
  'catalog.c',
  'catalog_files.c',
  'names.c',
  'outline.c',
  'plan.c',
  'read.c',
  'snapshot.c',
  'syntax.c',
  'text_copy.c',
  'tree.c',
)
