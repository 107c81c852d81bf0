library_sources += files(
  'admission.c',
  'commands.c',
  'execution.c',
  'governor.c',
  'query.c',
)
