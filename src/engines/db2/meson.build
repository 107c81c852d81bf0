library_sources += files(
  'cancel.c',
  'details.c',
  'engine.c',
  'exfmt.c',
  'expln.c',
  'graph.c',
  'reader.c',
  'report.c',
  'step_details.c',
  'steps.c',
  'streams.c',
)
