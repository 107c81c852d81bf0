command_sources += files(
  'event.c',
  'histories.c',
  'listing.c',
  'open_handles.c',
  'outcomes.c',
  'player.c',
  'recording.c',
  'trace.c',
)
