library_sources += files(
  'census.c',
  'clues.c',
  'figures.c',
  'likeness.c',
  'matching.c',
  'pairing.c',
  'renderings.c',
  'store.c',
  'workload.c',
)
