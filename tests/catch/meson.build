# How many harmful and harmless changes the gate stops.
catch_environment = test_environment
catch_environment.set('PYTHONPATH', meson.project_source_root() / 'tests/postgresql')

test('catch_sample', python,
  args: ['-m', 'unittest', 'test_sample'],
  workdir: meson.current_source_dir(),
  env: catch_environment,
  depends: plangate,
  suite: 'cli',
  timeout: 1200,
)

benchmark('catch_rates', python,
  args: files('catch_rates.py'),
  env: catch_environment,
  depends: plangate,
  timeout: 3600,
)

benchmark('capture_rates', python,
  args: files('capture_rates.py'),
  env: catch_environment,
  depends: [plangate, capture],
  timeout: 3600,
)

benchmark('cut_rates', python,
  args: files('cut_rates.py'),
  env: catch_environment,
  depends: plangate,
  timeout: 3600,
)

benchmark('mysql_rates', python,
  args: files('mysql_rates.py'),
  env: catch_environment,
  depends: plangate,
  timeout: 3600,
)
