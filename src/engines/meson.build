library_sources += files(
  'column_table.c',
  'engines.c',
  'json_extent.c',
  'unread_formats.c',
)

subdir('db2')
subdir('mysql')
subdir('neoview')
subdir('postgresql')
