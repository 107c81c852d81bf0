# Tests of `plangate capture`, against a throwaway server.
foreach name : ['dumps', 'example', 'input', 'logs', 'manual', 'safety', 'sizes']
  test('capture_' + name, python,
    args: ['-m', 'unittest', 'test_' + name],
    workdir: meson.current_source_dir(),
    env: reading_environment,
    depends: [plangate, capture],
    suite: 'capture',
    timeout: 1200,
  )
endforeach

mysql_capture_environment = test_environment
mysql_capture_environment.set('PYTHONPATH', meson.project_source_root() / 'tests/cli',
  meson.project_source_root() / 'tests/engines')
test('capture_mysql', python,
  args: ['-m', 'unittest', 'test_mysql'],
  workdir: meson.current_source_dir(),
  env: mysql_capture_environment,
  depends: [plangate, capture],
  suite: 'capture',
  timeout: 1200,
)

benchmark('against_clients', python,
  args: files('../bench/against_clients.py'),
  env: test_environment,
  depends: [plangate, capture],
  timeout: 1800,
)
