# General helpers, which know nothing of plans. The library and the command each link their own.
base_sources = files(
  'base/arena.c', 'base/buffer.c', 'base/calendar.c', 'base/error.c', 'base/heap.c',
  'base/json_load.c', 'base/keyed.c', 'base/name_table.c', 'base/nearest.c', 'base/noise.c',
  'base/number.c', 'base/text.c',
)

library_sources = files(
  'find/finder.c', 'find/lines.c', 'find/pairing.c', 'find/piece.c',
  'neoview/columns.c', 'neoview/extents.c', 'neoview/formatted.c', 'neoview/function.c',
  'neoview/keys.c', 'neoview/listing.c', 'neoview/names.c', 'neoview/operators.c',
  'neoview/reader.c', 'neoview/scans.c', 'neoview/split.c', 'neoview/statements.c',
  'neoview/statistics.c', 'neoview/tokens.c', 'neoview/transcript.c',
  'db2/cancel.c', 'db2/details.c', 'db2/exfmt.c', 'db2/expln.c', 'db2/graph.c', 'db2/reader.c',
  'db2/report.c', 'db2/step_details.c', 'db2/steps.c', 'db2/streams.c',
  'postgresql/arithmetic.c', 'postgresql/copies.c', 'postgresql/correlation.c',
  'postgresql/description.c', 'postgresql/details.c', 'postgresql/figures.c', 'postgresql/frames.c',
  'postgresql/gather_json.c', 'postgresql/gather_text.c', 'postgresql/gathered.c',
  'postgresql/json.c', 'postgresql/literals.c', 'postgresql/log.c', 'postgresql/nodes.c',
  'postgresql/reader.c', 'postgresql/relation.c', 'postgresql/session.c', 'postgresql/statements.c',
  'postgresql/text.c', 'postgresql/timing.c', 'postgresql/wholeness.c',
  'plan/builder.c', 'plan/key.c', 'plan/outline.c', 'plan/plan.c', 'plan/read.c', 'plan/site.c',
  'plan/site_files.c', 'plan/snapshot.c', 'plan/source.c', 'plan/sql.c', 'plan/syntax.c',
  'plan/tree.c',
  'passes/estimates.c', 'passes/fragments.c', 'passes/products.c', 'passes/rows.c',
  'findings/findings.c', 'findings/flow.c', 'findings/joins.c', 'findings/run.c',
  'findings/scans.c', 'findings/whole_plan.c',
  'compare/align.c', 'compare/changes.c', 'compare/diff.c', 'compare/shape.c', 'compare/tables.c',
  'compare/tolerance.c',
  'rules/association.c', 'rules/blame.c', 'rules/condition.c', 'rules/excuses.c', 'rules/flags.c',
  'rules/judge.c', 'rules/keywords.c', 'rules/obey.c', 'rules/publish.c', 'rules/review.c',
  'rules/route.c', 'rules/rule.c', 'rules/script.c', 'rules/service.c', 'rules/syntax_error.c',
  'rules/transcript.c', 'rules/waiver.c', 'rules/words.c',
  'governor/admission.c', 'governor/commands.c', 'governor/execution.c', 'governor/governor.c',
  'governor/query.c',
)

command_sources = files(
  'report/csv.c', 'report/diagnostic.c', 'report/drift.c', 'report/github.c', 'report/grid.c',
  'report/json.c', 'report/json_drift.c', 'report/json_plan.c', 'report/json_replay.c',
  'report/json_rules.c', 'report/json_top.c', 'report/json_values.c', 'report/junit.c',
  'report/markdown.c', 'report/markup.c', 'report/notice.c', 'report/outcome.c', 'report/phrases.c',
  'report/reasons.c', 'report/report.c', 'report/sarif.c', 'report/terminal.c', 'report/text.c',
  'report/text_replay.c', 'report/text_rules.c', 'report/text_show.c', 'report/text_top.c',
  'report/totals.c',
  'picture/dot.c', 'picture/drawing.c', 'picture/html.c', 'picture/layout.c', 'picture/marks.c',
  'picture/stylesheet.c', 'picture/svg.c',
  'replay/event.c', 'replay/histories.c', 'replay/outcomes.c', 'replay/player.c',
  'replay/recording.c', 'replay/roster.c', 'replay/trace.c',
  'cli/check.c', 'cli/complain.c', 'cli/crew.c', 'cli/diff.c', 'cli/gather.c', 'cli/help.c',
  'cli/input.c', 'cli/option_table.c', 'cli/options.c', 'cli/output.c', 'cli/pairing.c',
  'cli/press.c', 'cli/progress.c', 'cli/replay.c', 'cli/rules.c', 'cli/show.c', 'cli/site.c',
  'cli/source.c', 'cli/survey.c', 'cli/top.c', 'cli/walk.c',
)

library_dependencies = [libm, utf8proc, jansson]
hidden = {
  'include_directories': private_headers,
  'dependencies': library_dependencies,
  'gnu_symbol_visibility': 'hidden',
  'pic': true,
}

base = static_library('base', base_sources, c_args: strict_warnings, kwargs: hidden)

# The code that flex and bison wrap around ours cannot meet the strict warnings.
generated = static_library('generated', scanner_sources, parser_sources, parser_headers,
  c_args: ['-Wno-unused-parameter', '-Wno-sign-compare', '-Wno-unused-function'],
  kwargs: hidden,
)

core = static_library('core', library_sources, parser_headers, embed.process('rules/policy.wms'),
  c_args: strict_warnings,
  kwargs: hidden,
)

# One object in which every symbol but the public ones is local, so that the static library keeps
# its own names as well as the shared one does.
merged = custom_target(
  input: [base, generated, core],
  output: 'merged.o',
  command: [find_program('ld'), '-r', '-o', '@OUTPUT@', '--whole-archive', '@INPUT@'],
)
sealed = custom_target(
  input: merged,
  output: 'plangate.o',
  command: [find_program('objcopy'), '--localize-hidden', '@INPUT@', '@OUTPUT@'],
)

libplangate = shared_library('plangate', sealed,
  dependencies: library_dependencies,
  version: meson.project_version(),
  link_language: 'c',
  install: true,
)
libplangate_static = static_library('plangate', sealed,
  dependencies: library_dependencies,
  link_language: 'c',
  install: true,
)

# Linking the sealed library proves that the command uses only the public interface.
command_dependencies = [library_dependencies, zlib, threads]
page_sources = embed.process(
  'picture/picture.css', 'picture/page/body.html', 'picture/page/page.css', 'picture/page/data.js',
  'picture/page/elements.js', 'picture/page/main.js', 'picture/page/overview.js',
  'picture/page/panel.js', 'picture/page/timeline.js', 'picture/page/viewer.js',
  'picture/theme.css',
)
command = static_library('command', command_sources, page_sources,
  c_args: strict_warnings,
  include_directories: private_headers,
  dependencies: command_dependencies,
  link_with: [base, libplangate_static],
)
plangate = executable('plangate', 'cli/main.c',
  c_args: strict_warnings,
  include_directories: private_headers,
  dependencies: command_dependencies,
  link_with: command,
  install: true,
)
