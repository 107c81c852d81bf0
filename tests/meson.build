python = find_program('python3')
test_environment = environment({
  'PLANGATE': plangate.full_path(),
  'PLANGATE_BUILD': meson.project_build_root(),
  'PLANGATE_CORPUS': get_option('corpus'),
  'PLANGATE_SANITIZED': get_option('b_sanitize') == 'none' ? '' : get_option('b_sanitize'),
  'PYTHONDONTWRITEBYTECODE': '1',
  # By default a sanitizer exits with 1, which would read as a failed gate.
  'ASAN_OPTIONS': 'exitcode=70',
  'UBSAN_OPTIONS': 'exitcode=70:halt_on_error=1:print_stacktrace=1',
})

# The suites link the unsealed parts, as a few of them test a table or a helper directly.
support = declare_dependency(
  link_with: static_library('support', 'unit/support.c', 'unit/stage.c', 'unit/readings.c',
    c_args: '-DTESTDATA="@0@"'.format(meson.project_source_root() / 'testdata'),
    include_directories: private_headers,
    dependencies: cmocka,
    build_by_default: false,
  ),
  link_whole: [base, generated, core],
  include_directories: private_headers,
  dependencies: [cmocka, library_dependencies, threads],
)

unit_suites = {'text_portable': ['text', '-DBYTES_WITHOUT_SSE2']}
foreach name : [
  'aggregation', 'base', 'compare', 'damage', 'expressions', 'findings', 'governor', 'lifecycle',
  'neoview', 'scripts', 'text', 'verdicts',
]
  unit_suites += {name: [name, []]}
endforeach
foreach name : ['db2', 'impala', 'mysql', 'oracle', 'postgresql']
  unit_suites += {'read_' + name: [name, []]}
endforeach
foreach name, suite : unit_suites
  test(name,
    executable('test_' + name, 'unit/test_' + suite[0] + '.c',
      c_args: suite[1],
      dependencies: support,
      build_by_default: false,
    ),
    env: test_environment,
    suite: 'unit',
    timeout: 600,
  )
endforeach

subdir('catch')
subdir('cli')
subdir('manager')
subdir('postgresql')
subdir('reading')
subdir('capture')
subdir('engines')
subdir('json')
subdir('manual')
subdir('robustness')

foreach name : ['against_mawk', 'memory', 'scaling']
  benchmark(name, python,
    args: files('bench' / name + '.py'),
    env: test_environment,
    depends: plangate,
    timeout: 1800,
  )
endforeach

benchmark('library',
  executable('bench_library', 'bench/library.c', dependencies: plangate_dep, build_by_default: false),
  args: files('../testdata/neoview/neoview_n.txt'),
  timeout: 600,
)
