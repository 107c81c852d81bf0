# The library and the command each link their own copy.
base_sources = files(
  'arena.c',
  'buffer.c',
  'calendar.c',
  'error.c',
  'heap.c',
  'json_reader.c',
  'json_writer.c',
  'keyed.c',
  'name_table.c',
  'nearest.c',
  'noise.c',
  'number.c',
  'pattern.c',
  'tabs.c',
  'text.c',
)
