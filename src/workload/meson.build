library_sources += files(
  'census.c',
  'likeness.c',
  'matching.c',
  'pairing.c',
  'renderings.c',
  'store.c',
  'workload.c',
)
