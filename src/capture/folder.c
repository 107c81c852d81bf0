#include "capture/folder.h"

#include "base/dump_format.h"
#include "cli/output.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#define SUFFIX ".plan"

struct old_dump {
    char start[4096];
    plangate_text name;
    plangate_text source; /* Without its line. Empty for a statement from a log. */
};

static bool complain_of(const char *action, const char *path)
{
    return complain("cannot %s %s: %s", action, path,
                    strerror(errno)); // NOLINT(concurrency-mt-unsafe): one thread
}

bool folder_prepare(const char *folder)
{
    struct stat status;
    char *path = allocated(strdup(folder));
    for (char *slash = path; *slash && (slash = strchr(slash + 1, '/')); *slash = '/') {
        *slash = '\0';
        mkdir(path, 0777);
    }
    free(path);
    if (mkdir(folder, 0777) == 0 || (stat(folder, &status) == 0 && S_ISDIR(status.st_mode)))
        return true;
    return complain_of("make the folder", folder);
}

/* Returns whether the path is a regular file that starts as a dump does. */
static bool read_old_dump(const char *path, struct old_dump *dump)
{
    struct stat status;
    FILE *file = lstat(path, &status) == 0 && S_ISREG(status.st_mode) ? fopen(path, "re") : NULL;
    if (!file)
        return false;
    plangate_text text = {dump->start, fread(dump->start, 1, sizeof dump->start, file)};
    (void)fclose(file);
    bool is_dump = text_starts_nocase(text_take_until(&text, '\n'), DUMP_START);
    dump->name = text_trim(text_take_until(&text, '\n'));
    dump->source = text_trim(text_take_until(&text, '\n'));
    text_take_nocase(&dump->name, DUMP_NAME);
    bool has_source = text_take_nocase(&dump->source, DUMP_SOURCE) && text_has(dump->source, ':');
    dump->source =
        has_source ? text_between(dump->source.data, text_last(dump->source, ":")) : NO_TEXT;
    return is_dump;
}

static bool holds(const char *path, plangate_text text)
{
    struct buffer old = {0};
    char *room = allocated(buffer_reserve(&old, text.size + 1));
    int file = open(path, O_RDONLY | O_CLOEXEC);
    bool is_same = file >= 0 && read(file, room, text.size + 1) == (ssize_t)text.size &&
                   memcmp(room, text.data, text.size) == 0;
    if (file >= 0)
        close(file);
    buffer_free(&old);
    return is_same;
}

/* Most dumps are as the last run left them, and replacing a file costs more than explaining. */
static bool write_dump(const char *path, const char *text)
{
    struct stat status;
    struct old_dump old;
    struct output output;
    bool exists = lstat(path, &status) == 0;
    if (exists && S_ISREG(status.st_mode) && holds(path, text_of_string(text)))
        return true;
    if (exists && !read_old_dump(path, &old))
        return complain(
            "%s is no dump, and is left as it is\nmove it away, or rename the statement", path);
    bool is_written = output_open(&output, path) && output_write(&output, text_of_string(text));
    return output_close(&output, is_written) && is_written;
}

static bool is_under(const char *file, const char *path)
{
    char *inner = realpath(file, NULL);
    char *outer = realpath(path, NULL);
    size_t size = outer ? strlen(outer) : 0;
    bool is_inside =
        inner && outer && strncmp(inner, outer, size) == 0 && (!inner[size] || inner[size] == '/');
    free(inner);
    free(outer);
    return is_inside;
}

/* Drops the last part of a path, and returns whether it had one. */
static bool go_up(char *path)
{
    char *slash = strrchr(path, '/');
    bool has_part = strcmp(path, ".") != 0 && strcmp(path, "/") != 0;
    if (slash)
        slash[slash == path] = '\0';
    else if (has_part)
        memcpy(path, ".", sizeof ".");
    return has_part;
}

/* A source is relative to the folder that its run was in, so from any other it only seems gone. */
static bool was_beside(char *gone, const char *path)
{
    struct stat status;
    char *folder = allocated(strdup(path));
    if (stat(folder, &status) == 0 && !S_ISDIR(status.st_mode))
        go_up(folder);
    while (access(gone, F_OK) != 0 && go_up(gone))
        continue;
    bool is_beside = is_under(gone, folder);
    free(folder);
    return is_beside;
}

/* Whether this run would have found the dump's statement, had it still existed. */
static bool was_searched(const struct statements *statements, const struct old_dump *dump)
{
    const struct options *options = statements->options;
    char file[sizeof dump->start];
    if (!dump->source.size)
        return statements->has_log;
    (void)snprintf(file, sizeof file, "%.*s", TEXT_ARGS(dump->source));
    bool is_gone = access(file, F_OK) != 0 && errno == ENOENT;
    bool is_filtered = options->includes.count || options->excludes.count;
    bool is_searched = false;
    for (size_t i = 0; i < options->path_count; i++)
        is_searched |= is_gone ? was_beside(file, options->paths[i])
                               : !is_filtered && is_under(file, options->paths[i]);
    return is_searched || name_index_find(&statements->by_file, dump->source);
}

static const struct statement *statement_named(const struct statements *statements,
                                               plangate_text name)
{
    const struct named_item *item = name_index_find(&statements->by_name, name);
    return item ? statements->all.items[item->position] : NULL;
}

/* Its statement is gone, or now fails and would otherwise pass the gate. A dump that somebody has
 * copied under another name is theirs. */
static bool is_out_of_date(const struct statements *statements, const char *path,
                           plangate_text name)
{
    struct old_dump dump;
    const struct statement *statement = statement_named(statements, name);
    if ((statement && statement->dump) || !read_old_dump(path, &dump) ||
        !text_equal(dump.name, name))
        return false;
    return statement || (!statements->is_incomplete && was_searched(statements, &dump));
}

static bool remove_old_dumps(const char *folder, const struct statements *statements,
                             struct buffer *path, uint64_t *removed)
{
    struct dirent **entries;
    int count = scandir(folder, &entries, NULL, NULL);
    bool is_done = count >= 0 || complain_of("list", folder);
    for (int i = 0; i < count; i++) {
        plangate_text name = text_of_string(entries[i]->d_name);
        path->size = 0;
        buffer_printf(path, "%s/%s", folder, entries[i]->d_name);
        if (text_take_end_nocase(&name, SUFFIX) &&
            is_out_of_date(statements, string_of(path), name)) {
            is_done &= unlink(path->data) == 0 || complain_of("remove", path->data);
            ++*removed;
        }
        free(entries[i]);
    }
    if (count >= 0)
        free(entries);
    return is_done;
}

bool folder_update(const char *folder, const struct statements *statements, uint64_t *removed)
{
    struct buffer path = {0};
    bool is_done = remove_old_dumps(folder, statements, &path, removed);
    for (uint32_t i = 0; i < statements->all.count; i++) {
        const struct statement *statement = statements->all.items[i];
        path.size = 0;
        buffer_printf(&path, "%s/%s" SUFFIX, folder, statement->name);
        is_done &= !statement->dump || write_dump(string_of(&path), statement->dump);
    }
    buffer_free(&path);
    return is_done;
}
