#include "cli/press.h"

#include "base/number.h"
#include "cli/progress.h"
#include "report/phrases.h"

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

static bool spares_inputs(const struct options *options, const char *path)
{
    bool is_input = false;
    for (size_t i = 0; i < options->other_inputs.count; i++)
        is_input |= is_same_file(path, options->other_inputs.items[i]);
    for (size_t i = 0; i < options->path_count && path && !is_input; i++)
        is_input = is_same_file(path, options->paths[i]);
    return !is_input || complain("%s is an input, and the report would replace it", path);
}

/* Writes what a format adds outside its items. */
static void write_part(struct report *report, struct page *page)
{
    if (page->out.failed)
        report->output.failed = !complain("out of memory");
    output_write(&report->output, buffer_text(&page->out));
    page_free(page);
}

static void write_hook(struct report *report, void (*hook)(struct page *page))
{
    struct page page = {.style = &report->style};
    if (hook)
        hook(&page);
    write_part(report, &page);
}

bool press_open(struct press *press, const struct options *options)
{
    *press = (struct press){.options = options};
    struct style style = {.command = options->command, .mask_literals = options->mask_literals};
    press->diagnostic_style = style;
    press->diagnostic_style.color = wants_color(options, STDERR_FILENO);
    for (size_t i = 0; i < options->report_count && !press->broken; i++) {
        const struct report_request *request = &options->reports[i];
        struct report *report = &press->reports[press->report_count++];
        int descriptor = request->path ? -1 : STDOUT_FILENO;
        report->format = request->format;
        report->style = style;
        report->style.color = request->format == &text_format && wants_color(options, descriptor);
        report->style.width = request->path ? 0 : page_width(descriptor);
        press->broken =
            !spares_inputs(options, request->path) || !output_open(&report->output, request->path);
    }
    for (size_t i = 0; i < press->report_count; i++)
        if (press->broken)
            output_close(&press->reports[i].output, false);
        else
            write_hook(&press->reports[i], press->reports[i].format->begin);
    return !press->broken;
}

static bool write_items(const struct report *report, struct output *output, bool *has_items,
                        struct buffer *items)
{
    if (!items->size)
        return true;
    plangate_text text = buffer_text(items);
    const char *separator = report->format->separator;
    if (!*has_items && separator && text_starts(text, separator))
        text = text_after(text, strlen(separator));
    *has_items = true;
    bool written = output_write(output, text);
    items->size = 0;
    return written;
}

static bool take_page(struct report *report, struct page *page)
{
    if (page->out.failed || page->later.failed || page->scratch.failed)
        return complain("out of memory");
    if (page->later.size && !report->spool.stream) {
        report->spool = (struct output){.name = "a temporary file", .stream = tmpfile()};
        if (!report->spool.stream)
            return complain("cannot make a temporary file");
    }
    return write_items(report, &report->output, &report->has_items, &page->out) &&
           write_items(report, &report->spool, &report->has_later_items, &page->later);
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

void press_take(struct press *press, struct sheet *sheet)
{
    struct buffer *diagnostics = &sheet->diagnostics.out;
    if (diagnostics->size || (sheet->pages[0].out.size && press->reports[0].style.width))
        progress_clear();
    for (size_t i = 0; i < press->report_count && !press->broken; i++)
        press->broken = !take_page(&press->reports[i], &sheet->pages[i]);
    if (diagnostics->size) {
        (void)fflush(stdout);
        (void)fwrite(diagnostics->data, 1, diagnostics->size, stderr);
        diagnostics->size = 0;
    }
    add_up(&press->totals, &sheet->totals);
}

static void copy_spool(struct report *report)
{
    FILE *spool = report->spool.stream;
    if (!spool)
        return;
    char chunk[BUFSIZ];
    bool rewound = fseek(spool, 0, SEEK_SET) == 0;
    for (size_t size; rewound && (size = fread(chunk, 1, sizeof chunk, spool));)
        output_write(&report->output, (plangate_text){chunk, size});
    if (!rewound || ferror(spool))
        report->output.failed = !complain("cannot use a temporary file");
    (void)fclose(spool);
}

static enum exit_status exit_status_of(const struct press *press)
{
    const struct totals *totals = &press->totals;
    if (press->broken || totals->errors)
        return EXIT_TROUBLE;
    if (totals->failed)
        return EXIT_GATE_FAILED;
    return totals->outcomes[PLANGATE_UNDECIDED] && !press->options->undecided_passes
               ? EXIT_UNDECIDED
               : EXIT_PASSED;
}

enum exit_status press_close(struct press *press)
{
    progress_clear();
    for (size_t i = 0; i < press->report_count; i++) {
        struct report *report = &press->reports[i];
        report->output.failed |= press->broken; /* A report that lacks items must not look whole. */
        write_hook(report, report->format->before_later);
        copy_spool(report);
        struct page page = {.style = &report->style, .ledger = press->ledger};
        if (report->format->end)
            report->format->end(&page, &press->totals);
        write_part(report, &page);
    }
    for (size_t i = 0; i < press->report_count; i++)
        press->broken |= !output_close(&press->reports[i].output, !press->broken);
    return exit_status_of(press);
}

void sheet_start(struct sheet *sheet, const struct press *press)
{
    *sheet = (struct sheet){.press = press, .diagnostics = {.style = &press->diagnostic_style}};
    for (size_t i = 0; i < press->report_count; i++)
        sheet->pages[i].style = &press->reports[i].style;
}

void sheet_error(struct sheet *sheet, const char *file, const plangate_error *error)
{
    sheet->totals.errors++;
    add_diagnostic(&sheet->diagnostics, file, "error", error);
    SHEET_ADD(sheet, error, file, error);
}

void sheet_free(struct sheet *sheet)
{
    for (size_t i = 0; i < sheet->press->report_count; i++)
        page_free(&sheet->pages[i]);
    page_free(&sheet->diagnostics);
}
