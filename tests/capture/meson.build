# Tests of `plangate capture`, against a throwaway server.
foreach name : ['dumps', 'example', 'input', 'logs', 'safety', 'sizes']
  test('capture_' + name, python,
    args: ['-m', 'unittest', 'test_' + name],
    workdir: meson.current_source_dir(),
    env: reading_environment,
    depends: [plangate, capture],
    suite: 'capture',
    timeout: 1200,
  )
endforeach
