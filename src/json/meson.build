# These use only the public interface. The library and the command each link their own copy.
json_sources = files(
  'operators.c',
  'plan.c',
  'shown.c',
  'verdict.c',
)
command_sources += json_sources
library_sources += json_sources + files('export.c')
