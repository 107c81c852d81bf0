# Tests of the JSON reader and writer, and of the JSON that the library offers.
json_support = declare_dependency(dependencies: support, include_directories: '../unit')

foreach name : ['reader', 'writer', 'export']
  test('json_' + name,
    executable('test_' + name, 'test_' + name + '.c', dependencies: json_support, build_by_default: false),
    env: test_environment,
    suite: 'unit',
  )
endforeach

json_programs = []
foreach name : ['echo', 'host']
  json_programs += executable(name, name + '.c', dependencies: json_support, build_by_default: false)
endforeach

json_environment = test_environment
json_environment.set('PYTHONPATH', meson.project_source_root() / 'tests/cli')
foreach name : ['against_python', 'command']
  test('json_' + name, python,
    args: ['-m', 'unittest', 'test_' + name],
    workdir: meson.current_source_dir(),
    env: json_environment,
    depends: [plangate, json_programs],
    suite: 'json',
    timeout: 300,
  )
endforeach
