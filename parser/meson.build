# Each grammar has a scanner of the same name in lexer/.
grammars = engine_grammars + [
  'sql_expression',
  'wms',
]

bison = find_program('bison', version: '>=3.6')
parser_sources = []
parser_headers = []
foreach name : grammars
  parser = custom_target(
    input: name + '.y',
    output: [name + '.tab.c', name + '.tab.h'],
    command: [bison, '-Wall', '-Werror', '--defines=@OUTPUT1@', '--output=@OUTPUT0@', '@INPUT@'],
  )
  parser_sources += parser[0]
  parser_headers += parser[1]
endforeach
