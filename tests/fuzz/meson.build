# With -Dfuzz=true the targets link libFuzzer. Otherwise they only rerun the seeds and kept cases.
fuzz_driver = declare_dependency(
  link_with: static_library('fuzz_driver', 'target.c', get_option('fuzz') ? [] : 'rerun.c',
    include_directories: private_headers,
    build_by_default: false,
  ),
  link_args: get_option('fuzz') ? '-fsanitize=fuzzer' : [],
  include_directories: private_headers,
  dependencies: command_dependencies,
)

fuzz_programs = []
foreach name : ['plans', 'rules', 'catalog', 'statistics']
  fuzz_programs += executable(name, name + '.c',
    dependencies: fuzz_driver,
    link_with: libplangate_static,
    build_by_default: false,
  )
endforeach

# These call what the sealed library hides.
foreach name : ['expressions', 'json']
  fuzz_programs += executable(name, name + '.c',
    dependencies: fuzz_driver,
    link_whole: [base, generated, core],
    build_by_default: false,
  )
endforeach

site_rules = meson.project_source_root() / 'examples' / 'site.wms'
foreach name, commands : {'replay': 'FOR(REPLAY)', 'reports': '~(FOR(REPLAY)|FOR(RULES)|FOR(CAPTURE))'}
  fuzz_programs += executable(name, 'command.c',
    c_args: ['-DCOMMANDS=' + commands, '-DSITE_RULES="@0@"'.format(site_rules)],
    dependencies: fuzz_driver,
    link_with: command,
    build_by_default: false,
  )
endforeach
fuzz_programs += executable('sql', 'sql.c', capture_parts,
  dependencies: [fuzz_driver, capture_drivers],
  link_with: command,
  build_by_default: false,
)
alias_target('fuzzers', fuzz_programs)

test('fuzz_cases', python,
  args: [files('fuzz.py'), meson.current_build_dir(), '--rerun'],
  env: test_environment,
  depends: fuzz_programs,
  suite: 'robustness',
  timeout: 600,
)
