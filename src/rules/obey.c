/* OBEY: runs other files, or one section of each. */
#include "base/buffer.h"
#include "rules/script.h"

#include <errno.h>
#include <glob.h>
#include <stdio.h>
#include <sys/stat.h>

/* Each file counts as this much at least, so that small ones cannot multiply without end. */
enum {
    MIN_FILE_COST = 4096
};

struct request {
    struct script *script;
    plangate_text place;
    plangate_text section;
};

static bool read_file(const struct request *request, const char *path, struct buffer *text,
                      struct stat *status)
{
    struct script_run *run = request->script->run;
    /* A pipe or a device could block for ever. */
    bool is_file = stat(path, status) == 0 && S_ISREG(status->st_mode);
    size_t size = is_file ? (size_t)status->st_size : 0;
    run->bytes_read += size > MIN_FILE_COST ? size : MIN_FILE_COST;
    if (run->bytes_read > PLANGATE_MAX_SCRIPT_BYTES)
        return script_fail(request->script, request->place,
                           "the script, with all that it obeys, is larger than the limit of %d MiB",
                           PLANGATE_MAX_SCRIPT_BYTES >> 20);
    char *room = buffer_reserve(text, size);
    FILE *file = room && is_file ? fopen(path, "rbe") : NULL;
    if (!room || (is_file && !file && errno == ENOMEM))
        return script_no_memory(run);
    if (file) {
        text->size = fread(room, 1, size, file);
        (void)fclose(file);
    }
    return (file && text->size == size) ||
           script_fail(request->script, request->place,
                       "cannot read %s\nOBEY looks beside the script that holds it", path);
}

static bool is_section_header(plangate_text line, plangate_text *name)
{
    *name = text_trim(line);
    return text_take_keyword(name, "?SECTION");
}

static bool cut_section(plangate_text *text, plangate_text section, uint64_t *first_line)
{
    plangate_text name;
    do {
        if (!text->size)
            return false;
        ++*first_line;
    } while (!is_section_header(text_take_until(text, '\n'), &name) ||
             !text_equal_nocase(name, section));
    plangate_text rest = *text;
    for (plangate_text ahead = rest;
         ahead.size && !is_section_header(text_take_until(&ahead, '\n'), &name);)
        rest = ahead;
    text->size -= rest.size;
    return true;
}

static bool check_nesting(const struct request *request, const struct script *obeyed)
{
    int depth = 0;
    for (const struct script *above = request->script; above; above = above->obeyed_by) {
        if (above->identity && text_is_nocase(text_of_string(above->identity), obeyed->identity))
            return script_fail(request->script, request->place,
                               "OBEY forms a cycle: %s is already being run", obeyed->path);
        depth++;
    }
    return depth <= PLANGATE_MAX_OBEY_DEPTH ||
           script_fail(request->script, request->place,
                       "OBEY is nested deeper than the limit of %d", PLANGATE_MAX_OBEY_DEPTH);
}

static void identify(char *identity, size_t capacity, const struct stat *status,
                     plangate_text section)
{
    (void)snprintf(identity, capacity, "%llx:%llx:%.*s", (unsigned long long)status->st_dev,
                   (unsigned long long)status->st_ino, TEXT_ARGS(section));
}

static bool obey_file(const struct request *request, const char *path)
{
    struct script *script = request->script;
    char identity[256];
    struct script obeyed = {.obeyed_by = script,
                            .path = script_keep(script, text_of_string(path)),
                            .identity = identity,
                            .first_line = 1};
    struct buffer file = {0};
    struct stat status;
    bool done = obeyed.path && read_file(request, path, &file, &status);
    plangate_text text = buffer_text(&file);
    if (done && request->section.size && !cut_section(&text, request->section, &obeyed.first_line))
        done = script_fail(script, request->section, "%s has no such ?SECTION", path);
    if (done)
        identify(identity, sizeof identity, &status, request->section);
    done = done && check_nesting(request, &obeyed) && script_run_text(script->run, &obeyed, text);
    buffer_free(&file);
    return done;
}

/* Only `*` and `?` in the script's own words are wildcards. */
static void add_escaped(struct buffer *pattern, plangate_text text, const char *special)
{
    for (size_t i = 0; i < text.size; i++) {
        if (strchr(special, text.data[i]))
            buffer_add_char(pattern, '\\');
        buffer_add_char(pattern, text.data[i]);
    }
}

static int by_bytes(const void *a, const void *b)
{
    return strcmp(*(char *const *)a, *(char *const *)b);
}

static bool obey_matches(const struct request *request, plangate_text name)
{
    struct script *script = request->script;
    const char *slash = script->path && name.data[0] != '/' ? strrchr(script->path, '/') : NULL;
    struct buffer pattern = {0};
    if (slash)
        add_escaped(&pattern, text_between(script->path, slash + 1), "*?[\\");
    add_escaped(&pattern, name, "[\\");
    glob_t matches = {0};
    const char *string = buffer_string(&pattern);
    /* glob sorts by the locale, and the order of rules must not depend on that. */
    int result = pattern.failed ? GLOB_NOSPACE : glob(string, GLOB_NOSORT, NULL, &matches);
    buffer_free(&pattern);
    bool done = result == 0;
    if (done)
        qsort(matches.gl_pathv, matches.gl_pathc, sizeof *matches.gl_pathv, by_bytes);
    else if (result == GLOB_NOSPACE)
        script_no_memory(script->run);
    else
        script_fail(script, name, "no such file\nOBEY looks beside the script that holds it");
    for (size_t i = 0; done && i < matches.gl_pathc; i++)
        done = obey_file(request, matches.gl_pathv[i]);
    globfree(&matches);
    return done;
}

bool script_obey(struct script *script, plangate_text operand)
{
    plangate_text name = text_trim(text_head(operand, text_find_nocase(operand, " --")));
    text_take_end_nocase(&name, ";");
    struct request request = {.script = script, .place = name.size ? name : operand};
    if (!script->run->options.allow_obey)
        return script_fail(
            script, request.place,
            "OBEY is not allowed here\nthe host program can allow it with allow_obey");
    const char *open = text_ends_nocase(name, ")") ? text_last(name, "(") : NULL;
    if (open) {
        request.section = text_trim(text_between(open + 1, text_end(name) - 1));
        name = text_trim(text_between(name.data, open));
    }
    if (name.size > 2 && text_starts_nocase(name, "\"") && text_ends_nocase(name, "\""))
        name = text_unquote(name);
    return name.size ? obey_matches(&request, name)
                     : script_fail(script, request.place, "OBEY needs a file name");
}
