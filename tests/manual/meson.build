manual_environment = test_environment
manual_environment.set('PYTHONPATH', meson.project_source_root() / 'tests/cli',
  meson.project_source_root() / 'tests/postgresql', meson.project_source_root() / 'tests/capture')
test('manual', python,
  args: ['-m', 'unittest', 'test_pages'],
  workdir: meson.current_source_dir(),
  env: manual_environment,
  depends: [plangate, capture],
  suite: 'manual',
  timeout: 1200,
)
