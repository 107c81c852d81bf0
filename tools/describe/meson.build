describe = executable('describe', 'describe.c', 'bash.c', 'man.c', 'zsh.c',
  c_args: strict_warnings,
  include_directories: private_headers,
  dependencies: command_dependencies,
  link_with: command,
)

foreach kind, path : {
  'man': [get_option('mandir') / 'man1', 'plangate.1'],
  'bash': [get_option('datadir') / 'bash-completion/completions', 'plangate'],
  'zsh': [get_option('datadir') / 'zsh/site-functions', '_plangate'],
}
  descriptions += custom_target(
    output: path[1],
    command: [describe, kind],
    capture: true,
    install: true,
    install_dir: path[0],
  )
endforeach
