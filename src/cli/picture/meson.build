command_sources += files(
  'dot.c',
  'drawing.c',
  'html.c',
  'layout.c',
  'marks.c',
  'stylesheet.c',
  'svg.c',
)

page_sources = embed.process(
  'picture.css', 'theme.css', 'page/body.html', 'page/page.css', 'page/data.js', 'page/elements.js',
  'page/main.js', 'page/overview.js', 'page/panel.js', 'page/timeline.js', 'page/viewer.js',
)
