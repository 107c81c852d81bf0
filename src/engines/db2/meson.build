library_sources += files(
  'cancel.c',
  'client.c',
  'details.c',
  'drawing.c',
  'engine.c',
  'exfmt.c',
  'exfmt_graph.c',
  'expln.c',
  'expln_graph.c',
  'extents.c',
  'reader.c',
  'step_details.c',
  'steps.c',
  'streams.c',
)
engine_grammars += ['db2_exfmt', 'db2_expln']
