# Tests of the MySQL, Oracle and Impala readers.
engines_environment = test_environment
engines_environment.set('PYTHONPATH', meson.project_source_root() / 'tests/cli')

foreach name : ['corpus', 'impala', 'mysql', 'mysql_live', 'oracle']
  test('engines_' + name, python,
    args: ['-m', 'unittest', 'test_' + name],
    workdir: meson.current_source_dir(),
    env: engines_environment,
    depends: plangate,
    suite: 'engines',
    timeout: 1200,
  )
endforeach
