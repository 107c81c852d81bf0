# The workload manager as a host and an administrator use it.
test('hosting',
  executable('test_hosting', 'test_hosting.c', dependencies: support, build_by_default: false),
  env: test_environment,
  suite: 'manager',
)

manager_environment = test_environment
manager_environment.set('PYTHONPATH', meson.project_source_root() / 'tests/cli')

foreach name : ['administration', 'fitting', 'thresholds']
  test(name, python,
    args: ['-m', 'unittest', 'test_' + name],
    workdir: meson.current_source_dir(),
    env: manager_environment,
    depends: plangate,
    suite: 'manager',
    timeout: 600,
  )
endforeach
