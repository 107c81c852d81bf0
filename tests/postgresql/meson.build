# Tests of the PostgreSQL readers, on samples and against a throwaway server.

# A minute of the example's clock takes a tenth of a second.
governed_psql = executable('governed_psql', meson.project_source_root() / 'examples/governed_psql.c',
  c_args: [strict_warnings, '-DCLOCK_SPEED=600'],
  dependencies: [plangate_dep, dependency('libpq')],
  build_by_default: false,
)

postgresql_environment = test_environment
postgresql_environment.set('PYTHONPATH', meson.project_source_root() / 'tests/cli')
postgresql_environment.set('GOVERNED_PSQL', governed_psql.full_path())

foreach name : ['changes', 'corpus', 'embedding', 'figures', 'fixes', 'live', 'runs', 'samples', 'subqueries']
  test('postgresql_' + name, python,
    args: ['-m', 'unittest', 'test_' + name],
    workdir: meson.current_source_dir(),
    env: postgresql_environment,
    depends: [plangate, capture, governed_psql],
    suite: 'postgresql',
    timeout: 1200,
  )
endforeach
