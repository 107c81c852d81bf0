# Tests of unwrapping, and of cutting transcripts and logs into entries.
reading_environment = test_environment
reading_environment.set('PYTHONPATH',
  meson.project_source_root() / 'tests/cli', meson.project_source_root() / 'tests/postgresql',
)

foreach name : ['cases', 'entries', 'live_logs', 'wrappings']
  test('reading_' + name, python,
    args: ['-m', 'unittest', 'test_' + name],
    workdir: meson.current_source_dir(),
    env: reading_environment,
    depends: plangate,
    suite: 'reading',
    timeout: 1200,
  )
endforeach

foreach name : ['pattern', 'sql', 'tables']
  test(name,
    executable('test_' + name, 'test_' + name + '.c', dependencies: support, build_by_default: false),
    env: test_environment,
    suite: 'unit',
  )
endforeach
