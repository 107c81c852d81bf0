flex = find_program('flex', version: '>=2.6')
scanner_sources = []
foreach name : grammars
  # Full tables are the fastest and the largest. Only bulky input repays them.
  tables = name in ['wms', 'neoview_statistics', 'db2_expln', 'sql_expression'] ? '-Cem' : '-Cfe'
  tables = name in ['postgresql_text', 'neoview_f', 'mysql_tree'] ? '-Cf' : tables
  scanner_sources += custom_target(
    input: name + '.l',
    output: name + '.yy.c',
    command: [flex, tables, '--prefix=' + name + '_', '--outfile=@OUTPUT@', '@INPUT@'],
  )
endforeach

# It has no grammar, and belongs to the base, as the command reads JSON too.
json_scanner = custom_target(
  input: 'json.l',
  output: 'json.yy.c',
  command: [flex, '-Cf', '--prefix=json_', '--outfile=@OUTPUT@', '@INPUT@'],
)
