library_sources += files(
  'column_table.c',
  'engines.c',
  'json_extent.c',
  'unread_formats.c',
)
