project('plangate', 'c',
  version: '0.3.0',
  meson_version: '>=1.0.0',
  default_options: ['c_std=gnu11', 'buildtype=release', 'warning_level=2'],
)

cc = meson.get_compiler('c')
add_project_arguments(
  '-D_GNU_SOURCE', '-DPLANGATE_VERSION="@0@"'.format(meson.project_version()),
  language: 'c',
)
if get_option('b_sanitize').contains('address')
  add_project_arguments('-DARENA_WITHOUT_POOLING', language: 'c')
endif
if get_option('fuzz')
  add_project_arguments('-fsanitize=fuzzer-no-link', language: 'c')
  add_project_link_arguments('-fsanitize=fuzzer-no-link', language: 'c')
endif
strict_warnings = cc.get_supported_arguments(
  '-Wconversion', '-Wshadow', '-Wformat=2', '-Wundef', '-Wvla', '-Wwrite-strings',
  '-Wstrict-prototypes', '-Wmissing-prototypes', '-Wimplicit-fallthrough',
)

libm = cc.find_library('m', required: false)
utf8proc = dependency('libutf8proc')
zlib = dependency('zlib')
threads = dependency('threads')
foreach header : ['uthash.h', 'xxhash.h']
  cc.has_header(header, required: true)
endforeach

public_headers = include_directories('include')
private_headers = include_directories('include', 'src', 'lexer', 'parser')

embed = generator(
  executable('embed', 'tools/embed.c', native: true, override_options: ['b_sanitize=none']),
  output: '@PLAINNAME@.inc',
  arguments: ['@INPUT@', '@OUTPUT@'],
)

# An engine's folder lists its grammars too, so it comes before they are built.
library_sources = []
engine_grammars = []
subdir('src/engines')
subdir('parser')
subdir('lexer')
subdir('src')
# The generator links the command's own tables, so a cross build cannot run it without an emulator.
descriptions = []
if meson.can_run_host_binaries()
  subdir('tools/describe')
endif
install_headers('include/plangate.h')
install_subdir('include/plangate', install_dir: get_option('includedir'))

import('pkgconfig').generate(libplangate,
  description: 'Reads EXPLAIN output and applies workload rules to it',
  libraries_private: library_dependencies,
)
plangate_dep = declare_dependency(link_with: libplangate, include_directories: public_headers)
meson.override_dependency('plangate', plangate_dep)
meson.override_find_program('plangate', plangate)

cmocka = dependency('cmocka', required: get_option('tests').disable_auto_if(meson.is_subproject()))
if cmocka.found()
  subdir('tests')
  subdir('tests/fuzz')
endif
