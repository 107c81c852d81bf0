library_sources += files(
  'findings.c',
  'flow.c',
  'joins.c',
  'run.c',
  'scans.c',
  'whole_plan.c',
)
