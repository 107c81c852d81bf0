library_sources += files(
  'aliases.c',
  'column_table.c',
  'engines.c',
  'json_extent.c',
  'unread_formats.c',
)

subdir('db2')
subdir('impala')
subdir('mysql')
subdir('neoview')
subdir('oracle')
subdir('postgresql')
