library_sources += files(
  'findings.c',
  'flow.c',
  'index_design.c',
  'joins.c',
  'phrase.c',
  'run.c',
  'scans.c',
  'whole_plan.c',
)
