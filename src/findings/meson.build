library_sources += files(
  'conditions.c',
  'evidence.c',
  'findings.c',
  'flow.c',
  'index_design.c',
  'joins.c',
  'limits.c',
  'phrase.c',
  'run.c',
  'scans.c',
  'search.c',
  'whole_plan.c',
)
