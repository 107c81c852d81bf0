#include "cli/report_writer.h"

#include "base/number.h"
#include "cli/progress.h"
#include "cli/report/collector.h"
#include "cli/report/terminal.h"
#include "cli/walk.h"

#include <stdlib.h>
#include <sys/ioctl.h>
#include <unistd.h>

static size_t page_width(int descriptor)
{
    uint32_t columns;
    if (count_parse(text_of_string(getenv("COLUMNS")), &columns))
        return columns;
    struct winsize window;
    return ioctl(descriptor, TIOCGWINSZ, &window) == 0 ? window.ws_col : 0;
}

static bool is_among(const struct options *options, const char *path, char *const *inputs,
                     size_t count)
{
    struct walk walk = {.options = options, .paths = inputs, .path_count = count};
    bool is_found = false;
    for (struct walked walked; !is_found && walk_next(&walk, &walked);)
        is_found = is_same_file(path, walked.path);
    walk_end(&walk);
    return is_found;
}

static bool spares_inputs(const struct options *options, const char *path)
{
    const string_list *others = &options->other_inputs;
    bool is_input = path && access(path, F_OK) == 0 &&
                    (is_among(options, path, options->paths, options->path_count) ||
                     is_among(options, path, (char *const *)others->items, others->count));
    return !is_input || complain("%s is an input, and the report would replace it\nwrite it "
                                 "elsewhere, or leave it out with --exclude",
                                 path);
}

/* Scripts that a command prints must keep their lines, so only prose is fitted to the width. */
static void fit_page(const struct report *report, struct page *page)
{
    const unsigned prose = FOR(CHECK) | FOR(SHOW) | FOR(DIFF) | FOR(TOP) | FOR(REPLAY) | FOR(RULES);
    if (report->format == &text_format && prose & 1U << report->style.command)
        fit_lines(&page->out, 0, report->style.width);
}

/* Writes what a format adds outside its items. */
static void write_part(struct report *report, struct page *page)
{
    fit_page(report, page);
    if (page->out.failed)
        report->output.failed = !complain("out of memory");
    output_write(&report->output, buffer_text(&page->out));
    page_free(page);
}

static void write_beginning(struct report *report)
{
    const struct collector *collector = report->format->collector;
    struct page page = {.style = &report->style};
    report->collected = collector ? calloc(1, collector->state_size) : NULL;
    page.out.failed = collector && !report->collected;
    if (report->format->begin)
        report->format->begin(&page);
    write_part(report, &page);
}

void writer_no_memory(struct report_writer *writer)
{
    writer->broken = writer->broken || !complain("out of memory");
}

bool writer_open(struct report_writer *writer, const struct options *options,
                 const plangate_script *script)
{
    *writer = (struct report_writer){.options = options};
    struct style style = {.command = options->command,
                          .command_name = commands[options->command].name,
                          .script = script,
                          .mask_literals = options->mask_literals,
                          .undecided_passes = options->undecided_passes};
    writer->diagnostic_style = style;
    writer->diagnostic_style.color = wants_color(options, STDERR_FILENO);
    writer->diagnostic_style.width = page_width(STDERR_FILENO);
    for (size_t i = 0; i < options->report_count && !writer->broken; i++) {
        const struct report_request *request = &options->reports[i];
        struct report *report = &writer->reports[writer->report_count++];
        int descriptor = request->path ? -1 : STDOUT_FILENO;
        report->format = request->format;
        report->style = style;
        report->style.format = request->format;
        report->style.canvas = &report->canvas;
        writer->is_serial |= request->format->is_serial;
        report->style.color = request->format == &text_format && wants_color(options, descriptor);
        report->style.width = request->path ? 0 : page_width(descriptor);
        writer->broken =
            !spares_inputs(options, request->path) || !output_open(&report->output, request->path);
    }
    for (size_t i = 0; i < writer->report_count; i++)
        if (writer->broken)
            output_close(&writer->reports[i].output, false);
        else
            write_beginning(&writer->reports[i]);
    return !writer->broken;
}

static bool write_items(const struct report *report, struct output *output, bool *has_items,
                        struct buffer *items)
{
    if (!items->size)
        return true;
    plangate_text text = buffer_text(items);
    const char *separator = report->format->separator;
    if (!*has_items && separator && text_starts_nocase(text, separator))
        text = text_after(text, strlen(separator));
    *has_items = true;
    bool written = output_write(output, text);
    items->size = 0;
    return written;
}

static bool write_later(struct report *report, struct spool *spool, struct buffer *items)
{
    if (items->failed)
        return complain("out of memory");
    if (items->size && !spool->output.stream) {
        spool->output = (struct output){.name = "a temporary file", .stream = open_unnamed_file()};
        if (!spool->output.stream)
            return complain(
                "cannot make a temporary file\nset TMPDIR to a folder that can be written");
    }
    return write_items(report, &spool->output, &spool->has_items, items);
}

/* Replaces the items by what the collector makes of them. */
static void collect(struct report *report, struct buffer *items)
{
    if (!report->collected || items->failed)
        return;
    struct buffer out = {0};
    for (plangate_text rest = buffer_text(items); rest.size;)
        report->format->collector->take(report->collected, text_take_until(&rest, '\n'), &out);
    items->size = 0;
    buffer_add_text(items, buffer_text(&out));
    items->failed |= out.failed;
    buffer_free(&out);
}

static bool take_page(struct report *report, struct page *page)
{
    collect(report, &page->out);
    fit_page(report, page);
    if (page->out.failed || page->words.failed || page->scratch.failed)
        return complain("out of memory");
    bool written = write_items(report, &report->output, &report->has_items, &page->out);
    for (size_t i = 0; i < LATER_PARTS && written; i++)
        written = write_later(report, &report->spools[i], &page->later[i]);
    return written;
}

static void add_up(struct totals *sum, struct totals *part)
{
    /* It holds nothing but counts. */
    uint64_t counts[2][sizeof *sum / sizeof(uint64_t)];
    memcpy(counts[0], sum, sizeof *sum);
    memcpy(counts[1], part, sizeof *part);
    for (size_t i = 0; i < COUNT_OF(counts[0]); i++)
        counts[0][i] += counts[1][i];
    memcpy(sum, counts[0], sizeof *sum);
    *part = (struct totals){0};
}

void writer_take(struct report_writer *writer, struct report_batch *batch)
{
    struct buffer *diagnostics = &batch->diagnostics.out;
    if (diagnostics->size || (batch->pages[0].out.size && writer->reports[0].style.width))
        progress_clear();
    for (size_t i = 0; i < writer->report_count && !writer->broken; i++)
        writer->broken = !take_page(&writer->reports[i], &batch->pages[i]);
    if (diagnostics->size) {
        (void)fflush(stdout);
        (void)fwrite(diagnostics->data, 1, diagnostics->size, stderr);
        diagnostics->size = 0;
    }
    add_up(&writer->totals, &batch->totals);
    if (batch->held.file && !writer->held.file)
        writer->held = batch->held;
    else
        free(batch->held.file);
    batch->held.file = NULL;
}

void writer_release_error(struct report_writer *writer)
{
    struct report_batch batch;
    batch_start(&batch, writer);
    writer->holds_errors = false;
    if (writer->held.file)
        batch_error(&batch, writer->held.file, &writer->held.error);
    writer_take(writer, &batch);
    batch_free(&batch);
}

/* Returns how many items it left out. `copied` counts the bytes of all spools. */
static uint64_t copy_spool(struct report *report, FILE *spool, size_t *copied)
{
    size_t most = report->format->max_later_bytes;
    uint64_t left_out = 0;
    char *line = NULL;
    size_t capacity = 0;
    bool rewound = fseek(spool, 0, SEEK_SET) == 0;
    for (ssize_t size; rewound && (size = getline(&line, &capacity, spool)) > 0;) {
        left_out += most && *copied > most && *line == '-';
        if (!left_out && output_write(&report->output, (plangate_text){line, (size_t)size}))
            *copied += (size_t)size;
    }
    if (!rewound || !feof(spool))
        report->output.failed = !complain("cannot use a temporary file");
    free(line);
    (void)fclose(spool);
    return left_out;
}

static void write_ending(struct report_writer *writer, struct report *report)
{
    const struct format *format = report->format;
    struct page before = {.style = &report->style, .summary = &writer->summary};
    struct page end = before;
    report->output.failed |= writer->broken; /* A report that lacks items must not look whole. */
    if (report->collected)
        format->collector->finish(report->collected, &before.out);
    free(report->collected);
    before.out.size = writer->broken ? 0 : before.out.size;
    if (format->before_later && !writer->broken)
        format->before_later(&before, &writer->totals);
    write_part(report, &before);
    size_t copied = 0;
    for (size_t i = 0; i < LATER_PARTS; i++)
        if (report->spools[i].output.stream)
            end.left_out += copy_spool(report, report->spools[i].output.stream, &copied);
    if (format->end && !writer->broken)
        format->end(&end, &writer->totals);
    write_part(report, &end);
}

static enum exit_status exit_status_of(const struct report_writer *writer)
{
    const struct totals *totals = &writer->totals;
    if (writer->broken || totals->errors)
        return EXIT_TROUBLE;
    if (totals->failed)
        return EXIT_GATE_FAILED;
    return count_failures(&writer->diagnostic_style, totals) ? EXIT_UNDECIDED : EXIT_PASSED;
}

enum exit_status writer_close(struct report_writer *writer)
{
    progress_clear();
    for (size_t i = 0; i < writer->report_count; i++)
        write_ending(writer, &writer->reports[i]);
    for (size_t i = 0; i < writer->report_count; i++)
        writer->broken |= !output_close(&writer->reports[i].output, !writer->broken);
    free(writer->held.file);
    if (writer->plans.stream)
        (void)fclose(writer->plans.stream);
    return exit_status_of(writer);
}

void batch_start(struct report_batch *batch, const struct report_writer *writer)
{
    *batch = (struct report_batch){.writer = writer,
                                   .diagnostics = {.style = &writer->diagnostic_style}};
    for (size_t i = 0; i < writer->report_count; i++)
        batch->pages[i].style = &writer->reports[i].style;
}

void batch_error(struct report_batch *batch, const char *file, const plangate_error *error)
{
    if (batch->writer->holds_errors && error->line) {
        if (!batch->held.file && error->line >= batch->writer->held_from)
            batch->held = (struct held_error){strdup(file), *error};
        return;
    }
    batch->totals.errors++;
    add_diagnostic(&batch->diagnostics, file, "error", error);
    BATCH_ADD(batch, error, file, error);
}

void batch_warning(struct report_batch *batch, const char *file, const plangate_error *warning)
{
    add_diagnostic(&batch->diagnostics, file, "warning", warning);
    BATCH_ADD(batch, warning, file, warning);
}

void batch_free(struct report_batch *batch)
{
    for (size_t i = 0; i < batch->writer->report_count; i++)
        page_free(&batch->pages[i]);
    page_free(&batch->diagnostics);
    free(batch->held.file);
}
