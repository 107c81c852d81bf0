command_sources += files(
  'distribution.c',
  'proposal.c',
  'measures.c',
)
