library_sources += files(
  'align.c',
  'changes.c',
  'diff.c',
  'shape.c',
  'tables.c',
  'tolerance.c',
)
