# Tests of hostile input, failing resources and installation.
workload = declare_dependency(
  sources: files('workload.c'),
  compile_args: '-DTESTDATA="@0@"'.format(meson.project_source_root() / 'testdata'),
  include_directories: include_directories('../unit'),
  dependencies: support,
)

test('allocation',
  executable('test_allocation', 'test_allocation.c',
    dependencies: workload,
    link_args: '-Wl,--wrap=malloc,--wrap=calloc,--wrap=realloc,--wrap=reallocarray,--wrap=free',
    build_by_default: false,
  ),
  env: test_environment,
  suite: 'robustness',
  timeout: 600,
)

# A locale is a folder, which ninja cannot have as an output.
german_locale = custom_target(
  output: 'localedef.log',
  capture: true,
  command: [find_program('localedef'), '-i', 'de_DE', '-f', 'ISO-8859-1', '@OUTDIR@/de_DE'],
)
localized_environment = test_environment
localized_environment.set('LOCPATH', meson.current_build_dir())
test('hosts',
  executable('test_hosts', 'test_hosts.c', dependencies: workload, build_by_default: false),
  env: localized_environment,
  depends: german_locale,
  suite: ['robustness', 'threads'],
  timeout: 600,
)

harness_environment = test_environment
harness_environment.set('PYTHONPATH', meson.current_source_dir() / '..' / 'cli')
foreach name : ['cut_off', 'descriptions', 'endings', 'jobs', 'layers', 'limits', 'variants']
  test(name, python,
    args: ['-m', 'unittest', 'test_' + name],
    workdir: meson.current_source_dir(),
    env: harness_environment,
    depends: [plangate, descriptions],
    suite: name == 'jobs' ? ['robustness', 'threads'] : 'robustness',
    timeout: 1200,
  )
endforeach
