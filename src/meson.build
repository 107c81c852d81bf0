command_sources = []
subdir('base')
subdir('input')
subdir('sql')
subdir('plan')
subdir('passes')
subdir('findings')
subdir('compare')
subdir('workload')
subdir('rules')
subdir('governor')
subdir('json')
subdir('cli')
subdir('cli/report')
subdir('cli/picture')
subdir('cli/check')
subdir('cli/replay')
subdir('cli/tune')

library_dependencies = [libm, utf8proc]
hidden = {
  'include_directories': private_headers,
  'dependencies': library_dependencies,
  'gnu_symbol_visibility': 'hidden',
  'pic': true,
}

# The code that flex and bison wrap around ours cannot meet the strict warnings.
lax_warnings = ['-Wno-unused-parameter', '-Wno-sign-compare', '-Wno-unused-function']

base = static_library('base', base_sources,
  c_args: strict_warnings,
  link_whole: static_library('json_scanner', json_scanner, c_args: lax_warnings, kwargs: hidden),
  kwargs: hidden,
)

generated = static_library('generated', scanner_sources, parser_sources, parser_headers,
  c_args: lax_warnings,
  kwargs: hidden,
)

core = static_library('core', library_sources, parser_headers, embed.process('rules/policy.wms'),
  # utlist's macros call assert, and the library never aborts.
  c_args: [strict_warnings, '-DNDEBUG'],
  kwargs: hidden,
)

# One object in which every symbol but the public ones is local, so that the static library keeps
# its own names as well as the shared one does.
merged = custom_target(
  input: [base, generated, core],
  output: 'merged.o',
  command: [find_program('ld'), '-r', '-o', '@OUTPUT@', '--whole-archive', '@INPUT@'],
)
sealed = custom_target(
  input: merged,
  output: 'plangate.o',
  command: [find_program('objcopy'), '--localize-hidden', '@INPUT@', '@OUTPUT@'],
)

libplangate = shared_library('plangate', sealed,
  dependencies: library_dependencies,
  # The soname changes only when programs that were built before would no longer run.
  version: '1.0.0',
  link_args: '-Wl,--version-script=' + meson.current_source_dir() / 'libplangate.map',
  link_depends: 'libplangate.map',
  link_language: 'c',
  install: true,
)
libplangate_static = static_library('plangate', sealed,
  dependencies: library_dependencies,
  link_language: 'c',
  install: true,
)

# Linking the sealed library proves that the command uses only the public interface.
command_dependencies = [library_dependencies, zlib, threads]
command = static_library('command', command_sources, page_sources,
  c_args: strict_warnings,
  include_directories: private_headers,
  dependencies: command_dependencies,
  link_with: [base, libplangate_static],
)
plangate = executable('plangate', 'cli/main.c',
  c_args: strict_warnings,
  include_directories: private_headers,
  dependencies: command_dependencies,
  link_with: command,
  install: true,
)

subdir('capture')
# It stands beside the command, which starts it.
capture = []
if capture_drivers[0].found() and capture_drivers[1].found()
  capture = executable('plangate-capture', capture_main, capture_parts,
    c_args: strict_warnings,
    include_directories: private_headers,
    dependencies: [command_dependencies, capture_drivers],
    link_with: command,
    install: true,
  )
endif
