library_sources += files(
  'finder.c',
  'lines.c',
  'piece.c',
  'statistics_match.c',
)
