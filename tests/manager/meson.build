# The workload manager as a host and an administrator use it.
test('hosting',
  executable('test_hosting', 'test_hosting.c', dependencies: support, build_by_default: false),
  env: test_environment,
  suite: 'manager',
)
