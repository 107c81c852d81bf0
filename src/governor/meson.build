library_sources += files(
  'admission.c',
  'cancellation.c',
  'commands.c',
  'connection.c',
  'execution.c',
  'governor.c',
  'query.c',
  'reload.c',
)
