# Tests that run the command, as a user would.
foreach name : [
  'check',
  'ci_formats',
  'corpus_neoview',
  'db2',
  'diff',
  'exemptions',
  'findings',
  'gate',
  'layouts',
  'library',
  'page',
  'pictures',
  'replay',
  'rules',
  'show',
  'top',
]
  test(name, python,
    args: ['-m', 'unittest', 'test_' + name],
    workdir: meson.current_source_dir(),
    env: test_environment,
    depends: [plangate, libplangate],
    suite: 'cli',
    timeout: 1200,
  )
endforeach
